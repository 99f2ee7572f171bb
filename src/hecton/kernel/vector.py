"""`Vec3`: three float64 values with arithmetic, the same in Python and in kernels, where it lives in registers."""

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import NativeValue, box, make_attribute_wrapper, models, register_model, typeof_impl, unbox

from hecton.kernel.decorators import kernel
from hecton.kernel.maths import is_finite


@dataclass(frozen=True, slots=True)
class Vec3:
    """A point or direction. Metres, Y up, right-handed."""

    x: float
    y: float
    z: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: "Vec3") -> "Vec3":
        return Vec3(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec3") -> "Vec3":
        return Vec3(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, scale: float) -> "Vec3":
        return Vec3(self.x * scale, self.y * scale, self.z * scale)

    __rmul__ = __mul__

    def __truediv__(self, scale: float) -> "Vec3":
        return Vec3(self.x / scale, self.y / scale, self.z / scale)

    def __neg__(self) -> "Vec3":
        return Vec3(-self.x, -self.y, -self.z)


class Vec3Type(types.Type):
    def __init__(self) -> None:
        super().__init__("Vec3")


vec3_type = Vec3Type()
typeof_impl.register(Vec3)(lambda _value, _context: vec3_type)


@register_model(Vec3Type)
class _Vec3Model(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [(axis, types.float64) for axis in "xyz"])


for _axis in "xyz":
    make_attribute_wrapper(Vec3Type, _axis, _axis)


def pack(builder: Any, parts: list[Any]) -> Any:
    """Emit a `Vec3` from three doubles."""
    return cgutils.make_anonymous_struct(builder, parts)


def unpack(builder: Any, vector: Any) -> list[Any]:
    return [builder.extract_value(vector, axis) for axis in range(3)]


@imputils.lower_constant(Vec3Type)
def _constant(_context: Any, _builder: Any, _kind: Any, value: Vec3) -> Any:
    return ir.Constant.literal_struct([ir.Constant(ir.DoubleType(), float(part)) for part in value])


@unbox(Vec3Type)
def _unbox(_kind: Any, instance: Any, call: Any) -> Any:
    parts = []
    for axis in "xyz":
        attribute = call.pyapi.object_getattr_string(instance, axis)
        parts.append(call.pyapi.float_as_double(attribute))
        call.pyapi.decref(attribute)
    return NativeValue(pack(call.builder, parts), is_error=call.pyapi.c_api_error())


@box(Vec3Type)
def _box(_kind: Any, value: Any, call: Any) -> Any:
    objects = [call.pyapi.unserialize(call.pyapi.serialize_object(Vec3))]
    objects += [call.pyapi.float_from_double(part) for part in unpack(call.builder, value)]
    instance = call.pyapi.call_function_objargs(objects[0], objects[1:])
    for held in objects:
        call.pyapi.decref(held)
    return instance


def _define(function: Any, arguments: tuple[Any, ...], emit: Any) -> None:
    """Define `function` on `arguments` as `emit(builder, *parts)` on each axis. A number stands on all three."""

    class Template(templates.AbstractTemplate):
        def generic(self, given: tuple[Any, ...], _keywords: Any) -> Any:
            shape = tuple(types.float64 if isinstance(kind, types.Number) else kind for kind in given)
            return vec3_type(*arguments) if shape == arguments else None

    def lower(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        if function is Vec3:
            return pack(builder, list(values))
        columns = [
            unpack(builder, value) if kind == vec3_type else [value] * 3
            for kind, value in zip(arguments, values, strict=True)
        ]
        return pack(builder, [emit(builder, *parts) for parts in zip(*columns, strict=True)])

    templates.infer_global(function)(Template)
    imputils.lower_builtin(function, *arguments)(lower)


_define(Vec3, (types.float64,) * 3, None)
_define(operator.neg, (vec3_type,), ir.IRBuilder.fneg)
_define(operator.mul, (types.float64, vec3_type), ir.IRBuilder.fmul)
for _operators, _right, _emit in (
    ((operator.add, operator.iadd), vec3_type, ir.IRBuilder.fadd),
    ((operator.sub, operator.isub), vec3_type, ir.IRBuilder.fsub),
    ((operator.mul, operator.imul), types.float64, ir.IRBuilder.fmul),
    ((operator.truediv, operator.itruediv), types.float64, ir.IRBuilder.fdiv),
):
    for _operator in _operators:
        _define(_operator, (vec3_type, _right), _emit)

ZERO = Vec3(0.0, 0.0, 0.0)
UP = Vec3(0.0, 1.0, 0.0)


@kernel
def dot(a: Vec3, b: Vec3) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@kernel
def cross(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@kernel
def length(vector: Vec3) -> float:
    return math.sqrt(dot(vector, vector))


@kernel
def distance(a: Vec3, b: Vec3) -> float:
    return length(a - b)


@kernel
def is_within(a: Vec3, b: Vec3, range_m: float) -> bool:
    """A distance test with no square root."""
    return dot(a - b, a - b) < range_m * range_m


@kernel
def unit(vector: Vec3) -> Vec3:
    """The vector at length 1, or zero where it has no direction."""
    size = length(vector)
    return vector * (1.0 / size) if size > 1e-12 else ZERO


@kernel
def limited(vector: Vec3, longest: float) -> Vec3:
    size = length(vector)
    return vector * (longest / size) if size > longest else vector


@kernel
def all_finite(vector: Vec3) -> bool:
    return is_finite(vector.x) and is_finite(vector.y) and is_finite(vector.z)
