import re

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from hecton.forge import toolkit as tk
from tests.forge.samples import ROOT, as_trimesh, lump

LINE = tk.spline([(0, 0, 0), (0, 0, 1)], 9)
GRID = np.dstack(np.meshgrid(np.linspace(0, 1, 21), np.linspace(0, 1, 21), 0))
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
SOLIDS = {
    "box": (lambda: tk.box((1, 2, 3), 0.05, 3), 6),
    "mirrored": (lambda: tk.box((1, 2, 3)).scaled((-1, 1, 1)), 6),
    "bevelled": (lambda: tk.bevelled([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 2), (1, 0, 2), (0, 1, 2)], 0.02, 2), 1),
    "cylinder": (lambda: tk.cylinder(1, 2, 64, 0.05, 2), 2 * np.pi),
    "ring": (lambda: tk.cylinder(1, 1, 64, 0.02, bore_m=0.5), 0.75 * np.pi),
    "lathed backwards": (lambda: tk.revolve([(0, 3), (1, 0), (0, 0)], 64), np.pi),
    "plate": (lambda: tk.extrude(tk.fillet(SQUARE[::-1], 0.03), 0.5, 0.01, 2, [SQUARE / 2]), 0.375),
    "tube": (lambda: tk.sweep(LINE, 0.5, 64), np.pi / 4),
    "spike": (lambda: tk.sweep(LINE, np.linspace(1, 0, 9), 64), np.pi / 3),
    "blade": (lambda: tk.sheet(GRID, 0.1), 0.1 * 0.95**2),
    "union": (lambda: tk.union(tk.box((1, 1, 1)), tk.box((1, 1, 1)).moved((0.5, 0.5, 0.5))), 1.875),
    "drilled": (lambda: tk.difference(tk.box((2, 2, 1)), tk.cylinder(0.5, 2, 64).moved((0, 0, -1))), 4 - np.pi / 4),
    "common": (lambda: tk.intersection(tk.box((1, 1, 1)), tk.box((1, 1, 1)).moved((0.5, 0.5, 0.5))), 0.125),
    "twins": (lambda: tk.mirrored(tk.box((1, 2, 3)).moved((2, 0, 0))), 12),
    "globe": (lambda: tk.globe(4), 4 / 3 * np.pi),
    "subdivided": (lambda: tk.subdivided(tk.box((1, 1, 1)), 2, smooth=False), 1),
}
FIELDS = {
    "ellipsoid": (lambda p: tk.sd_ellipsoid(p, (0, 0, 0), (0.6, 0.3, 0.4)), 4 / 3 * np.pi * 0.072),
    "box": (lambda p: tk.sd_box(p, (0, 0, 0), (1, 0.5, 0.7), 0.02), 0.35),
    "capsule": (lambda p: tk.sd_capsule(p, (0, -0.3, 0), (0, 0.3, 0), 0.3), np.pi * 0.09),
    "torus": (lambda p: tk.sd_torus(p, (0, 0, 0), (1, 1, 0), 0.45, 0.2), 2 * np.pi**2 * 0.45 * 0.04),
}
SOLIDS |= {
    f"field {name}": (lambda field=field: tk.isosurface(field, (-0.7,) * 3, (0.7,) * 3, 0.025), volume)
    for name, (field, volume) in FIELDS.items()
}


@pytest.mark.parametrize("name", SOLIDS)
def test_solid_is_closed_outward_and_of_the_right_volume(name):
    make, volume = SOLIDS[name]
    peer = as_trimesh(make())
    assert peer.is_watertight and peer.is_winding_consistent and peer.area_faces.min() > 1e-9
    assert peer.volume == pytest.approx(volume, rel=0.015)


def test_blade_that_ends_in_tips_is_closed():
    leaf = (GRID - (0.5, 0, 0)) * np.dstack([np.sin(np.pi * GRID[..., 1]).round(9), *np.ones((2, 21, 21))])
    assert as_trimesh(tk.sheet(leaf[::5, ::10], 0.02)).is_watertight


def test_boolean_keeps_surfaces_and_attributes():
    block = tk.box((2, 2, 1)).painted("paint")
    drill = tk.cylinder(0.5, 2, 16).moved((0, 0, -1)).painted("steel")
    mesh = tk.difference(block.tagged(x=block.positions[:, 0]), drill.tagged(x=drill.positions[:, 0]))
    bore = tk.length(mesh.centres * (1, 1, 0)) < 0.499
    assert (np.array(mesh.surface_names)[mesh.surface] == np.where(bore, "steel", "paint")).all()
    assert np.allclose(mesh.attributes["x"], mesh.positions[:, 0], atol=1e-6)


def test_boolean_of_an_open_mesh_names_it():
    with pytest.raises(ValueError, match=r"operand 1 .* not a closed solid"):
        tk.union(tk.box((1, 1, 1)), tk.sheet(GRID))


def test_field_with_no_surface_says_so():
    with pytest.raises(ValueError, match="no surface"):
        tk.isosurface(lambda p: tk.sd_sphere(p, (9, 9, 9), 1), (0, 0, 0), (1, 1, 1), 0.1)


