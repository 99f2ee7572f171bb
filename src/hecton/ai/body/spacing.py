"""Creatures keep clear of one another and of hulls: they steer aside early, and fence off what they must not reach.

Each head avoids the whole of the others' spines. Since spines follow heads, that keeps whole bodies apart. The fences
are buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager, 2017).
"""

from typing import Annotated

from hecton.ai.body.spine import girth_m, nearest_on_spine
from hecton.ai.body.state import BODIES, FENCES, MATES, Body
from hecton.ai.cognition.creatures import Creature, position_of, species_of
from hecton.ai.cognition.neighbours import BEADS, GRID, Runs, find_runs, in_grid
from hecton.ai.cognition.species import Species
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.grid import to_metres
from hecton.ai.navigation.state import INFO, OBSTACLES
from hecton.ai.state import TARGETS, target_end
from hecton.ai.vocabulary import TARGET_PARTY, Action
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES, HotEntity
from hecton.data.records import F32, Double3, Record
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import trailing_zeros
from hecton.kernel.maths import saturate
from hecton.kernel.references import Span
from hecton.kernel.simd import LANES, dot_lanes, lane_bits, lane_numbers, load_columns
from hecton.kernel.vector import dot, is_within, length, unit

FORESIGHT_S = 0.7
STEERING_S = 0.1
BEND_S = 0.25
HULL_RUSH_M = 1.5
"""How far a hull is taken to come between one steering and the next."""
SKIN_M = 0.05
MOST_CANDIDATES = 96
"""In a denser crowd it minds the nearest of those that it has looked at."""


class Press(Record):
    """What the things round a creature add up to."""

    veer: Double3
    """To add to the way that it wants to go."""
    slip: Double3
    """A velocity that takes it out of whatever is touching it."""


class _Gaps(Record):
    gaps_m: Annotated[Span[F32], MATES + MATES % 2]


@inline_kernel
def _elbow_m(species: Species) -> float:
    return 0.3 + 0.5 * species.radius_m + 0.25 * species.turn_radius_m


@kernel
def find_mates(arena: Arena, index: int, body: Body, species: Species, here: Vec3, speed_m_s: float) -> None:
    beads, runs, gaps, at = BEADS.read(arena), Runs(), _Gaps().gaps_m, in_grid(arena, here)
    own_m = species.radius_m + _elbow_m(species) + speed_m_s * (FORESIGHT_S + 0.5 * speed_m_s / species.accel_m_s2)
    count, looked = 0, 0
    for run in range(find_runs(arena, at, own_m + GRID.read(arena)[0].widest_m, runs)):
        first, end = runs.firsts[run], runs.ends[run]
        while first < end and looked < MOST_CANDIDATES:
            position, indices, sizes, _ = load_columns(beads, first)
            offset, reach = position - at, sizes.x + own_m
            near = lane_bits(
                (dot_lanes(offset, offset) < reach * reach) & (lane_numbers() < end - first) & (indices ^ index > 0)
            )
            while near:
                bead, near, looked = beads[first + trailing_zeros(near)], near & (near - 1), looked + 1
                count = _rank(body, gaps, count, bead.index, length(bead.position - at) - bead.reach_m)
            first, looked = first + LANES, looked + 1
    body.mate_count = count


@kernel
def _rank(body: Body, gaps: Span[float], count: int, other: int, gap_m: float) -> int:
    place = count
    for mate in range(count):
        place = mate if body.mates[mate] == other else place
    if place == MATES:
        place -= 1
    if place < count and gaps[place] <= gap_m:
        return count
    count = max(count, place + 1)
    while place > 0 and gaps[place - 1] > gap_m:
        body.mates[place], gaps[place], place = body.mates[place - 1], gaps[place - 1], place - 1
    body.mates[place], gaps[place] = other, gap_m
    return count


@inline_kernel
def _veer(press: Press, species: Species, heading: Vec3, towards: Vec3, gap_m: float, closing_m_s: float) -> None:
    elbow_m, ahead = _elbow_m(species), dot(towards, heading)
    urge = saturate(1.0 - (gap_m - FORESIGHT_S * max(0.0, closing_m_s)) / elbow_m)
    if urge > 0.0:
        aside = heading * ahead - towards
        if ahead > 0.9:  # two that meet head on both turn to their own left
            aside += Vec3(heading.z, 0.0, -heading.x) * 0.1
        press.veer += unit(aside) * (urge * saturate(0.6 + ahead))
        press.slip -= towards * (0.3 * species.cruise_m_s * saturate(1.0 - gap_m / (0.4 * elbow_m)))


@inline_kernel
def _fence_off(body: Body, towards: Vec3, room_m: float) -> None:
    """Keep the nearest."""
    place = body.fence_count
    if place == FENCES:
        place = 0 if body.fences[0].room_m > body.fences[1].room_m else 1
        if body.fences[place].room_m <= room_m:
            return
    body.fences[place].towards, body.fences[place].room_m = towards, room_m
    body.fence_count = max(body.fence_count, place + 1)


