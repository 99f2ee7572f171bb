"""What really happened, rebuilt from the host's own commands and the level. Nothing here asks the Director."""

import bisect
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.capacities import TARGET_ROOM
from hecton.ai.cognition.species import SPECIES, Species
from hecton.ai.command_values import AMOUNT, PoseValue, TimeValue, VitalsValue, WaterValue
from hecton.ai.commands import COMMANDS, Command, CommandKind
from hecton.ai.controls import submit_all
from hecton.ai.director.state import DIRECTOR, RULES
from hecton.ai.events import EventKind
from hecton.ai.intake import take_inputs
from hecton.ai.intent_table import IntentTrait, intents_with
from hecton.ai.navigation import Level
from hecton.ai.navigation.sweep import rock_between
from hecton.ai.state import MOONLIGHT, SKY, TARGETS, USUAL_SPEED_M_S, WORLD, TargetFlags
from hecton.ai.tile_supply import tile_loads
from hecton.ai.vocabulary import TARGET_PARTY, TICK_HZ
from hecton.data.arena import Arena
from hecton.data.entities import COLD_ENTITIES
from hecton.data.records import rows
from hecton.kernel import Vec3, kernel
from hecton.review.recording import Recording, tick_of
from hecton.review.timelines import Numbers, Timeline, apart

_LASTING = (
    *range(CommandKind.DOOR, CommandKind.VOXELS + 1),
    CommandKind.TILE,
    CommandKind.CAPSULE,
    CommandKind.ORIGIN,
    CommandKind.SPECIES_PART,
    CommandKind.ADOPT_SPECIES,
    CommandKind.ADOPT_PACING,
)
_OF_THE_WORLD = (
    CommandKind.WATER,
    CommandKind.QUALITY,
    CommandKind.DIFFICULTY,
    CommandKind.HOLD_DIRECTOR,
    CommandKind.TIME_OF_DAY,
)
HOSTILE, STRIKING = intents_with(IntentTrait.HOSTILE), intents_with(IntentTrait.STRIKES)
_SPECIES_FIELDS = ("id", "radius_m", "damage", "standoff_m", "strike_m", "burst_m_s", "strike_s", "senses_m", "tokens")


@dataclass(frozen=True)
class Targets:
    """Some targets, each as its host last described it at some tick. The fields are those of `Target`."""

    present: NDArray[np.bool_]
    exposed: NDArray[np.bool_]
    position: NDArray[np.float64]
    facing: NDArray[np.float64]
    lamp: NDArray[Any]
    radius_m: NDArray[Any]
    view_m: NDArray[Any]
    view_cosine: NDArray[Any]
    hearing_m: NDArray[Any]
    health: NDArray[Any]
    clarity: NDArray[Any]
    speed_m_s: NDArray[Any]


def ticks_of(records: NDArray[Any]) -> Numbers:
    return records["tick"].astype(np.int64)


def target_of(events: NDArray[Any]) -> Numbers:
    return events["party"].astype(np.int64) - TARGET_PARTY


def pair_of(events: NDArray[Any]) -> Numbers:
    """One key for each creature and target."""
    return events["creature"].astype(np.int64) * TARGET_ROOM.most + target_of(events)


@kernel
def _measure_rock(arena: Arena, starts: Any, ends: Any, metres: Any) -> None:
    for row in range(len(metres)):
        start, end = (
            Vec3(starts[row, 0], starts[row, 1], starts[row, 2]),
            Vec3(ends[row, 0], ends[row, 1], ends[row, 2]),
        )
        metres[row] = rock_between(arena, start, end)


