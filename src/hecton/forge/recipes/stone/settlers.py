"""Sponges and sea stars, modelled as part of the rock that they live on. They give it scale."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

_Hues = tuple[tuple[str, str, str], ...]  # base, body, rim
_SPONGES = (("#383028", "#6c5474", "#b8a4b4"), ("#443820", "#a88438", "#dccc94"), ("#403024", "#985440", "#d4a888"))
_STARS = (("#382420", "#943840", "#e0a090"), ("#3c3020", "#a87c48", "#e8d8b0"), ("#302830", "#785880", "#d0b4cc"))
_UP = np.array(tk.Y)

# Sponges, in shares of their height. Girths run from the foot, which spreads over the rock, to the lip.
_TRUMPETS = (1.0, 0.8, 0.62, 0.44)  # each one's height
_TRUMPET, _BARREL = (0.17, 0.085, 0.115, 0.125, 0.13), (0.6, 0.3, 0.4, 0.42, 0.34)
_BORE = 0.76  # of the lip's radius
_THROAT = 1.12  # the `span` just inside the lip
_SHADES = ((0.1, 0.55, 0.88, 1.03, 1.15, 1.35), (0.0, 0.42, 0.55, 0.95, 0.6, -0.2))  # spans, and the shade at each

# A sea star, in shares of its radius.
_ARMS = 5
_ARM = ((1.0, 0), (0.6, -3), (0.3, 0), (0.6, 3))  # tip, side, armpit and side: the reach, and degrees toward the tip
_BACK = ((0.0, -0.1), (1.0, 0.0), (0.7, 0.14), (0.0, 0.26))  # reach and height, from under its middle to over it


def _vase(path: Array, girth: Array, sides: int, ribs: float, random: np.random.Generator) -> tk.Mesh:
    """A lumpy tube with a thin lip and a deep hollow. `span` runs from 0 at its foot to 1 at the lip and 2 inside."""
    side, up, _ = (np.concatenate([axes, axes[[-1, -2]]]) for axes in tk.frames(path, tk.X))
    ring = tk.circle(sides, 1 + ribs * (np.arange(sides) % 2) + random.normal(0, scale=0.05, size=sides))
    spokes = side[:, None] * ring[:, :1] + up[:, None] * ring[:, 1:]
    centres, radii = np.concatenate([path, path[[-1, -3]]]), np.concatenate([girth, [_BORE * girth[-1], 0.0]])
    rings, waves = centres[:, None] + spokes * radii[:, None, None], tk.noise(spokes[0], 0.9, int(random.integers(99)))
    rings[-3:-1] += (path[-1] - path[-2]) * 0.2 * waves[:, None]  # the lip's two rings
    return tk.loft(rings, span=np.concatenate([np.linspace(0, 1, len(path)), [_THROAT, 2.0]])).painted("sponge")


def sponges(at: Array, out: Array, height: float, random: np.random.Generator) -> tk.Mesh:
    """Trumpets that spread from one foot, and lean out over the edge."""
    t, tubes, start = np.linspace(0, 1, len(_TRUMPET))[:, None], [], random.uniform(0, 360)
    spreading, rising = 0.1 + t * (1.5 - 0.5 * t), (1.15 * t - 0.15) * _UP
    for number, share in enumerate(_TRUMPETS):
        aside = tk.around(start + tk.GOLDEN_DEG * number, radius=0.28 + 0.13 * number) + 0.3 * out
        girth = height * (0.5 + 0.5 * share) * np.array(_TRUMPET) * random.uniform(0.85, 1.15, len(t))
        tubes.append(
            _vase(at + height * share * (aside * spreading + rising), girth, sides=10, ribs=0.0, random=random)
        )
    return tk.join(tubes)


def barrel(at: Array, out: Array, height: float, random: np.random.Generator) -> tk.Mesh:
    """A ribbed barrel sponge."""
    path = at + height * np.linspace(-0.25, 1, len(_BARREL))[:, None] * (_UP + 0.4 * out)
    return _vase(path, height * np.array(_BARREL), sides=26, ribs=0.26, random=random)


def sea_star(at: Array, radius: float, random: np.random.Generator) -> tk.Mesh:
    """A five-armed star, lying flat."""
    (arm, nudge), (reach, y) = np.tile(np.transpose(_ARM), _ARMS), np.transpose(_BACK)[..., None]
    bearings = tk.bearings(len(arm)) + nudge + arm * arm * random.normal(0, scale=6, size=len(arm))
    rings = tk.around(bearings + random.uniform(0, 360 / _ARMS), reach * arm, y)
    return tk.loft(at + radius * rings, span=reach * arm).painted("star")


def _coloured(t: tk.Texels, hues: _Hues, shade: Array) -> Array:
    """The base at 0, the body at 0.5 and the rim at 1, of whichever hue the attribute `hue` picks."""
    colours = np.array([tk.ramp(shade, hue) for hue in hues])
    return np.asarray(colours[np.minimum(t["hue"] * len(hues), len(hues) - 1).astype(int), np.arange(len(t))])


def _paint_sponge(t: tk.Texels) -> tk.Paint:
    pores = tk.cells(t.position, size_m=6 * t.size_m, seed=1).distance
    colour = _coloured(t, _SPONGES, np.interp(t["span"], *_SHADES) + 0.45 * (pores - 0.55))
    return tk.Paint(colour, roughness=0.85, substance="basalt", height=1.4 * t.size_m * pores)


def _paint_star(t: tk.Texels) -> tk.Paint:
    knobs = tk.smoothstep(0.2, 0.7, tk.noise(t.position, size_m=3 * t.size_m, seed=1))
    colour = _coloured(t, _STARS, shade=0.35 + 0.25 * t["span"] + 0.35 * knobs)
    return tk.Paint(colour, roughness=0.6, substance="sand", height=0.6 * t.size_m * knobs)


SETTLERS = {
    "sponge": tk.Surface(_paint_sponge),
    "star": tk.Surface(_paint_star),
}
"""Their surfaces. Tag each with a `hue` from 0 to 1."""
