"""Typed references into raw memory, for kernels.

A reference to a record is one pointer, and a span is a pointer and a length. Unlike Numba's structured arrays, a
read-only one rejects `span[i].field = x` when it is compiled. Indices do not wrap, and are checked only under
`NUMBA_BOUNDSCHECK=1`.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils, config, errors, imputils
from numba.core.typing import templates
from numba.extending import intrinsic, models, register_model, typeof_impl

from hecton.kernel import vector
from hecton.kernel.shapes import ArrayShape, RecordShape, ScalarShape, Shape, VectorShape, label

T = TypeVar("T")
I64 = ir.IntType(64)


class Span(Protocol[T]):
    """A run of elements, as kernels see it."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...


class RecordType(types.Type):
    def __init__(self, shape: RecordShape, readonly: bool) -> None:
        self.shape, self.readonly = shape, readonly
        super().__init__(f"{'const ' * readonly}{label(shape)}")


class SpanType(types.Type):
    def __init__(self, item: Shape, readonly: bool) -> None:
        self.item, self.readonly = item, readonly
        super().__init__(f"{'const ' * readonly}{label(item)}[]")


@register_model(RecordType)
class PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, cgutils.voidptr_t)


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("start", types.voidptr), ("length", types.int64)])


def loaded_type(shape: Shape, readonly: bool) -> Any:
    match shape:
        case ScalarShape(code):
            return types.float64 if code[0] == "f" else types.int64
        case VectorShape():
            return vector.vec3_type
        case ArrayShape(item):
            return SpanType(item, readonly)
    return RecordType(shape, readonly)


def advance(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [I64(offset) if isinstance(offset, int) else offset], inbounds=True)


def _scalar_pointer(builder: Any, pointer: Any, shape: ScalarShape) -> tuple[Any, Any]:
    stored = {"f32": ir.FloatType(), "f64": ir.DoubleType()}.get(shape.code) or ir.IntType(8 * shape.size)
    return builder.bitcast(pointer, stored.as_pointer()), stored


def load(builder: Any, pointer: Any, shape: Shape) -> Any:
    match shape:
        case ScalarShape(code):
            value = builder.load(_scalar_pointer(builder, pointer, shape)[0])
            if code[0] == "f":
                return builder.fpext(value, ir.DoubleType())
            return builder.sext(value, I64) if code[0] == "i" else builder.zext(value, I64)
        case VectorShape(part):
            return vector.pack(
                builder, [load(builder, advance(builder, pointer, i * part.size), part) for i in range(3)]
            )
        case ArrayShape(_, count):
            return cgutils.make_anonymous_struct(builder, [pointer, I64(count)])
    return pointer


def store(builder: Any, pointer: Any, shape: Shape, value: Any) -> None:
    match shape:
        case ScalarShape(code):
            typed, stored = _scalar_pointer(builder, pointer, shape)
            builder.store(builder.fptrunc(value, stored) if code[0] == "f" else builder.trunc(value, stored), typed)
        case VectorShape(part):
            for axis, number in enumerate(vector.unpack(builder, value)):
                store(builder, advance(builder, pointer, axis * part.size), part, number)
        case _:
            cgutils.raw_memmove(builder, pointer, value, I64(shape.size), 1)


def _stored_type(holder: Any, shape: Shape, value: Any) -> Any:
    """The type that `value` is cast to on its way into `holder`."""
    if holder.readonly:
        raise errors.TypingError(f"cannot write through a read-only view ({holder}); only the owner may write")
    if isinstance(shape, ArrayShape) or (isinstance(shape, RecordShape) and getattr(value, "shape", None) != shape):
        raise errors.TypingError(f"cannot store {value} in {holder}")
    if isinstance(shape, ScalarShape) and shape.code[0] != "f" and isinstance(value, types.Float):
        raise errors.TypingError(f"cannot store a float in an integer field of {holder}")
    return value if isinstance(shape, RecordShape) else loaded_type(shape, False)


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        found = record.shape.find(name)
        return found and loaded_type(found[1], record.readonly)


@imputils.lower_getattr_generic(RecordType)
def _get_field(_context: Any, builder: Any, record: Any, pointer: Any, name: str) -> Any:
    offset, shape = record.shape.find(name)
    return load(builder, advance(builder, pointer, offset), shape)


