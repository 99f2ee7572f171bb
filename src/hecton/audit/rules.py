"""The data law's rules for one struct."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hecton.audit.correction import Correction, is_padding, overlaps
from hecton.audit.layout import Layout, Slot, round_up
from hecton.audit.roles import is_nulled_for_jobs

_PADDING_NAME = re.compile(r"_pad\d+")
LAYOUT_RULES = ("field-order", "implicit-padding", "size-multiple-of-8", "gpu-stride", "misaligned-field", "pack-1")
"""The rules that a corrected struct puts right."""


class Breach(NamedTuple):
    rule: str
    message: str
    slot: Slot | None = None  # the field at fault, when it is not the whole struct
    fix: str = ""


def breaches(layout: Layout, roles: set[str], correction: Correction | None) -> Iterator[Breach]:
    if layout.shape.defect:
        yield Breach(layout.shape.defect, layout.shape.unknown)
        return
    if "cold" in roles:
        return
    yield from _field_types(layout)
    if layout.pack == 1:
        yield Breach("pack-1", "Pack = 1 on a struct that lives in runtime memory")
    # A job struct is copied once per schedule, and is not an array element. An empty struct is a tag.
    if layout.shape.size is not None and layout.slots and "job" not in roles:
        yield from _alignment(layout, layout.shape.size, roles)
        yield from _order(layout, roles, correction)
        yield from _padding(layout)


def _field_types(layout: Layout) -> Iterator[Breach]:
    for slot in layout.slots:
        declared = f"{slot.member.type.text} {slot.member.name}"
        if slot.shape.managed and not is_nulled_for_jobs(slot.member) and not slot.shape.container:
            yield Breach("managed-reference", f"{declared} is {slot.shape.managed}", slot)
        if slot.shape.boolean:
            yield Breach("bool-field", f"{declared} stores a bool in a hot struct", slot)


def _alignment(layout: Layout, size: int, roles: set[str]) -> Iterator[Breach]:
    for slot in layout.slots:
        at, needed = slot.offset or 0, slot.shape.natural_alignment
        if at % needed:
            yield Breach("misaligned-field", f"{slot.member.name} is at {at}, and needs a multiple of {needed}", slot)
        elif "gpu" in roles and slot.shape.lanes and at % 16:
            yield Breach("gpu-stride", f"{slot.member.name} is at {at}, and straddles two 16-byte lanes", slot)
    if "gpu" in roles and size % 16:
        yield Breach("gpu-stride", f"the stride is {size} bytes; the next multiple of 16 is {round_up(size, 16)}")
    # A part of a larger struct, as float3 is, may have any size: the whole is what gets judged.
    if size % 8 and roles != {"embedded"}:
        yield Breach("size-multiple-of-8", f"the size is {size} bytes; the next multiple of 8 is {round_up(size, 8)}")


def _order(layout: Layout, roles: set[str], correction: Correction | None) -> Iterator[Breach]:
    saved = correction.bytes_saved if correction else 0
    # Offsets that someone chose, or lanes that a shader reads, are questioned only when they waste room.
    if overlaps(layout) or ((layout.explicit or "gpu" in roles) and saved <= 0):
        return
    data = sorted((slot for slot in layout.slots if not is_padding(slot)), key=lambda slot: slot.offset or 0)
    for before, slot in pairwise(data):
        narrow, wide = before.shape.natural_alignment, slot.shape.natural_alignment
        if wide > narrow:
            message = f"{slot.member.name} ({wide}-byte alignment) comes after {before.member.name} ({narrow}-byte)"
            yield Breach("field-order", message + (f"; reordering saves {saved} bytes" if saved > 0 else ""), slot)
            return


def _padding(layout: Layout) -> Iterator[Breach]:
    if gaps := layout.gaps():
        total = sum(size for _, size in gaps)
        places = ", ".join(f"{size} at offset {offset}" for offset, size in gaps[:8]) + (", ..." * (len(gaps) > 8))
        yield Breach("implicit-padding", f"{total} unnamed {'byte' if total == 1 else 'bytes'}: {places}")
    taken = {slot.member.name for slot in layout.slots}
    free = (name for name in (f"_pad{index}" for index in range(2 * len(taken))) if name not in taken)
    for slot in layout.slots:
        if is_padding(slot) and not _PADDING_NAME.fullmatch(slot.member.name):
            message = f"{slot.member.name} looks like padding, and is not named _padN"
            yield Breach("padding-name", message, slot, f"Rename it {next(free)}.")
