"""Making a world in the host's memory, from a level and species or from a save."""

from typing import Annotated

from hecton.ai.cognition.species import MAX_SPECIES, Species, adopt_species, species_is_sound
from hecton.ai.commands import Status
from hecton.ai.director.state import RULES, PacingRules
from hecton.ai.genesis import begin
from hecton.ai.integrity import rules_are_sound, world_is_sound
from hecton.ai.navigation.integrity import level_is_sound, prepare
from hecton.ai.navigation.state import CHUNKS, FLOW_FIELDS, REGIONS, ZONES
from hecton.ai.navigation.storage import SEARCH_NODES, TRAIL_POINTS
from hecton.ai.navigation.storage import VERSION as LEVEL_FORMAT
from hecton.ai.state import now
from hecton.ai.swarm.fish import MAX_FISH
from hecton.ai.views import publish_views
from hecton.ai.vocabulary import EXTRA_AGENTS
from hecton.ai.world import MAX_CREATURES
from hecton.data.arena import ARENA_LIMIT, Arena
from hecton.data.directory import ALIGNMENT, DIRECTORY_SIZE, DirectoryEntry, entries_at
from hecton.data.records import I64, Record
from hecton.data.saves import SAVE_FORMAT
from hecton.data.stored import StoredDimension, StoredEntry, StoredHeader
from hecton.kernel import kernel
from hecton.kernel.addresses import arena_at, copy_bytes, zero_bytes
from hecton.kernel.arena import SLOTS, raw_view
from hecton.kernel.references import Span
from hecton.native import tables
from hecton.native.files import aligned, check_file, is_named, section
from hecton.native.records import API_VERSION, SPECIES_FORMAT, Config
from hecton.native.tables import BUFFER_COUNT, DIMENSION_COUNT, Dimension, Group, Name

LIVE = 0x4556494C4E544348
"""Marks memory that holds a world."""
LARGEST_DIMENSION = 1 << 26
SPECIES_BYTES, RULES_BYTES = Species.layout.size, PacingRules.layout.size
ENTRY_BYTES, DIMENSION_BYTES = StoredEntry.layout.size, StoredDimension.layout.size
_CHUNKS, _REGIONS, _ZONES = (tables.BUFFERS.index(buffer) for buffer in (CHUNKS, REGIONS, ZONES))
config_at, species_at, _rules_at = (raw_view(record.shape, readonly=True) for record in (Config, Species, PacingRules))
stored_entries_at, stored_dimensions_at, stored_header_at = (
    raw_view(r.shape) for r in (StoredEntry, StoredDimension, StoredHeader)
)


class Dimensions(Record):
    of: Annotated[Span[I64], DIMENSION_COUNT]


@kernel
def seal(world: int) -> DirectoryEntry:
    """The directory's last entry, which no buffer uses: `total` is the mark, and `count` the first logged tick."""
    entry: DirectoryEntry = entries_at(world, 0, SLOTS)[SLOTS - 1]
    return entry


@kernel
def check_world(world: int) -> int:
    if world == 0:
        return Status.NULL_POINTER
    if world % ALIGNMENT:
        return Status.MISALIGNED
    return Status.OK if seal(world).total == LIVE else Status.NOT_A_WORLD


@kernel
def check_pointer(address: int, alignment: int) -> int:
    if address == 0:
        return Status.NULL_POINTER
    return Status.MISALIGNED if address % alignment else Status.OK


@kernel
def _capacity(sizes: Dimensions, buffer: int) -> int:
    return int(sizes.of[tables.DIMENSION[buffer]] * tables.TIMES[buffer] + tables.PLUS[buffer])


@kernel
def memory_for(sizes: Dimensions) -> int:
    """Bytes, or -1 beyond the limits."""
    end = DIRECTORY_SIZE
    for index in range(DIMENSION_COUNT):
        if not 0 <= sizes.of[index] <= LARGEST_DIMENSION:
            return -1
    for buffer in range(BUFFER_COUNT):
        end = aligned(end + _capacity(sizes, buffer) * tables.STRIDE[buffer] * tables.HALVES[buffer])
    return end if end <= ARENA_LIMIT else -1


