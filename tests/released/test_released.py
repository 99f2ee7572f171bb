"""What users stored with a release opens whole. The expected values are those that the release itself read."""

import hashlib
import json

import numpy as np
import pytest

import hecton
from hecton.api.audit import audit
from hecton.api.dive import dive
from hecton.api.inspect import inspect
from hecton.api.play import play
from hecton.assets import load_packages
from hecton.data import Vault, load_schema
from hecton.dive.session import Dive
from hecton.forge import load_kit
from hecton.scenario.description import load_scenario
from tests.released.stored import V1


def test_no_stored_file_has_been_rewritten():
    sealed = dict(reversed(line.split()) for line in V1.with_suffix(".sha256").read_text().splitlines())
    assert {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in V1.iterdir()} == sealed


def test_world_save(released):
    world = hecton.World.load(released / "world.hsave")
    creatures = world.creatures()
    assert (world.tick, creatures["id"].tolist(), creatures["species"].tolist()) == (90, [1, 2, 3, 4], [1, 4, 4, 3])
    assert creatures["intent"].tolist() == [hecton.Intent.STALK, hecton.Intent.FLEE, *[hecton.Intent.IGNORE] * 2]
    assert creatures["position"][:2] == pytest.approx(
        np.array([[10.57, 13.988, 10.384], [17.812, 13.957, 27.781]]), 1e-4
    )
    assert world.schools()[0]["centre"] == pytest.approx([21.566885, 20.017803, 20.089281])
    world.step(60)
    assert 0 < np.abs(world.creatures()["position"] - creatures["position"]).max() < 20


def test_dive_save(released):
    saved = Dive.load(released / "dive.hsave")
    assert (saved.tick, saved.title.objectives, saved.diver["cargo"]) == (900, ["ore", "more ore"], 1)
    assert saved.diver["position"] == pytest.approx([-3.76447585, -24.09394929, 5.19813809])
    assert saved.world.creatures()["species"].tolist() == [3, 4, 1, 1]
    result = dive(load=released / "dive.hsave", out=released / "out", minutes=1, swarm="off")
    assert result.fair and result.summary["sim_seconds"] > 30


def test_vault_save_and_schema(released):
    doors = load_schema(released / "schema.toml").buffers["doors"]
    with Vault.load(released / "vault.hsave", [doors]) as vault:
        assert vault.read(doors)["centre"].tolist() == [[1, -20, 3], [4, -50, 6]]
        assert (vault.read(doors)["state"].tolist(), vault.metadata) == ([0, 2], {"day": 3})


def test_capture(released):
    told = inspect(released / "dive.hcap", released / "out")
    assert (told["kind"], told["format"], told["commands"], int(told["sim_seconds"])) == ("capture", 1, 3720, 99)


def test_dumps(released):
    told = inspect(released / "dive.hdump")
    assert (told["tick"], len(told["faults"])) == (900, 1) and "director" in {box["owner"] for box in told["boxes"]}
    told = inspect(released / "forge-blackbox.json")
    assert (told["asset"], told["records"][-1]["stage"]) == ("pebble", "source")


def test_level(released):
    level = hecton.Level.load(released / "cove.hlevel")
    assert (level.shape, level.voxel_m, level.low, level.solid().sum()) == ((48, 29, 48), 2, (-48, -58, -48), 36695)


def test_recording(released):
    result = play(replay=released / "recording", check=True)
    assert result.sim_seconds == 20


def test_scenarios_kits_and_species(released):
    cove = load_scenario(released / "scenario.toml").settings
    assert (cove.name, [place.cut_s for place in cove.resources]) == ("Cove", [12, 40])
    (released / "first_20_kit.toml").replace(released / "kit.toml")
    assert len(load_scenario(released / "first_20.toml").settings.resources) == 3
    assert len(load_kit(released / "kit.toml").assets) == 35
    world = hecton.World(hecton.Level.load(released / "cove.hlevel"), species=released / "species.toml")
    world.spawn("den_eel", (0, -5, 0))
    world.step()
    assert world.creatures()["species"].tolist() == [3]


def test_manifest(released):
    stone = load_packages(released / "forged")["stone"]
    assert [sum(len(mesh.faces) for mesh in stone.meshes(level)) for level in range(3)] == [330, 198, 100]
    assert stone.anchor("Loot").position == pytest.approx([0, 0.1, 0]) and len(stone.colliders) == 1


def test_audit_baseline_and_layouts(released):
    source, files = released / "Components.cs", {name: released / f"{name}.json" for name in ("baseline", "layouts")}
    assert audit(source).findings and not audit(source, **files).findings
    assert json.loads(files["layouts"].read_text())["version"] == 1
    source.write_text(source.read_text().replace("int Cargo", "long Cargo"))
    assert [found.rule for found in audit(source, **files).findings] == ["layout-changed"]
