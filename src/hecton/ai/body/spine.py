"""The spine. It follows the head's own track, so it is as clear of rock as the head was, at no further cost."""

import math
from typing import Annotated

from hecton.ai.bodies import ceiling_y, distance_to_segment
from hecton.ai.body.feelers import yawed
from hecton.ai.body.state import BODIES, Body, Care
from hecton.ai.cognition.creatures import CREATURES, creature_end, position_of, species_of
from hecton.ai.cognition.species import Species
from hecton.ai.navigation.motion import move
from hecton.ai.navigation.sweep import segment_clear
from hecton.ai.state import TARGETS, target_end
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES, place
from hecton.data.records import U32, Float3, Record
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.references import Span
from hecton.kernel.vector import ZERO, dot, is_within, length, limited, unit

SPINE_POINTS = 9
TAPER = 0.7
"""The share of the head's radius that is gone at the tail."""
PLACED_WITH = 24
KINK_COSINE = 0.8
EASING = 0.25
SHOVE_M = 1.0
"""The furthest that a hull pushes a body in one tick."""


class SpineView(Record):
    points: Annotated[Span[Float3], SPINE_POINTS]
    """Metres from the host's origin, evenly spaced from the centre of its head to the tip of its tail."""
    id: U32


@inline_kernel
def girth_m(species: Species, share: float) -> float:
    """Its radius, that share of the way to the tail."""
    return species.radius_m * (1.0 - TAPER * share)


@kernel
def lay_spine(arena: Arena, body: Body, species: Species, here: Vec3, heading: Vec3) -> None:
    """Straight out behind, and along any wall that is in the way."""
    behind = unit(Vec3(-heading.x, 0.0, -heading.z)) * species.link_m
    body.neck, body.link_m, body.free_m = ZERO, species.link_m, 0.0
    for link in range(species.links):
        body.links[link] = move(arena, here, behind, species.radius_m) - here
        here += body.links[link]


@kernel
def _crowding(arena: Arena, index: int, tail: Vec3) -> float:
    """How deep a straight body would lie in those that were placed with it. Later ones have yet to be turned."""
    entities, here, depth_m = HOT_ENTITIES.read(arena), position_of(arena, index), 0.0
    for other in range(max(0, index - PLACED_WITH), min(creature_end(arena), index + PLACED_WITH)):
        head, both_m = position_of(arena, other), entities[index].radius_m + entities[other].radius_m
        spine_m = species_of(arena, other).length_m * (other < index)
        if other != index and entities[other].id and is_within(head, here, length(tail) + spine_m + both_m):
            for point in range(1, SPINE_POINTS):
                at = here + tail * (point / (SPINE_POINTS - 1))
                depth_m += max(0.0, both_m - distance_to_segment(at, head, head - entities[other].heading * spine_m))
    return depth_m


@kernel
def face_the_room(arena: Arena, index: int) -> None:
    """Turn a creature that has just been placed until its body lies clear of rock and of others, if it can."""
    entity, species, here = HOT_ENTITIES.write(arena)[index], species_of(arena, index), position_of(arena, index)
    heading, best, least = entity.heading, entity.heading, 1e30
    for _ in range(12):
        tail = heading * (species.radius_m - species.length_m)
        fault = _crowding(arena, index, tail) + (
            0.0 if segment_clear(arena, here, here + tail, species.radius_m) else 1e3
        )
        if fault < least:
            best, least = heading, fault
        if fault == 0.0:
            break
        heading = unit(yawed(heading, 0.866, 0.5))
    entity.heading = CREATURES.write(arena)[index].previous_heading = best


@kernel
def put_body(arena: Arena, index: int, point: Vec3, heading: Vec3) -> None:
    """Set a creature down somewhere else. Its spine is laid when it next moves."""
    entity, creature = HOT_ENTITIES.write(arena)[index], CREATURES.write(arena)[index]
    place(entity.position, point)
    entity.heading = creature.previous_heading = heading
    body = BODIES.write(arena)[index]
    body.link_m, body.care, body.spin, body.thrust = 0.0, Care.STEP | Care.HULL, ZERO, ZERO


@inline_kernel
def draw_along(body: Body, species: Species, step: Vec3) -> None:
    """The head has moved by `step`."""
    neck = body.neck - step
    if dot(neck, neck) >= species.link_m * species.link_m:
        _leave_joints(body, species, neck)
    else:
        body.neck = neck


@kernel
def _leave_joints(body: Body, species: Species, neck: Vec3) -> None:
    joints = int(min(length(neck) / species.link_m, species.links))
    link = unit(neck) * species.link_m
    for place_back in range(species.links):
        number = species.links - 1 - place_back
        body.links[number] = body.links[number - joints] if number >= joints else link
    body.neck = neck - link * joints if joints < species.links else ZERO


