"""The schools phase: each school streams and mills round its home, takes fright, balls up or bursts, and calms down."""

from hecton.ai.body.feelers import FAN, fanned, feel
from hecton.ai.cognition.creatures import CREATURES, id_of, position_of, species_of
from hecton.ai.cognition.neighbours import BEADS, Runs, find_runs, in_grid
from hecton.ai.cognition.species import Diet
from hecton.ai.cognition.stimuli import PULSES, Stimulus, emit, felt_strength, oldest_pulse
from hecton.ai.director.state import is_awake
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.grid import to_metres
from hecton.ai.navigation.motion import move
from hecton.ai.navigation.state import INFO, OBSTACLES
from hecton.ai.navigation.zones import current_at
from hecton.ai.sense_table import Sense, startle_range_m
from hecton.ai.state import WORLD, now
from hecton.ai.swarm.schools import SCHOOLS, Formation, School, is_present
from hecton.ai.vocabulary import NOBODY, SCHOOL_PARTY, TICK_HZ, TICK_S, is_school
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import PI, clamp, cos, saturate, sin
from hecton.kernel.vector import UP, ZERO, distance, length, limited, unit

STEP_TICKS = 6
STEP_S = STEP_TICKS * TICK_S
CRUISE_M_S = 0.7
BOLT_M_S = 2.0
CALM_S = 6.0
REGROW_S = 600.0
WARY_M = 12.0
FLASH_TICKS = TICK_HZ * 3 // 2
FLASH_AGAIN_TICKS = 6 * TICK_HZ
CLEARANCE_M = 1.2
CYCLE_TICKS, STREAM_TICKS = 70 * TICK_HZ, 45 * TICK_HZ
STRETCH = 3.6
"""Radians round its home, between one mill and the next."""
REEF_M = 25.0
"""A school keeps to the bottom if that is within this of its home."""


@kernel
def felt_at_edge(arena: Arena, pulse: Stimulus, centre: Vec3, spread_m: float) -> float:
    """How strongly a pulse startles the nearest part of a school. A vast one would hide its own middle."""
    nearest = centre + limited(pulse.position - centre, spread_m)
    return felt_strength(arena, pulse.kind, pulse.position, startle_range_m(pulse.kind) * pulse.strength, nearest)


@kernel
def startle(arena: Arena, school: School) -> float:
    """The worst fright from light, sound and pings since it last listened."""
    pulses, total, worst = PULSES.read(arena), PULSES.entry(arena).total, 0.0
    for number in range(oldest_pulse(arena, school.stimulus_cursor), total):
        pulse = pulses[number % len(pulses)]
        if not is_school(pulse.party):
            felt = felt_at_edge(arena, pulse, school.centre, school.spread_m)
            if felt > worst:
                worst, school.threat = felt, pulse.position
    school.stimulus_cursor = total
    return worst


@kernel
def _nearest_hunter(arena: Arena, school: School) -> int:
    runs, nearest, nearest_m = Runs(), -1, school.calm_spread_m + WARY_M
    for run in range(find_runs(arena, in_grid(arena, school.centre), nearest_m, runs)):
        for number in range(runs.firsts[run], runs.ends[run]):
            index = BEADS.read(arena)[number].index
            apart = distance(school.centre, position_of(arena, index))
            if apart < nearest_m and is_awake(arena, index) and species_of(arena, index).diet & Diet.SCHOOLS:
                if not intent_is(CREATURES.read(arena)[index].intent, IntentTrait.HARMLESS):
                    nearest, nearest_m = index, apart
    return nearest


@kernel
def _react(arena: Arena, school: School, number: int) -> None:
    fright, hunter, culprit = startle(arena, school), _nearest_hunter(arena, school), NOBODY
    if hunter >= 0:
        school.threat, culprit = position_of(arena, hunter), id_of(arena, hunter)
        fright = max(fright, fear_of(school, school.threat))
    take_fright(arena, school, number, fright, culprit)


@kernel
def fear_of(school: School, hunter: Vec3) -> float:
    return saturate(1.0 - (distance(hunter, school.centre) - school.spread_m) / WARY_M)


@kernel
def _progress(arena: Arena, number: int) -> tuple[int, float]:
    """The stretches of its round that it has done, and its share of the next, which is 1 while it mills."""
    clock = now(arena) + 431 * number
    return clock // CYCLE_TICKS, min(1.0, clock % CYCLE_TICKS / STREAM_TICKS)


@kernel
def _calm_formation(arena: Arena, number: int) -> Formation:
    return Formation.MILL if _progress(arena, number)[1] == 1.0 else Formation.CRUISE


