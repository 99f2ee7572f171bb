"""The paint of what is not skin: the inside of a mouth, bone, and a fin's worn membrane."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hecton.forge import toolkit as tk

FIN_ROOT = 0.26
"""How much of a fin the skin runs out over."""
_MEMBRANE = 0.3
"""The opacity of each side of a fin, between its rays."""


def flesh(t: tk.Texels, mouth_m: float, colours: Sequence[str], seed: int) -> tk.Paint:
    """Wet folds, in four `colours` from the lips to the throat."""
    gullet = t["gullet"]
    folds = tk.sin(70 * gullet) * tk.smoothstep(0.1, 0.25, gullet)
    colour = tk.ramp(gullet + 0.03 * folds, colours, (0.03, 0.16, 0.5, 0.85))
    lumps = tk.noise(t.position, 0.07 * mouth_m, seed, 2)
    buds = tk.smoothstep(0.55, 0.1, tk.cells(t.position, max(0.035 * mouth_m, 5 * t.size_m), seed + 1).distance)
    veins = tk.smoothstep(0.1, 0.0, np.abs(tk.noise(t.position, 0.2 * mouth_m, seed + 2, 2)))
    paint = tk.Paint(colour, 0.46, height=0.007 * mouth_m * (folds + lumps + 1.2 * buds), substance="wet")
    return paint.tinted(0.88 + 0.14 * folds + 0.12 * lumps + 0.22 * buds - 0.25 * veins)


def bone(t: tk.Texels, seed: int) -> tk.Paint:
    """Stained at the root, and polished at the tip."""
    flutes = tk.noise(np.column_stack([t["around"], t["span"] + t.position[:, 2]]), (0.3, 0.3, 1.2), seed)
    colour = tk.ramp(t["span"] + 0.12 * flutes, ["#543c2c", "#a89878", "#d0ccb8"], (0.05, 0.35, 0.9))
    return tk.Paint(colour, 0.34 - 0.18 * t["span"], height=0.3 * t.size_m * flutes, substance="wet")


def frayed(t: tk.Texels, fin: tk.Paint, body_m: float, damage: float, seed: int) -> tk.Paint:
    """The membrane has split between the rays, and frayed along its edge."""
    between, fray = np.abs(t["ray"] % 1 - 0.5), tk.noise(t.position, 0.012 * body_m, seed, 2)
    split = np.square(np.floor(t["ray"]) * 0.618 % 1) * (0.15 + 0.6 * damage)
    reach = 1.04 - tk.smoothstep(0.34, 0.0, between) * (0.16 + split + 0.06 * fray)
    thinned = tk.smoothstep(0.4, 0.25, between) * tk.smoothstep(FIN_ROOT, 0.6, t["span"])
    opacity = np.clip(0.5 + 12 * (reach - t["span"]), 0, 1) * tk.mix(1.0, _MEMBRANE, thinned)
    return replace(fin, opacity=opacity, substance="frond")
