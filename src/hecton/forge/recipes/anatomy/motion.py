"""The clips that every swimmer has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

Turns = dict[str, Array]
PITCH, YAW, ROLL = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_PACES = {"swim": (1.0, 1.0), "idle": (2.2, 0.4), "swim_fast": (0.65, 1.18), "flee": (0.45, 1.35)}
"""Each gait's length and effort beside cruising. All are one beat from the same pose, so that they blend."""
_TURN_DEG, _BANK_DEG = 50.0, 10.0
_GRIP = 0.75
"""A body moves forward at this share of the speed at which its wave runs back."""


@dataclass(frozen=True)
class Gait:
    """How a creature cruises."""

    seconds: float
    degrees: tuple[float, float]
    """The swing of the first and the last joint of the spine."""
    waves: float = 0.7
    axis: tuple[int, int, int] = YAW
    bite_deg: float = 0.0
    """How far beyond rest a hunter's jaw opens."""


def clips(
    gait: Gait,
    spine: Sequence[str],
    gape_deg: float,
    length_m: float,
    spine_m: float,
    limbs: Callable[[Array, Array], Turns],
) -> list[tk.Clip]:
    """Gaits, turns, hurt, death and a hunter's bite. `limbs` turns fins, given beats so far and effort."""
    swing = np.linspace(*gait.degrees, len(spine))

    def pose(beats: Array, effort: Array, curl: Array, jaw: Array, nod: Array, roll: Array) -> Turns:
        turns = limbs(beats, effort)
        for index, name in enumerate(spine):
            wave = swing[index] * effort * tk.sin(2 * np.pi * (beats - gait.waves * index / len(spine)))
            turns[name] = tk.turn(gait.axis, wave + curl / len(spine))
        # The head swings against the body, which keeps the eyes steady.
        steady = tk.turn(gait.axis, -0.6 * swing[0] * effort * tk.sin(2 * np.pi * beats) - 0.22 * curl)
        turns[spine[0]] = tk.compose(tk.turn(ROLL, roll), turns[spine[0]])
        return turns | {"head": tk.compose(steady, tk.turn(PITCH, nod)), "jaw": tk.turn(PITCH, jaw)}

    def cruise(effort: float) -> Callable[[Array], Turns]:
        return lambda t: pose(t, effort + 0 * t, 0 * t, 0.22 * gape_deg * tk.sin(2 * np.pi * t), 0 * t, 0 * t)

    def veer(left: float) -> Callable[[Array], Turns]:
        def turns(t: Array) -> Turns:
            made, bend = cruise(1.0)(t), tk.turn(YAW, -left * _TURN_DEG / len(spine))
            made |= {name: tk.compose(bend, made[name]) for name in spine[1:]}
            made[spine[0]] = tk.compose(tk.turn(ROLL, -left * _BANK_DEG), made[spine[0]])
            return made | {"head": tk.compose(tk.turn(YAW, 0.2 * left * _TURN_DEG), made["head"])}

        return turns

    def hurt(t: Array) -> Turns:
        flinch = tk.spline([0, 1, 0.55, -0.3, -0.1, 0], t)
        return pose(t, 0.5 * np.abs(flinch), 55 * flinch, 9 * np.abs(flinch), -5 * flinch, 16 * flinch)

    def death(t: Array) -> Turns:
        slack = tk.smoothstep(0.15, 0.95, t)
        throes = tk.smoothstep(0, 0.1, t) * tk.smoothstep(0.75, 0.1, t)
        return pose(3 * t, 1.2 * throes, 35 * slack, 8 * slack, 6 * slack, 160 * slack)

    def bite(t: Array) -> Turns:
        wide, shut = tk.smoothstep(0, 0.4, t), tk.smoothstep(0.45, 0.58, t)
        jaw = gait.bite_deg * wide * (1 - shut) - 0.9 * gape_deg * shut * tk.smoothstep(1, 0.8, t)
        worry = 12 * tk.sin(8 * np.pi * t) * shut * tk.smoothstep(1, 0.8, t)
        return pose(t, tk.sin(np.pi * t), worry, jaw, -0.35 * gait.bite_deg * wide * (1 - shut), 0.5 * worry)

    def lunge(t: Array) -> Turns:
        return {spine[0]: tk.spline([0, -0.02, -0.02, 0.1, 0.08, 0.03, 0], t)[:, None] * (0, 0, length_m)}

    gaits = [tk.clip(name, slower * gait.seconds, cruise(effort)) for name, (slower, effort) in _PACES.items()]
    gaits += [tk.clip(name, gait.seconds, veer(left)) for name, left in (("turn_left", 1), ("turn_right", -1))]
    made = [
        *(replace(one, stride_m=round(_GRIP * spine_m / gait.waves, 4)) for one in gaits),
        tk.clip("hurt", 0.6, hurt, loop=False),
        tk.clip("death", 2.6, death, loop=False),
    ]
    return made + [tk.clip("bite", 1.1, bite, lunge, loop=False)] * (gait.bite_deg > 0)
