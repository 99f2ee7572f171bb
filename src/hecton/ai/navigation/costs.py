"""What it costs to swim somewhere: distance, raised by hazards and pressure, and changed by the current."""

from typing import NamedTuple

from hecton.ai.navigation.grid import cell_of, to_metres, to_voxels
from hecton.ai.navigation.state import HAZARD_CELLS, HAZARD_KEYS, HAZARDS, INFO, PLANNER, is_tiled
from hecton.ai.navigation.zones import current_at, pressure_at
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import floor_int, is_finite
from hecton.kernel.vector import ZERO, all_finite, dot, length

THREAT, LIGHT, NOISE = range(3)
LIVE, SEARCH_SNAPSHOT, FLOW_SNAPSHOT = range(3)
"""The copies of the hazard grid."""
MAX_AMOUNT = 1e6
FADE_STEPS = 30
_FADE = 0.87  # a half-life of five seconds
_FAINT = 0.01
_SAMPLE_VOXELS = 2.0


class Weights(NamedTuple):
    """How much a creature minds each thing. A metre costs 1, plus each weight times the amount there.

    `current` runs from 0 to 1. At 1, a very fast current halves the cost downstream and adds half upstream.
    """

    threat: float = 0.0
    light: float = 0.0
    noise: float = 0.0
    current: float = 0.0
    pressure: float = 0.0


@inline_kernel
def _cell_count(arena: Arena) -> int:
    """In each copy of the hazards."""
    return HAZARDS.entry(arena).capacity // 9


@inline_kernel
def _hazard_cell(arena: Arena, cx: int, cy: int, cz: int) -> tuple[int, int]:
    """The cell of a chunk that is in the level, and the chunk's number. In a tiled level, far chunks share cells."""
    info = INFO.read(arena)[0]
    number = (cy * info.chunks_z + cz) * info.chunks_x + cx
    if not is_tiled(arena):
        return number, number
    scatter = 2531 * (cx >> 5) + 4327 * (cy >> 3) + 6029 * (cz >> 5)
    return ((cy & 7) << 10 | (cz & 31) << 5 | cx & 31) + scatter & HAZARD_CELLS - 1, number


@kernel
def deposit(arena: Arena, channel: int, point: Vec3, radius: float, amount: float) -> bool:
    """Raise THREAT, LIGHT or NOISE to `amount` in every chunk that the sphere touches. False for a bad argument."""
    if not (0 <= channel <= NOISE and all_finite(point) and radius >= 0.0 and 0.0 <= amount <= MAX_AMOUNT):
        return False
    if not is_finite(radius):
        return False
    info, hazards = INFO.read(arena)[0], HAZARDS.write(arena)
    at, reach = to_voxels(arena, point) * 0.125, radius * info.voxels_per_m * 0.125
    x0, y0, z0 = cell_of(at - Vec3(reach, reach, reach))
    x1, y1, z1 = cell_of(at + Vec3(reach, reach, reach))
    for cy in range(max(y0, 0), min(y1 + 1, info.chunks_y)):
        for cz in range(max(z0, 0), min(z1 + 1, info.chunks_z)):
            for cx in range(max(x0, 0), min(x1 + 1, info.chunks_x)):
                off = at - Vec3(cx + 0.5, cy + 0.5, cz + 0.5)
                gap = Vec3(max(abs(off.x) - 0.5, 0.0), max(abs(off.y) - 0.5, 0.0), max(abs(off.z) - 0.5, 0.0))
                if dot(gap, gap) <= reach * reach:
                    cell, number = _hazard_cell(arena, cx, cy, cz)
                    if is_tiled(arena) and HAZARD_KEYS.read(arena)[cell] != number:
                        HAZARD_KEYS.write(arena)[cell] = number
                        hazards[3 * cell] = hazards[3 * cell + 1] = hazards[3 * cell + 2] = 0.0
                    if amount > hazards[3 * cell + channel]:
                        hazards[3 * cell + channel] = amount
    planner = PLANNER.write(arena)[0]
    planner.warm, planner.stale_snapshots = 1, -1
    return True


@kernel
def fade(arena: Arena) -> None:
    hazards, planner = HAZARDS.write(arena), PLANNER.write(arena)[0]
    warm = False
    for index in range(3 * _cell_count(arena)):
        faded = hazards[index] * _FADE
        hazards[index] = faded if faded > _FAINT else 0.0
        warm |= faded > _FAINT
    planner.warm, planner.stale_snapshots = warm, -1


@kernel
def take_snapshot(arena: Arena, copy: int) -> None:
    hazards, planner, count = HAZARDS.write(arena), PLANNER.write(arena)[0], 3 * _cell_count(arena)
    if planner.stale_snapshots >> copy & 1:
        planner.stale_snapshots &= ~(1 << copy)
        for index in range(count):
            hazards[copy * count + index] = hazards[index]
        keys = HAZARD_KEYS.write(arena)
        for cell in range(len(keys) // 3):
            keys[copy * HAZARD_CELLS + cell] = keys[cell]


@inline_kernel
def minds_anything(weights: Weights) -> bool:
    return weights.threat + weights.light + weights.noise + abs(weights.current) + weights.pressure > 0.0


@kernel
def terrain(arena: Arena, copy: int, point: Vec3, weights: Weights) -> tuple[float, Vec3]:
    """In voxel space: `(rate, drift)`, such that a step `d` that ends here costs `rate * (|d| - drift . d)`."""
    info, (cx, cy, cz) = INFO.read(arena)[0], cell_of(point * 0.125)
    within = 0 <= cx < info.chunks_x and 0 <= cy < info.chunks_y and 0 <= cz < info.chunks_z
    if not (within and minds_anything(weights)):
        return 1.0, ZERO
    cell, number = _hazard_cell(arena, cx, cy, cz)
    hazards, at, rate = HAZARDS.read(arena), 3 * (copy * _cell_count(arena) + cell), 1.0
    if not is_tiled(arena) or HAZARD_KEYS.read(arena)[copy * HAZARD_CELLS + cell] == number:
        rate = 1.0 + weights.threat * hazards[at] + weights.light * hazards[at + 1] + weights.noise * hazards[at + 2]
    place = to_metres(arena, point)
    velocity = current_at(arena, place)
    drift = velocity * (0.5 * weights.current / (1.0 + length(velocity)))
    return rate + weights.pressure * pressure_at(arena, place), drift


@kernel
def cheapest_rate(arena: Arena, weights: Weights) -> float:
    """No step anywhere costs less than its length times this."""
    speed = INFO.read(arena)[0].fastest_current
    return 1.0 - 0.5 * weights.current * speed / (1.0 + speed)


@kernel
def line_cost(arena: Arena, copy: int, a: Vec3, b: Vec3, weights: Weights) -> float:
    """In voxel space: the cost of swimming straight from `a` to `b`."""
    span = length(b - a)
    if not minds_anything(weights):
        return span
    samples = floor_int(span / _SAMPLE_VOXELS) + 1
    stride, cost = (b - a) / samples, 0.0
    for sample in range(samples):
        rate, drift = terrain(arena, copy, a + stride * (sample + 0.5), weights)
        cost += rate * (span / samples - dot(drift, stride))
    return cost
