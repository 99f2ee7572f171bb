import asyncio
import math
import threading
import time

import numpy as np
import pytest

from hecton import data
from hecton.data import (
    F32,
    SHIFTS,
    U32,
    Buffer,
    DoubleBuffer,
    Fault,
    Lane,
    LockError,
    Per,
    Phase,
    Record,
    StaleHandleError,
    Vault,
    VaultError,
    rows,
)
from hecton.data.container import read_container
from hecton.data.dumps import explain_dump
from hecton.kernel import kernel


class Door(Record):
    id: U32
    angle: F32


HULL = {"owner": "hull", "writer": Phase.MOTION}
DOORS = Buffer(130, "doors", Door, capacity=Per("doors"), readers=(Phase.DIRECTOR,), black_box=("id",), **HULL)
SHOWN = DoubleBuffer(131, "shown", np.int64, capacity=4, **HULL)
SLAMS = Lane(132, "slams", Door, capacity=2, **HULL)
LAMPS = Buffer(133, "lamps", np.float32, capacity=4, owner="power", writer=Phase.INPUTS)
ALL = [DOORS, SHOWN, SLAMS, LAMPS]


@pytest.fixture
def vault(tmp_path):
    with Vault(ALL, {"doors": 4}, dump_dir=tmp_path, workers=2) as vault:
        yield vault


@pytest.fixture
def hull(vault):
    hull = vault.owner("hull")
    with hull.write(DOORS) as doors:
        doors.append(rows(Door, 3, id=[1, 2, 3]))
    vault.enter(Phase.MOTION)
    return hull


def dumped(vault):
    return [explain_dump(read_container(path, {"black box": 1}))["faults"] for path in vault.dumps]


def test_every_public_name_exists():
    assert all(getattr(data, name) is not None for name in data.__all__)


def test_only_the_owner_writes_and_only_in_its_phase(vault, hull):
    with pytest.raises(VaultError, match="one owner"):
        vault.owner("hull")
    with pytest.raises(VaultError, match="belongs to 'power'"), hull.write(LAMPS):
        pass
    with pytest.raises(VaultError, match="read-only"):
        vault.read(DOORS)[0]["angle"] = 1
    vault.enter(Phase.SCHOOLS)
    with pytest.raises(VaultError, match="written in MOTION"), hull.write(DOORS):
        pass
    with pytest.raises(VaultError, match="reader phases"):
        vault.read(DOORS).copy()
    with pytest.raises(VaultError, match="SETUP"):
        vault.grow({"doors": 8})
    with pytest.raises(VaultError, match="only a kernel"):
        vault.run(lambda arena: arena)


def test_nothing_writable_outlives_a_lock(vault, hull):
    with hull.write(DOORS) as doors:
        doors["angle"] += 2
        doors[1]["angle"] = 5
        parts, copies = [doors, doors["angle"], doors[0], doors[1:]], [np.asarray(doors["angle"]), doors["angle"] + 0]
        first = doors[0].copy()
    for part in parts:
        with pytest.raises(StaleHandleError, match="released"):
            part.copy()
    copies[0][:] = copies[1][:] = first["angle"] = 9
    assert vault.read(DOORS)["angle"].tolist() == [2, 5, 2]
    assert dumped(vault) == [["stale_handle"]]


@pytest.mark.parametrize("cross", [lambda vault: vault.enter(Phase.SWAP), Vault.end_frame])
def test_lock_held_across_a_phase_or_frame_is_revoked(vault, hull, cross):
    with pytest.raises(LockError), hull.write(DOORS) as doors:
        with pytest.raises(LockError, match="held across"):
            cross(vault)
        doors["angle"] = 1
    assert not vault.read(DOORS)["angle"].copy().any()
    assert dumped(vault) == [["lock"]]


def test_lock_held_across_await_is_a_fault(vault, hull):
    async def careful():
        with hull.write(DOORS) as doors:
            doors["angle"] = 1
        await asyncio.sleep(0)

    async def careless():
        with hull.write(DOORS):
            await asyncio.sleep(0)

    asyncio.run(careful())
    assert not vault.faults
    with pytest.raises(LockError, match="await"):
        asyncio.run(careless())


def test_generation_wraps(vault, hull):
    vault._keeper.arena.entry(DOORS)["generation"] = 2**32 - 1
    old, view = vault.handle(DOORS), vault.read(DOORS)
    vault.enter(Phase.SETUP)
    vault.grow({"doors": 9})
    assert vault.handle(DOORS).generation == 1
    for use in (lambda: vault.read(old), view.copy):
        with pytest.raises(StaleHandleError):
            use()
    assert vault.read(DOORS)["id"].tolist() == [1, 2, 3]


def test_non_finite_write_changes_nothing_and_dumps(vault, hull):
    with hull.write(DOORS) as doors, pytest.raises(VaultError, match="not finite"):
        doors["angle"] = [1, 1e300, 1]
    assert vault.read(DOORS)["angle"].tolist() == [0, 0, 0]
    assert dumped(vault) == [["not_finite"]]


