"""The drop pod's paint: its livery, the scorching of its fall, and its floats and solar cells."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.gear.capsule import KNUCKLE_Y, Capsule

RESCUE_ORANGE = "#dd6016"

# The hull. Its plates go twelve to a turn, and `around` counts them.
_PLATES, _STRIPE = 12, "#e8641a"
_SHIELD_Y, _COURSE_M, _TILE_PLATES = 0.3, 0.16, 1 / 3  # the heat shield's top, and a tile's height and width
_TILE, _GROUT, _SINGED, _SOOT = "#4a423c", "#151312", "#7a5a38", "#191614"
_PADDING, _PADDING_GAP = "#c8783c", "#2a2420"
_CELL, _BUS_BAR = "#1b3566", "#a3a9ad"

# A float. The straps and the puckers beside them are shares of its length from its middle.
_STRAP, _PUCKER, _SEAM_Y = 0.215, 0.2, 0.26
_TAPE, _BLEACHED, _WEBBING, _SLIME, _SHADE = "#a8420e", "#d9b58c", "#2c3438", "#4a4d24", "#4a2a14"


def _ruled(coordinate: tk.Array, period: float, half_width: float, t: tk.Texels) -> tk.Array:
    """A mask of lines, one at each multiple of `period`."""
    return tk.band(tk.from_nearest(coordinate, period), -half_width, half_width, t)


@dataclass(frozen=True)
class Paintwork:
    """One pod's painters. `seed` and `key` are its recipe's."""

    hull: Capsule
    age: float
    damage: float
    seed: int
    key: Callable[[str], int]

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """Two stripes, on plates that each have their own shade."""
        (x, y, z), top = t.position.T, self.hull.top_y
        around = tk.atan2(x, z) * (_PLATES / (2 * np.pi))
        stripes = tk.band(y, low=top - 0.42, high=top - 0.1, texels=t) + tk.band(y, low=0.5, high=0.58, texels=t)
        shade = (np.floor(around + 0.5) * 0.618 + (y > KNUCKLE_Y) * 0.4) % 1
        paint = paint.layer(stripes, colour=_STRIPE).tinted(0.8 + 0.1 * shade)
        return self.lined(t, self.scorched(t, self.shielded(t, paint, around)), around)

    def shielded(self, t: tk.Texels, paint: tk.Paint, around: tk.Array) -> tk.Paint:
        """The heat shield's tiles are laid like bricks, each course half a tile on from the last."""
        y = t.position[:, 1]
        staggered = around + np.floor(y / _COURSE_M) / (2 / _TILE_PLATES)
        grout = _ruled(y, _COURSE_M, half_width=0.008, t=t) + _ruled(staggered, _TILE_PLATES, half_width=0.01, t=t)
        shield = tk.Paint(_TILE, roughness=0.85).layer(grout, colour=_GROUT, height=-0.008)
        return paint.under(shield, tk.band(y, -np.inf, _SHIELD_Y, t))

    def lined(self, t: tk.Texels, paint: tk.Paint, around: tk.Array) -> tk.Paint:
        """The cabin's wall is padded in panels."""
        y = t.position[:, 1]
        gaps = _ruled(y, period=0.45, half_width=0.025, t=t) + _ruled(around, period=0.5, half_width=0.035, t=t)
        padding = tk.Paint(_PADDING, roughness=0.8).layer(gaps, colour=_PADDING_GAP, height=-0.02)
        return paint.under(padding, self.hull.cabin_light(t.position))

    def scorched(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """Flames licked up from the shield, furthest on the side that led."""
        windward = 0.6 if self.key("lead") % 2 else -0.6
        tongues = tk.noise(t.position, size_m=(0.3, 2.2, 0.3), seed=self.key("scorch"), octaves=4, gain=0.62)
        reach_m = 1.5 + 1.2 * (tongues + windward * t.normal[:, 0])
        heat = self.damage * reach_m - t.position[:, 1] + 0.2
        singed = 0.6 * tk.smoothstep(-0.5, 0.4, heat)
        charred = 0.9 * tk.smoothstep(0.1, 1.0, heat)
        return paint.layer(singed, colour=_SINGED).layer(charred, colour=_SOOT, roughness=0.9)

    def cells(self, t: tk.Texels) -> tk.Paint:
        """Solar cells between bus bars, dulled by dried spray."""
        (x, z), inner_end_x, half_bar_m = t["face"].T, 0.25, 0.008
        across = _ruled(x - inner_end_x, period=0.2, half_width=half_bar_m, t=t)
        bars = across + _ruled(z, period=0.21, half_width=half_bar_m, t=t)
        paint = tk.mottled(tk.Paint(_CELL, roughness=0.25, metal=0.4), t, size_m=0.2, amount=0.12, seed=self.seed)
        return paint.layer(bars + 2 * t.curvature, colour=_BUS_BAR, roughness=0.45, height=0.003)

    def fabric(self, t: tk.Texels) -> tk.Paint:
        """A float: taped seams, straps with puckers beside them, and slime up to the waterline."""
        from_middle, y, age = np.abs(t["along"] - 0.5), t.position[:, 1], self.age
        unrolled = np.column_stack([t["around"], t["along"] + t.position[:, 0] / 9])  # so that no two fold alike
        folds = tk.noise(unrolled, size_m=(0.3, 0.3, 0.25), seed=self.seed, octaves=2)
        pinched = tk.smoothstep(0.12, 0, np.abs(from_middle - _PUCKER)) + tk.smoothstep(0.33, 0.5, from_middle)
        seam = tk.band(np.abs(y - _SEAM_Y), low=0, high=0.014, texels=t)
        rubbing = tk.noise(t.position, size_m=(0.3, 0.12, 0.3), seed=self.seed + 1, octaves=3, gain=0.8)
        faded = 0.5 * tk.smoothstep(0.9 - age, 1.5 - age, rubbing) + 0.25 * age * np.maximum(t.normal[:, 1], 0)
        strap = tk.smoothstep(0.03, 0.024, np.abs(from_middle - _STRAP))
        wet = tk.smoothstep(0.1, -0.08, y + 0.04 * folds)
        sheltered = 0.6 * tk.smoothstep(0.8, 0.3, t.occlusion)

        paint = tk.mottled(tk.Paint(RESCUE_ORANGE, roughness=0.5), t, size_m=0.35, amount=0.09, seed=self.key("floats"))
        paint = paint.raised(height_m=0.014 * folds * pinched).layer(seam, colour=_TAPE, height=0.004)
        paint = paint.layer(faded, colour=_BLEACHED, roughness=0.8)
        paint = paint.layer(strap, colour=_WEBBING, roughness=0.8, height=0.02)
        paint = paint.layer(wet * (0.5 + 0.5 * age), colour=_SLIME, roughness=0.8, grime=1.0)
        return paint.layer(sheltered, colour=_SHADE)
