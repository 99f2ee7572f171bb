"""A coarse hash of living creatures, so that each finds a bounded number of others at a cost that stays flat."""

from typing import Annotated

import numpy as np

from hecton.ai.cognition.creatures import creature_end, position_of
from hecton.ai.director.state import is_awake
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.records import U32, Record
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import floor_int
from hecton.kernel.references import Span

CELL_M = 40.0
NEIGHBOUR_M = CELL_M / 2
PER_CELL = 3
REBUILD_TICKS = 15


class Nearby(Record):
    indices: Annotated[Span[U32], 8 * PER_CELL]
    """Of creatures."""
    count: U32
    """How many are in use."""
    _pad0: U32


CELLS: Buffer[int] = Buffer(
    26,
    "cognition.cells",
    np.uint32,
    capacity=Per("creatures", 2 * PER_CELL, 61 * PER_CELL),
    owner="cognition",
    writer=Phase.COGNITION,
    readers=(Phase.SCHOOLS,),
)
"""`PER_CELL` entries a bucket, each a creature's index plus one, or 0."""


@inline_kernel
def bucket_of(buckets: int, x: int, y: int, z: int) -> int:
    spread = ((x & 0xFFFF) * 73856093 ^ (y & 0xFFFF) * 19349663 ^ (z & 0xFFFF) * 83492791) * 40503 >> 8 & 0xFFFFFFFF
    return spread * buckets >> 32


@kernel
def _bucket(arena: Arena, x: int, y: int, z: int) -> int:
    return bucket_of(len(CELLS.read(arena)) // PER_CELL, x, y, z) * PER_CELL


@kernel
def rebuild_cells(arena: Arena, turn: int) -> None:
    """A full bucket drops the rest. Who goes first rotates with `turn`, so nobody stays unseen."""
    cells = CELLS.write(arena)
    for entry in range(len(cells)):
        cells[entry] = 0
    count = creature_end(arena)
    first = turn * 7919 % max(count, 1)
    for step in range(count):
        index = first + step if first + step < count else first + step - count
        if is_awake(arena, index):
            cell = position_of(arena, index) * (1.0 / CELL_M)
            start = _bucket(arena, floor_int(cell.x), floor_int(cell.y), floor_int(cell.z))
            for entry in range(start, start + PER_CELL):
                if cells[entry] == 0:
                    cells[entry] = index + 1
                    break


@kernel
def gather(arena: Arena, point: Vec3, nearby: Nearby) -> None:
    """Creatures in the eight cells round `point`, which cover `NEIGHBOUR_M`. Some may be further, or gone."""
    cells = CELLS.read(arena)
    low = point * (1.0 / CELL_M)
    x, y, z = floor_int(low.x - 0.5), floor_int(low.y - 0.5), floor_int(low.z - 0.5)
    for corner in range(8):
        start = _bucket(arena, x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2))
        for entry in range(start, start + PER_CELL):
            if cells[entry] == 0:
                break
            nearby.indices[nearby.count] = int(cells[entry]) - 1
            nearby.count += 1
