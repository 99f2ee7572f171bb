"""Connected regions of water: each chunk's patches, joined by union-find.

A move may cut no corner, so two voxels are connected exactly when a chain of shared faces joins them.
"""

from hecton.ai.navigation.gates import joined_near_by
from hecton.ai.navigation.grid import cell_of, chunk_index, pack, room_at, to_voxels
from hecton.ai.navigation.patches import (
    NEXT_PATCH,
    NEXT_WATER,
    PATCH,
    WATER,
    find_portal,
    holds,
    load_water,
    local_number,
    lowest,
    take_patch,
)
from hecton.ai.navigation.state import CHUNKS, INFO, LEAST_ROOM, REGIONS, is_tiled
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel

NO_WATER = -1
UNKNOWN = -2
"""The level is tiled, or edits have cut it into more patches than there is room to label. Searches then decide."""


@inline_kernel
def _next_chunk(arena: Arena, cx: int, cy: int, cz: int, axis: int) -> int:
    return chunk_index(arena, cx + (axis == 0), cy + (axis == 1), cz + (axis == 2))


@kernel
def survey_chunk(arena: Arena, cx: int, cy: int, cz: int) -> None:
    """Count one chunk's patches and find which neighbours it shares water with."""
    chunk = chunk_index(arena, cx, cy, cz)
    load_water(arena, WATER, chunk, 1)
    links = patches = 0
    for axis in range(3):
        load_water(arena, NEXT_WATER, _next_chunk(arena, cx, cy, cz, axis), 1)
        if find_portal(arena, WATER, NEXT_WATER, axis, 1):
            links |= 1 << axis
    while lowest(arena, WATER) >= 0:
        take_patch(arena, WATER, PATCH, lowest(arena, WATER))
        patches += 1
    record = CHUNKS.write(arena)[chunk]
    record.links, record.patches = links, patches


@inline_kernel
def _root(arena: Arena, patch: int) -> int:
    parents = REGIONS.write(arena)
    while parents[patch] != patch:
        parents[patch] = parents[parents[patch]]
        patch = parents[patch]
    return patch


@kernel
def _join(arena: Arena, a: int, b: int) -> None:
    root_a, root_b = _root(arena, a), _root(arena, b)
    REGIONS.write(arena)[max(root_a, root_b)] = min(root_a, root_b)


@kernel
def _join_patches(arena: Arena, chunk: int, other: int, axis: int) -> None:
    here, there = CHUNKS.read(arena)[chunk], CHUNKS.read(arena)[other]
    load_water(arena, WATER, chunk, 1)
    for mine in range(here.patches):
        take_patch(arena, WATER, PATCH, max(lowest(arena, WATER), 0))
        load_water(arena, NEXT_WATER, other, 1)
        for theirs in range(there.patches):
            take_patch(arena, NEXT_WATER, NEXT_PATCH, max(lowest(arena, NEXT_WATER), 0))
            if find_portal(arena, PATCH, NEXT_PATCH, axis, 1):
                _join(arena, here.first_patch + mine, there.first_patch + theirs)


@kernel
def label_regions(arena: Arena) -> None:
    """Label every patch with the lowest patch of its region, so that labels depend on the voxels alone."""
    info, chunks, labels = INFO.read(arena)[0], CHUNKS.write(arena), REGIONS.write(arena)
    total = 0
    for chunk in range(len(chunks)):
        chunks[chunk].first_patch = total
        total += chunks[chunk].patches
    for patch in range(len(labels)):
        labels[patch] = UNKNOWN if total > len(labels) else patch if patch < total else 0
    if total > len(labels):
        return
    for chunk in range(len(chunks)):
        for axis in range(3):
            if chunks[chunk].links >> axis & 1:
                other = chunk + (1 if axis == 0 else info.chunks_x * info.chunks_z if axis == 1 else info.chunks_x)
                if chunks[chunk].patches == 1 and chunks[other].patches == 1:
                    _join(arena, chunks[chunk].first_patch, chunks[other].first_patch)
                else:
                    _join_patches(arena, chunk, other, axis)
    for patch in range(total):
        labels[patch] = labels[labels[patch]]


@kernel
def region_at(arena: Arena, point: Vec3) -> int:
    """In voxel space: the label of the point's region, NO_WATER or UNKNOWN."""
    x, y, z = cell_of(point)
    chunk = chunk_index(arena, x >> 3, y >> 3, z >> 3)
    if chunk < 0:
        return NO_WATER
    if is_tiled(arena):
        return UNKNOWN if room_at(arena, x, y, z) else NO_WATER
    record, labels, voxel = CHUNKS.read(arena)[chunk], REGIONS.read(arena), local_number(x, y, z)
    patch = record.first_patch
    if LEAST_ROOM.read(arena)[chunk] == 0:
        load_water(arena, WATER, chunk, 1)
        if not holds(arena, WATER, voxel):
            return NO_WATER
        for _ in range(record.patches - 1):
            take_patch(arena, WATER, PATCH, max(lowest(arena, WATER), 0))
            if holds(arena, PATCH, voxel):
                break
            patch += 1
    return labels[patch] if patch < len(labels) else UNKNOWN


@kernel
def same_region(arena: Arena, a: Vec3, b: Vec3) -> bool:
    """Whether water joins the two points, however narrowly. In a tiled level, only a short way counts."""
    region = region_at(arena, to_voxels(arena, a))
    if is_tiled(arena) and region == region_at(arena, to_voxels(arena, b)) == UNKNOWN:
        return joined_near_by(arena, pack(*cell_of(to_voxels(arena, a))), pack(*cell_of(to_voxels(arena, b))))
    return region != NO_WATER and region == region_at(arena, to_voxels(arena, b))
