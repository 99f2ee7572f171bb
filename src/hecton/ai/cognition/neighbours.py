"""A grid of columns, in which each creature finds others at a bounded cost. It is a counting sort, five times a second.

A creature is in it as *beads*: one for a short body, and several along the spine of a long one.
"""

from typing import Annotated, Any

import numpy as np

from hecton.ai.body.state import BODIES
from hecton.ai.cognition.creatures import CREATURES, creature_end, position_of
from hecton.ai.cognition.species import SPECIES, Diet
from hecton.ai.director.state import STAGING, StagingFlags
from hecton.ai.intent_table import Course, IntentTrait, course_of, intent_is
from hecton.ai.navigation.state import INFO
from hecton.ai.state import SAVED
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.entities import HOT_ENTITIES, EntityFlags
from hecton.data.records import F32, I32, U8, U16, U32, Float3, Record
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import leading_zeros
from hecton.kernel.enums import Flags
from hecton.kernel.maths import floor_int
from hecton.kernel.references import Span
from hecton.kernel.simd import LANES
from hecton.kernel.vector import length

CELL_M = 10.0
BEAD_M = 8.0
"""The most spine that one bead stands for."""
REBUILD_TICKS = 6
FURTHEST_M = 100.0
"""Creatures notice one another within this, however keen their senses."""
MOST_ROWS = 2 * int(FURTHEST_M / CELL_M) + 3


class Sign(Flags):
    """What shows of a creature."""

    TAIL = 1
    """The bead is not its first."""
    DEAD = 2
    HUNTING = 4
    EATS_CREATURES = 8
    TOURING = 16


class Bead(Record, boundaries=SAVED):
    """Eight are read at a time, as two vectors and two words."""

    position: Float3
    """Metres from the level's low corner."""
    index: U32
    reach_m: F32
    """Of a ball round its part of the body, and all that it may swim into before it is looked for again."""
    alarm: F32
    cell: U32
    species: U16
    rank: U8
    signs: Annotated[Sign, "u8"]


class Grid(Record, boundaries=SAVED):
    widest_m: F32
    """The greatest reach of any bead."""
    side_bits: U32
    """The grid wraps round after two to this power cells, along x and along z."""


class Runs(Record):
    """The stretches of the table of beads that cover a square, those through its middle first."""

    firsts: Annotated[Span[I32], 2 * MOST_ROWS]
    ends: Annotated[Span[I32], 2 * MOST_ROWS]


_OWNED: dict[str, Any] = {"owner": "cognition", "writer": Phase.COGNITION}
_READERS = (Phase.MOTION, Phase.SCHOOLS)
_BEADS = Per("creatures", 2, 128)
GRID: Buffer[Grid] = Buffer(26, "cognition.grid", Grid, capacity=1, readers=_READERS, **_OWNED)
STARTS: Buffer[int] = Buffer(
    73, "cognition.bead_starts", np.int32, capacity=Per("creatures", 4, 257), readers=_READERS, **_OWNED
)
"""Where each cell's beads begin."""
BEADS: Buffer[Bead] = Buffer(74, "cognition.beads", Bead, capacity=_BEADS, readers=_READERS, **_OWNED)
LOOSE_BEADS: Buffer[Bead] = Buffer(120, "cognition.loose_beads", Bead, capacity=_BEADS, role=Role.SCRATCH, **_OWNED)
_WARNING_S = 0.6


@inline_kernel
def in_grid(arena: Arena, point: Vec3) -> Vec3:
    return point - INFO.read(arena)[0].origin


