"""The directory at the start of every arena: one entry per slot, saying where a buffer is and how full."""

from hecton.data.layouts import Boundary
from hecton.data.records import I64, U32, U64, Record
from hecton.kernel.arena import ENTRY_OFFSETS, ENTRY_SIZE, SLOTS, raw_view
from hecton.kernel.enums import Choice

ALIGNMENT = 64
DIRECTORY_SIZE = SLOTS * ENTRY_SIZE
FIRST_HOST_SLOT = 128
"""Slots below this are the world's, and `ai_state_hash` covers them alone."""


class Role(Choice):
    UNUSED = 0
    TRUTH = 1
    """Saved, hashed and rolled back."""
    PRESENTATION = 2
    """Derived from truth, and never read by it."""
    SCRATCH = 3
    """Holds nothing from one phase to the next."""


class DirectoryEntry(Record, boundaries=Boundary.HOT | Boundary.SAVE):
    offset: U64
    size: U64
    """Bytes, both halves of a double buffer together."""
    total: I64
    """Records ever pushed onto a ring."""
    capacity: U32
    front: U32
    """Which half of a double buffer is read."""
    count: U32
    """Elements in use; in a double buffer, those of the front half."""
    pending: U32
    """Signals published to the back half so far."""
    shed: U32
    """Signals dropped for want of room."""
    rejected: U32
    """Signals dropped for a non-finite value."""
    stride: U32
    generation: U32
    role: Role
    supplied: U32
    """1 for truth that the host supplies again from files of its own. It is rolled back, and not saved or hashed."""


assert DirectoryEntry.layout.size == ENTRY_SIZE
assert ENTRY_OFFSETS.items() <= {field.name: field.offset for field in DirectoryEntry.layout.fields}.items()

entries_at = raw_view(DirectoryEntry.shape)
"""`entries_at(arena, 0, SLOTS)` is the directory, in a kernel."""
