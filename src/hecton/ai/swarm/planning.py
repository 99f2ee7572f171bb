"""The first phase of a frame of fish, on either back end: turning each school's truth into orders for its shoal."""

import math

from hecton.ai.bodies import distance_to_segment
from hecton.ai.cognition.stimuli import PULSES, oldest_pulse
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.grid import to_metres
from hecton.ai.navigation.state import INFO, OBSTACLES, is_tiled
from hecton.ai.navigation.zones import current_at
from hecton.ai.sense_table import startle_range_m
from hecton.ai.state import TARGETS, WORLD, TargetFlags, by_quality, is_exposed
from hecton.ai.swarm.fish import (
    FISH,
    LEAST_CELLS,
    MAX_THREATS,
    PREDATORS,
    SHOAL_LOGS,
    SHOALS,
    SWARM,
    SWARM_BOX,
    WATER,
    Shoal,
    ShoalLog,
)
from hecton.ai.swarm.schooling import felt_at_edge
from hecton.ai.swarm.schools import SCHOOLS, Formation, School, is_present
from hecton.ai.views import CREATURE_VIEWS, CreatureFlags
from hecton.ai.vocabulary import is_school
from hecton.data.arena import Arena
from hecton.data.black_box import note
from hecton.data.buffers import Phase
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import leading_zeros
from hecton.kernel.maths import clamp, lerp, power, saturate, sin
from hecton.kernel.random import mix
from hecton.kernel.simd import LANES
from hecton.kernel.vector import ZERO, all_finite, distance, dot, length

NEIGHBOURS = 20.0
"""A fish looks far enough to see this many in an evenly filled school, so a tight ball costs no more."""
LONGEST_STEP_S = 0.15
"""Of a longer wait, the rest is spent riding along with the school."""
NEAR_M = 15.0
LEAST_ROW = 16
WIDENING_M_S = 4.0
STREAMING = 0.55
OUTLINE = 2.3
"""The most spreads that a school reaches from its centre, when it streams."""
HOLLOW = 0.6
PARTING_S = 0.8
"""Fish get out of the way that a creature will come in this time."""
BERTH_M = 1.5
LOST_M = 12.0
"""A fish this far beyond three times its school's spread is put back, when nobody is looking."""
_UNSEEN, _NO_EYES, _NEVER_LOST_M = 1e8, 1e9, 1e6


@kernel
def _gap_in_view_m(arena: Arena, school: School, eye: Vec3, gaze: Vec3, view_cosine: float) -> float:
    offset = school.centre - eye
    gap_m = length(offset) - OUTLINE * school.spread_m
    in_front = dot(offset, gaze) + (OUTLINE + 0.5) * school.spread_m >= view_cosine * length(offset)
    return gap_m if gap_m <= WORLD.read(arena)[0].visibility_m and (in_front or gap_m <= 0.0) else _UNSEEN


@kernel
def _viewing_gap_m(arena: Arena, school: School) -> float:
    """From the nearest eye that can see it; or `_UNSEEN`; or `_NO_EYES` if there is no camera and no target."""
    swarm, targets, least = SWARM.read(arena)[0], TARGETS.read(arena), _NO_EYES
    if swarm.has_eye:
        return _gap_in_view_m(arena, school, swarm.eye, swarm.gaze, 0.3)
    for index in range(len(targets)):
        target = targets[index]
        if target.flags & TargetFlags.PRESENT:
            least = min(
                least, _gap_in_view_m(arena, school, target.position, target.facing, min(0.3, target.view_cosine))
            )
    return least


@kernel
def _interval_s(arena: Arena, school: School, gap_m: float) -> float:
    """The time between a shoal's steps. With no eyes anywhere, every school is stepped as if it were near."""
    if gap_m == _UNSEEN:
        return by_quality(arena, 1.0, 0.4)
    far = 0.0 if gap_m == _NO_EYES else saturate((gap_m + school.spread_m - NEAR_M) / WORLD.read(arena)[0].visibility_m)
    return by_quality(arena, 0.05, 0.0) + by_quality(arena, 0.2, 0.12) * far


@kernel
def _threaten(
    shoal: Shoal, position: Vec3, sweep: Vec3, core_m: float, range_m: float, strength: float, fright: float
) -> None:
    """Keep the strongest of those that reach the shoal."""
    if distance_to_segment(shoal.centre, position, position + sweep) < core_m + range_m + OUTLINE * shoal.spread_m:
        place = shoal.threat_count
        if place == MAX_THREATS:
            place = 0
            for other in range(1, MAX_THREATS):
                if shoal.threats[other].strength < shoal.threats[place].strength:
                    place = other
            if shoal.threats[place].strength >= strength:
                return
        threat = shoal.threats[place]
        threat.position, threat.sweep, threat.core_m = position, sweep, core_m
        threat.range_m, threat.strength, threat.fright = range_m, strength, fright
        shoal.threat_count = max(shoal.threat_count, place + 1)


