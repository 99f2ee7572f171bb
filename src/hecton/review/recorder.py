"""Recording a world as it runs in Python."""

import tempfile
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.commands import COMMAND_LOG, COMMANDS
from hecton.ai.events import EVENTS
from hecton.ai.status import MEANINGS, Status
from hecton.ai.telemetry import PRESSURE_CURVE, SAMPLE_TICKS, TRACKS
from hecton.ai.vocabulary import TICK_HZ
from hecton.ai.world import World
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.records import rows
from hecton.files import InputError
from hecton.review.capture import AI_REVISION, Checkpoint, Provenance, checkpoint, pack_capture
from hecton.review.figures import figures_of
from hecton.review.recording import Recording, tick_of
from hecton.review.summary import world_summary

SPOOL_BYTES = 4 << 20
"""A ring's records beyond this wait in a temporary file, so that a long run's memory stays flat."""
CHECKPOINT_TICKS = 60 * TICK_HZ
DRAIN_TICKS = 10 * TICK_HZ
RINGS: dict[str, Buffer[Any]] = {
    "commands": COMMAND_LOG,
    "events": EVENTS,
    "tracks": TRACKS,
    "pressure": PRESSURE_CURVE,
}


class Tape:
    """Copies an arena's rings out before they wrap, from now on. Call `drain` every `patience_ticks` or sooner."""

    def __init__(self, arena: Arena, extra: tuple[Buffer[Any], ...] = ()) -> None:
        self._arena, self.start = arena, arena.copy()
        self.start.entry(COMMANDS)["pending"] = 0  # they are logged when they are applied
        self._cursors = {ring: int(arena.entry(ring)["total"]) for ring in (*RINGS.values(), *extra)}
        self._spools = {ring: tempfile.SpooledTemporaryFile(SPOOL_BYTES) for ring in self._cursors}  # noqa: SIM115
        for spool in self._spools.values():
            weakref.finalize(self, spool.close)
        self.checkpoints: list[tuple[int, int]] = []
        room = arena.dimensions
        samples = min(
            room["logged_tracks"] // (room["creatures"] + room["schools"]), room["logged_samples"] // room["targets"]
        )
        self.patience_ticks = min(DRAIN_TICKS, SAMPLE_TICKS * samples)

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
        commands, events, tracks, pressure = map(self.records, RINGS.values())
        span, figures = (tick_of(self.start), tick_of(self._arena)), figures_of(self._arena)[0]
        return Recording(self.start, commands, events, tracks, pressure, figures, *span).with_events(events)

    def capture(self) -> bytes:
        if self._arena.entry(COMMANDS)["pending"] and tick_of(self._arena) > tick_of(self.start):
            raise InputError(f"the run cannot be captured yet: {MEANINGS[Status.COMMANDS_QUEUED]}")
        end = checkpoint(self._arena if tick_of(self._arena) > tick_of(self.start) else self.start)
        marks = [*(mark for mark in self.checkpoints if mark[0] < end[0]), end]
        records = {name: self.records(ring) for name, ring in RINGS.items()}
        records["checkpoints"] = np.array(marks, Checkpoint.layout.dtype)
        records["provenance"] = rows(Provenance, revision=AI_REVISION, first_tick=tick_of(self.start))
        return pack_capture(self.start, records | {"figures": figures_of(self._arena)})


class Recorder:
    """Records all that a `World` is told and does from now on, for the fairness check and for `hecton inspect`."""

    def __init__(self, world: World) -> None:
        self._world, self._tape = world, Tape(world._arena)
        self._checked = world.tick
        world._watchers.append(self._follow)

    def _follow(self) -> None:
        self._tape.drain()
        if self._world.tick >= self._checked + CHECKPOINT_TICKS:
            self._checked = self._world.tick
            self._tape.checkpoints.append(checkpoint(self._world._arena))

    def summary(self) -> dict[str, Any]:
        """The figures and the verdict so far, with the keys of a dive's `summary.json`."""
        return world_summary(self._tape.recording())

    def capture(self) -> bytes:
        """The run so far, as the bytes of a `.hcap` file."""
        return self._tape.capture()
