"""Assets that several test files look at, each forged once."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from hecton.forge import AssetSpec, Kit, build
from hecton.forge import toolkit as tk
from hecton.forge.asset_pipeline import AssetPipeline
from hecton.forge.kit.planning import plan

ROOT = Path(__file__).parents[2]
PEBBLE = str(Path(__file__).with_name("pebble.py"))
RECIPES = {"boulder": "strata_boulder"} | {
    name: str(ROOT / "examples" / "recipes" / f"{name}.py") for name in ("sea_pen", "minnow", "hatch")
}


@cache
def scratch():
    folder = Path(tempfile.mkdtemp(prefix="hecton-test-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def sample_kit():
    """A rock, a plant, a fish and a hatch, saved."""
    result = build(Kit([AssetSpec(*entry) for entry in RECIPES.items()], quality=0.0), scratch() / "kit", jobs=1)
    assert not result.failed, result.failed
    return result


def checked(spec, quality=0.0, textures=None):
    """An asset in memory, and its findings."""
    job = plan(Kit([spec], quality, textures=textures))[spec.id].job
    with np.errstate(all="ignore"):
        (pipeline := AssetPipeline(job, scratch())).run()
    return pipeline.candidate, pipeline.findings


@cache
def candidate(name):
    return checked(AssetSpec(name, RECIPES[name]))[0]


def lump(voxel=0.04):
    """A closed, bumpy blob a metre across."""
    return tk.isosurface(
        lambda p: tk.sd_sphere(p, (0, 0, 0), 0.45) + 0.06 * tk.noise(p, 0.3, 5, 2), (-0.7,) * 3, (0.7,) * 3, voxel
    )


def as_trimesh(mesh):
    import trimesh

    return trimesh.Trimesh(mesh.positions, mesh.faces, process=False)


def tree_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
