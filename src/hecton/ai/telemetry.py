"""The telemetry phase: each lane's black box, the faults that ask for a dump, and samples for the report."""

from typing import Any

from hecton.ai.cognition.creatures import index_of
from hecton.ai.cognition.stimuli import PULSES
from hecton.ai.cognition.thinking import CALLS, TOTALS
from hecton.ai.director.state import STAGING, first_group
from hecton.ai.navigation.state import COUNTERS
from hecton.ai.state import WORLD, target_number
from hecton.ai.views import CREATURE_VIEWS, DIRECTOR_VIEW, SCHOOL_VIEWS, DirectorView
from hecton.ai.vocabulary import SCHOOL_PARTY, TICK_HZ
from hecton.data.arena import Arena
from hecton.data.black_box import Fault, black_box, note
from hecton.data.buffers import Buffer, Per, Phase, Ring
from hecton.data.directory import Role
from hecton.data.records import F32, U16, U32, Float3, Record
from hecton.data.signals import push
from hecton.kernel import kernel
from hecton.kernel.bits import float_bits

SAMPLE_TICKS = TICK_HZ // 2
OVERFLOW_TICKS = TICK_HZ
"""Shedding on this many ticks in a row is a fault."""


class Health(Record):
    faults: Fault
    """Raised since the host last cleared them."""
    shed: U32
    """Routes and calls dropped so far."""
    shedding_ticks: U32
    """Ticks in a row on which that has grown."""
    not_finite: U32
    """1 if the latest swap met a pose that was not finite."""


class TrackPoint(Record):
    position: Float3
    """Metres from the host's origin."""
    size_m: F32
    """Its radius."""
    tick: U32
    party: U32
    """A creature's id, or a school's party."""
    state: U16
    """A creature's intent, or a school's formation."""
    species: U16
    """The stable id, or 0 for a school."""
    flags: U16
    """A creature's `CreatureFlags`."""
    permit: U16
    """The number of the target that it may attack, plus one; or 0."""


_KEPT: dict[str, Any] = {
    "owner": "telemetry",
    "writer": Phase.TELEMETRY,
    "readers": (Phase.HOST,),
    "role": Role.PRESENTATION,
}
HEALTH: Buffer[Health] = Buffer(40, "telemetry.health", Health, capacity=1, **_KEPT)
TRACKS: Ring[TrackPoint] = Ring(41, "telemetry.tracks", TrackPoint, capacity=Per("logged_tracks", plus=1), **_KEPT)
PRESSURE_CURVE: Ring[DirectorView] = Ring(
    42, "telemetry.pressure", DirectorView, capacity=Per("logged_samples", plus=1), **_KEPT
)
DIRECTOR_BOX = black_box(43, "director", Phase.DIRECTOR)
COGNITION_BOX = black_box(44, "cognition", Phase.COGNITION)
NAVIGATION_BOX = black_box(45, "navigation", Phase.NAVIGATION)
SCHOOLS_BOX = black_box(46, "schools", Phase.SCHOOLS)


@kernel
def _sample(arena: Arena, tick: int) -> None:
    point = TrackPoint()
    point.tick = tick
    creatures, schools = CREATURE_VIEWS.read(arena), SCHOOL_VIEWS.read(arena)
    for index in range(CREATURE_VIEWS.entry(arena).count):
        creature = creatures[index]
        point.position, point.size_m = creature.position, creature.radius_m
        point.party, point.state, point.species = creature.id, creature.intent, creature.species
        permit = STAGING.read(arena)[index_of(arena, creature.id)].permit
        point.flags, point.permit = creature.flags, target_number(arena, permit) + 1
        push(arena, TRACKS, point)
    point.flags, point.permit = 0, 0
    for index in range(SCHOOL_VIEWS.entry(arena).count):
        school = schools[index]
        point.position, point.size_m = school.centre, school.spread_m
        point.party, point.state, point.species = SCHOOL_PARTY + school.index, school.formation, 0
        push(arena, TRACKS, point)
    push(arena, PRESSURE_CURVE, DIRECTOR_VIEW.read(arena)[0])


@kernel
def record_telemetry(arena: Arena) -> None:
    world, health, routes = WORLD.read(arena)[0], HEALTH.write(arena)[0], COUNTERS.read(arena)[0]
    tick, quality, shed_calls = world.tick, world.quality, CALLS.entry(arena).shed
    shed = (routes.shed + shed_calls) & 0xFFFFFFFF
    health.shedding_ticks = health.shedding_ticks + 1 if shed != health.shed else 0
    health.shed = shed
    poses = Fault.NOT_FINITE if health.not_finite else 0
    overflow = Fault.OVERFLOW if health.shedding_ticks == OVERFLOW_TICKS else 0
    health.faults |= poses | overflow

    active, felt = TOTALS.read(arena)[0].active, PULSES.entry(arena).total
    note(arena, COGNITION_BOX, tick, Phase.COGNITION, active, felt, poses, quality, shed_calls)
    note(arena, NAVIGATION_BOX, tick, Phase.NAVIGATION, routes.requests, routes.work, overflow, quality, routes.shed)
    count = SCHOOL_VIEWS.entry(arena).count
    place = float_bits(SCHOOL_VIEWS.read(arena)[0].centre.x) >> 29 if count else 0
    note(arena, SCHOOLS_BOX, tick, Phase.SCHOOLS, count, place, poses, quality, 0)
    if tick % TICK_HZ == 1:
        director = first_group(arena)
        digest = int(director.stress * 1000.0) << 16 | int(min(director.tokens, 655.0) * 100.0)
        note(arena, DIRECTOR_BOX, tick, Phase.DIRECTOR, director.phase, digest, 0, quality, world.refused)
    if tick % SAMPLE_TICKS == 1 and TRACKS.entry(arena).capacity > 1:
        _sample(arena, tick)
