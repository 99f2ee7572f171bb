"""What the blast laid bare, what hangs out of its breaches, and what it threw into the silt."""

from itertools import product
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.derelict.hull import BAY_M, BULKHEAD_Z, PLATE_M, STRAKE_DEG, BreachedHull
from hecton.forge.recipes.workshop import cargo, fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import slab
from hecton.forge.toolkit import X, Y

SILT_M = 0.35
"""How deep the wreck is meant to lie."""

# The ribs stand every half bay, and two more in the tail. Sections are (depth, width).
_RIBS_Z = (*np.arange(BULKHEAD_Z + BAY_M / 2, 2.2, BAY_M / 2), 3.8, 4.5)
_RIB_DEG, _RIB_M, _RIB_STEPS = np.linspace(4, 148, 49), (0.26, 0.2), 7
_SNAP_AT, _SNAP_GAP, _SNAP_CURL_M = (0.4, 0.6), (0.1, 0.2), (-0.4, 0.8)  # the first two are shares of the bared length
_STRINGER_M, _STRINGER_DEG, _OVERRUN_M = (0.18, 0.14), -22, 0.6  # it is above a breach's middle, and runs past its ends

# Straps on the skin: round the hull in short arcs, and along it in two lengths to a bay.
_STRAP_DEG, _STRAPPED_DEG, _STRAPPED_BAYS = 15, 120, 5
_HALF_BAYS = np.array([(0.05, 0.5), (0.5, 0.95)])
_STRAPPED_M = 1.2  # how far from a breach the lesser straps go, and how far into it any does

_RAGS_M, _RUSTICLES_M = 0.15, 0.7  # how far ragged rust reaches into a breach, and how far rusticles hang
_PIPE_M, _CABLES_ALONG, _CABLE_DROP_M, _CABLE_SWING_M = 0.13, (0.37, 0.6), (1.6, 3.0), (-0.5, 0.5)


class Shard(NamedTuple):
    """A piece of plating in the silt, on the side of the larger breach."""

    out_m: float
    along_m: float  # from that breach
    size_m: float


_SHARDS = (
    Shard(out_m=2.9, along_m=-3.1, size_m=1.9),
    Shard(out_m=3.5, along_m=1.1, size_m=1.1),
    Shard(out_m=2.5, along_m=5.2, size_m=1.4),
)
_SHARD_QUADS, _SHARD_RIBS = (5, 4), (1, 3)  # its grid, and the lines of that which have ribs


def _stringer(hull: BreachedHull, wound: tk.Array) -> tk.Array:
    """The two ends of the bar that crosses a breach."""
    (degrees, z, radius), aftmost_z = wound, 3
    ends = max(z - radius - _OVERRUN_M, BULKHEAD_Z), min(z + radius + _OVERRUN_M, aftmost_z)
    return hull.skin(degrees + _STRINGER_DEG * np.sign(degrees), ends, lift_m=-0.2)


def fit_ribs(works: Assembly, hull: BreachedHull) -> None:
    """Ribs and stringers, only where they show: through the breaches, and where a plate has come away."""
    random, margin_deg, fewest_points = hull.random("ribs"), 5, 6
    for z, side in product(_RIBS_Z, (-1, 1)):
        degrees = side * _RIB_DEG
        unplated = hull.stripped(degrees - margin_deg, z) | hull.stripped(degrees + margin_deg, z)
        bared = degrees[(hull.from_wound(degrees, z) < 1.0) | unplated]
        if len(bared) >= fewest_points:
            _rib(works, hull, bared, z, random)
    for wound in hull.wounds:
        works.beam(_stringer(hull, wound), _STRINGER_M, Y)


