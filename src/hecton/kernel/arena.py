"""How kernels find things in an arena: one block of memory that starts with a directory of its buffers.

A kernel receives the arena as a single pointer. A buffer is a compile-time constant, so `DOORS.read(arena)` is two
loads from a fixed place in the directory, and a new capacity never recompiles anything.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import NativeValue, intrinsic, models, register_model, typeof_impl, unbox
from numba.np.arrayobj import populate_array

from hecton.kernel.references import I64, PointerModel, RecordType, SpanType, advance, load
from hecton.kernel.shapes import RecordShape, ScalarShape, Shape, label

SLOTS = 256
ENTRY_SIZE = 64
ENTRY_OFFSETS = {"offset": 0, "capacity": 24, "front": 28}
"""The fields of a directory entry that views are made from. `data.directory` declares the whole entry."""


class ArenaPointer:
    """Base of the Python objects that kernels accept as an arena."""

    address: int


class _ArenaType(types.Type):
    def __init__(self) -> None:
        super().__init__("Arena")


arena_type = _ArenaType()
register_model(_ArenaType)(PointerModel)
ArenaPointer._numba_type_ = arena_type  # type: ignore[attr-defined]  # read in C, where `typeof` would call Python


@unbox(_ArenaType)
def _unbox(_kind: Any, instance: Any, call: Any) -> Any:
    address = call.pyapi.object_getattr_string(instance, "address")
    pointer = call.pyapi.long_as_voidptr(address)
    call.pyapi.decref(address)
    return NativeValue(pointer, is_error=call.pyapi.c_api_error())


class SlotConstant:
    """Base of the module constants that name a buffer. Kernels call `read`, `write` and `entry` on them."""

    slot: int
    shape: Shape
    doubled: bool
    """`read` gives the front half and `write` the back."""
    entry_shape: RecordShape


class _SlotType(types.Opaque):
    def __init__(self, slot: int, shape: Shape, doubled: bool, entry_shape: RecordShape) -> None:
        self.slot, self.shape, self.doubled, self.entry_shape = slot, shape, doubled, entry_shape
        super().__init__(f"slot{slot}_{label(shape)}{'x2' * doubled}")


register_model(_SlotType)(models.OpaqueModel)
imputils.lower_constant(_SlotType)(lambda context, *_unused: context.get_dummy_value())


@typeof_impl.register(SlotConstant)
def _type_of_slot(value: SlotConstant, _context: Any) -> Any:
    return _SlotType(value.slot, value.shape, value.doubled, value.entry_shape)


def view_type(shape: Shape, readonly: bool) -> Any:
    """Scalars are a plain NumPy array, at their own width; anything else is a span."""
    if not isinstance(shape, ScalarShape):
        return SpanType(shape, readonly)
    name = {"f": "float", "i": "int", "u": "uint"}[shape.code[0]] + shape.code[1:]
    return types.Array(getattr(types, name), 1, "C", readonly=readonly)


def make_view(context: Any, builder: Any, kind: Any, start: Any, count: Any) -> Any:
    if isinstance(kind, SpanType):
        return cgutils.make_anonymous_struct(builder, [start, count])
    array = context.make_array(kind)(context, builder)
    size = I64(kind.dtype.bitwidth // 8)
    populate_array(array, builder.bitcast(start, array.data.type), [count], [size], size, None)
    return array._getvalue()


@templates.infer_getattr
class _SlotMethods(templates.AttributeTemplate):
    key = _SlotType

    @templates.bound_function("slot.read")
    def resolve_read(self, slot: _SlotType, _arguments: Any, _keywords: Any) -> Any:
        return view_type(slot.shape, True)(arena_type)

    @templates.bound_function("slot.write")
    def resolve_write(self, slot: _SlotType, _arguments: Any, _keywords: Any) -> Any:
        return view_type(slot.shape, False)(arena_type)

    @templates.bound_function("slot.entry")
    def resolve_entry(self, slot: _SlotType, _arguments: Any, _keywords: Any) -> Any:
        return RecordType(slot.entry_shape, False)(arena_type)


@imputils.lower_builtin("slot.entry", _SlotType, _ArenaType)
def _entry(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return advance(builder, values[1], signature.args[0].slot * ENTRY_SIZE)


@imputils.lower_builtin("slot.read", _SlotType, _ArenaType)
@imputils.lower_builtin("slot.write", _SlotType, _ArenaType)
def _view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    slot, kind, entry = signature.args[0], signature.return_type, _entry(context, builder, signature, values)

    def field(name: str, code: str) -> Any:
        return load(builder, advance(builder, entry, ENTRY_OFFSETS[name]), ScalarShape(code))

    offset, capacity = field("offset", "u64"), field("capacity", "u32")
    if slot.doubled:
        readonly = kind.readonly if isinstance(kind, SpanType) else not kind.mutable
        half = builder.xor(field("front", "u32"), I64(0 if readonly else 1))
        offset = builder.add(offset, builder.mul(half, builder.mul(capacity, I64(slot.shape.size))))
    return make_view(context, builder, kind, advance(builder, values[1], offset), capacity)


def raw_view(shape: Shape, readonly: bool = False) -> Callable[[Any, int, int], Any]:
    """Make a kernel function `(base, byte_offset, count)` that views memory as `count` elements of `shape`.

    `base` is an arena, a record or an address. Nothing is checked: this is for the vault and the native boundary.
    """
    kind = view_type(shape, readonly)

    def typer(_context: Any, base: Any, _offset: Any, _count: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            start = builder.inttoptr(values[0], cgutils.voidptr_t) if isinstance(base, types.Integer) else values[0]
            return make_view(context, builder, kind, advance(builder, start, values[1]), values[2])

        return kind(base, types.int64, types.int64), emit

    view: Callable[[Any, int, int], Any] = intrinsic(typer)
    return view
