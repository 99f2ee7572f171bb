import os
from dataclasses import replace

import numpy as np
import pytest
import trimesh
import uvunwrap
from scipy.spatial import KDTree

from hecton.forge import toolkit as tk
from hecton.forge.bake.baker import Canvas, Source
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.charts import flatten, stretches
from hecton.forge.geometry.packing import Sheet
from hecton.forge.geometry.raster import rasterise
from hecton.forge.geometry.rays import cast_rays, nearest_points
from hecton.forge.geometry.tangents import corner_tangents
from tests.forge.samples import lump


def test_tree_agrees_with_brute_force():
    random = np.random.default_rng(1)
    corners = (random.normal(0, 1, (300, 1, 3)) + random.normal(0, 0.3, (300, 3, 3))).astype(np.float32).astype(float)
    tree = build_bvh(corners.reshape(-1, 3), np.arange(900).reshape(-1, 3))
    origins, directions = random.normal(0, 1, (100, 3)), tk.unit(random.normal(0, 1, (100, 3)))
    hits, nearest = cast_rays(tree, origins, directions)[1], nearest_points(tree, origins)[1]
    for origin, direction, hit, near in zip(origins, directions, hits, nearest, strict=True):
        a, b, c = corners.transpose(1, 0, 2)
        system = np.dstack([b - a, c - a, -np.tile(direction, (300, 1))])
        u, v, t = np.linalg.solve(system, (origin - a)[..., None])[..., 0].T
        assert hit == pytest.approx(t[(u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0)].min(initial=np.inf), abs=1e-4)
        closest = trimesh.triangles.closest_point(corners, np.tile(origin, (300, 1)))
        assert near == pytest.approx(tk.length(closest - origin).min(), abs=1e-5)


def test_identical_triangles_do_not_overflow_the_tree():
    tree = build_bvh(np.eye(3), np.tile([0, 1, 2], (5000, 1)))
    assert cast_rays(tree, np.zeros((1, 3)), tk.unit(np.ones((1, 3))))[1] == pytest.approx(3**-0.5)


@pytest.mark.parametrize("gap", [8, 16])
def test_packed_islands_keep_their_gap_and_leave_the_held_corner(gap):
    bolts = tk.ring_of(tk.cylinder(0.03, 0.05, 12, 0.005), 12, 0.8)
    mesh = tk.simplify(replace(lump(), normals=None), 800)[0] + bolts + tk.cylinder(1, 0.1, 32, bore_m=0.9)
    uv, islands = flatten(mesh, 0.15)
    sheet = Sheet(512, gap)
    sheet.hold_corner(0.25)
    pixels = sheet.place(mesh.faces, uv, islands)
    owner, overlaps = rasterise(pixels, 512)
    filled, labels = np.argwhere(owner >= 0), islands[owner[owner >= 0]]
    assert overlaps == 0 and (owner[384:, 384:] < 0).all()
    assert mesh.areas[stretches(mesh.positions[mesh.faces], pixels * (1, -1)) <= 0.15].sum() > 0.98 * mesh.areas.sum()
    for label in np.unique(labels):
        assert KDTree(filled[labels == label]).query(filled[labels != label], distance_upper_bound=gap)[0].min() >= gap


@pytest.mark.parametrize("panics", [1, 41])
def test_unwrap_survives_a_panic_in_its_library(monkeypatch, capfd, panics):
    generate, failures = uvunwrap.generate, [type("PanicException", (BaseException,), {})()] * panics

    def panicking(*arguments, **options):
        if failures:
            os.write(2, b"thread panicked")
            raise failures.pop()
        return generate(*arguments, **options)

    monkeypatch.setattr(uvunwrap, "generate", panicking)
    mesh = tk.simplify(replace(lump(), normals=None), 800)[0]
    uv, islands = flatten(mesh, 0.15)
    assert not failures and np.isfinite(uv).all() and islands.max() < 60
    assert np.array_equal(uv, flatten(mesh, 0.15)[0]) == (panics == 1)
    os.write(2, b"heard")
    assert capfd.readouterr().err == "heard"


