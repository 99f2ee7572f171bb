"""How the work on creatures is cut up, so that any number of threads gives the same result.

A *share* is a fixed run of creatures. While shares are worked on, a creature writes only its own records, and reads
only what no other is writing. Whatever touches anything else is an *errand*, which one thread runs afterwards in order.
"""

from typing import Annotated, Any

import numpy as np

from hecton.ai.intent_table import INTENTS
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.entities import HOT_ENTITIES
from hecton.data.records import F32, U32, Record
from hecton.kernel import inline_kernel, kernel
from hecton.kernel.enums import Flags
from hecton.kernel.references import Span

LEAST_SHARE = 96
MOST_SHARES = 128


class Errand(Flags):
    TELL = 1
    """Announce its intent."""
    ROUTE = 2
    DROP_ROUTE = 4
    MARK_WATER = 8
    WARN = 16
    EAT = 32
    TELL_LESSON = 64
    REVIEW_ROUTE = 128
    ATTACK = 256
    SINK = 512


class Share(Record):
    intent_seconds: Annotated[Span[F32], INTENTS + INTENTS % 2]
    active: U32
    """Its creatures that are admitted."""
    errands: U32
    """How many of its creatures have some."""
    first_view: U32
    not_finite: U32


_SCRATCH: dict[str, Any] = {"owner": "dispatcher", "writer": Phase.COGNITION, "role": Role.SCRATCH}
SHARES: Buffer[Share] = Buffer(
    76, "shares.tallies", Share, capacity=MOST_SHARES, lent_to=(Phase.MOTION, Phase.SWAP), **_SCRATCH
)
ERRANDS: Buffer[int] = Buffer(
    77, "shares.errands", np.int64, capacity=Per("creatures"), lent_to=(Phase.MOTION,), **_SCRATCH
)
"""From each share's first entry on: a creature's index, shifted left by `ERRAND_BITS`, and its `Errand`s."""
ERRAND_BITS = 16


@inline_kernel
def _share_size(arena: Arena) -> int:
    return max(LEAST_SHARE, (HOT_ENTITIES.entry(arena).capacity + MOST_SHARES - 1) // MOST_SHARES)


@kernel
def share_count(arena: Arena) -> int:
    return (HOT_ENTITIES.entry(arena).count + _share_size(arena) - 1) // _share_size(arena)


@kernel
def share_span(arena: Arena, number: int) -> tuple[int, int]:
    """Its first creature, and one past its last."""
    return number * _share_size(arena), min((number + 1) * _share_size(arena), HOT_ENTITIES.entry(arena).count)


@inline_kernel
def leave_errands(arena: Arena, share: Share, first: int, index: int, errands: int) -> None:
    if errands:
        ERRANDS.write(arena)[first + share.errands] = index << ERRAND_BITS | errands
        share.errands += 1


@inline_kernel
def errand_of(arena: Arena, number: int, place: int) -> tuple[int, int]:
    """A creature's index, and its errands."""
    entry = int(ERRANDS.read(arena)[number * _share_size(arena) + place])
    return entry >> ERRAND_BITS, entry & ((1 << ERRAND_BITS) - 1)
