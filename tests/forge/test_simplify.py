from dataclasses import replace

import numpy as np
import pytest
import trimesh

from hecton.forge import toolkit as tk
from hecton.forge.geometry import charts, topology
from hecton.forge.geometry.cores import using_cores
from hecton.forge.geometry.measure import deviation
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.repair import handle_count, right_side_out, with_fewer_handles, without_needles
from hecton.forge.geometry.simplify import simplify
from hecton.forge.levels import without_dear_pieces
from tests.forge.samples import as_trimesh, lump


def ground(side=31):
    x, z = np.meshgrid(np.linspace(0, 1, side), np.linspace(1, 0, side))
    flat = np.dstack([x, 0 * x, z])
    return tk.sheet(flat + np.dstack([0 * x, 0.05 * tk.noise(flat, 0.4), 0 * x]))


@pytest.mark.parametrize("target", [2000, 300, 40])
def test_solid_reaches_its_target_closed_and_unflipped(target):
    source = replace(lump(), normals=None)
    mesh, estimate = tk.simplify(source, target)
    peer = as_trimesh(mesh)
    assert target - 2 <= len(mesh) <= target
    assert peer.is_watertight and peer.is_winding_consistent and peer.euler_number == 2
    assert (tk.dot(peer.face_normals, mesh.centres) > 0).all()
    assert estimate < deviation(mesh, source) < 8 * estimate


def test_seamed_mesh_stays_closed_and_unstretched():
    mesh = tk.simplify(replace(lump(), normals=None), 3000)[0]
    uv, islands = charts.flatten(mesh, 0.15)
    small = tk.simplify(replace(mesh, uv=uv + 10 * islands[:, None, None]), 1000, stretch_limit=0.22)[0]
    assert len(small) <= 1000 and as_trimesh(small).is_watertight
    assert np.ptp(small.uv, axis=1).max() < 2, "a triangle spans two islands"
    assert small.areas[charts.stretches(small.positions[small.faces], small.uv) < 0.25].sum() > 0.98 * small.areas.sum()


def test_hard_edges_and_corners_survive():
    cube = tk.subdivided(tk.box((1, 1, 1)), 3, smooth=False).shaded(45)
    small = tk.simplify(cube, 12)[0]
    assert len(small) == 12 and np.allclose(np.abs(small.positions), 0.5)
    assert np.allclose(small.normals, as_trimesh(small).face_normals[:, None], atol=1e-6)


def test_surface_border_keeps_its_line():
    mesh = replace(ground(), uv=None)
    small = tk.simplify(mesh.painted("sand", mesh.centres[:, 0] > 0.5), 100)[0]
    x = small.positions[small.faces, 0]
    assert len(small) <= 100 and x[small.surface == 1].min() > 0.4999 and x[small.surface == 0].max() < 0.5001


def test_pinned_border_is_bit_identical():
    mesh = replace(ground(), uv=None).scaled(3.7)
    rim = np.maximum(np.abs(mesh.attributes["across"]), np.abs(2 * mesh.attributes["along"] - 1)) > 0.999
    small = tk.simplify(mesh.tagged(pinned=rim), 200)[0]
    assert len(small) <= 200 and set(map(tuple, mesh.positions[rim])) <= set(map(tuple, small.positions))


def test_loops_are_kept_where_skin_weights_change():
    tube = replace(tk.sweep(tk.spline([(0, 0, 0), (0, 0, 2)], 81), 0.1, 12), uv=None)

    def at_the_joint(mesh):
        return (np.abs(tk.simplify(mesh, 200)[0].positions[:, 2] - 1) < 0.2).sum()

    skinned = tk.skin_along(tube, tube.positions[:, 2], {"upper": 0.9, "lower": 1.1})
    weights = tk.simplify(skinned, 200)[0].attributes
    assert at_the_joint(skinned) > at_the_joint(tube) + 12
    assert np.allclose(weights["bone:upper"] + weights["bone:lower"], 1, atol=1e-5)


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_scale_does_not_change_the_error(scale):
    mesh = replace(lump(), normals=None)
    assert tk.simplify(mesh.scaled(scale), 500)[1] / scale == pytest.approx(tk.simplify(mesh, 500)[1], rel=0.2)


