"""Black boxes: each owner's last 300 records, and the fault flags that ask for a dump."""

from hecton.data.arena import Arena
from hecton.data.buffers import Phase, Ring
from hecton.data.directory import Role
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U32, Record
from hecton.data.signals import push
from hecton.kernel import kernel
from hecton.kernel.enums import Flags

BLACK_BOX_ENTRIES = 300


class Fault(Flags):
    NOT_FINITE = 1
    STALE_HANDLE = 2
    OVERFLOW = 4
    """Work was shed on many ticks in a row."""
    LOCK = 8
    """A write lock outlived its phase."""


class BlackBoxEntry(Record, boundaries=Boundary.HOT | Boundary.FILE):
    tick: U32
    owner: Phase
    subject: U32
    """What the owner was working on: an id or a count, as its docs say."""
    digest: U32
    faults: Fault
    quality: F32
    shed: U32
    _pad0: U32


def black_box(slot: int, owner: str, phase: Phase) -> Ring[BlackBoxEntry]:
    """Declare an owner's black box."""
    return Ring(
        slot,
        f"{owner}.black_box",
        BlackBoxEntry,
        capacity=BLACK_BOX_ENTRIES,
        owner=owner,
        writer=phase,
        readers=(Phase.HOST,),
        role=Role.PRESENTATION,
    )


@kernel
def note(
    arena: Arena,
    box: Ring[BlackBoxEntry],
    tick: int,
    owner: Phase,
    subject: int,
    digest: int,
    faults: int,
    quality: float,
    shed: int,
) -> None:
    entry = BlackBoxEntry()
    entry.tick = tick
    entry.owner = owner
    entry.subject = subject
    entry.digest = digest
    entry.faults = faults  # type: ignore[assignment]
    entry.quality = quality
    entry.shed = shed
    push(arena, box, entry)
