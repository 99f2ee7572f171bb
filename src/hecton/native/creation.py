"""Making a world in the host's memory, from a level and species or from a save."""

from typing import Annotated

from hecton.ai.capacities import DIRECTOR_AGENTS, HOST_SITES
from hecton.ai.cognition.species import Species, adopt_species, species_is_sound
from hecton.ai.director.state import RULES, PacingRules, rules_are_sound
from hecton.ai.genesis import begin
from hecton.ai.integrity import world_is_sound
from hecton.ai.navigation.integrity import level_is_sound, prepare
from hecton.ai.navigation.state import (
    APRON_CHUNKS,
    BLOCKS,
    CHECKS,
    CHUNKS,
    FLOW_FIELDS,
    GATES,
    INFO,
    JOURNEY_NODES,
    REGIONS,
    SEARCH_NODES,
    TILED_FIELD_NODES,
    TILING,
    TRAIL_POINTS,
    ZONES,
    LevelInfo,
    Tiling,
)
from hecton.ai.navigation.storage import TILED_VERSION
from hecton.ai.released import STATE_VERSION, UPGRADES, finish_upgrade, read_rules, read_species, species_stride
from hecton.ai.state import now
from hecton.ai.status import Status
from hecton.ai.swarm.fish import MAX_FISH
from hecton.ai.views import publish_views
from hecton.data.arena import ARENA_LIMIT, Arena
from hecton.data.directory import ALIGNMENT, DIRECTORY_SIZE, DirectoryEntry, entries_at
from hecton.data.records import I64, Record
from hecton.data.saves import SAVE_FORMAT
from hecton.data.stored import StoredDimension, StoredEntry, StoredHeader
from hecton.data.upgrades import TAG_MASK, is_readable, stored_fits, take_stored
from hecton.kernel import kernel
from hecton.kernel.addresses import address_of, arena_at, copy_bytes, zero_bytes
from hecton.kernel.arena import SLOTS, raw_view
from hecton.kernel.references import Span
from hecton.native import tables
from hecton.native.files import aligned, check_file, is_named, section, section_tag
from hecton.native.records import API_VERSION, CONFIG_1_BYTES, SIZES, SPECIES_FORMAT, Config
from hecton.native.tables import BUFFER_COUNT, DIMENSION_COUNT, Dimension, Group, Name

LIVE = 0x4556494C4E544348
"""Marks memory that holds a world."""
TRACKS_PER_COMMAND = 8
_CONFIG_BYTES = Config.layout.size
ENTRY_BYTES, DIMENSION_BYTES = StoredEntry.layout.size, StoredDimension.layout.size
_INFO, _CHUNKS, _REGIONS, _ZONES = (tables.BUFFERS.index(buffer) for buffer in (INFO, CHUNKS, REGIONS, ZONES))
_TILING, _CHECKS, _BLOCKS, _GATES = (tables.BUFFERS.index(buffer) for buffer in (TILING, CHECKS, BLOCKS, GATES))
_config_at, _info_at, _tiling_at = (raw_view(record.shape, readonly=True) for record in (Config, LevelInfo, Tiling))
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
    capacity = 0
    for term in range(tables.FIRST_TERM[buffer], tables.FIRST_TERM[buffer + 1]):
        by = sizes.of[tables.BY[term]] if tables.BY[term] >= 0 else 1
        capacity += sizes.of[tables.DIMENSION[term]] * by * tables.TIMES[term] + tables.PLUS[term]
    return capacity


@kernel
def memory_for(sizes: Dimensions) -> int:
    """Bytes, or -1 beyond the limits."""
    end = DIRECTORY_SIZE
    for index in range(DIMENSION_COUNT):
        if not 0 <= sizes.of[index] <= tables.LARGEST_SIZE[index]:
            return -1
    for buffer in range(BUFFER_COUNT):
        end = aligned(end + _capacity(sizes, buffer) * tables.STRIDE[buffer] * tables.HALVES[buffer])
    return end if end <= ARENA_LIMIT else -1


