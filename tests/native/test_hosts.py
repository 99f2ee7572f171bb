"""The library, driven by real C and C# programs."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from hecton.api.audit import audit
from hecton.api.export import export
from hecton.api.inspect import inspect
from hecton.native.library import ENTRIES
from hecton.native.targets import TARGETS, zig

HERE = Path(__file__).parent
GAME = HERE.parents[1] / "examples" / "game"
STRICT = ("-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic", "-g")


def run(*command, cwd=None, **environment):
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def on_mono(tool, exported, source, folder, *arguments):
    run(
        tool("mcs"),
        "-unsafe",
        "-warnaserror",
        source,
        *exported.glob("unity/*/Runtime/*.cs"),
        f"-out:{folder / 'a.exe'}",
    )
    return run(tool("mono"), "a.exe", *arguments, cwd=folder, LD_LIBRARY_PATH=str(exported / "linux-x64"))


def test_the_library_needs_only_the_c_runtime_and_has_no_globals(exported, tool):
    library = exported / "linux-x64" / "libhecton.so"
    symbols = [line.split()[-2:] for line in run(tool("nm"), "-D", library).splitlines()]
    assert {name.split("@")[0] for kind, name in symbols if kind == "U"} <= {"memset", "memcpy", "memmove", "bcmp"}
    assert {name for kind, name in symbols if kind == "T"} == {f"hecton_{entry.name}" for entry in ENTRIES}
    kinds = {line.split()[-2] for line in run(tool("nm"), exported / "linux-x64" / "libhecton.a").splitlines()[2:]}
    assert not kinds & set("bBDC")
    assert not re.search(r"^@\S+ = [^\n]* global ", (exported / "linux-x64" / "hecton.ll").read_text(), re.MULTILINE)


def test_a_whole_dive_replays_from_c(exported, recorded, tool):
    folder, hashes = recorded
    run(
        tool("gcc"),
        *STRICT,
        HERE / "replay.c",
        f"-I{exported}",
        f"-L{exported / 'linux-x64'}",
        "-lhecton",
        "-o",
        folder / "replay",
    )
    assert run(folder / "replay", cwd=folder, LD_LIBRARY_PATH=str(exported / "linux-x64")).split() == hashes


def test_a_whole_dive_replays_from_mono_without_garbage(exported, recorded, tool, tmp_path):
    folder, hashes = recorded
    assert on_mono(tool, exported, HERE / "Replay.cs", folder).split() == [
        *hashes,
        "garbage=0",
        "read=True",
        "disposed=NullPointer",
    ]
    replayed = inspect(folder / "mono.hcap", tmp_path)
    assert (replayed["passed"], replayed["ai_state_hash"], replayed["checkpoints"]) == (True, hashes[-1], 21)
    dump = inspect(folder / "mono.hdump")
    assert dump["tick"] == round(30 * replayed["sim_seconds"])
    assert {box["owner"] for box in dump["boxes"]} >= {"director", "cognition", "navigation", "schools"}


def test_the_three_examples_agree_and_valgrind_is_silent(exported, tool, tmp_path):
    in_python = run(sys.executable, GAME / "game.py", exported)
    assert "calls" in in_python
    assert "bites" in in_python
    run(
        tool("gcc"),
        *STRICT,
        GAME / "game.c",
        f"-I{exported}",
        exported / "linux-x64" / "libhecton.a",
        "-lm",
        "-o",
        tmp_path / "game",
    )
    assert (
        run(tool("valgrind"), "--error-exitcode=9", "--leak-check=full", "./game", exported, cwd=tmp_path) == in_python
    )
    assert on_mono(tool, exported, GAME / "Game.cs", tmp_path, exported) == in_python
    assert inspect(tmp_path / "game.hcap", tmp_path)["passed"]


def test_the_header_is_valid_cpp(exported, tool):
    run(tool("g++"), "-std=c++11", "-Wall", "-Werror", "-fsyntax-only", "-x", "c++", exported / "hecton.h")


def test_the_unity_package_is_whole_and_passes_the_audit(exported):
    (package,) = (exported / "unity").iterdir()
    assert json.loads((package / "package.json").read_text())["name"] == package.name
    assemblies = {told["name"]: told for told in (json.loads(file.read_text()) for file in package.rglob("*.asmdef"))}
    assert assemblies["Hecton.Runtime"]["allowUnsafeCode"] and assemblies["Hecton.Unity"]["references"] == [
        "Hecton.Runtime"
    ]
    # Unity refuses an assembly whose file would have a plugin's name, in any letter case.
    assert {f"{name}.dll".casefold() for name in assemblies}.isdisjoint(target.library for target in TARGETS.values())
    things = [path for path in package.rglob("*") if path.suffix != ".meta"]
    metas = {path: yaml.load(Path(f"{path}.meta").read_text(), yaml.BaseLoader) for path in things}
    assert len({meta["guid"] for meta in metas.values()}) == len(things)
    platforms = metas[package / "Plugins" / "linux-x64" / "libhecton.so"]["PluginImporter"]["platformData"]
    assert [p["first"] for p in platforms if p["second"]["enabled"] == "1"] == [
        {"Editor": "Editor"},
        {"Standalone": "Linux64"},
    ]
    report = audit(package)
    assert report.passed
    assert {"Command", "CreatureView", "WorldEvent"} <= {
        struct["name"].split(".")[-1] for struct in report.to_json()["structs"]
    }


def test_another_scenario_gets_the_same_library(exported, run_cli, shared, tmp_path):
    assert run_cli("export", "--level", shared / "data" / "voxel" / "Simple.3dmap", "--out", tmp_path).returncode == 0
    same = {
        name: (tmp_path / name).read_bytes() == (exported / name).read_bytes()
        for name in ("linux-x64/libhecton.so", "level.hlevel")
    }
    assert same == {"linux-x64/libhecton.so": True, "level.hlevel": False}
    assert "did you mean 'windows-x64'" in run_cli("export", "--target", "window-x64").stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", ["windows-x64", "linux-arm64", "macos-arm64"])
def test_other_platforms(name, recorded, tool, tmp_path):
    (folder, hashes), target = recorded, TARGETS[name]
    library = export(out=tmp_path, targets=[name]).libraries[name]
    linked = library.with_suffix(".lib") if name == "windows-x64" else library
    zig(
        tmp_path,
        "cc",
        "-target",
        target.zig,
        str(HERE / "replay.c"),
        f"-I{tmp_path}",
        str(linked),
        "-o",
        str(library.with_name("replay.exe")),
    )
    program = library.with_name("replay.exe")
    if name == "windows-x64":
        assert (
            run(tool("wine"), program, cwd=folder, WINEDEBUG="-all", WINEPREFIX=str(tmp_path / "wine")).split()
            == hashes
        )
    elif name == "linux-arm64":
        emulator = (tool("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu", "-E", f"LD_LIBRARY_PATH={library.parent}")
        assert run(*emulator, program, cwd=folder).split() == hashes
    else:
        assert library.read_bytes()[:8] == bytes.fromhex(
            "cffaedfe0c000001"
        )  # 64-bit Mach-O for Arm; it cannot run here
