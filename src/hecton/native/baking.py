"""The C API for baking a level, so that an engine's editor can make one from its own colliders with no Python."""

from typing import Annotated

from hecton.ai.navigation.features import MAX_ZONES
from hecton.ai.navigation.grid import chunk_index
from hecton.ai.navigation.integrity import level_is_sound
from hecton.ai.navigation.state import CHUNKS, FLOW_FIELDS, INFO, LEVEL_BUFFERS, ROCK, SEARCH_NODES, ZONES, Zone
from hecton.ai.navigation.storage import VERSION, derive, patch_room
from hecton.ai.navigation.voxels import MAX_SIDE, MAX_VOXELS
from hecton.ai.status import Status
from hecton.data.arena import Arena
from hecton.data.directory import ALIGNMENT, entries_at
from hecton.data.records import U32, U64
from hecton.kernel import kernel
from hecton.kernel.addresses import arena_at
from hecton.kernel.arena import SLOTS, raw_view
from hecton.kernel.references import is_finite_record
from hecton.kernel.vector import length
from hecton.native import tables
from hecton.native.boundary import FileIn, FileOut, Pointer, U64Out, entry, u32_at, u64_at
from hecton.native.creation import Dimensions, check_pointer, lay_out, memory_for
from hecton.native.files import Writer, add_copy, finish_file, start_file
from hecton.native.records import LevelPlan
from hecton.native.tables import BUFFER_COUNT, Dimension, Group, Name

_SECTIONS = len(LEVEL_BUFFERS) + 1
_plan_at, _zones_at = (raw_view(record.shape, readonly=True) for record in (LevelPlan, Zone))


@kernel
def _zone_count(plan: LevelPlan) -> int:
    return plan.doors + plan.floods + plan.pressures + plan.currents + plan.dens


@kernel
def _chunk_count(plan: LevelPlan) -> int:
    return (plan.size_x + 7 >> 3) * (plan.size_y + 7 >> 3) * (plan.size_z + 7 >> 3)


@kernel
def _check(plan: LevelPlan, rock: int, rock_count: int, zones: int, zone_count: int) -> int:
    finite = is_finite_record(plan)
    fits = min(plan.size_x, plan.size_y, plan.size_z) >= 1 and max(plan.size_x, plan.size_y, plan.size_z) <= MAX_SIDE
    fits = fits and 512 * _chunk_count(plan) <= MAX_VOXELS and 1e-6 <= plan.voxel_m <= 1e6
    fits = fits and zone_count == _zone_count(plan) <= MAX_ZONES and rock_count % 3 == 0
    numbers = u32_at(rock, 0, rock_count)
    for at in range(0, rock_count if fits else 0, 3):
        fits &= numbers[at] < plan.size_x and numbers[at + 1] < plan.size_y and numbers[at + 2] < plan.size_z
    for number in range(zone_count if fits else 0):
        zone = _zones_at(zones, 0, zone_count)[number]
        finite &= is_finite_record(zone)
        fits &= zone.low.x <= zone.high.x and zone.low.y <= zone.high.y and zone.low.z <= zone.high.z
    return Status.NOT_FINITE if not finite else Status.OK if fits else Status.OUT_OF_RANGE


@kernel
def _fill(arena: Arena, plan: LevelPlan, rock: int, rock_count: int, zones: int) -> None:
    info, numbers = INFO.write(arena)[0], u32_at(rock, 0, rock_count)
    info.origin, info.voxel_m, info.voxels_per_m = plan.low, plan.voxel_m, 1.0 / plan.voxel_m
    info.size_x, info.size_y, info.size_z = plan.size_x, plan.size_y, plan.size_z
    info.chunks_x, info.chunks_y, info.chunks_z = plan.size_x + 7 >> 3, plan.size_y + 7 >> 3, plan.size_z + 7 >> 3
    info.doors, info.floods, info.pressures = plan.doors, plan.floods, plan.pressures
    info.currents, info.dens = plan.currents, plan.dens
    for number in range(_zone_count(plan)):
        ZONES.write(arena)[number] = _zones_at(zones, 0, number + 1)[number]
        info.fastest_current += length(ZONES.read(arena)[number].velocity)
    for at in range(0, rock_count, 3):
        x, y, z = numbers[at], numbers[at + 1], numbers[at + 2]
        ROCK.write(arena)[chunk_index(arena, x >> 3, y >> 3, z >> 3) * 8 + (y & 7)] |= 1 << (z & 7) * 8 + (x & 7)


