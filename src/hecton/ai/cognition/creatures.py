"""A creature's mind. Entry `i` belongs to entry `i` of the entity streams, and to navigation agent `i`."""

from typing import Annotated

from hecton.ai.cognition.species import DRIVES, HOST_INPUTS, SPECIES, Species
from hecton.ai.intent_table import Intent
from hecton.ai.state import SAVED, THINKING
from hecton.ai.vocabulary import Action, is_creature
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.entities import HOT_ENTITIES, EntityFlags, world_position
from hecton.data.records import F32, I64, U8, U32, Double3, Float3, Record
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
    MAY_KILL = 16
    """The Director has found the present attack fair enough to be a target's last."""
    FLINCHED = 32
    """It has broken off a wind-up, and has not struck since."""
    BORED = 64
    """It has spent its curiosity, and has not yet got it back."""
    PLAIN_AIM = 128
    """The present attack could kill, so it is aimed at where its target is, and not ahead of it."""
    UNBORN = 256
    """It is to take the place of one that was killed, once its time has come and nobody is looking."""
    PREYED_ON = 512
    """Another creature killed it."""


class Creature(Record, boundaries=SAVED):
    goal: Double3
    """Where it is swimming to. This and all positions here are metres in the level's space."""
    planned_goal: Double3
    """The goal when its way there was last checked."""
    regard: Double3
    """Where it believes its subject to be."""
    home: Double3
    """The middle of its territory."""
    meal: Double3
    """The feeding ground that it favoured at its last survey."""
    lunge_from: Double3
    """Where its latest strike began."""
    stimulus_cursor: I64
    """The number of the first pulse that it has not met."""
    host_inputs: Annotated[Span[F32], HOST_INPUTS]
    """What the host last set, each from 0 to 1."""
    wanted_m_s: F32
    """The speed that its plan asks for."""
    cornered: F32
    """From 0 to 1. It rises while it flees and gets nowhere."""
    smarting: F32
    """The injury of the last few seconds, which is held against its poise."""
    stuck_s: F32
    """How long it has wanted to swim and got nowhere."""
    meal_weight: F32
    """How good `meal` is, from 0 to 1."""
    meal_party: U32
    """The school at `meal`, if it is one."""
    from_quality: F32
    """Below this quality it lies dormant."""
    intent_tick: U32
    """When it took up its intent, or died. Every tick here is 0 for never."""
    cause_tick: U32
    """When it sensed its cause."""
    action_tick: U32
    """When its action began."""
    action_end: U32
    """The tick on which its action ends."""
    scan_tick: U32
    """When it last looked round for other creatures and scents."""
    survey_tick: U32
    """When it last read the current and marked the water."""
    plan_tick: U32
    """When its way was last checked."""
    call_tick: U32
    """When it last gave a warning."""
    display_tick: U32
    """When it last gave a display."""
    flinch_tick: U32
    """When it last broke off a wind-up."""
    memory_head: U32
    """The entry of its ring of memories that is replaced next."""
    memory_tick: U32
    """When it last stored a memory."""
    live_memories: U32
    """A bit for each of its memories that may not have faded yet."""
    trail_until: U32
    """When the trail of its quarry runs out."""
    trick_tick: U32
    """When it last met something that it has learnt not to heed."""
    meal_tick: U32
    """When it last chose where to feed."""
    alarm: F32
    """From 0 to 1: the menace that it is fleeing from, which others of its kind can see."""
    thought_tick: U32
    """When it last thought."""
    # What every tick touches is kept together from here on.
    drives: Annotated[Span[F32], DRIVES]
    """The first seven of `Input`, each from 0 to 1."""
    current: Float3
    """The water's velocity at its last survey, in metres a second."""
    way: Float3
    """Where it wants to face: of length 1, or zero."""
    last_step: Float3
    """The metres that it moved on the last tick."""
    previous_heading: Float3
    """Before the last tick."""
    way_m_s: F32
    """The speed at which it wants to go that way."""
    species: U32
    """An index into the species table."""
    flags: MindFlags
    intent: Intent
    subject: U32
    """The party that its intent is about."""
    cause: U32
    """Why it has its intent: a `Sense` or a `Cause`."""
    action: Action
    roam_until: U32
    """Until this tick it gives up its goal, and swims where it can."""
    allies: U8
    """How many of its kind were about when it last looked."""
    place: U8
    """How many of those come before it, which gives each a place of its own in a pack or a herd."""
    is_eating: U8
    """This and the next are 1 until its thought has been acted on."""
    has_news: U8
    is_taught: U8
    """1 once it has learnt to heed a sense less."""
    _pad0: U8
    _pad1: U8
    _pad2: U8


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