@kernel
def _find_threats(arena: Arena, shoal: Shoal, log: ShoalLog) -> None:
    shoal.threat_count, voxel_m = 0, INFO.read(arena)[0].voxel_m
    for index in range(INFO.read(arena)[0].obstacles):
        obstacle = OBSTACLES.read(arena)[index]
        if obstacle.radius > 0.0:
            _threaten(
                shoal,
                to_metres(arena, obstacle.centre) - log.origin,
                ZERO,
                obstacle.radius * voxel_m,
                BERTH_M,
                1.0,
                0.2,
            )
    for index in range(PREDATORS.entry(arena).count):
        predator = PREDATORS.read(arena)[index]
        _threaten(shoal, predator.position, predator.sweep, 0.0, predator.range_m, predator.strength, predator.strength)
    for index in range(CREATURE_VIEWS.entry(arena).count):
        creature = CREATURE_VIEWS.read(arena)[index]
        if not creature.flags & CreatureFlags.DEAD:
            hunting, behind_m = intent_is(creature.intent, IntentTrait.CHASES_FISH), 0.7 * creature.length_m
            tail, sweep = (
                creature.position - creature.heading * behind_m,
                creature.heading * (behind_m + PARTING_S * creature.speed_m_s),
            )
            strength = 1.0 if hunting else 0.4
            _threaten(shoal, tail, sweep, 0.0, creature.radius_m + (2.2 if hunting else 1.2), strength, strength)
    for index in range(len(TARGETS.read(arena))):
        target = TARGETS.read(arena)[index]
        if target.flags:
            lit = 1.5 + 3.0 * target.lamp * is_exposed(target)
            _threaten(
                shoal, target.position - log.origin, ZERO, target.radius_m, lit, 0.6, 0.6 if is_exposed(target) else 0.2
            )
    pulses, total = PULSES.read(arena), PULSES.entry(arena).total
    for number in range(oldest_pulse(arena, min(log.stimulus_cursor, total)), total):
        pulse = pulses[number % len(pulses)]
        if not is_school(pulse.party):
            if felt_at_edge(arena, pulse, log.centre, shoal.spread_m) > 0.0:
                range_m, strength = startle_range_m(pulse.kind) * pulse.strength, min(1.0, pulse.strength)
                _threaten(shoal, pulse.position - log.origin, ZERO, 0.0, range_m, strength, strength)
    log.stimulus_cursor = total


@kernel
def _shape(arena: Arena, school: School, shoal: Shoal, step_s: float) -> None:
    """A travelling school draws out along its way, and a milling one opens into a ring. Alarm undoes both."""
    calm, clock_s, way = 1.0 - saturate(3.0 * school.alarm), SWARM.read(arena)[0].clock_s, shoal.velocity
    speed_m_s, mills, ease = (
        math.sqrt(way.x * way.x + way.z * way.z) + 1e-9,
        school.formation == Formation.MILL,
        min(1.0, 2.0 * step_s),
    )
    stream = 0.0 if mills else calm * STREAMING * saturate(speed_m_s / 0.3)
    x, z = way.x / speed_m_s, way.z / speed_m_s
    shoal.warp[0] = lerp(shoal.warp[0], stream * (z * z - x * x), ease)
    shoal.warp[1] = lerp(shoal.warp[1], stream * -2.0 * x * z, ease)
    for mode in range(2, 4):  # at rates that never line up, so that no outline repeats
        shoal.warp[mode] = calm * 0.35 * sin((0.11 + 0.047 * mode) * clock_s + school.home.x + mode)
    shoal.squash = lerp(shoal.squash, 1.0 + 0.3 * calm + 0.6 * stream, ease)
    shoal.hollow = lerp(shoal.hollow, calm * HOLLOW if mills else 0.0, ease)
    swirl = 1.3 if school.formation == Formation.BAIT_BALL else 0.9 if mills else max(0.0, 0.4 - 2.0 * speed_m_s)
    shoal.swirl_m_s = lerp(shoal.swirl_m_s, min(swirl, 0.7 * shoal.spread_m), 3.0 * step_s)


@kernel
def size_hash(shoal: Shoal) -> None:
    """A cube of cells that wraps round. A cell is one radius high and deep, and half of one long."""
    shoal.cells = max(LEAST_CELLS, 1 << (64 - leading_zeros(shoal.count)))
    side = int(power(0.5 * shoal.cells, 1.0 / 3.0))
    shoal.row = max(LEAST_ROW, 2 * side)
    shoal.layer = shoal.row * side


