"""The data law's rules for one struct."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from hecton.audit.causes import Breach
from hecton.audit.chunks import entities_per_chunk
from hecton.audit.correction import Correction, in_place, rearranged
from hecton.audit.layout import Layout, Slot, is_struct, round_up
from hecton.audit.padding import LAWFUL_NAME, free_names
from hecton.audit.roles import MARSHALLED, Standing
from hecton.audit.symbols import Symbol, Type

CORRECTABLE = frozenset({"field-order", "implicit-padding", "size-multiple-of-8", "padding-name"})
"""The rules that a corrected struct can put right."""
_NEEDS_MIGRATION = "It is saved, so a new layout needs a migration; then record it with --update-layouts."
_NAME_THE_GAPS = "Name the gaps _pad0, _pad1, ..., and leave every field where it is."


@dataclass
class Judged:
    """A struct, and all that is known about it."""

    struct: Type
    symbol: Symbol
    layout: Layout
    standing: Standing
    dictated: str = ""
    saved: bool = False
    padding: set[str] = field(default_factory=set)  # the fields that only fill space
    spare: set[str] = field(default_factory=set)  # those of them that no code can name

    @property
    def size_multiple(self) -> int:
        """A part of a larger struct, as float3 is, may have any size: the whole is what gets judged."""
        return 1 if self.standing.roles == {"embedded"} else 8

    @property
    def data(self) -> list[Slot]:
        """The placed fields, without padding."""
        return [slot for slot in self.layout.slots if slot.member.name not in self.padding and slot.offset is not None]

    @property
    def out_of_order(self) -> tuple[Slot, Slot] | None:
        """The first field that is followed by one of wider alignment, and that one."""
        pairs = pairwise(self.data)
        return next((pair for pair in pairs if pair[1].shape.natural_alignment > pair[0].shape.natural_alignment), None)

    @cached_property
    def correction(self) -> Correction | None:
        layout = self.layout
        if layout.shape.size is None or not layout.slots or layout.repeats > 1:
            return None
        if self.dictated:
            return in_place(layout, self.spare)
        return rearranged(layout, self.padding, self.spare, self.size_multiple)

    def why_no_advice(self) -> str:
        """Why no list of fields could safely stand in for the struct's own."""
        parts = [part for part in self.symbol.parts if part.members]
        if self.saved:
            return "it is saved"
        if self.dictated.endswith(MARSHALLED):
            return self.dictated  # the marshaller widens some fields, and has other gaps
        if self.correction is None:
            return "its size is unknown"
        if any(part.conditional for part in self.symbol.parts):
            return "its members depend on #if"
        if len(parts) > 1:
            return "its fields lie in several parts"
        if parts[0].record:
            return "it is a record, whose constructor and text follow the order of its members"
        return "its layout depends on its type arguments" if self.symbol.parameters else ""

    def breach(self, rule: str, level: str, cause: object, message: str, slot: Slot | None = None) -> Breach:
        declaration = self.layout.slots[0].part if self.layout.slots else self.symbol.first
        file, line, member = declaration.scope.path, declaration.line, ""
        places = [(part.scope.path, part.first_line, part.line) for part in self.symbol.parts]
        if slot is not None:
            file, line = slot.part.scope.path, slot.member.line
            member = "" if rule == "field-order" else f".{slot.member.name}"
            places.append((file, slot.member.first_line, line))
        subject, identity = self.struct.full_name + member, (self.symbol, rule, member)
        return Breach(rule, level, file, line, subject, message, places, (self.symbol, cause), identity, self.struct)


def breaches(judged: Judged) -> Iterator[Breach]:
    layout, roles = judged.layout, judged.standing.roles
    if layout.shape.defect:
        yield judged.breach(layout.shape.defect, "error", "defect", layout.shape.unknown)
        return
    if "cold" in roles:
        return
    yield from _field_types(judged)
    # A job struct is copied once per schedule, and is not an array element. An empty struct is a tag.
    placed = layout.slots and "job" not in roles
    misaligned = list(_misaligned(judged)) if placed else []
    yield from misaligned
    if layout.pack == 1:
        # An array puts the next element at an odd address too. Explicit offsets do not move with Pack.
        harmful = (misaligned and not layout.explicit) or (layout.shape.size or 0) % layout.shape.natural_alignment
        message = "Pack = 1 on a struct that lives in runtime memory"
        yield judged.breach("pack-1", "error" if harmful else "law", "alignment", message)
    if placed:
        yield from _lanes(judged)
        yield from _arrangement(judged)
        yield from _padding_names(judged)


