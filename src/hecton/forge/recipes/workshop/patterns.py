"""The relief that a surface is made with: knurling, tread, weave, and a socket's machined face."""

import numpy as np

from hecton.forge import toolkit as tk

FINE_TEXEL_M = 0.004  # a larger texel cannot draw chips or flutes
_LEVEL, _TREAD_TEXEL_M = 0.9, 0.014  # tread needs a normal this near to upright, and a texel this small

# A socket's face. Places are in metres from the axis, across the flat, and then along it from its middle.
_SEAT_M = (1.02, 1.215)  # from the bore
_SEAL_M, _HALF_GROOVE_M, _HALF_SEAL_M = 1.115, 0.042, 0.03
_POCKET_M, _HALF_POCKET_M = 1.305, (0.07, 0.19)
_HOLE_AT_M, _HOLE_M, _COUNTERBORE_M = (1.3, 0.3), 0.046, 0.074
_CHAMFER_M = 1.385
_MACHINED, _RECESS = "#8d9293", "#131415"


def _lattice(t: tk.Texels, period_m: float) -> tk.Array:
    """Diamonds, where two sets of diagonal stripes cross."""
    x, y, z = t.position.T
    one, other = (tk.stripes(way, period_m, soft_m=period_m / 4, duty=0.6) for way in (x + y + z, x + y - z))
    return np.asarray(one * other)


def _studded(paint: tk.Paint, studs: tk.Array, height_m: float) -> tk.Paint:
    return paint.raised(height_m * studs).tinted(0.8 + 0.45 * studs)


def knurled(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """A grip."""
    return _studded(paint, _lattice(t, period_m=0.006), height_m=0.0005)


def treaded(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """The top of a deck."""
    studs = _lattice(t, period_m=0.12) * (t.normal[:, 1] > _LEVEL) * (t.size_m < _TREAD_TEXEL_M)
    return _studded(paint, studs, height_m=0.005)


def corrugated(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """A hose, whose `run` is the distance along it in radii."""
    ridges = tk.stripes(t["run"], period_m=1.1, soft_m=0.4)
    return paint.raised(height_m=0.7 * t.size_m * ridges).tinted(0.7 + 0.6 * ridges)


def woven(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """Webbing."""
    threads = _lattice(t, period_m=max(0.008, 4 * t.size_m))
    return paint.raised(height_m=0.0003 * threads).tinted(0.85 + 0.3 * threads)


def wound(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """Tape, each turn of which laps the last."""
    (x, y, z), skew, pitch_m = t.position.T, 0.3, 14 * t.size_m
    lap = (skew * x + y + z) / pitch_m % 1
    return paint.raised(height_m=0.8 * t.size_m * lap * (1 - lap) * (1 + lap)).tinted(0.8 + 0.3 * lap)


def rippled(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """A weld."""
    height_m, radians_per_m = 0.4 * t.size_m, 1.3 / t.size_m
    return paint.raised(height_m * tk.sin(t.position.sum(axis=1) * radians_per_m))


def _on_octagon(t: tk.Texels) -> tuple[tk.Array, tk.Array]:
    """How far each texel is from the axis, across the nearest flat, and how far along that from its middle."""
    x, y = np.abs(t["face"].T)
    far, near, cos_45 = np.maximum(x, y), np.minimum(x, y), np.sqrt(0.5)
    diagonal = (x + y) * cos_45
    return np.maximum(far, diagonal), np.where(far > diagonal, near, (far - near) * cos_45)


def machined(t: tk.Texels, paint: tk.Paint, warning: tuple[str, str]) -> tk.Paint:
    """A socket's face at far LODs, and under its trim: a seat with a seal, counterbored holes, and striped pockets."""
    (across, along), is_mating, slope_m = _on_octagon(t), t["mating"] > 0.999, max(0.022, 2 * t.size_m)

    def cut(inside_m: tk.Array) -> tk.Array:
        return np.asarray(is_mating * np.clip(inside_m / slope_m, 0, 1))

    off_seal = np.abs(across - _SEAL_M)
    off_hole = np.sqrt(np.square(across - _HOLE_AT_M[0]) + np.square(along - _HOLE_AT_M[1]))
    seat, chamfer = cut(np.minimum(across - _SEAT_M[0], _SEAT_M[1] - across)), cut(across - _CHAMFER_M)
    groove, seal = cut(_HALF_GROOVE_M - off_seal), cut(_HALF_SEAL_M - off_seal)
    counterbore, hole = cut(_COUNTERBORE_M - off_hole), cut(_HOLE_M - off_hole)
    pocket = cut(np.minimum(_HALF_POCKET_M[0] - np.abs(across - _POCKET_M), _HALF_POCKET_M[1] - along))
    pocket_floor, pocket_wall = tk.smoothstep(0.7, 1, pocket), 2 * pocket * (1 - pocket)
    stripes = tk.stripes(across + along, period_m=0.16, soft_m=1.8 * t.size_m)

    paint = paint.layer(seat + counterbore, colour=_MACHINED, metal=0.7, roughness=0.38)
    paint = paint.layer(pocket_floor, colour=tk.mix(tk.rgb(warning[0]), tk.rgb(warning[1]), stripes[:, None]))
    paint = paint.layer(groove + hole + pocket_wall, colour=_RECESS, metal=0.0, roughness=0.8)
    relief = 0.8 * (seat - groove - pocket - chamfer) + 0.6 * (seal - counterbore - hole)
    return paint.raised(slope_m * relief)
