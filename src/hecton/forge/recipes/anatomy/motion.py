"""The clips that every swimmer has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array, X, Y, Z

Turns = dict[str, Array]
PITCH, YAW, ROLL = X, Y, Z


class Pace(NamedTuple):
    """Beside cruising."""

    duration: float
    effort: float


_PACES = {  # all are one beat from the same pose, so that they blend
    "swim": Pace(duration=1.0, effort=1.0),
    "idle": Pace(duration=2.2, effort=0.4),
    "swim_fast": Pace(duration=0.65, effort=1.18),
    "flee": Pace(duration=0.45, effort=1.35),
}
_GRIP = 0.75  # a body moves forward at this share of the speed at which its wave runs back
_TURN_DEG, _BANK_DEG, _LOOK_DEG = 50.0, 10.0, 10.0  # in a turn: the spine's bend, the body's roll and the head's lead
_FLINCH = (0, 1, 0.55, -0.3, -0.1, 0)  # through `hurt`: it jerks aside, and overshoots on the way back
_LUNGE = (0, -0.02, -0.02, 0.1, 0.08, 0.03, 0)  # through `bite`, in body lengths: it draws back, and then strikes


@dataclass(frozen=True, kw_only=True)
class Gait:
    """How a creature cruises."""

    seconds: float
    """Of one beat."""
    swing_deg: tuple[float, float]
    """Of the first and the last joint of the spine."""
    waves: float
    """How many fit along the spine."""
    axis: tuple[float, float, float] = YAW
    """What the spine bends about."""
    bite_deg: float = 0.0
    """How far beyond rest a hunter's jaw opens."""


@dataclass(frozen=True, kw_only=True)
class Animator:
    """Poses one creature. Each `t` runs from 0 to 1 through a clip."""

    gait: Gait
    spine: Sequence[str]
    """Its joints, from the front."""
    gape_deg: float
    """How far the jaw hangs open at rest."""
    length_m: float
    spine_m: float
    limbs: Callable[[Array, Array], Turns]
    """Turns the fins, given beats so far and effort."""

    def pose(
        self, beats: Array, *, effort: Array, curl_deg: Array, jaw_deg: Array, nod_deg: Array, roll_deg: Array
    ) -> Turns:
        """A wave down the spine, over a curl of the whole of it."""
        gait, spine, turns = self.gait, self.spine, self.limbs(beats, effort)
        swing = np.linspace(*gait.swing_deg, len(spine))
        for index, name in enumerate(spine):
            wave = swing[index] * effort * tk.sin(2 * np.pi * (beats - gait.waves * index / len(spine)))
            turns[name] = tk.turn(gait.axis, wave + curl_deg / len(spine))
        # The head swings against the body, which keeps the eyes steady.
        steady = tk.turn(gait.axis, -0.6 * swing[0] * effort * tk.sin(2 * np.pi * beats) - 0.22 * curl_deg)
        turns[spine[0]] = tk.compose(tk.turn(ROLL, roll_deg), turns[spine[0]])
        return turns | {"head": tk.compose(steady, tk.turn(PITCH, nod_deg)), "jaw": tk.turn(PITCH, jaw_deg)}

    def cruise(self, t: Array, effort: float = 1.0) -> Turns:
        still, breath = 0 * t, 0.22 * self.gape_deg * tk.sin(2 * np.pi * t)
        return self.pose(t, effort=effort + still, curl_deg=still, jaw_deg=breath, nod_deg=still, roll_deg=still)

    def veer(self, t: Array, left: float) -> Turns:
        turns, bend = self.cruise(t), tk.turn(YAW, -left * _TURN_DEG / len(self.spine))
        first, *others = self.spine
        turns |= {name: tk.compose(bend, turns[name]) for name in others}
        turns[first] = tk.compose(tk.turn(ROLL, -left * _BANK_DEG), turns[first])
        return turns | {"head": tk.compose(tk.turn(YAW, left * _LOOK_DEG), turns["head"])}

    def hurt(self, t: Array) -> Turns:
        flinch = tk.spline(_FLINCH, t)
        pain = np.abs(flinch)
        return self.pose(
            t, effort=0.5 * pain, curl_deg=55 * flinch, jaw_deg=9 * pain, nod_deg=-5 * flinch, roll_deg=16 * flinch
        )

    def death(self, t: Array) -> Turns:
        """It thrashes, goes slack, and rolls belly up."""
        beats, slack = 3 * t, tk.smoothstep(0.15, 0.95, t)
        throes = tk.smoothstep(0, 0.1, t) * tk.smoothstep(0.75, 0.1, t)
        return self.pose(
            beats, effort=1.2 * throes, curl_deg=35 * slack, jaw_deg=8 * slack, nod_deg=6 * slack, roll_deg=160 * slack
        )

    def bite(self, t: Array) -> Turns:
        """It throws its head back and gapes, snaps shut, and worries what it has caught."""
        wide, shut = tk.smoothstep(0, 0.4, t), tk.smoothstep(0.45, 0.58, t)
        holding, shakes = tk.smoothstep(1, 0.8, t), 4
        jaw = self.gait.bite_deg * wide * (1 - shut) - 0.9 * self.gape_deg * shut * holding
        nod = -0.35 * self.gait.bite_deg * wide * (1 - shut)
        worry = 12 * tk.sin(2 * shakes * np.pi * t) * shut * holding
        return self.pose(t, effort=tk.sin(np.pi * t), curl_deg=worry, jaw_deg=jaw, nod_deg=nod, roll_deg=0.5 * worry)

    def lunge(self, t: Array) -> Turns:
        return {self.spine[0]: tk.spline(_LUNGE, t)[:, None] * (0, 0, self.length_m)}

    def clips(self) -> list[tk.Clip]:
        """Gaits, turns, hurt, death and a hunter's bite."""
        beat_s, stride_m = self.gait.seconds, round(_GRIP * self.spine_m / self.gait.waves, ndigits=4)
        gaits = [
            tk.clip(name, pace.duration * beat_s, partial(self.cruise, effort=pace.effort))
            for name, pace in _PACES.items()
        ]
        gaits.append(tk.clip("turn_left", beat_s, partial(self.veer, left=1)))
        gaits.append(tk.clip("turn_right", beat_s, partial(self.veer, left=-1)))
        made = [replace(one, stride_m=stride_m) for one in gaits]
        made.append(tk.clip("hurt", seconds=0.6, rotations=self.hurt, loop=False))
        made.append(tk.clip("death", seconds=2.6, rotations=self.death, loop=False))
        if self.gait.bite_deg > 0:
            made.append(tk.clip("bite", seconds=1.1, rotations=self.bite, offsets=self.lunge, loop=False))
        return made
