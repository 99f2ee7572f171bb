"""A scenario's terrain: its seabed and biomes, their rock as voxels, their residents, and the check of its routes."""

import math
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from hecton.ai.capacities import SCHOOL_ROOM
from hecton.ai.navigation import Level, PathStatus
from hecton.ai.navigation.heightmaps import read_heightmap
from hecton.ai.navigation.voxels import Voxels
from hecton.files import InputError, Progress, silent
from hecton.scenario.description import Resident, Scenario, School
from hecton.terrain.biomes import CAVES, BiomeMap, biomes, read_biome_map
from hecton.terrain.forms import Tube
from hecton.terrain.landmarks import form_of, route_points, tunnels
from hecton.terrain.noise import chance
from hecton.terrain.plans import Area, Raster
from hecton.terrain.seabed import Seabed

_PIECE = 64
"""Voxels to a side of the pieces in which the volume is sampled."""
_PLOT_M = 50.0
"""Each square of this side is home to at most one creature of each species, and one school."""
_HOME_ABOVE_M, _HOME_ROOM_M = 5.0, 1.5
_LONGEST_WAY_ROUND = 2.0
"""A route is open if each leg can be swum in this many times its length, and a few metres."""


def _voxel_m(scenario: Scenario) -> float:
    return scenario.settings.level.voxel_m or 1.0


def _landforms(scenario: Scenario) -> Seabed:
    """The seabed before its routes are opened."""
    settings, file = scenario.settings, scenario.beside(scenario.settings.terrain.heightmap)
    heights = read_heightmap(file) if file else None
    picture = None if heights is None else Raster(heights, settings.terrain.size_m, heights.shape)
    seabed = Seabed(settings.terrain, picture)
    if wreck := settings.wreck:
        seabed = seabed.with_pad(wreck.at[0], wreck.at[-1], 0.5 * max(wreck.size_m) + 5.0)
    for landmark in settings.landmarks:
        seabed = seabed.with_form(form_of(landmark, seabed.height_at, seabed.seed))
    return seabed


def seabed_of(scenario: Scenario) -> Seabed:
    seabed = _landforms(scenario)
    bored = [tube for route in scenario.settings.routes for tube in tunnels(route, seabed, _voxel_m(scenario))]
    return replace(seabed, forms=(*seabed.forms, *bored))


def biomes_of(scenario: Scenario) -> BiomeMap:
    terrain, file = scenario.settings.terrain, scenario.beside(scenario.settings.terrain.biome_map)
    return BiomeMap(
        terrain.seed % 2**31, read_biome_map(file, terrain.size_m) if file else None, scenario.settings.biomes
    )


def footing(seabed: Seabed, x: float, z: float, radius_m: float) -> float | None:
    """The height at which a boulder rests, or None where it would hang over an edge or block a passage."""
    here = seabed.near(Area(x, z, x, z).grown(radius_m))
    if not here.forms:
        return here.height_at(x, z)
    around = here.tops(x + radius_m * np.arange(-1, 2), z + radius_m * np.arange(-1, 2))
    y, passages = float(around[1, 1]), [form for form in here.forms if isinstance(form, Tube) and not form.is_rock]
    in_the_way = any(tube.apart_m((x, y, z)) < 1.5 * radius_m + 2.0 for tube in passages)
    return None if in_the_way or np.abs(around - y).max() > radius_m else y


def add_seabed(voxels: Voxels, seabed: Seabed, progress: Progress = silent) -> None:
    """Fill every voxel that the rock enters. The voxels may be any part of the terrain."""
    (low_x, low_y, low_z), (across, height, along), voxel_m = voxels.origin, voxels.shape, voxels.voxel_m
    for i, k in product(range(0, across, _PIECE), range(0, along, _PIECE)):
        if k == 0 and across > 8 * _PIECE:
            progress(f"filling the rock, {i / across:.0%}")
        xs, zs = (
            low + voxel_m * np.arange(first, min(first + _PIECE, count) + 1)
            for low, first, count in ((low_x, i, across), (low_z, k, along))
        )
        here, piece = seabed.near(Area(xs[0], zs[0], xs[-1], zs[-1])), voxels.part(i, k, len(xs) - 1, len(zs) - 1)
        if here.is_heightfield:
            piece.add_columns((here.peaks(xs, zs) - low_y) / voxel_m - 1e-6)
            continue
        slope = here.slope(xs, zs)
        first, last = (min(max(int((y - low_y) / voxel_m), 0), height - 1) for y in here.span_y(slope))
        rock = here.distances(xs, low_y + voxel_m * np.arange(first, last + 2), zs, slope) < -1e-6
        rock = rock[1:] | rock[:-1]
        rock = rock[:, 1:] | rock[:, :-1]
        piece.add_columns(np.full(piece.shape[::2], first))
        piece.add_dense(rock[..., 1:] | rock[..., :-1], first)


