"""Threads that take shares of a tick. The one that steps the world never waits for another to turn up."""

from hecton.ai.body.steering import steer_share
from hecton.ai.cognition.thinking import think_share
from hecton.ai.motion import move_share
from hecton.ai.shares import share_count
from hecton.ai.views import describe_share
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Phase
from hecton.data.directory import Role
from hecton.data.records import I64, Record
from hecton.kernel import kernel
from hecton.kernel.addresses import address_of
from hecton.kernel.atomics import atomic_add, atomic_load, atomic_swap
from hecton.kernel.enums import Choice

PATIENCE = 1 << 20
"""A helper that has looked this many times, for about a millisecond, and seen no step begin, gives up."""
_FIELD = 0xFFFF
_FROM_FRONT, _FROM_BACK, _COUNT_SHIFT, _STAGE_SHIFT = 1, 1 << 16, 32, 48


class Stage(Choice):
    THINK = 0
    STEER = 1
    MOVE = 2
    DESCRIBE = 3


class Signal(Record):
    word: I64


CREW: Buffer[Signal] = Buffer(
    78, "shares.crew", Signal, capacity=24, owner="dispatcher", writer=Phase.HOST, role=Role.SCRATCH
)
TICKET, DONE, STEPPING = 0, 8, 16
"""Its words, a cache line apart. The ticket holds the stage, its shares, and how many were taken from each end."""


@kernel
def _word(arena: Arena, which: int) -> int:
    return address_of(CREW.read(arena)[which])


@kernel
def _work(arena: Arena, stage: int, number: int) -> None:
    if stage == Stage.THINK:
        think_share(arena, number)
    elif stage == Stage.STEER:
        steer_share(arena, number)
    elif stage == Stage.MOVE:
        move_share(arena, number)
    else:
        describe_share(arena, number)


@kernel
def _is_spent(ticket: int) -> bool:
    return (ticket & _FIELD) + (ticket >> 16 & _FIELD) >= ticket >> _COUNT_SHIFT & _FIELD


@kernel
def _take_shares(arena: Arena, end: int) -> None:
    """Helpers take from the back, so that a creature mostly stays in one core's cache."""
    while not _is_spent(atomic_load(_word(arena, TICKET))):
        ticket = atomic_add(_word(arena, TICKET), end)
        if not _is_spent(ticket):
            from_back = (ticket >> _COUNT_SHIFT & _FIELD) - 1 - (ticket >> 16 & _FIELD)
            _work(arena, ticket >> _STAGE_SHIFT, ticket & _FIELD if end == _FROM_FRONT else from_back)
            atomic_add(_word(arena, DONE), 1)


@kernel
def run_stage(arena: Arena, stage: Stage) -> None:
    count = share_count(arena)
    if count == 1:
        _work(arena, stage, 0)
        return
    atomic_swap(_word(arena, DONE), 0)
    atomic_swap(_word(arena, TICKET), stage << _STAGE_SHIFT | count << _COUNT_SHIFT)
    _take_shares(arena, _FROM_FRONT)
    while atomic_load(_word(arena, DONE)) < count:
        pass


@kernel
def set_stepping(arena: Arena, stepping: bool) -> None:
    atomic_swap(_word(arena, STEPPING), int(stepping))


@kernel
def help_step(arena: Arena) -> None:
    """Take shares until the step that is running, or about to, has ended."""
    for _ in range(PATIENCE):
        if atomic_load(_word(arena, STEPPING)):
            break
    while atomic_load(_word(arena, STEPPING)):
        _take_shares(arena, _FROM_BACK)
