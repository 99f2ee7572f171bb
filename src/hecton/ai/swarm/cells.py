"""The spatial hash: a counting sort of each shoal's fish by cell, with a fixed capacity for each cell.

A cell's number is linear in its coordinates, so the cells round any fish are nine runs at fixed offsets from its own.
"""

from hecton.ai.swarm.fish import (
    CELL_CAPACITY,
    CELLS_APART,
    FISH,
    PLACES,
    SHOAL_LOGS,
    SHOALS,
    SORTED,
    STARTS,
    Shoal,
    school_bits,
)
from hecton.ai.swarm.terrain import place_fish
from hecton.data.arena import Arena
from hecton.kernel import inline_kernel, kernel
from hecton.kernel.simd import LANES, Ints, Vectors, load_columns
from hecton.kernel.vector import dot

_RANK_BITS = 8


@inline_kernel
def cells_of(shoal: Shoal, position: Vectors) -> Ints:
    at = (position - shoal.centre) * (1.0 / shoal.radius_m)
    cell = Ints(at.x * 2.0) + Ints(at.y) * shoal.row + Ints(at.z) * shoal.layer
    return (cell + (shoal.cells >> 1)) & (shoal.cells - 1)


@inline_kernel
def table_of(shoal: Shoal, number: int) -> int:
    return (2 * shoal.first + CELLS_APART * number) & 0xFFFFFFFF  # the mask spares each lookup a test for sign


@kernel
def _muster(arena: Arena, shoal: Shoal, number: int) -> None:
    """Follow the origin, and make the fish those with ids below the count."""
    fish, kept = FISH.write(arena), shoal.first
    if shoal.held > shoal.count or dot(shoal.shift, shoal.shift) > 0.0:
        for index in range(shoal.first, shoal.first + shoal.held):
            if fish[index].id < shoal.count:
                fish[kept] = fish[index]
                fish[kept].position += shoal.shift
                kept += 1
    for index in range(shoal.held, shoal.count):
        new = fish[shoal.first + index]
        new.id, new.state = index, school_bits(number)
        place_fish(arena, shoal, new)


@kernel
def _sort(arena: Arena, shoal: Shoal, number: int) -> int:
    """Fish that overflow their cell come after all the others. Returns how many did."""
    fish, ordered, first, count = FISH.read(arena), SORTED.write(arena), shoal.first, shoal.count
    starts, places = STARTS.write(arena)[table_of(shoal, number) :], PLACES.write(arena)[first:]  # type: ignore[index]
    for cell in range(shoal.cells + 1):
        starts[cell] = 0
    for group in range((count + LANES - 1) // LANES):
        cells = cells_of(shoal, load_columns(fish, first + group * LANES)[0])
        for lane in range(LANES):
            places[group * LANES + lane] = cells[lane]
    for index in range(count):
        cell = places[index]
        rank = starts[cell]
        starts[cell], places[index] = min(rank + 1, CELL_CAPACITY), cell << _RANK_BITS | rank
    end = first
    for cell in range(shoal.cells + 1):
        starts[cell], end = end, end + starts[cell]
    dropped = first + count - end
    for index in range(count):
        cell, rank = places[index] >> _RANK_BITS, places[index] & ((1 << _RANK_BITS) - 1)
        if rank < CELL_CAPACITY:
            ordered[starts[cell] + rank] = fish[first + index]
        else:
            ordered[end], end = fish[first + index], end + 1
    return dropped


@kernel
def sort_fish(arena: Arena, lo: int, hi: int) -> None:
    """The second phase, for schools `lo` to `hi`."""
    for number in range(lo, hi):
        shoal = SHOALS.read(arena)[number]
        if shoal.step_s > 0.0:
            _muster(arena, shoal, number)
            SHOAL_LOGS.write(arena)[number].dropped += _sort(arena, shoal, number)