def _field_types(judged: Judged) -> Iterator[Breach]:
    roles = judged.standing.roles
    for slot in judged.layout.slots:
        declared, shape = f"{slot.member.type} {slot.member.name}", slot.shape
        nulled = slot.member.has_attribute("NativeSetClassTypeToNullOnSchedule")
        if shape.managed and not nulled and not shape.container:
            level = "error" if judged.standing.unmanaged else "law"
            breach = judged.breach("managed-reference", level, slot.member.name, f"{declared} is {shape.managed}", slot)
            breach.inside = slot.type if is_struct(slot.type) else None
            yield breach
        if shape.boolean:
            level, cause = ("error", "gpu") if "gpu" in roles else ("law", "bool")
            yield judged.breach("bool-field", level, cause, f"{declared} stores a bool", slot)


def _misaligned(judged: Judged) -> Iterator[Breach]:
    for slot in judged.layout.slots:
        if (slot.offset or 0) % (needed := slot.shape.natural_alignment):
            message = f"{slot.member.name} is at {slot.offset}, and needs a multiple of {needed}"
            yield judged.breach("misaligned-field", "error", "alignment", message, slot)


def _lanes(judged: Judged) -> Iterator[Breach]:
    """A raw buffer has no stride: its shader reads whichever words it likes."""
    size = judged.layout.shape.size
    if not judged.standing.structured or size is None:
        return
    for slot in judged.layout.slots:
        if slot.shape.lanes and (slot.offset or 0) % 16:
            message = f"{slot.member.name} is at {slot.offset}, and straddles two 16-byte lanes"
            yield judged.breach("gpu-stride", "law", "gpu", message, slot)
    if size % 16:
        message = f"the stride is {size} bytes; the next multiple of 16 is {round_up(size, 16)}"
        yield judged.breach("gpu-stride", "law", "gpu", message)


def _arrangement(judged: Judged) -> Iterator[Breach]:
    """Order, gaps and size are one matter, which a correction settles at once."""
    layout, roles = judged.layout, judged.standing.roles
    saved = judged.correction.bytes_saved if judged.correction and (judged.standing.in_bulk or not roles) else 0
    data = judged.data
    narrowest = min((slot.shape.natural_alignment for slot in data), default=1)
    from_bools = not saved and all(slot.shape.boolean for slot in data if slot.shape.natural_alignment == narrowest)
    cause = (
        "gpu"
        if "gpu" in roles
        else "alignment"
        if layout.pack == 1 and not layout.explicit
        else "bool"
        if from_bools
        else "layout"
    )
    found = []
    if not judged.dictated and (pair := judged.out_of_order):
        before, slot = pair
        narrow, wide = before.shape.natural_alignment, slot.shape.natural_alignment
        message = f"{slot.member.name} ({wide}-byte alignment) comes after {before.member.name} ({narrow}-byte)"
        found.append(judged.breach("field-order", "waste" if saved else "law", cause, message, slot))
    if gaps := layout.gaps():
        total = sum(size for _, size in gaps)
        places = ", ".join(f"{size} at offset {offset}" for offset, size in gaps[:8]) + (", ..." * (len(gaps) > 8))
        message = f"{total} unnamed {'byte' if total == 1 else 'bytes'}: {places}"
        found.append(judged.breach("implicit-padding", "waste" if saved else "law", cause, message))
    size, own_choice = layout.shape.size or 0, layout.explicit and "explicit" in judged.dictated
    if size % judged.size_multiple and (own_choice or not judged.dictated):
        message = f"its size, {size}, is not a multiple of 8"
        found.append(judged.breach("size-multiple-of-8", "law", cause, message))
    for breach in found:
        if judged.saved:
            breach.fix = _NEEDS_MIGRATION
        elif judged.dictated and breach.rule == "implicit-padding":
            breach.fix = _NAME_THE_GAPS
        if breach.level == "waste":
            breach.bytes_wasted = saved
            if judged.standing.in_chunks:
                breach.entities_per_chunk = entities_per_chunk(size), entities_per_chunk(size - saved)
    yield from found


def _padding_names(judged: Judged) -> Iterator[Breach]:
    slots = judged.layout.slots if judged.padding else ()
    free = free_names({slot.member.name for slot in slots})
    for slot in slots:
        if slot.member.name in judged.padding and not LAWFUL_NAME.fullmatch(slot.member.name):
            message = f"{slot.member.name} looks like padding, nothing reads it, and it is not named _padN"
            breach = judged.breach("padding-name", "law", "names", message, slot)
            breach.fix = f"Rename it {next(free)}."
            yield breach