@kernel
def _thread(arena: Arena, index: int, count: int, room: int) -> int:
    """Add a creature's beads to `count` loose ones, up to `room`, and return how many there are."""
    entity, creature, beads = HOT_ENTITIES.read(arena)[index], CREATURES.read(arena)[index], LOOSE_BEADS.write(arena)
    species, bead, here = SPECIES.read(arena)[creature.species], beads[count], in_grid(arena, position_of(arena, index))
    half_m = 0.5 * min(species.length_m - species.radius_m, BEAD_M)
    bead.position, bead.index = here - entity.heading * (0.5 * half_m), index
    bead.reach_m = species.radius_m + 1.5 * half_m + _WARNING_S * min(length(entity.velocity), species.burst_m_s)
    bead.alarm, bead.species, bead.rank = creature.alarm, creature.species, min(species.rank, 255)
    bead.signs = (
        (0 if entity.flags & EntityFlags.ALIVE else Sign.DEAD)  # type: ignore[assignment]
        | (Sign.HUNTING if intent_is(creature.intent, IntentTrait.HOSTILE) and creature.subject else 0)
        | (Sign.TOURING if course_of(creature.intent) == Course.ROUND else 0)
        | (Sign.EATS_CREATURES if species.diet & Diet.CREATURES else 0)
    )
    count += 1
    if species.length_m - species.radius_m > BEAD_M:
        body, gone_m = BODIES.read(arena)[index], 0.0
        joint = here + body.neck
        for link in range(species.links):
            joint, gone_m = joint + body.links[link], gone_m + species.link_m
            if (gone_m + species.link_m > BEAD_M or link + 1 == species.links) and count < room:
                beads[count] = bead
                beads[count].position, beads[count].signs = joint, bead.signs | Sign.TAIL
                beads[count].reach_m = species.radius_m + 0.5 * max(BEAD_M, species.link_m)
                count, gone_m = count + 1, 0.0
    return count


@kernel
def rebuild_grid(arena: Arena) -> None:
    grid, starts, loose, beads = GRID.write(arena)[0], STARTS.write(arena), LOOSE_BEADS.write(arena), BEADS.write(arena)
    count, end, widest_m = 0, creature_end(arena), 0.0
    grid.side_bits = bits = (63 - leading_zeros(min(4 * end + 16, len(starts) - 1))) >> 1
    last, cells = (1 << bits) - 1, 1 << 2 * bits
    for cell in range(cells + 1):
        starts[cell] = 0
    for index in range(end):
        if (
            STAGING.read(arena)[index].flags & StagingFlags.AWAKE
            or HOT_ENTITIES.read(arena)[index].flags == EntityFlags.USED
        ):
            count = _thread(arena, index, count, len(loose) - LANES - (end - 1 - index))
    for number in range(count):
        bead = loose[number]
        bead.cell = (floor_int(bead.position.z * (1.0 / CELL_M)) & last) << bits | floor_int(
            bead.position.x * (1.0 / CELL_M)
        ) & last
        starts[bead.cell] += 1
        widest_m = max(widest_m, bead.reach_m)
    for cell in range(cells):
        starts[cell + 1] += starts[cell]
    for number in range(count):
        starts[loose[number].cell] -= 1
        beads[starts[loose[number].cell]] = loose[number]
    grid.widest_m, BEADS.entry(arena).count = min(widest_m, FURTHEST_M), count


@inline_kernel
def find_runs(arena: Arena, point: Vec3, range_m: float, runs: Runs) -> int:
    """List the beads within `range_m` of a point in the grid, and some beyond. Returns the number of runs."""
    bits, starts, range_m = GRID.read(arena)[0].side_bits, STARTS.read(arena), min(range_m, FURTHEST_M)
    side, count = 1 << bits, 0
    low_x, low_z = floor_int((point.x - range_m) * (1.0 / CELL_M)), floor_int((point.z - range_m) * (1.0 / CELL_M))
    width = min(side, floor_int((point.x + range_m) * (1.0 / CELL_M)) - low_x + 1)
    rows = min(side, floor_int((point.z + range_m) * (1.0 / CELL_M)) - low_z + 1, MOST_ROWS)
    low_x &= side - 1
    for turn in range(rows):
        row = ((low_z + (rows - 1) // 2 + ((turn + 1) // 2 if turn & 1 else -(turn // 2))) & (side - 1)) << bits
        runs.firsts[count], runs.ends[count] = int(starts[row + low_x]), int(starts[row + min(side, low_x + width)])
        count += 1
        if low_x + width > side:
            runs.firsts[count], runs.ends[count] = int(starts[row]), int(starts[row + low_x + width - side])
            count += 1
    return count


@kernel
def grid_is_sound(arena: Arena) -> bool:
    starts, beads, bits = STARTS.read(arena), BEADS.read(arena), GRID.read(arena)[0].side_bits
    for cell in range(len(starts)):
        if not 0 <= starts[cell] <= len(beads) - LANES:
            return False
    for number in range(len(beads)):
        if beads[number].index >= len(CREATURES.read(arena)):
            return False
    return bits < 16 and 1 << 2 * bits < len(starts)