@kernel
def _write(scratch: int, names: int, names_size: int, file: int) -> int:
    writer = Writer()
    start_file(writer, file, _SECTIONS)
    for buffer in range(BUFFER_COUNT):
        if tables.GROUPS[buffer] & Group.LEVEL:
            held = entries_at(scratch, 0, SLOTS)[tables.SLOT[buffer]]
            add_copy(writer, Name.FIRST_BUFFER + buffer, tables.SLOT[buffer], scratch + held.offset, held.size)
    add_copy(writer, Name.FEATURE_NAMES, 0, names, names_size)
    return finish_file(writer, tables.LEVEL, VERSION)


@entry
def bake_level(
    plan: Annotated[int, Pointer(LevelPlan, const=True)],
    rock: Annotated[int, Pointer("u32", const=True)],
    rock_count: U32,
    zones: Annotated[int, Pointer(Zone, const=True)],
    zone_count: U32,
    names: FileIn,
    names_size: U64,
    file: FileOut,
    capacity: U64,
    size: U64Out,
) -> int:
    """Write a level file. `rock` has three numbers for each solid voxel: x, y and z. `names` is JSON, with a list
    for each of doors, floods, pressures, currents and dens. The work is done in `file` too, so while the answer is
    SHORT_BUFFER, call again with `size` bytes."""
    status = check_pointer(plan, 8) or check_pointer(names, 8) or check_pointer(size, 8)
    status = status or (check_pointer(rock, 4) if rock_count else Status.OK)
    status = status or (check_pointer(zones, 8) if zone_count else Status.OK)
    status = status or _check(_plan_at(plan, 0, 1)[0], rock, rock_count, zones, zone_count)
    if status != Status.OK:
        return status
    wanted, sizes, used = _plan_at(plan, 0, 1)[0], Dimensions(), 0
    chunks = _chunk_count(wanted)
    while True:
        patches = patch_room(chunks, used)
        sizes.of[Dimension.LEVEL_CHUNKS], sizes.of[Dimension.LEVEL_ZONES] = chunks, zone_count
        sizes.of[Dimension.LEVEL_PATCHES] = patches
        sizes.of[Dimension.ROUTE_NODES] = FLOW_FIELDS * patches + SEARCH_NODES
        if memory_for(sizes) < 0:
            return Status.OUT_OF_RANGE
        # The file is part of the arena and the names, so it ends before a second arena's worth of bytes begins.
        file_room = memory_for(sizes) + names_size
        u64_at(size, 0, 1)[0] = needed = file_room + ALIGNMENT + memory_for(sizes)
        status = Status.SHORT_BUFFER if capacity < needed else check_pointer(file, 8)
        if status != Status.OK:
            return status
        scratch = (file + file_room + ALIGNMENT - 1) // ALIGNMENT * ALIGNMENT
        lay_out(scratch, sizes)
        arena = arena_at(scratch)
        _fill(arena, wanted, rock, rock_count, zones)
        derive(arena)
        used = 0
        for chunk in range(chunks):
            used += CHUNKS.read(arena)[chunk].patches
        if patch_room(chunks, used) == patches:
            u64_at(size, 0, 1)[0] = _write(scratch, names, names_size, file)
            return Status.OK if level_is_sound(arena) else Status.OUT_OF_RANGE