def check_routes(scenario: Scenario, seabed: Seabed, level: Level) -> None:
    """Name a route that could not be opened: rock gives way to one, but props, the wreck and the surface do not."""
    settings = scenario.settings
    unbored = replace(seabed, forms=seabed.forms[: len(settings.landmarks)])
    for number, route in enumerate(settings.routes):
        label = f"{scenario.path}: routes[{number}]" + (f", '{route.name}'," if route.name else "")
        closed = f"{label} cannot be opened to a body of radius {route.radius_m:g} m"
        points = [tuple(point) for point in route_points(route, unbored.height_at, _voxel_m(scenario)).tolist()]
        shown = {point: f"({', '.join(f'{part:.0f}' for part in point)})" for point in points}
        for point in points:
            if not all(level.contains(np.add(point, sign * route.radius_m)) for sign in (-1, 1)):
                raise InputError(f"{closed}: at {shown[point]} it leaves the water or the terrain; move that point")
            if not level.fits(point, route.radius_m):
                raise InputError(f"{closed}: a prop or the wreck is at {shown[point]}; move one of them")
        for a, b in pairwise(points):
            if not level.segment_clear(a, b, route.radius_m):
                way = level.find_path(a, b, route.radius_m, weight=1.5, smooth=True)
                if way.status != PathStatus.FOUND or way.length > _LONGEST_WAY_ROUND * math.dist(a, b) + 10.0:
                    raise InputError(f"{closed}: a prop or the wreck blocks it from {shown[a]} to {shown[b]}; move it")


def _homes(scenario: Scenario, seabed: Seabed, painted: BiomeMap) -> list[tuple[int, float, list[float]]]:
    """Places where something might live: each one's biome, its share of a hectare or a room, and the point."""
    plots = np.arange(-(seabed.size_m // (2 * _PLOT_M)), seabed.size_m // (2 * _PLOT_M))
    i, j = (axis.ravel() for axis in np.meshgrid(plots, plots))
    x, z = ((cell + 0.5 + 0.4 * chance(seabed.seed + n, i, j)) * _PLOT_M for n, cell in enumerate((i, j)))
    plot = (_PLOT_M / 100.0) ** 2
    homes = [
        (kind, plot, at) for kind, *at in zip(painted.inhabited(x, z).tolist(), x.tolist(), z.tolist(), strict=True)
    ]
    rooms = [
        room
        for landmark, form in zip(scenario.settings.landmarks, seabed.forms, strict=False)
        if isinstance(form, Tube) and any(landmark.rooms)
        for room in form.rooms(1.5 * landmark.radius_m).tolist()
    ]
    in_caves = painted.inhabited(*np.reshape(rooms, (-1, 3)).T[::2]) == CAVES
    return [home for home in homes if home[0] not in (-1, CAVES)] + [
        (CAVES, 1.0, room) for room, lived_in in zip(rooms, in_caves, strict=True) if lived_in
    ]


def with_residents(scenario: Scenario, seabed: Seabed, painted: BiomeMap, level: Level) -> Scenario:
    """The scenario with its biomes' animals listed after its own. A species that it does not have is left out."""
    if not (homes := _homes(scenario, seabed, painted)):
        return scenario
    settings = scenario.settings
    known = [species.name for species in scenario.species_settings]
    creatures, schools = list(settings.creatures), list(settings.schools)
    for kind, share, at in homes:
        biome, cell = biomes()[kind], (round(at[0]), round(at[-1]))
        draws = (chance(seabed.seed + 5, *cell, np.arange(len(biome.residents) + 1)) + 1.0) / 2.0
        living = [
            name
            for (name, count), draw in zip(biome.residents.items(), draws[1:], strict=True)
            if draw < count * share and name in known
        ]
        has_school = draws[0] < biome.schools * share and len(schools) < SCHOOL_ROOM.most
        if living or has_school:
            point = at if len(at) == 3 else [at[0], seabed.height_at(*at) + _HOME_ABOVE_M, at[1]]
            if level.contains(point) and level.fits(point, _HOME_ROOM_M):
                creatures += [Resident(at=point, species=name) for name in living]
                schools += [School(at=point)] * int(has_school)
    return replace(scenario, settings=settings.model_copy(update={"creatures": creatures, "schools": schools}))
