import math
from typing import Annotated

import numpy as np
import pytest
from numba.core.errors import NumbaError

from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Lane, Per, Phase, Ring
from hecton.data.directory import Role
from hecton.data.hashing import truth_hash
from hecton.data.records import F32, I16, U8, Double3, Float3, Record
from hecton.data.signals import publish, push, swap
from hecton.kernel import Vec3, kernel
from hecton.kernel.enums import Choice, Flags
from hecton.kernel.references import Span, clear


class Mood(Choice):
    CALM = 0
    ANGRY = 2


class Marks(Flags):
    WET = 1
    LIT = 4


class Ping(Record):
    heading: Float3
    strength: F32


class Buoy(Record):
    position: Double3
    last: Ping
    levels: Annotated[Span[F32], 2]
    marks: Marks
    drift: I16
    mood: Annotated[Mood, "u8"]
    small: U8


OWNED = {"owner": "test", "writer": Phase.MOTION}
BUOYS = Buffer(130, "buoys", Buoy, capacity=Per("buoys", 2), **OWNED)
DEPTHS = Buffer(131, "depths", np.float32, capacity=3, role=Role.PRESENTATION, **OWNED)
PINGS = Lane(132, "pings", Ping, capacity=2, **OWNED)
HISTORY = Ring(133, "history", Ping, capacity=3, **OWNED)


@pytest.fixture
def arena():
    return Arena([BUOYS, DEPTHS, PINGS, HISTORY], {"buoys": 2})


@kernel
def fill(arena, mood):
    buoy = BUOYS.write(arena)[1]
    buoy.position = Vec3(1.0, 2.0, 3.0)
    before = buoy.position
    buoy.position += before
    buoy.last.heading = before
    buoy.levels[1] = 0.5
    buoy.marks |= Marks.LIT | Marks.WET
    buoy.marks &= ~Marks.WET
    buoy.drift = -3
    buoy.mood = mood
    buoy.small = 200
    BUOYS.write(arena)[2] = BUOYS.read(arena)[1]
    clear(buoy)
    DEPTHS.write(arena)[Mood.ANGRY] = 7
    copy = BUOYS.read(arena)[2]
    return len(BUOYS.read(arena)), copy.drift + copy.small, copy.mood == Mood.ANGRY


@kernel
def send(arena, strength):
    ping = Ping()
    ping.strength = strength
    push(arena, HISTORY, ping)
    return publish(arena, PINGS, ping)


@kernel
def end_frame(arena):
    swap(arena, PINGS)
    total = 0.0
    for index in range(PINGS.entry(arena).count):
        total += PINGS.read(arena)[index].strength
    return total


def test_numpy_reads_what_a_kernel_wrote(arena):
    assert fill(arena, Mood.ANGRY) == (4, 197, True)
    buoy = arena.view(BUOYS)[2]
    assert buoy["position"].tolist() == [2, 4, 6]
    assert buoy["last"]["heading"].tolist() == [1, 2, 3]
    assert (buoy["levels"].tolist(), buoy["marks"], buoy["drift"]) == ([0, 0.5], 4, -3)
    assert not any(arena.view(BUOYS)[1].tobytes())
    assert arena.view(DEPTHS).tolist() == [0, 0, 7]
    assert all(arena.view(buffer).ctypes.data % 64 == 0 for buffer in arena.buffers)


def test_reader_cannot_write_a_field(arena):
    @kernel
    def meddle(arena):
        BUOYS.read(arena)[0].last.strength = 1.0

    with pytest.raises(NumbaError, match="read-only"):
        meddle(arena)


def test_lane_sheds_rejects_and_snapshots(arena):
    assert [send(arena, value) for value in (1.0, math.nan, 2.0, 4.0)] == [True, False, True, False]
    assert arena.entry(PINGS)[["count", "shed", "rejected"]].tolist() == (0, 1, 1)
    assert end_frame(arena) == 3.0
    assert arena.view(PINGS)["strength"].tolist() == [1, 2]
    assert end_frame(arena) == 0.0


def test_ring_keeps_the_latest_in_order(arena):
    for value in range(5):
        send(arena, float(value))
    assert arena.latest(HISTORY)["strength"].tolist() == [2, 3, 4]
    assert arena.latest(HISTORY, since=4)["strength"].tolist() == [4]


def test_hash_sees_every_truth_byte_and_no_presentation(arena):
    seen = {truth_hash(arena, 0, 256)}
    arena.view(DEPTHS)[:] = 5
    assert truth_hash(arena, 0, 256) in seen
    raw = arena.bytes_of(BUOYS)
    for index in range(len(raw)):
        raw[index] = 1
        seen.add(truth_hash(arena, 0, 256))
        raw[index] = 0
    assert len(seen) == len(raw) + 1


def test_copy_is_equal_and_independent(arena):
    send(arena, 1.0)
    twin = arena.copy()
    assert twin.memory.tobytes() == arena.memory.tobytes()
    send(twin, 2.0)
    assert (arena.entry(PINGS)["pending"], twin.entry(PINGS)["pending"]) == (1, 2)
