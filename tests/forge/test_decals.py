"""Decals: where they lie, what of the trim sheet they show, and how few triangles they take."""

from itertools import combinations

import numpy as np
import pytest

from hecton.assets import trims
from hecton.assets.model import CELL_UNITS, Cell, RenderMesh
from hecton.forge import toolkit as tk
from hecton.forge.bake.decals import with_decals
from hecton.forge.bake.trims import trim_pixels
from hecton.forge.recipes.workshop import hulls

WHOLE_PAGE, AHEAD = Cell("Atlas00", 0, 0, CELL_UNITS), (0, 0, 1)


def laid(mesh, decals=(), beams=()):
    """The decals' corners, and their pixels on the sheet."""
    count = len(mesh.positions)
    blank = np.zeros((count, 4), np.float32)
    drawn = RenderMesh(
        mesh.positions, mesh.vertex_normals(), blank, blank[:, :2], blank, mesh.faces, np.zeros(len(mesh), int)
    )
    made = with_decals(drawn, decals, beams, 1, WHOLE_PAGE, np.array([True, False]))
    faces = made.faces[made.materials == 1]
    return made.positions[faces], made.uv[faces] * trims.SHEET_PX


def wall(cells=12):
    return tk.sheet(np.dstack([*np.meshgrid(*[np.linspace(-1, 1, cells + 1)] * 2), np.zeros((cells + 1,) * 2)]))


def area(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2].sum() / 2


@pytest.mark.parametrize("seed", range(8))
def test_emblem_on_a_flat_wall_is_two_triangles_however_the_wall_is_cut(seed):
    random = np.random.default_rng(seed)
    at, up = np.r_[random.uniform(-0.3, 0.3, 2), 0], np.r_[random.normal(size=2), 0]
    corners, _ = laid(wall(), [tk.emblem("dial", at, AHEAD, (0.8, 0.5), up)])
    assert len(corners) == 2 and area(corners) == pytest.approx(0.4, rel=1e-3)


def test_emblem_does_not_bridge_a_hole():
    whole = wall()
    pierced = whole.subset(np.abs(whole.centres).max(axis=1) > 1 / 6)
    corners, _ = laid(pierced, [tk.emblem("flange", (0, 0, 0), AHEAD, 0.9)])
    assert area(corners) == pytest.approx(0.81 - 1 / 9, rel=1e-3)


def test_emblem_shows_its_own_square_upright_and_unmirrored():
    corners, pixels = laid(wall(), [tk.emblem("caution", (0, 0, 0), AHEAD, 1.0)])
    expected = trims.EMBLEMS["caution"][:2] + (corners[..., :2] * (1, -1) + 0.5) * trims.EMBLEM_PX
    assert pixels == pytest.approx(expected, abs=0.01)


def test_emblem_that_meets_nothing_draws_nothing():
    assert not len(laid(wall(), [tk.emblem("keys", (0, 0, 3), AHEAD, 1.0)])[0])


def test_unknown_emblem_is_named():
    with pytest.raises(ValueError, match=r"no emblem 'dail'.*dial"):
        tk.emblem("dail", (0, 0, 0), AHEAD, 1.0)


def test_stripe_lies_under_the_bolts_that_cross_it():
    stripe, bolts = (
        laid(wall(), [tk.trim(name, (-1, 0, 0), (1, 0, 0), AHEAD, 0.2)])[0] for name in ("stripe", "bolts")
    )
    assert 0 < stripe[..., 2].max() < bolts[..., 2].min()


def test_each_flat_of_a_socket_shows_the_whole_mating_strip():
    corners, pixels = laid(wall(), beams=[tk.Beam(hulls.mating_face(), None)])
    on_top = (corners[..., 1] > 1).all(axis=1) & (np.abs(corners[..., 0]) < 0.55).all(axis=1)
    (top, tall), (x, y, _), (across, down) = trims.STRIPS["mating"], corners[on_top].T, pixels[on_top].T
    assert on_top.sum() == 2 and across == pytest.approx(512 + x * 1024 / 1.1764, abs=0.5)
    assert down == pytest.approx(top + (hulls.RIM_M - y) / 0.4 * tall, abs=2.5)


def test_nothing_on_the_trim_sheet_overlaps_or_is_blank():
    (wide, _), alpha, boxes = trims.SHEET_PX, trim_pixels()["BaseColor"][..., 3], []
    boxes += [(0, top, wide, tall) for top, tall in trims.STRIPS.values()]
    boxes += [(0, top, wide, 4 * trims.LETTER_PX) for top in trims.INKS.values()]
    boxes += [(left, top, side, side) for left, top, side in trims.EMBLEMS.values()]
    for (x, y, w, h), (a, b, c, d) in combinations(boxes, 2):
        assert x + w <= a or a + c <= x or y + h <= b or b + d <= y
    assert all((alpha[y : y + h, x : x + w] > 127).mean() > 0.02 for x, y, w, h in boxes)
