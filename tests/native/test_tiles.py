"""A tiled level through the C API, against Python."""

import numpy as np

import hecton
from hecton.ai.commands import Command, CommandKind
from hecton.ai.status import Status
from hecton.ai.streaming import TileChange
from hecton.data.records import rows
from tests.ai.test_streaming import strait
from tests.native.test_boundary import CONFIG, Host, cell, file


def stream(host, world, files, reach_m=64):
    changes, count = rows(TileChange, 256), cell("u4")
    assert host("read_tile_changes", world, reach_m, changes, len(changes), count) == Status.OK
    for x, z, load, _ in changes[: count[0]].tolist():
        drop = rows(Command, kind=CommandKind.TILE, subject=x, other=z)
        call = (
            ("load_tile", world, *file(files[f"s.tiles/{x}_{z}.htile"]))
            if load
            else ("submit_commands", world, drop, 1)
        )
        assert not (load or reach_m) or host(*call) == Status.OK


def test_the_library_streams_edits_and_saves_as_python_does(exported, tmp_path):
    host, level = Host(exported / "linux-x64/libhecton.so"), strait()
    files = level.files("s.hlevel")
    _, world = host.create(file(files["s.hlevel"]))
    twin = hecton.World(level, seed=3, quality=0.5, creatures=8)
    commands = rows(
        Command, 3, kind=[CommandKind.SPAWN, CommandKind.CAPSULE, CommandKind.TARGET_POSE], direction=(1, 0, 0)
    )
    commands["subject"][0], commands["flag"][1], commands["values"][1, 0] = 1, 1, 6
    for step, x in enumerate(range(40, 400, 30)):
        commands["position"] = (x + 70, 12, 40), (x + 20, 20, 60), (x, 20, 48)
        given = np.ascontiguousarray(commands[int(step > 3) :])
        twin.submit(given)
        twin.stream(64)
        twin.step(20)
        assert host("submit_commands", world, given, len(given)) == Status.OK
        stream(host, world, files)
        assert host("step", world, 20) == Status.OK and host.hash(world) == twin.state_hash()
        if step == 6:
            save = host.save(world)
            _, world = host.load(save)
            assert host("load_tile", world, *file(files["s.tiles/0_0.htile"])) == Status.LEVEL_NEEDED
            assert host("attach_level", world, *file(strait(False).to_bytes())) == Status.MISMATCHED_FILE
            assert host("attach_level", world, *file(files["s.hlevel"])) == Status.OK
            stream(host, world, files, 0)  # only the tiles that the save had
            (tmp_path / "a.hsave").write_bytes(save[0])
            twin = hecton.World.load(tmp_path / "a.hsave")
    good, before = files["s.tiles/0_0.htile"], host.hash(world)
    for cut in (good[:-8], good[:-9] + b"?" + good[-8:], good[:40], b"not a tile" * 40):
        assert host("load_tile", world, *file(cut)) == Status.DAMAGED_TILE
    assert host("load_tile", world, *file(strait(False).files("s.hlevel")["s.tiles/9_2.htile"])) == Status.FOREIGN_TILE
    assert host("load_tile", host.create()[1], *file(good)) == Status.FOREIGN_TILE and host.hash(world) == before
    small = CONFIG.copy()
    small["version"], small["tiles"] = 2, 1
    _, world = host.create(file(files["s.hlevel"]), config=small)
    assert [host("load_tile", world, *file(files[f"s.tiles/{x}_0.htile"])) for x in (0, 1)] == [
        Status.OK,
        Status.TILES_FULL,
    ]
