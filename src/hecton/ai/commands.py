"""The one way into the world: a stream of 64-byte commands. Recording that stream is a replay."""

from typing import Annotated

from hecton.ai.capacities import DIRECTOR_AGENTS
from hecton.ai.cognition.creatures import index_of
from hecton.ai.cognition.species import HOST_INPUTS, Species, species_index
from hecton.ai.command_values import AMOUNT, PoseValue, SchoolValue, TimeValue, VitalsValue, WaterValue
from hecton.ai.director.state import PacingRules
from hecton.ai.intent_table import INTENTS
from hecton.ai.navigation import zones
from hecton.ai.navigation.state import (
    ARRIVED,
    COARSE,
    EDITS,
    FOUND,
    IDLE,
    PARTIAL,
    PENDING,
    ROUTES,
    SHED,
    TILING,
    UNREACHABLE,
    is_tiled,
    obstacle_room,
)
from hecton.ai.navigation.tiles import slot_holding
from hecton.ai.sense_table import is_sense
from hecton.ai.state import SAVED, SITES, target_room
from hecton.ai.status import Status
from hecton.ai.swarm.schools import SCHOOLS
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, SiteKind, is_target
from hecton.data.arena import Arena
from hecton.data.buffers import Lane, Per, Phase, Ring
from hecton.data.directory import Role
from hecton.data.entities import HOT_ENTITIES
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U16, U32, Float3, Record
from hecton.data.signals import publish
from hecton.kernel import kernel
from hecton.kernel.addresses import address_of, copy_bytes
from hecton.kernel.enums import Choice
from hecton.kernel.references import Span, is_finite_record
from hecton.kernel.vector import length

