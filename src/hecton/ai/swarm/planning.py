"""The first phase of a frame of fish, on either back end: turning each school's truth into orders for its shoal."""

from hecton.ai.cognition.stimuli import PULSES, oldest_pulse
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.state import INFO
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
from hecton.kernel import Vec3, kernel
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


@kernel
def _interval_from_s(arena: Arena, school: School, eye: Vec3, gaze: Vec3, view_cosine: float) -> float:
    offset, range_m = school.centre - eye, WORLD.read(arena)[0].visibility_m
    gap_m = length(offset) - 1.5 * school.spread_m
    in_front = dot(offset, gaze) + 2.0 * school.spread_m >= view_cosine * length(offset)
    if gap_m > range_m or (gap_m > 0.0 and not in_front):
        return by_quality(arena, 1.0, 0.4)
    return by_quality(arena, 0.05, 0.0) + by_quality(arena, 0.2, 0.12) * saturate((gap_m - NEAR_M) / range_m)


@kernel
def _interval_s(arena: Arena, school: School) -> float:
    """The time between a shoal's steps. With no camera and no target, every school counts as near and seen."""
    swarm, targets, least = SWARM.read(arena)[0], TARGETS.read(arena), 1e9
    if swarm.has_eye:
        return _interval_from_s(arena, school, swarm.eye, swarm.gaze, 0.3)
    for index in range(len(targets)):
        target = targets[index]
        if target.flags & TargetFlags.PRESENT:
            cosine = min(0.3, target.view_cosine)
            least = min(least, _interval_from_s(arena, school, target.position, target.facing, cosine))
    return least if least < 1e9 else by_quality(arena, 0.05, 0.0)


@kernel
def _threaten(shoal: Shoal, position: Vec3, range_m: float, strength: float) -> None:
    """Keep the strongest of those that reach the shoal."""
    if distance(position, shoal.centre) < range_m + 1.5 * shoal.spread_m:
        place = shoal.threat_count
        if place == MAX_THREATS:
            place = 0
            for other in range(1, MAX_THREATS):
                if shoal.threats[other].strength < shoal.threats[place].strength:
                    place = other
            if shoal.threats[place].strength >= strength:
                return
        threat = shoal.threats[place]
        threat.position, threat.range_m, threat.strength = position, range_m, strength
        shoal.threat_count = max(shoal.threat_count, place + 1)


@kernel
def _find_threats(arena: Arena, shoal: Shoal, log: ShoalLog) -> None:
    shoal.threat_count = 0
    for index in range(PREDATORS.entry(arena).count):
        predator = PREDATORS.read(arena)[index]
        _threaten(shoal, predator.position, predator.range_m, predator.strength)
    for index in range(CREATURE_VIEWS.entry(arena).count):
        creature = CREATURE_VIEWS.read(arena)[index]
        if not creature.flags & CreatureFlags.DEAD:
            hunting = intent_is(creature.intent, IntentTrait.CHASES_FISH)
            _threaten(shoal, creature.position, creature.radius_m + (3.0 if hunting else 1.2), 1.0 if hunting else 0.4)
    for index in range(len(TARGETS.read(arena))):
        target = TARGETS.read(arena)[index]
        if is_exposed(target):
            _threaten(shoal, target.position - log.origin, target.radius_m + 1.5 + 3.0 * target.lamp, 0.6)
    pulses, total = PULSES.read(arena), PULSES.entry(arena).total
    for number in range(oldest_pulse(arena, min(log.stimulus_cursor, total)), total):
        pulse = pulses[number % len(pulses)]
        if not is_school(pulse.party):
            if felt_at_edge(arena, pulse, log.centre, shoal.spread_m) > 0.0:
                range_m = startle_range_m(pulse.kind) * pulse.strength
                _threaten(shoal, pulse.position - log.origin, range_m, min(1.0, pulse.strength))
    log.stimulus_cursor = total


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
        log.stimulus_cursor = PULSES.entry(arena).total
    current, balled = current_at(arena, school.centre), school.formation == Formation.BAIT_BALL
    shoal.centre, shoal.velocity = school.centre - origin, school.velocity - current
    shoal.carry = current * step_s + (school.centre - log.centre) * (1.0 - step_s / log.waited_s)
    shoal.shift, shoal.step_s, shoal.alarm = log.origin - origin, step_s, school.alarm
    log.centre, log.origin, log.waited_s = school.centre, origin, 0.0

    widening = clamp(6.0 * (school.spread_m - shoal.spread_m), -0.6 * WIDENING_M_S, WIDENING_M_S)
    shoal.spread_m += widening * step_s
    shoal.growth = widening / shoal.spread_m
    shoal.radius_m = shoal.spread_m * min(1.0, power(NEIGHBOURS / shoal.count, 1.0 / 3.0))
    # A school that goes nowhere mills slowly, since its fish cannot stand still.
    swirl = 1.3 if balled else max(0.0, 0.4 - 2.0 * length(shoal.velocity))
    shoal.swirl_m_s = lerp(shoal.swirl_m_s, min(swirl, 0.7 * shoal.spread_m), 3.0 * step_s)
    shoal.top_m_s = 1.0 + length(shoal.velocity) + abs(widening) + shoal.swirl_m_s
    shoal.follow = min(0.5 + 4.0 * school.alarm, 0.5 / step_s)
    calm, clock_s = 1.0 - saturate(3.0 * school.alarm), SWARM.read(arena)[0].clock_s
    shoal.squash = 1.0 + 0.3 * calm
    for mode in range(4):  # at rates that never line up, so that no outline repeats
        shoal.warp[mode] = (
            calm * (0.25 if mode < 2 else 0.6) * sin((0.11 + 0.047 * mode) * clock_s + school.home.x + mode)
        )
    shoal.samples = SWARM.read(arena)[0].samples or int(by_quality(arena, 32.0, 160.0))
    size_hash(shoal)
    _find_threats(arena, shoal, log)


