"""The typed calls that fill in one command each. Every language's bindings are generated from this table."""

import enum
from dataclasses import dataclass

from hecton.ai import events, views
from hecton.ai.body.spine import SpineView
from hecton.ai.capacities import CAPACITIES
from hecton.ai.cognition.memory import Memory
from hecton.ai.command_values import AMOUNT, PoseValue, SchoolValue, TimeValue, VitalsValue, WaterValue
from hecton.ai.commands import Command, CommandKind, PathState
from hecton.ai.explain.findings import Explanation, IntentScore, Missed, Sensed
from hecton.ai.intent_table import Intent
from hecton.ai.navigation.state import Zone
from hecton.ai.sense_table import Sense
from hecton.ai.status import MEANINGS, Status
from hecton.ai.streaming import TileChange
from hecton.ai.swarm.fish import Fish
from hecton.ai.vocabulary import Cause, Cue, SiteKind
from hecton.kernel.enums import Choice
from hecton.native.records import Config, LevelPlan, Telemetry


class Kind(enum.Enum):
    """What a parameter holds. Each generator maps these to its language's types."""

    WHOLE = enum.auto()
    """32 bits, unsigned."""
    NUMBER = enum.auto()
    """A 32-bit float."""
    FLAG = enum.auto()
    POINT = enum.auto()
    """Three floats."""
    TARGET = enum.auto()
    """A target's index, which the command stores as a party: `TARGET_PARTY + index`."""


class Field(enum.Enum):
    """A field of `Command`, by its name there."""

    POSITION = "position"
    DIRECTION = "direction"
    SUBJECT = "subject"
    OTHER = "other"
    FLAG = "flag"


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind | type[Choice]
    """An enumeration is passed as its 32-bit number."""
    place: Field | int
    """Where the command keeps it: a field, or an index into `values`."""
    default: float | bool | None = None
    """For languages that have defaults; they are Python's."""

    @property
    def member(self) -> str:
        """The place, as C and C# both write it after `command.`."""
        return self.place.value if isinstance(self.place, Field) else f"values[{int(self.place)}]"


@dataclass(frozen=True)
class Call:
    name: str
    command: CommandKind
    parameters: tuple[Parameter, ...]
    doc: str


def _value(index: Choice, default: float | None = None) -> Parameter:
    return Parameter(index.name.lower(), Kind.NUMBER, index, default)


def _amount(name: str, default: float | None = None) -> Parameter:
    return Parameter(name, Kind.NUMBER, AMOUNT, default)


def _subject(name: str) -> Parameter:
    return Parameter(name, Kind.WHOLE, Field.SUBJECT)


def _position(name: str = "position") -> Parameter:
    return Parameter(name, Kind.POINT, Field.POSITION)


def _direction(name: str) -> Parameter:
    return Parameter(name, Kind.POINT, Field.DIRECTION)


def _flag(name: str, default: bool | None = None) -> Parameter:
    return Parameter(name, Kind.FLAG, Field.FLAG, default)


