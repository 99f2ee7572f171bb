"""Looking ahead for rock, far enough to turn away from it."""

from hecton.ai.cognition.species import Species
from hecton.ai.navigation.grid import along, half_width, to_voxels
from hecton.ai.navigation.motion import snap
from hecton.ai.navigation.state import INFO
from hecton.ai.navigation.sweep import CLEAR, STUCK, sweep
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import UP, dot, unit

GRAZE_M = 2e-3
"""Storing a position may round it into rock, by far less than this."""
FAN = 10


@kernel
def feel(arena: Arena, here: Vec3, reach: Vec3, radius_m: float) -> tuple[float, int]:
    """The share of `reach` that is open to a body, and the axis that stops it, `CLEAR` or `STUCK`."""
    at, stride = to_voxels(arena, here), reach * INFO.read(arena)[0].voxels_per_m
    share, axis = sweep(arena, at, stride, half_width(arena, radius_m))
    if axis == STUCK:
        return sweep(arena, at, stride, half_width(arena, radius_m - GRAZE_M))
    return share, axis


@inline_kernel
def wall_normal(axis: int, way: Vec3) -> Vec3:
    """Into the wall that stopped something going that way."""
    sign = 1.0 if along(way, axis) > 0.0 else -1.0
    return Vec3(sign if axis == 0 else 0.0, sign if axis == 1 else 0.0, sign if axis == 2 else 0.0)


@inline_kernel
def yawed(way: Vec3, cosine: float, sine: float) -> Vec3:
    """Turned to its left."""
    return Vec3(way.x * cosine + way.z * sine, way.y, way.z * cosine - way.x * sine)


@kernel
def fanned(way: Vec3, hand: float, number: int) -> Vec3:
    """Further and further from `way`: to the side of `hand` first, then to the other, and at last up and down."""
    if number >= 8:
        return unit(way * 0.3 + UP * (1.0 if number == 8 else -1.0))
    level = unit(Vec3(way.x + 1e-6, 0.0, way.z))
    for _ in range(number // 2 + 1):
        level = yawed(level, 0.766, -0.643 * hand if number & 1 else 0.643 * hand)
    return level


@kernel
def open_way(arena: Arena, species: Species, here: Vec3, way: Vec3, look_m: float, hand: float) -> tuple[Vec3, float]:
    """The way nearest to `way` that is open for `look_m`, or else the most open; and the share of that which is."""
    radius_m = species.berth_m
    share, axis = feel(arena, here, way * look_m, radius_m)
    if axis == STUCK and radius_m > species.radius_m:  # it is nearer to rock than it likes, so it edges out
        way = unit(way + unit(snap(arena, here, radius_m) - here) * 0.4)
    while axis == STUCK and radius_m > species.radius_m:
        radius_m = max(species.radius_m, 0.7 * radius_m)
        share, axis = feel(arena, here, way * look_m, radius_m)
    if axis in (CLEAR, STUCK):
        return way, 1.0
    best, wall = way, wall_normal(axis, way)
    slide = way - wall * dot(way, wall)
    for number in range(-1 if dot(slide, slide) > 0.02 else 0, FAN):
        other = unit(slide) if number < 0 else fanned(way, hand, number)
        open_share, axis = feel(arena, here, other * look_m, radius_m)
        if axis == CLEAR:
            return (unit(way * share + other * (1.0 - share)) if number < 0 else other), 1.0
        if open_share > share + 0.1:
            best, share = other, open_share
    return best, share
