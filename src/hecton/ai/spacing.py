"""Creatures keep out of one another. Each minds the one nearest to it, which a grid finds five times a second."""

from typing import Any

import numpy as np

from hecton.ai.cognition.creatures import CREATURES, creature_end, id_of, position_of
from hecton.ai.cognition.neighbours import bucket_of
from hecton.ai.cognition.species import SPECIES
from hecton.ai.director.state import is_awake
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.state import now
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.entities import HOT_ENTITIES
from hecton.data.records import F32, I32, Double3, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import floor_int, saturate
from hecton.kernel.vector import ZERO, distance, is_within, length, unit

SPACING_TICKS = 6
WATCH_M = 3.0
"""A creature minds another whose surface is within this."""
ELBOW_M = 1.0
"""Within this, and its own radius, it steers away."""
MOST_CANDIDATES = 32
"""In a denser crowd it minds the nearest of those that it has looked at."""

_SCRATCH: dict[str, Any] = {"owner": "motion", "writer": Phase.MOTION, "role": Role.SCRATCH}
HEADS: Buffer[int] = Buffer(73, "motion.heads", np.int32, capacity=Per("creatures", 4), **_SCRATCH)
"""For each bucket of the grid, the latest creature put in it, plus one."""


class Link(Record):
    position: Double3
    radius_m: F32
    earlier: I32
    """The creature that was put in the same bucket before it, plus one."""


LINKS: Buffer[Link] = Buffer(74, "motion.links", Link, capacity=Per("creatures"), **_SCRATCH)


@kernel
def _fill_grid(arena: Arena, cells_per_m: float) -> None:
    heads, links = HEADS.write(arena), LINKS.write(arena)
    for bucket in range(len(heads)):
        heads[bucket] = 0
    for index in range(creature_end(arena)):
        if is_awake(arena, index):
            link, here = links[index], position_of(arena, index)
            cell = here * cells_per_m
            bucket = bucket_of(len(heads), floor_int(cell.x), floor_int(cell.y), floor_int(cell.z))
            link.position, link.radius_m, link.earlier = here, HOT_ENTITIES.read(arena)[index].radius_m, heads[bucket]
            heads[bucket] = index + 1


@kernel
def _nearest(arena: Arena, index: int, cells_per_m: float, widest_m: float) -> int:
    """Its index plus one, or 0."""
    heads, links = HEADS.read(arena), LINKS.read(arena)
    own, nearest, least_m, looked = links[index], 0, WATCH_M, 0
    reach_m = own.radius_m + widest_m + WATCH_M
    low = (own.position - Vec3(reach_m, reach_m, reach_m)) * cells_per_m
    high = (own.position + Vec3(reach_m, reach_m, reach_m)) * cells_per_m
    for x in range(floor_int(low.x), floor_int(high.x) + 1):
        for y in range(floor_int(low.y), floor_int(high.y) + 1):
            for z in range(floor_int(low.z), floor_int(high.z) + 1):
                other = heads[bucket_of(len(heads), x, y, z)]
                while other and looked < MOST_CANDIDATES:
                    link, looked = links[other - 1], looked + 1
                    both_m = own.radius_m + link.radius_m
                    if other != index + 1 and is_within(own.position, link.position, max(0.0, least_m + both_m)):
                        nearest, least_m = other, distance(own.position, link.position) - both_m
                    other = link.earlier
    return nearest


@kernel
def find_neighbours(arena: Arena) -> None:
    if now(arena) % SPACING_TICKS:
        return
    widest_m = 0.0
    for kind in range(SPECIES.entry(arena).count):
        widest_m = max(widest_m, SPECIES.read(arena)[kind].radius_m)
    cells_per_m = 1.0 / (3.0 * (2.0 * widest_m + WATCH_M))
    _fill_grid(arena, cells_per_m)
    for index in range(creature_end(arena)):
        if is_awake(arena, index):
            CREATURES.write(arena)[index].neighbour = _nearest(arena, index, cells_per_m, widest_m)


@kernel
def give_way(arena: Arena, index: int, here: Vec3) -> tuple[Vec3, Vec3]:
    """From its neighbour: how hard to steer away, up to length 1; and the step that would part the two bodies."""
    creature = CREATURES.read(arena)[index]
    other, radius_m = creature.neighbour - 1, HOT_ENTITIES.read(arena)[index].radius_m
    if not is_awake(arena, other):
        return ZERO, ZERO
    out = here - position_of(arena, other) + Vec3(1e-3 if index > other else -1e-3, 0.0, 0.0)
    gap_m = length(out) - radius_m - HOT_ENTITIES.read(arena)[other].radius_m
    is_prey = creature.subject == id_of(arena, other) and intent_is(creature.intent, IntentTrait.STRIKES)
    urge = 0.0 if is_prey else saturate(1.0 - gap_m / (ELBOW_M + radius_m))
    return unit(out) * urge, unit(out) * max(0.0, 0.01 - gap_m)