@pytest.mark.parametrize("action", ["swap", "dispose", "grow", "compact"])
def test_fence_holds_back(vault, hull, action):
    with hull.write(SHOWN) as back:
        back.append([7])
    vault.enter(Phase.SETUP)
    hull.swap(SHOWN)
    job = vault.schedule(lambda shown: (time.sleep(0.03), shown.tolist())[1], reads=[SHOWN])
    arguments = {"grow": [{"doors": 8}], "compact": []}.get(action, [SHOWN])
    getattr(hull if hasattr(hull, action) else vault, action)(*arguments)
    assert job.done and job.wait() == [7]


def test_waiting_on_own_lock_is_refused_and_a_job_follows_the_release(vault, hull):
    with hull.write(DOORS) as doors:
        job = hull.schedule(lambda doors: doors["angle"].tolist(), writes=[DOORS])
        for wait in (job.wait, vault.complete):
            with pytest.raises(VaultError, match="for ever"):
                wait()
        doors["angle"] = 3
    with pytest.raises(VaultError, match="being written by the job"):
        vault.read(DOORS).copy()
    assert job.wait() == vault.read(DOORS)["angle"].tolist() == [3, 3, 3]


def test_failed_job_stops_its_dependants_and_the_swap(vault, hull):
    hull.schedule(lambda back: 1 / 0, writes=[SHOWN])
    second = hull.schedule(lambda back: back.append([1]), writes=[SHOWN])
    vault.enter(Phase.SWAP)
    for wait in (lambda: hull.swap(SHOWN), second.wait):
        with pytest.raises(ZeroDivisionError):
            wait()


@kernel
def spoil(doors, value):
    doors[0]["angle"] = value


def test_kernel_gets_raw_memory_and_the_scan_finds_its_nan(vault, hull, tmp_path):
    hull.schedule(spoil, math.nan, writes=[DOORS]).wait()
    assert vault.scan() == ["doors"]
    with pytest.raises(VaultError, match="not saved"):
        vault.save(tmp_path / "a.hsave")


def test_signals_are_clamped_rejected_or_shed_and_seen_for_one_frame(vault, hull):
    assert hull.publish(SLAMS, rows(Door, angle=math.nan)) == 0
    assert hull.publish(SLAMS, rows(Door, 3, angle=[-math.inf, math.nan, 1]), clamp=90) == 2
    slams = vault.read(SLAMS)
    assert len(slams) == 0
    vault.end_frame()
    assert slams["angle"].tolist() == [-90, 0]
    assert [(row["shed"], row["rejected"]) for row in vault.owners() if row["label"] == "slams"] == [(1, 1)]
    kept = slams["angle"]
    vault.end_frame()
    assert len(slams) == 0
    with pytest.raises(StaleHandleError):
        kept.copy()


def test_repeated_overflow_dumps_once(vault, hull):
    for frame in range(70):
        assert (Fault.OVERFLOW in vault.faults) == (frame >= 30)
        vault.enter(Phase.MOTION)
        hull.publish(SLAMS, rows(Door, 3))
        vault.end_frame()
    assert dumped(vault) == [["overflow"]]


def test_removal_publishes_address_shifts(vault, hull):
    with hull.write(DOORS) as doors:
        doors.swap_pop(0)
    vault.end_frame()
    assert vault.read(SHIFTS).copy()[["slot", "old_index", "new_index", "length"]].tolist() == [(130, 2, 0, 1)]


def test_save_load_and_rollback(vault, hull, tmp_path):
    vault.metadata["day"], before, snapshot = 4, vault.state_hash(), vault.snapshot()
    vault.save(tmp_path / "a.hsave")
    with hull.write(DOORS) as doors:
        doors.resize(1)
    assert vault.state_hash() != before
    vault.rollback(snapshot)
    with Vault.load(tmp_path / "a.hsave", ALL, quality="ultra") as loaded:
        assert (loaded.state_hash(), vault.state_hash(), loaded.metadata) == (before, before, {"day": 4})


def test_threads_never_see_a_torn_buffer_or_lose_a_write():
    gap = Buffer(129, "gap", np.int64, capacity=64, **HULL)
    cells = Buffer(130, "cells", np.int64, capacity=Per("cells"), **HULL)
    vault, seen, rounds = Vault([gap, cells], {"cells": 16}, workers=3), [], 120
    hull = vault.owner("hull")
    with hull.write(cells) as view:
        view.resize(16)

    def bump(view):
        view[:8] += 1
        time.sleep(0)
        view[8:] += 1

    def look(view):
        first = view[0]
        time.sleep(0)
        seen.append(first == view[15])

    def lock():
        with hull.write(cells) as view:
            bump(view)

    def read():
        seen.append(len(set(vault.read(cells).tolist())) == 1)

    def move(number):
        vault.grow({"cells": 17 + number})
        if number == 5:
            hull.dispose(gap)
        vault.compact()

    def repeat(action):
        for number in range(rounds):
            while True:
                try:
                    action(number)
                    break
                except VaultError:  # a stale handle, or a job in the way
                    time.sleep(0)

    actions = [move, lambda _: lock(), lambda _: lock(), lambda _: read()]
    actions += [
        lambda _: hull.schedule(bump, writes=[cells]).wait(),
        lambda _: vault.schedule(look, reads=[cells]).wait(),
    ]
    threads = [threading.Thread(target=repeat, args=[action], daemon=True) for action in actions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(30)
    assert not any(thread.is_alive() for thread in threads)
    assert len(seen) == 2 * rounds and all(seen)
    assert vault.read(cells).tolist() == [3 * rounds] * 16
    vault.close()
