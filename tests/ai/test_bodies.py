"""Creatures take up room: they keep out of one another, and under the surface."""

import numpy as np
import pytest

import hecton
from hecton.ai.cognition.species_file import BUILT_IN
from tests.ai.director.test_any_game import sea


def pack_round_a_swimmer(seed, species=None, **options):
    """The positions of six stalkers on each tick of a minute's hunt, for a diver just under the surface."""
    world, places = hecton.World(sea(), species, seed=seed, **options), []
    world.set_water(0, 45, 35)
    world.set_target(0, (80, -1, 80), lamp=1)
    for number in range(6):
        world.spawn("stalker", (100 + 2 * number, -12, 100))
    for tick in range(1800):
        if tick % 15 == 0:
            world.stimulate("acoustic", (80, -1, 80), 0.8, target=0)
        world.step()
        places.append(world.creatures()["position"][:6])
    assert (world.events()["kind"] == hecton.EventKind.STRIKE).any()
    return np.array(places)


@pytest.mark.parametrize("seed", range(4))
def test_a_pack_neither_overlaps_nor_leaves_the_water(seed):
    places = pack_round_a_swimmer(seed)
    apart = np.linalg.norm(places[:, :, None] - places[:, None], axis=-1) + 99 * np.eye(6)
    assert (apart.min(axis=(1, 2)) < 1.4).mean() < 0.005
    assert -1.5 < places[..., 1].max() <= -0.7 + 1e-3


def test_a_species_may_breach(tmp_path):
    (tmp_path / "s.toml").write_text(BUILT_IN.read_text().replace("tokens = 4", "breaches = true"))
    assert pack_round_a_swimmer(0, tmp_path / "s.toml")[..., 1].max() > -0.5


def test_creatures_placed_on_one_spot_in_the_air_come_down_and_apart():
    world = hecton.World(sea())
    world.set_water(0, 45, 35)
    for _ in range(5):
        world.spawn("grazer", (80, 6, 80))
    world.step(300)
    places = world.creatures()["position"]
    assert places[:, 1].max() < -0.69
    assert (np.linalg.norm(places[:, None] - places, axis=-1) + 99 * np.eye(5)).min() > 1.4
