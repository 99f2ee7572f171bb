"""Flocking (Reynolds, 1987), eight fish at a time. `flock.wgsl` is the same law for the GPU.

The lanes are eight fish that lie side by side in the hash, and each candidate neighbour is put to all of them at once.
"""

from typing import Annotated

from hecton.ai.swarm.cells import cells_of, table_of
from hecton.ai.swarm.fish import (
    ALARM_SHIFT,
    CELL_CAPACITY,
    FISH,
    FULL_ALARM,
    MOST_NEIGHBOURS,
    NEIGHBOURS_SHIFT,
    SHOALS,
    SORTED,
    STARTS,
    WATER,
    FishFlags,
    Shoal,
    school_bits,
)
from hecton.ai.swarm.terrain import LOOK_AHEAD_S, SURFACE_GAP_M, avoid_rock, is_in_the_open, place_fish
from hecton.data.arena import Arena
from hecton.data.records import U32, Record
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import trailing_zeros
from hecton.kernel.references import Span
from hecton.kernel.simd import (
    LANES,
    Floats,
    Ints,
    Mask,
    Vectors,
    append_lanes,
    dot_lanes,
    lane_bits,
    lane_numbers,
    load_columns,
    lowest,
    maximum,
    minimum,
    select,
    square_root,
    store_columns,
)
from hecton.kernel.vector import ZERO, dot, length

SEPARATION = 0.6
"""Fish repel each other inside this share of the squared radius, and attract beyond it."""
SOFTNESS = 0.01
SOCIAL_M_S2 = 5.0
ALIGNMENT = 2.5
"""Per second."""
HOLD_M_S2 = 3.0
DRAW_OUT = 0.12
"""Per second: how fast the leaders of a travelling school pull ahead, and its flanks close in."""
WHIM_M_S2 = 0.5
FLEE_M_S2 = 22.0
DART_M_S = 3.5
SLOWEST_M_S = 0.2
CALM_S = 2.0
ALARM_PASSED = 0.92
"""The share of a neighbour's alarm that a fish takes on, so that a wave dies out."""
ALARM_UPTAKE = 25.0
"""Per second."""

_WIDEST_RUN = 10
_FAR = 1e15
_ONE = 1 << 16


class _Candidates(Record):
    indices: Annotated[Span[U32], 9 * (_WIDEST_RUN + 5) * CELL_CAPACITY + LANES]


@inline_kernel
def _corner(in_run: Mask, position: Vectors) -> Vec3:
    x, y, z = select(in_run, position.x, _FAR), select(in_run, position.y, _FAR), select(in_run, position.z, _FAR)
    return Vec3(lowest(x), lowest(y), lowest(z))


@inline_kernel
def _list_candidates(
    arena: Arena, shoal: Shoal, table: int, cell: int, width: int, low: Vectors, high: Vectors, listed: Span[int]
) -> int:
    """The fish in the nine rows round a run of cells that are within reach of the box from `low` to `high`."""
    fish, starts, cells, count = SORTED.read(arena), STARTS.read(arena), shoal.cells, 0
    reach, row_step, layer_step = Floats(shoal.radius_m * shoal.radius_m), shoal.row, shoal.layer
    for layer in range(-1, 2):
        for row in range(-1, 2):
            first_cell = (cell - 2 + row * row_step + layer * layer_step) & (cells - 1)
            end_cell = first_cell + width + 5
            while end_cell > 0:  # twice, where the row wraps round the table
                index, end = int(starts[table + first_cell]), int(starts[table + min(end_cell, cells)])
                while index < end:
                    other = load_columns(fish, index)[0]
                    below, above = low - other, other - high
                    x, y = maximum(maximum(below.x, above.x), 0.0), maximum(maximum(below.y, above.y), 0.0)
                    gap = Vectors(x, y, maximum(maximum(below.z, above.z), 0.0))
                    near = (dot_lanes(gap, gap) < reach) & (lane_numbers() < end - index)
                    count, index = append_lanes(listed, count, index, near), index + LANES
                first_cell, end_cell = 0, end_cell - cells
    return count


