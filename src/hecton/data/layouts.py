"""The description of a record's bytes, whether it was declared in Python or in a schema."""

import enum
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hecton.kernel.shapes import ArrayShape, RecordShape, ScalarShape, Shape, VectorShape

SCALARS = ("f64", "i64", "u64", "f32", "i32", "u32", "i16", "u16", "i8", "u8")
VECTORS = {
    f"{name}{lanes}": (scalar, lanes)
    for name, scalar in (("float", "f32"), ("double", "f64"), ("int", "i32"), ("uint", "u32"), ("long", "i64"))
    for lanes in (2, 3, 4)
}


class Boundary(enum.Flag):
    """Where a record goes."""

    HOT = enum.auto()
    COLD = enum.auto()
    SIGNAL = enum.auto()
    SAVE = enum.auto()
    GPU = enum.auto()
    FILE = enum.auto()


@dataclass(frozen=True)
class Names:
    """The members of an enumeration, or of a set of bit flags."""

    name: str
    members: tuple[tuple[str, int], ...]
    is_flags: bool


@dataclass(frozen=True)
class FieldType:
    base: "str | Layout"
    """One of `SCALARS` or `VECTORS`, or a nested record."""
    count: int | None = None
    """The length of a fixed array."""
    names: Names | None = None

    @property
    def name(self) -> str:
        base = self.base if isinstance(self.base, str) else self.base.name
        return base if self.count is None else f"{base}[{self.count}]"

    @property
    def scalar(self) -> tuple[str, int]:
        """The scalar and the number of lanes, for a base that is not a record."""
        assert isinstance(self.base, str)
        return VECTORS.get(self.base, (self.base, 1))

    @property
    def alignment(self) -> int:
        return ScalarShape(self.scalar[0]).size if isinstance(self.base, str) else self.base.alignment

    @property
    def size(self) -> int:
        return self.shape.size

    @cached_property
    def shape(self) -> Shape:
        item: Shape
        if isinstance(self.base, Layout):
            item = self.base.shape
        else:
            code, lanes = self.scalar
            item = part = ScalarShape(code)
            if lanes > 1:
                item = VectorShape(part) if (code[0], lanes) == ("f", 3) else ArrayShape(part, lanes)
        return item if self.count is None else ArrayShape(item, self.count)

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        dimensions = () if self.count is None else (self.count,)
        if isinstance(self.base, Layout):
            return np.dtype((self.base.dtype, dimensions))
        code, lanes = self.scalar
        return np.dtype((f"<{code[0]}{self.alignment}", (*dimensions, lanes) if lanes > 1 else dimensions))


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    offset: int

    @property
    def is_padding(self) -> bool:
        return self.name.startswith("_pad")

    @property
    def end(self) -> int:
        return self.offset + self.type.size


@dataclass(frozen=True)
class Layout:
    name: str
    fields: tuple[Field, ...]
    size: int
    alignment: int
    version: int = 1
    boundaries: Boundary = Boundary.HOT
    packed: bool = False

    @cached_property
    def hash(self) -> int:
        """63 bits that change with any field's name, type or offset."""
        parts = [
            (
                field.name,
                field.type.name,
                field.offset,
                field.type.base.hash if isinstance(field.type.base, Layout) else 0,
            )
            for field in self.fields
        ]
        return int.from_bytes(hashlib.sha256(repr((self.size, parts)).encode()).digest()[:8], "little") >> 1

    @cached_property
    def shape(self) -> RecordShape:
        return RecordShape(self.name, self.size, tuple((f.name, f.offset, f.type.shape) for f in self.fields))

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(
            {
                "names": [field.name for field in self.fields],
                "formats": [field.type.dtype for field in self.fields],
                "offsets": [field.offset for field in self.fields],
                "itemsize": self.size,
            }
        )


def align_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def lay_out(
    name: str,
    members: Iterable[tuple[str, FieldType]],
    *,
    version: int = 1,
    boundaries: Boundary = Boundary.HOT,
    packed: bool = False,
) -> Layout:
    """Place `members` in order, as a C compiler would. The result is not checked against the law."""
    fields, end, alignment = [], 0, 1
    for member, kind in members:
        needs = 1 if packed else kind.alignment
        fields.append(Field(member, kind, align_up(end, needs)))
        end, alignment = fields[-1].end, max(alignment, needs)
    return Layout(name, tuple(fields), align_up(end, alignment), alignment, version, boundaries, packed)
