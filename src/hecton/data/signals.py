"""Kernels for lanes, double buffers and rings. None of them ever waits: what does not fit is counted and shed."""

from typing import Any, TypeVar

from hecton.data.arena import Arena
from hecton.data.buffers import DoubleBuffer, Lane, Ring
from hecton.kernel import kernel
from hecton.kernel.references import is_finite_record

T = TypeVar("T")


@kernel
def publish(arena: Arena, lane: Lane[T], signal: T) -> bool:
    """Add `signal` to the next snapshot. False if it was not finite, or the lane was full."""
    entry = lane.entry(arena)
    if not is_finite_record(signal):
        entry.rejected += 1
        return False
    if entry.pending >= entry.capacity:
        entry.shed += 1
        return False
    lane.write(arena)[entry.pending] = signal
    entry.pending += 1
    return True


@kernel
def swap(arena: Arena, buffer: DoubleBuffer[Any]) -> None:
    """Make the back half the front, with the `pending` elements that were written to it."""
    entry = buffer.entry(arena)
    entry.front ^= 1
    entry.count = entry.pending
    entry.pending = 0


@kernel
def push(arena: Arena, ring: Ring[T], record: T) -> T:
    """Add `record`, in place of the oldest once the ring is full, and return the stored copy."""
    entry = ring.entry(arena)
    records, index = ring.write(arena), entry.total % entry.capacity
    records[index] = record
    entry.total += 1
    entry.count = min(entry.total, entry.capacity)
    return records[index]
