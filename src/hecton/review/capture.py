"""Capture files: a world's first state, every command that it was given, and its hash at checkpoints."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.commands import Command
from hecton.ai.controls import submit_all
from hecton.ai.persistence import MIGRATIONS, restore_world
from hecton.ai.tick import run_phases
from hecton.ai.vocabulary import TICK_HZ
from hecton.data.arena import Arena
from hecton.data.buffers import Phase
from hecton.data.container import Container, Section, pack_container
from hecton.data.directory import FIRST_HOST_SLOT
from hecton.data.hashing import truth_hash
from hecton.data.layouts import Boundary
from hecton.data.records import I64, Record
from hecton.data.saves import state_sections
from hecton.files import InputError
from hecton.review.recording import DRAIN_TICKS, Recorder, Recording, tick_of

CAPTURE_FORMAT = 1
CHECKPOINT_TICKS = 60 * TICK_HZ
LONGEST_TICKS = 24 * 3600 * TICK_HZ


class Checkpoint(Record, boundaries=Boundary.COLD | Boundary.FILE):
    """The world's hash once a tick has run, with nothing queued. The last one is where a capture ends."""

    tick: I64
    hash: I64


@dataclass(frozen=True)
class Replay:
    recording: Recording
    end: Arena
    checkpoints: int
    diverged_tick: int | None
    """The first checkpoint whose hash this run did not reproduce."""


def checkpoint(arena: Arena) -> tuple[int, int]:
    return tick_of(arena), truth_hash(arena, 0, FIRST_HOST_SLOT)


def pack_capture(recording: Recording, checkpoints: Sequence[tuple[int, int]]) -> bytes:
    marks = np.array(list(checkpoints), Checkpoint.layout.dtype)
    own = [Section("commands", recording.commands.tobytes()), Section("checkpoints", marks.tobytes())]
    return pack_container(
        "capture", CAPTURE_FORMAT, [*state_sections(recording.start, MIGRATIONS, FIRST_HOST_SLOT), *own]
    )


def _check_order(file: Container, first: int, commands: NDArray[Any], marks: NDArray[Any]) -> None:
    if not len(marks) or (np.diff(marks["tick"], prepend=first) < 0).any() or marks["tick"][-1] > first + LONGEST_TICKS:
        raise InputError(f"{file.source}: is damaged: its checkpoints are missing, out of order or over 24 hours apart")
    if (np.diff(commands["tick"].astype(np.int64), prepend=first + 1) < 0).any():
        raise InputError(f"{file.source}: is damaged: its commands are out of order")


def replay(file: Container) -> Replay:
    """Run a capture again, from any host, and record what happens."""
    start = restore_world(file)
    arena, tick = start.copy(), tick_of(start)
    commands, marks = file.array("commands", Command.layout.dtype), file.array("checkpoints", Checkpoint.layout.dtype)
    _check_order(file, tick, commands, marks)
    recorder, expected, diverged = Recorder(arena, start), dict(marks.tolist()), None
    last = int(marks["tick"][-1])
    edges = np.searchsorted(commands["tick"], np.arange(tick, last + 1), "right").tolist()
    drained = 0
    for first, end in pairwise(edges):
        tick += 1
        try:
            submit_all(arena, commands[first:end])
        except InputError as error:
            if diverged is None:
                raise InputError(f"{file.source}: cannot be replayed: on tick {tick}, {error}") from None
            break
        run_phases(arena, 1, int(Phase.MAINTENANCE), int(Phase.TELEMETRY))
        if tick % (DRAIN_TICKS // 10) == 0 or end - drained > 1000:
            recorder.drain()
            drained = end
        if tick in expected and diverged is None and checkpoint(arena)[1] != expected[tick]:
            diverged = tick
    recorder.drain()
    return Replay(recorder.recording(), arena, len(marks), diverged)
