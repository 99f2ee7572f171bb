"""Records and buffers declared in a TOML schema."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, StrictInt

from hecton.data.buffers import Buffer, DoubleBuffer, Lane, Per, Phase, Ring
from hecton.data.contract import RESERVED_SLOTS, check_contract
from hecton.data.descriptions import MAX_RECORD_SIZE
from hecton.data.directory import FIRST_HOST_SLOT, Role
from hecton.data.law import Finding, LayoutError, enforce, findings
from hecton.data.layouts import SCALARS, VECTORS, Boundary, FieldType, Layout, Names, lay_out
from hecton.data.records import Record
from hecton.files import InputError, Model, load_toml, nearest
from hecton.kernel.references import RecordClass

MAX_ARRAY = 4096
MAX_DEPTH = 16
_ALIASES = {"float": "f32", "double": "f64", "int": "i32", "uint": "u32", "long": "i64", "ulong": "u64"}
_ALIASES |= {"short": "i16", "ushort": "u16", "byte": "u8", "sbyte": "i8"}
_REFERENCES = ("string", "str", "object", "list", "dict", "gameobject")
_KINDS: dict[str, type[Buffer[Any]]] = {"array": Buffer, "double": DoubleBuffer, "lane": Lane, "ring": Ring}


def _identifier(name: str) -> str:
    if not re.fullmatch(r"_?[A-Za-z][A-Za-z0-9_]{0,62}", name):
        raise ValueError(f"{name!r} must be up to 63 ASCII letters, digits and underscores, starting with a letter")
    return name


def _label(name: str) -> str:
    for part in name.split("."):
        _identifier(part)
    return name


def _capacity(given: Any) -> int | str:
    if isinstance(given, str):
        return _identifier(given)
    if type(given) is not int or not 1 <= given < 2**32:
        raise ValueError(f"should be a whole number from 1, or the name of a dimension, not {given!r}")
    return given


def _one_of(members: Any) -> BeforeValidator:
    def find(name: Any) -> Any:
        if str(name).upper() not in members.__members__ or str(name).upper() == "UNUSED":
            raise ValueError(
                f"{name!r} is unknown; {nearest(str(name), {*map(str.lower, members.__members__)} - {'unused'})}"
            )
        return members[str(name).upper()]

    return BeforeValidator(find)


Name = Annotated[str, AfterValidator(_identifier)]
Label = Annotated[str, AfterValidator(_label)]
Count = Annotated[StrictInt, Field(ge=1, lt=2**32)]


class _NamesTable(Model):
    type: Literal["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"] = "u32"
    values: Any


class _RecordTable(Model):
    version: Count = 1
    boundaries: list[Annotated[Boundary, _one_of(Boundary)]] = Field([Boundary.HOT], min_length=1)
    packed: bool = False
    fields: dict[Name, str] = Field(min_length=1, max_length=1024)


class _BufferTable(Model):
    record: str
    capacity: Annotated[int | str, BeforeValidator(_capacity)]
    owner: Label
    writer: Annotated[Phase, _one_of(Phase)]
    readers: list[Annotated[Phase, _one_of(Phase)]] = []
    kind: Literal["array", "double", "lane", "ring"] = "array"
    role: Annotated[Role, _one_of(Role)] = Role.TRUTH
    slot: Annotated[StrictInt, Field(ge=len(RESERVED_SLOTS), le=255)] | None = None
    black_box: list[str] = []


class _SchemaFile(Model):
    format: Literal[1] = 1
    enums: dict[Name, _NamesTable] = {}
    flags: dict[Name, _NamesTable] = {}
    records: dict[Name, _RecordTable] = Field(min_length=1)
    buffers: dict[Label, _BufferTable] = {}


@dataclass(frozen=True)
class Schema:
    records: dict[str, type[Record]]
    buffers: dict[str, Buffer[Any]]
    """By label."""


def _names_type(name: str, table: _NamesTable, is_flags: bool) -> FieldType:
    values = table.values
    if isinstance(values, list) and all(isinstance(member, str) for member in values):
        members = [(member, 1 << number if is_flags else number) for number, member in enumerate(values)]
    elif isinstance(values, dict) and all(type(value) is int for value in values.values()):
        members = list(values.items())
    else:
        raise ValueError(f"{name}.values: should be a list of names, or a table of whole numbers")
    limits = np.iinfo(FieldType(table.type).dtype)
    for member, value in members:
        if not limits.min <= value <= limits.max:
            raise ValueError(f"{name}.{member} is {value}, which does not fit {table.type}; widen its type")
    if not members or len({_identifier(member).upper() for member, _ in members}) < len(members):
        raise ValueError(f"{name}.values: needs one name at least, and none twice")
    return FieldType(table.type, names=Names(name, tuple(members), is_flags))


class Declarations:
    """A schema's layouts as they were written, with what each breaks."""

    def __init__(self, path: Path) -> None:
        self._file = file = load_toml(path, _SchemaFile)
        self.layouts: dict[str, Layout] = {}
        self.type_findings: dict[str, list[Finding]] = {}
        self._depths: dict[str, int] = {}
        self._types = {name: FieldType(_ALIASES.get(name, name)) for name in (*SCALARS, *VECTORS, *_ALIASES)}
        try:
            declared = [*self._types, "bool", *file.enums, *file.flags, *file.records]
            if len(set(declared)) < len(declared):
                twice = next(name for name in declared if declared.count(name) > 1)
                raise ValueError(f"'{twice}' names two types; rename one")
            for tables, is_flags in ((file.enums, False), (file.flags, True)):
                self._types |= {name: _names_type(name, table, is_flags) for name, table in tables.items()}
            for name in file.records:
                self._layout(name, ())
            self.records = {
                name: cast(type[Record], RecordClass(name, (), {"layout": layout, "shape": layout.shape}))
                for name, layout in self.layouts.items()
            }
            self.buffers = self._buffers()
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None

    def findings(self, name: str) -> list[Finding]:
        return [*self.type_findings[name], *findings(self.layouts[name])]

    def _spelt(self, name: str, where: str) -> str:
        known = [*self._file.records, *self._types]
        found = name if name in known else next((each for each in known if each.lower() == name.lower()), None)
        if found is None:
            raise ValueError(f"{where}: unknown type {name!r}; {nearest(name, known)}")
        return found

    def _field_type(self, field: str, written: str, within: tuple[str, ...]) -> FieldType:
        where, broken = f"records.{within[-1]}.fields.{field}", self.type_findings[within[-1]]
        match = re.fullmatch(r"\s*([\w<>]+)\s*(?:\[\s*([0-9]{0,9})\s*\])?\s*", written)
        if not match or (match[2] and not 1 <= int(match[2]) <= MAX_ARRAY):
            raise ValueError(f"{where}: {written!r} should be like 'f32' or 'float4[3]', with 1 to {MAX_ARRAY} items")
        base, count = match[1], int(match[2]) if match[2] else None
        if base.lower() == "bool":
            broken.append(Finding("bool-field", f"'{field}' is a bool; use bit flags"))
            return FieldType("u32")
        if match[2] == "" or "<" in base or (base.lower() in _REFERENCES and base not in self._file.records):
            broken.append(Finding("managed-reference", f"'{field}' is not plain data; store an index or an id"))
            return FieldType("u32")
        base = self._spelt(base, where)
        if base in self._types:
            return FieldType(self._types[base].base, count, self._types[base].names)
        return FieldType(self._layout(base, within), count)

    def _layout(self, name: str, within: tuple[str, ...]) -> Layout:
        if name in within:
            raise ValueError(f"record {name} contains itself; store an index instead")
        if name not in self.layouts and len(within) < MAX_DEPTH:
            table, self.type_findings[name] = self._file.records[name], []
            members = [(field, self._field_type(field, text, (*within, name))) for field, text in table.fields.items()]
            boundaries = Boundary(sum({boundary.value for boundary in table.boundaries}))
            layout = lay_out(name, members, version=table.version, boundaries=boundaries, packed=table.packed)
            if layout.size > MAX_RECORD_SIZE:
                raise ValueError(f"record {name} is {layout.size:,} bytes, over the limit of {MAX_RECORD_SIZE:,}")
            inner = [self._depths[kind.base.name] for _, kind in members if isinstance(kind.base, Layout)]
            self.layouts[name], self._depths[name] = layout, 1 + max(inner, default=0)
        if self._depths.get(name, MAX_DEPTH + 1) > MAX_DEPTH:
            raise ValueError(f"record {name}: records nest more than {MAX_DEPTH} deep")
        return self.layouts[name]

    def _buffers(self) -> dict[str, Buffer[Any]]:
        tables, buffers = self._file.buffers, {}
        chosen = [table.slot for table in tables.values() if table.slot]
        if len(set(chosen)) < len(chosen):
            raise ValueError("two buffers have the same slot; change one")
        free = (slot for slot in range(FIRST_HOST_SLOT, 1 << 20) if slot not in chosen)
        for label, table in tables.items():
            name = self._spelt(table.record, f"buffers.{label}.record")
            buffers[label] = _KINDS[table.kind](
                table.slot or next(free),
                label,
                self.records.get(name) or Annotated[int, self._types[name].base],
                capacity=Per(table.capacity) if isinstance(table.capacity, str) else table.capacity,
                owner=table.owner,
                writer=table.writer,
                readers=tuple(table.readers),
                role=table.role,
                black_box=tuple(table.black_box),
            )
        check_contract(list(buffers.values()))
        return buffers


def load_schema(path: Path | str) -> Schema:
    """A schema's records and buffers. A record that breaks the law raises `LayoutError`."""
    declared = Declarations(Path(path))
    for name, layout in declared.layouts.items():
        try:
            enforce(layout, declared.type_findings[name])
        except LayoutError as error:
            raise LayoutError(f"{path}: {error}") from None
    return Schema(declared.records, declared.buffers)
