"""How each intent moves. Each has a shape that a player can read: a weave, a circle, a charge, a bolt.

Every course gives a place to swim to and a speed.
"""

import math

from hecton.ai.bodies import bodies_m
from hecton.ai.body.feelers import yawed
from hecton.ai.cognition.creatures import Creature, id_of, index_of, is_alive, position_of
from hecton.ai.cognition.drives import sate
from hecton.ai.cognition.learning import learn_it_was_nothing
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.memory import forget_near
from hecton.ai.cognition.rounds import station_of
from hecton.ai.cognition.species import Species, is_stiff
from hecton.ai.cognition.tracking import HIDEOUT_M, guess_of
from hecton.ai.intent_table import Course, course_of
from hecton.ai.navigation.motion import move
from hecton.ai.state import now
from hecton.ai.vocabulary import NOBODY, TICK_HZ, TICK_S, is_creature
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import TAU, clamp, cos, saturate, sin
from hecton.kernel.vector import UP, ZERO, cross, distance, dot, is_within, length, limited, unit

ARRIVED_M = 3.0
BOLT_M = 14.0
HEADING_OFF_S = 1.5
CIRCLE_SHARE = 0.81
"""Of the radius that `_circle` is given: that which a body ends up swimming, as it cuts each corner."""
CLOSE_PASS = 0.55
"""The share of its standoff by which a lone stalker cuts in, once or twice a lap, if it can turn so tightly."""
BED_M = 8.0
"""It rests on the bottom if that is within this of its home."""
LOOK_OVER_TICKS = 4 * TICK_HZ
"""It looks over what is already beside it for this long, or it would lose and find it again on every thought."""
Way = tuple[Vec3, float]


@inline_kernel
def _level(way: Vec3) -> Vec3:
    return unit(Vec3(way.x + 1e-3, 0.0, way.z))


@kernel
def _circle(species: Species, centre: Vec3, here: Vec3, radius_m: float, hand: float) -> Vec3:
    """The point an eighth of a turn further round `centre`, at its height, on a circle that the body can follow."""
    radius_m = max(radius_m, 1.4 * species.turn_radius_m)
    return centre + yawed(_level(here - centre), 0.7071, 0.7071 * hand) * (1.15 * radius_m)


@kernel
def _weave(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, hand: float) -> Way:
    both_m, regard = bodies_m(arena, index, creature.subject), creature.regard
    apart_m = distance(here, regard) - both_m
    if apart_m < ARRIVED_M + species.turn_radius_m:
        if now(arena) >= creature.intent_tick + LOOK_OVER_TICKS:
            forget_near(arena, index, regard)
        return _circle(species, regard, here, 0.7 * ARRIVED_M + both_m, hand), 0.5 * species.cruise_m_s
    return regard, 0.8 * species.cruise_m_s  # steering adds the weave, so that a route has it too


@kernel
def _stalk(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, hand: float) -> Way:
    """A pack closes line abreast, and then spaces itself out round the circle."""
    life, regard, cruise = LIVES.read(arena)[index], creature.regard, species.cruise_m_s
    ring_m, trail = species.standoff_m + bodies_m(arena, index, creature.subject) / CIRCLE_SHARE, life.trail
    if is_creature(creature.subject) and trail.party == creature.subject:  # it keeps up with prey, and heads it off
        regard += trail.velocity * HEADING_OFF_S
        cruise = clamp(length(trail.velocity) + 0.4 * cruise, cruise, max(cruise, 0.7 * species.burst_m_s))
    outward, in_pack = _level(here - regard), species.company_m > 0.0 and creature.allies > 0
    if trail.party == creature.subject and trail.is_obscured:
        return regard, cruise
    if trail.knows_hideout > 0.0 and creature.place == 0 and is_within(regard, trail.hideout, 3.0 * ring_m + HIDEOUT_M):
        if not is_within(regard, trail.hideout, ring_m):  # it gets between its quarry and the place that it knows
            between = regard + unit(trail.hideout - regard) * ring_m
            return _circle(species, between, here, 0.3 * ring_m, hand), 1.25 * cruise
    if distance(here, regard) > ring_m + species.standoff_m:
        wing = (creature.place / creature.allies - 0.5) * 2.0 if in_pack else 0.0
        return regard + yawed(outward, 0.0, 1.0) * (wing * ring_m), cruise
    if creature.subject == NOBODY and now(arena) >= creature.intent_tick + LOOK_OVER_TICKS:
        learn_it_was_nothing(arena, index, creature.cause)  # it has been round, and nobody is there
    pace, ally = 1.25, index_of(arena, life.ally) if in_pack else -1
    if ally >= 0:
        theirs, wanted = _level(position_of(arena, ally) - regard), cos(TAU / (creature.allies + 1))
        crowding = saturate(3.0 * (dot(outward, theirs) - wanted) / (1.0 - wanted))
        pace -= math.copysign(0.6 * crowding, cross(outward, theirs).y * hand)
    tier_m = species.radius_m * 2.0 * (creature.place % 3 - 1) if in_pack else 0.0
    beat = 1.8 * species.cruise_m_s / (ring_m + 1.0) * TICK_S * now(arena) + id_of(arena, index)
    if not in_pack and ring_m - CLOSE_PASS * species.standoff_m > 2.0 * species.turn_radius_m:
        ring_m -= CLOSE_PASS * species.standoff_m * max(0.0, sin(beat))
    return _circle(species, regard + UP * tier_m, here, ring_m, hand), pace * cruise


