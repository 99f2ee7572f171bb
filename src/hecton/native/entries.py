"""The C API of the world. Each function's C types are in its annotations, and its docstring goes into the header."""

from typing import Annotated, Any

from hecton.ai import crew
from hecton.ai.body.spine import SpineView
from hecton.ai.cognition.creatures import index_of
from hecton.ai.cognition.memory import MEMORIES, MEMORY_CAPACITY, Memory
from hecton.ai.cognition.species import SPECIES, Species, range_of, species_index
from hecton.ai.cognition.stimuli import PLUMES
from hecton.ai.cognition.thinking import TOTALS
from hecton.ai.commands import (
    COMMANDS,
    PACING_PARTS,
    SPECIES_PARTS,
    Command,
    CommandKind,
    can_spawn,
    check_command,
    enqueue_command,
    enqueue_record,
    has_room_for_edits,
    host_agent,
    host_path_room,
    is_adopting,
    is_an_edit,
)
from hecton.ai.director.state import RULES, PacingRules
from hecton.ai.events import EVENTS, Event
from hecton.ai.explain import findings
from hecton.ai.explain.findings import Explanation
from hecton.ai.explain.telling import tell
from hecton.ai.navigation import routes
from hecton.ai.navigation.state import COUNTERS
from hecton.ai.released import RULES_BYTES, RULES_TAG, SPECIES_BYTES, SPECIES_TAG
from hecton.ai.sense_table import is_sense
from hecton.ai.state import WORLD, now
from hecton.ai.status import Status
from hecton.ai.telemetry import HEALTH
from hecton.ai.tick import run_phases
from hecton.ai.views import (
    CREATURE_VIEWS,
    DIRECTOR_VIEW,
    GROUP_VIEWS,
    SCHOOL_VIEWS,
    CreatureView,
    DirectorView,
    GroupView,
    SchoolView,
    write_spines,
)
from hecton.data.buffers import Buffer, Phase
from hecton.data.directory import FIRST_HOST_SLOT
from hecton.data.hashing import truth_hash
from hecton.data.records import U32, U64
from hecton.data.signals import push
from hecton.kernel import kernel
from hecton.kernel.addresses import address_of, arena_at, copy_bytes
from hecton.kernel.arena import raw_view
from hecton.kernel.shapes import ScalarShape
from hecton.native import capturing, creation, handover
from hecton.native.boundary import (
    ConstWorld,
    FileIn,
    FileOut,
    FloatsOut,
    Pointer,
    U32Out,
    U64Out,
    World,
    entry,
    give,
    points_at,
    u32_at,
    u64_at,
)
from hecton.native.creation import Dimensions, check_pointer, check_world, memory_for
from hecton.native.records import API_VERSION, CHECKPOINTS, Config, Telemetry
from hecton.review.capture import Checkpoint

_floats_at = raw_view(ScalarShape("f32"))
_explanation_at = raw_view(Explanation.shape)
ConfigIn = Annotated[int, Pointer(Config, const=True)]
_commands_at, _events_at, _memories_at, _director_at, _telemetry_at = (
    raw_view(record.shape) for record in (Command, Event, Memory, DirectorView, Telemetry)
)


@kernel
def _room_for_file(size: int, needed: int, capacity: int, file: int) -> int:
    u64_at(size, 0, 1)[0] = needed
    return Status.SHORT_BUFFER if capacity < needed else check_pointer(file, 8)


@kernel
def _read_front(world: int, buffer: Buffer[Any], target: int, capacity: int, count: int) -> int:
    status = check_world(world)
    if status != Status.OK:
        return status
    held = buffer.entry(arena_at(world))
    status = give(count, held.count, capacity, target, 4)
    if status == Status.OK and held.count:
        copy_bytes(target, address_of(buffer.read(arena_at(world))[0]), held.count * held.stride)
    return status


@kernel
def _read_route(world: int, agent: int, target: int, capacity: int, count: int) -> int:
    arena = arena_at(world)
    ahead = routes.waypoint_count(arena, agent)
    status = give(count, ahead, capacity, target, 4)
    for index in range(ahead if status == Status.OK else 0):
        points_at(target, 0, ahead)[index] = routes.waypoint(arena, agent, index) - WORLD.read(arena)[0].origin
    return status


@kernel
def _check_asked(world: int, creature: int) -> int:
    return Status.OK if creature == 0 or index_of(arena_at(world), creature) >= 0 else Status.STALE_HANDLE


@entry
def api_version() -> int:
    """The library's API version, and not a status."""
    return API_VERSION + Status.OK


@entry
def memory_needed(config: ConfigIn, level: FileIn, level_size: U64, size: U64Out) -> int:
    """The bytes that a world in this level needs."""
    sizes = Dimensions()
    status = check_pointer(size, 8) or creation.size_for_level(config, level, level_size, sizes)
    if status == Status.OK:
        u64_at(size, 0, 1)[0] = memory_for(sizes)
    return status


