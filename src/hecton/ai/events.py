"""The event queue. It is a ring that readers follow with a cursor, so it survives several steps per frame."""

from hecton.ai.state import WORLD, by_quality
from hecton.data.arena import Arena
from hecton.data.buffers import Per, Phase, Ring
from hecton.data.directory import Role
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U32, Float3, Record
from hecton.data.signals import push
from hecton.kernel import Vec3, kernel
from hecton.kernel.enums import Choice

LOUDEST = 1.6


class EventKind(Choice):
    """`docs/world.md` says what each puts in an event's fields."""

    PHASE = 1
    SPAWN = 2
    PLACE = 3
    DESPAWN = 4
    INTENT = 5
    CALL = 6
    CUE = 7
    WIND_UP = 8
    STRIKE = 9
    RECOVER = 10
    DAMAGE = 11
    KILL = 12
    HINT = 13
    HOLD = 14
    WAY_OUT = 15
    CATASTROPHE = 16
    SCATTER = 17
    DISPLAY = 18
    REFUSED_HIT = 19
    LEARNT = 20


class Event(Record, boundaries=Boundary.SIGNAL | Boundary.FILE):
    position: Float3
    """Relative to the host's origin."""
    value: F32
    """`docs/world.md` gives this, `detail` and `cause` for each kind."""
    tick: U32
    """When it happened."""
    kind: EventKind
    creature: U32
    """The id of the creature that it is about, or 0."""
    party: U32
    """Who it is aimed at."""
    detail: U32
    cause: U32
    cause_tick: U32
    """When the creature sensed its cause."""
    emphasis: F32
    """How much louder and plainer than usual to show a warning: 1 at quality 1, and more below it."""


EVENTS: Ring[Event] = Ring(
    19,
    "world.events",
    Event,
    capacity=Per("creatures", 4, 4096) + Per("creatures", by="targets") + Per("logged_events"),
    owner="dispatcher",
    writer=Phase.TELEMETRY,
    lent_to=(Phase.INPUTS,),
    readers=(Phase.HOST,),
    role=Role.PRESENTATION,
)


@kernel
def announce(arena: Arena, kind: EventKind, creature: int, party: int, position: Vec3) -> Event:
    """Add an event, and return it for the caller to complete."""
    world = WORLD.read(arena)[0]
    event = Event()
    event.position = position - world.origin
    event.tick = world.tick
    event.kind = kind
    event.creature = creature
    event.party = party
    event.emphasis = by_quality(arena, LOUDEST, 1.0)
    return push(arena, EVENTS, event)


@kernel
def shift_fresh_events(arena: Arena, shift: Vec3) -> None:
    """When the origin moves, this tick's earlier events move with it, since they are read after the tick."""
    events, entry = EVENTS.write(arena), EVENTS.entry(arena)
    for back in range(1, entry.count + 1):
        event = events[(entry.total - back) % entry.capacity]
        if event.tick != WORLD.read(arena)[0].tick:
            return
        event.position += shift
