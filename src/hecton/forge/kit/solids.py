"""A kit's solid shapes alone, for a level to be baked from. They take three of the thirteen stages, and no quality."""

import json
import tempfile
from pathlib import Path

import numpy as np

from hecton.assets.arrays import Array
from hecton.files import InputError, Progress, write_atomic
from hecton.forge.blackbox import BlackBox
from hecton.forge.job import Job, make_recipe
from hecton.forge.kit.planning import plan
from hecton.forge.kit.spec import Kit
from hecton.forge.pipeline import Pipeline
from hecton.forge.registry import describe


def _fitted(job: Job) -> list[Array]:
    with tempfile.TemporaryDirectory(prefix="hecton-") as scratch, np.errstate(all="ignore"):
        try:
            colliders = Pipeline(make_recipe(job, Path(scratch)), job.order, BlackBox()).run_colliders()
        except Exception as error:
            raise InputError(f"asset '{job.order.id}' has no colliders: {describe(error, Path(job.recipe))}") from None
    return [collider.mesh()[0] for collider in colliders if not collider.trigger]


def solid_shapes(kit: Kit, folder: Path, progress: Progress) -> dict[str, list[Array]]:
    """The corners of each asset's solid colliders, by its id. They are kept in `folder`, a part of the cache."""
    shapes = {}
    for name, planned in plan(kit).items():
        file = folder / f"solids-{name}.json"
        try:
            shapes[name] = [np.array(hull, float) for hull in json.loads(file.read_bytes())[planned.fingerprint]]
        except (OSError, ValueError, KeyError, TypeError):
            progress(f"shaping {name} (the first ever takes longer, to compile)")
            shapes[name] = _fitted(planned.job)
            write_atomic(file, json.dumps({planned.fingerprint: [hull.tolist() for hull in shapes[name]]}).encode())
    return shapes
