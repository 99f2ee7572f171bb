"""Choosing what to photograph: a dive's key moments, and views of its level's landmarks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hecton.ai.events import EventKind
from hecton.ai.vocabulary import TICK_HZ
from hecton.assets.arrays import Array
from hecton.dive.replays import Playback, Replay
from hecton.dive.state import DIVER_PARTY, OBJECTIVES, Happening
from hecton.play.planning import Planner
from hecton.scenario.stage import Stage


@dataclass(frozen=True)
class Moment:
    name: str
    tick: int
    subject: Array | int | None = None
    """A place to look at, or a creature's id; with neither, the way that the diver faces."""
    eye: Array | None = None
    """With none it is the diver's, behind the HUD."""
    back_m: float = 0.0
    """A bot works with its nose to the job, so the camera may stand back from the diver, on the level."""
    beside: tuple[float, float] | None = None
    """For a creature's portrait: radians round and up from its nose to the camera, which swims along with it."""


def _liveliness(view: Moment, schools: Array, creatures: Array) -> float:
    """How near to the middle distance of a view the animals are."""
    assert view.eye is not None and view.subject is not None
    middle = view.eye + 0.65 * (view.subject - view.eye)
    school_m, creature_m = (
        max(4.0, float(np.linalg.norm(places - middle, axis=1).min(initial=1e3)))
        for places in (schools["centre"], creatures["position"])
    )
    return 2 / (4 + school_m) + 1 / (4 + creature_m)


def _awkwardness(creature: Any) -> float:
    """A creature sits best for its portrait when it swims level, in bright water, but not right under the surface."""
    return float(abs(creature["position"][1] + 9) + 30 * abs(creature["heading"][1]) - creature["speed_m_s"])


def key_moments(replay: Replay, planner: Planner, stage: Stage) -> list[Moment]:
    playback, pod = Playback(replay), np.array(stage.locate(stage.settings.pod))
    dive, best = playback.dive, dict[str, tuple[float, Moment]]()
    views = list(_vistas(planner, stage, dive.tick))

    def offer(name: str, subject: Array | int, place: Array, wanted_m: float) -> None:
        miss = abs(math.dist(dive.diver["position"], place) - wanted_m)
        if miss < best.get(name, (wanted_m,))[0] - 0.5:
            best[name] = miss, Moment(name, dive.tick, subject)

    while not playback.over:
        playback.run_to(dive.tick + TICK_HZ // 2)
        offer("pod", pod, pod, 9.0)
        schools, creatures = dive.world.schools(), dive.world.creatures()
        for view in views:
            if (dullness := -_liveliness(view, schools, creatures)) < best.get(view.name, (0.0,))[0]:
                best[view.name] = dullness, replace(view, tick=dive.tick)
        for school in schools[schools["alarm"] < 0.2]:
            offer("school", school["centre"], school["centre"], 9.0)
        for creature in creatures[creatures["damage"] == 0]:
            if (awkward := _awkwardness(creature)) < best.get("view-grazer", (math.inf,))[0]:
                best["view-grazer"] = awkward, Moment("view-grazer", dive.tick, int(creature["id"]), beside=(0.6, -0.2))
        for creature in creatures:
            offer("encounter" if creature["damage"] else "grazer", int(creature["id"]), creature["position"], 4.5)
        if stage.wreck:
            offer("wreck", np.array(stage.wreck.salvage), np.array(stage.wreck.threshold), 9.0)
    moments = {view.name: view for view in views} | {name: found[1] for name, found in best.items()}
    happened, events = dive.happenings(), dive.recording().events
    for name, kind in (("cutting", Happening.CUT), ("door", Happening.DOOR)):
        for event in happened[happened["kind"] == kind][:1]:
            place = dive.arena.view(OBJECTIVES)["position"][event["detail"]]
            aim = place + ((0, -1.3, 0) if name == "cutting" else (0, 0, 3))
            moments[name] = Moment(name, int(event["tick"]) - 2, aim, back_m=2.0)
    aimed = events[events["party"] == DIVER_PARTY]
    for event in aimed[aimed["kind"] == EventKind.WIND_UP][:1]:
        gaping = int(event["tick"] + 0.75 * event["value"] * TICK_HZ)
        moments["encounter"] = Moment("encounter", gaping, int(event["creature"]))
        moments["view-hunter"] = replace(moments["encounter"], name="view-hunter", beside=(0.8, 0.0))
    return sorted([*moments.values(), Moment("end", dive.tick)], key=lambda moment: moment.tick)


def _viewpoint(planner: Planner, stage: Stage, subject: Array, away_m: float, facing: float) -> Array | None:
    """Of the places round about, the one with the most life in the foreground and the least in the way."""
    stands = planner.scenery.stands
    heights = np.array([model.package.bounds[1][1] for model in planner.models])[stands["asset"]] * stands["scale"]
    radii = np.array([model.radius_m for model in planner.models])[stands["asset"]] * stands["scale"]
    tops, scores = stands["position"][:, 1] + heights, {}
    for turn in facing + np.linspace(-0.7, 0.7, 15):
        way = np.array([math.sin(turn), 0, math.cos(turn)])
        eye = subject - way * away_m
        if stage.seabed:
            eye[1] = max(stage.seabed.highest_near(eye[0], eye[2]) + 3.1, subject[1] - 1.2)
        if not (stage.level.contains(eye) and stage.level.fits(eye, 0.8)):
            continue
        offsets = stands["position"] - eye
        ahead, aside = offsets @ way, np.abs(offsets @ (way[2], 0, -way[0]))
        tall = (
            (tops > eye[1] - 0.3)
            & (heights > 2.5)
            & (ahead > -1)
            & (ahead < 0.75 * away_m)
            & (aside < 2.0 + 0.7 * ahead)
        )
        low = (tops <= eye[1]) & (ahead > 2) & (ahead < 11) & (aside < ahead)
        looming = (np.linalg.norm(offsets, axis=1) < 2.6 * radii) & (ahead > -radii) & (ahead < 0.6 * away_m)
        scores[min(60, low.sum()) - 30 * tall.sum() - 30 * radii[looming].sum() - 90 * abs(turn - facing)] = eye
    return scores[max(scores)] if scores else None


def _vistas(planner: Planner, stage: Stage, tick: int) -> Iterator[Moment]:
    settings, subjects = stage.settings, []
    for prop in {prop.asset: prop for prop in reversed(settings.props)}.values():
        model = planner.models[planner.ids.index(prop.asset)]
        subjects.append(
            (
                prop.asset,
                stage.locate(prop) + 0.8 * model.centre * prop.scale,
                1.7 * model.radius_m * prop.scale,
                math.radians(prop.yaw_deg),
            )
        )
    subjects += [("vent", np.array(stage.locate(vent)), 9.0, 0.0) for vent in settings.vents[:1]]
    subjects += [("pod", np.array(stage.locate(settings.pod)), 9.0, math.pi)]
    if stage.wreck:
        subjects.append(("wreck", np.add(stage.wreck.low, stage.wreck.high) / 2, 15.0, -0.85))
    for name, subject, away_m, facing in subjects:
        if (eye := _viewpoint(planner, stage, subject, away_m, facing)) is not None:
            yield Moment(f"view-{name}", tick, subject, eye)
