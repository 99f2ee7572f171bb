"""Small corals and sponges, modelled as part of the rock that they live on. They give it scale."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.forms import around, tube
from hecton.forge.toolkit import Array

_HUES = (  # base, body, rim
    ("#7a2420", "#ee6420", "#ffe0a0"),
    ("#3a2266", "#9048c8", "#f0c4f5"),
    ("#7a5414", "#eeb828", "#fff4b8"),
    ("#6e1c44", "#e8467c", "#ffd4d0"),
    ("#124c54", "#22b0a0", "#d8ffc8"),
)


def bracket(at: Array, out: Array, radius: float, random: np.random.Generator) -> tk.Mesh:
    """A plate coral that stands out from a wall."""
    ring, key = around(np.arange(28) * 360 / 28), int(random.integers(1 << 30))
    reach = np.array([0.0, 0.45, 0.92, 1.0, 0.93, 0.5, 0.0])[:, None]
    y = np.array([-0.4, -0.16, 0.06, 0.14, 0.2, 0.1, 0.02])[:, None] + 0.1 * reach * reach * tk.noise(ring, 0.55, key)
    flat = (ring * (1 + 0.16 * tk.noise(ring, 0.5, key + 1))[:, None] + 0.5 * out) * reach[..., None]
    rings = at - 0.1 * radius * out + radius * (flat + y[..., None] * (0, 1, 0))
    return tk.loft(rings, span=reach[:, 0]).painted("settler")


def sponges(at: Array, height: float, random: np.random.Generator) -> tk.Mesh:
    """A clump of tube sponges."""
    t, tubes = np.linspace(0, 1, 5), []
    for bearing, share in zip(random.uniform(0, 360) + 100 * np.arange(4), (1.0, 0.8, 0.62, 0.45), strict=True):
        out = around(bearing) * random.uniform(0.22, 0.4)
        path = at + height * (
            out * (0.15 + t * (2 - t))[:, None] * 0.8 + ((share + 0.25) * t - 0.25)[:, None] * (0, 1, 0)
        )
        tubes.append(tube(path, height * (0.7 + 0.3 * share) * np.array([0.07, 0.095, 0.13, 0.14, 0.125])))
    return tk.join(tubes).painted("settler")


def paint_settler(t: tk.Texels) -> tk.Paint:
    """One of five colours, picked by the attribute `hue`."""
    span, pores = t["span"], tk.noise(t.position, 4 * t.size_m, 1, 2)
    shade = span + 0.04 * pores + 0.05 * tk.sin(34 * span)
    colours = np.array(
        [tk.ramp(shade, [base, body, body, rim, base], (0.05, 0.55, 0.8, 1.0, 1.3)) for base, body, rim in _HUES]
    )
    picked = np.minimum(t["hue"] * len(_HUES), len(_HUES) - 1).astype(int)
    return tk.Paint(colours[picked, np.arange(len(t))], 0.65 + 0.08 * pores, height=0.4 * t.size_m * pores).tinted(
        1 + 0.07 * pores
    )
