"""The sample game's own truth. It shares the world's arena, and touches the world only as any host may."""

from typing import Any

import numpy as np

from hecton.ai.command_values import AMOUNT
from hecton.ai.commands import Command, CommandKind, submit
from hecton.ai.events import Event
from hecton.ai.sense_table import Sense
from hecton.ai.state import SAVED, now
from hecton.ai.vocabulary import TARGET_PARTY
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase, Ring
from hecton.data.directory import Role
from hecton.data.records import F32, F64, U32, Double3, Float3, Record
from hecton.data.signals import push
from hecton.kernel import Vec3, kernel
from hecton.kernel.enums import Choice, Flags
from hecton.scenario.description import MAX_AIR, MAX_RESOURCES, MAX_VENTS

DIVER_PARTY = TARGET_PARTY
MAX_OBJECTIVES = MAX_RESOURCES + 2
MAX_STATIONS = MAX_AIR + 1
POD = 0
"""The pod is air station 0."""
DESTINATIONS = MAX_STATIONS + MAX_OBJECTIVES
"""The chart leads to each station, and then to each objective."""


class Button(Flags):
    SPRINT = 1
    LAMP = 2
    CUT = 4
    PING = 8
    DECOY = 16
    USE = 32
    """Pick up what was cut free."""
    END = 64
    """In the pod, end the dive with work left undone."""


class Controls(Record, boundaries=SAVED):
    """One tick's input, from a bot or a person alike."""

    swim: Float3
    """Up to length 1."""
    look: Float3
    buttons: Button
    _pad0: U32


class Outcome(Choice):
    STOPPED = 0
    RETURNED = 1
    DIED = 2


class Harm(Choice):
    NONE = 0
    BITE = 1
    DROWNING = 2
    SCALD = 3
    TORN_HULL = 4


class Kit(Record, boundaries=SAVED):
    """The scenario's `Gear` explains each."""

    radius_m: F64
    air_s: F32
    swim_m_s: F32
    sprint_m_s: F32
    lamp_s: F32
    cutter_s: F32
    pings: F32
    decoys: U32
    cargo: U32


class Diver(Record, boundaries=SAVED):
    position: Double3
    """Metres, in the level's space."""
    decoy: Double3
    """Where the latest decoy is."""
    decoy_velocity: Float3
    """This and the next are in metres a second."""
    velocity: Float3
    facing: Float3
    """Of length 1."""
    health: F32
    """This, `power` and `clarity` are from 0 to 1."""
    air_s: F32
    """What is left, at rest at the surface."""
    power: F32
    clarity: F32
    hit_amount: F32
    """The share of health that `hit_by` takes."""
    hit_by: U32
    """A creature whose strike has made contact, to be confirmed."""
    decoys: U32
    """Those that are left."""
    decoy_end: U32
    """The tick on which the decoy falls silent."""
    ping_tick: U32
    """When it last pinged."""
    bleed_end: U32
    """The tick on which it stops bleeding."""
    cargo: U32
    """How many things it carries."""
    held: Button
    """What took effect on the last tick."""
    sheltered: U32
    """1 in the pod."""
    air_warning: U32
    """The tick at which the present low-air warning began."""
    harm: Harm
    """The latest."""
    outcome: Outcome
    _pad0: U32


class Task(Choice):
    RESOURCE = 0
    DOOR = 1
    SALVAGE = 2
    """It lies behind the door."""


class Progress(Choice):
    WAITING = 0
    FREE = 1
    CARRIED = 2
    DONE = 3


class Objective(Record, boundaries=SAVED):
    position: Double3
    cut_s: F32
    """What is left to cut."""
    task: Task
    progress: Progress
    _pad0: U32


class Station(Record, boundaries=SAVED):
    position: Double3
    sealed: U32
    """1 until the Director opens it as a way out."""
    _pad0: U32


class Breach(Record, boundaries=SAVED):
    """The wreck's room."""

    low: Double3
    """With `high`, its box in metres."""
    high: Double3
    fill: F32
    """From 0, dry, to 1."""
    flood_s: F32
    """From dry to full."""
    cut_tick: U32
    """When its door was cut, or 0."""
    scraped: U32
    """1 once its torn plating has cut the diver."""


class Happening(Choice):
    """The game's own events, numbered clear of the world's."""

    LEAVE = 101
    ENTER = 102
    CUT = 103
    PICK_UP = 104
    DELIVER = 105
    DOOR = 106
    FLOOD = 107
    PRESSURE = 108
    DECOY = 109
    PING = 110
    AIR_WARNING = 111
    REFILL = 112
    INJURY = 113
    DEATH = 114
    RETURN = 115


OWNED: dict[str, Any] = {"owner": "dive", "writer": Phase.HOST, "readers": (Phase.HOST,)}
KIT: Buffer[Kit] = Buffer(128, "dive.kit", Kit, capacity=1, **OWNED)
DIVER: Buffer[Diver] = Buffer(129, "dive.diver", Diver, capacity=1, **OWNED)
CONTROLS: Buffer[Controls] = Buffer(130, "dive.controls", Controls, capacity=1, role=Role.SCRATCH, **OWNED)
OBJECTIVES: Buffer[Objective] = Buffer(131, "dive.objectives", Objective, capacity=MAX_OBJECTIVES, **OWNED)
STATIONS: Buffer[Station] = Buffer(132, "dive.stations", Station, capacity=MAX_STATIONS, **OWNED)
VENTS: Buffer[Vec3] = Buffer(133, "dive.vents", Double3, capacity=MAX_VENTS, **OWNED)
BREACH: Buffer[Breach] = Buffer(134, "dive.breach", Breach, capacity=1, **OWNED)
CHART_NODES: Buffer[Vec3] = Buffer(135, "dive.chart_nodes", Double3, capacity=Per("chart_nodes"), **OWNED)
CHART_COSTS: Buffer[float] = Buffer(
    136, "dive.chart_costs", np.float32, capacity=Per("chart_nodes", DESTINATIONS), **OWNED
)
HAPPENINGS: Ring[Event] = Ring(137, "dive.happenings", Event, capacity=1024, role=Role.PRESENTATION, **OWNED)


@kernel
def log(arena: Arena, kind: Happening, detail: int, value: float) -> None:
    event = Event()
    event.position, event.value, event.detail = DIVER.read(arena)[0].position, value, detail
    event.tick, event.party = now(arena) + 1, DIVER_PARTY
    event.kind = kind  # type: ignore[assignment]
    push(arena, HAPPENINGS, event)


@kernel
def send(arena: Arena, kind: CommandKind, subject: int, other: int, position: Vec3, value: float) -> None:
    command = Command()
    command.kind, command.subject, command.other, command.position = kind, subject, other, position
    command.values[AMOUNT], command.flag = value, 1
    submit(arena, command)


@kernel
def give_off(arena: Arena, kind: Sense, strength: float) -> None:
    """A stimulus that the diver makes."""
    send(arena, CommandKind.STIMULUS, DIVER_PARTY, kind, DIVER.read(arena)[0].position, strength)


@kernel
def hurt(arena: Arena, harm: Harm, amount: float) -> None:
    diver = DIVER.write(arena)[0]
    diver.health, diver.harm = max(0.0, diver.health - amount), harm
    if harm in (Harm.BITE, Harm.TORN_HULL):
        diver.bleed_end = now(arena) + 360
    if harm != Harm.BITE:
        log(arena, Happening.INJURY, harm, amount)
