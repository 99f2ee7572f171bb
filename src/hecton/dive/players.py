"""Who plays a dive: a built-in bot, or a team's own in Python. `docs/tuning.md` explains how to write one."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hecton.ai.vocabulary import TICK_HZ
from hecton.data.records import rows
from hecton.dive.chart import next_node
from hecton.dive.perception import IMPRESSIONS
from hecton.dive.session import Dive
from hecton.dive.state import KIT, MAX_STATIONS, OBJECTIVES, POD, STATIONS, Button, Controls, Outcome, Progress
from hecton.dive.styles import OWN_SUFFIX, require_bot
from hecton.files import InputError, nearest, read_bytes
from hecton.kernel import Vec3

BEAT_TICKS = 6
"""How long each of a team's bot's moves is held."""


class Place(NamedTuple):
    name: str
    position: NDArray[np.float64]
    state: str
    """A job is `waiting`, `free`, `carried` or `done`. A place with air is `air`."""


@dataclass(frozen=True)
class Move:
    """What a bot does for the next fifth of a second."""

    swim: ArrayLike = (0, 0, 0)
    """A direction. A length under 1 swims slowly."""
    look: ArrayLike | None = None
    """By default, the way that it swims."""
    sprint: bool = False
    lamp: bool = False
    cut: bool = False
    ping: bool = False
    decoy: bool = False
    use: bool = False
    """Pick up what was cut free."""
    end: bool = False
    """In the pod, end the dive with work left undone."""


class Senses:
    """What a player could know at one moment: the gauges, the chart, and the cues. It shows no creature's state."""

    def __init__(self, dive: Dive) -> None:
        self._arena, diver, seen, kit = dive.arena, dive.diver, *(dive.arena.view(b)[0] for b in (IMPRESSIONS, KIT))
        self.time_s = dive.tick / TICK_HZ
        self.position, self.facing = diver["position"], diver["facing"]
        self.health, self.power = float(diver["health"]), float(diver["power"])
        self.air = float(diver["air_s"] / kit["air_s"])
        self.decoys, self.is_full = int(diver["decoys"]), bool(diver["cargo"] >= kit["cargo"])
        self.sheltered, self.threat = bool(diver["sheltered"]), seen["threat"].copy()
        self.warned_s, self.sighted_s, self.wind_up_s = (
            (dive.tick - int(seen[cue])) / TICK_HZ if seen[cue] else np.inf for cue in ("warned", "sighted", "wind_up")
        )
        stations = dive.arena.view(STATIONS)[: dive.arena.entry(STATIONS)["count"]].copy()
        jobs = zip(dive.title.objectives, dive.arena.view(OBJECTIVES).copy(), strict=False)
        self.jobs = [Place(name, job["position"], Progress(job["progress"]).name.lower()) for name, job in jobs]
        airs = {n: Place(f"air {n}" if n else "pod", one["position"], "air") for n, one in enumerate(stations)}
        self.airs, self.pod = [air for n, air in airs.items() if not stations[n]["sealed"]], airs[POD]
        self._charted = [*airs.items(), *enumerate(self.jobs, MAX_STATIONS)]

    def way_to(self, place: Place) -> NDArray[np.float64]:
        """From here to the next turn on the way there, round rock and vents, in metres."""
        if (number := next((n for n, charted in self._charted if charted is place), None)) is None:
            raise ValueError("way_to takes one of these senses' own jobs or airs")
        return np.asarray(np.array([*next_node(self._arena, Vec3(*self.position), number)]) - self.position)


Play = Callable[[Senses], Move]


def _controls(move: Move) -> NDArray[Any]:
    if not isinstance(move, Move):
        raise TypeError(f"play gave {move!r}, which is no Move")
    buttons = sum(button for name, button in Button.__members__.items() if getattr(move, name.lower()))
    return rows(Controls, 1, swim=move.swim, look=move.swim if move.look is None else move.look, buttons=buttons)


@dataclass(frozen=True)
class Player:
    name: str
    """As `--bot` takes it."""
    source: bytes | None = None
    """A team's own bot. It travels with its dives, so a cluster needs no copy of its file."""

    def _guarded(self, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except Exception as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.name]
            where = f"{self.name}, line {lines[-1]}" if lines else self.name
            raise InputError(f"{where}: {type(error).__name__}: {error}") from None

    def _begin(self, source: bytes, seed: int) -> Play:
        names: dict[str, Any] = {"__name__": Path(self.name).stem, "__file__": self.name}
        self._guarded(lambda: exec(compile(source, self.name, "exec"), names))
        if "Bot" not in names:
            raise InputError(f"{self.name}: has no class Bot; {nearest('Bot', [n for n in names if n[0] != '_'])}")
        play: Play = self._guarded(lambda: names["Bot"](seed).play)
        return play

    def driver(self, dive: Dive) -> Callable[[int], None]:
        """What runs this dive on, to a tick or to its end."""
        if self.source is None:
            return dive.run
        play = self._begin(self.source, dive.seed)

        def run(last_tick: int) -> None:
            while dive.tick < last_tick and dive.outcome == Outcome.STOPPED:
                senses = Senses(dive)
                dive.run(min(last_tick, dive.tick + BEAT_TICKS), self._guarded(lambda: _controls(play(senses))))  # noqa: B023

        return run


def find_player(bot: str) -> Player:
    """A bot's name, a skill, or a Python file, which is tried at once so that a mistake in it shows before any work."""
    if not bot.casefold().endswith(OWN_SUFFIX):
        return Player(require_bot(bot))
    player = Player(bot, source := read_bytes(Path(bot)))
    player._begin(source, 0)
    return player
