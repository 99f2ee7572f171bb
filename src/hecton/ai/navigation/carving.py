"""Drawing an edit, a box or a capsule, into the rock. It takes every voxel that it overlaps."""

from hecton.ai.navigation.grid import cell_of
from hecton.ai.navigation.rebuild import Box, box_layer, chunks_around, chunks_of_tile, overlap, rock_index, whole_level
from hecton.ai.navigation.state import APRON_CHUNKS, ROCK, Edit
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import dot

BOX = -1.0
"""The radius of an edit that is a box."""
_CHUNK_REACH, _VOXEL_REACH = 7.0, 0.87
"""From the centre to a corner."""


@kernel
def box_round(first: Vec3, last: Vec3, radius: float) -> Box:
    reach = Vec3(1.0, 1.0, 1.0) * max(radius, 0.0)
    low = Vec3(min(first.x, last.x), min(first.y, last.y), min(first.z, last.z))
    return cell_of(low - reach), cell_of(first + last - low + reach)


@inline_kernel
def _from_axis(edit: Edit, point: Vec3) -> Vec3:
    run, off = edit.last - edit.first, point - edit.first
    return off - run * saturate(dot(off, run) / max(dot(run, run), 1e-12))


@kernel
def _capsule_layer(edit: Edit, cx: int, y: int, cz: int) -> int:
    word = 0
    for bit in range(64):
        off = _from_axis(edit, Vec3(8 * cx + (bit & 7) + 0.5, y + 0.5, 8 * cz + (bit >> 3) + 0.5))
        gap = Vec3(max(abs(off.x) - 0.5, 0.0), max(abs(off.y) - 0.5, 0.0), max(abs(off.z) - 0.5, 0.0))
        word |= int(dot(gap, gap) < edit.radius * edit.radius) << bit
    return word


@kernel
def carve(arena: Arena, tile: int, edit: Edit) -> bool:
    """Draw it into one loaded tile and its apron. Returns whether any voxel changed."""
    box, rock, changed = box_round(edit.first, edit.last, edit.radius), ROCK.write(arena), 0
    first, last = overlap(chunks_around(arena, box, 0), chunks_of_tile(arena, tile, APRON_CHUNKS))
    box = overlap(box, whole_level(arena))
    for cy in range(first[1], last[1] + 1):
        for cz in range(first[2], last[2] + 1):
            for cx in range(first[0], last[0] + 1):
                off = _from_axis(edit, Vec3(8.0 * cx + 4.0, 8.0 * cy + 4.0, 8.0 * cz + 4.0))
                outer, inner = edit.radius + _CHUNK_REACH + _VOXEL_REACH, max(edit.radius - _CHUNK_REACH, 0.0)
                if edit.radius != BOX and dot(off, off) > outer * outer:
                    continue
                at = rock_index(arena, tile, cx, cy, cz)
                for layer in range(8):
                    flips = box_layer(box, cx, 8 * cy + layer, cz) & (
                        ~rock[at + layer] if edit.solid else rock[at + layer]
                    )
                    if flips and edit.radius != BOX and dot(off, off) >= inner * inner:
                        flips &= _capsule_layer(edit, cx, 8 * cy + layer, cz)
                    rock[at + layer] ^= flips
                    changed |= flips
    return changed != 0
