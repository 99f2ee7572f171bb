"""Reading records that an earlier release stored, in kernels, so that the native library needs no Python for it.

A former layout and today's are compared once, by field name, into a table of byte ranges to copy.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.arena import Arena
from hecton.data.directory import entries_at
from hecton.data.law import LayoutError
from hecton.data.layouts import FieldType, Layout
from hecton.data.records import Record, rows
from hecton.data.stored import StoredEntry
from hecton.kernel import kernel
from hecton.kernel.addresses import address_of, copy_bytes, zero_bytes
from hecton.kernel.arena import SLOTS, raw_view
from hecton.kernel.shapes import ScalarShape

TAG_MASK = 0xFFFFFFFF
"""A layout's tag is this much of its hash, which fits a section's header and a command."""
_FORMER, _PRESENT, _STRIDE, _FROM, _TO, _SIZE, _COLUMNS = range(7)
_SET_WORD = -1
"""In the column `_FROM`: the row stores the four bytes that are in its `_SIZE`."""
_words_at = raw_view(ScalarShape("u32"))

Upgrades = NDArray[np.int64]


@dataclass(frozen=True)
class Upgrade:
    """Fields are copied by name. Arrays may grow, a former field may be dropped, and a new one is zero."""

    former: type[Record]
    present: type[Record]
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """For new fields that are not zero."""
    renamed: Mapping[str, str] = field(default_factory=dict)


def tag_of(record: type[Record]) -> int:
    return record.layout.hash & TAG_MASK


def _copies(
    old: FieldType, new: FieldType, source: int, target: int, renamed: Mapping[str, str]
) -> Iterator[tuple[int, int, int]]:
    if old.dtype == new.dtype:
        yield source, target, old.size
    elif old.count and new.count and old.count <= new.count:
        before, after = replace(old, count=None), replace(new, count=None)
        for index in range(old.count):
            yield from _copies(before, after, source + index * before.size, target + index * after.size, {})
    elif isinstance(old.base, Layout) and isinstance(new.base, Layout) and not (old.count or new.count):
        kept = {each.name: each for each in new.base.fields if not each.is_padding}
        for each in old.base.fields:
            if now := kept.get(renamed.get(each.name, each.name)):
                yield from _copies(each.type, now.type, source + each.offset, target + now.offset, {})
    else:
        raise LayoutError(f"a stored {old.name} cannot become a {new.name}; give the new field another name")


def upgrade_table(upgrades: Iterable[Upgrade]) -> Upgrades:
    table = []
    for upgrade in upgrades:
        former, present = upgrade.former.layout, upgrade.present.layout
        words = rows(upgrade.present, **upgrade.defaults).view(np.uint32)
        moves = [(_SET_WORD, 4 * int(place), int(words[place])) for place in np.flatnonzero(words)]
        moves += _copies(FieldType(former), FieldType(present), 0, 0, upgrade.renamed)
        table += [(tag_of(upgrade.former), tag_of(upgrade.present), former.size, *move) for move in moves]
    return np.array(table, np.int64).ravel()


@kernel
def stored_stride(table: Upgrades, former: int, present: int, size: int) -> int:
    """The bytes of a record stored with the tag `former`, or 0 if it cannot be read. `size` is that of today's."""
    if former == present:
        return size
    for row in range(0, len(table), _COLUMNS):
        if table[row + _FORMER] == former and table[row + _PRESENT] == present:
            return int(table[row + _STRIDE])
    return 0


@kernel
def upgrade_record(table: Upgrades, former: int, present: int, source: int, available: int, target: int) -> None:
    """Fill a zeroed record from a stored one. Only `available` bytes of it are there, and the rest are zeros."""
    if former == present:
        copy_bytes(target, source, max(0, available))
        return
    for row in range(0, len(table), _COLUMNS):
        if table[row + _FORMER] == former and table[row + _PRESENT] == present:
            first, size = table[row + _FROM], table[row + _SIZE]
            if first == _SET_WORD:
                _words_at(target, table[row + _TO], 1)[0] = size
            else:
                held = max(0, min(size, available - first))
                copy_bytes(target + table[row + _TO], source + first, held)
                zero_bytes(target + table[row + _TO] + held, size - held)


@kernel
def is_readable(table: Upgrades, stored: StoredEntry, present: int, size: int) -> bool:
    return 0 < stored_stride(table, stored.layout_hash & TAG_MASK, present, size) == stored.stride


@kernel
def stored_fits(stored: StoredEntry, size: int, capacity: int, halves: int, may_grow: bool) -> bool:
    """Whether a stored buffer of `size` bytes goes into one of that capacity. A double buffer may always grow."""
    roomy = stored.capacity == capacity or (stored.capacity < capacity and (may_grow or halves == 2))
    counted = max(stored.count, stored.pending) <= stored.capacity and stored.front < halves == stored.halves
    return roomy and counted and 0 <= size <= stored.capacity * stored.stride * halves


@kernel
def take_stored(
    arena: Arena, slot: int, table: Upgrades, present: int, stored: StoredEntry, data: int, size: int
) -> None:
    """Fill a zeroed buffer, whose records have the tag `present`, from a stored one that is readable and fits."""
    entry, former = entries_at(arena, 0, SLOTS)[slot], stored.layout_hash & TAG_MASK
    for half in range(stored.halves):
        first, target = half * stored.capacity * stored.stride, address_of(arena) + entry.offset
        target += half * entry.capacity * entry.stride
        if former == present:
            copy_bytes(target, data + first, max(0, min(stored.capacity * stored.stride, size - first)))
            continue
        for index in range(stored.capacity):
            start = first + index * stored.stride
            upgrade_record(table, former, present, data + start, size - start, target + index * entry.stride)
    entry.total, entry.front, entry.count, entry.pending = stored.total, stored.front, stored.count, stored.pending
    entry.shed, entry.rejected = stored.shed, stored.rejected
