"""Report on records and buffers, or write them out in another language."""

import importlib
import pkgutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from hecton.data import bindings
from hecton.data.bindings.naming import ordered
from hecton.data.buffers import Buffer
from hecton.data.layouts import Layout
from hecton.data.ownership import owner_record
from hecton.data.records import Record
from hecton.data.report import struct_report
from hecton.data.saves import read_save
from hecton.data.schema import Declarations, load_schema
from hecton.data.stored import read_state

__all__ = ["emit_layout", "layout"]

_RUNTIME = ("hecton.data", "hecton.ai", "hecton.review", "hecton.dive")


def _runtime_values() -> Iterator[Any]:
    for name in _RUNTIME:
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            yield from vars(importlib.import_module(module.name)).values()


def _renamed(layout: Layout, names: dict[Layout, str]) -> Layout:
    fields = (
        replace(f, type=replace(f.type, base=_renamed(f.type.base, names))) if isinstance(f.type.base, Layout) else f
        for f in layout.fields
    )
    return replace(layout, name=names.get(layout, layout.name), fields=tuple(fields))


def _own() -> tuple[list[Layout], list[Buffer[Any]]]:
    """Hecton's records and buffers. Of two records with one name, the later gains its module's name."""
    values = list(_runtime_values())
    names: dict[Layout, str] = {}
    for value in values:
        if isinstance(value, type) and issubclass(value, Record) and value is not Record and value.layout not in names:
            prefix = value.__module__.rpartition(".")[2].title().replace("_", "")
            names[value.layout] = prefix * (value.__name__ in names.values()) + value.__name__
    buffers = sorted({value: 0 for value in values if isinstance(value, Buffer)}, key=lambda buffer: buffer.slot)
    return ordered(_renamed(layout, names) for layout in names), buffers


def layout(schema: Path | str | None = None, *, counts: Path | str | None = None) -> dict[str, Any]:
    """`structs` and `buffers`, of a schema or else of Hecton itself. Counts are 0, or those in the save `counts`."""
    if schema is None:
        layouts, buffers = _own()
        structs = [struct_report(each) for each in layouts]
    else:
        declared = Declarations(Path(schema))
        structs = [struct_report(each, declared.findings(name)) for name, each in declared.layouts.items()]
        buffers = list(declared.buffers.values())
    saved = {} if counts is None else read_state(read_save(Path(counts))).buffers
    table = [
        owner_record(b, len(saved[b.label].records) // (1 + b.doubled), saved[b.label].counts["count"])
        if b.label in saved
        else owner_record(b)
        for b in buffers
    ]
    return {"structs": structs, "buffers": table, "passed": not any(struct["findings"] for struct in structs)}


def emit_layout(language: str, schema: Path | str | None = None) -> str:
    """Source in `c`, `csharp`, `hlsl` or `wgsl`. A record that breaks the law raises `LayoutError`."""
    return bindings.emit(_own()[0] if schema is None else load_schema(schema).records.values(), language)
