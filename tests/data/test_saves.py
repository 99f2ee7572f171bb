import json
import math
import subprocess
import sys
import time
from typing import Annotated

import numpy as np
import pytest

from hecton.data.arena import Arena
from hecton.data.black_box import BlackBoxEntry, Fault, black_box
from hecton.data.buffers import Buffer, Lane, Per, Phase, Ring
from hecton.data.container import pack_container, read_container
from hecton.data.directory import Role
from hecton.data.dumps import explain_dump, explain_save, pack_dump, write_dump
from hecton.data.hashing import truth_hash
from hecton.data.records import F32, F64, U8, U32, Double3, Record, rows
from hecton.data.saves import load_arena, pack_save, previous_save, read_save, write_save
from hecton.data.snapshots import Snapshot
from hecton.data.stored import SavedBuffer, json_in, json_section
from hecton.files import InputError
from hecton.kernel.references import Span
from tests.data.fuzzing import mutated, opened


class Crate(Record):
    position: Double3
    items: Annotated[Span[U32], 3]
    mass_kg: F32


class Bump(Record):
    force: F32
    crate: U32


OWNED = {"owner": "hold", "writer": Phase.MOTION}
CRATES = Buffer(130, "crates", Crate, capacity=Per("crates"), **OWNED)
BUMPS = Lane(131, "bumps", Bump, capacity=4, **OWNED)
TRAIL = Ring(132, "trail", Double3, capacity=3, **OWNED)
GLOW = Buffer(133, "glow", np.float32, capacity=5, role=Role.PRESENTATION, **OWNED)
BOX = black_box(134, "hold", Phase.MOTION)
ALL = [CRATES, BUMPS, TRAIL, GLOW, BOX]


@pytest.fixture
def arena():
    arena = Arena(ALL, {"crates": 3})
    arena.view(CRATES)[:2] = rows(Crate, 2, position=[[1, 2, 3], [4, 5, 6]], items=[7, 8, 300], mass_kg=2.5)
    arena.entry(CRATES)["count"], arena.entry(TRAIL)["total"] = 2, 7
    for name, value in {"front": 1, "count": 2, "pending": 1, "shed": 9}.items():
        arena.entry(BUMPS)[name] = value
    arena.bytes_of(BUMPS).view(np.float32)[:] = np.arange(16)
    arena.view(TRAIL)[:], arena.view(GLOW)[:] = np.eye(3), 4
    return arena


def test_truth_survives_and_presentation_does_not(arena, tmp_path):
    write_save(tmp_path / "a.hsave", arena, [json_section("game", {"day": 3})])
    container = read_save(tmp_path / "a.hsave")
    loaded = load_arena(container, ALL)
    assert truth_hash(loaded, 0, 256) == truth_hash(arena, 0, 256)
    assert loaded.entry(BUMPS)["shed"] == 9 and not loaded.view(GLOW).any()
    assert json_in(container, "game") == {"day": 3}
    assert load_arena(container, [CRATES]).view(CRATES).tobytes() == arena.view(CRATES).tobytes()


def test_fields_move_widen_and_appear_without_a_migration(arena):
    class Crate(Record, version=2):
        mass_kg: F64
        position: Double3
        items: Annotated[Span[U32], 5]
        wear: F32

    moved = Buffer(7, "crates", Crate, capacity=Per("crates"), **OWNED)
    crate = load_arena(opened(pack_save(arena)), [moved]).view(moved)[1]
    assert (crate["mass_kg"], crate["wear"]) == (2.5, 0)
    assert (crate["position"].tolist(), crate["items"].tolist()) == ([4, 5, 6], [7, 8, 300, 0, 0])


def test_loss_needs_a_migration_and_the_chain_runs_in_order(arena):
    class Crate(Record, version=2):
        position: Double3
        mass_g: F32
        items: Annotated[Span[U8], 4]

    def to_grams(state):
        old = state.buffers["crates"].records
        new = rows(Crate, len(old), position=old["position"], mass_g=old["mass_kg"] * 1000)
        new["items"][:, :3] = old["items"].clip(0, 255)
        state.buffers["crates"].records = new

    def add_total(state):
        state.buffers["total"] = SavedBuffer(state.buffers["crates"].records["mass_g"].sum(keepdims=True), {"count": 1})

    crates = Buffer(130, "crates", Crate, capacity=Per("crates"), **OWNED)
    total = Buffer(140, "total", np.float64, capacity=1, **OWNED)
    old = opened(pack_save(arena))
    with pytest.raises(InputError, match="'items' holds values that no longer fit"):
        load_arena(old, [crates])
    with pytest.raises(InputError, match="has no 'total'"):
        load_arena(old, [crates, total], migrations=[to_grams])
    second = opened(pack_save(load_arena(old, [crates], migrations=[to_grams]), migrations=[to_grams]))
    for container in (old, second):
        assert load_arena(container, [crates, total], migrations=[to_grams, add_total]).view(total)[0] == 5000
    with pytest.raises(InputError, match="version 2 of the state"):
        load_arena(second, [crates])


