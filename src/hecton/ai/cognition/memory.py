"""A ring of decaying, imprecise memories: all that a creature knows of anything."""

from hecton.ai.cognition.creatures import CREATURES, id_of, position_of, species_of
from hecton.ai.cognition.learning import heed, learn_it_was_nothing
from hecton.ai.director.state import STAGING, StagingFlags
from hecton.ai.sense_table import blur_of, is_sense, sense_row
from hecton.ai.state import SAVED, by_quality, chance, now
from hecton.ai.vocabulary import NOBODY
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.records import F32, U32, Double3, Record
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import trailing_zeros
from hecton.kernel.random import direction, mix
from hecton.kernel.vector import distance, is_within

MEMORY_CAPACITY = 16
FEWEST_MEMORIES = 6
SAME_PLACE_M = 6.0
_ALL = (1 << MEMORY_CAPACITY) - 1


class Memory(Record, boundaries=SAVED):
    position: Double3
    """Where it seemed to be, in metres."""
    error_m: F32
    """How far off that is."""
    strength: F32
    """From 0 to 1, when it was stored. It fades from there."""
    appeal: F32
    """From 0 to 1: how much it means quarry."""
    dread: F32
    """From 0 to 1: how much it means menace."""
    party: U32
    """Whom it is of."""
    cause: U32
    """A `Sense`, or the `Cause` of a hint or a wound."""
    tick: U32
    """When it was sensed; 0 in an entry that was never used."""
    _pad0: U32


MEMORIES: Buffer[Memory] = Buffer(
    25,
    "cognition.memories",
    Memory,
    capacity=Per("creatures", MEMORY_CAPACITY),
    owner="cognition",
    writer=Phase.COGNITION,
    lent_to=(Phase.INPUTS, Phase.DIRECTOR, Phase.MOTION),
    readers=(Phase.HOST,),
)


@kernel
def usable_memories(arena: Arena) -> int:
    """Those of a creature that is no danger to any target."""
    return int(by_quality(arena, FEWEST_MEMORIES, MEMORY_CAPACITY) + 0.5)


@kernel
def memory_of(arena: Arena, index: int, entry: int) -> Memory:
    return MEMORIES.write(arena)[index * MEMORY_CAPACITY + entry]


@inline_kernel
def next_memory(entries: int) -> tuple[int, int]:
    """The first entry of a set that is kept as bits, and the rest."""
    return trailing_zeros(entries), entries & (entries - 1) & _ALL


@kernel
def _entry_for(arena: Arena, index: int, cause: int, party: int, place: Vec3) -> int:
    """That of the same thing by the same sense, or else one that has faded, or else the next in the ring."""
    creature = CREATURES.write(arena)[index]
    entries = creature.live_memories & _ALL
    while entries:
        entry, entries = next_memory(entries)
        memory = memory_of(arena, index, entry)
        same = memory.party == party and memory.cause == cause
        if same and (party != NOBODY or is_within(memory.position, place, SAME_PLACE_M + 2.0 * memory.error_m)):
            return entry
    usable = MEMORY_CAPACITY if STAGING.read(arena)[index].flags & StagingFlags.CLOSE else usable_memories(arena)
    entry = trailing_zeros(~creature.live_memories)
    if entry >= usable:
        entry = creature.memory_head % usable
        for _ in range(usable if creature.subject != NOBODY else 0):  # or a crowd would make it lose its thread
            if memory_of(arena, index, entry).party != creature.subject:
                break
            entry = (entry + 1) % usable
        creature.memory_head = entry + 1
    creature.live_memories |= 1 << entry
    return entry


@kernel
def remember(arena: Arena, index: int, cause: int, party: int, place: Vec3, strength: float) -> Memory:
    """Store what was sensed, off by an error that grows with distance. The caller may adjust how it felt."""
    memory = memory_of(arena, index, _entry_for(arena, index, cause, party, place))
    error_m = blur_of(cause) * distance(place, position_of(arena, index))
    memory.position = place + direction(mix(chance(arena, id_of(arena, index)), cause)) * error_m
    memory.error_m = error_m
    memory.strength = strength
    memory.party = party
    memory.cause = cause
    memory.tick = CREATURES.write(arena)[index].memory_tick = now(arena)
    species = species_of(arena, index)
    sensed = is_sense(cause)
    memory.appeal = species.appeal[sense_row(cause)] if sensed else 0.0
    memory.dread = species.dread[sense_row(cause)] if sensed else 0.0
    if sensed and CREATURES.read(arena)[index].is_taught:
        believed, dreaded = heed(arena, index, cause, party, memory.position)
        memory.strength, memory.dread = strength * believed, memory.dread * dreaded
    return memory


@kernel
def forget_near(arena: Arena, index: int, place: Vec3) -> None:
    """It went there, and has seen what there was to see. If that was nobody, it has been fooled."""
    for entry in range(MEMORY_CAPACITY):
        memory = memory_of(arena, index, entry)
        if distance(memory.position, place) < SAME_PLACE_M:
            if memory.party == NOBODY and memory.strength > 0.0:
                learn_it_was_nothing(arena, index, memory.cause)
            memory.strength = 0.0
