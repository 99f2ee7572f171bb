"""Rewrites a struct's fields so that they obey the rules on order, padding and size."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

from hecton.audit.layout import Layout, Slot, round_up
from hecton.audit.syntax import Declaration

_PADDING = re.compile(
    r"(m_|_*)(?i:pad|padding)_?([0-9]+[a-z]?|[A-Z])?_*|_+(?i:reserved|unused|filler|dummy)_?\d*|(?i:unused|filler)\d*"
)
_PAD_TYPES = ((8, "ulong"), (4, "uint"), (2, "ushort"), (1, "byte"))
_LONGEST_PAD_RUN = 64  # bytes; a longer run is one fixed buffer


def is_padding(slot: Slot) -> bool:
    name = slot.member.name
    # A plain `Padding` that is not an integer is a margin in someone's layout code.
    if name in ("Padding", "m_Padding") and slot.member.count is None:
        return slot.type.name in ("byte", "short", "ushort", "int", "uint", "long", "ulong")
    return _PADDING.fullmatch(name) is not None


def overlaps(layout: Layout) -> bool:
    ordered = sorted(layout.slots, key=lambda slot: slot.offset or 0)
    return any((after.offset or 0) < before.end for before, after in pairwise(ordered))


@dataclass(slots=True)
class Correction:
    """Offsets for the data fields. Every other byte becomes a padding field."""

    layout: Layout
    placed: list[tuple[int, Slot]]
    size: int
    gpu: bool

    @property
    def bytes_saved(self) -> int:
        return (self.layout.shape.size or 0) - self.size

    def source(self, declaration: Declaration, name: str) -> str:
        """The struct as C#, without its methods."""
        rows, covered, numbers = [], 0, count()
        for offset, slot in [*self.placed, (self.size, None)]:
            for start, template in self._pads(covered, offset):
                rows.append(self._row(start, "", [], template.format(f"_pad{next(numbers)}")))
            if slot is not None:
                target = "field: " if slot.member.accessors else ""
                rows.append(self._row(offset, target, list(slot.member.attributes), _declaration(slot)))
                covered = max(covered, offset + slot.size)
        modifiers = [each for each in declaration.modifiers if each != "unsafe"]
        if "unsafe" in declaration.modifiers or any(" fixed " in f" {row}" for row in rows):
            modifiers.insert(len(modifiers) - sum(each in ("ref", "partial") for each in modifiers), "unsafe")
        bases = f" : {', '.join(base.text for base in declaration.bases)}" if declaration.bases else ""
        head = [" ".join([*modifiers, "record struct" if declaration.record else "struct", name]) + bases, "{"]
        if self.layout.explicit:
            head.insert(0, f"[StructLayout(LayoutKind.Explicit, Size = {self.size})]")
        elif "StructLayout" in declaration.attributes:
            head.insert(0, "[StructLayout(LayoutKind.Sequential)]")
        if "readonly" in modifiers:
            rows = [re.sub(r"private (?=\w+ _pad\d+;)", "private readonly ", row) for row in rows]
        return "\n".join([*head, *(f"    {row}" for row in rows), "}"])

    def _row(self, offset: int, target: str, attributes: list[str], declaration: str) -> str:
        attributes[:0] = [f"FieldOffset({offset})"] if self.layout.explicit else []
        return f"[{target}{', '.join(attributes)}] {declaration}" if attributes else declaration

    def _pads(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        widest = 4 if self.gpu else max(4, self.layout.shape.natural_alignment)
        if end - start > _LONGEST_PAD_RUN:
            yield start, f"private fixed byte {{}}[{end - start}];"
            return
        while start < end:
            width, name = next(
                (width, name)
                for width, name in _PAD_TYPES
                if width <= widest and start % width == 0 and start + width <= end
            )
            yield start, f"private {name} {{}};"
            start += width


def _declaration(slot: Slot) -> str:
    member = slot.member
    length = f"[{slot.size // (slot.shape.alignment or 1)}]" if member.count else ""
    end = f" {member.accessors}" if member.accessors else ";"
    return f"{member.modifiers} {member.type.text} {member.name}{length}{end}".lstrip()


def correct(layout: Layout, roles: set[str]) -> Correction | None:
    if layout.shape.size is None or not layout.slots or layout.repeats > 1:
        return None
    gpu = "gpu" in roles
    data = [slot for slot in layout.slots if not is_padding(slot)]
    if overlaps(layout):  # a union's offsets are its meaning
        placed = sorted(((slot.offset or 0, slot) for slot in data), key=lambda entry: entry[0])
    else:
        placed, end = [], 0
        data.sort(key=lambda slot: (not (gpu and slot.shape.lanes), -slot.shape.natural_alignment, slot.offset))
        for slot in data:
            offset = round_up(end, 16 if gpu and slot.shape.lanes else slot.shape.natural_alignment)
            placed.append((offset, slot))
            end = offset + slot.size
    multiple = 16 if gpu else layout.shape.natural_alignment if roles == {"embedded"} else 8
    end = max((offset + slot.size for offset, slot in placed), default=1)
    # A declared Size is a promise to something outside the struct, such as a cache line or a file.
    return Correction(layout, placed, round_up(max(end, layout.declared_size), multiple), gpu)