def test_impossible_contents_are_refused(arena):
    with pytest.raises(InputError, match="impossible"):
        load_arena(opened(pack_save(arena)), ALL, lambda _: False)
    arena.view(CRATES)[0]["mass_kg"] = math.nan
    with pytest.raises(InputError, match="impossible"):
        load_arena(opened(pack_save(arena)), ALL)
    arena.dimensions["crates"] = 2**40
    with pytest.raises(InputError, match="over the limit"):
        load_arena(opened(pack_save(arena)), ALL)
    arena.entry(CRATES)["count"] = 4
    with pytest.raises(InputError, match="counts of 'crates'"):
        load_arena(opened(pack_save(arena)), ALL)


def test_previous_save_is_kept_and_a_damaged_one_does_not_displace_it(arena, tmp_path):
    path = tmp_path / "a.hsave"
    write_save(path, arena)
    first = path.read_bytes()
    arena.entry(CRATES)["count"] = 1
    write_save(path, arena)
    assert previous_save(path).read_bytes() == first != path.read_bytes()
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(InputError, match=r"truncated.*a\.hsave\.previous"):
        read_save(path)
    write_save(path, arena)
    assert previous_save(path).read_bytes() == first


@pytest.mark.parametrize("name", ["a.hsave", "a.hsave.previous"])
@pytest.mark.parametrize("content", [b"my thesis", pack_container("level", 1, [])])
def test_other_files_are_never_overwritten(arena, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="not a Hecton save"):
        write_save(tmp_path / "a.hsave", arena)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]


SAVER = """
import itertools, pathlib, sys, numpy
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Phase
from hecton.data.saves import write_save
buffer = Buffer(130, "marks", numpy.uint32, capacity=500_000, owner="hold", writer=Phase.HOST)
arena = Arena([buffer])
for round in itertools.count(1):
    arena.view(buffer)[:] = round
    write_save(pathlib.Path(sys.argv[1]), arena)
    print(flush=True)
"""


def test_kill_in_mid_save_leaves_a_loadable_save(tmp_path):
    path, marks = tmp_path / "a.hsave", Buffer(130, "marks", np.uint32, capacity=500_000, **OWNED)
    for delay_s in (0.002, 0.009, 0.017):
        with subprocess.Popen([sys.executable, "-c", SAVER, path], stdout=subprocess.PIPE) as saver:
            saver.stdout.readline(), saver.stdout.readline()
            time.sleep(delay_s)
            saver.kill()
        for file in (path, previous_save(path)):
            (value,) = np.unique(load_arena(read_save(file), [marks]).view(marks))
            assert value > 0


def test_fuzzed_files_load_or_are_refused(arena):
    random, outcomes = np.random.default_rng(1), set()
    arena.entry(BOX)["total"] = 2
    save, dump = opened(pack_save(arena)), opened(pack_dump(arena, Fault.LOCK, 3))
    readers = [(save, lambda file: load_arena(file, ALL, limit=1 << 20).truth_end), (save, explain_save)]
    for _ in range(400):
        for number, (container, read) in enumerate([*readers, (dump, explain_dump)]):
            try:
                json.dumps(read(mutated(container, random)), allow_nan=False)
                outcomes.add((number, "read"))
            except InputError:
                outcomes.add((number, "refused"))
    assert len(outcomes) == 6


def test_rollback_restores_truth_and_leaves_presentation(arena):
    before, snapshot = truth_hash(arena, 0, 256), Snapshot(arena)
    arena.view(CRATES)["mass_kg"], arena.view(GLOW)[:] = 1, 9
    arena.entry(BUMPS)["front"], arena.entry(TRAIL)["total"], arena.entry(BOX)["total"] = 0, 2**40, 5
    snapshot.restore(arena)
    assert (truth_hash(arena, 0, 256), arena.view(GLOW)[0], arena.entry(BOX)["total"]) == (before, 9, 5)
    with pytest.raises(InputError, match="other buffers"):
        snapshot.restore(Arena(ALL, {"crates": 4}))


def test_dump_keeps_the_last_300_in_order_and_never_replaces_another(arena, tmp_path):
    arena.view(BOX)[np.arange(150, 450) % 300] = rows(BlackBoxEntry, 300, tick=np.arange(150, 450), owner=Phase.MOTION)
    arena.view(BOX)[440 % 300]["faults"], arena.entry(BOX)["total"] = Fault.NOT_FINITE, 450
    assert len({write_dump(tmp_path, arena, Fault.NOT_FINITE, 449) for _ in range(2)}) == 2
    told = explain_dump(read_container(tmp_path / "tick00000449-not_finite.hdump", {"black box": 1}))
    (box,) = told["boxes"]
    assert [record["tick"] for record in box["records"]] == list(range(150, 450))
    assert (box["first_fault"]["tick"], box["first_fault"]["owner"]) == (440, "motion")
    assert "NaN" in told["summary"]
