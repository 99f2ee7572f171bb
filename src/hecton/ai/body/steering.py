"""Ten times a second, each creature turns its goal into a way and a speed that its body can follow."""

import math

from hecton.ai.bodies import ceiling_y
from hecton.ai.body.braking import ROUNDING_M
from hecton.ai.body.feelers import feel, open_way, yawed
from hecton.ai.body.following import follow_route
from hecton.ai.body.helm import STEERAGE, set_helm, show_effort
from hecton.ai.body.spacing import STEERING_S, Press, find_mates, mind_hulls, mind_mates
from hecton.ai.body.spine import is_kinked
from hecton.ai.body.state import BODIES, Body, Care
from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags
from hecton.ai.cognition.neighbours import REBUILD_TICKS
from hecton.ai.cognition.plans import mind_progress
from hecton.ai.cognition.rounds import station_of
from hecton.ai.cognition.species import SPECIES, Species, Swim, is_stiff
from hecton.ai.director.state import STAGING, StagingFlags
from hecton.ai.intent_table import Course, IntentTrait, course_of, intent_is, keeps_station
from hecton.ai.navigation.grid import clearance
from hecton.ai.navigation.state import INFO
from hecton.ai.shares import SHARES, Errand, leave_errands, share_span
from hecton.ai.state import now, target_end
from hecton.ai.vocabulary import TICK_HZ, TICK_S, Action
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES, HotEntity, world_position
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import cos, lerp, saturate, sin
from hecton.kernel.prefetch import prefetch
from hecton.kernel.random import direction, mix
from hecton.kernel.vector import UP, ZERO, dot, length, unit

STEERING_TICKS = 3
ROAM_SHARE = 0.5
GIVES_SHARE = 0.01
"""Of its cruising speed. Any slower, and it is held fast."""
ARRIVED_M = 0.3
SCULL_M_S = 0.05
SWAY = 0.8
LOOK_S = 0.7


@kernel
def orbit(centre: Vec3, here: Vec3, radius_m: float, hand: float) -> Vec3:
    """The way that joins and follows a level circle round `centre`. A `hand` of 1 turns to the left."""
    outward = Vec3(here.x - centre.x + 1e-3, 0.0, here.z - centre.z)
    apart_m = length(outward)
    outward = outward * (1.0 / apart_m)
    inward = min(2.0, max(-1.0, 1.5 * (apart_m / radius_m - 1.0) + 0.2))
    return unit(yawed(outward, 0.0, hand) - outward * inward + UP * ((centre.y - here.y) / (radius_m + 1.0)))


