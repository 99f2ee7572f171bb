"""The Director brings in a hunter only when provoked, with tokens and out of sight; and then it does."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.command_values import AMOUNT, PoseValue
from hecton.ai.commands import CommandKind
from hecton.ai.events import EventKind
from hecton.ai.sense_table import SenseTrait, senses_with
from hecton.ai.vocabulary import TICK_HZ, Reason
from hecton.review.evidence import Evidence, target_of, ticks_of
from hecton.review.rules.violations import Violation, violations
from hecton.review.rules.warnings import THIN_ROCK_M
from hecton.review.timelines import Numbers, any_for_each, apart

PROVOKED_TICKS = 300 * TICK_HZ
LOUD = 0.25
HINT_M = 5.0
PATIENCE_TICKS = 60 * TICK_HZ
PLACES_TRIED = 48


def _in_sight(evidence: Evidence, places: NDArray[Any], ticks: Numbers) -> NDArray[np.bool_]:
    """Whether any target would have had a clear line to each place, had it turned to look."""
    room = evidence.target_room
    places, ticks = np.repeat(places, room, axis=0), np.repeat(ticks, room)
    target = evidence.targets(np.arange(len(ticks)) % room, ticks)
    seen = target.present & (apart(places, target.position) < np.minimum(target.view_m, evidence.water(ticks)[1]))
    seen[seen] = evidence.rock_m(places[seen], target.position[seen], ticks[seen]) <= THIN_ROCK_M
    return np.asarray(seen.reshape(-1, room).any(axis=1))


def _was_provoked(evidence: Evidence, spawns: NDArray[Any]) -> NDArray[np.bool_]:
    """By its lamp, or by a loud noise."""
    last, count = ticks_of(spawns), len(spawns)
    first = last - PROVOKED_TICKS
    provoked = evidence.predates(first) | (evidence.targets(target_of(spawns), first).lamp > 0)
    each, poses = evidence.commands(CommandKind.TARGET_POSE).between(target_of(spawns), first, last)
    provoked |= any_for_each(each, evidence.field("values", poses)[:, PoseValue.LAMP] > 0, count)
    for sense in senses_with(SenseTrait.NOISY):
        keys = evidence.stimulus_key(spawns["party"], sense)
        each, sounds = evidence.commands(CommandKind.STIMULUS).between(keys, first, last)
        provoked |= any_for_each(each, evidence.field("values", sounds)[:, AMOUNT] >= LOUD, count)
    return provoked


def staging(evidence: Evidence) -> Iterator[Violation]:
    spawns, hints = evidence.events(EventKind.SPAWN), evidence.events(EventKind.HINT)
    yield from violations("spawn-without-tokens", spawns[spawns["value"] < 0], "it cost more tokens than there were")
    seen = _in_sight(evidence, spawns["position"], ticks_of(spawns))
    yield from violations("spawn-in-sight", spawns[seen], "it was spawned where a target could see it")
    quiet = spawns[~_was_provoked(evidence, spawns)]
    yield from violations(
        "spawn-from-quiet", quiet, "it was spawned though {target} had made no noise and shown no light"
    )
    target = evidence.targets(target_of(hints), ticks_of(hints))
    given_away = target.present & (apart(hints["position"], target.position) < HINT_M + target.radius_m)
    yield from violations("hint-at-diver", hints[given_away], "the Director gave away the position of {target}")


def _has_hiding_places(evidence: Evidence, number: int, tick: int) -> bool:
    """Whether a quarter of a ring just beyond the target's sight is open water that nobody sees."""
    everyone, species = evidence.everyone(tick), evidence.all_species(tick)
    here, body_m = everyone.position[number], float(species["radius_m"][species["tokens"] > 0].max(initial=0))
    sight_m = np.minimum(everyone.view_m, evidence.water(np.array([tick]))[1]) + everyone.radius_m + body_m + 2
    turns = np.arange(PLACES_TRIED) * (2 * np.pi / PLACES_TRIED)
    ring_m = max(sight_m[number] + 10, evidence.least("spawn_far_m") - 10)
    ring = here + np.stack([np.cos(turns), 0 * turns, np.sin(turns)], axis=1) * ring_m
    hidden = ((apart(ring[:, None], everyone.position) > sight_m) | ~everyone.present).all(axis=1)
    hidden &= ring_m > evidence.most("spawn_near_m") + everyone.radius_m[number]
    hidden &= here[1] + body_m <= evidence.water(np.array([tick]))[0][0]
    level = evidence.level_at(tick)
    return (
        sum(level.fits(place, body_m) and level.same_region(place, here) for place in ring[hidden]) >= PLACES_TRIED // 4
    )


def _keeps_its_company(evidence: Evidence, number: int, ticks: Numbers) -> bool:
    """Whether it is there all the while, and no other target comes or goes near it."""
    room = evidence.target_room
    target = evidence.targets(np.tile(np.arange(room), len(ticks)), np.repeat(ticks, room))
    places, present = target.position.reshape(-1, room, 3), target.present.reshape(-1, room)
    range_m = evidence.least("group_m") + 2 * target.radius_m.max()
    near = present & (apart(places, places[:, number, None]) < range_m)
    return bool(present[:, number].all() and (near == near[0]).all())


def never_staged(evidence: Evidence) -> Iterator[Violation]:
    decisions = evidence.events(EventKind.HOLD, EventKind.SPAWN)
    first, last = (
        ticks_of(decisions),
        np.append(ticks_of(decisions)[1:], evidence.recording.last_tick)[: len(decisions)],
    )
    lasting = (decisions["cause"] == Reason.NO_HIDDEN_PLACE) & (last - first > PATIENCE_TICKS)
    for index in np.flatnonzero(lasting & ~evidence.was_held(first, first + PATIENCE_TICKS)):
        number, ticks = int(target_of(decisions)[index]), first[index] + np.arange(0, PATIENCE_TICKS, TICK_HZ)
        if _keeps_its_company(evidence, number, ticks):
            if all(_has_hiding_places(evidence, number, int(tick)) for tick in ticks[::20]):
                message = "for a minute no hunter was staged for {target}, though there was water beyond its sight"
                yield from violations("never-staged", decisions[index : index + 1], message)