FURTHEST_M = 1e6
"""From the host's origin."""
FURTHEST_ORIGIN_M = 1e11
SPECIES_PART_BYTES = 48
SPECIES_PARTS = -(-Species.layout.size // SPECIES_PART_BYTES)
PACING_PARTS = -(-PacingRules.layout.size // SPECIES_PART_BYTES)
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
    TARGET_SPEED = 27
    DIFFICULTY = 28
    TIME_OF_DAY = 29
    ADOPT_PACING = 30
    TILE = 31
    CAPSULE = 32


COMMAND_KINDS = len(CommandKind)


class PathState(Choice):
    """Navigation's statuses, as a host sees them."""

    IDLE = IDLE
    PENDING = PENDING
    FOUND = FOUND
    PARTIAL = PARTIAL
    SHED = SHED
    UNREACHABLE = UNREACHABLE
    ARRIVED = ARRIVED
    COARSE = COARSE


class Command(Record, boundaries=SAVED | Boundary.SIGNAL | Boundary.FILE):
    """`docs/world.md` lists what each kind reads. Fields that it does not read are zero."""

    position: Float3
    """Metres from the host's origin."""
    direction: Float3
    """A direction, or a second point or a size in metres."""
    values: Annotated[Span[F32], 6]
    """`command_values` names them."""
    subject: U32
    """The target, creature, species or slot that it is about."""
    other: U32
    """A second id, an index or an enumeration."""
    tick: U32
    """Filled in when it is applied."""
    kind: Annotated[CommandKind, "u16"]
    """What it does."""
    flag: U16
    """1 or 0."""


COMMANDS: Lane[Command] = Lane(
    35,
    "world.commands",
    Command,
    capacity=Per("creatures", 2)
    + Per("max_species", SPECIES_PARTS + 1)
    + Per("targets", 16)
    + Per("schools")
    + Per("sites")
    + Per("obstacles")
    + Per("host_paths", plus=PACING_PARTS + 1),
    owner="host",
    writer=Phase.HOST,
    readers=(Phase.INPUTS,),
)
"""One tick has room to fill every table."""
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
    return len(HOT_ENTITIES.read(arena)) + DIRECTOR_AGENTS + slot


@kernel
def host_path_room(arena: Arena) -> int:
    return len(ROUTES.read(arena)) - host_agent(arena, 0)


@kernel
def is_about_a_target(kind: int) -> bool:
    return kind <= CommandKind.REMOVE_TARGET or kind == CommandKind.TARGET_SPEED


@kernel
def _within(command: Command, first: int, last: int, low: float, high: float) -> bool:
    """Whether its values from `first` to `last` are in range."""
    for index in range(first, last + 1):
        if not low <= command.values[index] <= high:
            return False
    return True


@kernel
def _amount_within(command: Command, most: float) -> bool:
    return 0.0 <= command.values[AMOUNT] <= most


@kernel
def _check_creature_command(arena: Arena, command: Command) -> Status:
    kind = command.kind
    if index_of(arena, command.subject) < 0:
        return Status.STALE_HANDLE
    if kind == CommandKind.FORCE_INTENT and command.other >= INTENTS:
        return Status.UNKNOWN_ENUM
    fine = _amount_within(command, 1.0)
    if kind == CommandKind.CONFIRM_HIT:
        fine = fine and is_target(command.other)
    elif kind == CommandKind.HOST_INPUT:
        fine = fine and command.other < HOST_INPUTS
    elif kind == CommandKind.CREATURE_POSE:
        fine = length(command.direction) > 1e-6
    return Status.OK if fine else Status.OUT_OF_RANGE


@kernel
def is_an_edit(kind: int) -> bool:
    return kind == CommandKind.VOXELS or kind == CommandKind.CAPSULE


@kernel
def has_room_for_edits(arena: Arena, more: int) -> bool:
    """Whether that many fit in a tiled level, after those that are queued."""
    queued, pending, free = (
        COMMANDS.write(arena),
        COMMANDS.entry(arena).pending,
        EDITS.entry(arena).capacity - EDITS.entry(arena).count,
    )
    for number in range(pending if is_tiled(arena) and free < pending + more else 0):
        free -= is_an_edit(queued[number].kind)
    return not is_tiled(arena) or free >= more


@kernel
def _check_room(arena: Arena, command: Command) -> Status:
    """Whether the table that it names has the row that it names."""
    kind, subject, last_target = command.kind, command.subject, TARGET_PARTY + target_room(arena) - 1
    if (
        (is_about_a_target(kind) and TARGET_PARTY + subject > last_target)
        or (kind == CommandKind.STIMULUS and subject > last_target)
        or (kind in (CommandKind.CONFIRM_HIT, CommandKind.WOUND) and command.other > last_target)
    ):
        return Status.TARGETS_FULL
    if kind == CommandKind.SCHOOL and subject >= len(SCHOOLS.read(arena)):
        return Status.SCHOOLS_FULL
    if kind == CommandKind.SITE and subject >= len(SITES.read(arena)):
        return Status.SITES_FULL
    if kind == CommandKind.OBSTACLE and subject >= obstacle_room(arena):
        return Status.OBSTACLES_FULL
    if kind == CommandKind.REQUEST_PATH and subject >= host_path_room(arena):
        return Status.HOST_PATHS_FULL
    if is_an_edit(kind) and is_tiled(arena) and EDITS.entry(arena).count >= EDITS.entry(arena).capacity:
        return Status.EDITS_FULL
    return Status.OK


@kernel
def _is_in_range(arena: Arena, command: Command) -> bool:
    kind, subject, values = command.kind, command.subject, command.values
    if kind == CommandKind.TARGET_POSE:
        looks = length(command.direction) > 1e-6 and values[PoseValue.VIEW_DEG] <= 360.0
        return (
            looks and values[PoseValue.LAMP] <= 1.0 and _within(command, PoseValue.LAMP, PoseValue.VIEW_DEG, 0.0, 1e4)
        )
    if kind == CommandKind.TARGET_VITALS:
        return _within(command, VitalsValue.HEALTH, VitalsValue.ROUTE, 0.0, 1.0) and values[VitalsValue.REACH_M] >= 0.0
    if kind == CommandKind.STIMULUS:
        return _amount_within(command, 10.0) and (subject == NOBODY or is_target(subject))
    if kind == CommandKind.SPAWN:
        return species_index(arena, subject) >= 0 and _amount_within(command, 1.0)
    if kind == CommandKind.SCHOOL:
        sized = 0.0 <= values[SchoolValue.FISH] <= LARGEST_SCHOOL and 0.1 <= values[SchoolValue.SPREAD_M] <= 1000.0
        return sized and 0.0 <= values[SchoolValue.FROM_QUALITY] <= 1.0
    if kind == CommandKind.DOOR:
        return zones.zone_number(arena, zones.DOOR, subject) >= 0
    if kind == CommandKind.FLOOD:
        return zones.zone_number(arena, zones.FLOOD, subject) >= 0 and _amount_within(command, 1.0)
    if kind == CommandKind.PRESSURE:
        return zones.zone_number(arena, zones.PRESSURE, subject) >= 0 and _amount_within(command, 1e4)
    if kind == CommandKind.VOXELS:
        return min(command.direction.x, command.direction.y, command.direction.z) >= 0.0
    if kind == CommandKind.TILE:
        tiling = TILING.read(arena)[0]
        is_there = subject < tiling.tiles_x and command.other < tiling.tiles_z
        return is_there and (command.flag == 0 or slot_holding(arena, command.other * tiling.tiles_x + subject) >= 0)
    if kind == CommandKind.TARGET_SPEED:
        return 0.0 < values[AMOUNT] <= 1e3
    if kind in (CommandKind.OBSTACLE, CommandKind.REQUEST_PATH, CommandKind.CAPSULE):
        return _amount_within(command, 1e3)
    if kind in (CommandKind.QUALITY, CommandKind.DIFFICULTY):
        return _amount_within(command, 1.0)
    if kind == CommandKind.TIME_OF_DAY:
        return 0.0 <= values[TimeValue.HOUR] <= 24.0 and (
            values[TimeValue.DAY_S] == 0.0 or values[TimeValue.DAY_S] >= 1.0
        )
    if kind == CommandKind.WATER:
        return _within(command, WaterValue.VISIBILITY_M, WaterValue.TWILIGHT_M, 0.1, 1e5)
    return kind != CommandKind.SPECIES_PART or subject < SPECIES_PARTS


@kernel
def check_command(arena: Arena, command: Command) -> Status:
    kind = command.kind
    if not 1 <= kind <= COMMAND_KINDS:
        return Status.UNKNOWN_ENUM
    if not is_finite_record(command):
        return Status.NOT_FINITE
    if (kind == CommandKind.STIMULUS and not is_sense(command.other)) or (
        kind == CommandKind.SITE and command.other > SiteKind.REFUGE
    ):
        return Status.UNKNOWN_ENUM
    furthest_m = FURTHEST_ORIGIN_M if kind == CommandKind.ORIGIN else FURTHEST_M
    if kind != CommandKind.SPECIES_PART and max(length(command.position), length(command.direction)) > furthest_m:
        return Status.OUT_OF_RANGE
    if _check_room(arena, command) != Status.OK:
        return _check_room(arena, command)
    if CommandKind.DESPAWN <= kind <= CommandKind.HOST_INPUT:
        return _check_creature_command(arena, command)
    return Status.OK if _is_in_range(arena, command) else Status.OUT_OF_RANGE


@kernel
def can_spawn(arena: Arena, more: int) -> bool:
    """Whether that many more creatures fit, once the spawns and despawns that are queued have been applied."""
    bodies, queued, pending = HOT_ENTITIES.read(arena), COMMANDS.write(arena), COMMANDS.entry(arena).pending
    free = len(bodies) - HOT_ENTITIES.entry(arena).count
    if free >= pending + more:
        return True
    for index in range(HOT_ENTITIES.entry(arena).count):
        free += bodies[index].flags == 0
    for number in range(pending):
        free += int(queued[number].kind == CommandKind.DESPAWN) - int(queued[number].kind == CommandKind.SPAWN)
    return free >= more


@kernel
def enqueue_command(arena: Arena, command: Command) -> None:
    """For a command that was checked before, or is replayed. It is checked again when it is applied."""
    if publish(arena, COMMANDS, command):
        COMMANDS.write(arena)[COMMANDS.entry(arena).pending - 1].tick = 0  # so that a replay leaves the same bytes


@kernel
def is_adopting(arena: Arena) -> bool:
    """Whether a species or pacing rules wait for the next tick, so that what the world holds is out of date."""
    waiting = COMMANDS.write(arena)
    for number in range(COMMANDS.entry(arena).pending):
        if waiting[number].kind == CommandKind.SPECIES_PART:
            return True
    return False


@kernel
def enqueue_record(arena: Arena, address: int, size: int, adoption: CommandKind, tag: int) -> None:
    """Queue a species or the pacing rules, in parts, and then the command that adopts them."""
    parts = (size + SPECIES_PART_BYTES - 1) // SPECIES_PART_BYTES
    for part in range(parts + 1):
        command, first = Command(), part * SPECIES_PART_BYTES
        copy_bytes(address_of(command), address + first, max(0, min(SPECIES_PART_BYTES, size - first)))
        command.kind, command.subject = CommandKind.SPECIES_PART if part < parts else adoption, part
        command.other = 0 if part < parts else tag
        enqueue_command(arena, command)


@kernel
def submit(arena: Arena, command: Command) -> Status:
    """Queue a command for the next tick. Anything but `OK` has changed nothing."""
    status, entry = check_command(arena, command), COMMANDS.entry(arena)
    if status != Status.OK:
        return status
    if entry.pending >= entry.capacity:
        return Status.FULL
    if command.kind == CommandKind.SPAWN and not can_spawn(arena, 1):
        return Status.CREATURES_FULL
    if is_an_edit(command.kind) and not has_room_for_edits(arena, 1):
        return Status.EDITS_FULL
    enqueue_command(arena, command)
    return Status.OK
