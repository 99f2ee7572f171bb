"""All that a frame may know of a dive. Every array is a copy, so presentation cannot write to truth."""

from dataclasses import dataclass
from typing import Any

from hecton.ai.cognition.species import SPECIES
from hecton.ai.cognition.species_file import species_names
from hecton.assets.arrays import Array
from hecton.dive.session import Dive
from hecton.dive.state import BREACH, HAPPENINGS, KIT, OBJECTIVES, STATIONS, VENTS


def plain(record: Any) -> dict[str, Any]:
    """A record's fields as Python's own numbers, which compare with an enum many times faster than NumPy's."""
    return dict(zip(record.dtype.names, record.item(), strict=True))


@dataclass(frozen=True)
class Sight:
    tick: int
    diver: dict[str, Any]
    kit: dict[str, Any]
    door_tick: int
    creatures: Array
    spines: Array
    objectives: Array
    stations: Array
    vents: Array
    events: Array
    happenings: Array
    """Like `events`, those since the last sight."""
    species: dict[int, str]
    objective_names: list[str]


class Watcher:
    def __init__(self, dive: Dive) -> None:
        self.dive, arena = dive, dive.arena
        self._species = species_names(arena.view(SPECIES)[: arena.entry(SPECIES)["count"]])
        self._lists = [arena.view(buffer)[: arena.entry(buffer)["count"]] for buffer in (OBJECTIVES, STATIONS, VENTS)]
        self._kit, self._breach = plain(arena.view(KIT)[0].copy()), arena.view(BREACH)
        self._cursor = int(arena.entry(HAPPENINGS)["total"])

    def look(self) -> Sight:
        dive = self.dive
        happenings = dive.arena.latest(HAPPENINGS, self._cursor)
        self._cursor = int(dive.arena.entry(HAPPENINGS)["total"])
        objectives, stations, vents = (records.copy() for records in self._lists)
        return Sight(
            dive.tick,
            plain(dive.diver),
            self._kit,
            int(self._breach["cut_tick"][0]),
            dive.world.creatures(),
            dive.world.spines()["points"],
            objectives,
            stations,
            vents,
            dive.world.events(),
            happenings,
            self._species,
            dive.title.objectives,
        )
