"""Keeping a tiled level's gates true after edits. An edit only marks blocks, and each tick surveys one again."""

from hecton.ai.navigation.gates import SURVEYED, block_of, first_mended, survey_block
from hecton.ai.navigation.grid import Cell, is_known, pack
from hecton.ai.navigation.rebuild import Box, chunks_around, chunks_of_tile
from hecton.ai.navigation.state import (
    BLOCK,
    BLOCK_STATES,
    CLOSED_OFF,
    LOADED,
    MAX_ROOM,
    MENDED,
    MENDED_GATES,
    STALE,
    TILE_STATES,
    TILING,
    TO_MEND,
    TOUCHED,
    WINDOW,
)
from hecton.data.arena import Arena
from hecton.kernel import kernel


@kernel
def mark_blocks(arena: Arena, box: Box, blocks: bool) -> None:
    """Note that these voxels have changed, which `blocks` if rock was added."""
    tiling, states = TILING.write(arena)[0], BLOCK_STATES.write(arena)
    for margin in (MAX_ROOM - 1, MAX_ROOM):  # room changes within the first, and a gate looks one voxel further
        (x0, y0, z0), (x1, y1, z1) = chunks_around(arena, box, margin)
        for bz in range(z0 >> 2, (z1 >> 2) + 1):
            for bx in range(x0 >> 2, (x1 >> 2) + 1):
                TILE_STATES.write(arena)[(4 * bz >> tiling.shift) * tiling.tiles_x + (4 * bx >> tiling.shift)] |= (
                    TO_MEND
                )
                for by in range(y0 >> 2, (y1 >> 2) + 1):
                    marks = STALE if margin == MAX_ROOM else TOUCHED | CLOSED_OFF * blocks
                    states[(by * tiling.blocks_z + bz) * tiling.blocks_x + bx] |= marks
    tiling.mending = 1


@kernel
def _mend(arena: Arena, corner: Cell) -> None:
    """If there is no room for its new gates it keeps the old, which can mislead a long route but no move."""
    block, mended, entry = block_of(arena, pack(*corner)), MENDED_GATES.write(arena), MENDED_GATES.entry(arena)
    count, first, end = survey_block(arena, corner), first_mended(arena, block), first_mended(arena, block + 1)
    grown, states = count - (end - first), BLOCK_STATES.write(arena)
    states[block] &= TOUCHED | MENDED
    if entry.count + grown > entry.capacity:
        return
    for step in range(entry.count - end if grown else 0):
        index = end + step if grown < 0 else entry.count - 1 - step
        mended[index + grown] = mended[index]
    for index in range(entry.count + grown, entry.count):
        mended[index] = 0
    for index in range(count):
        mended[first + index] = block << 32 | WINDOW.read(arena)[SURVEYED + index]
    entry.count += grown
    states[block] |= MENDED


@kernel
def mend_one(arena: Arena) -> bool:
    """Survey one stale block that is loaded, with its neighbours. False if there is none."""
    tiles = TILE_STATES.write(arena)
    for tile in range(len(tiles)):
        if tiles[tile] != LOADED | TO_MEND:
            continue
        ((x0, _, z0), (x1, y1, z1)), waiting = chunks_of_tile(arena, tile, 0), False
        for bz in range(z0 >> 2, (z1 >> 2) + 1):
            for bx in range(x0 >> 2, (x1 >> 2) + 1):
                x, z = BLOCK * bx, BLOCK * bz
                known = is_known(arena, x - 1, z) and is_known(arena, x + BLOCK, z) and is_known(arena, x, z)
                known = known and is_known(arena, x, z - 1) and is_known(arena, x, z + BLOCK)
                for by in range((y1 >> 2) + 1):
                    if BLOCK_STATES.read(arena)[block_of(arena, pack(x, BLOCK * by, z))] & STALE:
                        if known:
                            _mend(arena, (x, BLOCK * by, z))
                            return True
                        waiting = True
        tiles[tile] = LOADED | TO_MEND * waiting
    TILING.write(arena)[0].mending = 0
    return False
