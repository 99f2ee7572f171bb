"""The exported package in a project, and its components on Mono."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from hecton.ai.cognition.species_file import BUILT_IN, load_species
from hecton.ai.director.settings import Pacing
from hecton.api.export import export
from hecton.native.species_file import pack_species
from tests.engines.games import Game
from tests.native.test_hosts import run

HERE = Path(__file__).parent


def test_components_step_interpolate_draw_sketch_and_reload(exported, tool, tmp_path):
    species = load_species(BUILT_IN)
    (row,) = (species["id"] == 1).nonzero()[0]
    senses = [f"{reach:g}" for reach in species["senses_m"][row] if reach]
    species["senses_m"][row, 0], species["radius_m"][row] = 77, 0.625
    (tmp_path / "retuned.hspecies").write_bytes(retuned := pack_species(species, Pacing()))
    (tmp_path / "broken.hspecies").write_bytes(retuned[:-9])
    for name in ("level.hlevel", "species.hspecies"):
        shutil.copy(exported / name, tmp_path)
    sources = [HERE.parent / "engines" / "UnityStandIns.cs", *exported.glob("unity/*/*/*.cs")]
    compiler = (tool("mcs"), "-unsafe", "-langversion:7.2", "-warnaserror", "-nowarn:67", "-define:UNITY_5_3_OR_NEWER")
    run(*compiler, "-target:library", "-out:player.dll", *sources, cwd=tmp_path)
    run(*compiler, "-define:UNITY_EDITOR", "-out:editor.exe", HERE / "Components.cs", *sources, cwd=tmp_path)
    lines = run(tool("mono"), "editor.exe", cwd=tmp_path, LD_LIBRARY_PATH=str(exported / "linux-x64")).splitlines()
    found = dict(line.split("=") for line in lines)
    *ranges, why, intent = found.pop("labels").split("|")
    assert [label.split()[1] for label in ranges] == senses and intent == "Investigate (Forced)"
    assert why == "stalker 1 means to investigate, because of the game's order [force_intent]."
    assert found == {
        "ticks": "60",
        "garbage": "0",
        **dict.fromkeys(("smooth", "animated", "mirrored", "fish", "moving", "lines"), "True"),
        "log": "Hecton kept the old species: CorruptFile|Hecton reloaded the species.",
        "retuned": "77 0.625",
        "stall": "5",
        "bodies": "0",
    }


def test_export_shares_a_project_with_the_forge_and_has_the_packages_guids(exported, tmp_path):
    game = Game.with_stones(tmp_path, "unity")
    stones = {path: data for path, data in game.tree().items() if "Geology" in path}
    assert not export(out=tmp_path / "export", into=game.root, targets=["linux-x64"]).project.removed
    package = exported / "unity" / "com.hecton.world"
    for path in package.glob("*/**/*.*"):
        assert (game.own / "World" / path.relative_to(package)).read_bytes() == path.read_bytes()
    assert set(game.guids().values()) == {game.own, *(path for path in game.own.rglob("*") if path.suffix != ".meta")}
    game.edit("HectonFish.cs")
    before = game.tree()
    assert not game.forge().conflicts and stones.items() < before.items()
    (conflict,) = export(out=tmp_path / "export", into=game.root, targets=["linux-x64"]).project.conflicts
    assert conflict.path.endswith("HectonFish.cs") and game.tree() == before


def test_a_teammates_build_of_the_same_library_changes_nothing(exported, tmp_path, monkeypatch):
    game, options = Game.new(tmp_path, "unity"), {"level": exported / "level.hlevel", "targets": ["linux-x64"]}
    export(into=game.root, **options)
    before = game.tree()
    monkeypatch.setattr("hecton.api.export.library_files", lambda *_: {"libhecton.so": b"\0 built elsewhere"})
    assert not export(into=game.root, **options).project.changed and game.tree() == before
    assert export(into=game.root, avx2=True, **options).project.changed


@pytest.mark.slow
def test_manuals_godot_node_runs_on_dotnet_and_finds_the_library_from_memory(tool, tmp_path):
    dotnet, game, built = tool("dotnet"), Game.new(tmp_path, "godot"), tmp_path / "bin"
    export(out=tmp_path / "export", into=game.root)
    manual = (HERE.parents[1] / "docs" / "engines.md").read_text("utf-8")
    game.write("Reef.cs", re.search(r"```csharp\n(using Godot;.*?)```", manual, re.DOTALL)[1])
    shutil.copy(HERE / "GodotStandIns.cs", game.root)
    settings = {
        "TargetFramework": "net8.0",
        "OutputType": "Exe",
        "UseAppHost": "false",
        "TreatWarningsAsErrors": "true",
    }
    group = "".join(f"<{key}>{value}</{key}>" for key, value in settings.items())
    body = f"<PropertyGroup>{group}</PropertyGroup>{re.search('<Import .*/>', manual)[0]}"
    game.write("Game.csproj", f'<Project Sdk="Microsoft.NET.Sdk">{body}</Project>')
    offline = ("--disable-build-servers", "--source", tmp_path, "-p:NuGetAudit=false")
    run(dotnet, "build", *offline, "-o", built, cwd=game.root, DOTNET_CLI_TELEMETRY_OPTOUT="1")
    editor = shutil.copytree(built, tmp_path / "editor", ignore=shutil.ignore_patterns("*hecton*"))
    pose, ending = run(dotnet, editor / "Game.dll", built / "Game.dll", cwd=game.root).splitlines()
    place, ahead = np.array(pose.split(), float).reshape(2, 3)
    assert np.linalg.norm(place - (10, -5, -60)) < 10 and np.linalg.norm(ahead) == pytest.approx(1)
    assert ending == "unloaded"
