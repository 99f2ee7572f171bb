"""Which tiles of a tiled level a world wants, and taking one in. Python and the library share this."""

from hecton.ai.commands import COMMANDS, Command, CommandKind, enqueue_command
from hecton.ai.navigation.grid import to_voxels
from hecton.ai.navigation.state import INFO, LOADED, PAGES, TILE_STATES, TILING, is_tiled
from hecton.ai.navigation.tiles import check_tile, free_slots, supply_tile
from hecton.ai.state import TARGETS, WORLD, target_end
from hecton.ai.status import Status
from hecton.data.arena import Arena
from hecton.data.layouts import Boundary
from hecton.data.records import U32, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.maths import clamp, floor_int

REACH_M = 128.0
"""By default, tiles are kept this far round each target: beyond the furthest that the Director stages a hunter."""
MOST_CHANGES = 256
"""In one answer. The rest are in the next."""
_SLACK_TILES = 0.25
"""A tile is dropped only once it is this much further off, so that a target on the line does not load it again."""


class TileChange(Record, boundaries=Boundary.COLD):
    x: U32
    """With `z`, the tile. Its file is `NAME.tiles/x_z.htile`."""
    z: U32
    load: U32
    """1 to load it, and 0 to drop it."""
    _pad0: U32


_changes_at = raw_view(TileChange.shape)


@kernel
def _watcher(arena: Arena, number: int) -> tuple[bool, Vec3]:
    """A target, and after those each queued command that places one. Its place is in tiles."""
    targets, present, position = target_end(arena), False, Vec3(0.0, 0.0, 0.0)
    if number < targets:
        present, position = TARGETS.read(arena)[number].flags != 0, TARGETS.read(arena)[number].position
    elif COMMANDS.write(arena)[number - targets].kind == CommandKind.TARGET_POSE:
        present, position = True, WORLD.read(arena)[0].origin + COMMANDS.write(arena)[number - targets].position
    return present, to_voxels(arena, position) / (8.0 * TILING.read(arena)[0].chunks)


@kernel
def _gap(at: Vec3, x: int, z: int) -> float:
    return max(x - at.x, at.x - x - 1.0, z - at.z, at.z - z - 1.0)


@kernel
def _will_be_loaded(arena: Arena, x: int, z: int) -> bool:
    """Once the queued commands have been applied."""
    loaded = TILE_STATES.read(arena)[z * TILING.read(arena)[0].tiles_x + x] & LOADED != 0
    for number in range(COMMANDS.entry(arena).pending):
        command = COMMANDS.write(arena)[number]
        if command.kind == CommandKind.TILE and command.subject == x and command.other == z:
            loaded = command.flag != 0
    return bool(loaded)


@kernel
def _add(address: int, capacity: int, count: int, x: int, z: int, load: bool) -> int:
    changes = _changes_at(address, 0, capacity)
    for index in range(count):
        if changes[index].x == x and changes[index].z == z:
            return count
    if count < capacity:
        change = TileChange()
        change.x, change.z, change.load = x, z, int(load)
        changes[count] = change
    return min(count + 1, capacity)


@kernel
def plan_tiles(arena: Arena, reach_m: float, address: int, capacity: int) -> int:
    """List the changes that keep the tiles within reach of a target loaded, and no others. Returns how many.

    First come the tiles that a save had loaded, then drops, and then loads, from the nearest outwards.
    """
    if not is_tiled(arena):
        return 0
    tiling, watchers, count = TILING.read(arena)[0], target_end(arena) + COMMANDS.entry(arena).pending, 0
    reach = min(
        reach_m * INFO.read(arena)[0].voxels_per_m / (8.0 * tiling.chunks), 1.0 * max(tiling.tiles_x, tiling.tiles_z)
    )
    free, is_freeing = free_slots(arena)[0], False
    for owed in (True, False):
        for tile in range(len(PAGES.read(arena))):
            x, z, state = tile % tiling.tiles_x, tile // tiling.tiles_x, TILE_STATES.read(arena)[tile]
            if not state & LOADED:
                continue
            if owed and PAGES.read(arena)[tile] == 0:
                count, free = _add(address, capacity, count, x, z, True), free - 1
            is_wanted = owed
            for number in range(watchers):
                present, at = _watcher(arena, number)
                is_wanted |= present and _gap(at, x, z) < reach + _SLACK_TILES
            if not is_wanted:
                is_freeing = True
                count = _add(address, capacity, count, x, z, False) if _will_be_loaded(arena, x, z) else count
    for ring in range(floor_int(reach) + 2 if reach > 0.0 else 0):
        for number in range(watchers):
            present, at = _watcher(arena, number)
            middle_x, middle_z = floor_int(clamp(at.x, -1e9, 1e9)), floor_int(clamp(at.z, -1e9, 1e9))
            for z in range(max(middle_z - ring, 0), min(middle_z + ring + 1, tiling.tiles_z) if present else 0):
                for x in range(max(middle_x - ring, 0), min(middle_x + ring + 1, tiling.tiles_x)):
                    is_on_ring = max(abs(x - middle_x), abs(z - middle_z)) == ring and _gap(at, x, z) < reach
                    # A slot is free only once its drop has been applied. Until then, the pool is not truly full.
                    if is_on_ring and (free > 0 or not is_freeing) and not _will_be_loaded(arena, x, z):
                        listed = _add(address, capacity, count, x, z, True)
                        count, free = listed, free - (listed - count)
    return count


@kernel
def load_tile(arena: Arena, file: int, size: int) -> int:
    """Take in a tile's aligned file, and queue the command that loads it. Anything but `OK` has changed nothing."""
    (status, tile), lane, command = check_tile(arena, file, size), COMMANDS.entry(arena), Command()
    if status != Status.OK or lane.pending >= lane.capacity:
        return status or Status.FULL
    if not supply_tile(arena, tile, file, size):
        return Status.TILES_FULL
    command.kind, command.flag = CommandKind.TILE, 1
    command.subject, command.other = tile % TILING.read(arena)[0].tiles_x, tile // TILING.read(arena)[0].tiles_x
    if not _will_be_loaded(arena, command.subject, command.other):
        enqueue_command(arena, command)
    return Status.OK
