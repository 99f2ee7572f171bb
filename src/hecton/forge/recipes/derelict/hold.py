"""The inside of the wreck, which is what a diver comes for."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.derelict.hull import BAY_M, BULKHEAD_Z, OPEN_DEG, WAY_M, BreachedHull
from hecton.forge.recipes.workshop import cargo, fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.toolkit import Y, Z

SAIL_Z = -1.2
"""Where the sail stands on the hull, and so where the ladder is."""
DECK_Y, WALKWAY_M = 0.9, 1.1  # the walkway's height and width
_WALKWAY_Z, _TRESTLES_Z = (-5.95, -3.3), (-4.6, -2.3)  # the middles of its two plates, and what they rest on

_BAYS, _FRAME_M, _FRAME_DEG = 5, (0.3, 0.16), np.linspace(-OPEN_DEG, OPEN_DEG, 17)  # a frame's (depth, width) and path
_STANDS_M = -0.3  # a frame or a pipe is left where it is no deeper than this in a breach
_CABLE_DEG, _CABINET_DEG, _CABINET_M, _GRILLES_Y = 22, 100, (0.5, 1.3, 0.9), (0.3, 0.12)

_CARGO_Z, _CARGO, _TUMBLE_DEG = np.linspace(-6.2, -1.8, 3), ("red", "plate", "hazard"), 25
_ENGINE_Z, _ASIDE_M = 1.0, 1.15  # the cargo and the engines stand this far from the middle
_LAMPS_Z, _EMBERS = (SAIL_Z - 1, 2.2), (5.0, 1.5, 0.5)  # the emergency lamps, and the colour of the first one's light


class Pipe(NamedTuple):
    degrees: float
    radius_m: float
    surface: str


_PIPES = (
    Pipe(degrees=30, radius_m=0.09, surface="red"),
    Pipe(degrees=35, radius_m=0.06, surface="steel"),
    Pipe(degrees=122, radius_m=0.11, surface="plate"),
    Pipe(degrees=128, radius_m=0.06, surface="hazard"),
)


def fit_services(works: Assembly, hull: BreachedHull) -> None:
    """Pipes and slack cables along each wall as far as it stands, and cabinets between its frames."""
    gap_m = 0.02
    for side, ends in product((-1, 1), pairwise(BULKHEAD_Z + BAY_M * np.arange(_BAYS))):
        fore, aft, middle = ends[0] + gap_m, ends[1] - gap_m, np.mean(ends)
        for pipe in _PIPES:
            if hull.from_wound(side * pipe.degrees, (fore, middle, aft)).min() > _STANDS_M:
                start, end = hull.skin(side * pipe.degrees, (fore, aft), lift_m=-0.3)
                works.add(works.tool.rod(start, end, pipe.radius_m, pipe.surface), last_lod=0)
        if fore < BULKHEAD_Z + 2 * WAY_M:  # the way in stays clear
            continue
        works.add(_slack_cable(hull, side, fore, aft), last_lod=0)
        degrees = side * _CABINET_DEG
        if hull.from_wound(degrees, middle) > -0.1 and not hull.stripped(degrees, middle):
            _cabinet(works, hull.skin(degrees, middle, lift_m=-0.5), np.array([-side, 0, 0]), hull.parameters.age)


def _slack_cable(hull: BreachedHull, side: int, fore: float, aft: float) -> tk.Mesh:
    """It hangs from frame to frame, by a different amount in each bay."""
    t, sag_m = np.linspace(0, 1, num=7), 0.6 + 0.5 * tk.sin(5 * fore + side)
    taut, parabola = hull.skin(side * _CABLE_DEG, tk.mix(fore, aft, t), lift_m=-0.36), 4 * t * (1 - t)
    return tk.sweep(taut - sag_m * np.outer(parabola, Y), radius=0.025, profile=tk.circle(sides=5)).painted("rubber")


def _cabinet(works: Assembly, at: tk.Array, inward: tk.Array, age: float) -> None:
    """Its door has barnacles and two grilles, and rusticles hang from its brow."""
    works.add(works.tool.block(at, _CABINET_M, "accent"), last_lod=1)
    door, low_down = at + _CABINET_M[0] / 2 * inward, (0, -0.3, 0.1)
    works.emblem("barnacles", door + low_down, inward, size_m=0.6)
    half_grille_m, half_brow_m, brow_y = 0.33, 0.44, 0.63
    for y in _GRILLES_Y:
        left, right = np.add(door, [(0, y, -half_grille_m), (0, y, half_grille_m)])
        works.trim("grille", left, right, inward, width_m=0.16)
    brow = at + 0.27 * inward + np.array([[(0, brow_y, -half_brow_m), (0, brow_y, half_brow_m)]])
    works.skin(tk.fringe("rusticles", brow, reach=(0, -age - 0.1, 0), lit_as=inward))


def fit_walkway(works: Assembly) -> None:
    block = works.tool.block
    works.add(*(block((0, DECK_Y, z), size=(WALKWAY_M, 0.05, 2.6), surface="deck") for z in _WALKWAY_Z), last_lod=1)
    works.add(*(block((0, DECK_Y / 2, z), size=(0.5, DECK_Y, 0.1), surface="frame") for z in _TRESTLES_Z), last_lod=0)


def fit_frames(works: Assembly, hull: BreachedHull) -> None:
    """One closes each bay, in as many lengths as the breaches have left of it."""
    for z in BULKHEAD_Z + BAY_M * np.arange(1, _BAYS + 1):
        is_whole = np.append(hull.from_wound(_FRAME_DEG, z) > _STANDS_M, False)
        for run in np.split(np.arange(len(is_whole)), np.flatnonzero(np.diff(is_whole)) + 1):
            if is_whole[run[0]] and len(run) > 2:
                works.beam(hull.skin(_FRAME_DEG[run], z, lift_m=-0.1 - _FRAME_M[0] / 2), _FRAME_M)


def fit_cargo(works: Assembly, hull: BreachedHull) -> None:
    """A drum and two cases, tumbled on alternate sides of the walkway."""
    tool, random = works.tool, hull.random("cargo")
    for number, (z, surface) in enumerate(zip(_CARGO_Z, _CARGO, strict=True)):
        side = -1 if number % 2 else 1
        if number:
            load = cargo.case(tool, size_m=(0.7, 0.6, 1.0), surface=surface)
        else:
            load = cargo.drum(tool, surface).placed(at=(0, 0.3, -0.45), outward=Y, up=Z)
        load = load.turned(axis=(0.2 * side, 1, 0.1), degrees=random.uniform(-_TUMBLE_DEG, _TUMBLE_DEG))
        works.add(load.moved(offset=(_ASIDE_M * side, 0.45, z)), last_lod=1)


def fit_engine_room(works: Assembly, hull: BreachedHull) -> None:
    """Two engines on a platform, and a ladder to the sail, under a lamp that still burns."""
    tool, ladder_foot = works.tool, (0.95, DECK_Y, SAIL_Z + 0.5)
    works.add(tool.block(at=(0, DECK_Y, _ENGINE_Z - 0.5), size=(2.6, 0.1, 0.8), surface="deck"), last_lod=1)
    works.add(tk.mirrored(cargo.engine(tool).moved((_ASIDE_M, DECK_Y, _ENGINE_Z))), last_lod=1)
    cargo.fit_ladder(works, np.array(ladder_foot), height_m=4.9)
    lamp = fittings.caged_lamp(tool, radius_m=0.1)
    works.add(*(lamp.placed(hull.skin(0, z, lift_m=-0.42), (0, -1, 0)) for z in _LAMPS_Z))
    works.glow("Hold", hull.skin(0, _LAMPS_Z[0], lift_m=-1.6), range_m=6.5, colour=_EMBERS)
