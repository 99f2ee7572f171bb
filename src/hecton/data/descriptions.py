"""Layouts as plain JSON values, so that a file can say what its records are to a release that has changed them."""

import enum
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.layouts import SCALARS, VECTORS, Field, FieldType, Layout, Names, lay_out

MAX_RECORD_SIZE = 1 << 24


def element_hash(kind: FieldType) -> int:
    """The layout hash of a buffer's element, whether or not it is a record."""
    if isinstance(kind.base, Layout) and kind.count is None:
        return kind.base.hash
    return lay_out("", [("value", kind)]).hash


def describe_type(kind: FieldType) -> dict[str, Any]:
    described: dict[str, Any] = {"type": kind.base}
    if isinstance(kind.base, Layout):
        fields = [{"name": f.name, "offset": f.offset, **describe_type(f.type)} for f in kind.base.fields]
        record = kind.base
        described["type"] = {"name": record.name, "version": record.version, "size": record.size, "fields": fields}
    if kind.count is not None:
        described["count"] = kind.count
    if kind.names:
        described["flags" if kind.names.is_flags else "choices"] = dict(kind.names.members)
    return described


def _whole(value: Any, least: int) -> int:
    if type(value) is not int or not least <= value <= MAX_RECORD_SIZE:
        raise ValueError(f"{value!r} is not a size")
    return value


def type_from(described: Any) -> FieldType:
    """The reverse of `describe_type`, for a value from a file. Anything else raises `ValueError`."""
    try:
        kind = _type_from(described)
        _whole(kind.size, 1)
        _whole(kind.dtype.itemsize, 1)
    except (AttributeError, KeyError, OverflowError, RecursionError, TypeError) as error:
        raise ValueError(repr(error)) from None
    return kind


def _type_from(described: Any) -> FieldType:
    base, members = described["type"], described.get("flags") or described.get("choices")
    if isinstance(base, dict):
        fields, end = [], 0
        for field in base["fields"]:
            fields.append(Field(str(field["name"]), _type_from(field), _whole(field["offset"], end)))
            end = fields[-1].end
        alignment = max(field.type.alignment for field in fields)
        base = Layout(str(base["name"]), tuple(fields), _whole(base["size"], end), alignment, int(base["version"]))
    elif base not in SCALARS and base not in VECTORS:
        raise ValueError(f"{base!r} is not a type")
    names = Names("", tuple((k, int(v)) for k, v in members.items()), "flags" in described) if members else None
    return FieldType(base, _whole(described["count"], 1) if "count" in described else None, names)


def leaves(records: NDArray[Any], path: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    """A view of each column of numbers in `records`, under its dotted name. Padding is left out."""
    if records.dtype.names is None:
        yield path, records
    for name in records.dtype.names or ():
        if not name.startswith("_pad"):
            yield from leaves(records[name], f"{path}.{name}".lstrip("."))


def finite_rows(records: NDArray[Any]) -> NDArray[np.bool_]:
    """For each element, whether every float in it is finite."""
    finite = np.ones(len(records), np.bool_)
    for _, column in leaves(records):
        if column.dtype.kind == "f":
            finite &= np.isfinite(column).all(axis=tuple(range(1, column.ndim)))
    return finite


def copy_fields(source: NDArray[Any], target: NDArray[Any]) -> None:
    """Copy by field name. New fields stay zero, and a value that would be lost raises `ValueError`."""
    if source.dtype == target.dtype and source.shape == target.shape:
        target.view(np.uint8)[:] = np.ascontiguousarray(source).view(np.uint8)
        return
    columns = dict(leaves(target))
    for name, old in leaves(source):
        new = columns.get(name)
        if new is None or new.ndim != old.ndim or any(np.less(new.shape, old.shape)):
            raise ValueError(f"there is no room for its field '{name}'")
        part = new[tuple(slice(length) for length in old.shape)]
        with np.errstate(all="ignore"):
            part[...] = old
        if not np.array_equal(part, old, equal_nan=True):
            raise ValueError(f"its field '{name}' holds values that no longer fit")


def member_names(members: type[enum.Flag], value: enum.Flag) -> list[str]:
    return [str(member.name).lower() for member in members if member in value]


def plain(value: Any, kind: FieldType) -> Any:
    """One element as JSON can hold it: enumerations by name, and non-finite numbers as text."""
    if isinstance(value, np.ndarray):
        return [plain(item, kind) for item in value]
    if isinstance(kind.base, Layout):
        return {f.name: plain(value[f.name], f.type) for f in kind.base.fields if not f.is_padding}
    if isinstance(value, np.floating):
        return float(str(value)) if np.isfinite(value) else str(value)
    if kind.names and kind.names.is_flags:
        return [name.lower() for name, bit in kind.names.members if bit and int(value) & bit == bit]
    members = kind.names.members if kind.names else ()
    return next((name.lower() for name, number in members if number == value), int(value))
