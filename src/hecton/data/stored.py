"""Buffers as sections of a file, with all that a reader needs to check them. Saves, captures and dumps share this.

A reader of the same release needs only the three tables of plain records. `arena.layouts` is for later releases.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.container import FILE_LIMIT, Container, Section
from hecton.data.descriptions import describe_type, element_hash, type_from
from hecton.data.layouts import Boundary, FieldType
from hecton.data.records import I64, U8, U32, U64, Record, rows
from hecton.files import InputError
from hecton.kernel.arena import SLOTS
from hecton.kernel.references import Span

HEADER, DIMENSIONS, BUFFERS, LAYOUTS = "arena.header", "arena.dimensions", "arena.buffers", "arena.layouts"
NAME_BYTES = 40
COUNTS = ("total", "front", "count", "pending", "shed", "rejected")
"""The fields of a directory entry that are stored."""
LARGEST_TOTAL = 1 << 60


class StoredHeader(Record, boundaries=Boundary.COLD | Boundary.FILE):
    version: U32
    """1 more than the number of migrations that the writer knew."""
    _pad0: U32


class StoredDimension(Record, boundaries=Boundary.COLD | Boundary.FILE):
    value: U64
    name: Annotated[Span[U8], 40]


class StoredEntry(Record, boundaries=Boundary.COLD | Boundary.FILE):
    """Its bytes are in the section of the same label. Zeros at their end may be left out."""

    layout_hash: U64
    total: I64
    slot: U32
    capacity: U32
    stride: U32
    halves: U32
    front: U32
    count: U32
    pending: U32
    shed: U32
    rejected: U32
    _pad0: U32
    label: Annotated[Span[U8], 40]


@dataclass
class SavedBuffer:
    records: NDArray[Any]
    """Every element, in the layout it was saved with. A double buffer has twice its capacity."""
    counts: dict[str, int]
    """`count`, and for rings and lanes `total`, `front`, `pending`, `shed` and `rejected`."""
    type: FieldType | None = None


@dataclass
class SavedState:
    """What a migration edits."""

    version: int
    dimensions: dict[str, int]
    buffers: dict[str, SavedBuffer]
    """By label."""


def _name_bytes(name: str) -> list[int]:
    if not 0 < len(name.encode()) <= NAME_BYTES:
        raise InputError(f"'{name}' cannot be stored: a name takes 1 to {NAME_BYTES} bytes")
    return list(name.encode().ljust(NAME_BYTES, b"\0"))


def _name(stored: NDArray[np.uint8]) -> str:
    return stored.tobytes().rstrip(b"\0").decode(errors="replace")


def describe_types(kinds: Mapping[str, FieldType]) -> bytes:
    return json.dumps({name: describe_type(kind) for name, kind in kinds.items()}, separators=(",", ":")).encode()


def layouts_section(buffers: Iterable[Buffer[Any]]) -> Section:
    return Section(LAYOUTS, describe_types({buffer.label: buffer.type for buffer in buffers}))


def _stored_bytes(arena: Arena, buffer: Buffer[Any]) -> bytes:
    return b"" if arena.entry(buffer)["supplied"] else arena.bytes_of(buffer).tobytes().rstrip(b"\0")


def buffer_sections(arena: Arena, buffers: Iterable[Buffer[Any]], version: int = 1) -> list[Section]:
    listed = sorted(buffers, key=lambda buffer: buffer.slot)
    dimensions, table = rows(StoredDimension, len(arena.dimensions)), rows(StoredEntry, len(listed))
    for row, (name, value) in zip(dimensions, sorted(arena.dimensions.items()), strict=True):
        row["name"], row["value"] = _name_bytes(name), value
    for row, buffer in zip(table, listed, strict=True):
        for name in ("capacity", "stride", *COUNTS):
            row[name] = arena.entry(buffer)[name]
        row["layout_hash"], row["slot"], row["halves"] = element_hash(buffer.type), buffer.slot, 1 + buffer.doubled
        row["label"] = _name_bytes(buffer.label)
    return [
        Section(HEADER, rows(StoredHeader, version=version).tobytes()),
        Section(DIMENSIONS, dimensions.tobytes()),
        Section(BUFFERS, table.tobytes()),
        layouts_section(listed),
        *(Section(buffer.label, _stored_bytes(arena, buffer), buffer.slot) for buffer in listed),
    ]


def with_extras(sections: list[Section], extras: Iterable[Section]) -> list[Section]:
    joined = [*sections, *extras]
    names = [section.name for section in joined]
    for name in names:
        _name_bytes(name)
        if names.count(name) > 1:
            raise InputError(f"two sections are named '{name}'; rename one")
    return joined


def json_section(name: str, value: Any) -> Section:
    return Section(name, json.dumps(value, allow_nan=False).encode())


def json_in(container: Container, name: str) -> dict[str, Any]:
    """A section that holds a JSON object. Its keys and values are not checked."""

    def finite(text: str) -> float:
        if not np.isfinite(float(text)):
            raise ValueError(text)
        return float(text)

    data = bytes(container.data(name))
    try:
        value = json.loads(data, parse_constant=finite, parse_float=finite)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise InputError(f"{container.source}: is damaged: section '{name}' is not a JSON object")
    return value


def read_state(container: Container, limit: int = FILE_LIMIT) -> SavedState:
    """Every stored buffer, in its stored layout. Together they may unpack to `limit` bytes."""

    def refuse(cause: str) -> InputError:
        return InputError(f"{container.source}: is damaged: {cause}")

    header, table = (
        container.array(HEADER, StoredHeader.layout.dtype),
        container.array(BUFFERS, StoredEntry.layout.dtype),
    )
    dimensions = container.array(DIMENSIONS, StoredDimension.layout.dtype)
    if len(header) != 1 or header[0]["version"] < 1 or max(len(table), len(dimensions)) > SLOTS:
        raise refuse("its tables are impossible")
    size = sum(int(row["capacity"]) * int(row["stride"]) * int(row["halves"]) for row in table)
    if size > limit:
        raise InputError(f"{container.source}: unpacks to {size >> 20:,} MiB, over the limit of {limit >> 20:,} MiB")
    state = SavedState(int(header[0]["version"]), {_name(row["name"]): int(row["value"]) for row in dimensions}, {})
    layouts = json_in(container, LAYOUTS)
    for row in table:
        label, capacity, halves = _name(row["label"]), int(row["capacity"]), int(row["halves"])
        try:
            kind = type_from(layouts.get(label))
        except ValueError:
            raise refuse(f"it does not describe the records of {label!r}") from None
        if (element_hash(kind), kind.size) != (row["layout_hash"], row["stride"]) or label in state.buffers:
            raise refuse(f"the records of {label!r} are not as it describes them")
        counts, data = {name: int(row[name]) for name in COUNTS}, container.array(label, np.uint8)
        fits = max(counts["count"], counts["pending"]) <= capacity and len(data) <= capacity * halves * kind.size
        if not (fits and counts["front"] < halves <= 2 and 0 <= counts["total"] < LARGEST_TOTAL):
            raise refuse(f"the counts of {label!r} are impossible")
        raw = np.zeros(capacity * halves * kind.size, np.uint8)
        raw[: len(data)] = data
        state.buffers[label] = SavedBuffer(np.ndarray(capacity * halves, kind.dtype, raw.data), counts, kind)
    return state
