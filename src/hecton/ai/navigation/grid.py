"""Voxel space, and the room around each voxel."""

from hecton.ai.navigation.state import INFO, LEAST_ROOM, MAX_ROOM, PAGES, ROOM, TILING, is_tiled
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import floor_int

Cell = tuple[int, int, int]

TOUCH = 1e-6
"""In voxels. A body may exactly fill a gap, and even a point is too wide for the crack between two voxels' edges."""
_FITS_NOWHERE = 1e6
_FIELD = (1 << 20) - 1


@inline_kernel
def to_voxels(arena: Arena, point: Vec3) -> Vec3:
    info = INFO.read(arena)[0]
    return (point - info.origin) * info.voxels_per_m


@inline_kernel
def to_metres(arena: Arena, point: Vec3) -> Vec3:
    info = INFO.read(arena)[0]
    return info.origin + point * info.voxel_m


@inline_kernel
def half_width(arena: Arena, radius: float) -> float:
    """Half the side, in voxels, of the cube around a sphere of `radius` metres."""
    half = radius * INFO.read(arena)[0].voxels_per_m - TOUCH
    return TOUCH if half <= TOUCH else half if half < _FITS_NOWHERE else _FITS_NOWHERE


@inline_kernel
def room_needed(half: float) -> int:
    """The least room of a voxel on whose centre the body fits."""
    return floor_int(half + 1.5)


@inline_kernel
def along(vector: Vec3, axis: int) -> float:
    return vector.x if axis == 0 else vector.y if axis == 1 else vector.z


@inline_kernel
def cell_of(point: Vec3) -> Cell:
    return floor_int(point.x), floor_int(point.y), floor_int(point.z)


@inline_kernel
def pack(x: int, y: int, z: int) -> int:
    return x + (y << 20) + (z << 40)


@inline_kernel
def unpack(cell: int) -> Cell:
    return cell & _FIELD, (cell >> 20) & _FIELD, cell >> 40


@inline_kernel
def centre(cell: int) -> Vec3:
    x, y, z = unpack(cell)
    return Vec3(x + 0.5, y + 0.5, z + 0.5)


@inline_kernel
def chunk_index(arena: Arena, cx: int, cy: int, cz: int) -> int:
    """The chunk's number, or -1 outside the level and in a tile that is not loaded."""
    info = INFO.read(arena)[0]
    if cx < 0 or cy < 0 or cz < 0 or cx >= info.chunks_x or cy >= info.chunks_y or cz >= info.chunks_z:
        return -1
    if not is_tiled(arena):
        return (cy * info.chunks_z + cz) * info.chunks_x + cx
    tiling = TILING.read(arena)[0]
    shift, last = tiling.shift, tiling.chunks - 1
    page = PAGES.read(arena)[(cz >> shift) * tiling.tiles_x + (cx >> shift)]
    return -1 if page == 0 else ((((page - 1) * info.chunks_y + cy << shift) + (cz & last)) << shift) + (cx & last)


@inline_kernel
def is_missing(arena: Arena, tx: int, tz: int) -> bool:
    """Whether the level has such a tile, and it is not loaded."""
    tiling = TILING.read(arena)[0]
    within = 0 <= tx < tiling.tiles_x and 0 <= tz < tiling.tiles_z
    return within and PAGES.read(arena)[tz * tiling.tiles_x + tx] == 0


@inline_kernel
def is_known(arena: Arena, x: int, z: int) -> bool:
    """Whether the voxels of that column can be read."""
    shift = TILING.read(arena)[0].shift + 3
    return not is_missing(arena, x >> shift, z >> shift)


@kernel
def is_loaded(arena: Arena, point: Vec3) -> bool:
    """Whether the level is known at a point in metres. All of a dense level is."""
    x, _, z = cell_of(to_voxels(arena, point))
    return is_known(arena, x, z)


@kernel
def known_reach(arena: Arena, at: Vec3) -> float:
    """In voxels: how far it is, along the axes, to a tile that is not loaded. Room does not know of those."""
    shift, reach = TILING.read(arena)[0].shift + 3, MAX_ROOM + 1.0
    (x0, _, z0), (x1, _, z1) = cell_of(at - Vec3(reach, 0.0, reach)), cell_of(at + Vec3(reach, 0.0, reach))
    for tz in range(z0 >> shift, (z1 >> shift) + 1):
        for tx in range(x0 >> shift, (x1 >> shift) + 1):
            if is_missing(arena, tx, tz):
                off_x, off_z = (
                    max((tx << shift) - at.x, at.x - (tx + 1 << shift)),
                    max((tz << shift) - at.z, at.z - (tz + 1 << shift)),
                )
                reach = min(reach, max(off_x, off_z, 0.0))
    return reach


@inline_kernel
def chunk_of(arena: Arena, point: Vec3) -> int:
    x, y, z = cell_of(point)
    return chunk_index(arena, x >> 3, y >> 3, z >> 3)


@inline_kernel
def room_at(arena: Arena, x: int, y: int, z: int) -> int:
    chunk = chunk_index(arena, x >> 3, y >> 3, z >> 3)
    if chunk < 0:
        return 0
    digits, at, bit = ROOM.read(arena), chunk * 32 + (y & 7) * 4, (z & 7) * 8 + (x & 7)
    low = (digits[at] >> bit & 1) | (digits[at + 1] >> bit & 1) << 1
    return low | (digits[at + 2] >> bit & 1) << 2 | (digits[at + 3] >> bit & 1) << 3


@inline_kernel
def roomy_layer(arena: Arena, chunk: int, layer: int, need: int) -> int:
    """The voxels of one layer whose room is `need` or more. Chunk -1 has none."""
    if chunk < 0 or need > MAX_ROOM:
        return 0
    if LEAST_ROOM.read(arena)[chunk] >= need:
        return -1
    digits, at = ROOM.read(arena), chunk * 32 + layer * 4
    enough = -1
    for digit in range(4):
        enough = enough & digits[at + digit] if need >> digit & 1 else enough | digits[at + digit]
    return enough


@kernel
def inside(arena: Arena, point: Vec3) -> bool:
    """Whether the point is within the level's box. NaN is not."""
    info, at = INFO.read(arena)[0], to_voxels(arena, point)
    return 0.0 <= at.x < info.size_x and 0.0 <= at.y < info.size_y and 0.0 <= at.z < info.size_z


@kernel
def clearance(arena: Arena, point: Vec3) -> float:
    """A radius in metres that is sure to fit at the point: 0 in rock, and never more than 14.5 voxels."""
    at = to_voxels(arena, point)
    x, y, z = cell_of(at)
    room = room_at(arena, x, y, z)
    if room == 0:
        return 0.0
    off_centre = max(abs(at.x - x - 0.5), abs(at.y - y - 0.5), abs(at.z - z - 0.5))
    free = room - 0.5 - off_centre
    return (min(free, known_reach(arena, at)) if is_tiled(arena) else free) * INFO.read(arena)[0].voxel_m