_CREATURE, _TARGET = _subject("creature"), _subject("target")
CALLS = (
    Call(
        "set_target",
        CommandKind.TARGET_POSE,
        (
            _TARGET,
            _position(),
            _direction("facing"),
            _value(PoseValue.LAMP, 0.0),
            _value(PoseValue.RADIUS_M, 0.4),
            _value(PoseValue.VIEW_M, 35.0),
            _value(PoseValue.HEARING_M, 60.0),
            _value(PoseValue.VIEW_DEG, 110.0),
            _flag("sheltered", False),
        ),
        "Place a target: a diver or a vehicle.",
    ),
    Call(
        "set_vitals",
        CommandKind.TARGET_VITALS,
        (_TARGET, *(_value(vital, 1000.0 if vital == VitalsValue.REACH_M else 1.0) for vital in VitalsValue)),
        "Each is from 0 to 1, but for reach_m: how far it can go on the air it has.",
    ),
    Call(
        "set_speed",
        CommandKind.TARGET_SPEED,
        (_TARGET, _amount("speed_m_s")),
        "The fastest that a target can get out of the way; 1.5 until it is set.",
    ),
    Call("remove_target", CommandKind.REMOVE_TARGET, (_TARGET,), "Take a target out of the world."),
    Call(
        "stimulate",
        CommandKind.STIMULUS,
        (Parameter("kind", Sense, Field.OTHER), _position(), _amount("strength", 1.0), _subject("party")),
        "party is who made it: a target's party, or 0.",
    ),
    Call(
        "spawn",
        CommandKind.SPAWN,
        (_subject("species"), _position(), _amount("from_quality", 0.0), Parameter("tag", Kind.WHOLE, Field.OTHER, 0)),
        "Place a resident. A PLACE event gives its id, with tag as the cause.",
    ),
    Call("despawn", CommandKind.DESPAWN, (_CREATURE,), "Remove a creature."),
    Call(
        "wound",
        CommandKind.WOUND,
        (_CREATURE, _amount("amount"), _position("source"), Parameter("party", Kind.WHOLE, Field.OTHER)),
        "Wounds that add up to 1 kill.",
    ),
    Call(
        "confirm_hit",
        CommandKind.CONFIRM_HIT,
        (_CREATURE, Parameter("target", Kind.TARGET, Field.OTHER), _amount("amount")),
        "Say that a strike made contact. A DAMAGE event follows, or REFUSED_HIT if it cannot have.",
    ),
    Call(
        "own_motion",
        CommandKind.OWN_MOTION,
        (_CREATURE, _flag("owned", True)),
        "While owned, read its desired_velocity and answer with its pose.",
    ),
    Call(
        "set_pose",
        CommandKind.CREATURE_POSE,
        (_CREATURE, _position(), _direction("heading")),
        "Where a creature that the host moves has got to.",
    ),
    Call(
        "force_intent",
        CommandKind.FORCE_INTENT,
        (_CREATURE, Parameter("intent", Intent, Field.OTHER), _position("about"), _flag("forced")),
        "Hold an intent for a cutscene, or let go.",
    ),
    Call(
        "set_input",
        CommandKind.HOST_INPUT,
        (_CREATURE, Parameter("index", Kind.WHOLE, Field.OTHER), _amount("value")),
        "Set host_0 to host_3, which scoring curves can read.",
    ),
    Call(
        "set_school",
        CommandKind.SCHOOL,
        (
            _subject("index"),
            _position("centre"),
            _value(SchoolValue.FISH),
            _value(SchoolValue.SPREAD_M),
            _value(SchoolValue.FROM_QUALITY, 0.0),
        ),
        "Place a school. No fish removes it.",
    ),
    Call(
        "set_site",
        CommandKind.SITE,
        (_subject("index"), Parameter("kind", SiteKind, Field.OTHER), _position()),
        "Mark a lair, a feeding ground or a refuge.",
    ),
    Call(
        "set_door",
        CommandKind.DOOR,
        (_subject("door"), _flag("is_open")),
        "Doors and zones are numbered as `hecton inspect` lists them for the level.",
    ),
    Call("set_flood", CommandKind.FLOOD, (_subject("flood"), _amount("fill")), "From 0, dry, to 1."),
    Call(
        "set_pressure",
        CommandKind.PRESSURE,
        (_subject("zone"), _amount("pressure")),
        "Creatures' routes avoid pressure.",
    ),
    Call(
        "set_voxels",
        CommandKind.VOXELS,
        (_position("low"), _direction("size"), _flag("solid")),
        "Fill or dig out a box.",
    ),
    Call(
        "set_sphere",
        CommandKind.CAPSULE,
        (_position("centre"), _amount("radius_m"), _flag("solid")),
        "Fill or dig out a sphere.",
    ),
    Call(
        "set_capsule",
        CommandKind.CAPSULE,
        (_position("start"), _direction("along"), _amount("radius_m"), _flag("solid")),
        "Fill or dig out all that is within radius_m of the segment from start to start + along.",
    ),
    Call(
        "drop_tile",
        CommandKind.TILE,
        (_subject("x"), Parameter("z", Kind.WHOLE, Field.OTHER)),
        "Free a tile's place in the pool. It counts as rock until it is loaded again.",
    ),
    Call(
        "set_obstacle",
        CommandKind.OBSTACLE,
        (_subject("index"), _position("centre"), _amount("radius_m")),
        "Place a moving sphere. Radius 0 removes it.",
    ),
    Call(
        "request_path",
        CommandKind.REQUEST_PATH,
        (_subject("slot"), _position("start"), _direction("goal"), _amount("radius_m", 0.0)),
        "Plan a path in one of the host's slots.",
    ),
    Call("set_quality", CommandKind.QUALITY, (_amount("quality"),), "From 0 to 1."),
    Call("set_difficulty", CommandKind.DIFFICULTY, (_amount("difficulty"),), "From 0 to 1."),
    Call(
        "set_water",
        CommandKind.WATER,
        (_position("surface"), _value(WaterValue.VISIBILITY_M), _value(WaterValue.TWILIGHT_M)),
        "surface is any point on it. twilight_m is the depth at which half the daylight is left.",
    ),
    Call(
        "set_time",
        CommandKind.TIME_OF_DAY,
        (_value(TimeValue.HOUR), _value(TimeValue.DAY_S, 0.0)),
        "The time of day, from 0 to 24. A whole day then passes in day_s seconds; with 0 the clock stands.",
    ),
    Call(
        "move_origin",
        CommandKind.ORIGIN,
        (_position("coarse"), _direction("fine")),
        "The new origin is their sum, in the level's own space.",
    ),
    Call(
        "hold_director",
        CommandKind.HOLD_DIRECTOR,
        (_flag("held", True),),
        "While held, it stages nothing and permits no attack on a target.",
    ),
)

RECORDS = (
    Config,
    Command,
    events.Event,
    views.CreatureView,
    SpineView,
    views.SchoolView,
    views.DirectorView,
    views.GroupView,
    Memory,
    IntentScore,
    Sensed,
    Missed,
    Explanation,
    Telemetry,
    Fish,
    LevelPlan,
    Zone,
    TileChange,
)
ENUMERATIONS = (Status, PathState, Sense, Cause, Cue, SiteKind)
"""Those that the API uses and no record's field has."""
STATUS_TEXTS = MEANINGS | {
    capacity.full: f"the table of {capacity.holds} is full; raise {capacity.name} in the config"
    for capacity in CAPACITIES
    if capacity.full
}
