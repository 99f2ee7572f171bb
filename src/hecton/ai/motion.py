"""The motion phase. Creatures steer, then move, a share at a time; attacks and carcasses are errands."""

from hecton.ai.attacks import advance_attack
from hecton.ai.body.state import BODIES, Care, fetch_motion
from hecton.ai.body.swimming import swim
from hecton.ai.cognition.creatures import CREATURES, creature_end, position_of
from hecton.ai.cognition.species import SPECIES
from hecton.ai.director.state import STAGING, StagingFlags
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation import routes
from hecton.ai.population import sink
from hecton.ai.shares import SHARES, Errand, errand_of, leave_errands, share_count, share_span
from hecton.ai.vocabulary import Action
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES, EntityFlags
from hecton.kernel import kernel
from hecton.kernel.vector import ZERO


@kernel
def forget_clearances(arena: Arena) -> None:
    """After the level, or a species' size, has changed."""
    bodies = BODIES.write(arena)
    for index in range(creature_end(arena)):
        bodies[index].free_m, bodies[index].care = 0.0, bodies[index].care | Care.STEP


@kernel
def move_share(arena: Arena, number: int) -> None:
    (first, end), share, staging = share_span(arena, number), SHARES.write(arena)[number], STAGING.read(arena)
    entities, creatures, bodies, table = (
        HOT_ENTITIES.write(arena),
        CREATURES.write(arena),
        BODIES.write(arena),
        SPECIES.read(arena),
    )
    share.errands = 0
    for index in range(first, end):
        fetch_motion(arena, index)
        entity, creature, flags = entities[index], creatures[index], staging[index].flags
        if flags & StagingFlags.AWAKE:
            swim(arena, entity, creature, bodies[index], table[creature.species])
            if creature.action != Action.NONE or (
                flags & StagingFlags.ADMITTED and intent_is(creature.intent, IntentTrait.STRIKES)
            ):
                leave_errands(arena, share, first, index, Errand.ATTACK)
        elif entity.flags == EntityFlags.USED:
            leave_errands(arena, share, first, index, Errand.SINK)
        else:
            entity.velocity = creature.last_step = creature.way = ZERO
            bodies[index].thrust, bodies[index].spin, bodies[index].care = ZERO, ZERO, Care.STEP
            creature.previous_heading, creature.action = entity.heading, Action.NONE


@kernel
def run_motion_errands(arena: Arena) -> None:
    for number in range(share_count(arena)):
        for place in range(SHARES.read(arena)[number].errands):
            index, errand = errand_of(arena, number, place)
            if errand == Errand.REVIEW_ROUTE:
                routes.steer(arena, index, position_of(arena, index))
            elif errand == Errand.SINK:
                sink(arena, index)
            elif STAGING.read(arena)[index].flags & StagingFlags.AWAKE:
                advance_attack(arena, index, position_of(arena, index))
