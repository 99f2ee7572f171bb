"""`Swarm`: schools and their fish, with no creatures and no Director."""

from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hecton.ai import tick
from hecton.ai.capacities import DEFAULT_ROOM, NO_LOGS, SCHOOL_ROOM
from hecton.ai.cognition.stimuli import PULSES, emit
from hecton.ai.commands import LARGEST_SCHOOL
from hecton.ai.controls import parse_choice
from hecton.ai.navigation import Level
from hecton.ai.navigation.features import Point, as_amount, as_point
from hecton.ai.navigation.state import CHUNK, INFO, LEAST_ROOM, MAX_ROOM, ROOM, LevelInfo
from hecton.ai.navigation.storage import dimensions_for
from hecton.ai.sense_table import Sense
from hecton.ai.state import WORLD, WorldState
from hecton.ai.swarm.fish import MAX_PREDATORS, PREDATORS, SWARM, Threat
from hecton.ai.swarm.planning import PARTING_S
from hecton.ai.swarm.schooling import FLASH_AGAIN_TICKS, STEP_TICKS, WARY_M, fear_of, startle, steer, take_fright
from hecton.ai.swarm.schools import SCHOOLS, School, is_present
from hecton.ai.swarm.stepping import (
    dropped_fish,
    point_camera,
    read_fish,
    require_capacity,
    require_seconds,
    step_fish,
)
from hecton.ai.views import SCHOOL_VIEWS, publish_schools
from hecton.ai.vocabulary import NOBODY, TICK_HZ, TICK_S
from hecton.data.arena import Arena
from hecton.data.records import rows
from hecton.files import InputError, parse_quality
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import distance

OPEN_WATER_M = 100_000.0
"""How far open water reaches from the origin."""
VISIBILITY_M = 45.0


@kernel
def _react(arena: Arena, school: School, number: int) -> None:
    fright, nearest_m = startle(arena, school), school.calm_spread_m + WARY_M
    for index in range(PREDATORS.entry(arena).count):
        position = PREDATORS.read(arena)[index].position
        if distance(position, school.centre) < nearest_m:
            school.threat, nearest_m = position, distance(position, school.centre)
            fright = max(fright, fear_of(school, position))
    take_fright(arena, school, number, fright, NOBODY)


@kernel
def _run_schools(arena: Arena, ticks: int) -> None:
    world, schools = WORLD.write(arena)[0], SCHOOLS.write(arena)
    for _ in range(ticks):
        world.tick += 1
        for number in range(SCHOOLS.entry(arena).count):
            school = schools[number]
            if is_present(arena, school):
                if (world.tick + number) % STEP_TICKS == 0:
                    _react(arena, school, number)
                    steer(arena, school, number)
                school.centre += school.velocity * TICK_S
    publish_schools(arena)


def _open_the_water(arena: Arena) -> None:
    """One vast chunk with room everywhere, so that nothing has to be baked."""
    voxel_m = 2 * OPEN_WATER_M / CHUNK
    sizes = {f"{name}_{axis}": size for name, size in (("size", CHUNK), ("chunks", 1)) for axis in "xyz"}
    arena.view(INFO)[:] = rows(LevelInfo, origin=-OPEN_WATER_M, voxel_m=voxel_m, voxels_per_m=1 / voxel_m, **sizes)
    arena.view(ROOM)[:], arena.view(LEAST_ROOM)[:] = -1, MAX_ROOM
    arena.view(SWARM)["open_water"] = 1