@kernel
def _charge(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3) -> Way:
    trail, aim = LIVES.read(arena)[index].trail, creature.regard
    if trail.party == creature.subject:
        aim += trail.velocity * (species.lead * min(2.0, distance(here, aim) / species.burst_m_s))
    return aim + limited(here - aim, bodies_m(arena, index, creature.subject)), species.burst_m_s


@kernel
def _dash(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, hand: float) -> Way:
    """Close past its quarry, and out on the other side."""
    if creature.intent_tick != now(arena):
        return creature.goal, 0.85 * species.burst_m_s
    miss_m = bodies_m(arena, index, creature.subject) + 1.0 + species.radius_m
    beside = creature.regard + yawed(_level(here - creature.regard), 0.0, hand) * miss_m
    return beside + unit(beside - here) * (1.5 * species.standoff_m), 0.85 * species.burst_m_s


@kernel
def _cast(arena: Arena, index: int, species: Species, here: Vec3, hand: float) -> Way:
    """To where its quarry could have got to, and then from side to side of that, ever wider."""
    trail = LIVES.read(arena)[index].trail
    lost_s, sweep_m = (now(arena) - trail.tick) * TICK_S, 4.0 + 2.0 * species.turn_radius_m
    guess = guess_of(arena, trail)
    leg = int(lost_s * species.cruise_m_s / (2.5 * sweep_m))
    sweep_m *= 1.0 + 0.3 * min(leg, 6)
    if not is_within(here, guess, 2.0 * sweep_m):
        return guess, species.cruise_m_s
    onward, angle = _level(trail.velocity), hand * leg * 2.7
    return guess + yawed(onward, cos(angle), sin(angle)) * (sweep_m if leg else 0.0), 1.1 * species.cruise_m_s


@kernel
def _graze(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, elapsed_s: float) -> Way:
    """Each has a ring of its own round the food, and all go round the same way."""
    ring_m = ARRIVED_M + species.radius_m + 0.9 * species.length_m * math.sqrt(creature.place)
    if not is_within(here, creature.regard, max(ring_m, 1.4 * species.turn_radius_m) + 2.0 * ARRIVED_M):
        return creature.regard, species.cruise_m_s
    sate(creature, species, elapsed_s)
    creature.is_eating = 1
    return _circle(species, creature.regard, here, ring_m, 1.0), 0.5 * species.cruise_m_s


@kernel
def _tear(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, elapsed_s: float) -> Way:
    """To a carcass, and then in and out at it from its own side."""
    regard, both_m = creature.regard, bodies_m(arena, index, creature.subject)
    if not is_within(here, regard, both_m + ARRIVED_M + 2.0 * species.turn_radius_m):
        return regard, 1.3 * species.cruise_m_s
    carcass = index_of(arena, creature.subject)
    if carcass < 0 or is_alive(arena, carcass):
        if now(arena) >= creature.intent_tick + LOOK_OVER_TICKS:
            forget_near(arena, index, regard)
        return _circle(species, regard, here, both_m + ARRIVED_M, 1.0), 0.6 * species.cruise_m_s
    sate(creature, species, elapsed_s)
    creature.is_eating = 1
    if is_stiff(species):
        return _circle(species, regard + UP * both_m, here, both_m + 0.5, 1.0), 0.5 * species.cruise_m_s
    tug_m = 0.5 * species.length_m * (1.0 + sin(2.0 * TICK_S * now(arena) + id_of(arena, index)))
    return regard + unit(_level(here - regard) + UP * 0.4) * (both_m + tug_m), 0.6 * species.cruise_m_s