@inline_kernel
def _sense(
    arena: Arena, shoal: Shoal, number: int, first: int, lanes: int, position: Vectors, listed: Span[int]
) -> tuple[Vectors, Vectors, Floats, Ints, Ints]:
    """Sums over the neighbours: pull, velocity and weight; then their number and their greatest state."""
    fish, cells, reach = SORTED.read(arena), cells_of(shoal, position), Floats(shoal.radius_m * shoal.radius_m)
    apart, soft = reach * SEPARATION, reach * SOFTNESS
    pull, heading, weights, seen, loudest = Vectors(ZERO), Vectors(ZERO), Floats(0.0), Ints(0), Ints(0)
    waiting = lane_numbers() < lanes
    while lane_bits(waiting):
        # Lanes that are close in the hash share one pass. The others are moved out of its reach.
        cell = cells[trailing_zeros(lane_bits(waiting))]
        in_run = waiting & (cells > cell - 1) & (cells < cell + _WIDEST_RUN + 1)
        waiting, width = waiting ^ in_run, -int(lowest(Floats(select(in_run, cell - cells, 0))))
        low, high = Vectors(_corner(in_run, position)), Vectors(-_corner(in_run, position * -1.0))
        candidates = _list_candidates(arena, shoal, table_of(shoal, number), cell, width, low, high, listed)
        here = Vectors(select(in_run, position.x, _FAR), position.y, position.z)
        stride = max(_ONE, candidates * _ONE // shoal.samples)
        at = (((shoal.key + first * 40503) & (_ONE - 1)) * stride) >> 16
        while at < candidates * _ONE:
            other = fish[listed[at >> 16]]
            offset = Vectors(other.position) - here
            square = dot_lanes(offset, offset)
            weight, near = maximum(reach - square, 0.0), square < reach
            pull += offset * (weight * (1.0 - apart / (square + soft)))
            heading += Vectors(other.velocity) * weight
            weights += weight
            seen = select(near, seen + 1, seen)
            loudest = select(near, maximum(loudest, other.state), loudest)
            at += stride
    return pull, heading, weights, seen, loudest


@inline_kernel
def _whim(shoal: Shoal, ids: Ints) -> Vectors:
    bits = (ids + shoal.whim) * 0x2C1B3C6D
    bits = (bits ^ (bits >> 15)) * 0x297A2D39
    bits = bits ^ (bits >> 15)
    thirds = Vectors(Floats(bits & 1023), Floats((bits >> 10) & 1023), Floats((bits >> 20) & 1023))
    return Vectors(thirds.x - 511.5, (thirds.y - 511.5) * 0.4, thirds.z - 511.5) * (1.0 / 511.5)


@inline_kernel
def _keep_formation(shoal: Shoal, position: Vectors, velocity: Vectors) -> Vectors:
    """Travel, mill and widen with the school, and turn back at its edge."""
    offset, spread = position - shoal.centre, shoal.spread_m
    inverse = 1.0 / square_root(offset.x * offset.x + offset.z * offset.z + 0.04 * spread * spread)
    milling, hollow = inverse * shoal.swirl_m_s, maximum(inverse * (shoal.hollow * spread) - 1.0, 0.0) * inverse
    x, z, warp = offset.x, offset.z, shoal.warp
    strain = Vectors(x * warp[0] + z * warp[1], Floats(0.0), x * warp[1] - z * warp[0])
    flow = Vectors(z, Floats(0.0), 0.0 - x) * milling + offset * shoal.growth + shoal.velocity - strain * DRAW_OUT
    inward = Vectors(x, Floats(0.0), z) * (milling * milling - hollow * (2.0 * HOLD_M_S2))
    bend = (2.0 * x * z * warp[2] + (x * x - z * z) * warp[3]) * (0.5 / spread)
    shaped = Vectors(x + strain.x, offset.y * shoal.squash + bend, z + strain.z)
    out_m = square_root(dot_lanes(shaped, shaped) + 1e-6)
    hold = minimum(maximum(out_m * (3.0 / spread) - 2.6, 0.0), 1.0) * HOLD_M_S2
    return (flow - velocity) * shoal.follow - inward - shaped * (hold / out_m)


@inline_kernel
def _flee(shoal: Shoal, position: Vectors) -> tuple[Vectors, Floats]:
    push, fright = Vectors(ZERO), Floats(0.0)
    for index in range(shoal.threat_count):
        threat = shoal.threats[index]
        away = position - threat.position
        along = dot_lanes(away, Vectors(threat.sweep)) * (1.0 / (dot(threat.sweep, threat.sweep) + 1e-6))
        away = away - Vectors(threat.sweep) * minimum(maximum(along, 0.0), 1.0)
        apart = square_root(dot_lanes(away, away) + 1e-6)
        felt = minimum(maximum(1.0 - (apart - threat.core_m) * (1.0 / threat.range_m), 0.0), 1.0) * threat.strength
        push += away * (felt * FLEE_M_S2 / apart)
        fright = maximum(fright, minimum(felt * 3.0, threat.fright))
    return push, fright


@inline_kernel
def _out_of_cores(shoal: Shoal, position: Vectors) -> Vectors:
    for index in range(shoal.threat_count):
        threat = shoal.threats[index]
        if threat.core_m > 0.0:
            away = position - threat.position
            position += away * maximum(threat.core_m / square_root(dot_lanes(away, away) + 1e-6) - 1.0, 0.0)
    return position


@inline_kernel
def _swim(arena: Arena, shoal: Shoal, number: int, first: int, lanes: int, listed: Span[int]) -> int:
    """Returns a bit for each lane whose fish has not lost its school."""
    position, state, velocity, ids = load_columns(SORTED.read(arena), first)
    pull, heading, weights, seen, loudest = _sense(arena, shoal, number, first, lanes, position, listed)
    step_s, top_y = shoal.step_s, WATER.read(arena)[0].surface_y - SURFACE_GAP_M
    push, fright = _flee(shoal, position)

    alarm = Floats(state >> ALARM_SHIFT & FULL_ALARM) * (1.0 / FULL_ALARM)
    heard = Floats(loudest >> ALARM_SHIFT & FULL_ALARM) * (ALARM_PASSED / FULL_ALARM)
    alarm = alarm + maximum(heard - alarm, 0.0) * min(1.0, ALARM_UPTAKE * step_s) - step_s / CALM_S
    alarm = minimum(maximum(maximum(alarm, fright), 0.3 * shoal.alarm), 1.0)

    share = 1.0 / maximum(weights, shoal.radius_m * shoal.radius_m)
    push += pull * (share * (SOCIAL_M_S2 / shoal.radius_m)) + (heading - velocity * weights) * (share * ALIGNMENT)
    push += _keep_formation(shoal, position, velocity) * (1.0 - fright)  # or the ball would close on the threat
    push += _whim(shoal, ids) * (WHIM_M_S2 * (1.0 + 5.0 * alarm))
    dive = minimum(maximum(position.y - (top_y - 1.0), 0.0), 1.0) * (2.0 * HOLD_M_S2)
    velocity += Vectors(push.x, push.y - dive, push.z) * step_s
    speed = square_root(dot_lanes(velocity, velocity) + 1e-12)
    velocity *= minimum(maximum(speed, SLOWEST_M_S), shoal.top_m_s + DART_M_S * alarm) / speed
    position = _out_of_cores(shoal, position + (velocity * step_s + shoal.carry))

    state = Ints(alarm * FULL_ALARM + 0.5) << ALARM_SHIFT | select(fright > 0.0, Ints(FishFlags.FLEEING), 0)
    state |= school_bits(number)
    state |= minimum(maximum(seen - 1, 0), MOST_NEIGHBOURS) << NEIGHBOURS_SHIFT  # it has met itself too
    below = Vectors(position.x, minimum(position.y, top_y), position.z)
    store_columns(FISH.write(arena), first, below, state, velocity, ids)
    offset, lost_m = below - shoal.centre, shoal.lost_m
    return lane_bits(dot_lanes(offset, offset) < lost_m * lost_m)


@kernel
def _flock_shoal(arena: Arena, number: int, lo: int, hi: int) -> None:
    shoal, fish, has_rock = SHOALS.read(arena)[number], FISH.write(arena), WATER.read(arena)[0].voxels_per_m > 0.0
    listed, look_m = _Candidates().indices, length(shoal.carry)
    for group in range(lo, hi):
        first, lanes = shoal.first + group * LANES, min(LANES, shoal.count - group * LANES)
        kept = _swim(arena, shoal, number, first, lanes, listed)
        for index in range(first, first + lanes if has_rock or kept != 255 else first):
            one = fish[index]
            if not kept >> (index - first) & 1:
                place_fish(arena, shoal, one)
            elif has_rock and not is_in_the_open(arena, one.position, length(one.velocity) * LOOK_AHEAD_S + look_m):
                avoid_rock(arena, shoal, one, SORTED.read(arena)[index].position)


@kernel
def flock_fish(arena: Arena, lo: int, hi: int) -> None:
    """The third phase, for groups `lo` to `hi` of those that `plan_fish` counted."""
    shoals, before = SHOALS.read(arena), 0
    for number in range(len(shoals)):
        if shoals[number].step_s > 0.0:
            groups = (shoals[number].count + LANES - 1) // LANES
            _flock_shoal(arena, number, max(0, lo - before), min(groups, hi - before))
            before += groups
