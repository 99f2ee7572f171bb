"""The layout report: each record's bytes, each buffer's owner record, and the route cards."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from hecton.data.descriptions import member_names
from hecton.data.law import Finding, corrected
from hecton.data.layouts import Boundary, Layout

_MAP_CELLS = 64


def _padding(layout: Layout) -> list[dict[str, Any]]:
    gaps: list[dict[str, Any]] = []
    end = 0
    for field in layout.fields:
        gaps.append({"offset": end, "size": field.offset - end, "name": None})
        gaps.append({"offset": field.offset, "size": field.type.size * field.is_padding, "name": field.name})
        end = field.end
    return [gap for gap in [*gaps, {"offset": end, "size": layout.size - end, "name": None}] if gap["size"]]


def _padding_map(layout: Layout) -> str:
    """A cell for each byte, or for several in a large record: `#` data, `.` named padding, `!` unnamed."""
    scale = -(-layout.size // _MAP_CELLS)
    cells = ["#"] * -(-layout.size // scale)
    for gap in _padding(layout):
        for cell in range(gap["offset"] // scale, -(-(gap["offset"] + gap["size"]) // scale)):
            cells[cell] = "." if gap["name"] and cells[cell] != "!" else "!"
    drawn = " ".join("".join(cells[start : start + 8]) for start in range(0, len(cells), 8))
    return drawn if scale == 1 else f"{drawn}  ({scale} bytes a cell)"


def struct_report(layout: Layout, findings: Sequence[Finding] = ()) -> dict[str, Any]:
    fields = [
        {"name": f.name, "type": f.type.name, "offset": f.offset, "size": f.type.size}
        | ({"flags" if f.type.names.is_flags else "enum": f.type.names.name} if f.type.names else {})
        for f in layout.fields
    ]
    return {
        "name": layout.name,
        "size": layout.size,
        "alignment": layout.alignment,
        "version": layout.version,
        "layout_hash": f"{layout.hash:016x}",
        "boundaries": member_names(Boundary, layout.boundaries),
        "packed": layout.packed,
        "fields": fields,
        "padding": _padding(layout),
        "padding_map": _padding_map(layout),
        "findings": [asdict(finding) for finding in findings],
        "corrected": {f.name: f.type.name for f in corrected(layout).fields} if findings else None,
    }


def _table(header: Sequence[str], lines: Iterable[Sequence[Any]]) -> list[str]:
    cells = [[(", ".join(cell) or "-") if isinstance(cell, list) else cell for cell in line] for line in lines]
    widths = [max(len(str(line[column])) for line in (header, *cells)) for column in range(len(header))]
    return [
        "  " + "  ".join(f"{cell:{width}}" for cell, width in zip(line, widths, strict=True)).rstrip()
        for line in (header, *cells)
    ]


def format_findings(struct: Mapping[str, Any]) -> list[str]:
    if not struct["findings"]:
        return []
    named = {field["name"]: field.get("enum") or field.get("flags") for field in struct["fields"]}
    same = {field["name"]: field["type"] for field in struct["fields"]}
    lines = [f"  error: {struct['name']}: {found['message']} [{found['rule']}]" for found in struct["findings"]]
    lines += ["  corrected layout:", f"    [records.{struct['name']}.fields]"]
    for name, kind in struct["corrected"].items():
        _, bracket, length = kind.partition("[")
        spelt = f"{named[name]}{bracket}{length}" if named.get(name) and same[name] == kind else kind
        lines.append(f'    {name} = "{spelt}"')
    return lines


def _format_struct(struct: Mapping[str, Any]) -> list[str]:
    placing = "packed" if struct["packed"] else f"aligned to {struct['alignment']}"
    title = (
        f"{struct['name']}: {struct['size']} bytes, {placing}, "
        f"version {struct['version']}, hash {struct['layout_hash']}, {' + '.join(struct['boundaries'])}"
    )
    fields = (
        (f["offset"], f["size"], f["name"], " ".join([f["type"], f.get("enum") or f.get("flags") or ""]))
        for f in struct["fields"]
    )
    table = _table(("offset", "size", "field", "type"), fields)
    return [title, *table, f"  {struct['padding_map']}", *format_findings(struct), ""]


def _format_buffers(buffers: Sequence[Mapping[str, Any]]) -> list[str]:
    keys = ["label", "kind", "record", "owner", "allocator", "capacity", "count", "lifetime"]
    keys += ["writer_phase", "lent_to_phases", "reader_phases", "disposal", "black_box_fields"]
    lines = ["Buffers", *_table([key.replace("_", " ") for key in keys], ([b[key] for key in keys] for b in buffers))]
    cards: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for buffer in buffers:
        cards.setdefault(tuple(buffer["route_card"].items()), []).append(buffer["label"])
    lines += ["", "Route cards"]
    for card, labels in cards.items():
        lines += [f"  {', '.join(labels)}", *(f"    {key.replace('_', ' '):18} {text}" for key, text in card)]
    return [*lines, ""]


def format_report(report: Mapping[str, Any]) -> str:
    lines = [line for struct in report["structs"] for line in _format_struct(struct)]
    lines += _format_buffers(report["buffers"]) if report["buffers"] else []
    broken = sum(bool(struct["findings"]) for struct in report["structs"])
    counts = f"Records: {len(report['structs'])}. Buffers: {len(report['buffers'])}. Breaking the law: {broken}."
    return "\n".join([*lines, f"{counts} In a map, # is data, . is named padding and ! is unnamed."])
