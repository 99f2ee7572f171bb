"""Cards: where they stand, what of the trim sheet they show, and that nothing solid is made of them."""

import numpy as np
import pytest

from hecton.assets import trims
from hecton.assets.arrays import area_vectors
from hecton.forge import toolkit as tk
from hecton.forge.bake.decals import back_to_back
from hecton.forge.bake.trims import trim_pixels
from hecton.forge.geometry.tangents import corner_tangents
from hecton.forge.recipes.stone.thickets import SUNLIT, mossy_edges, thickets
from hecton.forge.registry import find_recipe

UP, AHEAD = np.array([[0.0, 1.0, 0.0]]), np.array([[0.0, 0.0, 1.0]])


def seen(beam):
    """Its corners, and their pixels on the sheet."""
    return beam.mesh.positions[beam.mesh.faces], beam.mesh.uv * trims.SHEET_PX


def test_sprig_stands_on_its_root_and_shows_its_picture_upright_from_both_sides():
    beam = tk.sprigs("fan", np.array([[3.0, 0.0, 0.0]]), 2 * UP, AHEAD, UP)
    (corners, pixels), (left, top, side) = seen(beam), trims.EMBLEMS["fan"]
    assert pixels == pytest.approx((left, top) + side * ((2, 2) - corners[..., :2]) * (-0.5, 0.5), abs=1.01)
    assert sorted(area_vectors(beam.mesh.positions, beam.mesh.faces)[:, 2]) == [-4, -4, 4, 4]


def test_card_that_is_lit_along_its_own_plane_still_has_tangents():
    tangents = corner_tangents(tk.sprigs("turf", 0 * UP, UP, AHEAD, UP).mesh)
    assert tk.length(tangents[..., :3]) == pytest.approx(1, abs=1e-4)


def test_fringe_hangs_from_its_edge_with_square_texels():
    corners, pixels = seen(tk.fringe("rusticles", np.array([[(0.0, 5, 0), (1, 5, 0), (3, 5, 0)]]), -0.5 * UP, AHEAD))
    top, tall = trims.STRIPS["rusticles"]
    assert pixels[..., 1] == pytest.approx(top + 2 * tall * (5 - corners[..., 1]), abs=2.01)
    assert pixels[..., 0] - pixels[..., 0].min() == pytest.approx(2 * tall * corners[..., 0])


def test_cushion_is_a_mound_whose_rim_lies_on_a_curved_surface():
    ball = tk.globe(4)
    seats = tk.unit(np.random.default_rng(1).normal(size=(9, 3)))
    mesh = tk.cushions("cups", seats, seats, np.full(9, 0.8), ball).mesh
    radii = np.sort(tk.length(mesh.positions[mesh.faces]), axis=1)
    assert radii == pytest.approx(np.tile([1, 1, 1.2], (54, 1)), abs=0.002)
    assert (tk.dot(area_vectors(mesh.positions, mesh.faces), mesh.centres) > 0).all()


@pytest.mark.parametrize("name", [name for name, (_, top, _) in trims.EMBLEMS.items() if top >= 2048])
def test_no_sprig_is_cut_off_by_the_top_or_the_sides_of_its_card(name):
    left, top, side = trims.EMBLEMS[name]
    solid = trim_pixels()["BaseColor"][top : top + side, left : left + side, 3] > 127
    assert solid.mean() > 0.05 and not (solid[0].any() or solid[:, 0].any() or solid[:, -1].any())


def test_nothing_to_grow_on_gives_no_triangles():
    none = np.zeros((0, 3))
    beams = [tk.sprigs("turf", none, none, none, none), tk.fringe("moss", np.zeros((0, 2, 3)), UP, UP)]
    beams.append(tk.cushions("cups", none, none, np.zeros(0), tk.globe(1)))
    assert [len(beam.mesh) for beam in beams] == [0, 0, 0]


def test_a_misspelt_sprig_is_refused_with_the_nearest_name():
    with pytest.raises(ValueError, match="dulse"):
        tk.sprigs("dulce", 0 * UP, UP, AHEAD, UP)


def test_only_the_two_sided_cards_are_told_from_the_solid_that_they_grow_on():
    block, random = tk.box((4, 2, 4)).moved((0, 1, 0)), np.random.default_rng(2)
    beams = thickets(block, block.centres[:, 1] == 2, SUNLIT, 60, 0.5, random)
    beams += mossy_edges(block, np.ones(len(block)), 4, 0.2, random)
    whole = tk.join([block, *(beam.mesh for beam in beams)])
    assert len(block) + 100 < len(whole) <= len(block) + 4 * 64
    assert (back_to_back(whole.positions[whole.faces]) == (np.arange(len(whole)) >= len(block))).all()


def test_colliders_are_not_fitted_to_weed():
    kind = find_recipe("corridor")
    clean, fouled = (kind(kind.parameters_type(age=age, damage=0), 1) for age in (0.0, 1.0))
    bare, weedy = (sum(len(beam.mesh) for beam in one.design(0.0).beams) for one in (clean, fouled))
    assert weedy > bare
    assert len(fouled.solid()) == len(clean.solid())
