"""The schools phase: each school drifts about its home, takes fright, balls up or bursts, and calms down."""

from hecton.ai.cognition.creatures import CREATURES, id_of, position_of, species_of
from hecton.ai.cognition.neighbours import Nearby, gather
from hecton.ai.cognition.species import Diet
from hecton.ai.cognition.stimuli import PULSES, Stimulus, emit, felt_strength, oldest_pulse
from hecton.ai.director.state import is_awake
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.motion import move
from hecton.ai.navigation.zones import current_at
from hecton.ai.sense_table import Sense, startle_range_m
from hecton.ai.state import now
from hecton.ai.swarm.schools import SCHOOLS, Formation, School, is_present
from hecton.ai.vocabulary import NOBODY, SCHOOL_PARTY, TICK_HZ, TICK_S, is_school
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import PI, cos, saturate, sin
from hecton.kernel.vector import distance, limited, unit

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
    nearby, nearest, nearest_m = Nearby(), -1, school.calm_spread_m + WARY_M
    gather(arena, school.centre, nearby)
    for entry in range(nearby.count):
        index = nearby.indices[entry]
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
def take_fright(arena: Arena, school: School, number: int, fright: float, culprit: int) -> None:
    school.alarm = max(fright, school.alarm - STEP_S / CALM_S)
    since = now(arena) - school.formation_tick
    if fright > 0.7 and since >= FLASH_AGAIN_TICKS:
        school.formation, school.formation_tick = Formation.FLASH, now(arena)
        announce(arena, EventKind.SCATTER, culprit, SCHOOL_PARTY + number, school.centre).value = fright
        emit(arena, Sense.PRESSURE, school.centre, 1.0, SCHOOL_PARTY + number)
    elif school.formation != Formation.FLASH or since >= FLASH_TICKS:
        school.formation = Formation.BAIT_BALL if school.alarm > 0.3 else Formation.CRUISE


@kernel
def steer(arena: Arena, school: School, number: int) -> None:
    turn = 0.04 * now(arena) * TICK_S + 2.4 * number
    wander = school.home + Vec3(cos(turn), 0.1 * sin(2.0 * turn), sin(turn)) * (2.0 * school.calm_spread_m)
    wanted = limited((wander - school.centre) * 0.2, CRUISE_M_S) + current_at(arena, school.centre) * 0.5
    wanted += unit(school.centre - school.threat) * (BOLT_M_S * school.alarm * school.alarm)
    velocity = school.velocity + (wanted - school.velocity) * 0.25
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
