"""The layout law: what a record must satisfy, and the nearest layout that does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from hecton.data.layouts import Boundary, FieldType, Layout, align_up, lay_out
from hecton.files import InputError

GPU_LANE = 16


class LayoutError(InputError):
    """A record breaks the layout law. The message names the field and gives a layout that passes."""


@dataclass(frozen=True)
class Finding:
    rule: str
    message: str


def findings(layout: Layout) -> Iterator[Finding]:
    """Every way in which `layout` breaks the law."""
    for field in layout.fields:
        if isinstance(field.type.base, Layout) and field.type.base.packed and not layout.packed:
            yield Finding("pack-1", f"'{field.name}' is a packed file record; copy it into an aligned one")
    if layout.packed:
        if layout.boundaries & ~(Boundary.COLD | Boundary.FILE) or Boundary.FILE not in layout.boundaries:
            yield Finding("pack-1", "only a cold file record may be packed")
        return
    real = [field for field in layout.fields if not field.is_padding]
    for before, field in pairwise(real):
        if field.type.alignment > before.type.alignment:
            yield Finding("field-order", f"'{field.name}' is more strictly aligned than '{before.name}' before it")
    for before, field in pairwise(layout.fields):
        if field.offset > before.end:
            yield Finding("implicit-padding", f"{field.offset - before.end} unnamed bytes come before '{field.name}'")
    pads = [field for field in layout.fields if re.fullmatch(r"_*pad(ding)?_?\d*|_pad.*", field.name, re.IGNORECASE)]
    for number, field in enumerate(pads):
        if field.name != f"_pad{number}":
            yield Finding("padding-name", f"'{field.name}' should be named '_pad{number}'")
    last = layout.fields[-1]
    if last.end % 8:
        yield Finding("size-multiple-of-8", f"it ends with '{last.name}' at byte {last.end}, not a multiple of 8")
    if Boundary.GPU in layout.boundaries:
        yield from _gpu_findings(layout)


def _gpu_alignment(kind: FieldType) -> int:
    """Where WGSL and HLSL would start a field of this type."""
    if isinstance(kind.base, Layout):
        return GPU_LANE
    return {1: 4, 2: 8}.get(kind.scalar[1], GPU_LANE)


def _gpu_findings(layout: Layout) -> Iterator[Finding]:
    for field in layout.fields:
        kind = field.type
        if isinstance(kind.base, Layout):
            if Boundary.GPU not in kind.base.boundaries:
                yield Finding("gpu-stride", f"'{field.name}' is a record that is not declared for the GPU")
        elif kind.alignment != 4:
            yield Finding("gpu-stride", f"'{field.name}' is {kind.name}, and shaders read only 32-bit values")
        elif kind.count and kind.scalar[1] == 3:
            yield Finding("gpu-stride", f"'{field.name}' is an array of three-lane vectors; use four lanes")
        if field.offset % _gpu_alignment(kind):
            yield Finding("gpu-stride", f"'{field.name}' starts at byte {field.offset}, off its 16-byte lane")
    if layout.size % GPU_LANE:
        yield Finding("gpu-stride", f"its stride is {layout.size} bytes, not a multiple of {GPU_LANE}")


def _padding(size: int) -> FieldType:
    width = next(width for width in (4, 2, 1) if size % width == 0)
    return FieldType(f"u{8 * width}", size // width if size > width else None)


def _widened(kind: FieldType) -> FieldType:
    """The nearest type that a shader can read."""
    if isinstance(kind.base, Layout):
        return kind
    code, lanes = kind.scalar
    lanes = 4 if kind.count and lanes == 3 else lanes
    base = f"{code[0]}32" if lanes == 1 else {"f": "float", "i": "int", "u": "uint"}[code[0]] + str(lanes)
    return FieldType(base, kind.count, kind.names)


def corrected(layout: Layout) -> Layout:
    """The same fields, ordered and padded to pass."""
    gpu = Boundary.GPU in layout.boundaries
    waiting = [(f.name, _widened(f.type) if gpu else f.type) for f in layout.fields if not f.is_padding]
    needs = _gpu_alignment if gpu else lambda kind: kind.alignment
    waiting.sort(key=lambda member: -needs(member[1]))
    members: list[tuple[str, FieldType]] = []
    end = pads = 0
    while waiting or end % (GPU_LANE if gpu else 8):
        # The first member that can start here: on the GPU, a scalar fills the lane that a float3 leaves open.
        member = next((member for member in waiting if end % needs(member[1]) == 0), None)
        if member:
            waiting.remove(member)
        else:
            member = (f"_pad{pads}", _padding(align_up(end, GPU_LANE if gpu else 8) - end))
            pads += 1
        members.append(member)
        end += member[1].size
    return lay_out(layout.name, members, version=layout.version, boundaries=layout.boundaries)


def enforce(layout: Layout, earlier: list[Finding] | None = None) -> Layout:
    """`layout`, if it passes. `earlier` holds what was found while its field types were read."""
    if not layout.fields and not earlier:
        raise LayoutError(f"record {layout.name} has no fields")
    broken = [*(earlier or []), *(findings(layout) if layout.fields else ())]
    if broken:
        fix = ", ".join(f"{field.name}: {field.type.name}" for field in corrected(layout).fields)
        causes = "; ".join(f"{finding.message} [{finding.rule}]" for finding in broken)
        raise LayoutError(f"record {layout.name}: {causes}. Corrected layout: {fix}")
    return layout
