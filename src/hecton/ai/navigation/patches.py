"""Flood fill within one chunk, 64 voxels at a time. A mask is eight words of `MASKS`, named by its first."""

from hecton.ai.navigation.grid import roomy_layer
from hecton.ai.navigation.state import MASKS
from hecton.data.arena import Arena
from hecton.kernel import inline_kernel, kernel
from hecton.kernel.bits import shift_right, trailing_zeros

WATER, PATCH, NEXT_WATER, NEXT_PATCH, PORTAL = 0, 8, 16, 24, 32
LOW_X = 0x0101010101010101
HIGH_X = ~0x7F7F7F7F7F7F7F7F


@inline_kernel
def load_water(arena: Arena, mask: int, chunk: int, need: int) -> None:
    masks = MASKS.write(arena)
    for layer in range(8):
        masks[mask + layer] = roomy_layer(arena, chunk, layer, need)


@kernel
def lowest(arena: Arena, mask: int) -> int:
    """The mask's first voxel, numbered `64 y + 8 z + x`, or -1 if it is empty."""
    masks = MASKS.read(arena)
    for layer in range(8):
        if masks[mask + layer] != 0:
            return layer * 64 + trailing_zeros(masks[mask + layer])
    return -1


@inline_kernel
def local_number(x: int, y: int, z: int) -> int:
    return (y & 7) * 64 + (z & 7) * 8 + (x & 7)


@inline_kernel
def holds(arena: Arena, mask: int, voxel: int) -> bool:
    return MASKS.read(arena)[mask + (voxel >> 6)] >> (voxel & 63) & 1 != 0


@kernel
def take_patch(arena: Arena, water: int, patch: int, seed: int) -> None:
    """Move the voxels that are joined to `seed` out of the mask `water`, into the mask `patch`."""
    masks = MASKS.write(arena)
    whole = -1
    for layer in range(8):
        whole &= masks[water + layer]
    for layer in range(8):
        masks[patch + layer] = -1 if whole == -1 else 0
    masks[patch + (seed >> 6)] |= 1 << (seed & 63)
    growing = whole != -1
    while growing:
        growing = False
        for turn in range(15):
            layer = turn if turn < 8 else 14 - turn
            allowed, before = masks[water + layer], masks[patch + layer]
            word = (before | masks[patch + max(layer - 1, 0)] | masks[patch + min(layer + 1, 7)]) & allowed
            last = 0
            while word != last and word != allowed:
                last = word
                word |= (word << 1) & ~LOW_X | shift_right(word, 1) & ~HIGH_X | word << 8 | shift_right(word, 8)
                word &= allowed
            growing |= word != before
            masks[patch + layer] = word
    for layer in range(8):
        masks[water + layer] &= ~masks[patch + layer]


@kernel
def find_portal(arena: Arena, here: int, there: int, axis: int, sign: int) -> bool:
    """Set `PORTAL` to the voxels of the next chunk's mask `there` that share a face with the mask `here`."""
    masks = MASKS.write(arena)
    any_voxel = 0
    for layer in range(8):
        word = masks[here + layer]
        if axis == 0:
            word = shift_right(word, 7) & LOW_X if sign > 0 else (word & LOW_X) << 7
        elif axis == 2:
            word = shift_right(word, 56) if sign > 0 else word << 56
        else:
            word = masks[here + 7 - layer] if layer == (0 if sign > 0 else 7) else 0
        masks[PORTAL + layer] = word & masks[there + layer]
        any_voxel |= masks[PORTAL + layer]
    return any_voxel != 0
