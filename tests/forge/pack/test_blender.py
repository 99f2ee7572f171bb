"""A creature's way through Blender and back. `BLENDER_PYTHON` names a Python that has `bpy`."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from hecton.api.forge import forge
from hecton.api.pack import pack
from hecton.assets.model import posed
from tests.conftest import missing
from tests.forge.samples import RECIPES


def at(package, mesh, clip, share):
    """Vertices part of the way through a clip."""
    before, blend = divmod(share * (clip.keys - 1), 1)
    poses = clip.poses(package.joints)
    a, b = (posed(mesh, package.joints, poses[min(int(before) + n, clip.keys - 1)]).positions for n in (0, 1))
    return a + blend * (b - a)


@pytest.mark.slow
@pytest.mark.parametrize("recipe", [RECIPES["minnow"], "stalker"], ids=["minnow", "stalker"])
def test_creature_comes_back_with_its_skin_clips_and_anchors(recipe, tmp_path):
    python = os.environ.get("BLENDER_PYTHON") or missing("needs BLENDER_PYTHON, a Python with bpy 5")
    (sent,) = forge([recipe], tmp_path / "forged", quality=0, jobs=1).packages.values()
    script, back, report = Path(__file__).with_name("through_blender.py"), tmp_path / "back.glb", tmp_path / "seen.json"
    subprocess.run([python, script, sent.lod_glbs[0], back, report], check=True, capture_output=True)
    seen, clips = json.loads(report.read_text()), {clip.name: clip for clip in sent.clips()}
    assert seen["clips"] == pytest.approx({name: clip.seconds for name, clip in clips.items()}, abs=1e-3)
    assert {joint.name for joint in sent.joints} <= set(seen["bones"]) and seen["skinned"] == ["LOD_0"]
    assert {f"ANCHOR_{anchor.name}" for anchor in sent.anchors} <= set(seen["empties"])

    (got,) = pack([back], tmp_path / "packed", quality=0, jobs=1).built.packages.values()
    size = np.ptp(sent.bounds, axis=0).max()
    assert {j.name: j.parent for j in got.joints} == {j.name: j.parent for j in sent.joints}
    for kind in ("anchors", "sockets"):
        pairs = zip(*(sorted(getattr(one, kind), key=lambda marker: marker.name) for one in (sent, got)), strict=True)
        for before, after in pairs:
            assert (after.name, after.parent) == (before.name, before.parent)
            assert np.allclose(after.position, before.position, atol=1e-4 * size)
            assert (Rotation.from_quat(after.rotation) * Rotation.from_quat(before.rotation).inv()).magnitude() < 1e-3
    old, new = sent.meshes(0)[0], got.meshes(0)[0]
    gaps, nearest = KDTree(old.positions).query(new.positions)
    assert gaps.max() < 1e-4 * size and {clip.name for clip in got.clips()} == set(clips)
    for clip in got.clips():
        first = clips[clip.name]
        assert clip.loop == first.loop
        # Blender exports whole frames, at 24 a second, so it is at those that nothing may be lost.
        assert clip.keys == 1 + round(24 * clip.seconds) and clip.seconds == pytest.approx(first.seconds, abs=1 / 24)
        for share in np.linspace(0, 1, clip.keys):
            wanted = at(sent, old, first, min(1, share * clip.seconds / first.seconds))[nearest]
            assert np.quantile(np.linalg.norm(at(got, new, clip, share) - wanted, axis=1), 0.99) < 0.01 * size
