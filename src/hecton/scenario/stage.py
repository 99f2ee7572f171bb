"""A stage: a scenario with every place resolved, and its level baked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation import Current, Door, Features, Flood, Level, PressureZone
from hecton.ai.navigation.features import Point, as_point
from hecton.ai.navigation.level import bake_level
from hecton.ai.navigation.voxels import Voxels
from hecton.files import InputError, Progress, silent
from hecton.kernel import maths, random
from hecton.scenario.description import LARGEST_DENSE_M, Place, Prop, Scenario, ScenarioFile, Wreck
from hecton.scenario.terrain import add_seabed, biomes_of, check_routes, footing, seabed_of, with_residents
from hecton.terrain.biomes import BiomeMap
from hecton.terrain.seabed import Seabed

KEEP_CLEAR_M = 5.0
DOORWAY_M = 4.0
DRY_FILL = 0.15
Locate = Callable[[Place], Point]
Hulls = Mapping[str, Sequence[NDArray[np.float64]]]
"""For each asset that the scenario names, the points of each of its convex colliders."""


@dataclass(frozen=True)
class Placement:
    """One asset of the kit, standing in the level."""

    asset: str
    position: Point
    yaw_rad: float
    scale: float

    def transform(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        cosine, sine = maths.cos(self.yaw_rad), maths.sin(self.yaw_rad)
        x, y, z = np.asarray(points, np.float64).T * self.scale
        return np.asarray(np.stack([cosine * x + sine * z, y, cosine * z - sine * x], axis=1) + self.position)


@dataclass(frozen=True)
class WreckRoom:
    """The wreck's sealed compartment: a box with walls a metre thick and a door in its south end."""

    low: Point
    high: Point

    def _on_axis(self, z: float) -> Point:
        return (self.low[0] + self.high[0]) / 2, self.low[1] + 1.0 + DOORWAY_M / 2, z

    @property
    def threshold(self) -> Point:
        """Where the diver stands to cut the door."""
        return self._on_axis(self.low[2] - 1.2)

    @property
    def salvage(self) -> Point:
        return self._on_axis(self.high[2] - 3.0)

    @property
    def doorway(self) -> tuple[Point, Point]:
        x, y, z = self._on_axis(self.low[2])
        half = DOORWAY_M / 2
        return (x - half, y - half, z), (x + half, y + half, z + 1.0)

    @property
    def inside(self) -> tuple[Point, Point]:
        return as_point(np.add(self.low, 1.0), "the wreck"), as_point(np.subtract(self.high, 1.0), "the wreck")


@dataclass(frozen=True)
class Layout:
    """Where all is on a scenario's terrain. It takes a moment, whatever the terrain's size."""

    scenario: Scenario
    seabed: Seabed
    biomes: BiomeMap
    locate: Locate
    wreck: WreckRoom | None
    placements: Sequence[Placement]

    @property
    def settings(self) -> ScenarioFile:
        return self.scenario.settings


@dataclass(frozen=True)
class Stage:
    scenario: Scenario
    level: Level
    locate: Locate
    """Where one of the scenario's places is."""
    wreck: WreckRoom | None = None
    seabed: Seabed | None = None
    placements: Sequence[Placement] = ()
    biomes: BiomeMap = field(default_factory=BiomeMap)

    @property
    def settings(self) -> ScenarioFile:
        return self.scenario.settings

    def homes(self, number: int) -> Iterator[Point]:
        """Where each creature of the scenario's group `number` lives: spread round its place, in the same water."""
        centre = self.locate(self.settings.creatures[number])
        for member in range(self.settings.creatures[number].count):
            way = random.direction(random.mix(number, member))
            home = np.add(centre, np.multiply((way.x, 0.2 * abs(way.y), way.z), 4.0 * np.sqrt(member)))
            is_open = self.level.contains(home) and self.level.same_region(centre, home)
            yield as_point(home, "a home") if is_open else centre

    def opened(self) -> Level:
        """The level with the wreck's door cut and its room flooded."""
        if not self.wreck:
            return self.level
        level = self.level.copy()
        level.set_door("wreck", True)
        level.set_flood("wreck", 1.0)
        return level