@kernel
def lay_out(memory: int, sizes: Dimensions) -> None:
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
    for index in range(DIMENSION_COUNT):
        SIZES.write(arena_at(memory))[index] = sizes.of[index]


@kernel
def _read_config(address: int, config: Config) -> int:
    status = check_pointer(address, 8)
    if status != Status.OK:
        return status
    version = _config_at(address, 0, 1)[0].version
    copy_bytes(address_of(config), address, CONFIG_1_BYTES if version < 2 else _CONFIG_BYTES)
    return Status.OK if 1 <= version <= API_VERSION and config.fish <= MAX_FISH else Status.OUT_OF_RANGE


@kernel
def _size_presentation(config: Config, sizes: Dimensions) -> None:
    """The sizes that no truth depends on, which a host may choose afresh for a save."""
    logged, most = config.logged_commands, tables.LARGEST_SIZE[Dimension.LOGGED_TRACKS]
    tracks = config.logged_tracks or min(most, TRACKS_PER_COMMAND * logged)
    sizes.of[Dimension.LOGGED_COMMANDS], sizes.of[Dimension.LOGGED_TRACKS] = max(1, logged), tracks
    sizes.of[Dimension.LOGGED_EVENTS] = config.logged_events or logged
    sizes.of[Dimension.LOGGED_SAMPLES] = (tracks + TRACKS_PER_COMMAND - 1) // TRACKS_PER_COMMAND
    sizes.of[Dimension.ROUTE_TRAIL], sizes.of[Dimension.FISH] = TRAIL_POINTS, config.fish


@kernel
def _size_tables(config: Config, dens: int, sizes: Dimensions) -> None:
    sizes.of[Dimension.CREATURES], sizes.of[Dimension.TARGETS] = config.creatures, config.targets
    sizes.of[Dimension.MAX_SPECIES], sizes.of[Dimension.SCHOOLS] = config.max_species, config.schools
    sizes.of[Dimension.OBSTACLES], sizes.of[Dimension.HOST_PATHS] = config.obstacles, config.host_paths
    sizes.of[Dimension.PLUMES] = config.plumes
    sizes.of[Dimension.TILES], sizes.of[Dimension.EDITS] = config.tiles, config.edits
    sizes.of[Dimension.SITES] = config.sites or max(tables.DEFAULT_SIZE[Dimension.SITES], dens + HOST_SITES)
    for index in range(DIMENSION_COUNT):
        sizes.of[index] = sizes.of[index] or tables.DEFAULT_SIZE[index]
    sizes.of[Dimension.AGENTS] = config.creatures + DIRECTOR_AGENTS + sizes.of[Dimension.HOST_PATHS]


