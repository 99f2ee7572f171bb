"""After each step: bites that landed, ways out that opened, and what a player would have heard and seen."""

from hecton.ai.bodies import bite_reach_m
from hecton.ai.director.witness import can_see
from hecton.ai.events import EVENTS, Event, EventKind
from hecton.ai.state import SAVED, TARGETS, now
from hecton.ai.views import CREATURE_VIEWS, CreatureFlags
from hecton.ai.vocabulary import TICK_HZ, Action, Cue
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.records import U32, Double3, Record
from hecton.dive.state import DIVER, DIVER_PARTY, KIT, OWNED, STATIONS, Happening, Harm, Outcome, hurt, log
from hecton.dive.styles import STYLE, Habit, lapses
from hecton.kernel import kernel
from hecton.kernel.vector import distance

WATCH_M = 16.0
DISTRACTED_S = 5
"""How long a lapse of attention lasts."""


class Impressions(Record, boundaries=SAVED):
    """All that a bot knows of the creatures. The numbers are ticks."""

    threat: Double3
    """Where the latest danger seemed to be."""
    warned: U32
    """A creature called."""
    sighted: U32
    """Something with teeth was in view, and close."""
    wind_up: U32
    """It was seen to begin a strike."""
    _pad0: U32


IMPRESSIONS: Buffer[Impressions] = Buffer(138, "dive.impressions", Impressions, capacity=1, **OWNED)


@kernel
def _is_distracted(arena: Arena) -> bool:
    style = STYLE.read(arena)[0]
    return style.habits & Habit.PLAYS != 0 and lapses(arena, style.attention, DISTRACTED_S)


@kernel
def _take_in(arena: Arena, event: Event) -> None:
    impressions = IMPRESSIONS.write(arena)[0]
    if event.kind == EventKind.DAMAGE:
        hurt(arena, Harm.BITE, event.value)
        impressions.threat, impressions.warned = event.position, event.tick
    elif event.kind == EventKind.WAY_OUT and event.detail < STATIONS.entry(arena).count:
        STATIONS.write(arena)[event.detail].sealed = 0
    elif event.kind == EventKind.CUE and event.detail in (Cue.ACOUSTIC, Cue.SURGE) and not _is_distracted(arena):
        impressions.threat, impressions.warned = event.position, event.tick
    elif event.kind == EventKind.CUE and event.detail == Cue.SONAR:
        here = DIVER.read(arena)[0].position
        if event.value < min(WATCH_M, distance(impressions.threat, here)):
            impressions.threat = event.position


@kernel
def _watch_creatures(arena: Arena) -> None:
    diver, impressions, views = DIVER.write(arena)[0], IMPRESSIONS.write(arena)[0], CREATURE_VIEWS.read(arena)
    nearest_m = WATCH_M
    for index in range(CREATURE_VIEWS.entry(arena).count):
        view = views[index]
        apart = distance(view.position, diver.position)
        if apart >= WATCH_M or view.damage == 0.0 or view.flags & CreatureFlags.DEAD or diver.sheltered:
            continue
        both_m = view.radius_m + KIT.read(arena)[0].radius_m
        if (
            view.flags & CreatureFlags.CAN_BITE
            and view.subject == DIVER_PARTY
            and apart < both_m + bite_reach_m(both_m)
        ):
            diver.hit_by, diver.hit_amount = view.id, view.damage
        is_looking = now(arena) % 3 == 0 and not _is_distracted(arena)
        if apart < nearest_m and is_looking and can_see(arena, TARGETS.read(arena)[0], view.position):
            nearest_m, impressions.threat, impressions.sighted = apart, view.position, now(arena)
            if view.action == Action.WIND_UP and now(arena) > impressions.wind_up + 2 * TICK_HZ:
                impressions.wind_up = now(arena)


@kernel
def perceive(arena: Arena, first_event: int) -> None:
    events, diver = EVENTS.read(arena), DIVER.write(arena)[0]
    for number in range(first_event, EVENTS.entry(arena).total):
        if events[number % len(events)].party == DIVER_PARTY:
            _take_in(arena, events[number % len(events)])
    _watch_creatures(arena)
    if diver.health <= 0.0 and diver.outcome == Outcome.STOPPED:
        diver.outcome = Outcome.DIED
        log(arena, Happening.DEATH, diver.harm, 0.0)
