"""From a designer's landmark or route to its landform."""

import math
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

import numpy as np

from hecton.terrain.forms import Cliff, Form, Tube
from hecton.terrain.layout import Landmark, Route
from hecton.terrain.noise import Field, chance, line_noise
from hecton.terrain.plans import Area
from hecton.terrain.seabed import Seabed

HeightAt = Callable[[float, float], float]
_STEP_M, _PROBE_M = 7.0, 3.0
_TUNNEL_RAGGED = 0.2
_ARCH_PIECES = 12
_WALLS = {
    # kind: the sign of its rise, its batter, its scree, and its overhang in radii
    "shelf": (1, 0.2, 0.25, 0.0),
    "drop_off": (-1, 0.12, 0.26, 0.0),
    "canyon": (-1, 0.16, 0.12, 0.0),
    "overhang": (1, 0.0, 0.0, 0.7),
    "pillar": (1, 0.07, 0.14, 0.22),
}


def _cliff(landmark: Landmark, height_at: HeightAt) -> Cliff:
    sign, batter, scree, overhang = _WALLS[landmark.kind]
    line, radius_m, height_m = np.array(landmark.spots, float), landmark.radius_m, landmark.height_m
    if sign < 0:  # or a narrow one would close, or fill with scree, above its floor
        batter, scree = min(batter, 0.45 * radius_m / height_m), min(scree, 0.25 * radius_m / height_m)
    overhang_m = overhang * radius_m if landmark.overhang_m is None else landmark.overhang_m
    top_y = height_at(*line[0]) + height_m if landmark.kind in ("overhang", "pillar") else None
    return Cliff(line, radius_m, sign * height_m, overhang_m, batter, scree, top_y)


def _arch(landmark: Landmark, height_at: HeightAt) -> Tube:
    a, b = (np.array([x, height_at(x, z) - 1.0, z]) for x, z in landmark.spots)
    even = np.linspace(-1.0, 1.0, _ARCH_PIECES + 1)
    across = even * (1.5 - 0.5 * even * even)  # closer together at the feet, where it is steep
    points = (a + b) / 2 + across[:, None] * (b - a) / 2
    points[:, 1] += landmark.height_m * np.sqrt(np.maximum(1.0 - across * across, 0.0))
    radii = landmark.radius_m * (1.0 + 0.7 * np.square(even * even))
    return Tube((np.column_stack([points, radii]),), True, min(0.7, 0.13 * landmark.radius_m))


def cave_points(landmark: Landmark, height_at: HeightAt) -> Field:
    """Its own points, (n, 3). An end with no y is a mouth in the seabed, unless it has a room."""
    points, last = [], len(landmark.spots) - 1
    for number, spot in enumerate(landmark.spots):
        is_mouth = number in (0, last) and not (landmark.rooms and landmark.rooms[number])
        under_m = 0.0 if is_mouth else landmark.height_m
        points.append(spot if len(spot) == 3 else [spot[0], height_at(*spot) - under_m, spot[1]])
    return np.array(points, float)


def _winding(seed: int, stops: Field, radius_m: float) -> Field:
    """A passage through `stops`, (n, 4), that wanders and pinches between them, and opens out at their rooms."""
    chain = [stops[0]]
    for leg, (a, b) in enumerate(pairwise(stops)):
        length_m = math.dist(a[:3], b[:3])
        shares = np.linspace(0.0, 1.0, int(length_m / _STEP_M) + 3)[1:]
        x, y, z, pinch = (line_noise(seed + 4 * leg + part, shares * length_m / 15.0) for part in range(4))
        slack = 4.0 * shares * (1.0 - shares) * min(1.2 * radius_m, 0.12 * length_m)
        points = a[:3] + shares[:, None] * (b - a)[:3] + slack[:, None] * np.column_stack([x, 0.35 * y, z])
        rooms = np.maximum(a[3] - 0.9 * shares * length_m, b[3] - 0.9 * (1.0 - shares) * length_m)
        chain += [*np.column_stack([points, np.maximum(radius_m * (1.1 + 0.15 * pinch), rooms)])]
    return np.array(chain)


def _cave(landmark: Landmark, height_at: HeightAt, seed: int) -> Tube:
    points, radius_m = cave_points(landmark, height_at), landmark.radius_m
    rooms = np.maximum(landmark.rooms or np.zeros(len(points)), radius_m)
    main = _winding(seed, np.column_stack([points, rooms]), radius_m)
    cave = Tube((main,), False, min(0.7, 0.14 * radius_m), 0.75, 1.25)
    for branch in range(landmark.branches):
        where, x, z, reach = chance(seed, branch, np.arange(4))
        start = main[int((0.55 + 0.35 * where) * (len(main) - 1))]
        way = np.array([x, 0.0, z]) / max(math.sqrt(x * x + z * z), 1e-6) * (start[3] + (6.0 + 2.0 * reach) * radius_m)
        end = start[:3] + way
        end[1] = min(end[1], height_at(end[0], end[2]) - 3.0 * radius_m - 2.0)
        stops = np.array([[*start[:3], radius_m], [*end, 1.5 * radius_m]])
        cave = cave.with_branch(_winding(seed + 1000 * (branch + 1), stops, 0.8 * radius_m))
    return cave


def form_of(landmark: Landmark, height_at: HeightAt, seed: int) -> Form:
    """`height_at` gives the seabed as the landmarks before this one left it."""
    if landmark.kind == "cave":
        # By its place, and not its number, so that adding a landmark changes no other.
        own = int(abs(chance(seed, *np.round(landmark.spots[0]))) * 2**22)
        return _cave(landmark, height_at, own)
    return _arch(landmark, height_at) if landmark.kind == "arch" else _cliff(landmark, height_at)


def _half_width_m(route: Route, voxel_m: float) -> float:
    """A body counts as a cube on a voxel's centre, and rock takes every voxel that it enters."""
    return route.radius_m + 1.5 * voxel_m


def route_points(route: Route, height_at: HeightAt, voxel_m: float) -> Field:
    """(n, 3). A point with no y lies just clear of the seabed."""
    above_m = _half_width_m(route, voxel_m) + 1.0
    return np.array([at if len(at) == 3 else [at[0], height_at(*at) + above_m, at[1]] for at in route.along], float)


def tunnels(route: Route, seabed: Seabed, voxel_m: float) -> Iterator[Tube]:
    """One for each stretch of the route that has rock in the way."""
    half_m, corners = _half_width_m(route, voxel_m), route_points(route, seabed.height_at, voxel_m)
    legs = (np.linspace(a, b, int(math.dist(a, b) / _PROBE_M) + 2) for a, b in pairwise(corners))

    def is_blocked(piece: tuple[Field, Field]) -> bool:
        low, high = np.minimum(*piece) - half_m, np.maximum(*piece) + half_m
        axes = [np.linspace(first, last, int(last - first) + 2) for first, last in zip(low, high, strict=True)]
        return bool(seabed.near(Area(*low[::2], *high[::2])).distances(*axes).min() < 0.0)

    for blocked, stretch in groupby((piece for leg in legs for piece in pairwise(leg)), is_blocked):
        if blocked:
            pieces = list(stretch)
            points, radius_m = np.array([pieces[0][0], *(end for _, end in pieces)]), math.sqrt(3.0) * half_m + 0.5
            yield Tube((np.column_stack([points, np.full(len(points), radius_m)]),), False, _TUNNEL_RAGGED, 0.8)
