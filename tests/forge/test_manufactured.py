"""Modules snap together and can be swum through; machinery has its verbs and checks its parameters."""

import zlib
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from hecton.assets import rules
from hecton.files import InputError
from hecton.forge import AssetSpec, Kit
from hecton.forge.asset_pipeline import run_job
from hecton.forge.geometry.measure import Outline
from hecton.forge.geometry.topology import edge_twins
from hecton.forge.kit.planning import plan
from hecton.forge.registry import find_recipe
from tests.forge.samples import checked

MODULES = ("corridor", "airlock", "pipe_junction", "drop_pod", "hull_wreck", "room")
EQUIPMENT = ("cutter", "scanner", "oxygen_tank", "salvage_crate")
DIVER_RADIUS_M = 0.45
ABOUT_FACE = np.array([-1, 1, -1])


def made(name, seed=1, **given):
    recipe = find_recipe(name)
    return recipe(recipe.parameters_type(**given), seed)


@cache
def smallest(name):
    return checked(AssetSpec("subject", name, zlib.crc32(name.encode())), 0.0)


@pytest.mark.parametrize("name", MODULES + EQUIPMENT)
def test_recipe_passes_every_gate(name):
    assert not [str(finding) for finding in smallest(name)[1] if not finding.passed]


def size_range(name):
    limits = find_recipe(name).parameters_type.model_json_schema()["properties"]["size"]
    return limits["minimum"], limits["maximum"]


def seen_from(socket, points):
    return Rotation.from_quat(socket.rotation).inv().apply(np.asarray(points, float) - socket.position)


def mating_face(socket, meshes):
    """The corners of the triangles that lie in the socket's plane, in its own space."""
    corners = np.concatenate([seen_from(socket, mesh.positions)[mesh.faces] for mesh in meshes])
    near = corners[(np.abs(corners[..., :2]).max(axis=2) < 1.5).any(axis=1)]
    assert near[..., 2].max() < 1e-5, "something stands out past the socket"
    return near[(np.abs(near[..., 2]) < 1e-5).all(axis=1)]


def area(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2].sum() / 2


@cache
def mating_faces(name):
    asset = smallest(name)[0].asset
    assert asset.sockets and len(asset.modelled_lods) == 3
    return [mating_face(socket, lod.meshes) for socket in asset.sockets for lod in asset.modelled_lods]


@pytest.mark.parametrize(("first", "second"), list(combinations_with_replacement(MODULES, 2)))
def test_any_two_modules_meet_without_a_crack_at_every_lod(first, second):
    for ours in mating_faces(first):
        for theirs in mating_faces(second):
            a, b = ours.reshape(-1, 3), theirs.reshape(-1, 3) * ABOUT_FACE
            assert max(KDTree(a).query(b)[0].max(), KDTree(b).query(a)[0].max()) < 1e-5
            assert area(ours) == pytest.approx(area(theirs), abs=1e-4) and area(ours) > 3


def clearance(collider, points):
    local = Rotation.from_quat(collider.rotation).inv().apply(points - collider.centre)
    if collider.kind == "box":
        return np.linalg.norm(np.maximum(np.abs(local) - np.array(collider.size) / 2, 0), axis=1).min()
    local[:, 2] = np.maximum(np.abs(local[:, 2]) - max(collider.height / 2 - collider.radius, 0), 0)
    return np.linalg.norm(local, axis=1).min() - collider.radius


def routes(name, layout):
    """From outside each socket and door, straight to the middle of the module."""
    middle = np.array([0.0, 0.0, 0.0])
    starts = [Rotation.from_quat(s.rotation).apply([0, 0, 1.0]) + s.position for s in layout.sockets]
    if name == "drop_pod":
        middle[1] = layout.joints[0].position[1]
        starts.append(middle + np.array([0, 0, 4.0]))
    elif name == "hull_wreck":
        middle[1] = starts[0][1]
        starts.append(starts[0] * (1, 1, -1))
    else:
        middle = (starts[0] + starts[1]) / 2
    return np.concatenate([np.linspace(start, middle, 200) for start in starts])


