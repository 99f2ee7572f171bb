"""Records declared as Python classes, and checked against the layout law as they are declared.

class Door(Record):
    centre: Double3
    state: DoorState
    widths_m: Annotated[Span[F32], 3]
"""

import enum
import inspect
import typing
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from hecton.data.law import Finding, enforce
from hecton.data.layouts import SCALARS, VECTORS, Boundary, FieldType, Layout, Names, lay_out
from hecton.kernel.enums import Choice as Choice
from hecton.kernel.enums import Flags as Flags
from hecton.kernel.references import RecordClass
from hecton.kernel.references import Span as Span
from hecton.kernel.vector import Vec3

F64 = Annotated[float, "f64"]
F32 = Annotated[float, "f32"]
I64 = Annotated[int, "i64"]
U64 = Annotated[int, "u64"]
I32 = Annotated[int, "i32"]
U32 = Annotated[int, "u32"]
I16 = Annotated[int, "i16"]
U16 = Annotated[int, "u16"]
I8 = Annotated[int, "i8"]
U8 = Annotated[int, "u8"]
Double3 = Annotated[Vec3, "double3"]
Float2 = Annotated[Span[float], "float2"]
Float3 = Annotated[Vec3, "float3"]
Float4 = Annotated[Span[float], "float4"]
Int3 = Annotated[Span[int], "int3"]
Double2 = Annotated[Span[float], "double2"]
Double4 = Annotated[Span[float], "double4"]
Int2 = Annotated[Span[int], "int2"]
Int4 = Annotated[Span[int], "int4"]
Uint2 = Annotated[Span[int], "uint2"]
Uint3 = Annotated[Span[int], "uint3"]
Uint4 = Annotated[Span[int], "uint4"]
Long3 = Annotated[Span[int], "long3"]


def field_type(annotation: Any) -> FieldType | None:
    """The type that an annotation declares, or None where it is not plain data."""
    inner, tag = typing.get_args(annotation)[:2] if typing.get_origin(annotation) is Annotated else (annotation, None)
    if isinstance(inner, RecordClass):
        return FieldType(typing.cast(type[Record], inner).layout)
    if isinstance(inner, enum.EnumType):
        members = tuple((name, int(member)) for name, member in dict[str, Any](inner.__members__).items())
        return FieldType(tag or "u32", names=Names(inner.__name__, members, issubclass(inner, enum.Flag)))
    if isinstance(tag, int) and tag > 0 and typing.get_origin(inner) is Span:
        item = field_type(typing.get_args(inner)[0])
        return FieldType(item.base, tag, item.names) if item and item.count is None else None
    return FieldType(tag) if tag in (*SCALARS, *VECTORS) else None


def _holds(kind: FieldType, names: Names) -> bool:
    if kind.base not in SCALARS or kind.dtype.base.kind == "f":
        return False
    limits = np.iinfo(kind.dtype.base)
    return all(limits.min <= value <= limits.max for _, value in names.members)


class Record(metaclass=RecordClass):
    """Base of every record. An enumeration is stored as u32, or as in `Annotated[Intent, "u8"]`."""

    layout: ClassVar[Layout]

    def __init_subclass__(cls, *, version: int = 1, boundaries: Boundary = Boundary.HOT, packed: bool = False) -> None:
        members, broken = [], []
        for name, annotation in inspect.get_annotations(cls, eval_str=True).items():
            kind = field_type(annotation)
            if annotation is bool:
                broken.append(Finding("bool-field", f"'{name}' is a bool; use bit flags"))
                kind = FieldType("u32")
            elif annotation in (int, float):
                broken.append(Finding("unsized-field", f"'{name}' needs a width, such as I32 or F32"))
                kind = FieldType("i32" if annotation is int else "f32")
            elif kind is None:
                broken.append(Finding("managed-reference", f"'{name}' is not plain data; store an index or an id"))
                kind = FieldType("u32")
            elif kind.names and not _holds(kind, kind.names):
                broken.append(Finding("enum-width", f"'{name}' is {kind.name}, which cannot hold {kind.names.name}"))
                kind = FieldType("i64", kind.count, kind.names)
            members.append((name, kind))
        cls.layout = enforce(
            lay_out(cls.__name__, members, version=version, boundaries=boundaries, packed=packed), broken
        )
        cls.shape = cls.layout.shape


def rows(record: type[Record], count: int = 1, **values: Any) -> NDArray[Any]:
    """A NumPy array of `count` records, zeroed except for `values`."""
    array = np.zeros(count, record.layout.dtype)
    for name, value in values.items():
        array[name] = tuple(value) if isinstance(value, Vec3) else value
    return array
