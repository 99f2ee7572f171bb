import numpy as np
import pytest

from hecton.ai.persistence import pack_world
from hecton.data.container import unpack_container
from hecton.data.entities import HOT_ENTITIES, SECTOR_M
from hecton.data.maintenance import SWEEP
from hecton.data.snapshots import Snapshot
from hecton.files import InputError
from tests.data.fuzzing import mutated
from tests.data.worlds import small_world, world_from


def saved(world):
    return unpack_container(pack_world(world._arena), "world", {"save": 1})


def test_loaded_and_rolled_back_worlds_continue_as_the_unbroken_one():
    world = small_world()
    world.step(200)
    loaded, snapshot = world_from(saved(world)), Snapshot(world._arena)
    world.step(300)
    unbroken = world.state_hash()
    snapshot.restore(world._arena)
    for other in (world, loaded):
        assert other.state_hash() != unbroken
        other.step(300)
        assert other.state_hash() == unbroken


def test_creatures_cross_sectors_10_000_km_out():
    corner = 39_062 * SECTOR_M
    world = small_world((corner - 16, -14, corner - 24))
    world.step(900)
    local = world._arena.view(HOT_ENTITIES)["position"]["local"]
    assert world._arena.view(SWEEP)[0]["wrapped"] > 0
    assert np.all((local > -1) & (local < SECTOR_M + 1))


def test_world_with_a_good_checksum_and_wild_contents_is_refused_or_runs():
    """Under NUMBA_BOUNDSCHECK=1, an index that the checks let through raises IndexError."""
    world, random, outcomes = small_world(), np.random.default_rng(3), set()
    world.step(100)
    world.spawn("grazer", (20, 14, 20))
    container = saved(world)
    for _ in range(300):
        try:
            world_from(mutated(container, random)).step(20)
            outcomes.add("ran")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"ran", "refused"}


def test_matrices_agree_with_the_published_poses():
    world = small_world((5e6, 0.0, 0.0))
    world.step(50)
    (ids, matrices), creatures = world.transforms(), world.creatures()
    assert ids.tolist() == creatures["id"].tolist() != []
    assert np.allclose(matrices[:, 3, :3], creatures["position"], atol=1e-4)
    assert np.allclose(matrices[:, 2, :3], creatures["heading"], atol=1e-4)


def test_save_that_starves_a_scratch_buffer_is_refused():
    world = small_world()
    world._arena.dimensions["route_trail"] = 1
    with pytest.raises(InputError, match="impossible"):
        world_from(saved(world))
