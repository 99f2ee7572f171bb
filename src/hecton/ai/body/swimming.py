"""One tick of swimming. In open water that is a few additions; near anything, each step is checked."""

from hecton.ai.bodies import ceiling_y
from hecton.ai.body.braking import ROUNDING_M, longest_side, safe_velocity, slide
from hecton.ai.body.helm import set_helm, take_aim
from hecton.ai.body.spine import draw_along, ease_spine, is_kinked, lay_spine, off_hulls
from hecton.ai.body.state import Body, Care
from hecton.ai.cognition.creatures import Creature, MindFlags
from hecton.ai.cognition.species import Species
from hecton.ai.vocabulary import TICK_HZ, TICK_S, Action
from hecton.data.arena import Arena
from hecton.data.entities import HotEntity, world_position
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import UP, ZERO, dot, is_within, length, limited

FALL_M_S = 5.0


@kernel
def _step_with_care(arena: Arena, entity: HotEntity, body: Body, species: Species, here: Vec3) -> Vec3:
    """Set its velocity, and return its step. Only a hull that runs into it, or a fall, moves it otherwise."""
    top_y = ceiling_y(arena, species)
    velocity, is_clear = safe_velocity(arena, body, species, here, entity.velocity, top_y)
    entity.velocity, step = velocity, velocity * TICK_S
    shove = off_hulls(arena, here + step, species.radius_m) if body.care & Care.HULL else ZERO
    above_m = here.y + step.y + shove.y - top_y
    if above_m > 0.0:
        shove -= UP * min(above_m, max(0.0, step.y + shove.y) + FALL_M_S * TICK_S)
        body.care |= Care.KINK
    if not is_clear or dot(shove, shove) > 0.0:
        wanted, step = step + shove, slide(arena, here, step + shove, species.radius_m)
        if not is_within(step, wanted, ROUNDING_M):
            entity.velocity = limited(step * TICK_HZ, length(velocity))
    for number in range(body.fence_count):
        body.fences[number].room_m -= dot(step, body.fences[number].towards)
    return step


@inline_kernel
def _turn(entity: HotEntity, creature: Creature, body: Body) -> None:
    """Two of Newton's steps bring the heading back to length 1."""
    creature.previous_heading, heading = entity.heading, entity.heading + body.spin
    heading *= 1.5 - 0.5 * dot(heading, heading)
    entity.heading = heading * (1.5 - 0.5 * dot(heading, heading))


@inline_kernel
def _take_step(entity: HotEntity, creature: Creature, body: Body, species: Species, step: Vec3) -> None:
    creature.last_step = step
    entity.position.local += step
    draw_along(body, species, step)


@kernel
def _swim_with_care(arena: Arena, entity: HotEntity, creature: Creature, body: Body, species: Species) -> None:
    here = world_position(entity.position)
    if body.link_m != species.link_m:
        lay_spine(arena, body, species, here, entity.heading)
    if creature.action in (Action.WIND_UP, Action.STRIKE):
        take_aim(creature, species, here, length(entity.velocity))
        set_helm(entity, creature, body, species, ZERO, TICK_S)
    if creature.flags & MindFlags.HOST_MOVES:
        return
    _turn(entity, creature, body)
    step = _step_with_care(arena, entity, body, species, here)
    body.free_m -= longest_side(step) + ROUNDING_M
    _take_step(entity, creature, body, species, step)
    if body.care & (Care.HULL | Care.KINK) or (creature.action != Action.NONE and is_kinked(body, entity.heading)):
        ease_spine(arena, body, species, here + step, entity.heading)


@inline_kernel
def swim(arena: Arena, entity: HotEntity, creature: Creature, body: Body, species: Species) -> None:
    if body.care or creature.action != Action.NONE:
        _swim_with_care(arena, entity, creature, body, species)
    else:
        _turn(entity, creature, body)
        entity.velocity = velocity = entity.velocity + body.thrust
        _take_step(entity, creature, body, species, velocity * TICK_S)
    body.bank += (body.wanted_bank - body.bank) * 0.12
    body.effort += (body.wanted_effort - body.effort) * 0.2
    phase = body.tail_phase + body.tail_hz * TICK_S
    body.tail_phase = phase - 1.0 if phase >= 1.0 else phase
