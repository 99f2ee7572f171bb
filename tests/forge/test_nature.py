"""Promises that the built-in rocks, plants and corals make beyond the gates."""

import itertools

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from hecton.files import InputError
from hecton.forge import AssetSpec
from hecton.forge import toolkit as tk
from hecton.forge.recipes.plate_coral import Grid
from hecton.forge.recipes.stone.outlines import crumbled
from hecton.forge.registry import find_recipe
from tests.forge.samples import as_trimesh, checked


def recipe(name, seed=1, **parameters):
    kind = find_recipe(name)
    return kind(kind.parameters_type(**parameters), seed)


def border(mesh, axis, side):
    """The open edges on one side of a tile, as sorted pairs of (along, height) ends, and the normals there."""
    points, index = np.unique(mesh.positions, axis=0, return_inverse=True)
    faces = index.ravel()[mesh.faces]
    edges, uses = np.unique(
        np.sort([faces.ravel(), np.roll(faces, 1, axis=1).ravel()], axis=0).T, axis=0, return_counts=True
    )
    ends = points[edges[uses == 1]]
    ends = ends[(ends[..., axis] == side).all(axis=1)][..., [2 - axis, 1]]
    on_side = mesh.positions[:, axis] == side
    normals = dict(zip(mesh.positions[on_side, 2 - axis].tolist(), mesh.normals[on_side], strict=True))
    return sorted(ends.reshape(-1, 4).tolist()), np.array([normals[along] for along in sorted(normals)])


def test_seabed_tiles_meet_without_cracks_at_any_mix_of_seeds_qualities_and_lods():
    meshes = []
    for seed, quality in ((1, 0.0), (2, 0.09)):
        candidate, findings = checked(AssetSpec("tile", "seabed_shelf", seed), quality)
        assert all(finding.passed for finding in findings)
        meshes += [lod.meshes[0] for lod in candidate.asset.lods]
    for axis in (0, 2):
        highs, lows = ([border(mesh, axis, side) for mesh in meshes] for side in (4.0, -4.0))
        for (high, high_normals), (low, low_normals) in itertools.product(highs, lows):
            assert high == low
            assert sum(abs(edge[2] - edge[0]) for edge in high) == pytest.approx(8.0)
            assert (high_normals * low_normals).sum(axis=1).min() > np.cos(np.radians(8))


@pytest.mark.parametrize("seed", range(3))
def test_seabed_colliders_follow_the_dunes(seed):
    tile = recipe("seabed_shelf", seed)
    sand = tile.sand().scaled(tile.parameters.size).positions[::7]
    tops = np.full(len(sand), -np.inf)
    for box in (collider for collider in tile.layout().colliders if collider.kind == "box"):
        planes = ConvexHull(box.mesh()[0]).equations
        lid = planes[planes[:, 1].argmax()]
        on_lid = sand - np.outer((sand @ lid[:3] + lid[3]) / lid[1], (0, 1, 0))
        over = (on_lid @ planes[:, :3].T + planes[:, 3] < 0.05).all(axis=1)
        tops[over] = np.maximum(tops[over], on_lid[over, 1])
    misses = np.abs(tops - sand[:, 1])
    assert np.ptp(sand[:, 1]) > 0.4
    assert misses.mean() < 0.05 and np.quantile(misses, 0.95) < 0.12


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_arch_lets_a_six_metre_circle_through_its_colliders(seed):
    candidate, findings = checked(AssetSpec("arch", "reef_arch", seed))
    layout = candidate.asset
    assert all(finding.passed for finding in findings)
    middle = np.array(layout.sockets[0].position[:2])
    angles = np.linspace(0, 2 * np.pi, 180)
    disc = (middle + np.linspace(0, 3, 7)[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])).reshape(
        -1, 2
    )
    shadows = [ConvexHull(one.mesh()[0][:, :2]).equations for one in layout.colliders]

    def blocked(points):
        return np.any([(points @ planes[:, :2].T + planes[:, 2] < 0).all(axis=1) for planes in shadows], axis=0)

    assert disc[:, 1].min() > 0 and not blocked(disc).any()
    span = middle + 4.0 * np.column_stack([np.cos(angles[:90]), np.sin(angles[:90])])
    assert blocked(span).mean() > 0.9


