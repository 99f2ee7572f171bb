"""Every reader refuses a file over its limit before it reads it."""

import tracemalloc

import pytest

from hecton import InputError, Level
from hecton.api.audit import audit
from hecton.api.bake import bake
from hecton.api.dive import dive
from hecton.api.forge import forge
from hecton.api.inspect import inspect
from hecton.api.layout import layout
from hecton.api.path import path
from hecton.api.validate import validate
from hecton.assets import load_package

READERS = {
    "scenario.toml": dive,
    "kit.toml": lambda file: forge([str(file)]),
    "recipe.py": lambda file: forge([str(file)]),
    "schema.toml": layout,
    "a.hsave": lambda file: dive(load=file),
    "a.hcap": inspect,
    "a.hlevel": Level.load,
    "a.png": lambda file: bake(file, size_m=(64, 8, 64)),
    "a.raw": lambda file: bake(file, size_m=(64, 8, 64)),
    "a.3dscen": lambda file: path("open.3dmap", scenarios=file),
    "baseline.json": lambda file: audit("Fish.cs", baseline=file),
    "MANIFEST_Rock.json": load_package,
    **{f"level.{suffix}": bake for suffix in ("3dmap", "glb", "gltf", "obj", "stl", "ply")},
    **{f"model.{suffix}": validate for suffix in ("glb", "gltf", "fbx", "obj", "stl", "ply")},
}


@pytest.mark.parametrize("name", READERS)
def test_a_file_over_its_limit_is_refused_unread(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "open.3dmap").write_text("voxel 4 4 4\n")
    (tmp_path / "Fish.cs").write_text("struct Fish {}")
    with (tmp_path / name).open("wb") as sparse:
        sparse.truncate(5 << 30)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=rf"{name}.*over the limit"):
            READERS[name](tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 1 << 30
    finally:
        tracemalloc.stop()
        (tmp_path / name).unlink()
