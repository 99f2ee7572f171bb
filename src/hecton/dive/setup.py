"""Filling a new arena from a stage: the diver in the pod, the work to do, and the residents queued to appear."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.capacities import SCHOOL_ROOM, SITE_ROOM
from hecton.ai.navigation.features import Point
from hecton.ai.streaming import REACH_M
from hecton.ai.vocabulary import SiteKind
from hecton.ai.world import World, build_arena
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.records import rows
from hecton.dive import state
from hecton.dive.bots import PLAN, Plan
from hecton.dive.charting import draw_chart
from hecton.dive.state import MAX_STATIONS, Breach, Diver, Kit, Objective, Progress, Station, Task
from hecton.dive.tick import BUFFERS
from hecton.files import InputError
from hecton.scenario.stage import DRY_FILL, Stage

Chart = tuple[NDArray[Any], NDArray[Any]]
"""Its nodes, and their distances from each destination."""
STAGING_ROOM = 24
"""Creature entries beyond the residents, for what the Director stages."""


def _put(arena: Arena, buffer: Buffer[Any], records: Any) -> None:
    if len(records):
        arena.view(buffer)[: len(records)] = records
    arena.entry(buffer)["count"] = len(records)


def _objectives(stage: Stage) -> Any:
    settings = stage.settings
    listed = [rows(Objective, position=stage.locate(ore), cut_s=ore.cut_s) for ore in settings.resources]
    if stage.wreck and settings.wreck:
        listed.append(rows(Objective, position=stage.wreck.threshold, cut_s=settings.wreck.cut_s, task=Task.DOOR))
        listed.append(rows(Objective, position=stage.wreck.salvage, task=Task.SALVAGE, progress=Progress.FREE))
    return np.concatenate(listed)


def objective_names(stage: Stage) -> list[str]:
    return [ore.name for ore in stage.settings.resources] + (["wreck door", "wreck's data core"] if stage.wreck else [])


def _populate(world: World, stage: Stage, stations: list[Point]) -> None:
    settings = stage.settings
    world.set_water(
        stage.level.high[1] if stage.seabed is None else 0.0, settings.water.visibility_m, settings.water.twilight_m
    )
    # A station's site has the station's number, which is how a way out is matched to its cache.
    sites = [(SiteKind.REFUGE, point) for point in stations] + [
        (SiteKind.FORAGE, stage.locate(p)) for p in settings.forage
    ]
    for index, (kind, point) in enumerate(sites):
        world.set_site(index, kind, point)
    for index, school in enumerate(settings.schools):
        world.set_school(index, stage.locate(school), school.fish, school.spread_m, from_quality=school.from_quality)
    for number, resident in enumerate(settings.creatures):
        try:
            species = world.species_id(resident.species)
        except InputError as error:
            raise InputError(f"{stage.scenario.path}: creatures[{number}].species: {error}") from None
        for home in stage.homes(number):
            world.spawn(species, home, from_quality=resident.from_quality)


def _stations(stage: Stage) -> list[Point]:
    return [stage.locate(place) for place in (stage.settings.pod, *stage.settings.air)]


def chart_of(stage: Stage) -> Chart:
    goals = {MAX_STATIONS + n: tuple(point.tolist()) for n, point in enumerate(_objectives(stage)["position"])}
    vents, radius_m = list(map(stage.locate, stage.settings.vents)), stage.settings.diver.radius_m
    return draw_chart(stage.opened(), dict(enumerate(_stations(stage))) | goals, vents, radius_m)


def new_arena(stage: Stage, seed: int, quality: float, chart: Chart | None = None) -> Arena:
    """`chart` saves drawing it again, for a stage that differs only in its species and pacing."""
    settings, objectives, stations = stage.settings, _objectives(stage), _stations(stage)
    vents, species = list(map(stage.locate, settings.vents)), stage.scenario.species
    nodes, costs = chart or chart_of(stage)
    # Compact admits two fifths of the capacity, and that should still be every resident of an ordinary scenario.
    capacity = 2 * sum(resident.count for resident in settings.creatures) + STAGING_ROOM
    sites = len(stations) + len(settings.forage) + len(stage.level.features.dens)
    room = {
        "creatures": capacity,
        "schools": max(SCHOOL_ROOM.default, len(settings.schools)),
        "sites": max(SITE_ROOM.default, sites),
        "tiles": (math.ceil(2.5 * REACH_M / (stage.level.tile_m or REACH_M)) + 2) ** 2,
    }
    arena = build_arena(
        stage.level, species, settings.director, seed, quality, room, BUFFERS, {"chart_nodes": len(nodes)}
    )

    gear = settings.diver
    start = {"position": stations[0], "facing": (0, 0, 1), "health": 1, "power": 1, "clarity": 1, "sheltered": 1}
    _put(arena, state.KIT, rows(Kit, **gear.model_dump()))
    _put(arena, state.DIVER, rows(Diver, 1, air_s=gear.air_s, decoys=gear.decoys, **start))
    _put(arena, PLAN, rows(Plan, waypoint=stations[0]))
    _put(arena, state.OBJECTIVES, objectives)
    _put(
        arena,
        state.STATIONS,
        rows(Station, len(stations), position=stations, sealed=[0, *(air.sealed for air in settings.air)]),
    )
    _put(arena, state.VENTS, vents)
    _put(arena, state.CHART_NODES, nodes)
    _put(arena, state.CHART_COSTS, costs.ravel())
    if stage.wreck and settings.wreck:
        low, high = stage.wreck.inside
        _put(arena, state.BREACH, rows(Breach, low=low, high=high, fill=DRY_FILL, flood_s=settings.wreck.flood_s))
    world = World._over(arena)
    if stage.level.tile_m:  # so that the first tick finds water round the pod
        world.set_target(0, stations[0], radius_m=gear.radius_m, sheltered=True)
        world.stream()
    _populate(world, stage, stations)
    return arena