@kernel
def _lay_out(memory: int, sizes: Dimensions) -> None:
    zero_bytes(memory, memory_for(sizes))
    end = DIRECTORY_SIZE
    for buffer in range(BUFFER_COUNT):
        entry = entries_at(memory, 0, SLOTS)[tables.SLOT[buffer]]
        entry.offset, entry.capacity, entry.stride = end, _capacity(sizes, buffer), tables.STRIDE[buffer]
        entry.size, entry.role, entry.generation = (
            entry.capacity * entry.stride * tables.HALVES[buffer],
            tables.ROLE[buffer],
            1,
        )
        end = aligned(end + entry.size)


@kernel
def _take_config(address: int, sizes: Dimensions) -> int:
    """The sizes that no truth depends on, which a host may choose afresh for a save."""
    status = check_pointer(address, 8)
    if status != Status.OK:
        return status
    config = config_at(address, 0, 1)[0]
    sizes.of[Dimension.LOGGED_COMMANDS] = max(1, config.logged_commands)
    sizes.of[Dimension.ROUTE_TRAIL], sizes.of[Dimension.FISH] = TRAIL_POINTS, config.fish
    return Status.OK if 1 <= config.version <= API_VERSION and config.fish <= MAX_FISH else Status.OUT_OF_RANGE