def named_places(settings: ScenarioFile) -> Iterator[tuple[str, Place]]:
    """Every place that must be in open water, with its key."""
    yield "pod", settings.pod
    for key in ("resources", "air", "vents", "forage", "creatures", "schools"):
        for index, place in enumerate(getattr(settings, key)):
            yield f"{key}[{index}]", place


def _on(seabed: Seabed) -> Locate:
    height_at, highest_near = cache(seabed.height_at), cache(seabed.highest_near)

    def locate(place: Place) -> Point:
        if len(place.at) == 3:
            return place.at[0], place.at[1], place.at[2]
        x, z = place.at
        return x, (height_at(x, z) if isinstance(place, Prop) else highest_near(x, z)) + place.above_m, z

    return locate


def _scattered(settings: ScenarioFile, seabed: Seabed) -> Iterator[Placement]:
    """They are dealt on the bare slope, so that a landmark moves or removes only those that it reaches."""
    spared = [(place.at[0], place.at[-1], KEEP_CLEAR_M) for _, place in named_places(settings)]
    spared += [(prop.at[0], prop.at[-1], 2 * KEEP_CLEAR_M) for prop in settings.props]
    if settings.wreck:
        spared.append((settings.wreck.at[0], settings.wreck.at[-1], max(settings.wreck.size_m)))
    keep, bare = np.array(spared), seabed.bare()
    for number, scatter in enumerate(settings.scatter):
        placed = 0
        for attempt in range(40 * scatter.count):
            if placed == scatter.count:
                break
            key = random.mix(random.mix(settings.terrain.seed, number), attempt)
            across, along, size, turn, pick = (random.uniform(random.mix(key, draw)) for draw in range(5))
            x, z = (across - 0.5) * seabed.size_m, (along - 0.5) * seabed.size_m
            scale = scatter.scale[0] + (scatter.scale[1] - scatter.scale[0]) * size * size
            crowded = ((keep[:, 0] - x) ** 2 + (keep[:, 1] - z) ** 2 < (keep[:, 2] + 2.0 * scale) ** 2).any()
            if not crowded and scatter.depth_m[0] <= -bare.height_at(x, z) <= scatter.depth_m[1]:
                placed += 1
                if (y := footing(seabed, x, z, 2.0 * scale)) is not None:
                    asset = scatter.assets[int(pick * len(scatter.assets))]
                    yield Placement(asset, (x, y - 0.2 * scale, z), maths.TAU * turn, scale)


def _wreck_room(wreck: Wreck, seabed: Seabed) -> WreckRoom:
    size = np.round(wreck.size_m)
    low = np.round(np.array(_on(seabed)(wreck)) - (size[0] / 2, 1.0, size[2] / 2))
    return WreckRoom(as_point(low, "the wreck"), as_point(low + size, "the wreck"))


def _shrunk(box: tuple[Point, Point]) -> tuple[Point, Point]:
    """Just inside the box, so that it touches no voxel beyond its faces."""
    return as_point(np.add(box[0], 0.01), "a box"), as_point(np.subtract(box[1], 0.01), "a box")


def _currents(settings: ScenarioFile) -> list[Current]:
    return [
        Current(f"currents[{index}]", current.low, current.high, as_point(current.velocity_m_s, "a current"))
        for index, current in enumerate(settings.currents)
    ]


def lay_out(scenario: Scenario) -> Layout:
    settings, seabed, biomes = scenario.settings, seabed_of(scenario), biomes_of(scenario)
    room = _wreck_room(settings.wreck, seabed) if settings.wreck else None
    locate = _on(seabed)
    placements = [Placement(p.asset, locate(p), p.yaw_deg * maths.PI / 180, p.scale) for p in settings.props]
    placements += _scattered(settings, seabed)
    return Layout(scenario, seabed, biomes, locate, room, placements)


