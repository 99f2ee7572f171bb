"""What the GPU swarm is sent, and what it records. They live in a vault of its own, so uploads are dirty ranges."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hecton.ai.navigation.grid import cell_of, chunk_index, to_voxels
from hecton.ai.navigation.state import INFO, ROOM, is_tiled
from hecton.ai.state import WORLD
from hecton.ai.swarm.fish import SHOAL_LOGS, SHOALS, SWARM, WATER, Shoal, Water
from hecton.ai.swarm.planning import plan_fish
from hecton.data.arena import Arena
from hecton.data.black_box import BLACK_BOX_ENTRIES, Fault
from hecton.data.buffers import Buffer, Per, Phase, Ring
from hecton.data.directory import Role
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U32, Float4, Record
from hecton.files import InputError
from hecton.kernel import Vec3, kernel
from hecton.kernel.references import Span

CHUNK_WORDS = 64
WINDOW = _ACROSS, _UP, _ALONG = 64, 32, 64
"""A tiled level's chunks go into a window of this many, which wraps round."""
_SHARED = Boundary.HOT | Boundary.GPU


class Frame(Record, boundaries=_SHARED):
    planes: Annotated[Span[Float4], 6]
    """The frustum's, facing inwards. Zeros let everything through."""
    water: Water
    number: U32
    """From 1."""
    tick: U32
    count: U32
    fish_radius_m: F32


class FrameNote(Record, boundaries=_SHARED | Boundary.FILE):
    """One frame in the black box, which the GPU writes."""

    frame: U32
    tick: U32
    count: U32
    moved: U32
    visible: U32
    dropped: U32
    """Fish that a full cell left out of the hash, summed over all frames."""
    dropped_high: U32
    """The upper half of that sum."""
    faults: Fault


_OWNED: dict[str, Any] = {"owner": "gpu_swarm", "writer": Phase.HOST, "role": Role.PRESENTATION}
FRAME: Buffer[Frame] = Buffer(90, "gpu_swarm.frame", Frame, capacity=1, **_OWNED)
ORDERS: Buffer[Shoal] = Buffer(91, "gpu_swarm.shoals", Shoal, capacity=Per("schools"), **_OWNED)
_MIRRORED = Per("level_chunks", CHUNK_WORDS) + Per("level_tiled", CHUNK_WORDS * _ACROSS * _UP * _ALONG)
TERRAIN: Buffer[int] = Buffer(92, "gpu_swarm.terrain", np.uint32, capacity=_MIRRORED, **_OWNED)
"""The level's room, in 32-bit words."""
NOTES: Ring[FrameNote] = Ring(93, "gpu_swarm.black_box", FrameNote, capacity=BLACK_BOX_ENTRIES, **_OWNED)
BUFFERS: tuple[Buffer[Any], ...] = (FRAME, ORDERS, TERRAIN, NOTES)


def frustum_planes(view_projection: ArrayLike | None) -> NDArray[np.float64]:
    """For a matrix that takes a column `(x, y, z, 1)` to wgpu's clip space (Gribb and Hartmann, 2001)."""
    if view_projection is None:
        return np.zeros((6, 4))
    matrix = np.asarray(view_projection, float)
    if matrix.shape != (4, 4) or not np.isfinite(matrix).all():
        raise InputError("the view-projection matrix must be 4 x 4 finite numbers")
    x, y, z, w = matrix
    planes = np.array([w + x, w - x, w + y, w - y, z, w - z])
    return np.asarray(planes / np.maximum(np.linalg.norm(planes[:, :3], axis=1, keepdims=True), 1e-12))


@kernel
def _mirror_chunk(own: Arena, world: Arena, chunk: int, source: int) -> bool:
    """`source` is its number in the world, or -1 where it is not loaded."""
    words, mirror, changed = ROOM.read(world), TERRAIN.write(own), 0
    for at in range(chunk * CHUNK_WORDS // 2, (chunk + 1) * CHUNK_WORDS // 2):
        word = words[at + (source - chunk) * CHUNK_WORDS // 2] if source >= 0 else 0
        low, high = word & 0xFFFFFFFF, (word >> 32) & 0xFFFFFFFF
        changed |= (mirror[2 * at] ^ low) | (mirror[2 * at + 1] ^ high)
        mirror[2 * at], mirror[2 * at + 1] = low, high
    return changed != 0


@kernel
def _mirror_near(own: Arena, world: Arena, centre: Vec3, reach_m: float, lo: int, hi: int) -> tuple[int, int]:
    info, corner = INFO.read(world)[0], Vec3(reach_m, reach_m, reach_m)
    low, high = cell_of(to_voxels(world, centre - corner)), cell_of(to_voxels(world, centre + corner))
    for y in range(max(0, low[1] >> 3), min(info.chunks_y, (high[1] >> 3) + 1)):
        for z in range(max(0, low[2] >> 3), min(info.chunks_z, (high[2] >> 3) + 1)):
            for x in range(max(0, low[0] >> 3), min(info.chunks_x, (high[0] >> 3) + 1)):
                chunk = (y * info.chunks_z + z) * info.chunks_x + x
                if is_tiled(world):
                    chunk = (y % _UP * _ALONG + z % _ALONG) * _ACROSS + x % _ACROSS
                if _mirror_chunk(own, world, chunk, chunk_index(world, x, y, z)):
                    lo, hi = min(lo, chunk), max(hi, chunk + 1)
    return lo, hi


@kernel
def stage_frame(own: Arena, world: Arena, seconds: float, capacity: int, planes: Any) -> tuple[int, int, int]:
    """Plan a frame and copy its inputs. Returns the groups that move, and the chunks where the level has changed."""
    frame, lo, hi = FRAME.write(own)[0], 1 << 32, 0
    groups, count = plan_fish(world, seconds, capacity), 0
    for number in range(len(SHOALS.read(world))):
        shoal = SHOALS.write(world)[number]
        ORDERS.write(own)[number], count = shoal, count + shoal.count
        if shoal.step_s > 0.0 and not SWARM.read(world)[0].open_water:
            lo, hi = _mirror_near(own, world, SHOAL_LOGS.read(world)[number].centre, 3.0 * shoal.spread_m + 4.0, lo, hi)
    for plane in range(6):
        for part in range(4):
            frame.planes[plane][part] = planes[plane, part]
    frame.water, frame.count = WATER.write(world)[0], count
    frame.number, frame.tick = frame.number + 1, WORLD.read(world)[0].tick
    return groups, lo, hi
