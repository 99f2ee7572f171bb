"""Eight lanes at a time, in kernels: `Floats` (float32), `Ints` (int32, wrapping), `Mask` and `Vectors`.

Each operation is one IEEE operation in every lane, and none is fused or reordered, so a target without wide registers
gives the same bits. A number or a `Vec3` beside lanes stands in all eight.
"""

import itertools
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import intrinsic, make_attribute_wrapper, models, register_model

from hecton.kernel.references import I64, Span, SpanType, element_pointer
from hecton.kernel.vector import Vec3, pack, unpack, vec3_type

LANES = 8
_I32 = ir.IntType(32)
_F8, _I8 = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_I32, LANES)


class Mask:
    """The result of a comparison."""

    if TYPE_CHECKING:

        def __and__(self, other: "Mask") -> "Mask": ...
        def __or__(self, other: "Mask") -> "Mask": ...
        def __xor__(self, other: "Mask") -> "Mask": ...


class _Numbers:
    if TYPE_CHECKING:

        def __init__(self, value: "float | _Numbers") -> None: ...
        def __add__(self, other: Self | float) -> Self: ...
        def __radd__(self, other: float) -> Self: ...
        def __sub__(self, other: Self | float) -> Self: ...
        def __rsub__(self, other: float) -> Self: ...
        def __mul__(self, other: Self | float) -> Self: ...
        def __rmul__(self, other: float) -> Self: ...
        def __lt__(self, other: Self | float) -> Mask: ...
        def __gt__(self, other: Self | float) -> Mask: ...


class Floats(_Numbers):
    """`Floats(number)` fills every lane, and `Floats(ints)` converts."""

    if TYPE_CHECKING:

        def __truediv__(self, other: "Floats | float") -> "Floats": ...
        def __rtruediv__(self, other: float) -> "Floats": ...
        def __getitem__(self, lane: int) -> float: ...


class Ints(_Numbers):
    """`Ints(number)` fills every lane. `Ints(floats)` rounds down, within ±2^30, and NaN gives the lowest."""

    if TYPE_CHECKING:

        def __and__(self, other: "Ints | int") -> "Ints": ...
        def __or__(self, other: "Ints | int") -> "Ints": ...
        def __xor__(self, other: "Ints | int") -> "Ints": ...
        def __lshift__(self, count: int) -> "Ints": ...
        def __rshift__(self, count: int) -> "Ints":
            """Shifts zeros in."""

        def __getitem__(self, lane: int) -> int: ...


class Vectors:
    """`Vectors(x, y, z)` of `Floats`, or `Vectors(vec3)`."""

    x: Floats
    y: Floats
    z: Floats

    if TYPE_CHECKING:

        def __init__(self, *parts: Floats | Vec3) -> None: ...
        def __add__(self, other: "Vectors | Vec3") -> "Vectors": ...
        def __sub__(self, other: "Vectors | Vec3") -> "Vectors": ...
        def __mul__(self, scale: Floats | float) -> "Vectors": ...


N = TypeVar("N", Floats, Ints)


def select(mask: Mask, chosen: N, other: N | float) -> N:
    raise TypeError("lanes exist in kernels only")


def minimum(a: N, b: N | float) -> N:
    """`a` where it is less, and otherwise `b`; so NaN in `a` gives `b`."""
    raise TypeError("lanes exist in kernels only")


def maximum(a: N, b: N | float) -> N:
    """`a` where it is greater, and otherwise `b`."""
    raise TypeError("lanes exist in kernels only")


def square_root(value: Floats) -> Floats:
    raise TypeError("lanes exist in kernels only")


def dot_lanes(a: Vectors, b: Vectors) -> Floats:
    raise TypeError("lanes exist in kernels only")


def lowest(value: Floats) -> float:
    """The least of the lanes."""
    raise TypeError("lanes exist in kernels only")


def lane_bits(mask: Mask) -> int:
    """Bit `n` is set where lane `n` is true."""
    raise TypeError("lanes exist in kernels only")


