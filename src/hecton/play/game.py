"""The game's loop, apart from its window: keys become controls, time becomes ticks, and each dive is recorded."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hecton.ai.vocabulary import TICK_HZ
from hecton.assets.arrays import Array
from hecton.data.records import rows
from hecton.dive.replays import Playback, hold
from hecton.dive.session import Dive
from hecton.dive.state import Button, Controls, Outcome
from hecton.dive.styles import PERSON
from hecton.files import InputError
from hecton.play.cues import Notice
from hecton.play.ending import ending
from hecton.play.planning import Plan
from hecton.play.presenter import Presenter, Shown
from hecton.play.view import Camera, angles, heading

LONGEST_FRAME_S = 0.5
TURN_RAD_S, MOUSE_RAD = 1.9, 0.0024
STEEPEST = 1.5
HELD = {"shift": Button.SPRINT, "x": Button.CUT, "mouse": Button.CUT, "e": Button.USE}
TAPPED = HELD | {"q": Button.PING, "g": Button.DECOY, "enter": Button.END}
PAUSED = ("Paused", "Esc or P goes on. F5 saves, F9 loads and F10 quits.")


@dataclass
class Keys:
    """Since the last frame. Keys have the canvas's names in lower case, but for `space`, `up`, `left` and so on."""

    held: set[str] = field(default_factory=set)
    pressed: list[str] = field(default_factory=list)
    mouse: tuple[float, float] = (0.0, 0.0)

    def axis(self, less: str, more: str) -> int:
        return (more in self.held or more in self.pressed) - (less in self.held or less in self.pressed)


class Game:
    def __init__(
        self, presenter: Presenter, dive: Dive | Playback, quick_save: Path, record: Callable[[bytes, Dive], object]
    ) -> None:
        """`record` is given each dive's first state and the dive, when it ends or is left."""
        self.shown, self.paused, self.quit = Shown(), False, False
        self._presenter, self._quick_save, self._record = presenter, quick_save, record
        self._playback = dive if isinstance(dive, Playback) else None
        self._begin(dive.dive if isinstance(dive, Playback) else dive)
        self._first = self._start

    def _begin(self, dive: Dive) -> None:
        self.dive, self._start, self._unrecorded = dive, dive.to_bytes(), not self._playback
        self._yaw, self._pitch = angles(dive.diver["facing"])
        self._lamp, self._tapped = bool(dive.diver["held"] & Button.LAMP), 0
        self._owed, self._stride, self._ending = 0.0, np.zeros(3), ending(dive)
        self._presenter.follow(dive)

    def close(self) -> None:
        if self._unrecorded:
            self._unrecorded = False
            self._record(self._start, self.dive)

    def _switch(self, dive: Dive) -> None:
        if (dive.title.scenario, dive.title.objectives) != (self.dive.title.scenario, self.dive.title.objectives):
            raise InputError(f"that save is of another scenario, {dive.title.scenario}")
        dive.hand_to(self.dive.title.bot)
        dive.dump_dir = self.dive.dump_dir
        self.close()
        self._begin(dive)

    def _say(self, text: str, danger: bool = False) -> None:
        self._presenter.cues.add(Notice(self.dive.tick, "", text, danger=danger))

    def _file_key(self, key: str) -> None:
        if key == "f5" and not self._ending:
            self.dive.save(self._quick_save)
            self._say("Saved")
        elif key == "f9" and not self._quick_save.exists():
            self._say("There is no quick save yet: F5 makes one")
        elif key == "f9":
            self._switch(Dive.load(self._quick_save))
            self._say("Loaded")
        elif key == "r" and self._ending:
            self._switch(Dive.from_bytes(self._first, "the first state"))

    def _press(self, key: str) -> None:
        self.paused ^= key in ("escape", "p")
        self.quit |= key == "f10"
        self.shown.debug ^= key == "f3"
        self.shown.keys ^= key == "h"
        if not self.paused:
            self._lamp ^= key == "f"
            self._tapped |= TAPPED.get(key, 0)
        try:
            if not self._playback:
                self._file_key(key)
        except InputError as error:
            self._say(str(error)[-110:], danger=True)

    def _controls(self, keys: Keys) -> Array:
        look, right = heading(self._yaw, self._pitch), heading(self._yaw - math.pi / 2, 0.0)
        swim = look * keys.axis("s", "w") + right * keys.axis("a", "d") + (0, keys.axis("c", "space"), 0)
        buttons, self._tapped = self._tapped | Button.LAMP * self._lamp, 0
        for key in keys.held:
            buttons |= HELD.get(key, 0)
        return rows(Controls, 1, swim=swim, look=look, buttons=buttons)

    def _turn(self, keys: Keys, seconds: float) -> None:
        if self.steered:
            self._yaw -= keys.mouse[0] * MOUSE_RAD + keys.axis("left", "right") * TURN_RAD_S * seconds
            self._pitch -= keys.mouse[1] * MOUSE_RAD + keys.axis("up", "down") * TURN_RAD_S * seconds
        else:
            (yaw, pitch), ease = angles(self.dive.diver["facing"]), min(1.0, 5 * seconds)
            self._yaw += ((yaw - self._yaw + math.pi) % math.tau - math.pi) * ease
            self._pitch += (pitch - self._pitch) * ease
        self._pitch = max(-STEEPEST, min(STEEPEST, self._pitch))

    @property
    def steered(self) -> bool:
        """Whether the keys and the mouse move the diver now."""
        return self.dive.title.bot == PERSON and not (self._playback or self.paused or self._ending)

    def _advance(self, keys: Keys, seconds: float) -> None:
        self._turn(keys, seconds)
        ticks, self._owed = divmod(self._owed + seconds * TICK_HZ, 1.0)
        if not ticks:
            return
        before = self.dive.diver["position"]
        if self._playback:
            self._playback.run_to(self.dive.tick + int(ticks))
        else:
            hold(self.dive, int(ticks), self._controls(keys) if self.steered else None)
        self._stride = (self.dive.diver["position"] - before) / ticks
        if self.dive.outcome != Outcome.STOPPED or (self._playback and self._playback.over):
            self._ending = ending(self.dive) or ["The recording ends here"]
            self.close()

    def frame(self, keys: Keys, seconds: float, aspect: float) -> tuple[Plan, Camera, float]:
        """The next frame's plan, its camera, and the seconds of the dive that it took."""
        for key in keys.pressed:
            self._press(key)
        seconds = 0.0 if self.paused or self._ending else min(seconds, LONGEST_FRAME_S)
        if seconds:
            self._advance(keys, seconds)
        onward = "F10 quits." if self._playback else "F9 loads the quick save, R starts again and F10 quits."
        self.shown.panel = [*self._ending, "", onward] if self._ending else PAUSED * self.paused
        eye = self.dive.diver["position"] - self._stride * (1 - self._owed)
        camera = self._presenter.planner.camera(eye, self._yaw, self._pitch, aspect)
        return self._presenter.frame(camera, seconds, self.shown, self._owed), camera, seconds
