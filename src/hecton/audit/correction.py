"""A struct's fields, placed so that they obey the rules on order, padding and size.

A correction never makes a struct larger, and never drops a field that code could use. Where the layout is dictated
from outside, it only gives names to the gaps.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from hecton.audit.layout import Layout, Slot, round_up
from hecton.audit.padding import free_names
from hecton.audit.syntax import Declaration

_PAD_TYPES = ((8, "ulong"), (4, "uint"), (2, "ushort"), (1, "byte"))
_MOST_PADS_IN_A_RUN = 16  # a longer run is one fixed buffer


@dataclass(slots=True)
class Correction:
    """Offsets for the fields that stay. Every other byte becomes a padding field."""

    layout: Layout
    placed: list[tuple[int, Slot]]
    size: int

    @property
    def bytes_saved(self) -> int:
        return (self.layout.shape.size or 0) - self.size

    def fields(self, readonly: bool) -> Iterator[tuple[int, Slot | str]]:
        """Each offset with its field, or with the declaration of a new padding field."""
        names = free_names({slot.member.name for _, slot in self.placed})
        widest, covered = self.layout.shape.alignment or 1, 0  # a wider pad would move the struct within others
        for offset, slot in [*self.placed, (self.size, None)]:
            if offset - covered > _MOST_PADS_IN_A_RUN * widest and not readonly:
                yield covered, f"private fixed byte {next(names)}[{offset - covered}];"
                covered = offset
            while covered < offset:
                fitting = (each for each in _PAD_TYPES if each[0] <= min(widest, offset - covered))
                width, keyword = next(each for each in fitting if covered % each[0] == 0)
                yield covered, f"private {'readonly ' * readonly}{keyword} {next(names)};"
                covered += width
            if slot is not None:
                yield offset, slot
                covered = max(covered, offset + slot.size)

    def source(self, declaration: Declaration) -> str | None:
        """The struct as C#, without its methods. None if that would be the struct as it is."""
        fields = list(self.fields("readonly" in declaration.modifiers))
        if [each for _, each in fields] == self.layout.slots:
            return None
        rows = [self._row(offset, each) for offset, each in fields]
        if declaration.constructed and any(isinstance(each, str) for _, each in fields):
            rows.append("// Start each constructor with `: this()`, which sets the padding.")
        modifiers = list(declaration.modifiers)
        if "unsafe" not in modifiers and any(" fixed " in f" {row}" for row in rows):
            modifiers.insert(len(modifiers) - sum(each in ("ref", "partial") for each in modifiers), "unsafe")
        parameters = f"<{', '.join(declaration.scope.parameters)}>" if declaration.scope.parameters else ""
        bases = f" : {', '.join(declaration.bases)}" if declaration.bases else ""
        head = " ".join([*modifiers, "struct", declaration.name + parameters + bases])
        attributes = [f"[{each.text}]" for each in declaration.attributes.values()]
        return "\n".join([*attributes, head, "{", *(f"    {row}" for row in rows), "}"])

    def _row(self, offset: int, field: Slot | str) -> str:
        attributes = [f"FieldOffset({offset})"] if self.layout.explicit else []
        if isinstance(field, str):
            return f"[{attributes[0]}] {field}" if attributes else field
        member = field.member
        attributes += member.attributes
        target = "field: " if member.accessors else ""
        length = f"[{member.count}]" if member.count else ""
        initial = f" = {member.initial}" if member.initial else ""
        end = f" {member.accessors}{initial}{';' * bool(initial)}" if member.accessors else f"{initial};"
        declared = f"{member.modifiers} {member.type} {member.name}{length}{end}".lstrip()
        return f"[{target}{', '.join(attributes)}] {declared}" if attributes else declared


def in_place(layout: Layout, spare: Collection[str]) -> Correction:
    """Every field stays where it is, but for the `spare` ones, which nothing uses."""
    kept = [(slot.offset or 0, slot) for slot in layout.slots if slot.member.name not in spare]
    return Correction(layout, sorted(kept, key=lambda entry: entry[0]), layout.shape.size or 0)


def rearranged(layout: Layout, padding: Collection[str], spare: Collection[str], multiple: int) -> Correction:
    """Widest first, and as small as a `multiple` allows. Of the `padding` fields, only the `spare` ones may go."""
    size, alignment = layout.shape.size or 0, layout.shape.alignment or 1
    kept = [slot for slot in layout.slots if slot.member.name not in spare]
    order = sorted(kept, key=lambda slot: (-slot.shape.natural_alignment, slot.member.name in padding))
    placed, end = _in_order(order)
    # A declared Size, or more padding than the fields need, is there for a reason, such as a cache line.
    needed = round_up(
        _in_order([slot for slot in kept if slot.member.name not in padding])[1], max(multiple, alignment)
    )
    least = size if layout.declared_size or (padding and size > needed) else max(end, 1)
    lawful = round_up(least, max(multiple, alignment))
    if end > size:
        return in_place(layout, spare)
    return Correction(layout, placed, lawful if lawful <= size else round_up(least, alignment))


def _in_order(slots: list[Slot]) -> tuple[list[tuple[int, Slot]], int]:
    placed, end = [], 0
    for slot in slots:
        placed.append((round_up(end, slot.shape.alignment or 1), slot))
        end = placed[-1][0] + slot.size
    return placed, end
