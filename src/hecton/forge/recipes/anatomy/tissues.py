"""The paint of what is not skin: the inside of a mouth, teeth, horns and plates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

_STAIN, _DENTINE, _ENAMEL = "#543c2c", "#a89878", "#d0ccb8"


class MouthColours(NamedTuple):
    lips: str
    gums: str
    palate: str
    throat: str


def flesh(t: tk.Texels, mouth_m: float, colours: MouthColours, seed: int) -> tk.Paint:
    """Wet folds that darken toward the throat."""
    gullet, stops = t["gullet"], (0.03, 0.16, 0.5, 0.85)
    folds = tk.sin(70 * gullet) * tk.smoothstep(0.1, 0.25, gullet)
    lumps = tk.noise(t.position, size_m=0.07 * mouth_m, seed=seed, octaves=2)
    bud_m = max(0.035 * mouth_m, 5 * t.size_m)
    buds = tk.smoothstep(0.55, 0.1, tk.cells(t.position, bud_m, seed + 1).distance)
    veins = tk.ridge(tk.noise(t.position, size_m=0.2 * mouth_m, seed=seed + 2, octaves=2), width=0.1)

    colour = tk.ramp(gullet + 0.03 * folds, colours, stops)
    relief_m = 0.007 * mouth_m * (folds + lumps + 1.2 * buds)
    lightness = 0.88 + 0.14 * folds + 0.12 * lumps + 0.22 * buds
    return tk.Paint(colour, roughness=0.46, height=relief_m, substance="wet").tinted(lightness - 0.25 * veins)


def bone(t: tk.Texels, seed: int) -> tk.Paint:
    """Stained at the root, and polished at the tip."""
    flutes = tk.noise(np.column_stack([t["around"], t["span"] + t.position[:, 2]]), size_m=(0.3, 0.3, 1.2), seed=seed)
    colour = tk.ramp(t["span"] + 0.12 * flutes, [_STAIN, _DENTINE, _ENAMEL], stops=(0.05, 0.35, 0.9))
    return tk.Paint(colour, roughness=0.34 - 0.18 * t["span"], height=0.3 * t.size_m * flutes, substance="wet")


def ringed(
    t: tk.Texels, colours: Sequence[str], *, stops: Sequence[float], frequency: float, banding: float, relief_m: float
) -> tk.Paint:
    """A horn with growth rings. `frequency` is in radians to its length, and each ring shifts the ramp by `banding`."""
    rings = tk.sin(frequency * t["span"])
    return tk.Paint(tk.ramp(t["span"] + banding * rings, colours, stops), roughness=0.4, height=relief_m * rings)


def bony(t: tk.Texels, colours: Sequence[str | Array], body_m: float, seed: int) -> tk.Paint:
    """A plate, from its dark root through its body to its worn rim, with a line for each year's growth."""
    inward, span = t["inward"], t["span"]
    fine = tk.noise(t.position, max(0.004 * body_m, 3 * t.size_m), seed, octaves=2)
    broad = tk.noise(t.position, size_m=0.025 * body_m, seed=seed + 1, octaves=2)
    years = np.abs(tk.sin(13 * (inward + 0.03 * broad)))
    rim, boss = tk.ridge(inward - 0.08 + 0.04 * fine, width=0.14), tk.ridge(inward - 1, width=0.45)
    worn = np.maximum(0.75 * rim, boss) * span
    pits = tk.smoothstep(0.45, 0.8, fine + 0.3 * broad)

    bleached = 0.5 * tk.smoothstep(0.0, 0.6, span) + 0.6 * worn + 0.12 * years
    shade = bleached + 0.05 * (broad + fine) + 0.2 * t["own"] - 0.22
    relief_m = t.size_m * (0.5 * years - 0.6 * pits)
    paint = tk.Paint(tk.ramp(shade, colours), roughness=0.42 + 0.12 * fine, height=relief_m)
    return paint.tinted(1 - 0.3 * pits).layer(1.0, substance="limestone")