class Evidence:
    """Its methods take arrays, and answer for each place in them."""

    def __init__(self, recording: Recording) -> None:
        self.recording, self.start_tick = recording, tick_of(recording.start)
        self.target_room = len(recording.start.view(TARGETS))
        self._kinds = np.ascontiguousarray(recording.commands["kind"])
        self._event_kinds = np.ascontiguousarray(recording.events["kind"])
        self._edits = recording.commands[np.isin(self._kinds, _LASTING)]
        self._scenery, self._applied = recording.start, 0
        self._timelines: dict[CommandKind, Timeline] = {}

    @cached_property
    def _all_rules(self) -> NDArray[Any]:
        retuned = np.flatnonzero(self._edits["kind"] == CommandKind.ADOPT_PACING) + 1
        return np.concatenate([self._turn_to(count).view(RULES).copy() for count in (0, *retuned.tolist())])

    def least(self, rule: str) -> float:
        """The least that one of the Director's settings was, should the host have retuned it."""
        return float(self._all_rules[rule].min())

    def most(self, rule: str) -> float:
        return float(self._all_rules[rule].max())

    def events(self, *kinds: EventKind, aimed: bool = True) -> NDArray[Any]:
        """With `aimed`, only those whose party is a target."""
        found = self.recording.events[np.isin(self._event_kinds, kinds)]
        return found[found["party"] >= TARGET_PARTY] if aimed else found

    def timeline(self, keys: Any, records: NDArray[Any]) -> Timeline:
        return Timeline(keys, records["tick"], np.arange(len(records)), self.start_tick)

    def commands(self, kind: CommandKind) -> Timeline:
        """The numbers of the commands of one kind, by their subject. A stimulus is by `stimulus_key`."""
        if kind not in self._timelines:
            numbers, commands = np.flatnonzero(self._kinds == kind), self.recording.commands
            keys = commands["subject"][numbers]
            if kind == CommandKind.STIMULUS:
                keys = self.stimulus_key(keys, commands["other"][numbers])
            elif kind in _OF_THE_WORLD:
                keys = np.zeros_like(keys)
            self._timelines[kind] = Timeline(keys, commands["tick"][numbers], numbers, self.start_tick)
        return self._timelines[kind]

    @staticmethod
    def stimulus_key(parties: Any, senses: Any) -> Numbers:
        return np.asarray(np.asarray(parties, np.int64) << 7 | np.asarray(senses, np.int64) & 127)

    def field(self, name: str, numbers: Numbers) -> NDArray[Any]:
        """A field of those commands. What it gives for number -1 means nothing."""
        commands = self.recording.commands
        return np.asarray((commands if len(commands) else rows(Command))[name][numbers])

    def predates(self, ticks: Numbers) -> NDArray[np.bool_]:
        """A recording that begins in mid-run cannot show what came before it."""
        return (ticks <= self.recording.first_tick) & (self.recording.first_tick > 0)

    def left_at(self, numbers: Numbers, ticks: Numbers) -> Numbers:
        """When each target was last removed, or 0."""
        removal = self.commands(CommandKind.REMOVE_TARGET).latest(numbers, ticks)
        return np.where(removal >= 0, self.field("tick", removal), 0).astype(np.int64)

    def targets(self, numbers: Numbers, ticks: Numbers) -> Targets:
        removal = self.commands(CommandKind.REMOVE_TARGET).latest(numbers, ticks)
        kinds = (CommandKind.TARGET_POSE, CommandKind.TARGET_VITALS, CommandKind.TARGET_SPEED)
        pose, vitals, speed = (self.commands(kind).latest(numbers, ticks) for kind in kinds)
        first, posed = self.recording.start.view(TARGETS)[numbers], pose > removal
        kept = (removal < 0) & (first["flags"] != 0)
        seen, felt = self.field("values", pose), self.field("values", vitals)

        def posture(value: PoseValue, name: str) -> NDArray[Any]:
            return np.where(posed, seen[:, value], first[name]).astype(float)

        def vital(value: VitalsValue, name: str) -> NDArray[Any]:
            return np.where(vitals > removal, felt[:, value], np.where(kept, first[name], 1.0))

        position, facing = (
            first["position"].copy(),
            np.where(posed[:, None], self.field("direction", pose), first["facing"]),
        )
        position[posed] = self.recording.command_positions(pose[posed])
        sheltered = np.where(posed, self.field("flag", pose) != 0, first["flags"] != TargetFlags.PRESENT)
        stated = np.where(speed > removal, self.field("values", speed)[:, AMOUNT], first["speed_m_s"] * (removal < 0))
        return Targets(
            present=posed | kept,
            exposed=(posed | kept) & ~sheltered & (vital(VitalsValue.HEALTH, "health") > 0),
            position=position,
            facing=facing / np.maximum(apart(facing, np.zeros(3)), 1e-9)[:, None],
            lamp=posture(PoseValue.LAMP, "lamp"),
            radius_m=posture(PoseValue.RADIUS_M, "radius_m"),
            view_m=posture(PoseValue.VIEW_M, "view_m"),
            view_cosine=np.where(posed, np.cos(np.radians(seen[:, PoseValue.VIEW_DEG] / 2)), first["view_cosine"]),
            hearing_m=posture(PoseValue.HEARING_M, "hearing_m"),
            health=vital(VitalsValue.HEALTH, "health"),
            clarity=vital(VitalsValue.CLARITY, "clarity"),
            speed_m_s=np.where(stated > 0, stated, USUAL_SPEED_M_S),
        )

    def everyone(self, tick: int) -> Targets:
        return self.targets(np.arange(self.target_room), np.full(self.target_room, tick))

    def water(self, ticks: Numbers) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """The surface's height, the visibility, and the depth at which half the daylight is left."""
        numbers, first = self.commands(CommandKind.WATER).latest(0, ticks), self.recording.start.view(WORLD)[0]
        given, surface, values = numbers >= 0, np.full(len(ticks), first["surface_y"]), self.field("values", numbers)
        surface[given] = self.recording.command_positions(numbers[given])[:, 1]
        visibility = np.where(given, values[:, WaterValue.VISIBILITY_M], first["visibility_m"])
        return surface, visibility, np.where(given, values[:, WaterValue.TWILIGHT_M], first["twilight_m"])

    def sunlight(self, ticks: Numbers) -> NDArray[np.float64]:
        """At the surface: 1 by day, and less from dusk to dawn."""
        numbers, first = self.commands(CommandKind.TIME_OF_DAY).latest(0, ticks), self.recording.start.view(SKY)[0]
        given, values = numbers >= 0, self.field("values", numbers).astype(float)
        day_s, since = values[:, TimeValue.DAY_S], np.where(given, self.field("tick", numbers), self.start_tick)
        rate = np.where(given, np.divide(24, day_s, out=np.zeros(len(ticks)), where=day_s > 0), first["hours_per_s"])
        hours = np.where(given, values[:, TimeValue.HOUR] - 12, first["past_noon_h"]) + rate * (ticks - since) / TICK_HZ
        dusk = np.clip(0.5 - np.cos(np.pi * hours / 12) / (2 * np.sin(np.pi / 12)), 0, 1)
        return np.asarray(1 - (1 - MOONLIGHT) * dusk * dusk * (3 - 2 * dusk))

    def was_held(self, first: Numbers, last: Numbers) -> NDArray[np.bool_]:
        """Whether the host had paused the Director at any time in each span."""
        holds = self.commands(CommandKind.HOLD_DIRECTOR)
        before = holds.latest(0, first)
        held = np.where(before >= 0, self.field("flag", before), self.recording.start.view(DIRECTOR)[0]["held"])
        return np.asarray((held != 0) | (holds.count(0, first, last) > 0))

    def track(self, creature: int, first: int, last: int) -> NDArray[Any]:
        """In the level's own space."""
        tracks = self.recording.tracks
        span = tracks[bisect.bisect_left(tracks["tick"], first) : bisect.bisect_right(tracks["tick"], last)]
        return self.recording.in_level_space(span[span["party"] == creature])

    def _turn_to(self, edits: int) -> Arena:
        """A copy of the level, and of the species, as they stood after that many edits."""
        if edits < self._applied or (edits and self._scenery is self.recording.start):
            self._scenery, self._applied = self.recording.start.copy(), 0
        room = len(self._scenery.view(COMMANDS))
        # A tile is loaded only after the drops before it have made room.
        loads = self._applied + np.flatnonzero(tile_loads(self._edits[self._applied : edits]))
        for first, end in pairwise(sorted({*range(self._applied, edits, room), *loads.tolist(), edits})):
            submit_all(self._scenery, self._edits[first:end])
            take_inputs(self._scenery)
        self._applied = edits
        return self._scenery

    def level_at(self, tick: int) -> Level:
        """Good until the next question about the level."""
        return Level(self._turn_to(int(np.searchsorted(self._edits["tick"], tick, "right"))), {})

    def rock_m(self, starts: NDArray[Any], ends: NDArray[Any], ticks: Numbers) -> NDArray[np.float64]:
        """The rock on each line, in the level as it stood."""
        metres, edits = np.zeros(len(ticks)), np.searchsorted(self._edits["tick"], ticks, "right")
        for count in np.unique(edits).tolist():
            chosen = np.flatnonzero(edits == count)
            found = np.zeros(len(chosen))
            _measure_rock(self._turn_to(count), starts[chosen].astype(float), ends[chosen].astype(float), found)
            metres[chosen] = found
        return metres

    @cached_property
    def _species_tables(self) -> tuple[Numbers, NDArray[Any]]:
        """The ticks on which species were retuned, and the table at the start and after each."""
        retuned = np.unique(ticks_of(self._edits[self._edits["kind"] == CommandKind.ADOPT_SPECIES]))
        counts = [0, *np.searchsorted(self._edits["tick"], retuned, "right").tolist()]
        fields = [*((name, Species.layout.dtype[name]) for name in _SPECIES_FIELDS), ("armed", np.bool_)]
        tables = np.zeros((len(counts), len(self.recording.start.view(SPECIES))), fields)
        for table, count in zip(tables, counts, strict=True):
            species = self._turn_to(count).view(SPECIES)
            for name in _SPECIES_FIELDS:
                table[name] = species[name]
            table["armed"] = (species["intents"]["weight"][:, STRIKING] > 0).any(axis=1) & (species["damage"] > 0)
        return retuned, tables

    def species_version(self, ticks: Numbers) -> Numbers:
        return np.searchsorted(self._species_tables[0], ticks, "right")

    def all_species(self, tick: int) -> NDArray[Any]:
        return np.asarray(self._species_tables[1][self.species_version(np.array(tick))])

    @cached_property
    def _species_rows(self) -> tuple[Numbers, Numbers]:
        known = species_ids(self.recording)
        row_of = {number: row for row, number in enumerate(self._species_tables[1][-1]["id"].tolist())}
        creatures = sorted(known)
        return np.array(creatures, np.int64), np.array([*(row_of.get(known[each], 0) for each in creatures), 0])

    def species(self, creatures: NDArray[Any], ticks: Numbers) -> NDArray[Any]:
        """The `_SPECIES_FIELDS` of each creature, and whether it is `armed` to attack."""
        known, places = self._species_rows
        return np.asarray(
            self._species_tables[1][self.species_version(ticks), places[np.searchsorted(known, creatures)]]
        )


def species_ids(recording: Recording) -> dict[int, int]:
    """Each creature's species, by their ids."""
    cold, events, tracks = recording.start.view(COLD_ENTITIES), recording.events, recording.tracks
    born = events[np.isin(events["kind"], (EventKind.SPAWN, EventKind.PLACE))]
    earliest = tracks[: 2 * len(cold)]
    columns = (
        (cold["id"], cold["archetype"]),
        (earliest["party"], earliest["species"]),
        (born["creature"], born["detail"]),
    )
    pairs = (pair for creatures, kinds in columns for pair in zip(creatures.tolist(), kinds.tolist(), strict=True))
    return {creature: species for creature, species in pairs if creature and species}
