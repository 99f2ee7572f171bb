import numpy as np

import hecton
from tests.ai import tank
from tests.ai.swarm.reference import norm


def schooled(fish):
    world = tank.world(fish=fish, quality=1.0, seed=3)
    world.set_school(0, (80, 16, 50), 500, 4)
    world.step(30)
    return world


def test_fish_change_no_truth_and_a_save_chooses_its_own(tmp_path):
    worlds = [schooled(0), schooled(300), schooled(5000)]
    assert [len(world.fish()) for world in worlds] == [0, 300, 500]
    worlds[1].save(tmp_path / "a.hsave")
    worlds += [hecton.World.load(tmp_path / "a.hsave"), hecton.World.load(tmp_path / "a.hsave", fish=64)]
    worlds[2].set_camera((0, 0, 0))
    for world in worlds:
        world.spawn("stalker", (90, 16, 50))
        world.step(300)
    assert len({world.state_hash() for world in worlds}) == 1
    assert len(worlds[3].fish()) == 0 and 0 < len(worlds[4].fish()) <= 64


def test_fish_follow_the_origin_even_while_they_rest():
    world = schooled(500)
    world.set_camera((0, 0, 0), (0, 0, -1))
    before = world.fish()["position"]
    world.move_origin((1000, 0, -500))
    world.step()
    assert norm(world.fish()["position"] + (1000, 0, -500) - before).max() < 0.2


def test_fish_make_way_for_a_diver():
    world = schooled(500)
    diver = world.schools()[0]["centre"]
    crowd = (norm(world.fish()["position"] - diver) < 2).sum()
    for _ in range(20):
        world.set_target(0, diver, lamp=1.0)
        world.step(3)
    assert crowd > 40 and (norm(world.fish()["position"] - diver) < 2).sum() < crowd / 10
    assert np.any(world.fish()["state"] & hecton.FishFlags.FLEEING)
