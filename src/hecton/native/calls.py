"""The typed calls that fill in one command each. C and C# are both generated from this table."""

from dataclasses import dataclass

from hecton.ai import events, views
from hecton.ai.cognition.memory import Memory
from hecton.ai.commands import Command, CommandKind, PathState, Status
from hecton.ai.swarm.fish import Fish
from hecton.ai.vocabulary import Cause, Cue, Sense, SiteKind
from hecton.native.records import Config, Telemetry


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    """`u32`, `f32`, `flag`, `point`, `target` (an index that becomes a party), or an enumeration's name."""
    field: str


@dataclass(frozen=True)
class Call:
    name: str
    command: CommandKind
    parameters: tuple[Parameter, ...]
    doc: str


def _call(name: str, command: CommandKind, listed: str, doc: str) -> Call:
    """`listed` is `name:kind:field` words. A bare name is the next of the command's values."""
    parameters, values = [], 0
    for word in listed.split():
        parts = word.split(":") if ":" in word else [word, "f32", f"values[{values}]"]
        values += ":" not in word
        parameters.append(Parameter(*parts))
    return Call(name, command, tuple(parameters), doc)


_K, _AT, _WHO, _TARGET = CommandKind, "position:point:position", "creature:u32:subject", "target:u32:subject"
CALLS = (
    _call(
        "set_target",
        _K.TARGET_POSE,
        f"{_TARGET} {_AT} facing:point:direction lamp radius_m view_m hearing_m view_deg sheltered:flag:flag",
        "Place target 0 to 3: a diver or a vehicle.",
    ),
    _call(
        "set_vitals",
        _K.TARGET_VITALS,
        f"{_TARGET} health oxygen power clarity route reach_m",
        "Each is from 0 to 1, but for reach_m: how far it can go on the air it has.",
    ),
    _call("remove_target", _K.REMOVE_TARGET, _TARGET, "Take a target out of the world."),
    _call(
        "stimulate",
        _K.STIMULUS,
        f"kind:Sense:other {_AT} strength party:u32:subject",
        "party is who made it: a target's party, or 0.",
    ),
    _call(
        "spawn",
        _K.SPAWN,
        f"species:u32:subject {_AT} from_quality tag:u32:other",
        "Place a resident. A PLACE event gives its id, with tag as the cause.",
    ),
    _call("despawn", _K.DESPAWN, _WHO, "Remove a creature."),
    _call("wound", _K.WOUND, f"{_WHO} amount source:point:position party:u32:other", "Wounds that add up to 1 kill."),
    _call(
        "confirm_hit",
        _K.CONFIRM_HIT,
        f"{_WHO} target:target:other amount",
        "Say that a strike made contact. A DAMAGE event follows.",
    ),
    _call(
        "own_motion",
        _K.OWN_MOTION,
        f"{_WHO} owned:flag:flag",
        "While owned, read its desired_velocity and answer with its pose.",
    ),
    _call(
        "set_pose",
        _K.CREATURE_POSE,
        f"{_WHO} {_AT} heading:point:direction",
        "Where a creature that the host moves has got to.",
    ),
    _call(
        "force_intent",
        _K.FORCE_INTENT,
        f"{_WHO} intent:Intent:other about:point:position forced:flag:flag",
        "Hold an intent for a cutscene, or let go.",
    ),
    _call(
        "set_input",
        _K.HOST_INPUT,
        f"{_WHO} index:u32:other value",
        "Set host_0 to host_3, which scoring curves can read.",
    ),
    _call(
        "set_school",
        _K.SCHOOL,
        "index:u32:subject centre:point:position fish:f32:values[1] spread_m:f32:values[2] from_quality",
        "Place school 0 to 31. No fish removes it.",
    ),
    _call(
        "set_site",
        _K.SITE,
        f"index:u32:subject kind:SiteKind:other {_AT}",
        "Mark a lair, a feeding ground or a refuge.",
    ),
    _call(
        "set_door",
        _K.DOOR,
        "door:u32:subject is_open:flag:flag",
        "Doors and zones are numbered as `hecton inspect` lists them for the level.",
    ),
    _call("set_flood", _K.FLOOD, "flood:u32:subject fill", "From 0, dry, to 1."),
    _call("set_pressure", _K.PRESSURE, "zone:u32:subject pressure", "Creatures' routes avoid pressure."),
    _call("set_voxels", _K.VOXELS, "low:point:position size:point:direction solid:flag:flag", "Fill or dig out a box."),
    _call(
        "set_obstacle",
        _K.OBSTACLE,
        "index:u32:subject centre:point:position radius_m",
        "Place moving sphere 0 to 15. Radius 0 removes it.",
    ),
    _call(
        "request_path",
        _K.REQUEST_PATH,
        "slot:u32:subject start:point:position goal:point:direction radius_m",
        "Plan a path in slot 0 to 7.",
    ),
    _call("set_quality", _K.QUALITY, "quality", "From 0 to 1."),
    _call(
        "set_water",
        _K.WATER,
        "surface:point:position visibility_m twilight_m",
        "surface is any point on it. twilight_m is the depth at which half the daylight is left.",
    ),
    _call(
        "move_origin",
        _K.ORIGIN,
        "coarse:point:position fine:point:direction",
        "The new origin is their sum, in the level's own space.",
    ),
    _call(
        "hold_director",
        _K.HOLD_DIRECTOR,
        "held:flag:flag",
        "While held, it stages nothing and permits no attack on a target.",
    ),
)


RECORDS = (
    Config,
    Command,
    events.Event,
    views.CreatureView,
    views.SchoolView,
    views.DirectorView,
    Memory,
    Telemetry,
    Fish,
)
ENUMERATIONS = (Status, PathState, Sense, Cause, Cue, SiteKind)
"""Those that the API uses and no record's field has."""