def _rib(works: Assembly, hull: BreachedHull, bared: tk.Array, z: float, random: np.random.Generator) -> None:
    """It bulges toward a breach's middle. There it may have snapped, into two stumps that curl outward."""
    snap, gap = random.uniform(*_SNAP_AT), random.uniform(*_SNAP_GAP)
    snapped = hull.from_wound(bared, z).min() < -1.5 and random.uniform() < 0.6
    share = np.linspace(0, 1, _RIB_STEPS // (1 + snapped) + 1)
    for start, end in ((0, snap - gap), (1, snap + gap)) if snapped else ((0, 1),):
        run = bared[0] + (bared[-1] - bared[0]) * (start + (end - start) * share)
        curl = snapped * random.uniform(*_SNAP_CURL_M) * share * share
        bulge = 0.1 * np.maximum(-hull.from_wound(run, z), 0)
        path = hull.skin(run, z + curl / 2, lift_m=bulge + np.abs(curl) - 0.17)
        works.beam(path, _RIB_M, is_torn=snapped)


def fit_straps(works: Assembly, hull: BreachedHull) -> None:
    """Straps over the frames. Round each breach, where a diver comes close, the strakes and ribs show too."""

    def strap(degrees: tk.Array, bays: tk.Array, width_m: float, reach_m: float) -> None:
        z = BULKHEAD_Z + BAY_M * bays
        if -_STRAPPED_M < hull.from_wound(degrees, z).max() < reach_m:
            start, end = hull.dented(degrees, z)
            works.trim("girder", start, end, hull.outward(degrees, z).mean(axis=0), width_m, depth_m=0.1)

    # Each row has a strap's two ends.
    arcs = np.arange(-_STRAPPED_DEG, _STRAPPED_DEG, _STRAP_DEG)[:, None] + (0, _STRAP_DEG)
    strakes = np.arange(-_STRAPPED_DEG, _STRAPPED_DEG + 1, STRAKE_DEG)[:, None] + (0, 0)
    bays = np.arange(_STRAPPED_BAYS)[:, None] + (0, 0)
    for arc, frame in product(arcs, bays + 1):
        strap(arc, frame, width_m=0.2, reach_m=np.inf)
    for strake, half_bay in product(strakes, (bays[:, None] + _HALF_BAYS).reshape(-1, 2)):
        strap(strake, half_bay, width_m=0.2, reach_m=_STRAPPED_M)
    for arc, rib in product(arcs, bays + 1 / 2):
        strap(arc, rib, width_m=0.11, reach_m=_STRAPPED_M)


def fit_decay(works: Assembly, hull: BreachedHull) -> None:
    """Each breach ends in ragged rust. Rusticles hang from its upper lip, and from the bar that crosses it."""
    hang = (0, -_RUSTICLES_M * (0.3 + 0.7 * hull.parameters.age), 0)
    tucked_m, step_in = 0.04, 0.06
    for number, wound in enumerate(hull.wounds):
        degrees, z = (np.append(each, each[0]) for each in hull.tear(number, steps=8))
        lip, outward = hull.dented(degrees, z), tk.unit(hull.outward(degrees, z))
        inward = tk.unit(hull.dented(tk.mix(degrees, wound[0], step_in), tk.mix(z, wound[1], step_in)) - lip)
        square = tk.unit(np.cross(np.gradient(lip, axis=0), outward))  # to the lip, or the strip would be sheared
        inward = tk.unit(square * np.sign(tk.dot(square, inward).sum()) + 0.3 * inward)
        root = lip - tucked_m * inward - tucked_m * outward
        works.skin(tk.fringe("rags", root[None], _RAGS_M * inward, outward, last_lod=1))

        is_upper = np.abs(degrees) < abs(wound[0]) - 10
        lengths = np.stack([lip[:-1], lip[1:]], axis=1)[is_upper[:-1] & is_upper[1:]] - np.multiply(Y, PLATE_M / 2)
        bar, lit_as = _stringer(hull, wound)[None], (np.sign(wound[0]), 0.3, 0)
        works.skin(*(tk.fringe("rusticles", edges, hang, lit_as) for edges in (lengths, bar)))


def fit_spills(works: Assembly, hull: BreachedHull) -> None:
    """From each breach, a burst pipe that is bent outward, and cables that hang from the stringer."""
    tool, random = works.tool, hull.random("innards")
    for wound in hull.wounds:
        (degrees, z, radius), side, (fore, aft) = wound, np.sign(wound[0]), _stringer(hull, wound)
        run_z = (max(z - radius - _OVERRUN_M, BULKHEAD_Z), z)
        start, kink = hull.skin(degrees=degrees + 24 * side, z=run_z, lift_m=-0.18)
        burst = hull.skin(degrees=degrees + 12 * side, z=z + radius / 2, lift_m=0.5)
        pipe = tool.bent([start, kink, burst], _PIPE_M, bend_m=0.4, surface="steel")
        works.add(pipe, fittings.flange(tool, _PIPE_M).placed(burst, burst - kink), last_lod=1)
        works.add(*(_cable(tk.mix(fore, aft, along), side, random) for along in _CABLES_ALONG), last_lod=0)


def _cable(top: tk.Array, side: float, random: np.random.Generator) -> tk.Mesh:
    """It swings clear of the hull, and drops."""
    drop = np.array([0.2 * side, -random.uniform(*_CABLE_DROP_M), random.uniform(*_CABLE_SWING_M)])
    out, radius_m = np.array([0.7 * side, 0, 0]), 0.04
    crest, end = top + out + 0.25 * drop, top + 1.4 * out + drop
    path = tk.spline([top, crest, end], count=7)
    run = tk.arc_lengths(path) / (2 * radius_m)
    return tk.sweep(path, radius_m, profile=tk.circle(sides=7), run=run).painted("hose")


def fit_debris(works: Assembly, hull: BreachedHull) -> None:
    """Pieces of the hull with their ribs still on them, which the blast threw out into the silt, and a drum."""
    random, (degrees, z, _) = hull.random("debris"), hull.wounds[0]
    side, rib_lift = np.sign(degrees), (0, 0.04, 0)
    corners = np.indices(np.add(_SHARD_QUADS, 1).tolist()).transpose(1, 2, 0) / _SHARD_QUADS - 1 / 2
    square = np.insert(corners, 1, 0.0, axis=-1)  # level, and a unit across
    sag = 0.7 * np.square(square[..., :1]) + 0.2 * square[..., :1]
    bowed, mostly_level = square + sag * Y, (1, 0.2, 1)
    for shard in _SHARDS:
        at, turn = (side * shard.out_m, SILT_M + 0.12, z + shard.along_m), random.uniform(0, 360)
        rags = random.normal(0, scale=0.05, size=square.shape) * mostly_level
        plate = slab((bowed + rags) * shard.size_m, np.ones(_SHARD_QUADS, bool), PLATE_M).painted("accent")
        works.add(plate.turned(Y, turn).moved(at), last_lod=1)
        for line in _SHARD_RIBS:
            rib = tk.rotate(shard.size_m * bowed[:, line] + rib_lift, tk.turn(Y, turn)) + at
            works.beam(rib, section_m=(0.16, 0.12), up=Y, last_lod=0)
    drum = cargo.drum(works.tool, "red").turned(X, degrees=70).turned(Y, random.uniform(0, 360))
    works.add(drum.moved(offset=(side * 2.6, SILT_M + 0.2, z - 0.4)), last_lod=0)
