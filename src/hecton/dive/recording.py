"""A recording of a world, from any host: where it began, every command it was given, and what came of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.commands import COMMAND_LOG, CommandKind
from hecton.ai.events import EVENTS
from hecton.ai.state import WORLD
from hecton.ai.telemetry import PRESSURE_CURVE, TRACKS
from hecton.ai.vocabulary import TICK_HZ
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer

DRAIN_TICKS = 10 * TICK_HZ
"""The rings hold at least this many ticks' worth."""
RINGS: tuple[Buffer[Any], ...] = (COMMAND_LOG, EVENTS, TRACKS, PRESSURE_CURVE)


@dataclass(frozen=True)
class Recording:
    """Commands are as the host gave them. Positions in the rest are in the level's own space."""

    start: Arena
    """The world before the first recorded tick, with nothing queued. It is never stepped."""
    commands: NDArray[Any]
    events: NDArray[Any]
    tracks: NDArray[Any]
    pressure: NDArray[Any]

    def command_positions(self) -> NDArray[np.float64]:
        """Each command's position in the level's own space."""
        return np.asarray(self.commands["position"] + _origins(self.start, self.commands))


def tick_of(arena: Arena) -> int:
    return int(arena.view(WORLD)[0]["tick"])


def _origins(start: Arena, commands: NDArray[Any]) -> NDArray[np.float64]:
    """The host's origin once each command has been applied."""
    moves = commands["kind"] == CommandKind.ORIGIN
    chosen = commands["position"][moves].astype(float) + commands["direction"][moves]
    return np.asarray(np.concatenate([start.view(WORLD)["origin"], chosen])[np.cumsum(moves)])


def _in_level_space(records: NDArray[Any], start: Arena, commands: NDArray[Any]) -> NDArray[Any]:
    wide = records.astype(
        [(name, "3f8" if name == "position" else records.dtype[name]) for name in records.dtype.names or ()]
    )
    origins = np.concatenate([start.view(WORLD)["origin"], _origins(start, commands)])
    wide["position"] += origins[np.searchsorted(commands["tick"], records["tick"], "right")]
    return wide


class Recorder:
    """Copies an arena's rings out before they wrap. Call `drain` every `DRAIN_TICKS` or sooner."""

    def __init__(self, arena: Arena, start: Arena, extra: tuple[Buffer[Any], ...] = ()) -> None:
        self._arena, self._start = arena, start
        self._cursors = {ring: int(arena.entry(ring)["total"]) for ring in (*RINGS, *extra)}
        self._pieces = {ring: [arena.view(ring)[:0].copy()] for ring in self._cursors}

    def drain(self) -> None:
        for ring, cursor in self._cursors.items():
            total = int(self._arena.entry(ring)["total"])
            if total > cursor:
                self._pieces[ring].append(self._arena.latest(ring, cursor))
                self._cursors[ring] = total
                if len(self._pieces[ring][-1]) < total - cursor:
                    raise OverflowError(f"{ring.label} wrapped before it was read, so the recording has a gap")

    def records(self, ring: Buffer[Any]) -> NDArray[Any]:
        self.drain()
        if len(self._pieces[ring]) > 1:  # joined as bytes, which NumPy does far faster than records
            self._pieces[ring] = [
                np.concatenate([piece.view(np.uint8) for piece in self._pieces[ring]]).view(ring.type.dtype)
            ]
        return self._pieces[ring][0]

    def recording(self) -> Recording:
        commands = self.records(COMMAND_LOG)
        events, tracks = (_in_level_space(self.records(ring), self._start, commands) for ring in (EVENTS, TRACKS))
        return Recording(self._start, commands, events, tracks, self.records(PRESSURE_CURVE))
