"""What a body keeps between ticks. Entry `i` belongs to creature `i`."""

from typing import Annotated

from hecton.ai.cognition.creatures import CREATURES
from hecton.ai.cognition.species import MOST_LINKS
from hecton.ai.state import SAVED, THINKING
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.entities import HOT_ENTITIES
from hecton.data.records import F32, U16, U32, Float3, Record
from hecton.kernel import inline_kernel
from hecton.kernel.enums import Flags
from hecton.kernel.prefetch import prefetch_end, prefetch_start
from hecton.kernel.references import Span

MATES = 3
FENCES = 2
FETCH_AHEAD = 12


class Care(Flags):
    """Why its steps must be checked, until it next steers."""

    NONE = 0
    STEP = 1
    """It might not stop short of rock, the surface or another creature; or something has changed."""
    HULL = 2
    KINK = 4
    """It has turned on the spot, and its spine must follow."""


class Fence(Record, boundaries=SAVED):
    """A plane between a creature and another, which it must be able to stop short of."""

    towards: Float3
    """Of length 1."""
    room_m: F32
    """How far off it is."""


class Body(Record, boundaries=SAVED):
    """A creature's position is the centre of its head. Its spine lies along the way that the head has come."""

    neck: Float3
    """From the head to the first joint. When that is a link's length, the head leaves a new joint."""
    spin: Float3
    """What each tick adds to its heading."""
    thrust: Float3
    """What each tick adds to its velocity."""
    care: Care
    bank: F32
    """Radians, positive to its left."""
    effort: F32
    """From 0 to 1."""
    tail_phase: F32
    """From 0 to 1 through a beat."""
    tail_hz: F32
    wanted_bank: F32
    """What `bank` eases towards."""
    wanted_effort: F32
    # A tick in open water touches only the cache line above.
    free_m: F32
    """How far it can go, any way, before the level must be looked at again."""
    yaw_rad_s: F32
    """Positive to its left."""
    link_m: F32
    """That with which its spine was laid. When it is not its species', the spine is laid afresh."""
    mates: Annotated[Span[U32], MATES]
    """The indices of the creatures that it minds, nearest first."""
    links: Annotated[Span[Float3], MOST_LINKS]
    """From each joint to the next, towards the tail."""
    fences: Annotated[Span[Fence], FENCES]
    fence_count: U32
    mate_count: U16
    is_disguised: U16
    """1 while others see only its light."""


BODIES: Buffer[Body] = Buffer(
    79,
    "motion.bodies",
    Body,
    capacity=Per("creatures"),
    owner="motion",
    writer=Phase.MOTION,
    lent_to=(Phase.INPUTS, Phase.DIRECTOR),
    readers=(*THINKING, Phase.SWAP, Phase.HOST),
)


@inline_kernel
def fetch_motion(arena: Arena, index: int) -> None:
    """In a pass over all creatures: ask for what every tick touches of one that is a little further on."""
    ahead = min(index + FETCH_AHEAD, len(BODIES.read(arena)) - 1)
    prefetch_start(BODIES.read(arena)[ahead])
    prefetch_end(CREATURES.read(arena)[ahead])
    prefetch_start(HOT_ENTITIES.read(arena)[ahead])
