"""`hecton play`: forge and dress what is stale, then show the dive in a window or draw it off screen."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from hecton.ai.state import WORLD
from hecton.ai.vocabulary import TICK_HZ
from hecton.api.dive import COMPILING, last_tick, report_dive
from hecton.assets import Package
from hecton.data.saves import check_save_path
from hecton.dive.replays import Playback, Replay
from hecton.dive.session import Dive
from hecton.dive.styles import PERSON, require_bot
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.ledger import prepare_folder
from hecton.play.cast import missing_parts
from hecton.play.drawing import open_device
from hecton.play.ending import ending
from hecton.play.fidelity import fidelity
from hecton.play.game import Game
from hecton.play.planning import Planner, Sea
from hecton.play.presenter import Presenter
from hecton.play.roaming import Roaming
from hecton.play.shots import ANIMATION, shoot
from hecton.play.window import Window, display
from hecton.review.replay import Agreement
from hecton.review.story import seconds
from hecton.scenario.description import Scenario, load_scenario
from hecton.scenario.stage import Stage
from hecton.scenery.detail import Detail
from hecton.scenery.scenery import cached_scenery
from hecton.scenery.stages import assemble, forge_assets

__all__ = ["PlayResult", "play"]

DEFAULT_OUT = Path("out/play")
DEFAULT_SIZE = (1280, 720)
QUICK_SAVE = "quick.hsave"
SIDES = range(64, 4097)


@dataclass
class PlayResult:
    state_hash: str = ""
    outcome: str = ""
    sim_seconds: float = 0.0
    ending: list[str] = field(default_factory=list)
    """How it ended, in words. After a death, this is the black box."""
    reproduced: bool | None = None
    """Whether a replay gave the dive that was recorded."""
    replay: str | None = None
    """How: `matches`, `same_events`, `changed_ai` or `not_deterministic`."""
    diverged_s: float | None = None
    """Where a changed AI leaves the recording. Only the dive up to here is shown."""
    recordings: list[Path] = field(default_factory=list)
    shots: list[Path] = field(default_factory=list)
    frames_per_s: float | None = None
    warnings: list[str] = field(default_factory=list)


def parse_size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", text.strip().casefold())):
        raise InputError(f"--size is '{text}'; write it as 1280x720")
    return int(found[1]), int(found[2])


def build_presenter(scenario: Scenario, quality: float, jobs: int | None, progress: Progress) -> Presenter:
    open_device()
    packages = forge_assets(scenario, None, quality, jobs, progress)
    return presenter_of(assemble(scenario, packages=packages, progress=progress), packages, quality, progress)


def presenter_of(stage: Stage, packages: Mapping[str, Package], quality: float, progress: Progress) -> Presenter:
    from hecton.play.drawing.renderer import Renderer

    scenery, water = cached_scenery(stage, packages, progress), stage.settings.water
    progress("loading the scene")
    sea = Sea(0.0 if stage.seabed else stage.level.high[1], water.visibility_m, water.twilight_m)
    planner = Planner(packages, scenery, sea, Detail(quality))
    roaming = Roaming(stage, packages, scenery, planner.far_m) if stage.level.tile_m else None
    return Presenter(Renderer(planner), stage, roaming)


def _new_folders(out: Path) -> Iterator[Path]:
    taken = (int(path.name[5:]) for path in out.glob("dive-*") if path.name[5:].isdecimal())
    return (out / f"dive-{number:04d}" for number in count(max(taken, default=0) + 1))


def _check_options(given: dict[str, Any], size: tuple[int, int]) -> None:
    if not all(side in SIDES for side in size):
        raise InputError(f"--size is {size[0]}x{size[1]}, and each side must be from {SIDES[0]} to {SIDES[-1]}")
    for name in ("bot", "seed", "minutes"):
        if given["replay"] is not None and given[name] is not None:
            raise InputError(f"a replay is the dive as it was played; leave out --{name}")
    if given["check"] and (given["replay"] is None or given["shots"] is not None):
        raise InputError("--check goes with --replay, and without --shots")
    if given["minutes"] is not None and given["shots"] is None:
        raise InputError("--minutes goes with --shots")


def _concluded(result: PlayResult, dive: Dive) -> PlayResult:
    result.state_hash, result.outcome, result.ending = dive.state_hash(), dive.outcome.name.lower(), ending(dive)
    result.sim_seconds = round(dive.tick / TICK_HZ, 3)
    return result


def _reviewed(result: PlayResult, recorded: Replay) -> Replay:
    """Put the recorded dive's ending in `result`, and return as much of it as this AI plays as it was played."""
    playback = Playback(recorded)
    first_tick, again = playback.dive.tick, playback.finish()
    found = fidelity(recorded, again)
    _concluded(result, again)
    result.replay = found.agreement.value
    result.reproduced = found.agreement in (Agreement.MATCHES, Agreement.SAME_EVENTS)
    if found.agreement != Agreement.CHANGED_AI:
        return recorded
    result.state_hash, result.outcome, result.ending = recorded.state_hash, "unknown", []
    if found.played:
        result.outcome, result.sim_seconds = found.played.outcome, found.played.sim_seconds
    folder = Path(recorded.source).parent
    if found.parted_tick is None:
        result.warnings.append(
            f"the AI has changed and {folder} has no events.jsonl, so this may not be the dive that was played"
        )
        return recorded
    result.diverged_s = seconds(found.parted_tick)
    result.warnings.append(
        f"the AI has changed, so the replay stops where it would differ; {folder / 'report.html'} has the whole dive"
    )
    return recorded.cut(found.parted_tick - 1 - first_tick)


