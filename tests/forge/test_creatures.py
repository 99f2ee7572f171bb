"""The built-in creatures' rigs, judged on the meshes that a game would skin."""

from functools import cache

import numpy as np
import pytest

from hecton.assets.model import posed
from hecton.forge import AssetSpec
from hecton.forge.recipes.anatomy.body import Body
from tests.forge.samples import as_trimesh, checked

HUNTERS = ("stalker", "lure_angler", "den_eel")
CREATURES = ("reef_fish", "grazer_ray", *HUNTERS)


@cache
def creature(name):
    candidate, findings = checked(AssetSpec("subject", name, 7))
    assert not [str(finding) for finding in findings if not finding.passed]
    return candidate.asset


def poses(asset, mesh, names=None):
    for clip in asset.clips:
        if names is None or clip.name in names:
            for pose in clip.poses(asset.joints):
                yield clip.name, posed(mesh, asset.joints, pose).positions


@pytest.mark.parametrize("name", CREATURES)
def test_no_pose_opens_a_seam_spikes_an_edge_or_leaves_the_bounds(name):
    asset = creature(name)
    size = np.ptp(asset.lods[0].meshes[0].positions, axis=0).max()
    for lod in asset.lods if name in ("reef_fish", "stalker") else asset.lods[::2]:
        (mesh,) = lod.meshes
        _, first, same = np.unique(mesh.positions, axis=0, return_index=True, return_inverse=True)
        twins, (a, b) = first[same.ravel()], np.stack([mesh.faces, np.roll(mesh.faces, 1, axis=1)]).reshape(2, -1)
        rest = np.linalg.norm(mesh.positions[a] - mesh.positions[b], axis=1)
        for clip, points in poses(asset, mesh):
            assert np.abs(points - points[twins]).max() < 1e-5 * size, clip
            assert (np.linalg.norm(points[a] - points[b], axis=1) < 2 * rest + 0.015 * size).all(), clip
            assert (points >= asset.bounds[0]).all() and (points <= asset.bounds[1]).all(), clip


@pytest.mark.parametrize("name", CREATURES)
def test_clips_move_the_creature_and_loops_close(name):
    asset = creature(name)
    mesh = asset.lods[2 if name != "reef_fish" else 1].meshes[0]
    gaits = {"idle", "swim", "swim_fast", "flee", "turn_left", "turn_right"}
    assert {clip.name for clip in asset.clips} == {*gaits, "hurt", "death", *["bite"] * (name in HUNTERS)}
    for clip in asset.clips:
        frames = np.array([points for _, points in poses(asset, mesh, [clip.name])])
        assert np.ptp(frames, axis=0).max() > 0.03 * np.ptp(mesh.positions), clip.name
        assert (np.abs(frames[0] - frames[-1]).max() < 1e-5) == (clip.name != "death"), clip.name


@pytest.mark.parametrize("name", HUNTERS)
def test_bite_opens_the_jaw_and_then_shuts_it(name):
    (bite,) = (clip for clip in creature(name).clips if clip.name == "bite")
    degrees = np.degrees(2 * np.arcsin(bite.rotations["jaw"][:, 0]))
    assert degrees.max() > 15 and degrees.min() < -12 and degrees.argmax() < degrees.argmin()


@pytest.mark.parametrize("name", CREATURES)
def test_creature_faces_forward_with_hitboxes_on_its_bones(name):
    asset = creature(name)
    sockets = {socket.name: socket.position for socket in asset.sockets}
    assert sockets["Mouth"][2] > 0 > sockets["Tail"][2]
    assert {"head", "jaw", "spine0"} <= {collider.parent for collider in asset.colliders}


def test_schooling_fish_is_cheap_and_swims_without_a_skin():
    far = creature("reef_fish").lods[2]
    (mesh,) = far.meshes
    assert far.triangles <= 120 and mesh.joints is None
    z, sway = mesh.positions[:, 2], mesh.colours[:, 0]
    assert sway[z.argmax()] < 10 and sway[z.argmin()] > 200


def test_body_with_an_open_mouth_is_one_solid():
    stations = np.array([(0, 0, 0, 0, 0), (0.3, 0.2, 0, -0.2, 0.1), (1, 0.02, 0, -0.02, 0.01)])
    shut, gaping = (
        as_trimesh(Body(stations, 0.15, gape).mesh(30, 24, lambda skin: 0 * skin.axial)) for gape in (0, 30)
    )
    assert gaping.is_volume and gaping.body_count == 1 and gaping.euler_number == 2
    assert gaping.volume == pytest.approx(shut.volume, rel=0.1)
