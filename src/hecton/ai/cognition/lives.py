"""What a creature keeps for longer than a memory: its company, its round, its quarry's trail and its lessons."""

from typing import Annotated

from hecton.ai.cognition.species import SENSE_ROOM
from hecton.ai.state import SAVED
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.records import F32, U32, Double3, Float3, Record
from hecton.kernel.references import Span


class Trail(Record, boundaries=SAVED):
    """What it has made of its memories of the quarry that it is after."""

    position: Double3
    """Where it last seemed to be."""
    opening: Double3
    """Where it last seemed to be, with a way open to it."""
    post: Double3
    """Where to wait for it to come out."""
    hideout: Double3
    """Where quarry last got away."""
    velocity: Float3
    barred: F32
    """From 0 to 1: how sure it is that it cannot get at it."""
    knows_hideout: F32
    """From 0 to 1. It grows each time that quarry gets away at the same place."""
    party: U32
    cause: U32
    tick: U32
    """When it was last sensed, by `cause`."""
    hid_tick: U32
    """When it last got away."""
    is_obscured: U32
    """1 while rock would stop a straight charge."""


class Life(Record, boundaries=SAVED):
    trail: Trail
    station: Double3
    """The place on its round that it is making for."""
    trick: Double3
    """Where it last met something that it has learnt not to heed."""
    jaded: Annotated[Span[F32], SENSE_ROOM]
    """For each sense, from 0 to 1: how far it has stopped believing what nobody gives off."""
    bold: Annotated[Span[F32], SENSE_ROOM]
    """For each sense, from 0 to 1: how much of its dread it has lost."""
    eaten: F32
    """The share of its carcass that is gone."""
    leg: U32
    """Which leg of its round ends at `station`, plus one."""
    trick_cause: U32
    lesson_tick: U32
    """When it last learnt something."""
    lesson_cause: U32
    lesson: F32
    """How well it now knows that."""
    leader: U32
    """The id of the one of its kind that it follows on the round, or 0."""
    ally: U32
    """The id of the nearest of its kind, or 0."""


LIVES: Buffer[Life] = Buffer(
    121,
    "cognition.lives",
    Life,
    capacity=Per("creatures"),
    owner="cognition",
    writer=Phase.COGNITION,
    lent_to=(Phase.INPUTS, Phase.DIRECTOR, Phase.MOTION),
    readers=(Phase.HOST,),
)