@kernel
def _hold(creature: Creature, species: Species, entity: HotEntity, here: Vec3, tick: int) -> tuple[Vec3, float]:
    """It is where it wants to be."""
    if intent_is(creature.intent, IntentTrait.WATCHES):
        facing = unit(creature.regard - here)
        shaking = course_of(creature.intent) == Course.BALK
        return (yawed(facing, 0.87, 0.5 if tick // (TICK_HZ // 2) & 1 else -0.5) if shaking else facing), 0.0
    return unit(Vec3(entity.heading.x, 0.0, entity.heading.z)), 0.0


@kernel
def _wish(
    arena: Arena, index: int, entity: HotEntity, creature: Creature, species: Species, here: Vec3, thinks: bool
) -> tuple[Vec3, float, float, bool]:
    """The way it wants to go, its speed, how far it means to go that way, and whether its route needs a review."""
    tick, hand, radius_m = now(arena), 1.0 if entity.id & 1 else -1.0, species.turn_radius_m
    if tick < creature.roam_until:
        whim = direction(mix(entity.id, creature.roam_until))
        return unit(Vec3(whim.x, 0.5 * whim.y, whim.z)), ROAM_SHARE * species.cruise_m_s, 1e9, False
    goal, wanted_m_s, review = creature.goal, creature.wanted_m_s, False
    if not thinks:
        goal, wanted_m_s = station_of(arena, index)[0], ROAM_SHARE * species.cruise_m_s
    elif creature.flags & MindFlags.ROUTED:
        corner, pace, review = follow_route(arena, index, species, here, length(entity.velocity))
        if dot(corner - here, corner - here) > 1e-6 and dot(goal - here, goal - here) > 4.0 * radius_m * radius_m:
            return unit(corner - here), wanted_m_s * pace, length(corner - here), review
    apart_m = length(goal - here)
    stops = thinks and (
        not is_stiff(species) or (species.swim == Swim.RAY and course_of(creature.intent) == Course.SETTLE)
    )
    if stops:
        if apart_m < ARRIVED_M + 0.3 * radius_m or wanted_m_s == 0.0:
            way, wanted_m_s = _hold(creature, species, entity, here, tick)
            return way, wanted_m_s, 0.0, review
        return (goal - here) * (1.0 / apart_m), min(wanted_m_s, species.nimbleness * apart_m), apart_m, review
    if apart_m < 3.0 * radius_m + 1.0 and (not thinks or keeps_station(creature.intent)):
        return orbit(goal, here, 1.5 * radius_m + 0.5, hand), STEERAGE * species.cruise_m_s, 1e9, review
    return unit(goal - here), max(wanted_m_s, STEERAGE * species.cruise_m_s), max(apart_m, radius_m), review


@kernel
def _within_its_turn(species: Species, body: Body, heading: Vec3, way: Vec3, apart_m: float) -> Vec3:
    """A goal inside its turning circle is passed and come back to. A long turn is taken a part at a time."""
    level, flat = unit(Vec3(heading.x, 0.0, heading.z)), math.sqrt(way.x * way.x + way.z * way.z) + 1e-9
    left, ahead = (way.x * level.z - way.z * level.x) / flat, (way.x * level.x + way.z * level.z) / flat
    if ahead > 0.5:
        return way
    if apart_m * flat < 1.8 * species.turn_radius_m * abs(left):
        return unit(level + UP * way.y)
    hand = body.yaw_rad_s if ahead < -0.5 and abs(body.yaw_rad_s) > 0.02 else left
    return yawed(level, 0.5, 0.866 if hand > 0.0 else -0.866) * flat + UP * way.y


@kernel
def _shun_rock(
    arena: Arena,
    entity: HotEntity,
    body: Body,
    species: Species,
    here: Vec3,
    way: Vec3,
    speed_m_s: float,
    most_m: float,
) -> tuple[Vec3, float]:
    """The way to go instead, and the share of its speed that leaves it room to turn."""
    turning_m = 1.2 * species.turn_radius_m + LOOK_S * speed_m_s
    spare_m = species.berth_m - species.radius_m
    if body.free_m < turning_m + spare_m:
        body.free_m = clearance(arena, here) - species.radius_m - 1e-3
    if body.free_m >= turning_m + spare_m:
        return way, 1.0
    hand = body.yaw_rad_s if abs(body.yaw_rad_s) > 0.02 else (1.0 if entity.id & 1 else -1.0)
    way, share = open_way(arena, species, here, way, min(turning_m, most_m), 1.0 if hand > 0.0 else -1.0)
    if dot(way, entity.heading) < 0.9:
        share = min(share, feel(arena, here, entity.heading * turning_m, species.radius_m)[0] * 1.2)
    return way, lerp(0.1, 1.0, saturate(share))


@kernel
def _back_out(entity: HotEntity, creature: Creature, body: Body, species: Species, tick: int, press: Press) -> None:
    """Wedged, it sculls each way in turn, and keeps to the first that gives. If none does, it shoves past others."""
    is_slow = length(entity.velocity) < 0.3 * ROAM_SHARE * species.cruise_m_s
    is_held = is_slow and creature.roam_until - tick < 2 * TICK_HZ
    for number in range(body.fence_count):
        is_held = is_held or body.fences[number].room_m < -0.25 * species.radius_m  # it was put inside another
    if is_held:
        body.fence_count = 0
    gives = length(entity.velocity) > GIVES_SHARE * species.cruise_m_s
    way = unit(entity.velocity) if gives else direction(mix(entity.id, tick // (3 * STEERING_TICKS)))
    creature.way, creature.way_m_s, press.slip = way, 0.0, way * (ROAM_SHARE * species.cruise_m_s)


@kernel
def _choose_way(
    arena: Arena,
    index: int,
    entity: HotEntity,
    creature: Creature,
    body: Body,
    species: Species,
    here: Vec3,
    press: Press,
) -> bool:
    """Set its way and speed, and add to its slip. True if its route needs a review."""
    tick, speed_m_s, thinks = (
        now(arena),
        length(entity.velocity),
        STAGING.read(arena)[index].flags & StagingFlags.ADMITTED != 0,
    )
    if not thinks:
        mind_progress(arena, creature, speed_m_s, GIVES_SHARE * species.cruise_m_s + 1e-6, STEERING_S)
    has_headway = dot(entity.velocity, entity.heading) > 0.5 * speed_m_s + GIVES_SHARE * species.cruise_m_s
    is_free = creature.action == Action.NONE and not creature.flags & MindFlags.HOST_MOVES
    if tick < creature.roam_until and is_free and not has_headway:
        _back_out(entity, creature, body, species, tick, press)
        return False
    if creature.action == Action.RECOVERY:
        way, wanted_m_s = unit(Vec3(entity.heading.x, 0.0, entity.heading.z)), 0.5 * species.cruise_m_s
        apart_m, review = 1e9, False
    else:
        way, wanted_m_s, apart_m, review = _wish(arena, index, entity, creature, species, here, thinks)
    if wanted_m_s > 0.0:
        if thinks and course_of(creature.intent) == Course.WEAVE and apart_m > 2.0 * species.length_m:
            way = unit(yawed(way, 1.0, SWAY * sin(1.5 * species.nimbleness * TICK_S * tick + entity.id)))
        if is_stiff(species) and dot(way, entity.heading) < 0.9 and not creature.flags & MindFlags.HOST_MOVES:
            way = _within_its_turn(species, body, entity.heading, way, apart_m)
        way = unit(way + press.veer * 1.5) if dot(press.veer, press.veer) > 0.0 else way
        headroom_m, climb_m = ceiling_y(arena, species) - here.y, species.turn_radius_m + LOOK_S * speed_m_s
        if way.y * climb_m > headroom_m:
            way = unit(Vec3(way.x, max(headroom_m / climb_m, -0.5), way.z))
        way, share = _shun_rock(arena, entity, body, species, here, way, max(speed_m_s, wanted_m_s), apart_m)
        wanted_m_s *= share
        if abs(way.y) > species.pitch_sine:  # it sculls for the height that it cannot point at
            steepness = (abs(way.y) - species.pitch_sine) / (1.0 - species.pitch_sine)
            press.slip += UP * (math.copysign(steepness, way.y) * min(wanted_m_s, species.cruise_m_s) * 0.5)
            wanted_m_s *= 1.0 - steepness * (0.5 if is_stiff(species) and share == 1.0 else 0.9)
    elif tick > creature.intent_tick + TICK_HZ:
        beat = 0.8 * TICK_S * tick + entity.id
        press.slip += (UP * sin(beat) + yawed(entity.heading, 0.0, 1.0) * cos(beat)) * SCULL_M_S
    creature.way, creature.way_m_s = way if dot(way, way) > 0.5 else ZERO, wanted_m_s
    return review


@inline_kernel
def _needs_care(arena: Arena, entity: HotEntity, creature: Creature, body: Body, species: Species, here: Vec3) -> bool:
    """Whether it could come too near anything before it next steers. If not, its clearance pays for the way."""
    top_m_s = length(entity.velocity) + STEERING_TICKS * length(body.thrust)
    reach_m = top_m_s * (STEERING_S + 0.5 * top_m_s / species.accel_m_s2) + ROUNDING_M
    if reach_m >= body.free_m:
        body.free_m = clearance(arena, here) - species.radius_m - ROUNDING_M
    rises = max(entity.velocity.y, entity.velocity.y + STEERING_TICKS * body.thrust.y) > 0.0
    if here.y + (reach_m if rises else 0.0) > ceiling_y(arena, species) or creature.flags & MindFlags.HOST_MOVES:
        return True
    if reach_m >= body.free_m or body.fence_count > 0:
        return True
    body.free_m -= top_m_s * STEERING_S + ROUNDING_M
    return False


@kernel
def _steer(arena: Arena, index: int) -> int:
    entity, creature, body = HOT_ENTITIES.read(arena)[index], CREATURES.write(arena)[index], BODIES.write(arena)[index]
    species, here, press, review = (
        SPECIES.read(arena)[creature.species],
        world_position(entity.position),
        Press(),
        False,
    )
    if body.link_m != species.link_m:
        return 0
    body.fence_count, body.is_disguised, body.care = (
        0,
        int(intent_is(creature.intent, IntentTrait.DISGUISED)),
        Care.NONE,
    )
    if (now(arena) - index) % REBUILD_TICKS < STEERING_TICKS:
        find_mates(arena, index, body, species, here, length(entity.velocity))
    if body.mate_count:
        mind_mates(arena, entity, creature, body, species, here, press)
    if (target_end(arena) or INFO.read(arena)[0].obstacles) and mind_hulls(
        arena, entity, creature, species, here, press
    ):
        body.care |= Care.HULL
    if creature.action not in (Action.WIND_UP, Action.STRIKE):
        review = _choose_way(arena, index, entity, creature, body, species, here, press)
        if creature.flags & MindFlags.HOST_MOVES:
            show_effort(body, species, length(entity.velocity), 0.0)
        else:
            set_helm(entity, creature, body, species, press.slip, STEERING_S)
    if _needs_care(arena, entity, creature, body, species, here):
        body.care |= Care.STEP
    pivots = dot(entity.velocity, entity.velocity) < 0.5 * (body.yaw_rad_s * species.turn_radius_m) * (
        body.yaw_rad_s * species.turn_radius_m
    )
    if pivots and is_kinked(body, entity.heading):
        body.care |= Care.KINK
    return Errand.REVIEW_ROUTE if review else 0


@kernel
def steer_share(arena: Arena, number: int) -> None:
    (first, end), share, staging = share_span(arena, number), SHARES.write(arena)[number], STAGING.read(arena)
    share.errands, index = 0, first + (now(arena) - first) % STEERING_TICKS
    while index < end:
        if staging[index].flags & StagingFlags.AWAKE:
            ahead = min(index + 2 * STEERING_TICKS, end - 1)
            prefetch(BODIES.read(arena)[ahead])
            prefetch(CREATURES.read(arena)[ahead])
            prefetch(HOT_ENTITIES.read(arena)[ahead])
            leave_errands(arena, share, first, index, _steer(arena, index))
        index += STEERING_TICKS