@pytest.mark.parametrize("name", MODULES)
def test_diver_passes_through_at_any_size_once_doors_are_open(name):
    for seed, size in enumerate(np.linspace(*size_range(name), 6)):
        layout = made(name, seed, size=size).layout()
        way = routes(name, layout)
        assert min(clearance(c, way) for c in layout.colliders if c.parent is None) > DIVER_RADIUS_M
        for door in (c for c in layout.colliders if c.parent):
            joint = layout.joints[0]
            swing = Rotation.from_rotvec(np.radians(joint.range_deg[1]) * np.array(joint.axis))
            assert clearance(door, way) == 0
            assert clearance(door, swing.inv().apply(way - joint.position) + joint.position) > DIVER_RADIUS_M


@pytest.mark.parametrize("name", MODULES)
def test_fitted_colliders_leave_the_way_open_too(name):
    asset = smallest(name)[0].asset
    assert min(clearance(c, routes(name, asset)) for c in asset.colliders if c.parent is None) > DIVER_RADIUS_M


@pytest.mark.parametrize("name", ["airlock", "drop_pod", "salvage_crate"])
def test_door_swings_about_the_pin_that_is_drawn(name):
    recipe = made(name)
    joint = recipe.layout().joints[0]
    fixed = np.vstack([part.source.positions for part in recipe.design(0.0).parts if not part.hinge])
    assert np.linalg.norm(np.cross(fixed - joint.position, joint.axis), axis=1).min() < 1e-5


def test_wreck_fits_the_room_that_a_dive_gives_it():
    low, high = smallest("hull_wreck")[0].levels[0].bounds
    assert low == pytest.approx((-4, 0, -8), abs=0.4) and high == pytest.approx((4, 8, 8), abs=0.4)


def test_every_verb_has_an_anchor_somewhere():
    verbs = {anchor.name for name in MODULES + EQUIPMENT for anchor in made(name).layout().anchors}
    assert verbs == set(rules.VERBS)


@cache
def designs(name):
    return {seed: made(name, seed, label="").design(0.0) for seed in range(5)}


def seeded(name):
    """The nearest level's parts, for each of a few seeds."""
    return {seed: [part.source for part in design.parts] for seed, design in designs(name).items()}


@pytest.mark.parametrize("name", MODULES + EQUIPMENT)
def test_seeds_change_the_outline_and_keep_it_solid(name):
    assert all((edge_twins(mesh.faces) >= 0).all() for parts in seeded(name).values() for mesh in parts)
    shapes = [np.concatenate([mesh.positions[mesh.faces] for mesh in parts]) for parts in seeded(name).values()]
    overlaps = [Outline(b).overlap(a) for a, b in combinations(shapes, 2)]
    # Two seeds must typically differ by more than LOD1 may differ from LOD0.
    assert 0.5 < np.median(overlaps) < rules.SILHOUETTE[1]


@pytest.mark.parametrize("name", MODULES)
def test_no_seeded_fitting_reaches_past_a_socket(name):
    for seed, design in designs(name).items():
        meshes = [part.source for part in design.parts] + [beam.mesh for beam in design.beams]
        for socket in made(name, seed).layout().sockets:
            assert area(mating_face(socket, meshes)) > 3


@pytest.mark.parametrize("name", MODULES + EQUIPMENT)
@pytest.mark.parametrize(
    "given", [{"size": 99.0}, {"age": -0.1}, {"paint": "red"}, {"label": "X" * 40}, {"label": "Ü"}]
)
def test_bad_parameter_is_refused_by_name(name, given):
    with pytest.raises(InputError, match=next(iter(given))):
        checked(AssetSpec("subject", name, 1, given))


@pytest.mark.slow
@pytest.mark.parametrize("end", [0, 1])
@pytest.mark.parametrize("name", MODULES + EQUIPMENT)
def test_gates_hold_at_the_ends_of_every_range(name, end):
    shares = {key: float(end) for key in ("age", "damage") if key in find_recipe(name).parameters_type.model_fields}
    given = {"size": size_range(name)[end], "label": "W" * 14 * end, **shares}
    # Just under the step to larger pages, texels are scarcest and bevels finest.
    assert not [
        str(finding) for finding in checked(AssetSpec("subject", name, 1, given), 0.84)[1] if not finding.passed
    ]


def test_module_is_the_same_whether_its_stages_overlap_or_take_turns():
    job = plan(Kit([AssetSpec("way", "corridor", parameters={"size": 3.0})], 0.0))["way"].job
    alone, shared = run_job(job, 1), run_job(job, 3)
    assert not alone.failures and alone.files == shared.files