def test_ore_node_is_cut_and_looted_at_its_vein():
    node = recipe("ore_node")
    anchors = {anchor.name: np.array([anchor.position]) / node.parameters.size for anchor in node.layout().anchors}
    assert set(anchors) == {"Scan", "Cut", "Loot"}
    assert node.vein(anchors["Cut"]) < 0.03 and node.vein(anchors["Loot"]) < 0.03


CROWNS = {
    "kelp": lambda plant: np.concatenate([blade.path for blade in plant.blades]),
    "branching_coral": lambda plant: plant.skeleton.positions[plant.skeleton.tips],
    "plate_coral": lambda plant: np.concatenate([plant.plate(plate, Grid(4, 12)).positions for plate in plant.plates]),
    "brain_coral": lambda plant: plant.seated(plant.dome(np.concatenate([np.eye(3), -np.eye(3)]))),
    "glow_anemone": lambda plant: np.concatenate(plant.tentacles),
}


@pytest.mark.parametrize("name", CROWNS)
def test_growth_leans_the_way_the_current_flows(name):
    north, south = (CROWNS[name](recipe(name, current=1.0, current_deg=way)).mean(axis=0) for way in (90.0, -90.0))
    shift = north - south
    assert shift[2] > 0.05 and shift[2] > 2 * abs(shift[0])


@pytest.mark.parametrize(
    ("name", "key", "value"), [("kelp", "size", 40), ("stalker", "teeth", 2), ("ore_node", "palette", "tin")]
)
def test_value_out_of_range_is_named(name, key, value):
    with pytest.raises(InputError, match=key):
        checked(AssetSpec("subject", name, 1, {key: value}))


def test_crumbled_rock_spends_its_triangles_on_its_ridges_and_stays_one_solid():
    block = tk.eroded(tk.box((2, 2, 2)).moved((0, 1.1, 0)), 0.05, least=0.0)
    coarse = tk.simplify(block, 300)[0]
    rock = crumbled(coarse, 700, np.random.default_rng(1))
    before, after = as_trimesh(coarse), as_trimesh(rock)
    assert 600 < len(rock) <= 700
    assert after.is_volume and after.euler_number == 2 and after.volume == pytest.approx(before.volume, rel=0.05)
    assert after.face_adjacency_angles.max() < before.face_adjacency_angles.max() + np.radians(64)

    def straight_run(solid):
        """The length of the edge under a random point of its ridges."""
        ridges = solid.face_adjacency_edges[solid.face_adjacency_convex & (solid.face_adjacency_angles > 1)]
        lengths = np.linalg.norm(np.diff(solid.vertices[ridges], axis=1), axis=2)
        return np.average(lengths, weights=lengths)

    assert straight_run(after) < 0.7 * straight_run(before)


@pytest.mark.parametrize(
    ("name", "seed", "marker", "released", "within_m"),
    [
        ("glow_anemone", 1, "Light", (0.023, 0.527, -0.01), 0.001),
        ("ore_node", 1, "Loot", (-0.06, 0.62, 0.176), 0.2),
        ("reef_arch", 2, "Scan", (4.62, 0.28, 3.563), 2.0),
    ],
)
def test_marker_is_near_where_the_first_release_had_it(name, seed, marker, released, within_m):
    layout = recipe(name, seed).layout()
    places = {one.name: one.position for one in (*layout.anchors, *layout.sockets)}
    assert np.linalg.norm(np.subtract(places[marker], released)) < within_m


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("sponges", {"kind": "barrel"}),
        ("sponges", {"kind": "vases", "size": 2.5}),
        ("cliff_face", {"size": 18, "age": 1}),
    ],
)
def test_wide_mouths_and_the_largest_cliff_pass_their_gates(name, given):
    findings = checked(AssetSpec("subject", name, 2, given), 0.45)[1]
    assert not [str(finding) for finding in findings if not finding.passed]