@entry
def create(
    world: World, size: U64, config: ConfigIn, level: FileIn, level_size: U64, species: FileIn, species_size: U64
) -> int:
    """Make a world in unused memory, aligned to 64 bytes. The files can be freed afterwards."""
    return creation.create(world, size, config, level, level_size, species, species_size)


@entry
def destroy(world: World) -> int:
    """Mark the memory as no longer a world. The host frees it."""
    status = check_world(world)
    if status == Status.OK:
        creation.seal(world).total = 0
    return status


@entry
def submit_commands(world: World, commands: Annotated[int, Pointer(Command, const=True)], count: U32) -> int:
    """Queue commands for the next tick: all of them, or none."""
    status = check_world(world) or (check_pointer(commands, 4) if count else Status.OK)
    if status != Status.OK:
        return status
    arena, listed = arena_at(world), _commands_at(commands, 0, count)
    if count > COMMANDS.entry(arena).capacity - COMMANDS.entry(arena).pending:
        return Status.FULL
    added = edits = 0
    for index in range(count):
        status, kind = status or check_command(arena, listed[index]), listed[index].kind
        added += int(kind == CommandKind.SPAWN) - int(kind == CommandKind.DESPAWN)
        edits += is_an_edit(kind)
    if status == Status.OK and not has_room_for_edits(arena, edits):
        return Status.EDITS_FULL
    if status == Status.OK and added > 0 and not can_spawn(arena, added):
        return Status.CREATURES_FULL
    for index in range(count if status == Status.OK else 0):
        enqueue_command(arena, listed[index])
    return status