def test_tunnels_that_stall_collapses_are_closed():
    holes = [tk.circle(8, 0.03) + np.array([x, y]) / 5 for x in range(-2, 3) for y in range(-2, 3)]
    stalled = tk.simplify(tk.extrude(tk.circle(16, 0.8), 0.1, holes=holes), 60)[0]
    assert len(stalled) > 60 and handle_count(stalled) == 25
    mended = with_fewer_handles(stalled, 25)
    assert as_trimesh(mended).is_watertight and mended.pieces().max() == 0 and handle_count(mended) < 5
    assert len(tk.simplify(mended, 60)[0]) < len(stalled) / 2


def test_edge_shared_by_three_faces_is_tangled():
    twins = topology.edge_twins(np.array([(0, 1, 2), (1, 0, 3), (1, 0, 4)]))
    assert (twins[[0, 3, 6]] == topology.TANGLED).all() and (twins[[1, 2]] == topology.BORDER).all()


def test_piece_that_has_turned_inside_out_is_turned_back():
    sound = lump(0.15)
    mended = right_side_out(sound + sound.moved((3, 0, 0)).flipped())
    volumes = [piece.volume for piece in as_trimesh(mended).split()]
    assert volumes == pytest.approx([as_trimesh(sound).volume] * 2)


def test_thin_rings_give_way_when_a_level_is_over_its_ceiling():
    body, ring = (
        tk.Mesh(shape.vertices, shape.faces)
        for shape in (trimesh.creation.icosphere(1), trimesh.creation.torus(1.0, 0.005, 8, 4))
    )
    mesh = tk.join([ring.moved((0, 0, 2)), body, ring.moved((0, 0, 3))])
    assert len(without_dear_pieces(mesh, len(mesh) - 1)) == len(body) + len(ring)
    assert without_dear_pieces(mesh, len(body)).areas.sum() == pytest.approx(body.areas.sum())
    assert without_dear_pieces(mesh, len(body) - 1) is mesh


def test_huge_mesh_is_simplified_in_slabs_alike_on_any_number_of_cores(monkeypatch):
    ball = trimesh.creation.icosphere(5)
    mesh, results = Mesh(ball.vertices, ball.faces), []
    whole = deviation(simplify(mesh, 400)[0], mesh)
    monkeypatch.setattr("hecton.forge.geometry.simplify._SLAB_TRIANGLES", 5000)
    for cores in (1, 3):
        with using_cores(cores):
            results.append(simplify(mesh, 400)[0])
    assert np.array_equal(*(one.positions[one.faces] for one in results)) and len(results[0]) == 400
    assert trimesh.Trimesh(results[0].positions, results[0].faces).is_volume
    assert whole != deviation(results[0], mesh) < 1.3 * whole


def test_triangle_shrunk_to_a_speck_is_closed_and_the_solid_stays_whole():
    ball = trimesh.creation.icosphere(2)
    positions, speck = np.array(ball.vertices), ball.faces[7]
    positions[speck] = tk.mix(positions[speck].mean(axis=0), positions[speck], 1e-9)
    pinched = Mesh(positions, np.array(ball.faces))
    mended = without_needles(pinched, 1e-9)
    assert (pinched.areas < 1e-9).sum() == 4 and len(mended) == len(pinched) - 4 and mended.areas.min() > 1e-3
    solid = trimesh.Trimesh(mended.positions, mended.faces, process=False)
    assert solid.is_volume and solid.euler_number == 2 and solid.volume == pytest.approx(as_trimesh(pinched).volume)


def test_speck_whose_shortest_edge_cannot_close_is_closed_by_another():
    ball = trimesh.creation.icosphere(2)
    positions, (a, b, c), tip = np.array(ball.vertices), ball.faces[7], len(ball.vertices)
    positions[b] = tk.mix(positions[a], positions[b], 1e-5)
    positions = np.vstack([positions, positions[a] + 1e-4 * (positions[c] - positions[a]) + 1e-5 * positions[a]])
    # Three triangles meet at the tip, so closing the edge from a to b would fold two of them together.
    tented = Mesh(positions, np.vstack([np.delete(ball.faces, 7, axis=0), [(a, b, tip), (b, c, tip), (c, a, tip)]]))
    mended = without_needles(tented, 1e-9)
    assert tented.areas.min() < 1e-9 < mended.areas.min()
    solid = trimesh.Trimesh(mended.positions, mended.faces, process=False)
    assert solid.is_volume and solid.euler_number == 2
