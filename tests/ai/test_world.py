import numpy as np
import pytest

import hecton
from hecton import TARGET_PARTY, Action, EventKind, InputError, Intent
from hecton.ai.commands import COMMAND_KINDS, Command
from hecton.ai.integrity import world_is_sound
from hecton.ai.navigation import Door, Features
from hecton.data.entities import HOT_ENTITIES
from hecton.data.records import rows
from hecton.kernel import offline
from hecton.kernel.allocations import allocation_count
from tests.ai import tank
from tests.ai.tank import of


def busy(seed=0, **options):
    world = tank.world(seed=seed, **options)
    for species, x in (("stalker", 70), ("grazer", 90), ("den_eel", 84)):
        world.spawn(species, (x, 12, 56))
    world.set_school(0, (75, 14, 60), 300, 3)
    world.set_target(0, (80, 16, 50), lamp=1)
    return world


def hash_after(world, *steps):
    for ticks in steps:
        world.step(ticks)
    return world.state_hash()


def test_the_seed_alone_decides_and_step_sizes_do_not():
    assert hash_after(busy(1), 900) == hash_after(busy(1), 1, 449, 450) != hash_after(busy(2), 900)


def test_a_tick_allocates_nothing_and_the_counter_would_notice():
    world, wasteful = busy(), offline(lambda count: np.zeros(count).sum())
    world.step()
    before = allocation_count()
    world.step(3000)
    assert allocation_count() == before
    wasteful(3)
    assert allocation_count() > before


def test_a_save_goes_on_as_the_unbroken_run_does(tmp_path):
    world = busy()
    world.step(500)
    world.stimulate("blood", (70, 12, 50))
    world.save(tmp_path / "world.hsave")
    loaded = hecton.World.load(tmp_path / "world.hsave")
    assert loaded.creatures().tobytes() == world.creatures().tobytes()
    assert hash_after(loaded, 900) == hash_after(world, 900)


def test_an_attack_is_published_in_order_and_lands_once_when_confirmed():
    world = tank.world()
    eel = tank.place(world, "den_eel", (80, 16, 54))
    world.set_target(0, (80, 16, 50))
    world.confirm_hit(eel, 0, 0.5)
    actions = [Action.NONE]
    while actions[-1] != Action.RECOVERY:
        world.step()
        assert world.tick < 900
        actions.append(tank.view(world, eel)["action"])
        if actions[-1] == Action.STRIKE:
            world.confirm_hit(eel, 1, 0.7)
            world.confirm_hit(eel, 0, 0.2)
    assert list(dict.fromkeys(actions)) == list(Action)
    (damage,) = of(world.events(), EventKind.DAMAGE)
    assert (damage["party"], damage["value"]) == (TARGET_PARTY, np.float32(0.2))


def test_a_removed_target_is_no_longer_attacked():
    strikes = []
    for removed in (False, True):
        world = tank.world()
        world.spawn("stalker", (70, 14, 56))
        tank.bait(world, 3, noise=1.0, lamp=1)
        if removed:
            world.remove_target(0)
        world.step(60 * tank.SECOND)
        strikes.append(len(of(world.events(), EventKind.STRIKE)))
    assert strikes[0] > 0 and strikes[1] == 0


def test_the_host_can_own_motion_and_force_an_intent():
    world = tank.world()
    grazer = tank.place(world, "grazer", (80, 16, 50))
    world.own_motion(grazer)
    world.force_intent(grazer, "investigate", (100, 16, 50))
    world.step(30)
    view = tank.view(world, grazer)
    assert (view["intent"], view["position"].tolist()) == (Intent.INVESTIGATE, [80, 16, 50])
    assert view["desired_velocity"][0] > 0.5
    world.set_pose(grazer, (80.1, 16, 50), (2, 0, 0))
    world.step()
    view = tank.view(world, grazer)
    assert view["previous_position"] == pytest.approx([80, 16, 50])
    assert (view["speed_m_s"], view["heading"].tolist()) == (pytest.approx(3, abs=1e-3), [1, 0, 0])
    world.force_intent(grazer, None)
    world.step(30)
    assert tank.view(world, grazer)["intent"] != Intent.INVESTIGATE


def test_a_creature_swims_round_a_wall_and_waits_for_a_door():
    solid = np.zeros((60, 12, 40), bool)
    solid[28:32, :, 8:] = True
    level = hecton.Level.from_voxels(solid, features=Features(doors=[Door("gate", (28, 0, 0), (31.9, 12, 8))]))
    world = hecton.World(level)
    grazer = tank.place(world, "grazer", (10, 6, 30))
    world.force_intent(grazer, "attack", (50, 6, 30))
    world.step(600)
    assert tank.view(world, grazer)["position"][0] < 28
    world.set_door(0, True)
    level.set_door("gate", True)
    for _ in range(900):
        world.step()
        assert level.fits(tank.view(world, grazer)["position"], 0.69)
    assert tank.view(world, grazer)["position"][0] > 40


