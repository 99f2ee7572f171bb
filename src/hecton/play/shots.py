"""Drawing off screen: stills of a dive, and a short animation of its encounter."""

import io
from pathlib import Path

from PIL import Image

from hecton.ai.vocabulary import TICK_HZ
from hecton.assets.arrays import Array
from hecton.assets.images import encode_png
from hecton.dive.replays import Playback, Replay
from hecton.dive.session import Dive
from hecton.files import Progress
from hecton.files.ledger import prepare_folder, write_reports
from hecton.files.ownership import IMAGE_SIGN
from hecton.play.ending import ending
from hecton.play.moments import Moment, key_moments
from hecton.play.presenter import Presenter, Shown
from hecton.play.view import Camera, angles, heading

ANIMATION = "encounter.gif"
PORTRAIT_M = 2.1
FRAME_TICKS, LEAD_FRAMES = 3, 20
ANIMATION_FRAMES, ANIMATION_WIDTH = 24, 480


class Photographer:
    def __init__(self, presenter: Presenter, replay: Replay) -> None:
        self._presenter, self._playback = presenter, Playback(replay)
        presenter.follow(self.dive)

    @property
    def dive(self) -> Dive:
        return self._playback.dive

    def _camera(self, moment: Moment, size: tuple[int, int]) -> Camera:
        diver, creatures = self.dive.diver, self.dive.world.creatures()
        eye, subject = diver["position"] if moment.eye is None else moment.eye, moment.subject
        if isinstance(subject, int):
            found = creatures[creatures["id"] == subject]
            subject = next(iter(found["position"]), None)
            if moment.beside and subject is not None:
                yaw, (around, up) = angles(found["heading"][0])[0], moment.beside
                eye, subject = subject + PORTRAIT_M * heading(yaw + around, up), subject - 0.7 * heading(yaw, 0.0)
        way = diver["facing"] if subject is None else subject - eye
        if moment.back_m:
            eye = eye - moment.back_m * heading(angles(way)[0], 0.0)
            way = subject - eye
        return self._presenter.planner.camera(eye, *angles(way), size[0] / size[1])

    def run_to(self, moment: Moment, tick: int) -> None:
        """Only the last two seconds are presented, which is enough for fish and captions to settle."""
        self._playback.run_to(tick - LEAD_FRAMES * FRAME_TICKS)
        while self.dive.tick < tick and not self._playback.over:
            self._playback.run_to(min(tick, self.dive.tick + FRAME_TICKS))
            camera = self._camera(moment, (16, 9))
            self._presenter.step_fish(camera, FRAME_TICKS / TICK_HZ)
            self._presenter.frame(camera, FRAME_TICKS / TICK_HZ, Shown(hud=False))

    def picture(self, moment: Moment, size: tuple[int, int], shown: Shown) -> Array:
        camera = self._camera(moment, size)
        self._presenter.step_fish(camera, 0.0)
        return self._presenter.renderer.picture(self._presenter.frame(camera, 0.0, shown), size)


def _film(photographer: Photographer, moment: Moment, size: tuple[int, int]) -> bytes:
    width, frames = min(size[0], ANIMATION_WIDTH), []
    first = max(photographer.dive.tick, moment.tick - ANIMATION_FRAMES * FRAME_TICKS * 2 // 3)
    for frame in range(ANIMATION_FRAMES):
        photographer.run_to(moment, first + (frame + 1) * FRAME_TICKS)
        pixels = photographer.picture(moment, (width, size[1] * width // size[0]), Shown(keys=False))
        frames.append(Image.fromarray(pixels).quantize(method=Image.Quantize.FASTOCTREE))
    stream, milliseconds = io.BytesIO(), 1000 * FRAME_TICKS // TICK_HZ
    frames[0].save(
        stream, "GIF", save_all=True, append_images=frames[1:], duration=milliseconds, loop=0, comment=IMAGE_SIGN
    )
    return stream.getvalue()


def shoot(
    presenter: Presenter, replay: Replay, folder: Path, size: tuple[int, int], progress: Progress
) -> tuple[list[Path], Dive]:
    """The files written, and the dive that was watched for them."""
    moments, photographer = key_moments(replay, presenter.planner, presenter.stage), Photographer(presenter, replay)
    prepare_folder(folder, [*(f"{moment.name}.png" for moment in moments), "encounter-debug.png"])
    pictures = {}
    for moment in moments:
        progress(f"drawing {moment.name}")
        photographer.run_to(moment, moment.tick)
        panel = ending(photographer.dive) if moment.name == "end" else []
        stills = {moment.name: Shown(hud=not moment.name.startswith("view-"), keys=moment.name == "pod", panel=panel)}
        if moment.name == "encounter":
            stills["encounter-debug"] = Shown(keys=False, debug=True)
        for name, shown in stills.items():
            pictures[f"{name}.png"] = encode_png(photographer.picture(moment, size, shown), signed=True)
    progress("drawing the animation")
    filmed = next((moment for moment in moments if moment.name == "encounter"), moments[0])
    pictures[ANIMATION] = _film(Photographer(presenter, replay), filmed, size)
    write_reports(folder, pictures)
    return [folder / name for name in pictures], photographer.dive
