"""Games that are not the sample: several players, submarines, the deep, rude hosts and cruel species."""

from functools import cache

import numpy as np
import pytest

import hecton
from hecton import TARGET_PARTY, CreatureFlags, Cue, EventKind, Pace, Pacing
from hecton.ai.vocabulary import Reason
from tests.ai.tank import of

DIVER, HUNTER = np.array([80.0, -30, 80]), ("stalker", (100, -30, 100))
COLLAPSE = {"oxygen": 0.1, "power": 0.05, "clarity": 0.3, "route": 0.1}
SNAPPER = """[[species]]
id = 9
name = "snapper"
damage = {damage}
burst_m_s = 9
turn_deg_s = 600
wind_up_s = 0.2
strike_s = 0.3
recovery_s = 0.3
patience_s = 1
senses_m = {{ acoustic = 60, visual = 30 }}
appeal = {{ acoustic = 1, visual = 1 }}
intents.stalk = {{ weight = 0.5 }}
intents.attack = {{ weight = 1 }}
"""


@cache
def sea(length=160):
    solid = np.zeros((length // 4, 20, 40), bool)
    solid[:, 0] = True
    return hecton.Level.from_voxels(solid, 4.0, (0, -70, 0))


class Game:
    """Target 0 is noisy. Hits are confirmed on contact, and the checker must find nothing wrong."""

    def __init__(self, *residents, level=None, surface_y=0, species=None, **options):
        self.world = hecton.World(level or sea(), species, **{"seed": 7} | options)
        self.recorder, self.gaps = hecton.Recorder(self.world), []
        self.world.set_water(surface_y, 45, 35)
        for kind, place in residents:
            self.world.spawn(kind, place)
        self.place(0, DIVER)

    def place(self, number, at, **pose):
        self.world.set_target(number, at, **{"lamp": 1} | pose)
        if number == 0:
            self.at, self.radius_m = np.array(at), pose.get("radius_m", 0.4)

    def bite(self, creature, gap_m):
        if creature["flags"] & CreatureFlags.CAN_BITE and gap_m < 0.35:
            self.world.confirm_hit(creature["id"], 0, creature["damage"])

    def run(self, seconds, each=None):
        events = []
        for _ in range(seconds * 2):
            self.world.stimulate("acoustic", self.at, 0.8, target=0)
            creatures = self.world.creatures()
            close = (creatures["action"] != 0).any() or (creatures["intent"] == hecton.Intent.ATTACK).any()
            for _ in range(15 if close else 1):
                creatures = self.world.creatures()
                for creature in creatures[creatures["subject"] == TARGET_PARTY]:
                    self.gaps.append(
                        np.linalg.norm(creature["position"] - self.at) - creature["radius_m"] - self.radius_m
                    )
                    (each or self.bite)(creature, self.gaps[-1])
                self.world.step(1 if close else 15)
            events.append(self.world.events())
        assert self.recorder.summary()["fairness"]["violations"] == []
        found = np.concatenate(events)
        return found[found["party"] == TARGET_PARTY]


def strikes(events):
    return len(of(events, EventKind.STRIKE))


@pytest.fixture
def snapper(tmp_path):
    def write(damage):
        (tmp_path / "snapper.toml").write_text(SNAPPER.format(damage=damage))
        return tmp_path / "snapper.toml"

    return write


@pytest.mark.parametrize("vitals", [{}, COLLAPSE], ids=["by a den", "collapsing"])
def test_a_far_partner_does_not_slacken_the_game_of_the_first_diver(vitals):
    alone, together = (Game(HUNTER, ("den_eel", (880, -60, 80)), level=sea(960)) for _ in range(2))
    for game in (alone, together):  # where a hunter is staged depends on how many sites there are
        game.world.set_site(0, "refuge", (890, -50, 80))
    together.place(1, (888, -60, 80))
    together.world.set_vitals(1, **vitals)
    events = [game.run(150) for game in (alone, together)]
    assert strikes(events[1]) >= strikes(events[0]) - 1 > 2, "they share the planner's time, and nothing else"
    assert together.world.groups()["group"].tolist() == [0, 1]


def test_groups_merge_and_split_and_their_tokens_are_shared_out():
    world = hecton.World(sea(960), pacing=Pacing(tokens_per_minute=0, token_budget=100))

    def groups(*places):
        for number, x in enumerate(places):
            world.set_target(number, (x, -30, 80))
        world.step(30)
        return world.groups()[["group", "tokens"]].tolist()

    assert groups(100, 500, 560) == [(0, 50), (1, 50), (1, 50)]
    assert groups(100, 500, 595) == [(0, 50), (1, 50), (1, 50)], "they part further off than they join"
    assert groups(100, 500, 700) == [(0, 50), (1, 25), (2, 25)]
    assert groups(640, 500, 700) == [(0, 75), (1, 25), (0, 75)]
    world.remove_target(0)
    world.step(30)
    assert world.groups()[["target", "group", "tokens"]].tolist() == [(1, 1, 25), (2, 2, 75)]


def test_a_near_partner_who_stays_short_of_air_shields_nobody_for_long():
    game = Game(("den_eel", (80, -30, 84)), pacing=Pacing(way_out_s=20))
    game.world.set_site(0, "refuge", (60, -30, 60))
    game.place(1, (60, -30, 70))
    game.world.set_vitals(1, **COLLAPSE)
    game.run(2)
    game.world.set_vitals(1, oxygen=0.35)
    assert strikes(game.run(20)) == 0 < strikes(game.run(40))


def test_no_phase_is_held_for_ever():
    game = Game(("den_eel", DIVER + np.array([8, 0, 0])), pacing=Pacing(token_budget=0))
    events = game.run(300)
    phases = of(events, EventKind.PHASE)
    seconds = np.diff(phases["tick"], append=game.world.tick) / 30
    assert seconds[phases["detail"] == Pace.DECAY].sum() < 100 and seconds.max() < 80
    assert strikes(events[events["tick"] > 150 * 30]) > 1


def test_a_wounded_diver_who_looks_at_the_floor_is_shown_the_hunter_and_then_struck():
    game = Game(HUNTER)
    game.place(0, DIVER, facing=(0, -1, 0), view_deg=20)
    game.world.set_vitals(0, health=0.25)
    events = game.run(80)
    surges = of(events, EventKind.CUE)[of(events, EventKind.CUE)["detail"] == Cue.SURGE]
    assert surges["tick"][0] + 45 <= of(events, EventKind.WIND_UP)["tick"][0]
    assert of(events, EventKind.DAMAGE)["value"][0] > 0.25


@pytest.mark.parametrize(("amount", "flinches"), [(0.001, False), (0.03, True)])
def test_wounds_at_each_wind_up_do_not_stop_every_strike(amount, flinches):
    game, pricked = Game(("den_eel", DIVER + np.array([3, 0, 0]))), []

    def prick(creature, _gap_m):
        if creature["action"] == hecton.Action.WIND_UP and (not pricked or game.world.tick > pricked[-1] + 45):
            pricked.append(game.world.tick)
            game.world.wound(creature["id"], amount, game.at, 0)

    events = game.run(120, prick)
    wind_ups = len(of(events, EventKind.WIND_UP))
    assert 2 * strikes(events) + 1 >= wind_ups > 2
    assert (strikes(events) < wind_ups - 1) == flinches


@pytest.mark.parametrize(
    ("pose", "away_m", "late_ticks", "refusal"),
    [
        ({}, 1.0, 10, None),
        ({}, 25, 1, Reason.OUT_OF_REACH),
        ({"sheltered": True}, 0, 1, Reason.SHELTERED),
        ({}, 0, 45, Reason.TOO_LATE),
    ],
)
def test_a_hit_counts_within_the_lag_and_no_further(pose, away_m, late_ticks, refusal):
    world = Game(("den_eel", DIVER + np.array([3, 0, 0]))).world
    while not len(world.creatures()) or world.creatures()["action"][0] != hecton.Action.STRIKE:
        world.step()
    world.step(late_ticks)
    world.events()
    world.set_target(0, DIVER + np.array([0, away_m, 0]), **pose)
    world.confirm_hit(1, 0, 0.1)
    world.step()
    events = world.events()
    assert len(of(events, EventKind.DAMAGE)) == (refusal is None)
    assert of(events, EventKind.REFUSED_HIT)["cause"].tolist() == ([refusal] if refusal else [])


def test_no_species_undercuts_the_time_to_react_or_the_gap_between_bites(snapper):
    events = Game(*[("snapper", (95, -30, 80 + z)) for z in (0, 5)], species=snapper(0.01)).run(100)
    wind_ups, bites = (of(events, kind)["tick"].astype(int) for kind in (EventKind.WIND_UP, EventKind.DAMAGE))
    assert len(bites) > 3 and np.diff(bites).min() >= 90
    assert (bites - wind_ups[np.searchsorted(wind_ups, bites) - 1]).min() >= 24
    assert len(set(of(events, EventKind.DAMAGE)["creature"])) == 2, "they take turns"


@pytest.mark.parametrize(("surface_y", "lamp", "seen"), [(0, 0, True), (530, 1, True), (530, 0, False)])
def test_a_silhouette_needs_light(surface_y, lamp, seen):
    game = Game(HUNTER, surface_y=surface_y)
    game.place(0, DIVER, lamp=lamp, view_deg=360)
    cues = of(game.run(40), EventKind.CUE)
    assert len(cues) and (cues["detail"] == Cue.SILHOUETTE).any() == seen


@pytest.mark.parametrize("obstacle", [False, True])
def test_a_submarine_is_struck_on_its_hull(obstacle):
    game = Game(HUNTER)
    game.place(0, DIVER, radius_m=6)
    game.world.set_obstacle(0, DIVER, 6 * obstacle)
    assert len(of(game.run(90), EventKind.DAMAGE)) > 1
    assert min(game.gaps) > -0.05


def test_a_hunter_circles_a_submarine_at_its_standoff_from_the_hull():
    game = Game(HUNTER)
    game.place(0, DIVER, radius_m=6)
    game.world.hold_director()
    game.run(30)
    gaps = []
    for _ in range(30):
        game.run(1)
        gaps.append(game.gaps[-1])
    assert 7 < np.percentile(gaps, 75) < 12


def test_hunters_come_from_beyond_sight_whatever_it_is():
    game = Game(level=sea(400))
    game.world.set_water(0, 200, 35)
    game.place(0, (200, -30, 80), view_m=110)
    events = game.run(150)
    assert np.linalg.norm(of(events, EventKind.SPAWN)["position"] - game.at, axis=1).min() > 110
    assert len(of(events, EventKind.CALL))


def test_quality_changes_no_strike_and_difficulty_does():
    def attacks(**options):
        events = Game(HUNTER, **options).run(100)
        return events[np.isin(events["kind"], (EventKind.CALL, EventKind.WIND_UP))]

    compact, ultra = attacks(quality="compact"), attacks(quality="ultra")
    assert compact[["kind", "value"]].tolist() == ultra[["kind", "value"]].tolist()
    assert np.abs(compact["tick"].astype(int) - ultra["tick"]).max() <= 30
    assert compact["emphasis"].min() > ultra["emphasis"].max() == 1
    easy, hard = (of(attacks(pacing=Pacing(difficulty=level)), EventKind.WIND_UP)["value"][0] for level in (0, 1))
    assert (easy, hard) == pytest.approx((1.4 * 1.3, 1.3))


def test_a_creature_that_is_not_thinking_still_swims_and_a_dangerous_one_always_thinks():
    herd = [("grazer", (60 + 5 * (n % 8), -30, 60 + 5 * (n // 8))) for n in range(58)]
    game = Game(*herd, ("stalker", (130, -30, 130)), ("den_eel", (20, -30, 20)), quality="compact")
    game.run(20)
    before = game.world.creatures()
    game.run(5)
    after = game.world.creatures()[:60]
    idle = (before["flags"][:60] | after["flags"]) & CreatureFlags.ADMITTED == 0
    assert idle.sum() > 20 and not idle[58]
    assert np.linalg.norm(after["position"] - before["position"][:60], axis=1)[idle].min() > 0.3


@pytest.mark.parametrize(("speed_m_s", "radius_m"), [(0.7, 0.4), (2.7, 0.4), (4, 6)])
def test_a_strike_that_may_kill_misses_a_target_that_sidesteps_at_its_stated_speed(snapper, speed_m_s, radius_m):
    """The target does nothing until the aim is fixed."""
    game = Game(("snapper", (100, -30, 80)), species=snapper(1))
    game.world.set_speed(0, speed_m_s)
    game.place(0, DIVER, radius_m=radius_m)
    side = None

    def dodge(creature, gap_m):
        nonlocal side
        game.bite(creature, gap_m)
        if creature["action"] == hecton.Action.WIND_UP and creature["action_phase"] < 1 / 3:
            side = np.cross((0, 1, 0), game.at - creature["position"])
            side *= np.sign((DIVER - game.at) @ side + 1e-9) / np.linalg.norm(side)
        elif creature["action"] in (hecton.Action.WIND_UP, hecton.Action.STRIKE):
            game.place(0, game.at + side * speed_m_s / 30, radius_m=radius_m)

    events = game.run(45, dodge)
    assert strikes(events) > 2 and not len(of(events, EventKind.DAMAGE))


@pytest.mark.parametrize("trap", ["too slow", "in a tunnel", None])
def test_a_bite_that_could_not_be_dodged_does_not_kill(snapper, trap):
    solid = np.ones((160, 20, 20), bool)
    solid[:, 9:11, 9:11] = False
    tunnel = hecton.Level.from_voxels(solid, 1.0, (0, -40, 70)) if trap == "in a tunnel" else None
    game = Game(("snapper", (100, -30, 80)), species=snapper(1), level=tunnel)
    game.world.set_speed(0, 0.1 if trap == "too slow" else 2)
    bite = of(game.run(20), EventKind.DAMAGE)[0]
    assert (bite["value"], bite["detail"]) == ((0.5, 1) if trap else (1, 0))


def test_an_event_is_told_from_the_origin_that_its_tick_ends_with():
    world = hecton.World(sea())
    world.spawn("grazer", (80, -30, 80))
    world.move_origin((50, 0, 0))
    world.step()
    assert of(world.events(), EventKind.PLACE)["position"].tolist() == [[30, -30, 80]]