@kernel
def _share_out(arena: Arena, capacity: int) -> float:
    """Give each school its part of the buffer, and return the share of its fish that fit."""
    schools, wanted, first = SCHOOLS.read(arena), 0.0, 0
    for number in range(len(SCHOOLS.read(arena))):
        wanted += max(0.0, schools[number].full_fish)
    share = min(1.0, capacity / max(wanted, 1.0))
    for number in range(len(SCHOOLS.read(arena))):
        shoal, log = SHOALS.write(arena)[number], SHOAL_LOGS.write(arena)[number]
        room = (int(max(0.0, schools[number].full_fish) * share + 1e-6) + LANES - 1) & -LANES
        if shoal.first != first or shoal.room != room or distance(log.home, schools[number].home) > 0.0:
            shoal.first, shoal.room, shoal.count, log.home = first, room, 0, schools[number].home
        first += room
    return share


@kernel
def plan_fish(arena: Arena, seconds: float, capacity: int) -> int:
    """Give orders for a frame of `seconds`, with room for `capacity` fish. Returns the groups of eight that move."""
    swarm, world, water, info = SWARM.write(arena)[0], WORLD.read(arena)[0], WATER.write(arena)[0], INFO.read(arena)[0]
    swarm.frame, swarm.clock_s = swarm.frame + 1, swarm.clock_s + seconds
    water.corner, water.voxels_per_m = info.origin - world.origin, 0.0 if swarm.open_water else info.voxels_per_m
    water.chunks_x, water.chunks_y, water.chunks_z = info.chunks_x, info.chunks_y, info.chunks_z
    water.surface_y = world.surface_y - world.origin.y
    share, groups, total, dropped = _share_out(arena, capacity) * by_quality(arena, 0.25, 1.0), 0, 0, 0
    for number in range(len(SCHOOLS.read(arena))):
        school, shoal, log = SCHOOLS.read(arena)[number], SHOALS.write(arena)[number], SHOAL_LOGS.write(arena)[number]
        shoal.held, shoal.step_s, shoal.shift = shoal.count, 0.0, ZERO
        shown = is_present(arena, school) and all_finite(school.centre)
        count = min(shoal.room, int(school.fish * share + 1e-6)) if shown else 0
        if count == 0:
            shoal.count, shoal.held, log.waited_s = 0, 0, 0.0
            continue
        log.waited_s += seconds
        stale = shoal.count == 0 or distance(log.origin, world.origin) > 0.0
        if log.waited_s > 1e-6 and (stale or log.waited_s + 0.5 * seconds >= _interval_s(arena, school)):
            shoal.count, log.updates = count, log.updates + count
            shoal.key = mix(mix(world.seed, number), swarm.frame)
            shoal.whim = mix(mix(world.seed, len(SCHOOLS.read(arena)) + number), int(swarm.clock_s))
            _give_orders(arena, school, shoal, log)
            groups += (count + LANES - 1) // LANES
        total, dropped = total + shoal.count, dropped + log.dropped
    SHOALS.entry(arena).count = SHOAL_LOGS.entry(arena).count = len(SCHOOLS.read(arena))
    WATER.entry(arena).count, FISH.entry(arena).count = 1, min(total, FISH.entry(arena).capacity)
    note(arena, SWARM_BOX, world.tick, Phase.HOST, total, groups, 0, world.quality, dropped)
    return groups