def baked(low, source, painter, reach=0.1, occlusion_m=50.0):
    """The mesh as unwrapped, its canvas, and all that the painter was shown."""
    shown = []
    source, low = source.shaded(30), low.shaded(30)
    low = replace(low, uv=Sheet(256, 8).place(low.faces, *flatten(low, 0.15)))
    surface = tk.Surface(lambda texels: shown.append(texels) or painter(texels))
    canvas, tree = Canvas(256), build_bvh(source.positions, source.faces)
    canvas.bake(
        Source(source, tree, [surface], 0.05, occlusion_m, 4, ["limestone"]),
        low,
        corner_tangents(low),
        0 * low.surface,
        reach,
    )
    keys = ("position", "normal", "occlusion", "curvature", "thickness")
    return low, canvas, {key: np.concatenate([getattr(batch, key) for batch in shown]) for key in keys}


def mapped_normals(low, canvas):
    """What a shader would compute at each face's centre."""
    local = canvas.at(low.uv.mean(axis=1))[:, 3:6] * 2 - 1
    normal, tangent = low.normals.mean(axis=1), corner_tangents(low).mean(axis=1)
    bitangent = np.cross(normal, tangent[:, :3]) * tangent[:, 3:]
    return tk.unit(tangent[:, :3] * local[:, :1] + bitangent * local[:, 1:2] + normal * local[:, 2:])


def square(side=9, size=2.0):
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, side), np.linspace(0.5, -0.5, side))
    return tk.sheet(size * np.dstack([x, 0 * x, z]))


def test_normal_map_restores_the_source_on_a_faceted_mesh():
    ball = tk.isosurface(lambda p: tk.sd_sphere(p, (0, 0, 0), 0.5), (-0.6,) * 3, (0.6,) * 3, 0.03)
    low, canvas, _ = baked(
        tk.simplify(replace(ball, normals=None), 60)[0].shaded(1), ball, lambda t: tk.Paint("#808080")
    )
    face, distance, _ = cast_rays(build_bvh(ball.positions, ball.faces), 0 * low.centres, tk.unit(low.centres))
    assert (face >= 0).all() and np.allclose(distance, 0.5, atol=0.01)
    assert tk.dot(mapped_normals(low, canvas), tk.unit(low.centres)).min() > 0.997


def test_painted_height_tilts_the_normal_downhill():
    def ramp(t):
        return tk.Paint("#808080", height=0.5 * t.position[:, 0] - 0.2 * t.position[:, 2])

    low, canvas, _ = baked(square(), square(), ramp)
    assert np.allclose(mapped_normals(low, canvas), tk.unit((-0.5, 1, 0.2)), atol=0.02)


def test_occlusion_under_a_ball_matches_the_closed_form():
    ball = tk.isosurface(lambda p: tk.sd_sphere(p, (0, 0.6, 0), 0.5), (-0.6, 0, -0.6), (0.6, 1.2, 0.6), 0.04)
    _, _, seen = baked(square(), square() + ball, lambda t: tk.Paint("#808080"), reach=0.01)
    distance = tk.length(seen["position"] - (0, 0.6, 0))
    assert np.abs(seen["occlusion"] - (1 - 0.25 * 0.6 / distance**3)).mean() < 0.015


def test_edges_are_felt_across_seams_and_thickness_is_measured():
    slab = tk.box((1, 0.3, 1), 0.01)
    _, _, seen = baked(slab, slab, lambda t: tk.Paint("#808080"))
    top, reach = seen["normal"][:, 1] > 0.99, np.abs(seen["position"][:, [0, 2]]).max(axis=1)
    assert np.abs(seen["curvature"][top & (reach < 0.4)]).max() < 0.01
    assert np.median(seen["curvature"][top & (reach > 0.48)]) > 0.4
    assert np.allclose(seen["thickness"][top & (reach < 0.3)], 0.3, atol=0.015)


def test_label_reads_left_to_right_and_upright():
    letter = tk.label("L", (0, 0, 0), (0, 1, 0), 1.0, up=(0, 0, -1))
    inked = []
    baked(square(), square(), lambda t: inked.append(t.position[letter.mask(t) > 0.5]) or tk.Paint("#808080"))
    x, _, z = np.concatenate(inked).T
    assert np.ptp(z) == pytest.approx(1.0, abs=0.05)
    assert x[z < 0].max() < 0 < x[z > 0.4].max()