@kernel
def _elements(level: int, buffer: int) -> int:
    return int(section(level, Name.FIRST_BUFFER + buffer)[1] // tables.STRIDE[buffer])


@kernel
def _group_in(level: int) -> int:
    """The buffers that a level file holds."""
    return Group.TILED_LEVEL if _elements(level, _TILING) == 1 else Group.LEVEL


@kernel
def _size_level(level: int, sizes: Dimensions) -> None:
    patches, nodes, tiles = _elements(level, _REGIONS), SEARCH_NODES, 1
    sizes.of[Dimension.LEVEL_ZONES] = _elements(level, _ZONES)
    if _group_in(level) == Group.LEVEL:
        sizes.of[Dimension.LEVEL_CHUNKS] = _elements(level, _CHUNKS)
    else:
        side = min(abs(_tiling_at(section(level, Name.FIRST_BUFFER + _TILING)[0], 0, 1)[0].chunks), 64)
        height, wide = _info_at(section(level, Name.FIRST_BUFFER + _INFO)[0], 0, 1)[0].chunks_y, side + 2 * APRON_CHUNKS
        patches, nodes, tiles = TILED_FIELD_NODES, JOURNEY_NODES, _elements(level, _CHECKS)
        sizes.of[Dimension.LEVEL_TILED], sizes.of[Dimension.LEVEL_TILES] = 1, tiles
        sizes.of[Dimension.LEVEL_BLOCKS], sizes.of[Dimension.LEVEL_GATES] = (
            _elements(level, _BLOCKS) - 1,
            _elements(level, _GATES),
        )
        sizes.of[Dimension.TILE_CHUNKS], sizes.of[Dimension.TILE_ROCK_CHUNKS] = (
            side * side * height,
            wide * wide * height,
        )
    sizes.of[Dimension.TILES] = min(sizes.of[Dimension.TILES], tiles)
    sizes.of[Dimension.LEVEL_PATCHES], sizes.of[Dimension.ROUTE_NODES] = patches, FLOW_FIELDS * patches + nodes


@kernel
def size_for_level(config_address: int, level: int, level_size: int, sizes: Dimensions) -> int:
    config = Config()
    status = _read_config(config_address, config) or check_file(level, level_size, tables.LEVEL, TILED_VERSION)
    if status != Status.OK:
        return status
    if config.quality != config.quality:
        return Status.NOT_FINITE
    if not (config.creatures >= 1 and 0.0 <= config.quality <= 1.0 and config.seed >= 0):
        return Status.OUT_OF_RANGE
    if _elements(level, _INFO) != 1:
        return Status.CORRUPT_FILE
    dens = _info_at(section(level, Name.FIRST_BUFFER + _INFO)[0], 0, 1)[0].dens
    if not 0 <= dens <= _elements(level, _ZONES):
        return Status.CORRUPT_FILE
    _size_tables(config, dens, sizes)
    _size_presentation(config, sizes)
    if sizes.of[Dimension.SITES] < dens:
        return Status.SITES_FULL
    _size_level(level, sizes)
    for buffer in range(BUFFER_COUNT):
        size = section(level, Name.FIRST_BUFFER + buffer)[1]
        if tables.GROUPS[buffer] & _group_in(level) and size != _capacity(sizes, buffer) * tables.STRIDE[buffer]:
            return Status.CORRUPT_FILE
    if min(sizes.of[Dimension.LEVEL_PATCHES], sizes.of[Dimension.TILES]) < 1:
        return Status.CORRUPT_FILE
    return Status.OK if memory_for(sizes) > 0 else Status.OUT_OF_RANGE


@kernel
def species_count(file: int) -> int:
    return section(file, Name.SPECIES)[1] // species_stride(section_tag(file, Name.SPECIES))


@kernel
def species_in(file: int, index: int, species: Species) -> None:
    """One species of a checked file of any release, in today's layout."""
    tag = section_tag(file, Name.SPECIES)
    read_species(tag, section(file, Name.SPECIES)[0] + index * species_stride(tag), species)


@kernel
def rules_in(file: int, rules: PacingRules) -> bool:
    data, size = section(file, Name.PACING)
    return read_rules(section_tag(file, Name.PACING), data, size, rules)


@kernel
def check_species(file: int, size: int) -> int:
    status = check_file(file, size, tables.SPECIES_FILE, SPECIES_FORMAT)
    if status != Status.OK:
        return status
    stride, table_size = species_stride(section_tag(file, Name.SPECIES)), section(file, Name.SPECIES)[1]
    species, rules = Species(), PacingRules()
    if stride == 0:
        return Status.MISMATCHED_FILE
    if table_size <= 0 or table_size % stride or not (rules_in(file, rules) and rules_are_sound(rules)):
        return Status.CORRUPT_FILE
    for index in range(species_count(file)):
        species_in(file, index, species)
        if not species_is_sound(species):
            return Status.CORRUPT_FILE
    return Status.OK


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
    if species_count(species) > sizes.of[Dimension.MAX_SPECIES]:
        return Status.SPECIES_FULL
    lay_out(memory, sizes)
    arena, config, one = arena_at(memory), _config_at(config_address, 0, 1)[0], Species()
    for buffer in range(BUFFER_COUNT):
        if tables.GROUPS[buffer] & _group_in(level):
            entry = entries_at(memory, 0, SLOTS)[tables.SLOT[buffer]]
            copy_bytes(memory + entry.offset, section(level, Name.FIRST_BUFFER + buffer)[0], entry.size)
    if not level_is_sound(arena):
        return Status.CORRUPT_FILE
    prepare(arena)
    for index in range(species_count(species)):
        species_in(species, index, one)
        adopt_species(arena, one)
    rules_in(species, RULES.write(arena)[0])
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
def _state_version(save: int) -> int:
    header, size = section(save, Name.HEADER)
    return int(stored_header_at(header, 0, 1)[0].version) if size >= 8 else 0


@kernel
def is_stored(save: int, buffer: int) -> bool:
    """Whether a save of its version holds that buffer."""
    return bool(tables.GROUPS[buffer] & Group.TRUTH) and bool(_state_version(save) >= tables.FIRST_VERSION[buffer])


@kernel
def _check_buffer(save: int, buffer: int, sizes: Dimensions) -> int:
    address, size = stored_entry(save, buffer), section(save, Name.FIRST_BUFFER + buffer)[1]
    if address == 0:
        return Status.MISMATCHED_FILE
    stored, is_older = stored_entries_at(address, 0, 1)[0], _state_version(save) < STATE_VERSION
    if not is_readable(UPGRADES, stored, tables.LAYOUT_HASH[buffer] & TAG_MASK, tables.STRIDE[buffer]):
        return Status.MISMATCHED_FILE
    fits = stored_fits(stored, size, _capacity(sizes, buffer), tables.HALVES[buffer], is_older)
    return Status.OK if fits else Status.CORRUPT_FILE


@kernel
def check_save(save: int, size: int, sizes: Dimensions) -> int:
    """Fills `sizes` from a save of this release or an earlier one."""
    status = check_file(save, size, tables.SAVE, SAVE_FORMAT)
    if status != Status.OK:
        return status
    if not 1 <= _state_version(save) <= STATE_VERSION:
        return Status.MISMATCHED_FILE
    listed, listed_size = section(save, Name.DIMENSIONS)
    for index in range(DIMENSION_COUNT):
        sizes.of[index] = tables.DEFAULT_SIZE[index]
        for row in range(listed_size // DIMENSION_BYTES):
            stored = stored_dimensions_at(listed, 0, row + 1)[row]
            if is_named(stored.name, tables.FIRST_DIMENSION + index):
                sizes.of[index] = stored.value
    if memory_for(sizes) < 0:
        return Status.CORRUPT_FILE
    for buffer in range(BUFFER_COUNT):
        if is_stored(save, buffer):
            status = status or _check_buffer(save, buffer, sizes)
    return status


@kernel
def size_for_save(config_address: int, save: int, save_size: int, sizes: Dimensions) -> int:
    config = Config()
    status = check_save(save, save_size, sizes) or _read_config(config_address, config)
    _size_presentation(config, sizes)
    return status or (Status.OK if memory_for(sizes) > 0 else Status.OUT_OF_RANGE)


@kernel
def load(memory: int, size: int, config: int, save: int, save_size: int) -> int:
    sizes = Dimensions()
    status = size_for_save(config, save, save_size, sizes) or _check_memory(memory, size, sizes)
    if status != Status.OK:
        return status
    lay_out(memory, sizes)
    arena = arena_at(memory)
    for buffer in range(BUFFER_COUNT):
        if is_stored(save, buffer):
            stored, tag = stored_entries_at(stored_entry(save, buffer), 0, 1)[0], tables.LAYOUT_HASH[buffer] & TAG_MASK
            data, data_size = section(save, Name.FIRST_BUFFER + buffer)
            take_stored(arena, tables.SLOT[buffer], UPGRADES, tag, stored, data, data_size)
    finish_upgrade(arena, _state_version(save))
    if not world_is_sound(arena):
        return Status.CORRUPT_FILE
    publish_views(arena)
    return _bring_to_life(memory, arena)
