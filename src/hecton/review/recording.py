"""A recording of a world, from any host: where it began, every command it was given, and what came of them."""

import tempfile
import weakref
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
SPOOL_BYTES = 4 << 20
"""A ring's records beyond this wait in a temporary file, so that a long dive's memory stays flat."""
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
        self._spools = {ring: tempfile.SpooledTemporaryFile(SPOOL_BYTES) for ring in self._cursors}  # noqa: SIM115
        for spool in self._spools.values():
            weakref.finalize(self, spool.close)

    def drain(self) -> None:
        for ring, cursor in self._cursors.items():
            total = int(self._arena.entry(ring)["total"])
            if total > cursor:
                fresh = self._arena.latest(ring, cursor)
                self._spools[ring].write(fresh.view(np.uint8).data)
                self._cursors[ring] = total
                if len(fresh) < total - cursor:
                    raise OverflowError(f"{ring.label} wrapped before it was read, so the recording has a gap")

    def records(self, ring: Buffer[Any]) -> NDArray[Any]:
        self.drain()
        spool = self._spools[ring]
        stored = np.empty(spool.tell(), np.uint8)
        spool.seek(0)
        spool.readinto(stored.data)
        return stored.view(ring.type.dtype)

    def recording(self) -> Recording:
        commands = self.records(COMMAND_LOG)
        events, tracks = (_in_level_space(self.records(ring), self._start, commands) for ring in (EVENTS, TRACKS))
        return Recording(self._start, commands, events, tracks, self.records(PRESSURE_CURVE))