@inline_kernel
def _last_share(body: Body, species: Species) -> float:
    """Of the last link, which the tail leaves as the neck grows."""
    return saturate(1.0 - length(body.neck) / species.link_m)


@kernel
def off_hulls(arena: Arena, point: Vec3, radius_m: float) -> Vec3:
    """The step that takes a ball at `point` out of the targets that it is in."""
    targets, push = TARGETS.read(arena), ZERO
    for number in range(target_end(arena)):
        target = targets[number]
        if is_within(point, target.position, radius_m + target.radius_m) and target.flags:
            out = point - target.position + Vec3(1e-4, 1e-4, 0.0)
            push += unit(out) * min(SHOVE_M, radius_m + target.radius_m - length(out))
    return push


@kernel
def ease_spine(arena: Arena, body: Body, species: Species, here: Vec3, heading: Vec3) -> None:
    """Swing the joints in behind a head that has turned on the spot, and out of hulls, but never into rock."""
    joint, before, way, top_y = here + body.neck, here, -heading, ceiling_y(arena, species)
    span, cosine = (
        body.neck,
        max(0.5, 1.0 - 0.7 * (species.link_m / species.turn_radius_m) * (species.link_m / species.turn_radius_m)),
    )
    for number in range(species.links + 1):
        radius_m, size_m = girth_m(species, number / species.links), min(length(span), species.link_m)
        lies = unit(span)
        if dot(lies, way) < cosine and size_m > 1e-3:
            lies = unit(lies + (way + Vec3(way.z, 0.0, -way.x) * 0.1) * EASING)
        wanted = before + lies * size_m
        wanted += off_hulls(arena, wanted, radius_m + 0.25 * species.link_m)
        shift = limited(Vec3(wanted.x, min(wanted.y, max(top_y, here.y)), wanted.z) - joint, SHOVE_M)
        moved = (
            move(arena, joint, shift, 0.59 * species.radius_m + 0.4 * radius_m) if dot(shift, shift) > 1e-8 else joint
        )
        if not segment_clear(arena, before, moved, 0.0) and segment_clear(arena, before, joint, 0.0):
            moved = joint
        onward = joint + body.links[number] if number < species.links else joint
        if number:
            body.links[number - 1] = moved - before
        else:
            body.neck = moved - before
        way = unit(moved - before) if size_m > 1e-3 else way
        before, joint, span = moved, onward, onward - moved


@kernel
def lower_spine(arena: Arena, body: Body, species: Species, here: Vec3, drop_m: float) -> Vec3:
    """Let a carcass sink until any of it is aground, and return its step."""
    joint, down = here, Vec3(0.0, -drop_m, 0.0)
    for number in range(species.links + 2):
        if not segment_clear(
            arena, joint, joint + down * 2.0, girth_m(species, max(0, number - 1) / species.links) - 0.01
        ):
            return ZERO
        joint += body.links[min(number, species.links) - 1] if number else body.neck
    return down


@inline_kernel
def is_kinked(body: Body, heading: Vec3) -> bool:
    front = body.neck + body.links[0]
    along = -dot(front, heading)
    return along < 0.0 or along * along < KINK_COSINE * KINK_COSINE * dot(front, front)


@kernel
def nearest_on_spine(body: Body, species: Species, head: Vec3, point: Vec3) -> tuple[Vec3, float]:
    """The point of a spine that is nearest to `point`, and the share of the way to the tail at which it lies."""
    start, span = head - point, body.neck
    best, least, share = start, dot(start, start), 0.0
    for number in range(species.links + 1):
        closing = -dot(start, span)
        if closing > 0.0:
            at = start + span * min(1.0, closing / dot(span, span))
            if dot(at, at) < least:
                best, least, share = at, dot(at, at), number / (species.links + 1.0)
        start += span
        if number < species.links:
            span = body.links[number] * (1.0 if number + 1 < species.links else _last_share(body, species))
    return point + best, share


@kernel
def trace_spine(arena: Arena, index: int, origin: Vec3, points: Span[Vec3]) -> None:
    """Write `SPINE_POINTS` points, relative to `origin`."""
    body, species, joint = BODIES.read(arena)[index], species_of(arena, index), position_of(arena, index) - origin
    spine_m = species.links * species.link_m
    laid = body.link_m == species.link_m
    span, number, gone_m = body.neck if laid else HOT_ENTITIES.read(arena)[index].heading * -spine_m, 0, 0.0
    for point in range(SPINE_POINTS):
        wanted_m = spine_m * point / (SPINE_POINTS - 1)
        while laid and number < species.links and gone_m + length(span) < wanted_m:
            joint, gone_m, span, number = joint + span, gone_m + length(span), body.links[number], number + 1
        points[point] = joint + span * saturate((wanted_m - gone_m) / math.sqrt(dot(span, span) + 1e-12))
