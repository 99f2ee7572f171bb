"""Keeping single fish in the water, by the room round each voxel. They never touch anything."""

from hecton.ai.navigation.grid import cell_of, chunk_index, room_at
from hecton.ai.navigation.state import LEAST_ROOM, MAX_ROOM
from hecton.ai.swarm.fish import WATER, Fish, FishFlags, Shoal
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import power
from hecton.kernel.random import direction, mix, uniform
from hecton.kernel.vector import ZERO, dot, length, unit

LOOK_AHEAD_S = 0.8
WARY_ROOM = 2
"""A fish turns when it has, or soon will have, less room than this, in voxels."""
TURN = 10.0
"""How fast it sheds its speed towards rock, per second."""
SHY_M_S2 = 2.5
SURFACE_GAP_M = 0.1
PLACING_TRIES = 8


@inline_kernel
def _room(arena: Arena, point: Vec3) -> int:
    water = WATER.read(arena)[0]
    x, y, z = cell_of((point - water.corner) * water.voxels_per_m)
    return room_at(arena, x, y, z)


@kernel
def _is_reachable(arena: Arena, start: Vec3, end: Vec3) -> bool:
    water = WATER.read(arena)[0]
    if water.voxels_per_m == 0.0:
        return True
    voxels, gone = length(end - start) * water.voxels_per_m, 0.0
    while gone < voxels:
        room = _room(arena, start + (end - start) * (gone / voxels))
        if room == 0:
            return False
        gone += max(0.5, room - 1.0)
    return _room(arena, end) > 0


@kernel
def place_fish(arena: Arena, shoal: Shoal, fish: Fish) -> None:
    """Somewhere in its school that can be seen from the middle, swimming with the rest."""
    key, top = mix(shoal.key, fish.id), WATER.read(arena)[0].surface_y - SURFACE_GAP_M
    fish.velocity = shoal.velocity + direction(mix(key, -1)) * 0.2
    for attempt in range(PLACING_TRIES):
        reach = shoal.spread_m * power(uniform(mix(key, 2 * attempt)) + 1e-9, 1.0 / 3.0) / (1 + max(0, attempt - 3))
        offset = direction(mix(key, 2 * attempt + 1)) * reach
        fish.position = shoal.centre + Vec3(offset.x, offset.y / shoal.squash, offset.z)
        if fish.position.y <= top and _is_reachable(arena, shoal.centre, fish.position):
            return
    fish.position = Vec3(shoal.centre.x, min(shoal.centre.y, top), shoal.centre.z)


@inline_kernel
def is_in_the_open(arena: Arena, point: Vec3, reach_m: float) -> bool:
    """A quick test that no rock is within `reach_m`, with room to spare."""
    water = WATER.read(arena)[0]
    x, y, z = cell_of((point - water.corner) * water.voxels_per_m)
    chunk, need = chunk_index(arena, x >> 3, y >> 3, z >> 3), reach_m * water.voxels_per_m + WARY_ROOM + 1.0
    return (
        chunk >= 0 and need <= MAX_ROOM and (LEAST_ROOM.read(arena)[chunk] >= need or room_at(arena, x, y, z) >= need)
    )


@kernel
def avoid_rock(arena: Arena, shoal: Shoal, fish: Fish, before: Vec3) -> None:
    """Turn a fish that is heading for rock, and take back a step that ended in it."""
    water = WATER.read(arena)[0]
    if _room(arena, fish.position) == 0:
        if _room(arena, before) == 0:  # a door has shut on it, or the level has changed
            place_fish(arena, shoal, fish)
            return
        after = fish.position
        fish.position = Vec3(after.x, before.y, after.z)
        if _room(arena, fish.position) == 0:
            fish.position = Vec3(before.x, after.y, after.z)
        if _room(arena, fish.position) == 0:
            fish.position = Vec3(after.x, after.y, before.z)
        if _room(arena, fish.position) == 0:
            fish.position = before
    if min(_room(arena, fish.position), _room(arena, fish.position + fish.velocity * LOOK_AHEAD_S)) < WARY_ROOM:
        x, y, z = cell_of((fish.position - water.corner) * water.voxels_per_m)
        away = unit(
            Vec3(
                room_at(arena, x + 1, y, z) - room_at(arena, x - 1, y, z),
                room_at(arena, x, y + 1, z) - room_at(arena, x, y - 1, z),
                room_at(arena, x, y, z + 1) - room_at(arena, x, y, z - 1),
            )
        )
        if dot(away, away) == 0.0:
            away = ZERO - unit(fish.velocity)
        fish.velocity += away * ((SHY_M_S2 + TURN * max(0.0, -dot(fish.velocity, away))) * shoal.step_s)
        fish.state |= FishFlags.AVOIDING