def test_the_host_can_ask_for_a_path():
    world = tank.world()
    world.request_path(3, (54, 16, 125), (70, 16, 125), 0.5)
    assert not len(world.requested_path(3)[1])
    world.step(90)
    status, waypoints = world.requested_path(3)
    assert status in (hecton.PathState.FOUND, hecton.PathState.SHED)
    assert waypoints[-1].tolist() == [70, 16, 125]
    corners = [(54, 16, 125), *waypoints]
    assert all(tank.level().segment_clear(a, b, 0.5) for a, b in zip(corners, waypoints, strict=False))


def test_positions_stay_exact_far_from_the_origin():
    far = 1e7
    solid = np.zeros((64, 16, 64), bool)
    world = hecton.World(hecton.Level.from_voxels(solid, origin=(far, 0, far)))
    world.move_origin((far + 0.25, 0, far))
    grazer = tank.place(world, "grazer", (10.001, 8, 20.002))
    assert tank.view(world, grazer)["position"] == pytest.approx([10.001, 8, 20.002], abs=1e-4)
    world.move_origin((far, 0, far + 10))
    world.step()
    assert tank.view(world, grazer)["position"] == pytest.approx([10.251, 8, 10.002], abs=1e-4)


def test_each_of_several_targets_is_warned_for_itself():
    world = tank.world()
    tank.place(world, "den_eel", (20, 16, 24))
    world.set_target(0, (140, 16, 140))
    world.set_target(2, (20, 16, 20), radius_m=1)
    world.step(900)
    assert set(of(world.events(), EventKind.STRIKE)["party"]) == {TARGET_PARTY + 2}


def test_a_killed_creature_sinks_goes_and_its_id_is_never_used_again():
    world = tank.world(creatures=1)
    first = tank.place(world, "grazer", (80, 16, 50))
    world.wound(first, 1.0, (79, 16, 50))
    world.step(300)
    assert tank.view(world, first)["position"][1] < 14
    world.step(3400)
    assert tank.place(world, "grazer", (80, 16, 50)) != first
    with pytest.raises(InputError, match="gone"):
        world.wound(first, 0.1, (0, 0, 0))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w.set_target(0, (float("nan"), 0, 0)), "finite"),
        (lambda w: w.set_target(4, (0, 0, 0)), r"raise World\(targets="),
        (lambda w: w.set_vitals(0, health=float("inf")), "not finite"),
        (lambda w: w.stimulate("smell", (0, 0, 0)), "not a kind of sense"),
        (lambda w: w.spawn("stalkr", (0, 0, 0)), "did you mean 'stalker'"),
        (lambda w: w.set_door(0, True), "out of range"),
        (lambda w: w.despawn(77), "gone"),
        (lambda w: w.submit(rows(Command, kind=999)), "does not exist"),
    ],
)
def test_a_refused_command_changes_nothing(call, message):
    world = busy()
    before = world.state_hash()
    with pytest.raises(InputError, match=message):
        call(world)
    assert world.state_hash() == before


@pytest.mark.parametrize("seed", range(3))
def test_random_commands_leave_the_world_sound(seed):
    random, world, accepted = np.random.default_rng(seed), busy(creatures=8), 0
    for _ in range(2500):
        command = rows(
            Command, kind=random.integers(1, COMMAND_KINDS + 1), subject=random.integers(10), flag=random.integers(2)
        )
        command["other"] = random.choice([0, 1, 3, 7, 9, TARGET_PARTY])
        command["position"] = random.uniform(-20, 180, 3) * random.choice([1, 1, 1, 0, 3000])
        command["direction"] = random.uniform(0, 3, 3) * random.integers(2)
        command["values"] = random.choice([0, 0.5, 1], 6)
        try:
            world.submit(command)
            accepted += 1
        except InputError:
            pass
        world.step(2)
    assert accepted > 1000
    assert world_is_sound(world._arena)
    assert np.isfinite(world.creatures()["position"]).all()


def test_a_nan_is_kept_from_the_host_and_dumps_the_black_boxes(tmp_path, run_cli):
    world = busy()
    world.step(400)
    assert world.dump_faults(tmp_path) is None
    world._arena.view(HOT_ENTITIES)["heading"][0] = np.nan
    world.step(2)
    assert np.isfinite(world.creatures()["heading"]).all()
    explained = run_cli("inspect", world.dump_faults(tmp_path))
    assert explained.returncode == 0
    assert "not_finite" in explained.stdout
    assert "cognition" in explained.stdout