def lane_numbers() -> Ints:
    """0 to 7."""
    raise TypeError("lanes exist in kernels only")


class _LanesType(types.Type):
    def __init__(self, name: str, register: Any) -> None:
        self.register = register
        super().__init__(name)


class _VectorsType(types.Type):
    pass


_floats, _ints = _LanesType("Floats", _F8), _LanesType("Ints", _I8)
_mask, _vectors = _LanesType("Mask", ir.VectorType(ir.IntType(1), LANES)), _VectorsType("Vectors")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.register))
register_model(_VectorsType)(lambda manager, kind: models.StructModel(manager, kind, [(a, _floats) for a in "xyz"]))
for _axis in "xyz":
    make_attribute_wrapper(_VectorsType, _axis, _axis)

_STANDS_FOR = {_floats: types.float64, _ints: types.int64, _vectors: vec3_type}
_SIGNATURES: dict[Any, dict[tuple[Any, ...], Any]] = {}


def _shuffle(builder: Any, a: Any, b: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(_I8, list(lanes)))


def _fill(builder: Any, kind: Any, value: Any) -> Any:
    if kind == _vectors:
        return pack(builder, [_fill(builder, _floats, part) for part in unpack(builder, value)])
    narrow = builder.fptrunc(value, _F8.element) if kind == _floats else builder.trunc(value, _I32)
    first = builder.insert_element(ir.Constant(kind.register, None), narrow, _I32(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _declare(function: Any) -> dict[tuple[Any, ...], Any]:
    known: dict[tuple[Any, ...], Any] = {}

    class Template(templates.AbstractTemplate):
        def generic(self, given: tuple[Any, ...], _keywords: Any) -> Any:
            for whole in (types.int64, types.float64):
                wide = (types.float64 if isinstance(kind, types.Float) else kind for kind in given)
                arguments = tuple(whole if isinstance(kind, types.Integer) else kind for kind in wide)
                if arguments in known:
                    return known[arguments](*arguments)
            return None

    templates.infer_global(function)(Template)
    return known


def _define(function: Any, result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any]) -> None:
    """Define `function` as `emit(builder, *values)`, on lanes and on whatever may stand for some of them."""
    if function not in _SIGNATURES:
        _SIGNATURES[function] = _declare(function)

    def lower(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
        both = zip(arguments, signature.args, values, strict=True)
        return emit(builder, *(value if kind == given else _fill(builder, kind, value) for kind, given, value in both))

    for given in itertools.product(*({kind, _STANDS_FOR.get(kind, kind)} for kind in arguments)):
        if given == arguments or any(isinstance(kind, _LanesType | _VectorsType) for kind in given):
            _SIGNATURES[function][given] = result
            imputils.lower_builtin(function, *given)(lower)


def _operator(name: str, kind: Any, right: Any, emit: Callable[..., Any]) -> None:
    for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
        _define(function, kind, (kind, right), emit)


def _by_axis(emit: Callable[..., Any]) -> Callable[..., Any]:
    def each(builder: Any, a: Any, b: Any) -> Any:
        right = [b] * 3 if b.type == _F8 else unpack(builder, b)
        return pack(builder, [emit(builder, *parts) for parts in zip(unpack(builder, a), right, strict=True)])

    return each


def _compare(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: (builder.fcmp_ordered if a.type == _F8 else builder.icmp_signed)(symbol, a, b)


def _extreme(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(_compare(symbol)(builder, a, b), a, b)


def _round_down(builder: Any, value: Any) -> Any:
    """Spelt out, because a target with no rounding instruction would call libm."""
    for symbol, limit in ((">", -(2.0**30)), ("<", 2.0**30)):
        value = _extreme(symbol)(builder, value, ir.Constant(_F8, [limit] * LANES))
    whole = builder.fptosi(value, _I8)
    return builder.add(whole, builder.sext(builder.fcmp_ordered("<", value, builder.sitofp(whole, _F8)), _I8))


def _square_root(builder: Any, value: Any) -> Any:
    root = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_F8, [_F8]), "llvm.sqrt.v8f32")
    return builder.call(root, [value])


def _dot(builder: Any, a: Any, b: Any) -> Any:
    x, y, z = unpack(builder, _by_axis(ir.IRBuilder.fmul)(builder, a, b))
    return builder.fadd(builder.fadd(x, y), z)


def _shift(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda builder, value, count: emit(builder, value, builder.and_(count, ir.Constant(_I8, [31] * LANES)))


def _lowest(builder: Any, value: Any) -> Any:
    for apart in (4, 2, 1):
        value = _extreme("<")(builder, value, _shuffle(builder, value, value, (lane ^ apart for lane in range(LANES))))
    return _lane(builder, value, I64(0))


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), I64)


def _lane(builder: Any, lanes: Any, number: Any) -> Any:
    value = builder.extract_element(lanes, builder.and_(number, I64(LANES - 1)))
    return builder.fpext(value, ir.DoubleType()) if lanes.type == _F8 else builder.sext(value, I64)


_B = ir.IRBuilder
for _name in ("add", "sub", "mul"):
    _operator(_name, _floats, _floats, getattr(_B, f"f{_name}"))
    _operator(_name, _ints, _ints, getattr(_B, _name))
    _operator(_name, _vectors, _floats if _name == "mul" else _vectors, _by_axis(getattr(_B, f"f{_name}")))
_operator("truediv", _floats, _floats, _B.fdiv)
for _name, _emit in (("and", _B.and_), ("or", _B.or_), ("xor", _B.xor)):
    _operator(_name, _ints, _ints, _emit)
    _operator(_name, _mask, _mask, _emit)
_operator("lshift", _ints, _ints, _shift(_B.shl))
_operator("rshift", _ints, _ints, _shift(_B.lshr))
for _class, _kind in ((Floats, _floats), (Ints, _ints), (Vectors, _vectors)):
    _define(_class, _kind, (_STANDS_FOR[_kind],), lambda builder, value, kind=_kind: _fill(builder, kind, value))
for _kind in (_floats, _ints):
    _define(operator.lt, _mask, (_kind, _kind), _compare("<"))
    _define(operator.gt, _mask, (_kind, _kind), _compare(">"))
    _define(minimum, _kind, (_kind, _kind), _extreme("<"))
    _define(maximum, _kind, (_kind, _kind), _extreme(">"))
    _define(select, _kind, (_mask, _kind, _kind), _B.select)
    _define(operator.getitem, _STANDS_FOR[_kind], (_kind, types.int64), _lane)
_define(Floats, _floats, (_ints,), lambda builder, value: builder.sitofp(value, _F8))
_define(Ints, _ints, (_floats,), _round_down)
_define(Vectors, _vectors, (_floats,) * 3, lambda builder, *parts: pack(builder, list(parts)))
_define(square_root, _floats, (_floats,), _square_root)
_define(dot_lanes, _floats, (_vectors, _vectors), _dot)
_define(lowest, types.float64, (_floats,), _lowest)
_define(lane_bits, types.int64, (_mask,), _bits)
_define(lane_numbers, _ints, (), lambda _builder: ir.Constant(_I8, list(range(LANES))))


def _transpose(builder: Any, rows: list[Any]) -> list[Any]:
    """An 8 x 8 transposition, in the three rounds that x86 has instructions for."""
    for apart, low, high in (
        (1, (0, 8, 2, 10, 4, 12, 6, 14), (1, 9, 3, 11, 5, 13, 7, 15)),
        (2, (0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15)),
        (4, (0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15)),
    ):
        rows = [_shuffle(builder, rows[n & ~apart], rows[n | apart], high if n & apart else low) for n in range(LANES)]
    return rows


def _rows(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    places = (builder.add(values[1], I64(lane)) for lane in range(LANES))
    pointers = (element_pointer(context, builder, signature.args[0], values[0], place) for place in places)
    return [builder.bitcast(pointer, _F8.as_pointer()) for pointer in pointers]


_COLUMNS = (_vectors, _ints, _vectors, _ints)


def _load_columns(_context: Any, span: Any, first: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = _transpose(builder, [builder.load(row, align=4) for row in _rows(context, builder, signature, values)])
        halves = [(pack(builder, words[at : at + 3]), builder.bitcast(words[at + 3], _I8)) for at in (0, 4)]
        return context.make_tuple(builder, signature.return_type, [*halves[0], *halves[1]])

    fits = isinstance(span, SpanType) and span.item.size == 4 * LANES
    return (types.Tuple(_COLUMNS)(span, types.int64), emit) if fits else None


def _store_columns(_context: Any, span: Any, first: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = [w for at in (2, 4) for w in (*unpack(builder, values[at]), builder.bitcast(values[at + 1], _F8))]
        for row, pointer in zip(_transpose(builder, words), _rows(context, builder, signature, values), strict=True):
            builder.store(row, pointer, align=4)
        return context.get_dummy_value()

    fits = isinstance(span, SpanType) and span.item.size == 4 * LANES and not span.readonly
    return (types.none(span, types.int64, *_COLUMNS), emit) if fits else None


def _append_lanes(_context: Any, span: Any, count: Any, first: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        held, used, base, chosen = values
        eight = ir.VectorType(ir.IntType(8), LANES)
        listed = (bytes(n for n in range(LANES) if bits >> n & 1).ljust(LANES, b"\0") for bits in range(1 << LANES))
        table = context.insert_const_bytes(builder.module, b"".join(listed), "lane_lists")
        row = builder.gep(builder.bitcast(table, eight.as_pointer()), [_bits(builder, chosen)])
        numbers = builder.add(builder.zext(builder.load(row, align=1), _I8), _fill(builder, _ints, base))
        element_pointer(context, builder, signature.args[0], held, builder.add(used, I64(LANES - 1)))  # checks bounds
        end = element_pointer(context, builder, signature.args[0], held, used)
        builder.store(numbers, builder.bitcast(end, _I8.as_pointer()), align=4)
        return builder.add(used, builder.ctpop(_bits(builder, chosen)))

    fits = isinstance(span, SpanType) and span.item.size == 4 and not span.readonly
    return (types.int64(span, types.int64, types.int64, _mask), emit) if fits else None


def _load_lanes(_context: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = signature.args[0]
        held, last = context.make_array(kind)(context, builder, values[0]), builder.add(values[2], I64(LANES - 1))
        if context.enable_boundscheck:
            cgutils.get_item_pointer(context, builder, kind, held, [values[1], last], boundscheck=True)
        first = cgutils.get_item_pointer(context, builder, kind, held, list(values[1:]))
        return builder.load(builder.bitcast(first, _F8.as_pointer()), align=4)

    fits = isinstance(array, types.Array) and (array.dtype, array.ndim, array.layout) == (types.float32, 2, "C")
    return (_floats(array, types.int64, types.int64), emit) if fits else None


load_lanes: Callable[[Any, int, int], Floats] = intrinsic(_load_lanes)
"""`array[row, column : column + 8]` of a contiguous float32 array."""
append_lanes: Callable[[Span[int], int, int, Mask], int] = intrinsic(_append_lanes)
"""Add `first + lane` for each true lane to a list of `count` words, and return its length. It needs room for 8 more."""
load_columns: Callable[[Span[Any], int], tuple[Vectors, Ints, Vectors, Ints]] = intrinsic(_load_columns)
"""Eight records from `span[first]` on, a field to each result. A record is a `Float3` and a word, twice over."""
store_columns: Callable[[Span[Any], int, Vectors, Ints, Vectors, Ints], None] = intrinsic(_store_columns)
