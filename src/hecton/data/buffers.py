"""Buffers: what an arena holds, each with its one owner, declared as module constants."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from hecton.data.directory import DirectoryEntry, Role
from hecton.data.law import LayoutError
from hecton.data.layouts import FieldType, Layout
from hecton.data.records import field_type
from hecton.kernel.arena import SLOTS, ArenaPointer, SlotConstant
from hecton.kernel.enums import Choice
from hecton.kernel.references import Span

T = TypeVar("T")


class Phase(Choice):
    """The named parts of a tick, in order, and the time around it."""

    SETUP = 0
    MAINTENANCE = 1
    INPUTS = 2
    DIRECTOR = 3
    COGNITION = 4
    NAVIGATION = 5
    MOTION = 6
    SCHOOLS = 7
    SWAP = 8
    TELEMETRY = 9
    HOST = 10
    """Between ticks."""


@dataclass(frozen=True)
class Per:
    """A capacity that follows one of the arena's named dimensions: `times * dimension + plus`."""

    dimension: str
    times: int = 1
    plus: int = 0
    by: str | None = None
    """A second dimension, which multiplies the first."""
    more: "tuple[Per, ...]" = ()
    """What `+` has added to it."""

    def __add__(self, other: "Per") -> "Per":
        return replace(self, more=(*self.more, *other.terms))

    @property
    def terms(self) -> "tuple[Per, ...]":
        return replace(self, more=()), *self.more


@dataclass(eq=False)
class Buffer(SlotConstant, Generic[T]):
    """A fixed run of elements. For a NumPy scalar, kernels get a plain array; annotate it `Buffer[Any]`."""

    slot: int
    """Its place in the directory. Files name buffers by label."""
    label: str
    element: "type[T] | Any"
    """A record class, a field type such as `Double3`, or a NumPy scalar type."""
    _: KW_ONLY
    capacity: int | Per
    owner: str
    writer: Phase
    lent_to: tuple[Phase, ...] = ()
    """Other phases of a compiled tick that write it, as when one spawns a creature. Phases never overlap."""
    readers: tuple[Phase, ...] = ()
    role: Role = Role.TRUTH
    black_box: tuple[str, ...] = ()
    """The fields that its owner's black box records."""

    doubled = False
    entry_shape = DirectoryEntry.shape

    def __post_init__(self) -> None:
        kind = field_type(self.element)
        if kind is None and isinstance(self.element, type) and issubclass(self.element, np.number):
            scalar = np.dtype(self.element)
            kind = FieldType(f"{scalar.kind}{8 * scalar.itemsize}")
        if kind is None:
            raise LayoutError(f"buffer {self.label}: {self.element!r} is not plain data")
        if isinstance(kind.base, Layout) and kind.base.packed:
            raise LayoutError(f"buffer {self.label}: {kind.name} is a packed file record; copy it into an aligned one")
        if not self.owner:
            raise LayoutError(f"buffer {self.label} needs an owner")
        if not 0 <= self.slot < SLOTS:
            raise LayoutError(f"buffer {self.label}: slot {self.slot} is outside 0 to {SLOTS - 1}")
        self.type: FieldType = kind
        self.shape = kind.shape

    def capacity_in(self, dimensions: Mapping[str, int]) -> int:
        if isinstance(self.capacity, int):
            return self.capacity
        return sum(
            dimensions[term.dimension] * (dimensions[term.by] if term.by else 1) * term.times + term.plus
            for term in self.capacity.terms
        )

    @property
    def dimensions(self) -> list[str]:
        """Those that its capacity follows."""
        terms = self.capacity.terms if isinstance(self.capacity, Per) else ()
        return [name for term in terms for name in (term.dimension, term.by) if name]

    if TYPE_CHECKING:  # these exist in kernels only

        def read(self, arena: ArenaPointer) -> Span[T]: ...
        def write(self, arena: ArenaPointer) -> Span[T]: ...
        def entry(self, arena: ArenaPointer) -> DirectoryEntry: ...


class DoubleBuffer(Buffer[T]):
    """Consumers read the front half while the owner writes the back. `signals.swap` exchanges them."""

    doubled = True


class Lane(DoubleBuffer[T]):
    """Signals of one type. What is published in one frame is the read-only snapshot of the next."""


class Ring(Buffer[T]):
    """Keeps the latest `capacity` records. Record number `n` is at `n % capacity`."""