@kernel
def _go_round(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3) -> Way:
    """To its next station in good time or, in company, to its place in a wedge behind the leader."""
    cruise, leader = species.cruise_m_s, index_of(arena, LIVES.read(arena)[index].leader) if creature.place else -1
    if leader >= 0:
        theirs, row = HOT_ENTITIES.read(arena)[leader], (creature.place + 1) // 2
        ahead, abreast_m = _level(theirs.heading), species.company_m * math.sqrt(row)
        slot = (
            position_of(arena, leader)
            + yawed(ahead, 0.0, 1.0 if creature.place & 1 else -1.0) * abreast_m
            - ahead * (0.7 * abreast_m)
        )
        pace_m_s = length(theirs.velocity) + 0.3 * dot(slot - here, ahead)
        return slot + ahead * (3.0 * species.turn_radius_m + 2.0), clamp(pace_m_s, 0.3 * cruise, cruise)
    station, left = station_of(arena, index)
    if is_within(here, station, ARRIVED_M + 2.0 * species.turn_radius_m) and left > 3 * TICK_HZ:
        return _circle(species, station, here, ARRIVED_M, 1.0), 0.4 * cruise
    return station, clamp(distance(here, station) * TICK_HZ / left, 0.45 * cruise, 0.8 * cruise)


@kernel
def _get_away(creature: Creature, species: Species, here: Vec3, swerve: float) -> Vec3:
    away = here - creature.regard
    away = unit(Vec3(away.x + 1e-3, 0.5 * away.y, away.z))
    return here + (away + cross(UP, away) * swerve) * (BOLT_M + 2.0 * species.turn_radius_m)


@kernel
def follow_course(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, elapsed_s: float) -> Way:
    course, cruise, fresh = course_of(creature.intent), species.cruise_m_s, creature.intent_tick == now(arena)
    hand = 1.0 if id_of(arena, index) & 1 or species.company_m > 0.0 else -1.0
    if course == Course.ROUND:
        return _go_round(arena, index, creature, species, here)
    if course == Course.GRAZE:
        return _graze(arena, index, creature, species, here, elapsed_s)
    if course == Course.BOLT:
        return _get_away(creature, species, here, 2.0 * hand * creature.cornered), species.burst_m_s
    if course == Course.SIDLE:
        return _get_away(creature, species, here, 0.8 * hand), cruise
    if course == Course.WEAVE:
        return _weave(arena, index, creature, species, here, hand)
    if course == Course.CIRCLE:
        return _stalk(arena, index, creature, species, here, hand)
    if course == Course.CHARGE:
        return _charge(arena, index, creature, species, here)
    if course == Course.DASH:
        return _dash(arena, index, creature, species, here, hand)
    if course == Course.CAST:
        return _cast(arena, index, species, here, hand)
    if course == Course.BESIEGE:
        trail = LIVES.read(arena)[index].trail
        return (trail.post if trail.barred > 0.0 else creature.goal), 0.7 * cruise
    if course == Course.TEAR:
        return _tear(arena, index, creature, species, here, elapsed_s)
    if course == Course.GUARD:
        room_m = distance(creature.regard, creature.home) - bodies_m(arena, index, creature.subject)
        return creature.home + limited(
            creature.regard - creature.home, 0.5 * clamp(room_m, 0.0, species.territory_m)
        ), cruise
    if course == Course.BOB:
        return creature.home, 0.3 * cruise
    if course == Course.HOMEWARD:
        return creature.home, cruise
    if course == Course.SETTLE and fresh:
        bed = move(arena, creature.home, UP * -BED_M, species.berth_m + 0.2)
        return (bed if bed.y > creature.home.y - BED_M + 0.1 else creature.home), 0.6 * cruise
    if course == Course.SETTLE:
        return creature.goal, 0.6 * cruise
    onward = HOT_ENTITIES.read(arena)[index].velocity * (0.5 / species.nimbleness) if is_stiff(species) else ZERO
    return (here + onward if fresh else creature.goal), 0.4 * cruise if is_stiff(species) else 0.0
