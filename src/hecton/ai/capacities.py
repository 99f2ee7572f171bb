"""How much of each thing a world has room for. `World` and the native library's `Config` share the names."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral

from hecton.ai.status import Status
from hecton.files import InputError


@dataclass(frozen=True)
class Capacity:
    name: str
    """The setting, and the arena's dimension."""
    default: int
    most: int
    holds: str
    full: Status | None = None
    """What a command that does not fit is answered."""

    def checked(self, wanted: int) -> int:
        if not isinstance(wanted, Integral) or not 1 <= wanted <= self.most:
            raise InputError(f"{self.name} is {wanted!r}, and the limit is 1 to {self.most:,} {self.holds}")
        return int(wanted)

    def refusal(self, room: int) -> str:
        return f"the table of {self.holds} has room for {room:,}; raise World({self.name}=...)"


CREATURE_ROOM = Capacity("creatures", 64, 1_000_000, "creatures", Status.CREATURES_FULL)
TARGET_ROOM = Capacity("targets", 4, 1024, "targets", Status.TARGETS_FULL)
SPECIES_ROOM = Capacity("max_species", 32, 1024, "species", Status.SPECIES_FULL)
SCHOOL_ROOM = Capacity("schools", 32, 256, "schools", Status.SCHOOLS_FULL)
SITE_ROOM = Capacity("sites", 128, 1_000_000, "sites", Status.SITES_FULL)
OBSTACLE_ROOM = Capacity("obstacles", 16, 4096, "obstacles", Status.OBSTACLES_FULL)
HOST_PATH_ROOM = Capacity("host_paths", 8, 65536, "host paths", Status.HOST_PATHS_FULL)
PLUME_ROOM = Capacity("plumes", 32, 65536, "plumes")
TILE_ROOM = Capacity("tiles", 112, 65536, "loaded tiles", Status.TILES_FULL)
EDIT_ROOM = Capacity("edits", 4096, 1_000_000, "edits to a tiled level", Status.EDITS_FULL)
CAPACITIES = (
    CREATURE_ROOM,
    TARGET_ROOM,
    SPECIES_ROOM,
    SCHOOL_ROOM,
    SITE_ROOM,
    OBSTACLE_ROOM,
    HOST_PATH_ROOM,
    PLUME_ROOM,
    TILE_ROOM,
    EDIT_ROOM,
)
DEFAULT_ROOM = {capacity.name: capacity.default for capacity in CAPACITIES}

HOST_SITES = 64
"""By default, the table of sites grows so that a level's dens leave the host this many."""
DIRECTOR_AGENTS = 1
"""Navigation serves agents: the creatures, then the Director, then the host's paths."""


def checked_room(wanted: Mapping[str, int | None], dens: int, species: int) -> dict[str, int]:
    """Every capacity. One that is None or left out gets its default, or what the level and the species need."""
    needed = {SITE_ROOM: (dens, "the level's dens", HOST_SITES), SPECIES_ROOM: (species, "the species", 0)}
    room = {}
    for capacity in CAPACITIES:
        (least, what, spare), given = needed.get(capacity, (0, "", 0)), wanted.get(capacity.name)
        room[capacity.name] = capacity.checked(max(capacity.default, least + spare) if given is None else given)
        if room[capacity.name] < least:
            raise InputError(f"{what} number {least:,}, and {capacity.refusal(room[capacity.name])}")
    return room


NO_LOGS = {"logged_commands": 1, "logged_events": 0, "logged_tracks": 0, "logged_samples": 0}
"""The dimensions of the rings that a capture is made from. No truth depends on them."""
