"""Running a capture's commands again. This tests the AI that is here now, and is no evidence of what happened."""

import bisect
import enum
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.commands import COMMAND_LOG, Command, enqueue_command
from hecton.ai.events import EVENTS
from hecton.ai.state import now
from hecton.ai.tick import step
from hecton.ai.tile_supply import supply_for, tile_loads
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.arena import raw_view
from hecton.review.capture import AI_REVISION, Capture, checkpoint
from hecton.review.recorder import Tape
from hecton.review.recording import tick_of

_commands_at = raw_view(Command.shape, readonly=True)


class Agreement(enum.StrEnum):
    MATCHES = "matches"
    """Every hash and every event."""
    SAME_EVENTS = "same_events"
    """The AI has changed, and stores its state otherwise, but does the same in this run."""
    CHANGED_AI = "changed_ai"
    NOT_DETERMINISTIC = "not_deterministic"
    """The same AI gave another result: a fault in Hecton, memory that the host overwrote, or an edited file."""


@dataclass(frozen=True)
class Replayed:
    agreement: Agreement
    diverged_tick: int | None = None
    """By when the two runs had parted."""


@kernel
def _run_logged(arena: Arena, address: int, count: int, done: int, last_tick: int, half_full: int) -> int:
    """Run towards `last_tick` on the commands from number `done` on, and return the number of the next."""
    commands, first, events = _commands_at(address, 0, count), done, EVENTS.entry(arena)
    events_before = events.total
    while now(arena) < last_tick and done - first < half_full and 2 * (events.total - events_before) < events.capacity:
        while done < count and commands[done].tick <= now(arena) + 1:
            enqueue_command(arena, commands[done])
            done += 1
        step(arena)
    return done


def run_logged(arena: Arena, tape: Tape, commands: NDArray[Any], last_tick: int) -> None:
    """Run to `last_tick`, giving each command on the tick that it names."""
    listed = np.ascontiguousarray(commands)
    done = bisect.bisect_right(listed["tick"], tick_of(arena))
    half_full, loads = len(arena.view(COMMAND_LOG)) // 2, listed[tile_loads(listed)]
    while tick_of(arena) < last_tick:
        until = min(last_tick, tick_of(arena) + tape.patience_ticks)
        coming = loads[np.searchsorted(loads["tick"], tick_of(arena), "right") :]
        supply_for(arena, coming[coming["tick"] == tick_of(arena) + 1])
        until = min([until, *(coming["tick"][coming["tick"] > tick_of(arena) + 1][:1] - 1).tolist()])
        done = _run_logged(arena, listed.ctypes.data, len(listed), done, until, half_full)
        tape.drain()


def first_difference(recorded: NDArray[Any], again: NDArray[Any]) -> int | None:
    """The tick of the first event in which two runs differ."""
    common = min(len(recorded), len(again))
    first = next(iter(np.flatnonzero(recorded[:common] != again[:common])), common)
    return min((int(events["tick"][first]) for events in (recorded, again) if first < len(events)), default=None)


def check_replay(capture: Capture) -> Replayed:
    recorded, same_ai = capture.recording, capture.revision == AI_REVISION
    arena, diverged = recorded.start.copy(), None
    tape = Tape(arena)
    for tick, wanted in capture.checkpoints.tolist():
        run_logged(arena, tape, recorded.commands, tick)
        if diverged is None and checkpoint(arena)[1] != wanted:
            diverged = tick
            if same_ai or capture.revision is None:
                break
    events = recorded.in_level_space(tape.records(EVENTS))
    parted = first_difference(
        recorded.events[recorded.events["tick"] <= tick_of(arena)], events[events["tick"] > recorded.first_tick]
    )
    if parted is None and diverged is None:
        return Replayed(Agreement.MATCHES)
    if parted is None and not same_ai and recorded.first_tick < recorded.last_tick:
        return Replayed(Agreement.SAME_EVENTS)
    return Replayed(Agreement.NOT_DETERMINISTIC if same_ai else Agreement.CHANGED_AI, parted or diverged)
