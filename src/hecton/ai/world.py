"""`World`: the Director, the creatures, their paths and the schools, on one fixed block of memory."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai import crew, tick
from hecton.ai.body.spine import SpineView
from hecton.ai.capacities import (
    CREATURE_ROOM,
    DIRECTOR_AGENTS,
    EDIT_ROOM,
    HOST_PATH_ROOM,
    OBSTACLE_ROOM,
    PLUME_ROOM,
    SCHOOL_ROOM,
    TARGET_ROOM,
    TILE_ROOM,
    checked_room,
)
from hecton.ai.cognition.creatures import index_of
from hecton.ai.cognition.memory import MEMORIES, MEMORY_CAPACITY
from hecton.ai.cognition.species import SPECIES
from hecton.ai.cognition.species_file import load_species, species_names
from hecton.ai.commands import PathState, host_agent, host_path_room
from hecton.ai.controls import Controls
from hecton.ai.director.settings import Pacing
from hecton.ai.director.state import RULES, PacingRules
from hecton.ai.events import EVENTS
from hecton.ai.explain.asking import Why, why
from hecton.ai.genesis import begin
from hecton.ai.mistakes import lair_mistakes, species_mistakes, warn_of
from hecton.ai.navigation import Level, routes
from hecton.ai.navigation.state import LOADED, TILE_STATES, TILING
from hecton.ai.navigation.tile_files import tiles_of
from hecton.ai.navigation.tiled import TiledLevel
from hecton.ai.navigation.zones import den_count
from hecton.ai.persistence import dump_faults, log_room, pack_world, restore_world
from hecton.ai.shares import MOST_SHARES
from hecton.ai.state import WORLD
from hecton.ai.swarm.stepping import point_camera, read_fish, require_capacity, step_fish
from hecton.ai.tile_supply import is_tiled
from hecton.ai.views import CREATURE_VIEWS, DIRECTOR_VIEW, GROUP_VIEWS, SCHOOL_VIEWS, write_spines
from hecton.ai.vocabulary import TICK_S
from hecton.data import transforms, vault
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Phase
from hecton.data.directory import FIRST_HOST_SLOT
from hecton.data.hashing import hash_text, truth_hash
from hecton.data.records import rows
from hecton.data.saves import read_save, replace_save
from hecton.files import InputError, parse_quality
from hecton.kernel import Vec3
from hecton.kernel.threads import helping

WATCHED_TICKS = 5
"""The most that a world runs before its recorders have a look."""


def build_arena(
    level: Level,
    species: NDArray[Any],
    pacing: Pacing,
    seed: int,
    quality: float,
    wanted: Mapping[str, int | None],
    host_buffers: Iterable[Buffer[Any]] = (),
    host_dimensions: Mapping[str, int] | None = None,
    fish: int = 0,
) -> Arena:
    """A new world's memory, with the `wanted` capacities. A compiled host keeps its own buffers in it too."""
    if not 0 <= seed < 2**63:
        raise InputError(f"the seed is {seed}, and must be from 0 to 2^63 - 1")
    room = checked_room(wanted, den_count(level._arena), len(species))
    room["tiles"] = min(room["tiles"], max(1, math.prod(level.tiles)))
    sizes = level.dimensions(room["creatures"] + DIRECTOR_AGENTS + room["host_paths"]) | room | log_room(room)
    arena = Arena([*tick.BUFFERS, *host_buffers], {**sizes, "fish": require_capacity(fish), **(host_dimensions or {})})
    level.install(arena)
    arena.view(SPECIES)[: len(species)] = species
    arena.entry(SPECIES)["count"] = len(species)
    arena.view(RULES)[:] = rows(PacingRules, **pacing.model_dump())
    begin(arena, seed, quality)
    return arena


