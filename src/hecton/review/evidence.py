"""What really happened, rebuilt from the host's own commands and the level. Nothing here asks the Director."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.cognition.species import SPECIES
from hecton.ai.cognition.stimuli import MUFFLING_PER_M
from hecton.ai.commands import COMMANDS, CommandKind
from hecton.ai.controls import submit_all
from hecton.ai.navigation import Level
from hecton.ai.navigation.sweep import rock_between
from hecton.ai.sense_table import Sense, SenseTrait, senses_with
from hecton.ai.state import TARGETS
from hecton.ai.tick import run_phases
from hecton.ai.vocabulary import TARGET_PARTY, TICK_HZ
from hecton.data.buffers import Phase
from hecton.kernel import Vec3
from hecton.review.recording import Recording

TRACK_GAP_TICKS = TICK_HZ
_LASTING = (
    *range(CommandKind.DOOR, CommandKind.VOXELS + 1),
    CommandKind.ORIGIN,
    CommandKind.SPECIES_PART,
    CommandKind.ADOPT_SPECIES,
)


@dataclass(frozen=True)
class Pose:
    position: NDArray[np.float64]
    facing: NDArray[np.float64]
    lamp: float
    view_m: float
    hearing_m: float
    view_cosine: float
    sheltered: bool


class Evidence:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        commands = recording.commands
        self._kinds, self._ticks, self._subjects = (
            np.ascontiguousarray(commands[key]) for key in ("kind", "tick", "subject")
        )
        self._positions = recording.command_positions()
        self._edits = commands[np.isin(self._kinds, _LASTING)]
        self._listed: dict[tuple[int, int], tuple[NDArray[np.intp], NDArray[Any]]] = {}
        self._tracks: dict[int, NDArray[Any]] = {}
        self._scenery, self._applied = recording.start.copy(), 0

    def _commands(self, kind: CommandKind, subject: int) -> tuple[NDArray[np.intp], NDArray[Any]]:
        """The numbers and ticks of the commands of one kind about one subject."""
        if (kind, subject) not in self._listed:
            numbers = np.flatnonzero((self._kinds == kind) & (self._subjects == subject))
            self._listed[kind, subject] = numbers, self._ticks[numbers].astype(np.int64)
        return self._listed[kind, subject]

    def _latest(self, kind: CommandKind, party: int, tick: int) -> int | None:
        numbers, ticks = self._commands(kind, party - TARGET_PARTY)
        before = int(np.searchsorted(ticks, tick, "right"))
        return int(numbers[before - 1]) if before else None

    def pose(self, party: int, tick: int) -> Pose:
        number = self._latest(CommandKind.TARGET_POSE, party, tick)
        if number is None:
            held = self.recording.start.view(TARGETS)[party - TARGET_PARTY]
            return Pose(
                held["position"],
                held["facing"],
                held["lamp"],
                held["view_m"],
                held["hearing_m"],
                held["view_cosine"],
                held["flags"] != 1,
            )
        command = self.recording.commands[number]
        lamp, _, view_m, hearing_m, view_deg, _ = command["values"].tolist()
        facing = command["direction"] / np.linalg.norm(command["direction"])
        return Pose(
            self._positions[number],
            facing,
            lamp,
            view_m,
            hearing_m,
            np.cos(np.radians(view_deg / 2)),
            bool(command["flag"]),
        )

    def vitals(self, party: int, tick: int) -> dict[str, float]:
        names, number = (
            ("health", "oxygen", "power", "clarity", "route"),
            self._latest(CommandKind.TARGET_VITALS, party, tick),
        )
        if number is None:
            held = self.recording.start.view(TARGETS)[party - TARGET_PARTY]
            return {name: float(held[name]) if held["flags"] else 1.0 for name in names}
        return dict(zip(names, self.recording.commands[number]["values"].tolist(), strict=False))

    def stimuli(
        self, party: int, kinds: tuple[int, ...], first: int, last: int
    ) -> list[tuple[NDArray[np.float64], float]]:
        """The place and strength of each stimulus of these kinds that the host reported of `party`, in those ticks."""
        numbers, ticks = self._commands(CommandKind.STIMULUS, party)
        within = numbers[np.searchsorted(ticks, first) : np.searchsorted(ticks, last, "right")]
        found = within[np.isin(self.recording.commands["other"][within], kinds)]
        return [(self._positions[number], float(self.recording.commands[number]["values"][0])) for number in found]

    def was_lit(self, party: int, first: int, last: int) -> bool:
        numbers, ticks = self._commands(CommandKind.TARGET_POSE, party - TARGET_PARTY)
        within = numbers[np.searchsorted(ticks, first) : np.searchsorted(ticks, last, "right")]
        return bool(self.recording.commands["values"][within, 0].any())

    def given_off(self, party: int, sense: int, tick: int) -> list[tuple[NDArray[np.float64], float]]:
        """What `party` gave off by one sense on one tick, with the most that its strength could have been."""
        pose = self.pose(party, tick)
        bodily = sense in senses_with(SenseTrait.BODY) or (sense in senses_with(SenseTrait.LAMP) and pose.lamp > 0)
        body = [(pose.position, 3.0)] if bodily and not pose.sheltered else []
        return body + self.stimuli(party, (sense,), tick, tick)

    def track(self, creature: int, first: int, last: int) -> NDArray[Any]:
        if creature not in self._tracks:
            self._tracks[creature] = self.recording.tracks[self.recording.tracks["party"] == creature]
        track = self._tracks[creature]
        return track[(track["tick"] >= first) & (track["tick"] <= last)]

    def _turn_to(self, tick: int) -> None:
        """Bring the copy of the level, and of the species, to how they stood on a tick."""
        wanted = int(np.searchsorted(self._edits["tick"], tick, "right"))
        if wanted < self._applied:
            self._scenery, self._applied = self.recording.start.copy(), 0
        room = len(self._scenery.view(COMMANDS))
        for first in range(self._applied, wanted, room):
            submit_all(self._scenery, self._edits[first : min(wanted, first + room)])
            run_phases(self._scenery, 1, int(Phase.INPUTS), int(Phase.INPUTS))
        self._applied = wanted

    def level_at(self, tick: int) -> Level:
        self._turn_to(tick)
        return Level(self._scenery, {})

    def rock_m(self, start: NDArray[np.float64], end: NDArray[np.float64], tick: int) -> float:
        self._turn_to(tick)
        return rock_between(self._scenery, Vec3(*start.tolist()), Vec3(*end.tolist()))

    def sense_range_m(self, sense: int, tick: int) -> float:
        """The furthest that any species senses this kind."""
        self._turn_to(tick)
        return float(self._scenery.view(SPECIES)["senses_m"][:, list(Sense).index(Sense(sense))].max())

    def is_audible(self, source: NDArray[np.float64], range_m: float, party: int, tick: int) -> bool:
        pose = self.pose(party, tick)
        carries_m = min(range_m, pose.hearing_m) / (1.0 + MUFFLING_PER_M * self.rock_m(source, pose.position, tick))
        return not pose.sheltered and bool(np.linalg.norm(source - pose.position) <= carries_m + 0.01)

    def has_line(self, place: NDArray[np.float64], party: int, tick: int) -> bool:
        """Whether the geometry allows `party` to see `place`, if it turned to look."""
        pose = self.pose(party, tick)
        return (
            bool(np.linalg.norm(place - pose.position) < pose.view_m) and self.rock_m(place, pose.position, tick) <= 0.3
        )

    def is_in_view(self, place: NDArray[np.float64], party: int, tick: int) -> bool:
        pose = self.pose(party, tick)
        apart = float(np.linalg.norm(place - pose.position))
        ahead = (place - pose.position) @ pose.facing >= (pose.view_cosine - 0.01) * apart
        return (
            bool(ahead)
            and apart <= pose.view_m * self.vitals(party, tick)["clarity"] + 0.01
            and self.has_line(place, party, tick)
        )