def play(
    scenario: Path | str | None = None,
    out: Path | str = DEFAULT_OUT,
    *,
    bot: str | None = None,
    replay: Path | str | None = None,
    shots: Path | str | None = None,
    check: bool = False,
    seed: int | None = None,
    quality: float | str | None = None,
    minutes: float | None = None,
    size: tuple[int, int] = DEFAULT_SIZE,
    jobs: int | None = None,
    progress: Progress = silent,
) -> PlayResult:
    """Play a scenario, or watch a `bot` or a `replay`. `shots` is a folder to draw into, in place of a window."""
    _check_options(
        {"bot": bot, "seed": seed, "minutes": minutes, "replay": replay, "shots": shots, "check": check}, size
    )
    out, result, end = Path(out), PlayResult(), last_tick(minutes)
    player = require_bot(bot or "cautious") if bot or shots is not None else PERSON
    recorded = None if replay is None else Replay.read(Path(replay))
    if recorded:
        progress(COMPILING)
        recorded = _reviewed(result, recorded)
        if check:
            return result
    playback = Playback(recorded) if recorded else None
    own_quality = round(float(playback.dive.arena.view(WORLD)[0]["quality"]), 4) if playback else "middle"
    detail, source = (
        parse_quality(own_quality if quality is None else quality),
        scenario or (recorded.scenario if recorded else None),
    )
    loaded = load_scenario(source)

    def record(start: bytes, dive: Dive) -> Replay:
        made = Replay(start, dive.inputs, dive.state_hash(), str(loaded.path.resolve()) if source else None)
        result.recordings.append(folder := next(_new_folders(out)))
        made.write(folder)
        report_dive(dive, folder)
        return made

    with ExitStack() as stack:
        open_device()
        glfw = stack.enter_context(display()) if shots is None else None
        if not playback:
            prepare_folder(out, ())
            check_save_path(out / QUICK_SAVE)
        if shots is not None:
            prepare_folder(Path(shots), ["end.png", ANIMATION])
        presenter = build_presenter(loaded, detail, jobs, progress)
        if lacking := missing_parts(presenter.planner, presenter.stage):
            result.warnings.append(lacking)
        progress(COMPILING)
        chosen_seed = loaded.settings.seed if seed is None else seed
        dive = playback.dive if playback else Dive.start(presenter.stage, player, chosen_seed, detail)
        dive.dump_dir = out / "blackbox"
        dive.run(dive.tick)
        if shots is not None:
            if not (watched := recorded):
                start = dive.to_bytes()
                dive.run(end)
                watched = record(start, dive)
            result.shots, dive = shoot(presenter, watched, Path(shots), size, progress)
            return result if recorded else _concluded(result, dive)
        game = Game(presenter, playback or dive, out / QUICK_SAVE, record)
        window = Window(glfw, size, f"Hecton: {loaded.settings.name}")
        progress("diving")
        frames, elapsed_s = window.run(game, presenter)
    result.frames_per_s = round(frames / elapsed_s, 1) if elapsed_s else None
    return result if recorded else _concluded(result, game.dive)