def test_noise_is_continuous_bounded_and_seeded():
    points = np.random.default_rng(0).uniform(-20, 20, (20_000, 3))
    values = tk.noise(points, 1.0, 3)
    assert abs(values.mean()) < 0.02 and 0.25 < values.std() < 0.5 and np.abs(values).max() < 1.6
    assert np.abs(tk.noise(points + 1e-3, 1.0, 3) - values).max() < 0.02
    assert abs(np.corrcoef(values, tk.noise(points, 1.0, 4))[0, 1]) < 0.05
    here, there = tk.cells(points, 1.0), tk.cells(points + 1e-3, 1.0)
    assert np.quantile(np.abs(here.distance - there.distance), 0.999) < 2e-3
    assert (here.value == there.value)[here.border > 0.01].mean() > 0.999


def test_grown_branches_cover_every_node_and_match_single_capsules():
    random = np.random.default_rng(2)
    growth = tk.grow((0, 0, 0), random.uniform((-0.5, 0.3, -0.5), (0.5, 1, 0.5), (150, 3)), 0.06, 0.12)
    runs, radii = growth.branches(), growth.radii(0.01)
    assert len(runs) == len(growth.tips) > 8 and sorted(np.concatenate([run[1:] for run in runs])) == [
        *range(1, len(radii))
    ]
    assert (radii[growth.parents[1:]] >= radii[1:]).all() and growth.distances.max() > 1
    starts, ends = growth.positions[growth.parents[1:]], growth.positions[1:]
    points = tk.spline(random.uniform(0, 0.6, (6, 3)), 2000)
    each = [tk.sd_capsule(points, a, b, r) for a, b, r in zip(starts, ends, radii[1:], strict=True)]
    assert np.allclose(tk.sd_limbs(points, starts, ends, radii[1:], radii[1:], 0.0)[0], np.min(each, axis=0), atol=1e-6)


def test_reaction_diffusion_spreads_into_ridges():
    mesh = lump(0.025)
    pattern = tk.reaction_diffusion(mesh, tk.noise(mesh.positions, 0.1) > 0.4, steps=1500)
    assert 0.25 < (pattern > 0.5).mean() < 0.75 and pattern.std() > 0.15


def test_hull_keeps_its_budget_and_nearly_all_the_volume():
    mesh = lump()
    collider = tk.hull("Body", mesh.positions, 99)
    assert len(collider.faces) <= 99
    assert as_trimesh(tk.Mesh(*collider.mesh())).volume > 0.87 * as_trimesh(mesh).convex_hull.volume


def test_scattered_points_keep_their_distance_on_the_chosen_faces():
    mesh = lump()
    points, normals = tk.scatter(mesh, 30, np.random.default_rng(0), 0.1, mesh.centres[:, 1] > 0.1)
    assert len(points) == 30 and points[:, 1].min() > 0.05 and (tk.dot(normals, points) > 0).all()
    assert np.sort(tk.length(points[:, None] - points), axis=1)[:, 1].min() >= 0.1


def test_trim_strips_do_not_leak_into_each_other():
    trim, along = tk.TrimSheet.standard(), np.linspace(0, 3, 50)
    assert trim.sample("rivets", along, np.full(50, 0.999)).max() == 0
    assert trim.sample("rivets", [0.5, 1.5], [0.5, 0.5]).min() > 0.95 and trim.sample("seam", [0.5], [1.2]) == 0


def test_half_an_outline_is_completed_without_repeating_its_tip():
    assert tk.symmetric([(2, 0), (1, 3)]).tolist() == [[2, 0], [1, 3], [-1, 3], [-2, 0]]
    assert tk.symmetric([(2, 0), (0, 3)]).tolist() == [[2, 0], [0, 3], [-2, 0]]
    assert tk.symmetric([(0, 2), (1, 2)], column=1).tolist() == [[0, 2], [1, 2], [1, -2], [0, -2]]


def test_bearings_run_from_x_toward_z_and_golden_ones_never_line_up():
    expected = [(2, 5, 0), (0, 5, 2), (-2, 5, 0), (0, 5, -2)]
    assert np.allclose(tk.around(tk.bearings(4), radius=2, y=5), expected)
    assert pdist(tk.around(tk.GOLDEN_DEG * np.arange(12))).min() > 0.3


def test_lots_fill_their_range_and_neighbours_differ():
    lots = tk.lot(np.arange(100))
    assert np.abs(np.diff(lots)).min() > 0.35 and np.histogram(lots, 10, (0, 1))[0].min() >= 8


def test_directions_are_spread_all_round():
    ways = tk.spread(40, np.random.default_rng(0), jitter=0)
    assert np.allclose(tk.length(ways), 1) and pdist(ways).min() > 0.4 and tk.length(ways.mean(axis=0)) < 0.02


def test_walk_begins_at_its_start():
    assert tk.walked((1, 1, 1), np.eye(3)).tolist() == [[1, 1, 1], [1, 2, 1], [1, 2, 2]]


def test_manual_covers_the_toolkit():
    words = set(re.findall(r"\w+", (ROOT / "docs" / "forge-recipes.md").read_text(encoding="utf-8")))
    assert set(tk.__all__) - words <= {"Array"}


def test_infill_closes_a_crevice_and_leaves_the_outside_where_it_was():
    balls = tk.isosurface(
        lambda p: np.minimum(tk.length(p - (0.9, 0, 0)), tk.length(p + np.array([0.9, 0, 0]))) - 1,
        (-2.1, -1.2, -1.2),
        (2.1, 1.2, 1.2),
        0.1,
    )
    filled = tk.infilled(balls, 30)
    waist, wider = (tk.length(one.positions[np.abs(one.positions[:, 0]) < 0.1]).min() for one in (balls, filled))
    assert wider > waist + 0.08 and as_trimesh(filled).is_volume
    assert filled.bounds == pytest.approx(balls.bounds, abs=0.005)
