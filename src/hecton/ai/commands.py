"""The one way into the world: a stream of 64-byte commands. Recording that stream is a replay."""

from typing import Annotated

from hecton.ai.cognition.creatures import index_of
from hecton.ai.cognition.species import HOST_INPUTS, Species, species_index
from hecton.ai.navigation import zones
from hecton.ai.navigation.state import ARRIVED, FOUND, IDLE, OBSTACLES, PARTIAL, PENDING, ROUTES, SHED, UNREACHABLE
from hecton.ai.state import MAX_SITES, SAVED
from hecton.ai.swarm.schools import MAX_SCHOOLS
from hecton.ai.vocabulary import HOST_PATHS, INTENTS, MAX_TARGETS, NOBODY, SENSES, SiteKind, is_target
from hecton.data.arena import Arena
from hecton.data.buffers import Lane, Per, Phase, Ring
from hecton.data.directory import Role
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U16, U32, Float3, Record
from hecton.data.signals import publish
from hecton.kernel import kernel
from hecton.kernel.enums import Choice
from hecton.kernel.references import Span, is_finite_record
from hecton.kernel.vector import length

FURTHEST_M = 1e6
"""From the host's origin."""
FURTHEST_ORIGIN_M = 1e11
SPECIES_PART_BYTES = 48
SPECIES_PARTS = -(-Species.layout.size // SPECIES_PART_BYTES)
LARGEST_SCHOOL = 4e6


class CommandKind(Choice):
    """`docs/world.md` says what each reads from a command's fields."""

    TARGET_POSE = 1
    TARGET_VITALS = 2
    REMOVE_TARGET = 3
    STIMULUS = 4
    SPAWN = 5
    DESPAWN = 6
    WOUND = 7
    CONFIRM_HIT = 8
    OWN_MOTION = 9
    CREATURE_POSE = 10
    FORCE_INTENT = 11
    HOST_INPUT = 12
    SCHOOL = 13
    SITE = 14
    DOOR = 15
    FLOOD = 16
    PRESSURE = 17
    VOXELS = 18
    OBSTACLE = 19
    QUALITY = 20
    WATER = 21
    ORIGIN = 22
    HOLD_DIRECTOR = 23
    SPECIES_PART = 24
    ADOPT_SPECIES = 25
    REQUEST_PATH = 26


class Status(Choice):
    OK = 0
    NOT_FINITE = 1
    UNKNOWN_ENUM = 2
    OUT_OF_RANGE = 3
    STALE_HANDLE = 4
    FULL = 5
    # The rest come only from the native library.
    NULL_POINTER = 6
    MISALIGNED = 7
    SHORT_BUFFER = 8
    NOT_A_WORLD = 9
    CORRUPT_FILE = 10
    MISMATCHED_FILE = 11
    COMMANDS_QUEUED = 12
    LOG_TOO_SHORT = 13
    INTERNAL = 14


class PathState(Choice):
    """Navigation's statuses, as a host sees them."""

    IDLE = IDLE
    PENDING = PENDING
    FOUND = FOUND
    PARTIAL = PARTIAL
    SHED = SHED
    UNREACHABLE = UNREACHABLE
    ARRIVED = ARRIVED


class Command(Record, boundaries=SAVED | Boundary.SIGNAL | Boundary.FILE):
    position: Float3
    """Relative to the host's origin."""
    direction: Float3
    values: Annotated[Span[F32], 6]
    subject: U32
    other: U32
    tick: U32
    """Filled in when it is applied."""
    kind: Annotated[CommandKind, "u16"]
    flag: U16


COMMANDS: Lane[Command] = Lane(
    35,
    "world.commands",
    Command,
    capacity=Per("creatures", 2, 1536),
    owner="host",
    writer=Phase.HOST,
    readers=(Phase.INPUTS,),
)
COMMAND_LOG: Ring[Command] = Ring(
    36,
    "world.command_log",
    Command,
    capacity=Per("logged_commands"),
    owner="dispatcher",
    writer=Phase.INPUTS,
    readers=(Phase.HOST,),
    role=Role.PRESENTATION,
)


@kernel
def host_agent(arena: Arena, slot: int) -> int:
    return len(ROUTES.read(arena)) - HOST_PATHS + slot


@kernel
def _within(command: Command, count: int, low: float, high: float) -> bool:
    """Whether its first `count` values are in range."""
    for index in range(count):
        if not low <= command.values[index] <= high:
            return False
    return True


@kernel
def _check_creature_command(arena: Arena, command: Command) -> Status:
    kind = command.kind
    if index_of(arena, command.subject) < 0:
        return Status.STALE_HANDLE
    if kind == CommandKind.FORCE_INTENT and command.other >= INTENTS:
        return Status.UNKNOWN_ENUM
    fine = _within(command, 1, 0.0, 1.0)
    if kind == CommandKind.CONFIRM_HIT:
        fine = fine and is_target(command.other)
    elif kind == CommandKind.HOST_INPUT:
        fine = fine and command.other < HOST_INPUTS
    elif kind == CommandKind.CREATURE_POSE:
        fine = length(command.direction) > 1e-6
    return Status.OK if fine else Status.OUT_OF_RANGE


@kernel
def _is_in_range(arena: Arena, command: Command) -> bool:
    kind, subject, values = command.kind, command.subject, command.values
    if kind == CommandKind.TARGET_POSE:
        looks = length(command.direction) > 1e-6 and values[4] <= 360.0
        return subject < MAX_TARGETS and looks and _within(command, 1, 0.0, 1.0) and _within(command, 5, 0.0, 1e4)
    if kind == CommandKind.TARGET_VITALS:
        return subject < MAX_TARGETS and _within(command, 5, 0.0, 1.0) and values[5] >= 0.0
    if kind == CommandKind.REMOVE_TARGET:
        return subject < MAX_TARGETS
    if kind == CommandKind.STIMULUS:
        return _within(command, 1, 0.0, 10.0) and (subject == NOBODY or is_target(subject))
    if kind == CommandKind.SPAWN:
        return species_index(arena, subject) >= 0 and _within(command, 1, 0.0, 1.0)
    if kind == CommandKind.SCHOOL:
        sized = 0.0 <= values[1] <= LARGEST_SCHOOL and 0.1 <= values[2] <= 1000.0
        return subject < MAX_SCHOOLS and sized and _within(command, 1, 0.0, 1.0)
    if kind == CommandKind.SITE:
        return subject < MAX_SITES
    if kind == CommandKind.DOOR:
        return zones.zone_number(arena, zones.DOOR, subject) >= 0
    if kind == CommandKind.FLOOD:
        return zones.zone_number(arena, zones.FLOOD, subject) >= 0 and _within(command, 1, 0.0, 1.0)
    if kind == CommandKind.PRESSURE:
        return zones.zone_number(arena, zones.PRESSURE, subject) >= 0 and _within(command, 1, 0.0, 1e4)
    if kind == CommandKind.VOXELS:
        return min(command.direction.x, command.direction.y, command.direction.z) >= 0.0
    if kind == CommandKind.OBSTACLE:
        return subject < len(OBSTACLES.read(arena)) and _within(command, 1, 0.0, 1e3)
    if kind == CommandKind.QUALITY:
        return _within(command, 1, 0.0, 1.0)
    if kind == CommandKind.WATER:
        return _within(command, 2, 0.1, 1e5)
    if kind == CommandKind.REQUEST_PATH:
        return subject < HOST_PATHS and _within(command, 1, 0.0, 1e3)
    return kind != CommandKind.SPECIES_PART or subject < SPECIES_PARTS


@kernel
def check_command(arena: Arena, command: Command) -> Status:
    kind = command.kind
    if not CommandKind.TARGET_POSE <= kind <= CommandKind.REQUEST_PATH:
        return Status.UNKNOWN_ENUM
    if not is_finite_record(command):
        return Status.NOT_FINITE
    if (kind == CommandKind.STIMULUS and command.other >= SENSES) or (
        kind == CommandKind.SITE and command.other > SiteKind.REFUGE
    ):
        return Status.UNKNOWN_ENUM
    furthest_m = FURTHEST_ORIGIN_M if kind == CommandKind.ORIGIN else FURTHEST_M
    if kind != CommandKind.SPECIES_PART and max(length(command.position), length(command.direction)) > furthest_m:
        return Status.OUT_OF_RANGE
    if CommandKind.DESPAWN <= kind <= CommandKind.HOST_INPUT:
        return _check_creature_command(arena, command)
    return Status.OK if _is_in_range(arena, command) else Status.OUT_OF_RANGE


@kernel
def submit(arena: Arena, command: Command) -> Status:
    """Queue a command for the next tick. Anything but `OK` has changed nothing."""
    status, entry = check_command(arena, command), COMMANDS.entry(arena)
    if status != Status.OK:
        return status
    if entry.pending >= entry.capacity:
        return Status.FULL
    publish(arena, COMMANDS, command)
    COMMANDS.write(arena)[entry.pending - 1].tick = 0  # so that a replayed command leaves the same bytes
    return Status.OK