def bake_layout(layout: Layout, hulls: Hulls, progress: Progress = silent) -> Level:
    settings, seabed, room = layout.settings, layout.seabed, layout.wreck
    solids = [placement.transform(hull) for placement in layout.placements for hull in hulls[placement.asset]]
    features = Features(currents=_currents(settings))
    if room:
        solids.append(np.array([*product(*zip(*_shrunk((room.low, room.high)), strict=True))]))
        features = replace(
            features,
            doors=[Door("wreck", *_shrunk(room.doorway))],
            floods=[Flood("wreck", *_shrunk(room.inside), DRY_FILL)],
            pressures=[PressureZone("wreck", as_point(np.subtract(room.low, 6.0), "the wreck"), room.high)],
        )
    half, floor = seabed.size_m / 2, np.floor(seabed.lowest_y()) - 2.0
    voxel_m = settings.level.voxel_m or 1.0
    tile_m = settings.level.tile_m or (64 * voxel_m if seabed.size_m > LARGEST_DENSE_M else None)
    voxels = Voxels.spanning((-half, floor, -half), (half, 0.0, half), voxel_m, tile_m is not None)
    add_seabed(voxels, seabed, progress)
    for solid in solids:
        voxels.add_hull(solid)
    for box in (room.inside, room.doorway) if room else ():
        voxels.dig(*_shrunk(box))
    return bake_level(voxels, features, tile_m, progress)


def stage_on_terrain(scenario: Scenario, hulls: Hulls, bake: Callable[[Layout, Hulls], Level] = bake_layout) -> Stage:
    layout = lay_out(scenario)
    seabed, biomes = layout.seabed, layout.biomes
    stage = _checked(
        Stage(scenario, bake(layout, hulls), layout.locate, layout.wreck, seabed, layout.placements, biomes)
    )
    if scenario.settings.routes:
        check_routes(scenario, seabed, stage.opened())
    return replace(stage, scenario=with_residents(scenario, seabed, biomes, stage.level))


def stage_in_own_level(scenario: Scenario) -> Stage:
    """A scenario that names its level, and gives places in that level's space."""
    settings, file = scenario.settings, scenario.beside(scenario.settings.level.file)
    assert file
    level = Level.load(
        file, settings.level.voxel_m, scale=settings.level.scale, up=settings.level.up, tile_m=settings.level.tile_m
    )
    level = level.with_features(replace(level.features, currents=[*level.features.currents, *_currents(settings)]))

    def locate(place: Place) -> Point:
        x, z = place.at[0], place.at[-1]
        if len(place.at) == 3 or not level.contains((x, level.low[1], z)):
            return x, place.at[1] if len(place.at) == 3 else level.low[1], z
        foot = int((x - level.low[0]) / level.voxel_m), 0, int((z - level.low[2]) / level.voxel_m)
        column = level.water_in(foot, (1, level.shape[1], 1))[0, :, 0]
        top_of_rock = 1 + max(np.flatnonzero(~column[:-1] & column[1:]), default=-1)
        return x, level.low[1] + float(top_of_rock) * level.voxel_m + place.above_m, z

    return _checked(Stage(scenario, level, locate))


def _checked(stage: Stage) -> Stage:
    """Name an impossible scenario before it runs."""
    level, pod, source = stage.opened(), stage.locate(stage.settings.pod), stage.scenario.path
    points = [(key, stage.locate(place)) for key, place in named_places(stage.settings)]
    if stage.wreck:
        points += [("wreck", stage.wreck.threshold), ("wreck", stage.wreck.salvage)]
    for key, point in points:
        where = f"{source}: {key}: ({', '.join(f'{part:g}' for part in point)})"
        if not level.contains(point):
            raise InputError(f"{where} is outside the level, which runs from {level.low} to {level.high}; move it")
        if not level.fits(point, stage.settings.diver.radius_m):
            raise InputError(f"{where} is inside rock; move it, or raise above_m")
        needed = key.startswith(("resources", "air", "wreck"))
        if needed and level.find_path(pod, point, stage.settings.diver.radius_m, weight=2.0).status.name != "FOUND":
            raise InputError(f"{where} is unreachable from the pod; move it, or open a way to it")
    return stage
