"""What every built-in recipe must do."""

import re
import zlib
from itertools import combinations

import numpy as np
import pytest

from hecton.assets import rules
from hecton.forge import AssetSpec
from hecton.forge import toolkit as tk
from hecton.forge.geometry.measure import Outline
from hecton.forge.registry import find_recipe, recipe_names
from tests.forge.samples import ROOT, checked

NAMES = recipe_names(built_in_only=True)


def failures(recipe, seed, quality):
    return [str(finding) for finding in checked(AssetSpec("subject", recipe, seed), quality)[1] if not finding.passed]


@pytest.mark.parametrize("name", NAMES)
def test_recipe_is_named_for_its_file_and_documents_its_parameters(name):
    recipe = find_recipe(name)
    assert recipe.name == name and recipe.__doc__
    assert all(field.description for field in recipe.parameters_type.model_fields.values())


@pytest.mark.parametrize("name", ["kelp", "plate_coral", "ore_node"])
def test_recipe_passes_every_gate(name):
    assert not failures(name, zlib.crc32(name.encode()), 0.0)


@pytest.mark.parametrize(("name", "seed"), [("drop_pod", 62), ("pipe_junction", 89), ("salvage_crate", 13)])
def test_seed_with_the_most_fittings_stays_under_its_ceiling(name, seed):
    assert not failures(name, seed, 0.0)


def test_colliders_follow_an_airlock_that_is_hard_to_fit():
    assert not failures("airlock", 10, 10 / 24)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("name", NAMES)
def test_recipe_passes_every_gate_at_any_seed_and_quality(name, seed):
    assert not failures(name, seed, seed / 24)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_six_seeds_differ_in_outline_by_more_than_lod1_may(name):
    kind = find_recipe(name)
    meshes = (
        tk.join(part.source for part in kind(kind.parameters_type(), seed).design(0.0).parts) for seed in range(6)
    )
    shapes = [mesh.positions[mesh.faces] for mesh in meshes]
    assert np.median([Outline(b).overlap(a) for a, b in combinations(shapes, 2)]) < rules.SILHOUETTE[1]


def test_manuals_first_recipe_passes_every_gate(tmp_path):
    manual = (ROOT / "docs" / "forge-recipes.md").read_text(encoding="utf-8")
    (tmp_path / "cobble.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    assert not failures(str(tmp_path / "cobble.py"), 1, 0.0)


def test_open_tile_keeps_its_border_and_its_own_meshes_at_every_lod():
    tile, findings = checked(AssetSpec("tile", str(ROOT / "tests" / "forge" / "tile.py")))
    assert not [str(finding) for finding in findings if not finding.passed]
    meshes = [lod.meshes[0] for lod in tile.asset.lods]
    borders = [{tuple(point) for point in mesh.positions if max(abs(point[[0, 2]])) == 2} for mesh in meshes]
    assert len(borders[0]) == 320 and borders[0] == borders[1] == borders[2]
    assert tile.asset.materials[1].two_sided and [(mesh.materials == 1).sum() for mesh in meshes] == [16, 8, 4]