@kernel
def _elements(level: int, buffer: int) -> int:
    return int(section(level, Name.FIRST_BUFFER + buffer)[1] // tables.STRIDE[buffer])


@kernel
def size_for_level(config_address: int, level: int, level_size: int, sizes: Dimensions) -> int:
    status = _take_config(config_address, sizes)
    status = status or check_file(level, level_size, tables.LEVEL, LEVEL_FORMAT)
    if status != Status.OK:
        return status
    config, patches = config_at(config_address, 0, 1)[0], _elements(level, _REGIONS)
    if config.quality != config.quality:
        return Status.NOT_FINITE
    if not (1 <= config.creatures <= MAX_CREATURES and 0.0 <= config.quality <= 1.0 and config.seed >= 0):
        return Status.OUT_OF_RANGE
    sizes.of[Dimension.CREATURES], sizes.of[Dimension.AGENTS] = config.creatures, config.creatures + EXTRA_AGENTS
    sizes.of[Dimension.LEVEL_CHUNKS], sizes.of[Dimension.LEVEL_ZONES] = (
        _elements(level, _CHUNKS),
        _elements(level, _ZONES),
    )
    sizes.of[Dimension.LEVEL_PATCHES], sizes.of[Dimension.ROUTE_NODES] = patches, FLOW_FIELDS * patches + SEARCH_NODES
    for buffer in range(BUFFER_COUNT):
        size = section(level, Name.FIRST_BUFFER + buffer)[1]
        if tables.GROUPS[buffer] & Group.LEVEL and size != _capacity(sizes, buffer) * tables.STRIDE[buffer]:
            return Status.CORRUPT_FILE
    if patches < 1:
        return Status.CORRUPT_FILE
    return Status.OK if memory_for(sizes) > 0 else Status.OUT_OF_RANGE


@kernel
def check_species(file: int, size: int) -> int:
    status = check_file(file, size, tables.SPECIES_FILE, SPECIES_FORMAT)
    if status != Status.OK:
        return status
    (table, table_size), (rules, rules_size) = section(file, Name.SPECIES), section(file, Name.PACING)
    if table_size % SPECIES_BYTES or not 0 < table_size <= MAX_SPECIES * SPECIES_BYTES or rules_size != RULES_BYTES:
        return Status.CORRUPT_FILE
    for index in range(table_size // SPECIES_BYTES):
        if not species_is_sound(species_at(table, 0, index + 1)[index]):
            return Status.CORRUPT_FILE
    return Status.OK if rules_are_sound(_rules_at(rules, 0, 1)[0]) else Status.CORRUPT_FILE


@kernel
def _check_memory(memory: int, size: int, sizes: Dimensions) -> int:
    return check_pointer(memory, ALIGNMENT) or (Status.OK if size >= memory_for(sizes) else Status.SHORT_BUFFER)


@kernel
def _bring_to_life(memory: int, arena: Arena) -> int:
    seal(memory).total, seal(memory).count = LIVE, now(arena)
    return Status.OK


@kernel
def create(
    memory: int, size: int, config_address: int, level: int, level_size: int, species: int, species_size: int
) -> int:
    sizes = Dimensions()
    status = size_for_level(config_address, level, level_size, sizes)
    status = status or check_species(species, species_size) or _check_memory(memory, size, sizes)
    if status != Status.OK:
        return status
    _lay_out(memory, sizes)
    arena, config = arena_at(memory), config_at(config_address, 0, 1)[0]
    for buffer in range(BUFFER_COUNT):
        if tables.GROUPS[buffer] & Group.LEVEL:
            entry = entries_at(memory, 0, SLOTS)[tables.SLOT[buffer]]
            copy_bytes(memory + entry.offset, section(level, Name.FIRST_BUFFER + buffer)[0], entry.size)
    if not level_is_sound(arena):
        return Status.CORRUPT_FILE
    prepare(arena)
    table, table_size = section(species, Name.SPECIES)
    for index in range(table_size // SPECIES_BYTES):
        adopt_species(arena, species_at(table, 0, index + 1)[index])
    RULES.write(arena)[0] = _rules_at(section(species, Name.PACING)[0], 0, 1)[0]
    begin(arena, config.seed, config.quality)
    return _bring_to_life(memory, arena)


@kernel
def stored_entry(save: int, buffer: int) -> int:
    """The address of a buffer's row in a save's table, or 0."""
    table, size = section(save, Name.BUFFERS)
    for index in range(size // ENTRY_BYTES):
        if is_named(stored_entries_at(table, 0, index + 1)[index].label, Name.FIRST_BUFFER + buffer):
            return table + index * ENTRY_BYTES
    return 0


@kernel
def check_save(save: int, size: int, sizes: Dimensions) -> int:
    """Fills `sizes` from a save whose truth buffers all have this library's layouts."""
    status = check_file(save, size, tables.SAVE, SAVE_FORMAT)
    if status != Status.OK:
        return status
    (header, header_size), (listed, listed_size) = section(save, Name.HEADER), section(save, Name.DIMENSIONS)
    if header_size < 8 or stored_header_at(header, 0, 1)[0].version != tables.STATE_VERSION:
        return Status.MISMATCHED_FILE
    for row in range(listed_size // DIMENSION_BYTES):
        stored = stored_dimensions_at(listed, 0, row + 1)[row]
        for index in range(DIMENSION_COUNT):
            if is_named(stored.name, tables.FIRST_DIMENSION + index):
                sizes.of[index] = stored.value
    if memory_for(sizes) < 0:
        return Status.CORRUPT_FILE
    for buffer in range(BUFFER_COUNT):
        if tables.GROUPS[buffer] & Group.TRUTH:
            address, capacity = stored_entry(save, buffer), _capacity(sizes, buffer)
            if address == 0 or stored_entries_at(address, 0, 1)[0].layout_hash != tables.LAYOUT_HASH[buffer]:
                return Status.MISMATCHED_FILE
            entry, stored_size = stored_entries_at(address, 0, 1)[0], section(save, Name.FIRST_BUFFER + buffer)[1]
            fits = 0 <= stored_size <= capacity * tables.STRIDE[buffer] * tables.HALVES[buffer]
            if not fits or entry.capacity != capacity or entry.front >= tables.HALVES[buffer]:
                return Status.CORRUPT_FILE
    return Status.OK


@kernel
def size_for_save(config: int, save: int, save_size: int, sizes: Dimensions) -> int:
    status = check_save(save, save_size, sizes) or _take_config(config, sizes)
    return status or (Status.OK if memory_for(sizes) > 0 else Status.OUT_OF_RANGE)


@kernel
def load(memory: int, size: int, config: int, save: int, save_size: int) -> int:
    sizes = Dimensions()
    status = size_for_save(config, save, save_size, sizes) or _check_memory(memory, size, sizes)
    if status != Status.OK:
        return status
    _lay_out(memory, sizes)
    for buffer in range(BUFFER_COUNT):
        if tables.GROUPS[buffer] & Group.TRUTH:
            entry = entries_at(memory, 0, SLOTS)[tables.SLOT[buffer]]
            stored = stored_entries_at(stored_entry(save, buffer), 0, 1)[0]
            data, data_size = section(save, Name.FIRST_BUFFER + buffer)
            copy_bytes(memory + entry.offset, data, data_size)
            entry.total, entry.front, entry.count, entry.pending = (
                stored.total,
                stored.front,
                stored.count,
                stored.pending,
            )
            entry.shed, entry.rejected = stored.shed, stored.rejected
    arena = arena_at(memory)
    if not world_is_sound(arena):
        return Status.CORRUPT_FILE
    publish_views(arena)
    return _bring_to_life(memory, arena)