class World(Controls):
    """Queue commands, `step`, then read. What is read is a copy, as NumPy records. One thread at a time."""

    def __init__(
        self,
        level: Level,
        species: Path | str | NDArray[Any] | None = None,
        *,
        seed: int = 0,
        quality: float | str = "middle",
        pacing: Pacing | None = None,
        fish: int = 0,
        creatures: int = CREATURE_ROOM.default,
        targets: int = TARGET_ROOM.default,
        schools: int = SCHOOL_ROOM.default,
        obstacles: int = OBSTACLE_ROOM.default,
        host_paths: int = HOST_PATH_ROOM.default,
        plumes: int = PLUME_ROOM.default,
        sites: int | None = None,
        max_species: int | None = None,
        tiles: int = TILE_ROOM.default,
        edits: int = EDIT_ROOM.default,
        threads: int = 1,
    ) -> None:
        """`species` is a TOML file. From `fish` on, each is how many of that thing can exist at once.

        `sites` is 128 and `max_species` 32, or more where the level's dens or the species file need it.
        `threads` share the creatures of each tick. Any number of them gives the same world.
        """
        wanted = {
            "creatures": creatures,
            "targets": targets,
            "schools": schools,
            "obstacles": obstacles,
            "host_paths": host_paths,
            "plumes": plumes,
            "sites": sites,
            "max_species": max_species,
            "tiles": tiles,
            "edits": edits,
        }
        table, rules = load_species(species), pacing or Pacing()
        self._attach(build_arena(level, table, rules, seed, parse_quality(quality), wanted, fish=fish))
        self.threads = threads
        warn_of(
            [*species_mistakes(table, rules), *lair_mistakes(level, table)],
            species if isinstance(species, str | Path) else "species",
        )

    @classmethod
    def _over(cls, arena: Arena) -> "World":
        world = cls.__new__(cls)
        world._attach(arena)
        return world

    @classmethod
    def load(cls, path: Path | str, *, fish: int = 0, level: Level | None = None) -> "World":
        """The world in a save, from any host. A damaged file raises `InputError`.

        A save of a tiled level holds only the edits. Give that `level`, unless this machine has opened it before.
        """
        tiles = level.baked() if isinstance(level, TiledLevel) else None
        return cls._over(restore_world(read_save(Path(path)), fish=require_capacity(fish), level=tiles))

    def save(self, path: Path | str) -> None:
        """Replace `path` atomically, and keep the save that was there as `path.previous`."""
        replace_save(Path(path), pack_world(self._arena))

    def dump_faults(self, folder: Path | str) -> Path | None:
        """If a value went non-finite or work was shed for long, write the black boxes and return the file."""
        return dump_faults(self._arena, Path(folder))

    def _attach(self, arena: Arena) -> None:
        self._arena = arena
        self._vault = vault.Vault._over(arena)
        self._species = species_names(self._front(SPECIES))
        self._event_cursor = int(arena.entry(EVENTS)["total"])
        self._watchers: list[Callable[[], None]] = []
        self._threads = 1
        self._tiles = tiles_of(arena) if is_tiled(arena) else None

    @property
    def threads(self) -> int:
        """How many threads `step` uses. It may be set at any time."""
        return self._threads

    @threads.setter
    def threads(self, count: int) -> None:
        if not isinstance(count, Integral) or not 1 <= count <= MOST_SHARES:
            raise InputError(f"threads is {count!r}; give a whole number from 1 to {MOST_SHARES}")
        self._threads = int(count)

    def _run(self, ticks: int) -> None:
        arguments = ticks, int(Phase.MAINTENANCE), int(Phase.TELEMETRY)
        if self._threads == 1:
            self._vault.run(tick.run_phases, *arguments)
            return
        crew.set_stepping(self._arena, True)  # so that no helper gives up before the step begins
        with helping(tick.run_phases, self._threads - 1, self._arena, tick.HELP, 0, 0):
            try:
                self._vault.run(tick.run_phases, *arguments)
            finally:
                crew.set_stepping(self._arena, False)

    def _front(self, buffer: Buffer[Any]) -> NDArray[Any]:
        return self._vault.read(buffer).copy()

    def step(self, ticks: int = 1) -> None:
        """Run that many thirtieths of a second."""
        has_fish = self._arena.dimensions["fish"] > 0
        stride = 1 if has_fish else WATCHED_TICKS if self._watchers else max(1, ticks)
        for done in range(0, ticks, stride):
            self._run(min(stride, ticks - done))
            if has_fish:
                step_fish(self._arena, TICK_S)
            for watcher in self._watchers:
                watcher()

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return int(self._arena.view(WORLD)[0]["tick"])

    def creatures(self) -> NDArray[Any]:
        """A `CreatureView` for each creature."""
        return self._front(CREATURE_VIEWS)

    def spines(self, least_length_m: float = 0.0) -> NDArray[Any]:
        """A `SpineView` for each creature that is at least that long, in the order of `creatures`."""
        found = rows(SpineView, int(self._arena.entry(CREATURE_VIEWS)["count"]))
        return found[: write_spines(self._arena, float(least_length_m), found.ctypes.data, len(found))]

    def transforms(self) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
        """Every creature's id, and its matrix for instanced drawing: (n, 4, 4), by column, with +z forward."""
        self._vault.run(transforms.write_transforms, Vec3(*self._arena.view(WORLD)[0]["origin"]))
        return self._front(transforms.ALIASES)["entity"], self._front(transforms.TRANSFORMS)["columns"]

    def loaded_tiles(self) -> list[tuple[int, int]]:
        """The x and z of each. A dense level has none."""
        across = int(self._arena.view(TILING)["tiles_x"][0])
        return [
            (tile % across, tile // across) for tile in np.flatnonzero(self._arena.view(TILE_STATES) & LOADED).tolist()
        ]

    def schools(self) -> NDArray[Any]:
        return self._front(SCHOOL_VIEWS)

    def fish(self) -> NDArray[Any]:
        """A `Fish` for each single fish, in order of school and then id."""
        return read_fish(self._arena)

    def set_camera(self, position: Iterable[float] | None, facing: Iterable[float] = (0.0, 0.0, 1.0)) -> None:
        """Single fish that are far from it, or behind it, are moved less often. None leaves that to the targets."""
        point_camera(self._arena, position, facing)

    def director(self) -> Any:
        """The `DirectorView`, with the pacing of the lowest-numbered target."""
        return self._front(DIRECTOR_VIEW)[0]

    def groups(self) -> NDArray[Any]:
        """A `GroupView` for each target: whom it is paced with, and their phase, stress and tokens."""
        return self._front(GROUP_VIEWS)

    def events(self) -> NDArray[Any]:
        """The events since the last call. The queue keeps the latest 4,096 or more."""
        fresh = self._arena.latest(EVENTS, self._event_cursor)
        self._event_cursor = int(self._arena.entry(EVENTS)["total"])
        return fresh

    def memories(self, creature: int) -> NDArray[Any]:
        first = self._index(creature) * MEMORY_CAPACITY
        ring = self._arena.view(MEMORIES)[first : first + MEMORY_CAPACITY]
        held: NDArray[Any] = ring[ring["strength"] > 0]
        held["position"] -= self._arena.view(WORLD)[0]["origin"]
        return held

    def explain(self, creature: int = 0) -> Why:
        """Why a creature does what it does, and not something else. With no creature, only why no hunter is staged."""
        return why(self._arena, self._index(creature) if creature else -1)

    def path(self, creature: int) -> NDArray[np.float64]:
        """The waypoints ahead of a creature, (n, 3). There are none while it swims straight."""
        return self._waypoints(self._index(creature))

    def requested_path(self, slot: int) -> tuple[PathState, NDArray[np.float64]]:
        """The answer to `request_path`: its state, which is `PENDING` while it is planned, and its waypoints."""
        if not 0 <= slot < (room := host_path_room(self._arena)):
            raise InputError(f"there is no path slot {slot}: {HOST_PATH_ROOM.refusal(room)}")
        agent = host_agent(self._arena, slot)
        return PathState(routes.status(self._arena, agent)), self._waypoints(agent)

    def _waypoints(self, index: int) -> NDArray[np.float64]:
        ahead = [[*routes.waypoint(self._arena, index, n)] for n in range(routes.waypoint_count(self._arena, index))]
        points: NDArray[np.float64] = np.array(ahead).reshape(-1, 3) - self._arena.view(WORLD)[0]["origin"]
        return points

    def state_hash(self) -> str:
        """A hash of all the world's truth. It reads every byte, so take it at checkpoints and not on each tick."""
        return hash_text(truth_hash(self._arena, 0, FIRST_HOST_SLOT))

    def _index(self, creature: int) -> int:
        index = index_of(self._arena, int(creature))
        if index < 0:
            raise InputError(f"creature {creature} is gone, or never was")
        return index