@kernel
def _differ(one: int, other: int, size: int) -> bool:
    """The records at two addresses."""
    ones, others = u32_at(one, 0, size // 4), u32_at(other, 0, size // 4)
    for word in range(size // 4):
        if ones[word] != others[word]:
            return True
    return False


@entry
def reload_species(world: World, species: FileIn, species_size: U64) -> int:
    """Retune species by their ids, add new ones, and take up the file's pacing but for its difficulty."""
    status = check_world(world) or creation.check_species(species, species_size)
    if status != Status.OK:
        return status
    arena, count, one = arena_at(world), creation.species_count(species), Species()
    known, lane = SPECIES.entry(arena).count, COMMANDS.entry(arena)
    for index in range(count):
        creation.species_in(species, index, one)
        known += int(species_index(arena, one.id) < 0)
    if known > SPECIES.entry(arena).capacity:
        return Status.SPECIES_FULL
    if count * (SPECIES_PARTS + 1) + PACING_PARTS + 1 > lane.capacity - lane.pending:
        return Status.FULL
    # What is unchanged is left alone, as in Python. Adopting it again would make creatures measure their room anew.
    is_stale, rules = is_adopting(arena), PacingRules()
    for index in range(count):
        creation.species_in(species, index, one)
        held = SPECIES.read(arena)[max(species_index(arena, one.id), 0)]
        if is_stale or _differ(address_of(one), address_of(held), SPECIES_BYTES):
            enqueue_record(arena, address_of(one), SPECIES_BYTES, CommandKind.ADOPT_SPECIES, SPECIES_TAG)
    creation.rules_in(species, rules)
    rules.difficulty = RULES.read(arena)[0].difficulty
    if is_stale or _differ(address_of(rules), address_of(RULES.read(arena)[0]), RULES_BYTES):
        enqueue_record(arena, address_of(rules), RULES_BYTES, CommandKind.ADOPT_PACING, RULES_TAG)
    return Status.OK


@entry
def sense_range(file: FileIn, file_size: U64, species: U32, sense: U32, range_m: FloatsOut) -> int:
    """From a species file: the range at which a species just feels a stimulus of strength 1. 0 if it has none."""
    status = check_pointer(range_m, 4) or creation.check_species(file, file_size)
    if status != Status.OK or not is_sense(sense):
        return status or Status.UNKNOWN_ENUM
    one, found = Species(), _floats_at(range_m, 0, 1)
    found[0] = 0.0
    for index in range(creation.species_count(file)):
        creation.species_in(file, index, one)
        if one.id == species:
            found[0] = range_of(one, sense)
    return Status.OK


@entry
def step(world: World, ticks: U32) -> int:
    """Run that many thirtieths of a second."""
    status = check_world(world)
    if status == Status.OK:
        run_phases(arena_at(world), ticks, Phase.MAINTENANCE, Phase.TELEMETRY)
    return status


@entry
def help_step(world: World) -> int:
    """On any number of other threads, as one calls `hecton_step`: share its creatures, and return when it does."""
    status = check_world(world)
    if status == Status.OK:
        crew.help_step(arena_at(world))
    return status


@entry
def read_creatures(
    world: ConstWorld, creatures: Annotated[int, Pointer(CreatureView)], capacity: U32, count: U32Out
) -> int:
    """Every creature, as the last tick left it."""
    return _read_front(world, CREATURE_VIEWS, creatures, capacity, count)


@entry
def read_spines(
    world: ConstWorld, least_length_cm: U32, spines: Annotated[int, Pointer(SpineView)], capacity: U32, count: U32Out
) -> int:
    """The spine of each creature that is at least that long, in the order of `hecton_read_creatures`."""
    status = check_world(world)
    status = status or give(count, write_spines(arena_at(world), least_length_cm / 100.0, 0, 0), capacity, spines, 4)
    if status == Status.OK:
        write_spines(arena_at(world), least_length_cm / 100.0, spines, capacity)
    return status


@entry
def read_schools(world: ConstWorld, schools: Annotated[int, Pointer(SchoolView)], capacity: U32, count: U32Out) -> int:
    """Every school."""
    return _read_front(world, SCHOOL_VIEWS, schools, capacity, count)


@entry
def read_director(world: ConstWorld, director: Annotated[int, Pointer(DirectorView)]) -> int:
    """The tick, and the phase, stress and tokens of the lowest-numbered target."""
    status = check_world(world) or check_pointer(director, 4)
    if status == Status.OK:
        _director_at(director, 0, 1)[0] = DIRECTOR_VIEW.read(arena_at(world))[0]
    return status


@entry
def read_groups(world: ConstWorld, groups: Annotated[int, Pointer(GroupView)], capacity: U32, count: U32Out) -> int:
    """For each target: whom it is paced with, and their phase, stress and tokens."""
    return _read_front(world, GROUP_VIEWS, groups, capacity, count)


@entry
def read_events(
    world: ConstWorld, cursor: U64Out, events: Annotated[int, Pointer(Event)], capacity: U32, count: U32Out
) -> int:
    """Up to `capacity` events, cues among them, from `cursor` on. The cursor starts at 0, and this advances it."""
    status = check_world(world) or check_pointer(cursor, 8) or check_pointer(events, 4) or check_pointer(count, 4)
    if status != Status.OK:
        return status
    ring, place = EVENTS.entry(arena_at(world)), u64_at(cursor, 0, 1)
    if not 0 <= place[0] <= ring.total:
        return Status.OUT_OF_RANGE
    first = max(place[0], ring.total - ring.capacity)
    given = min(capacity, ring.total - first)
    for index in range(given):
        _events_at(events, 0, given)[index] = EVENTS.read(arena_at(world))[(first + index) % ring.capacity]
    place[0], u32_at(count, 0, 1)[0] = first + given, given
    return Status.OK


@entry
def read_memories(
    world: ConstWorld, creature: U32, memories: Annotated[int, Pointer(Memory)], capacity: U32, count: U32Out
) -> int:
    """What a creature remembers: up to 16 entries."""
    status = check_world(world) or (Status.OK if index_of(arena_at(world), creature) >= 0 else Status.STALE_HANDLE)
    if status != Status.OK:
        return status
    arena = arena_at(world)
    ring, first, held, given = MEMORIES.read(arena), index_of(arena, creature) * MEMORY_CAPACITY, 0, 0
    for index in range(first, first + MEMORY_CAPACITY):
        held += int(ring[index].strength > 0.0)
    status, copies = give(count, held, capacity, memories, 8), _memories_at(memories, 0, held)
    for index in range(first, first + MEMORY_CAPACITY):
        if status == Status.OK and ring[index].strength > 0.0:
            copies[given] = ring[index]
            copies[given].position -= WORLD.read(arena)[0].origin
            given += 1
    return status


@entry
def read_explanation(world: ConstWorld, creature: U32, explanation: Annotated[int, Pointer(Explanation)]) -> int:
    """Why a creature does what it does, as numbers. Creature 0 asks only why no hunter is staged."""
    status = check_world(world) or check_pointer(explanation, 4) or _check_asked(world, creature)
    if status == Status.OK:
        findings.explain(arena_at(world), index_of(arena_at(world), creature), _explanation_at(explanation, 0, 1)[0])
    return status


@entry
def explain(world: ConstWorld, creature: U32, text: FileOut, capacity: U64, size: U64Out) -> int:
    """The same in plain words, with the keys to change: lines of UTF-8, with no zero at the end."""
    status = check_world(world) or check_pointer(size, 8) or _check_asked(world, creature)
    if status != Status.OK:
        return status
    arena, found = arena_at(world), Explanation()
    findings.explain(arena, index_of(arena, creature), found)
    u64_at(size, 0, 1)[0] = needed = tell(arena, found, 0, 0)
    status = Status.SHORT_BUFFER if capacity < needed else check_pointer(text, 1)
    if status == Status.OK:
        tell(arena, found, text, needed)
    return status


@entry
def read_path(world: ConstWorld, creature: U32, points: FloatsOut, capacity: U32, count: U32Out) -> int:
    """The waypoints ahead of a creature, three floats each. There are none while it swims straight."""
    status = check_world(world) or (Status.OK if index_of(arena_at(world), creature) >= 0 else Status.STALE_HANDLE)
    return status or _read_route(world, index_of(arena_at(world), creature), points, capacity, count)


@entry
def read_requested_path(
    world: ConstWorld, slot: U32, state: U32Out, points: FloatsOut, capacity: U32, count: U32Out
) -> int:
    """The answer to `hecton_request_path`: its PathState, and its waypoints."""
    status = check_world(world) or check_pointer(state, 4)
    status = status or (Status.OK if slot < host_path_room(arena_at(world)) else Status.HOST_PATHS_FULL)
    if status != Status.OK:
        return status
    agent = host_agent(arena_at(world), slot)
    u32_at(state, 0, 1)[0] = routes.status(arena_at(world), agent)
    return _read_route(world, agent, points, capacity, count)


@entry
def read_telemetry(world: ConstWorld, telemetry: Annotated[int, Pointer(Telemetry)]) -> int:
    """Counts of work done and shed, and the faults that ask for a dump."""
    status = check_world(world) or check_pointer(telemetry, 8)
    if status == Status.OK:
        arena, figures = arena_at(world), Telemetry()
        paths = COUNTERS.read(arena)[0]
        figures.path_requests, figures.path_failures, figures.paths_shed = paths.requests, paths.failures, paths.shed
        figures.path_cost, figures.active_creatures = paths.path_cost, TOTALS.read(arena)[0].active
        figures.refused_commands, figures.faults = WORLD.read(arena)[0].refused, HEALTH.read(arena)[0].faults
        figures.plumes_shed = PLUMES.entry(arena).shed
        _telemetry_at(telemetry, 0, 1)[0] = figures
    return status


@entry
def state_hash(world: World, hash: U64Out) -> int:
    """The hash of all truth. It reads every byte. Taken with nothing queued, it becomes a capture's checkpoint."""
    status = check_world(world) or check_pointer(hash, 8)
    if status == Status.OK:
        arena, mark = arena_at(world), Checkpoint()
        mark.tick, mark.hash = now(arena), truth_hash(arena, 0, FIRST_HOST_SLOT)
        u64_at(hash, 0, 1)[0] = mark.hash
        if COMMANDS.entry(arena).pending == 0:
            push(arena, CHECKPOINTS, mark)
    return status


@entry
def save(world: ConstWorld, file: FileOut, capacity: U64, size: U64Out) -> int:
    """Write a save. With capacity 0, this only gives the size."""
    status = check_world(world) or check_pointer(size, 8)
    status = status or _room_for_file(size, handover.write_save(world, 0), capacity, file)
    if status == Status.OK:
        handover.write_save(world, file)
    return status


@entry
def memory_needed_to_load(config: ConfigIn, save: FileIn, save_size: U64, size: U64Out) -> int:
    """The bytes that the world in a save needs. Of the config, only `fish` and the `logged_` sizes are used."""
    sizes = Dimensions()
    status = check_pointer(size, 8) or creation.size_for_save(config, save, save_size, sizes)
    if status == Status.OK:
        u64_at(size, 0, 1)[0] = memory_for(sizes)
    return status


@entry
def load(world: World, size: U64, config: ConfigIn, save: FileIn, save_size: U64) -> int:
    """Make a world in unused memory, from a save of any release. Keep the running world until this succeeds."""
    return creation.load(world, size, config, save, save_size)


@entry
def capture(world: ConstWorld, save: FileIn, save_size: U64, file: FileOut, capacity: U64, size: U64Out) -> int:
    """Write a capture of all that happened since an earlier save of this world, for `hecton inspect`."""
    status = check_world(world) or check_pointer(size, 8) or capturing.check_capture(world, save, save_size)
    status = status or _room_for_file(size, capturing.write_capture(world, save, 0), capacity, file)
    if status == Status.OK:
        capturing.write_capture(world, save, file)
    return status


@entry
def dump(world: World, file: FileOut, capacity: U64, size: U64Out) -> int:
    """Write the black boxes, for `hecton inspect`, and clear the faults."""
    status = check_world(world) or check_pointer(size, 8)
    status = status or _room_for_file(size, handover.write_dump(world, 0), capacity, file)
    if status == Status.OK:
        handover.write_dump(world, file)
    return status
