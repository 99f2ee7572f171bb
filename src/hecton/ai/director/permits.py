"""Permission to attack. It is granted for a second at a time, and only to a creature whose warning was heard."""

from hecton.ai.cognition.creatures import CREATURES, creature_end, position_of, species_of
from hecton.ai.director.state import DIRECTOR, RULES, STAGING, DirectorFlags, StagingFlags, warning_of
from hecton.ai.state import TARGETS, by_quality, is_exposed, now, target_room
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, TICK_HZ, Pace, is_target, ticks
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.vector import distance

VALID_TICKS = 22 * TICK_HZ
"""A warning's life. A second's cadence and the longest attack keep the bite within 30 s of it."""


@kernel
def cue_lead_s(arena: Arena) -> float:
    """The least time from a warning to an attack. Lower quality warns earlier."""
    return by_quality(arena, RULES.read(arena)[0].warning_lead_s + 2.0, RULES.read(arena)[0].warning_lead_s)


@kernel
def _is_fair(arena: Arena, index: int, number: int) -> bool:
    warning, tick = warning_of(arena, index, number), now(arena)
    if warning.heard and tick - warning.heard >= ticks(cue_lead_s(arena)):
        warning.warned, warning.heard = warning.heard, 0
    if warning.warned == 0 or tick - warning.warned > VALID_TICKS:
        return False
    # Room for two bites, as another creature may land one within the same second.
    could_kill = TARGETS.read(arena)[number].health <= 2.0 * species_of(arena, index).damage + 0.05
    return not could_kill or (warning.read != 0 and tick - warning.read <= VALID_TICKS)


@kernel
def _is_allowed(arena: Arena, index: int, number: int) -> bool:
    director = DIRECTOR.read(arena)[0]
    if director.flags & DirectorFlags.CATASTROPHIC:
        return True
    if director.flags & DirectorFlags.WAY_OUT_OPEN or director.phase == Pace.DECAY:
        return False
    if director.phase == Pace.RELAX:  # a lull does not make it safe to sit in a den
        den_m = min(0.5 * species_of(arena, index).territory_m, 6.0)
        in_den = distance(TARGETS.read(arena)[number].position, CREATURES.read(arena)[index].home) < den_m
        return in_den and not STAGING.read(arena)[index].flags & StagingFlags.STAGED
    return True


@kernel
def grant_permits(arena: Arena) -> None:
    """One attacker to a target, and the one that already has the permit keeps it."""
    staging, creatures, director = STAGING.write(arena), CREATURES.read(arena), DIRECTOR.read(arena)[0]
    for number in range(target_room(arena)):
        target, party = TARGETS.read(arena)[number], TARGET_PARTY + number
        chosen, nearest_m = -1, 1e30
        for index in range(creature_end(arena)):
            held = staging[index].permit == party
            if held:
                staging[index].permit = NOBODY
            if creatures[index].subject == TARGET_PARTY + number and is_exposed(target):
                apart = distance(position_of(arena, index), target.position) * (0.3 if held else 1.0)
                if _is_fair(arena, index, number) and _is_allowed(arena, index, number) and apart < nearest_m:
                    chosen, nearest_m = index, apart
        if chosen >= 0:
            staging[chosen].permit = party

    easing = director.phase >= Pace.DECAY or director.flags & DirectorFlags.WAY_OUT_OPEN != 0
    for index in range(creature_end(arena)):
        involved = staging[index].flags & (StagingFlags.STAGED | StagingFlags.RESTRAINED) or is_target(
            creatures[index].subject
        )
        staging[index].flags &= ~StagingFlags.RESTRAINED
        if easing and involved and not director.flags & DirectorFlags.CATASTROPHIC:
            staging[index].flags |= StagingFlags.RESTRAINED
