"""Kernels do not check bounds, so a world that came from a file is checked once, before it runs."""

from typing import Any

from hecton.ai.body.state import BODIES, FENCES, MATES
from hecton.ai.capacities import SCHOOL_ROOM
from hecton.ai.cognition.creatures import CREATURES
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.memory import MEMORIES, MEMORY_CAPACITY
from hecton.ai.cognition.neighbours import BEADS, GRID, grid_is_sound
from hecton.ai.cognition.species import SPECIES, species_is_sound
from hecton.ai.cognition.stimuli import PLUMES, PULSES
from hecton.ai.cognition.thinking import CALLS
from hecton.ai.commands import host_path_room
from hecton.ai.director.state import GROUPS, RULES, STAGING, WATCHES, leader_of, rules_are_sound
from hecton.ai.intent_table import INTENTS
from hecton.ai.navigation.integrity import navigation_is_sound
from hecton.ai.navigation.state import TRAIL, TRAIL_POINTS
from hecton.ai.sense_table import is_cause, is_sense
from hecton.ai.state import SITES, SKY, TARGETS, WORLD, target_end, target_room
from hecton.ai.swarm.schools import SCHOOLS
from hecton.ai.vocabulary import Action, Pace
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.directory import FIRST_HOST_SLOT, entries_at
from hecton.data.entities import COLD_ENTITIES, HOT_ENTITIES
from hecton.data.maintenance import maintenance_is_sound
from hecton.kernel import kernel
from hecton.kernel.references import is_finite_record

LARGEST_COUNT = 1 << 60
_MOST_SCHOOLS = SCHOOL_ROOM.most


@kernel
def all_records_finite(arena: Arena, buffer: Buffer[Any]) -> bool:
    records = buffer.read(arena)
    for index in range(len(records)):
        if not is_finite_record(records[index]):
            return False
    return True


@kernel
def _counts_are_sound(arena: Arena) -> bool:
    entries = entries_at(arena, 0, FIRST_HOST_SLOT)
    for slot in range(FIRST_HOST_SLOT):
        entry = entries[slot]
        if max(entry.count, entry.pending) > entry.capacity or entry.front > 1 or not 0 <= entry.total < LARGEST_COUNT:
            return False
    fewest = min(len(HOT_ENTITIES.read(arena)), target_room(arena), len(SPECIES.read(arena)), len(PLUMES.read(arena)))
    schools = 1 <= len(SCHOOLS.read(arena)) <= _MOST_SCHOOLS
    return fewest > 0 and schools and host_path_room(arena) > 0 and len(TRAIL.read(arena)) >= TRAIL_POINTS


@kernel
def _body_and_life_are_sound(arena: Arena, index: int) -> bool:
    body, life = BODIES.read(arena)[index], LIVES.read(arena)[index]
    for mate in range(MATES):
        if body.mates[mate] >= len(BODIES.read(arena)):
            return False
    causes = is_cause(life.trail.cause) and is_cause(life.trick_cause) and is_cause(life.lesson_cause)
    return causes and body.mate_count <= MATES and body.fence_count <= FENCES


@kernel
def _creatures_are_sound(arena: Arena) -> bool:
    bodies, creatures, pulses = HOT_ENTITIES.read(arena), CREATURES.read(arena), PULSES.entry(arena).total
    for index in range(len(bodies)):
        body, creature = bodies[index], creatures[index]
        if body.id != COLD_ENTITIES.read(arena)[index].id or (body.id == 0) != (body.flags == 0):
            return False
        if body.id == 0 and STAGING.read(arena)[index].flags:
            return False
        if body.id and ((body.id - 1) % len(bodies) != index or index >= HOT_ENTITIES.entry(arena).count):
            return False
        if creature.species >= max(1, SPECIES.entry(arena).count) or not 0 <= creature.stimulus_cursor <= pulses:
            return False
        if not _body_and_life_are_sound(arena, index):
            return False
        if creature.intent >= INTENTS or creature.action > Action.RECOVERY or not is_cause(creature.cause):
            return False
        for entry in range(MEMORY_CAPACITY):
            if not is_cause(MEMORIES.read(arena)[index * MEMORY_CAPACITY + entry].cause):
                return False
    return grid_is_sound(arena)


@kernel
def _surroundings_are_sound(arena: Arena) -> bool:
    for index in range(SPECIES.entry(arena).count):
        if not species_is_sound(SPECIES.read(arena)[index]):
            return False
    for index in range(len(PULSES.read(arena))):
        if not is_sense(PULSES.read(arena)[index].kind):
            return False
    for index in range(len(PLUMES.read(arena))):
        if not is_sense(PLUMES.read(arena)[index].source.kind):
            return False
    for index in range(len(SCHOOLS.read(arena))):
        if not 0 <= SCHOOLS.read(arena)[index].stimulus_cursor <= PULSES.entry(arena).total:
            return False
    for number in range(target_room(arena)):
        group, target, leader = GROUPS.read(arena)[number], TARGETS.read(arena)[number], leader_of(arena, number)
        paced = group.phase <= Pace.RELAX and group.refuge <= SITES.entry(arena).count and group.tokens >= 0.0
        sized = 0.0 <= target.radius_m <= 1e4 and (number < target_end(arena) or target.flags == 0)
        if not (paced and sized and 0.0 <= group.stress <= 1.0 and leader <= number):
            return False
    world = WORLD.read(arena)[0]
    return 0.0 <= world.quality <= 1.0 and world.twilight_m > 0.0


@kernel
def world_is_sound(arena: Arena) -> bool:
    """Whether every index and count is in range and every number finite."""
    return (
        _counts_are_sound(arena)
        and _creatures_are_sound(arena)
        and _surroundings_are_sound(arena)
        and navigation_is_sound(arena)
        and maintenance_is_sound(arena)
        and all_records_finite(arena, WORLD)
        and all_records_finite(arena, TARGETS)
        and all_records_finite(arena, SITES)
        and all_records_finite(arena, HOT_ENTITIES)
        and all_records_finite(arena, CREATURES)
        and all_records_finite(arena, MEMORIES)
        and all_records_finite(arena, BODIES)
        and all_records_finite(arena, LIVES)
        and all_records_finite(arena, BEADS)
        and all_records_finite(arena, GRID)
        and all_records_finite(arena, SKY)
        and all_records_finite(arena, PULSES)
        and all_records_finite(arena, PLUMES)
        and all_records_finite(arena, CALLS)
        and all_records_finite(arena, SCHOOLS)
        and rules_are_sound(RULES.read(arena)[0])
        and all_records_finite(arena, GROUPS)
        and all_records_finite(arena, WATCHES)
        and all_records_finite(arena, STAGING)
    )
