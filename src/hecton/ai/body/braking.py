"""A body only takes up a velocity from which it could brake to a halt, in a straight line, and touch nothing.

So it stays out of rock and within its acceleration both, whatever steering asks of it.
"""

import math

from hecton.ai.bodies import distance_to_segment
from hecton.ai.body.feelers import GRAZE_M, feel, wall_normal
from hecton.ai.body.state import Body, Care
from hecton.ai.cognition.species import Species
from hecton.ai.navigation.grid import clearance, half_width, to_voxels
from hecton.ai.navigation.motion import move
from hecton.ai.navigation.state import INFO, OBSTACLES
from hecton.ai.navigation.sweep import CLEAR, STUCK, fits, obstacle_contact
from hecton.ai.state import TARGETS, target_end
from hecton.ai.vocabulary import TICK_S
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import floor_int
from hecton.kernel.vector import UP, ZERO, cross, dot, is_within, length, limited, unit

ROUNDING_M = 1e-3
WALL_GAP_M = 2e-4
HULL_GAP_M = 0.02
_TRIES = 4
_NOTHING, _IN_ROCK = 1e30, -1.0


@inline_kernel
def longest_side(step: Vec3) -> float:
    return max(abs(step.x), abs(step.y), abs(step.z))


@inline_kernel
def stopping_line(velocity: Vec3, species: Species) -> Vec3:
    """This tick's step, and the way to a halt after it."""
    speed_m_s, shed_m_s = length(velocity) + 1e-12, species.accel_m_s2 * TICK_S
    steps = floor_int(speed_m_s / shed_m_s)
    return velocity * (TICK_S * (steps + 1) * (1.0 - 0.5 * steps * shed_m_s / speed_m_s))


@inline_kernel
def _further(part: float) -> float:
    """A body keeps just clear of a wall, or storing its position could round it into the rock."""
    return part + (WALL_GAP_M if part > 1e-12 else -WALL_GAP_M if part < -1e-12 else 0.0)


@kernel
def slide(arena: Arena, here: Vec3, step: Vec3, radius_m: float) -> Vec3:
    """As much of a step as walls leave of it. A body that is well inside rock is put out."""
    moved = move(arena, here, step, radius_m if fits(arena, here, radius_m) else radius_m - GRAZE_M) - here
    lost = step - moved
    lost = Vec3(lost.x * (abs(lost.x) > 1e-9), lost.y * (abs(lost.y) > 1e-9), lost.z * (abs(lost.z) > 1e-9))
    return moved + lost - Vec3(_further(lost.x), _further(lost.y), _further(lost.z))


@kernel
def _ball_ahead(arena: Arena, species: Species, here: Vec3, line: Vec3) -> tuple[Vec3, float]:
    targets, info, far_m = TARGETS.read(arena), INFO.read(arena)[0], length(line)
    for number in range(target_end(arena)):
        target = targets[number]
        both_m, offset = species.radius_m + target.radius_m + HULL_GAP_M, target.position - here
        if is_within(offset, ZERO, both_m + far_m) and target.flags and dot(offset, line) > 1e-4 * far_m:
            if distance_to_segment(offset, ZERO, line) < both_m:
                return unit(offset), max(0.0, length(offset) - both_m)
    if info.obstacles:
        at, half = to_voxels(arena, here), half_width(arena, species.radius_m)
        share, met = obstacle_contact(arena, 0, info.obstacles, at, line * info.voxels_per_m, half)
        into = unit(OBSTACLES.read(arena)[max(met, 0)].centre - at)
        if met >= 0 and dot(into, line) > 1e-4 * far_m:
            return into, share * dot(into, line)
    return ZERO, _NOTHING


@kernel
def _in_the_way(arena: Arena, body: Body, species: Species, here: Vec3, line: Vec3, top_y: float) -> tuple[Vec3, float]:
    """The way into whatever it could not stop short of, and how far off that is; or `_NOTHING`, or `_IN_ROCK`."""
    if line.y > 1e-9 and here.y + line.y > top_y:
        return UP, max(0.0, top_y - here.y)
    for number in range(body.fence_count):
        fence = body.fences[number]
        if dot(line, fence.towards) > max(fence.room_m, 1e-5):
            return fence.towards, max(0.0, fence.room_m)
    if longest_side(line) + ROUNDING_M >= body.free_m:
        body.free_m = clearance(arena, here) - species.radius_m - ROUNDING_M
    if longest_side(line) + ROUNDING_M >= body.free_m:
        share, axis = feel(arena, here, Vec3(_further(line.x), _further(line.y), _further(line.z)), species.radius_m)
        if axis != CLEAR:
            into = wall_normal(axis, line)
            return into, _IN_ROCK if axis == STUCK else max(0.0, share * dot(line, into) - ROUNDING_M)
    return _ball_ahead(arena, species, here, line) if body.care & Care.HULL else (ZERO, _NOTHING)


@kernel
def safe_velocity(
    arena: Arena, body: Body, species: Species, here: Vec3, velocity: Vec3, top_y: float
) -> tuple[Vec3, bool]:
    """With its thrust if that is safe, or else slowing or sliding past. Failing that it brakes, and gives False."""
    wanted, most, before = velocity + body.thrust, species.accel_m_s2 * TICK_S, ZERO
    for attempt in range(_TRIES):
        trial = velocity + limited(wanted - velocity, most)
        into, room_m = _in_the_way(arena, body, species, here, stopping_line(trial, species), top_y)
        if room_m == _NOTHING:
            return trial, True
        if room_m == _IN_ROCK:
            break
        stoppable_m_s = max(0.0, math.sqrt(2.0 * species.accel_m_s2 * room_m) - 0.6 * most) if attempt == 0 else 0.0
        wanted -= into * max(0.0, dot(wanted, into) - stoppable_m_s)
        if attempt > 1 and dot(wanted, before) > 0.0:  # between two, it follows their crease
            crease = unit(cross(before, into))
            wanted = crease * dot(wanted, crease)
        before = into
    return velocity - limited(velocity, most), False
