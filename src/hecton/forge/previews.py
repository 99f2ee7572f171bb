"""A quick, large picture of one asset, for working on its recipe. Nothing is packaged."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hecton.assets.images import encode_png
from hecton.files import InputError
from hecton.forge.asset_pipeline import AssetPipeline
from hecton.forge.gates import CORRUPTION
from hecton.forge.kit.planning import plan
from hecton.forge.kit.spec import AssetSpec, Kit
from hecton.forge.proof.sheet import preview_picture


@dataclass(frozen=True)
class Preview:
    """The picture, and what the gates would say."""

    png: bytes
    failures: list[str]
    triangles: list[int]
    texels_per_m: float
    stage_seconds: dict[str, float]


def preview(
    spec: AssetSpec,
    quality: float = 0.45,
    *,
    textures: Path | None = None,
    view: Sequence[float] = (),
    pose: str | None = None,
    lod: int = 0,
    size_px: int = 900,
) -> Preview:
    """Renders an asset even if it fails its gates. An error in the recipe is raised as it is.

    `view` is the camera's azimuth and elevation in degrees, and its zoom. `pose` is a clip or hinge and a time from
    0 to 1, such as `swim:0.25`.
    """
    job = plan(Kit([spec], quality, textures=textures))[spec.id].job
    with tempfile.TemporaryDirectory(prefix="hecton-") as scratch, np.errstate(all="ignore"):
        pipeline = AssetPipeline(job, Path(scratch))
        pipeline.run()
        candidate, box = pipeline.candidate, pipeline.box
        failed = [finding for finding in pipeline.findings if not finding.passed]
        if unsound := [finding for finding in failed if finding.gate in {*CORRUPTION, "nodes"}]:
            raise InputError(f"{spec.id}: {unsound[0]}")
        with box.timing("proof"):
            png = encode_png(np.array(preview_picture(candidate.asset, size_px, view, pose, lod)), signed=True)
    triangles = [level.triangles for level in candidate.asset.lods]
    return Preview(png, list(map(str, failed)), triangles, round(candidate.density, 1), box.seconds)
