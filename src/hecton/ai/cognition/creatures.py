"""A creature's mind. Entry `i` belongs to entry `i` of the entity streams, and to navigation agent `i`."""

from typing import Annotated

from hecton.ai.cognition.species import DRIVES, HOST_INPUTS, SPECIES, Species
from hecton.ai.state import SAVED, THINKING
from hecton.ai.vocabulary import Action, Intent, is_creature
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.entities import HOT_ENTITIES, EntityFlags, world_position
from hecton.data.records import F32, I64, U32, Double3, Float3, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.enums import Flags
from hecton.kernel.references import Span


class MindFlags(Flags):
    HOST_MOVES = 1
    """The host owns its motion."""
    FORCED = 2
    """The host chose its intent."""
    ROUTED = 4
    """It follows a route, and not a straight line."""
    BITTEN = 8
    """The present strike has landed."""


class Creature(Record, boundaries=SAVED):
    goal: Double3
    planned_goal: Double3
    """The goal when its way there was last checked."""
    regard: Double3
    """Where it believes its subject to be."""
    home: Double3
    meal: Double3
    """The feeding ground that it favoured at its last survey."""
    stimulus_cursor: I64
    host_inputs: Annotated[Span[F32], HOST_INPUTS]
    wanted_m_s: F32
    cornered: F32
    meal_weight: F32
    meal_party: U32
    from_quality: F32
    """Below this quality it lies dormant."""
    intent_tick: U32
    cause_tick: U32
    action_tick: U32
    action_end: U32
    scan_tick: U32
    """When it last looked round for other creatures and scents."""
    survey_tick: U32
    """When it last chose where to feed, read the current and marked the water."""
    plan_tick: U32
    call_tick: U32
    memory_head: U32
    memory_tick: U32
    """When it last stored a memory."""
    # What every tick touches is kept together from here on, in two cache lines.
    drives: Annotated[Span[F32], DRIVES]
    current: Float3
    way: Float3
    """Where it wants to face: of length 1, or zero."""
    last_step: Float3
    previous_heading: Float3
    way_m_s: F32
    free_m: F32
    """How far it can go, any way, before the level must be looked at again."""
    species: U32
    """An index into the species table."""
    flags: MindFlags
    intent: Intent
    subject: U32
    """The party that its intent is about."""
    cause: U32
    action: Action
    thought_tick: U32
    _pad0: U32


CREATURES: Buffer[Creature] = Buffer(
    22,
    "cognition.creatures",
    Creature,
    capacity=Per("creatures"),
    owner="cognition",
    writer=Phase.COGNITION,
    lent_to=(Phase.INPUTS, Phase.DIRECTOR, Phase.MOTION),
    readers=(*THINKING, Phase.SWAP),
    black_box=("intent", "drives"),
)


@kernel
def creature_end(arena: Arena) -> int:
    """One past the highest index that was ever used."""
    return HOT_ENTITIES.entry(arena).count


@kernel
def is_alive(arena: Arena, index: int) -> bool:
    return HOT_ENTITIES.read(arena)[index].flags & EntityFlags.ALIVE != 0


@kernel
def index_of(arena: Arena, creature_id: int) -> int:
    """The index of the creature with this id, or -1 if it is gone."""
    bodies = HOT_ENTITIES.read(arena)
    if not is_creature(creature_id):
        return -1
    index = (creature_id - 1) % len(bodies)
    return index if bodies[index].id == creature_id else -1


@kernel
def id_of(arena: Arena, index: int) -> int:
    return HOT_ENTITIES.read(arena)[index].id


@kernel
def position_of(arena: Arena, index: int) -> Vec3:
    return world_position(HOT_ENTITIES.read(arena)[index].position)


@kernel
def species_of(arena: Arena, index: int) -> Species:
    return SPECIES.read(arena)[CREATURES.read(arena)[index].species]


@kernel
def is_hostile(intent: Intent) -> bool:
    return intent in (Intent.STALK, Intent.DEFEND, Intent.LURE, Intent.ATTACK)