@imputils.lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    record, given = signature.args
    offset, shape = record.shape.find(name)
    value = context.cast(builder, values[1], given, _stored_type(record, shape, given))
    store(builder, advance(builder, values[0], offset), shape, value)


def element_pointer(context: Any, builder: Any, span: SpanType, value: Any, index: Any) -> Any:
    if config.BOUNDSCHECK:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, builder.extract_value(value, 1))):
            context.call_conv.return_user_exc(builder, IndexError, (f"index is outside {span}",))
    return advance(builder, builder.extract_value(value, 0), builder.mul(index, I64(span.item.size)))


def _span_operator(function: Any, typer: Callable[..., Any], *argument_types: Any) -> Any:
    class Template(templates.AbstractTemplate):
        def generic(self, arguments: tuple[Any, ...], _keywords: Any) -> Any:
            indexed = len(arguments) == 1 or isinstance(arguments[1], types.Integer)
            return typer(*arguments) if isinstance(arguments[0], SpanType) and indexed else None

    templates.infer_global(function)(Template)
    return imputils.lower_builtin(function, SpanType, *argument_types)


@_span_operator(len, lambda span: types.int64(span))
def _length(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@_span_operator(operator.getitem, lambda span, _: loaded_type(span.item, span.readonly)(span, types.int64), types.int64)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span = signature.args[0]
    return load(builder, element_pointer(context, builder, span, *values), span.item)


@_span_operator(
    operator.setitem,
    lambda span, _, value: types.none(span, types.int64, _stored_type(span, span.item, value)),
    types.int64,
    types.Any,
)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span = signature.args[0]
    store(builder, element_pointer(context, builder, span, values[0], values[1]), span.item, values[2])
    return context.get_dummy_value()


def _floats(shape: Shape, offset: int = 0) -> Iterator[tuple[int, ScalarShape]]:
    match shape:
        case ScalarShape(code) if code[0] == "f":
            yield offset, shape
        case VectorShape(part):
            yield from _floats(ArrayShape(part, 3), offset)
        case ArrayShape(item, count):
            for index in range(count):
                yield from _floats(item, offset + index * item.size)
        case RecordShape(fields=fields):
            for _, start, field in fields:
                yield from _floats(field, offset + start)


def _clear(_context: Any, record: Any) -> Any:
    _stored_type(record, record.shape, record)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cgutils.memset(builder, values[0], I64(record.shape.size), 0)
        return context.get_dummy_value()

    return types.none(record), emit


def _is_finite_record(_context: Any, record: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, values: Any) -> Any:
        finite = cgutils.true_bit
        for offset, shape in _floats(record.shape):
            value = load(builder, advance(builder, values[0], offset), shape)
            finite = builder.and_(finite, builder.fcmp_ordered("==", builder.fsub(value, value), value.type(0.0)))
        return finite

    return types.boolean(record), emit


clear: Callable[[Any], None] = intrinsic(_clear)
"""Zero a record."""
is_finite_record: Callable[[Any], bool] = intrinsic(_is_finite_record)
"""Whether every float in a record, nested ones included, is finite."""


class RecordClass(type):
    """Metaclass of records. In a kernel, `Door()` is a zeroed record on the stack, which must not be returned."""

    shape: RecordShape


class _MakerType(types.Callable, types.Opaque):
    def __init__(self, shape: RecordShape) -> None:
        self.shape = shape
        super().__init__(f"class {label(shape)}")

    def get_call_type(self, _context: Any, arguments: Any, keywords: Any) -> Any:
        return None if arguments or keywords else RecordType(self.shape, False)()

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, _signature: Any) -> Any:
        return _MakerType


register_model(_MakerType)(models.OpaqueModel)
typeof_impl.register(RecordClass)(lambda record, _context: _MakerType(record.shape))
imputils.lower_constant(_MakerType)(lambda context, *_unused: context.get_dummy_value())


@imputils.lower_builtin(_MakerType)
def _make(_context: Any, builder: Any, signature: Any, _values: Any) -> Any:
    size = signature.return_type.shape.size
    pointer = builder.bitcast(cgutils.alloca_once(builder, I64, (size + 7) // 8), cgutils.voidptr_t)
    cgutils.memset(builder, pointer, I64(size), 0)
    return pointer
