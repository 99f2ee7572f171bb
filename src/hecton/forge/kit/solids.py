"""A kit's solid shapes alone, for a level to be baked from. They take three of the thirteen stages, and no quality."""

import contextlib
import json
import tempfile
from pathlib import Path

import numpy as np

from hecton.assets.arrays import Array
from hecton.files import InputError, Progress, write_atomic
from hecton.files.workers import Lost, run_jobs
from hecton.forge.asset_pipeline import AssetPipeline
from hecton.forge.job import Job
from hecton.forge.kit.planning import plan
from hecton.forge.kit.spec import Kit
from hecton.forge.registry import describe

_WORTH_WORKERS = 8
"""Fewer are made in this process, since each worker would compile the same kernels."""


def _fitted(job: Job, _threads: int) -> list[Array]:
    with tempfile.TemporaryDirectory(prefix="hecton-") as scratch, np.errstate(all="ignore"):
        try:
            colliders = AssetPipeline(job, Path(scratch)).run_colliders()
        except Exception as error:
            raise InputError(f"asset '{job.order.id}' has no colliders: {describe(error, Path(job.recipe))}") from None
    return [collider.mesh()[0] for collider in colliders if not collider.trigger]


def solid_shapes(kit: Kit, folder: Path, jobs: int | None, progress: Progress) -> dict[str, list[Array]]:
    """The corners of each asset's solid colliders, by its id. They are kept in `folder`, a part of the cache."""
    shapes, planned = {}, plan(kit)
    for name, one in planned.items():
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads((folder / f"solids-{name}.json").read_bytes())[one.fingerprint]
            shapes[name] = [np.array(hull, float) for hull in stored]
    if stale := [one.job for name, one in planned.items() if name not in shapes]:
        progress(f"shaping {len(stale)} assets (the first ever takes longer, to compile)")
    for job, hulls in run_jobs(_fitted, stale, jobs if len(stale) >= _WORTH_WORKERS else 1, None):
        if isinstance(hulls, Lost):
            raise InputError(f"asset '{job.order.id}' has no colliders: {hulls.reason}")
        shapes[name := job.order.id] = hulls
        stored = {planned[name].fingerprint: [hull.tolist() for hull in hulls]}
        write_atomic(folder / f"solids-{name}.json", json.dumps(stored).encode())
    return shapes