@kernel
def _mind_bend(arena: Arena, body: Body, species: Species, other: int, here: Vec3, towards: Vec3, way: Vec3) -> None:
    """A spine may curve across its way, beyond the fence at the nearest point."""
    kind, later = species_of(arena, other), here + way * BEND_S
    met, share = nearest_on_spine(BODIES.read(arena)[other], kind, position_of(arena, other), later)
    facing = unit(met - later) if dot(met - later, met - here) > 0.0 else unit(met - here)
    if dot(facing, towards) < 0.99:
        _fence_off(body, facing, dot(met - here, facing) - species.radius_m - girth_m(kind, share) - SKIN_M)


@kernel
def mind_mates(
    arena: Arena, entity: HotEntity, creature: Creature, body: Body, species: Species, here: Vec3, press: Press
) -> None:
    speed_m_s = length(entity.velocity)
    top_m_s = speed_m_s + STEERING_S * species.accel_m_s2
    stopping_m = top_m_s * (2.0 * STEERING_S + 0.5 * top_m_s / species.accel_m_s2)
    for mate in range(body.mate_count):
        other = body.mates[mate]
        theirs = HOT_ENTITIES.read(arena)[other]
        is_prey = theirs.id == creature.subject and intent_is(creature.intent, IntentTrait.STRIKES)
        if theirs.id == 0:
            continue
        kind = species_of(arena, other)
        nearest, share = nearest_on_spine(BODIES.read(arena)[other], kind, position_of(arena, other), here)
        apart_m = length(nearest - here)
        towards = (
            (nearest - here) * (1.0 / apart_m)
            if apart_m > 1e-4
            else Vec3(0.0, 0.0, 1.0 if theirs.id > entity.id else -1.0)
        )
        gap_m = apart_m - species.radius_m - girth_m(kind, share)
        oncoming_m_s = -dot(theirs.velocity, towards) if share < 0.3 else 0.0
        if theirs.id != creature.subject or gap_m < SKIN_M or creature.action == Action.RECOVERY:
            _veer(press, species, entity.heading, towards, gap_m, dot(entity.velocity, towards) + oncoming_m_s)
        room_m = (gap_m - SKIN_M) * (0.5 if share < 0.3 and oncoming_m_s > -0.1 else 1.0)
        if is_prey:  # it may count on the way that its prey needs to stop in
            fleeing_m_s = max(0.0, dot(theirs.velocity, towards))
            room_m = gap_m - SKIN_M + fleeing_m_s * (STEERING_S + 0.5 * fleeing_m_s / kind.accel_m_s2)
        if room_m < stopping_m:
            _fence_off(body, towards, room_m)
            if not is_prey:
                _mind_bend(arena, body, species, other, here, towards, entity.velocity)


@inline_kernel
def _mind_ball(press: Press, species: Species, entity: HotEntity, offset: Vec3, radius_m: float) -> None:
    apart_m = length(offset) + 1e-9
    towards = offset * (1.0 / apart_m)
    _veer(press, species, entity.heading, towards, apart_m - radius_m - species.radius_m, dot(entity.velocity, towards))


@kernel
def mind_hulls(arena: Arena, entity: HotEntity, creature: Creature, species: Species, here: Vec3, press: Press) -> bool:
    """A body feels what it is about to touch, as it does rock, but does not veer from what it is charging.

    True if a hull or an obstacle could touch any of it before it next steers.
    """
    targets, info, speed_m_s, is_near = TARGETS.read(arena), INFO.read(arena)[0], length(entity.velocity), False
    range_m = species.radius_m + _elbow_m(species) + FORESIGHT_S * speed_m_s
    care_m = max(species.length_m, range_m + 0.5 * speed_m_s * speed_m_s / species.accel_m_s2) + HULL_RUSH_M
    charging = intent_is(creature.intent, IntentTrait.STRIKES) and creature.action != Action.RECOVERY
    for number in range(target_end(arena)):
        target = targets[number]
        is_quarry = charging and creature.subject == TARGET_PARTY + number
        if is_within(target.position, here, care_m + target.radius_m) and target.flags:
            is_near = True
            if is_within(target.position, here, range_m + target.radius_m) and not is_quarry:
                _mind_ball(press, species, entity, target.position - here, target.radius_m)
        is_near = is_near or is_quarry
    for number in range(info.obstacles):
        obstacle = OBSTACLES.read(arena)[number]
        centre, radius_m = to_metres(arena, obstacle.centre), obstacle.radius * info.voxel_m
        if radius_m > 0.0 and is_within(centre, here, care_m + radius_m):
            is_near = True
            if is_within(centre, here, range_m + radius_m) and not (
                charging and is_within(centre, creature.regard, radius_m)
            ):
                _mind_ball(press, species, entity, centre - here, radius_m)
    return is_near