class Swarm:
    """Place schools, `step`, then read. What is read is a copy, as NumPy records. One thread at a time."""

    def __init__(
        self,
        fish: int,
        level: Level | None = None,
        *,
        seed: int = 0,
        quality: float | str = "ultra",
        threads: int | None = None,
        schools: int = SCHOOL_ROOM.default,
    ) -> None:
        """`fish` is the room for single fish, or 0 where a `GpuSwarm` holds them. With no level, the water is open."""
        if not 0 <= seed < 2**63:
            raise InputError(f"the seed is {seed}, and must be from 0 to 2^63 - 1")
        if threads is not None and threads < 1:
            raise InputError(f"threads is {threads}, and must be 1 or more")
        sizes = DEFAULT_ROOM | NO_LOGS | {"creatures": 1, "max_species": 1}
        sizes |= {"schools": SCHOOL_ROOM.checked(schools), "fish": require_capacity(fish)}
        if level and level.tile_m:
            raise InputError("a Swarm loads no tiles; give it `level.around(points, margin_m)`, or use a World")
        self._arena = Arena(tick.BUFFERS, (level.dimensions(1) if level else dimensions_for(1, 1, 0, 1)) | sizes)
        self._level, self._threads, self._owed_ticks = level, threads, 0.0
        if level:
            level.install(self._arena)
        else:
            _open_the_water(self._arena)
        self._arena.view(WORLD)[:] = rows(
            WorldState,
            seed=seed,
            tick=FLASH_AGAIN_TICKS,  # so that a school can burst at once
            quality=parse_quality(quality),
            surface_y=level.high[1] if level else OPEN_WATER_M,
            visibility_m=VISIBILITY_M,
            twilight_m=35.0,
        )

    def _in_water(self, position: Iterable[float], what: str) -> Point:
        point = as_point(position, what)
        if not (self._level.contains(point) if self._level else max(map(abs, point)) < OPEN_WATER_M):
            raise InputError(f"{what}, {point}, is outside the {'level' if self._level else '100 km of open water'}")
        return point

    def set_school(self, index: int, centre: Iterable[float], fish: int, spread_m: float) -> None:
        """Place a school. No fish removes it."""
        if index not in range(room := self._arena.dimensions["schools"]):
            raise InputError(
                f"the school's index is {index}, and must be from 0 to {room - 1}; raise Swarm(schools=...)"
            )
        if not 0.1 <= spread_m <= 1000.0:
            raise InputError(f"spread_m is {spread_m}, and must be from 0.1 to 1,000")
        values: dict[str, Any] = {
            **dict.fromkeys(("centre", "home", "threat"), self._in_water(centre, "the school's centre")),
            **dict.fromkeys(("fish", "full_fish"), as_amount(fish, "the number of fish", LARGEST_SCHOOL)),
            **dict.fromkeys(("spread_m", "calm_spread_m"), spread_m),
        }
        entry, heard = self._arena.entry(SCHOOLS), self._arena.entry(PULSES)["total"]
        self._arena.view(SCHOOLS)[int(index)] = rows(School, stimulus_cursor=heard, **values)[0]
        entry["count"] = max(entry["count"], index + 1)

    def set_predators(self, positions: ArrayLike, range_m: float = 4.0, velocities: ArrayLike = 0.0) -> None:
        """Up to 16 points, which stay until the next call. A fish flees one within `range_m`, and parts ahead of it."""
        try:
            listed = list(np.asarray(positions, float))
            ways = np.broadcast_to(np.asarray(velocities, float), (len(listed), 3))
        except (TypeError, ValueError):
            raise InputError("the predators must be a list of points, with a velocity for each or for none") from None
        if len(listed) > MAX_PREDATORS:
            raise InputError(f"{len(listed)} predators were given, and the limit is {MAX_PREDATORS}")
        points, reach_m = [as_point(point, "a predator") for point in listed], as_amount(range_m, "range_m", 1000.0)
        if points:
            threats = rows(Threat, len(points), position=points, range_m=max(reach_m, 0.01), strength=1.0)
            threats["sweep"] = PARTING_S * np.array([as_point(way, "a predator's velocity") for way in ways])
            self._arena.view(PREDATORS)[: len(points)] = threats
        self._arena.entry(PREDATORS)["count"] = len(points)

    def stimulate(self, kind: Sense | str, position: Iterable[float], strength: float = 1.0) -> None:
        """Fish answer to `light`, `acoustic`, `hull_vibration`, `pressure` and `sonar_ping`."""
        point = Vec3(*as_point(position, "the stimulus"))
        emit(
            self._arena,
            cast(Sense, int(parse_choice(Sense, kind))),
            point,
            as_amount(strength, "the strength", 100.0),
            NOBODY,
        )

    def set_camera(self, position: Iterable[float] | None, facing: Iterable[float] = (0.0, 0.0, 1.0)) -> None:
        """Fish that are far from it, or behind it, are moved less often. None takes it away."""
        point_camera(self._arena, position, facing)

    def set_quality(self, quality: float | str) -> None:
        self._arena.view(WORLD)["quality"] = parse_quality(quality)

    def step(self, seconds: float = TICK_S) -> None:
        """Run one frame, of any length up to a minute."""
        self._owed_ticks += require_seconds(seconds) * TICK_HZ
        ticks = int(self._owed_ticks + 1e-9)
        self._owed_ticks -= ticks
        _run_schools(self._arena, ticks)
        step_fish(self._arena, float(seconds), self._threads)

    def fish(self) -> NDArray[Any]:
        """A `Fish` for each single fish, in order of school and then id."""
        return read_fish(self._arena)

    def schools(self) -> NDArray[Any]:
        return self._arena.view(SCHOOL_VIEWS)[: self._arena.entry(SCHOOL_VIEWS)["count"]].copy()

    @property
    def dropped(self) -> int:
        """Fish that a full cell left out of the hash, summed over all steps."""
        return dropped_fish(self._arena)