@kernel
def _depth_under(arena: Arena, point: Vec3) -> float:
    return REEF_M * feel(arena, point, UP * -REEF_M, 0.0)[0]


@kernel
def _follow_reef(arena: Arena, school: School, wanted: Vec3) -> Vec3:
    """One whose home is over the reef keeps that height above it. It goes over or round what lies ahead."""
    height_m, look_m = _depth_under(arena, school.home), school.calm_spread_m + 2.0
    if 0.0 < height_m < REEF_M:
        wanted = Vec3(wanted.x, clamp(0.2 * (height_m - _depth_under(arena, school.centre)), -0.3, 0.5), wanted.z)
    way, moving = unit(wanted), school.velocity
    hand = 1.0 if way.z * moving.x - way.x * moving.z >= 0.0 else -1.0
    for attempt in range(FAN + 2):
        other = way if attempt == 0 else unit(way + UP * 0.6) if attempt == 1 else fanned(way, hand, attempt - 2)
        if feel(arena, school.centre, other * look_m, CLEARANCE_M)[0] == 1.0:
            return other * length(wanted)
    return wanted


@kernel
def _shun_obstacles(arena: Arena, school: School) -> Vec3:
    push, voxel_m = ZERO, INFO.read(arena)[0].voxel_m
    for number in range(INFO.read(arena)[0].obstacles):
        obstacle = OBSTACLES.read(arena)[number]
        away, radius_m = school.centre - to_metres(arena, obstacle.centre), obstacle.radius * voxel_m
        if radius_m > 0.3 * school.spread_m:  # round a small one, its fish just part
            push += unit(away + UP * 1e-3) * saturate(1.0 - (length(away) - radius_m) / (2.0 * school.spread_m))
    return limited(push, 1.0) * BOLT_M_S


@kernel
def take_fright(arena: Arena, school: School, number: int, fright: float, culprit: int) -> None:
    school.alarm = max(fright, school.alarm - STEP_S / CALM_S)
    since = now(arena) - school.formation_tick
    if fright > 0.7 and since >= FLASH_AGAIN_TICKS:
        school.formation, school.formation_tick = Formation.FLASH, now(arena)
        announce(arena, EventKind.SCATTER, culprit, SCHOOL_PARTY + number, school.centre).value = fright
        emit(arena, Sense.PRESSURE, school.centre, 1.0, SCHOOL_PARTY + number)
    elif school.formation != Formation.FLASH or since >= FLASH_TICKS:
        school.formation = Formation.BAIT_BALL if school.alarm > 0.3 else _calm_formation(arena, number)


@kernel
def steer(arena: Arena, school: School, number: int) -> None:
    stretches, share = _progress(arena, number)
    turn = STRETCH * (stretches + share) + 2.4 * number
    wander = school.home + Vec3(cos(turn), 0.1 * sin(2.0 * turn), sin(turn)) * (2.0 * school.calm_spread_m)
    wanted = _follow_reef(arena, school, limited((wander - school.centre) * 0.2, CRUISE_M_S))
    wanted += current_at(arena, school.centre) * 0.5 + _shun_obstacles(arena, school)
    wanted += unit(school.centre - school.threat) * (BOLT_M_S * school.alarm * school.alarm)
    velocity = school.velocity + (wanted - school.velocity) * 0.25
    headroom_m = WORLD.read(arena)[0].surface_y - 0.5 * school.spread_m - school.centre.y
    velocity = Vec3(velocity.x, min(velocity.y, max(-CRUISE_M_S, headroom_m)), velocity.z)
    school.velocity = (move(arena, school.centre, velocity * STEP_S, CLEARANCE_M) - school.centre) / STEP_S

    share, rate = 1.0, 0.06
    if school.formation == Formation.FLASH:
        share, rate = 1.9, 0.35
    elif school.formation == Formation.BAIT_BALL:
        share, rate = 0.55, 0.15
    school.spread_m += (share * school.calm_spread_m - school.spread_m) * rate
    school.fish = min(school.full_fish, school.fish + school.full_fish * STEP_S / REGROW_S)
    school.density = school.fish / (4.0 / 3.0 * PI * school.spread_m * school.spread_m * school.spread_m)


@kernel
def step_schools(arena: Arena) -> None:
    schools = SCHOOLS.write(arena)
    for number in range(SCHOOLS.entry(arena).count):
        school = schools[number]
        if is_present(arena, school):
            if (now(arena) + number) % STEP_TICKS == 0:
                _react(arena, school, number)
                steer(arena, school, number)
            school.centre += school.velocity * TICK_S