@kernel
def _give_orders(arena: Arena, school: School, shoal: Shoal, log: ShoalLog) -> None:
    origin, step_s = WORLD.read(arena)[0].origin, min(log.waited_s, LONGEST_STEP_S)
    if shoal.held == 0:
        log.centre, log.origin, shoal.spread_m, shoal.swirl_m_s = school.centre, origin, school.spread_m, 0.0
        log.stimulus_cursor, shoal.squash = PULSES.entry(arena).total, 1.3
    current = current_at(arena, school.centre)
    shoal.centre, shoal.velocity = school.centre - origin, school.velocity - current
    shoal.carry = current * step_s + (school.centre - log.centre) * (1.0 - step_s / log.waited_s)
    shoal.shift, shoal.step_s, shoal.alarm = log.origin - origin, step_s, school.alarm
    log.centre, log.origin, log.waited_s = school.centre, origin, 0.0

    widening = clamp(6.0 * (school.spread_m - shoal.spread_m), -0.6 * WIDENING_M_S, WIDENING_M_S)
    shoal.spread_m += widening * step_s
    shoal.growth = widening / shoal.spread_m
    shoal.radius_m = shoal.spread_m * min(1.0, power(NEIGHBOURS / shoal.count, 1.0 / 3.0))
    _shape(arena, school, shoal, step_s)
    shoal.top_m_s = 1.0 + length(shoal.velocity) + abs(widening) + shoal.swirl_m_s
    shoal.follow = min(1.5 + 3.0 * school.alarm, 0.5 / step_s)
    shoal.samples = SWARM.read(arena)[0].samples or int(by_quality(arena, 32.0, 160.0))
    size_hash(shoal)
    _find_threats(arena, shoal, log)


@inline_kernel
def _room_for(school: School, share: float) -> int:
    return (int(max(0.0, school.full_fish) * share + 1e-6) + LANES - 1) & -LANES


@kernel
def _share_out(arena: Arena, capacity: int) -> float:
    """Give each school a part of the buffer, where it was if possible. Returns the share of its fish that fit."""
    schools, shoals, wanted, first = SCHOOLS.read(arena), SHOALS.write(arena), 0.0, 0
    for number in range(len(schools)):
        wanted += max(0.0, schools[number].full_fish)
    share = min(1.0, capacity / max(wanted, 1.0))
    for number in range(len(schools)):
        room = _room_for(schools[number], share)
        first = max(first, shoals[number].first if shoals[number].room == room > 0 else 0) + room
    stays, first = first <= capacity + (LANES - 1) * len(schools), 0
    for number in range(len(schools)):
        shoal, log, room = shoals[number], SHOAL_LOGS.write(arena)[number], _room_for(schools[number], share)
        first = max(first, shoal.first) if stays and shoal.room == room > 0 else first
        if shoal.first != first or shoal.room != room or distance(log.home, schools[number].home) > 0.0:
            shoal.first, shoal.room, shoal.count, log.home, log.is_new = first, room, 0, schools[number].home, 1
        first += room
    return share


@kernel
def plan_fish(arena: Arena, seconds: float, capacity: int) -> int:
    """Give orders for a frame of `seconds`, with room for `capacity` fish. Returns the groups of eight that move."""
    swarm, world, water, info = SWARM.write(arena)[0], WORLD.read(arena)[0], WATER.write(arena)[0], INFO.read(arena)[0]
    swarm.frame, swarm.clock_s = swarm.frame + 1, swarm.clock_s + seconds
    water.corner, water.voxels_per_m = info.origin - world.origin, 0.0 if swarm.open_water else info.voxels_per_m
    water.chunks_x, water.chunks_y, water.chunks_z = (
        0 if is_tiled(arena) else info.chunks_x,
        info.chunks_y,
        info.chunks_z,
    )
    water.surface_y = world.surface_y - world.origin.y
    share, groups, total, dropped = _share_out(arena, capacity) * by_quality(arena, 0.25, 1.0), 0, 0, 0
    for number in range(len(SCHOOLS.read(arena))):
        school, shoal, log = SCHOOLS.read(arena)[number], SHOALS.write(arena)[number], SHOAL_LOGS.write(arena)[number]
        shoal.held, shoal.step_s, shoal.shift = shoal.count, 0.0, ZERO
        shown = is_present(arena, school) and all_finite(school.centre)
        count = min(shoal.room, int(school.fish * share + 1e-6)) if shown else 0
        gap_m = _viewing_gap_m(arena, school) if count else _UNSEEN
        if gap_m < _UNSEEN and not log.is_new:  # fish join a school only while nobody is looking
            count = min(count, shoal.count)
        log.is_new = int(log.is_new and shown and seconds <= 1e-6)
        if count == 0:
            shoal.count, shoal.held, log.waited_s = 0, 0, 0.0
            continue
        log.waited_s += seconds
        stale = shoal.count == 0 or distance(log.origin, world.origin) > 0.0
        if log.waited_s > 1e-6 and (stale or log.waited_s + 0.5 * seconds >= _interval_s(arena, school, gap_m)):
            shoal.count, log.updates = count, log.updates + count
            shoal.key = mix(mix(world.seed, number), swarm.frame)
            shoal.whim = mix(mix(world.seed, len(SCHOOLS.read(arena)) + number), int(swarm.clock_s))
            _give_orders(arena, school, shoal, log)
            shoal.lost_m = _NEVER_LOST_M if gap_m < _UNSEEN else 3.0 * shoal.spread_m + LOST_M
            groups += (count + LANES - 1) // LANES
        total, dropped = total + shoal.count, dropped + log.dropped
    SHOALS.entry(arena).count = SHOAL_LOGS.entry(arena).count = len(SCHOOLS.read(arena))
    WATER.entry(arena).count, FISH.entry(arena).count = 1, min(total, FISH.entry(arena).capacity)
    note(arena, SWARM_BOX, world.tick, Phase.HOST, total, groups, 0, world.quality, dropped)
    return groups
