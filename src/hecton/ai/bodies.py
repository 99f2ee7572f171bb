"""Sizes. Every distance that matters to a hunt is measured between surfaces."""

from hecton.ai.cognition.creatures import index_of, position_of
from hecton.ai.cognition.species import BodyFlags, Species
from hecton.ai.state import TARGETS, WORLD, Target, target_number
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import distance, dot

LEAST_REACH_M = 0.35
REACH_SHARE = 0.15


@kernel
def bodies_m(arena: Arena, index: int, party: int) -> float:
    """A creature's radius plus that of a party. Whatever it remembers, it knows the size of."""
    number, other, own_m = target_number(arena, party), index_of(arena, party), HOT_ENTITIES.read(arena)[index].radius_m
    if number >= 0:
        return own_m + TARGETS.read(arena)[number].radius_m
    return own_m + HOT_ENTITIES.read(arena)[other].radius_m if other >= 0 else own_m


@kernel
def gap_to(arena: Arena, index: int, target: Target) -> float:
    """Between a creature's surface and a target's. It is negative where they overlap."""
    return (
        distance(position_of(arena, index), target.position)
        - HOT_ENTITIES.read(arena)[index].radius_m
        - target.radius_m
    )


@kernel
def bite_reach_m(both_radii_m: float) -> float:
    """How far a bite reaches beyond the two bodies."""
    return max(LEAST_REACH_M, REACH_SHARE * both_radii_m)


@kernel
def distance_to_segment(point: Vec3, start: Vec3, end: Vec3) -> float:
    line = end - start
    return distance(start + line * saturate(dot(point - start, line) / max(1e-9, dot(line, line))), point)


@kernel
def ceiling_y(arena: Arena, species: Species) -> float:
    """The highest that its centre may be."""
    return 1e30 if species.body & BodyFlags.BREACHES else WORLD.read(arena)[0].surface_y - species.radius_m
