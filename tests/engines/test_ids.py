"""What a scene refers to survives years of regenerating."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import trimesh

from hecton.api.pack import pack
from hecton.assets.images import decode_png
from hecton.assets.model import Cell
from hecton.engines.lock import lock_bytes, read_lock
from hecton.files import InputError
from tests.engines.games import STONES, Game
from tests.forge.samples import lump

REFERENCE = re.compile(r"\{fileID: (-?\d+), guid: (\w+)")
SCENE = "Assets/Scenes/Reef.unity"


def save_scene(game, name="North"):
    """A scene that overrides every object of the prefab, and holds every other file of the asset and of its page."""
    targets = [
        f"{{fileID: {file_id}, guid: {guid},\n        type: 3}}"
        for guid, path in game.guids().items()
        if path.parent.name in (name, "_Shared") and path.suffix in (".prefab", ".asset", ".mat", ".png")
        for file_id in (["2800000"] if path.suffix == ".png" else game.objects(path))
    ]
    changes = "".join(f"    - target: {target}\n      propertyPath: m_Enabled\n      value: 1\n" for target in targets)
    head = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1001 &7\nPrefabInstance:\n  m_Modification:\n"
    game.write(SCENE, f"{head}    m_Modifications:\n{changes}")


def resolved(game):
    """The class of what each of the scene's references finds. Those in Hecton's own files must all find something."""
    guids = game.guids()

    def find(file_id, guid):
        if guid not in guids:
            return None
        return "Texture" if guids[guid].suffix == ".png" else game.objects(guids[guid]).get(file_id, [0, None])[1]

    for prefab in game.own.rglob("*.prefab"):
        assert all(find(*reference) for reference in REFERENCE.findall(prefab.read_text()))
    return [find(*reference) for reference in REFERENCE.findall((game.root / SCENE).read_text())]


def shows_own_pixels(game, name, stem, out="out"):
    pin = read_lock(game.own / "hecton-lock.json", game.engine).assets[name]
    page = decode_png(game.find(f"TEX_{pin.family.title()}_{pin.page}_Normal.png").read_bytes())
    x, y, side = Cell(pin.page, *pin.square).pixels(len(page))
    own = decode_png((game.folder / out / f".forge/cells/{stem}_Normal.png").read_bytes())
    return np.array_equal(page[y : y + side, x : x + side], own)


def test_scene_survives_a_new_name_seed_parameters_and_quality(unity):
    save_scene(unity)
    before, folder = resolved(unity), unity.find("North.meta").read_bytes()
    assert (
        len(before) > 30 and all(before) and {"LODGroup", "MeshCollider", "Mesh", "Material", "Texture"} < set(before)
    )
    square = read_lock(unity.own / "hecton-lock.json", "unity").assets["north"].square

    update = unity.forge({"cairn": {"seed": 1}, "south": {"seed": 2}})
    assert update.renamed == {"north": "cairn"} and resolved(unity) == before
    assert not list(unity.root.rglob("*North*")) and unity.find("Cairn.meta").read_bytes() == folder

    # Seed 11 would ask for the cell that seed 2 has.
    update = unity.forge({"tor": {"seed": 11}, "north": {"seed": 2}}, renames={"cairn": "tor", "south": "north"})
    assert not update.conflicts and not update.removed_nodes and resolved(unity) == before
    assert read_lock(unity.own / "hecton-lock.json", "unity").assets["tor"].square == square
    assert shows_own_pixels(unity, "tor", "Geology_Tor") and shows_own_pixels(unity, "north", "Geology_North")

    update = unity.forge({"tor": {"seed": 11, "across": 2}}, 'namespace = "other"', quality=0.05)
    assert not update.conflicts and resolved(unity) == before and shows_own_pixels(unity, "tor", "Geology_Tor")


@pytest.mark.slow
def test_new_asset_may_take_a_name_that_another_has_left(unity):
    save_scene(unity)
    before, guid = resolved(unity), unity.find("PF_Geology_North.prefab.meta").read_text()
    update = unity.forge({"cairn": {"seed": 1}, "north": {"seed": 3}, "south": {"seed": 2}}, renames={"north": "cairn"})
    assert not update.conflicts and resolved(unity) == before
    assert unity.find("PF_Geology_Cairn.prefab.meta").read_text() == guid
    assert unity.find("PF_Geology_North.prefab.meta").read_text() != guid


def test_removed_anchors_and_nodes_are_reported_with_the_scenes_that_use_them(unity):
    save_scene(unity)
    update = unity.forge(STONES | {"north": {"seed": 1, "anchor": "Scan", "policy": "merged"}})
    assert [(lost.node, lost.used_by) for lost in update.removed_nodes] == [
        (name, [SCENE]) for name in ("ANCHOR_Loot", "LOD_1", "LOD_2")
    ]
    # The meshes that it still holds directly stay.
    assert [Path(c.path).stem for c in update.conflicts] == ["MESH_Geology_North_LOD1", "MESH_Geology_North_LOD2"]
    assert resolved(unity).count(None) == 2 + 4 + 4 and not update.blocked


def test_asset_that_left_the_kit_stays_while_a_scene_uses_it(unity):
    save_scene(unity)
    before = unity.assets()
    (conflict,) = unity.forge({"south": {"seed": 2}}).conflicts
    assert SCENE in conflict.reason and "--rename north=" in conflict.reason and unity.assets() == before
    assert not unity.forge({"south": {"seed": 2}, "east": {"seed": 3}}).renamed
    (unity.root / SCENE).unlink()
    assert not unity.forge({"south": {"seed": 2}}).conflicts and not list(unity.root.rglob("*North*"))


@pytest.mark.slow
def test_fresh_windows_clone_changes_nothing_and_keeps_the_pixels_of_what_it_did_not_forge(unity):
    unity.forge({"cairn": {"seed": 1}, "south": {"seed": 2}})
    stone = lump(0.12)
    trimesh.Trimesh(stone.positions / 3, stone.faces).export(unity.folder / "scan.stl")
    options = {"into": unity.root, "asset_class": "rock_small", "quality": 0, "jobs": 1}
    pack([unity.folder / "scan.stl"], unity.folder / "packed", **options)
    for path in unity.root.rglob("*.*"):
        if path.is_file() and path.suffix != ".png":
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    shutil.rmtree(unity.folder / "out")
    before = unity.tree()
    assert not unity.forge({"cairn": {"seed": 1}, "south": {"seed": 2}}).conflicts and unity.tree() == before

    guid = unity.find("PF_Geology_Scan.prefab.meta").read_text()
    (unity.folder / "scan.stl").rename(unity.folder / "relic.stl")
    update = pack([unity.folder / "relic.stl"], unity.folder / "packed", **options).project
    assert update.renamed == {"scan": "relic"} and unity.find("PF_Geology_Relic.prefab.meta").read_text() == guid
    assert len(list(unity.root.rglob("*Normal.png"))) == 1
    assert shows_own_pixels(unity, "relic", "Geology_Relic", "packed") and shows_own_pixels(
        unity, "cairn", "Geology_Cairn"
    )

    unity.find("*Normal.png").unlink()
    assert unity.forge({"cairn": {"seed": 1}, "south": {"seed": 2}}).notes[0].startswith("relic lost its pixels")
    assert not pack([unity.folder / "relic.stl"], unity.folder / "packed", **options).project.notes
    assert shows_own_pixels(unity, "relic", "Geology_Relic", "packed")


def test_failed_asset_stays_as_it_was_under_its_old_name(unity):
    before = unity.tree()
    update = unity.forge({"cairn": {"seed": 1, "fault": "raise"}, "south": {"seed": 2}})
    assert not update.renamed and unity.tree() == before


@pytest.mark.parametrize(
    ("renames", "message"),
    [
        ({"nort": "cairn"}, "did you mean 'north'"),
        ({"north": "carn"}, "did you mean 'cairn'"),
        ({"north": "south"}, "already"),
    ],
)
def test_bad_rename_is_refused(unity, renames, message):
    with pytest.raises(InputError, match=message):
        unity.forge({"cairn": {"seed": 1}, "south": {"seed": 2}}, renames=renames)


def test_stored_lock_reads_whole_and_gives_the_same_ids(tmp_path):
    stored, game = Path(__file__).parent / "stored" / "lock-1.json", Game.new(tmp_path, "unity")
    lock = read_lock(stored, "unity")
    assert lock_bytes(lock) == stored.read_text().encode() and lock.assets["cairn"].key == "Geology_North"
    game.write("Assets/Hecton/hecton-lock.json", stored.read_text())
    game.forge({"cairn": {"seed": 1}})
    there = {path.relative_to(game.own).as_posix(): guid for guid, path in game.guids().items()}
    assert {path: record.id for path, record in lock.files.items()}.items() <= there.items()
