"""HLSL and WGSL structs for storage buffers. The GPU rules of the law already put every field where both expect it."""

from collections.abc import Callable, Iterable
from typing import Any

from hecton.data.bindings.naming import NOTICE, Scope, enumerations, ordered, summary
from hecton.data.layouts import Boundary, FieldType, Layout
from hecton.files import InputError

_HLSL_SCALARS = {"f32": "float", "i32": "int", "u32": "uint"}
_SHARED_WORDS = """asm auto break case catch class column_major compile const const_cast continue default delete discard
do dynamic_cast else enum explicit export extern false for friend goto groupshared if inline inout interface layout
line mutable namespace new nointerpolation noperspective operator packoffset pass precise private protected public
register reinterpret_cast return row_major sampler shared sizeof snorm static static_cast struct switch template this
throw true try typedef typename uniform union unorm unsigned using virtual volatile while NULL"""
_HLSL_WORDS = """Buffer ByteAddressBuffer ConstantBuffer RWBuffer SamplerState StructuredBuffer Texture Texture1D
Texture2D Texture3D TextureCube cbuffer centroid char globallycoherent in indices lineadj linear long matrix out
payload point primitives sample short signed string tbuffer technique texture triangle triangleadj vector vertices
void"""
_WGSL_WORDS = """Self abstract active alias alignas alignof array as asm_fragment async atomic attribute await become
binding_array bool cast co_await co_return co_yield coherent common compile_fragment concept const_assert consteval
constexpr constinit continuing crate debugger decltype demote demote_to_helper diagnostic enable extends external f16
f32 fallthrough filter final finally fn from fxgroup get highp i32 impl implements import instanceof let loop lowp
macro macro_rules match mediump meta mod module move mut nil noexcept noinline non_coherent noncoherent null nullptr
of override package partition patch pixelfragment precision premerge priv ptr pub readonly ref regardless require
requires resource restrict self set smooth static_assert std subroutine super target thread_local trait type typeid
typeof u32 unless unsafe unsized use var varying vec2 vec3 vec4 wgsl where with writeonly yield"""
_HLSL_TYPES = {
    f"{scalar}{shape}"
    for scalar in ("bool", "int", "uint", "dword", "half", "float", "double", "min16float", "min16int", "min16uint")
    for shape in ("", *"1234", *(f"{rows}x{columns}" for rows in "1234" for columns in "1234"))
}
_HLSL_RESERVED = {*_SHARED_WORDS.split(), *_HLSL_WORDS.split(), *_HLSL_TYPES}
_WGSL_RESERVED = {*_SHARED_WORDS.split(), *_WGSL_WORDS.split()}


def _hlsl_member(name: str, kind: FieldType, types: Scope) -> str:
    if isinstance(kind.base, Layout):
        item = types[kind.base]
    else:
        item = kind.base if kind.scalar[1] > 1 else _HLSL_SCALARS[kind.base]
    return f"{item} {name}{f'[{kind.count}]' if kind.count else ''};"


def _wgsl_member(name: str, kind: FieldType, types: Scope) -> str:
    if isinstance(kind.base, Layout):
        item = types[kind.base]
    else:
        code, lanes = kind.scalar
        item = code if lanes == 1 else f"vec{lanes}<{code}>"
    return f"{name}: {f'array<{item}, {kind.count}>' if kind.count else item},"


def _shader(
    records: Iterable[Any],
    reserved: set[str],
    member: Callable[[str, FieldType, Scope], str],
    constant: Callable[[str, str, int], str],
    closing: str,
) -> str:
    listed, types = ordered(records), Scope(reserved)
    layouts = [layout for layout in listed if Boundary.GPU in layout.boundaries]
    if not layouts:
        raise InputError('no record is declared for the GPU; add "gpu" to the boundaries of those that shaders read')
    lines = [f"// {NOTICE}", ""]
    for layout in layouts:
        types.add(layout, layout.name)
    for names, code in enumerations(layouts):
        for name, value in names.members:
            lines.append(constant(types.add((names, code, name), f"{names.name}_{name.upper()}"), code, value))
        lines.append("")
    for layout in layouts:
        members = Scope(types.taken)
        lines += [f"// {summary(layout)}", f"struct {types[layout]} {{"]
        lines += [f"    {member(members.add(f, f.name), f.type, types)} // at {f.offset}" for f in layout.fields]
        lines += [closing, ""]
    return "\n".join(lines)


def emit_hlsl(records: Iterable[Any]) -> str:
    def constant(name: str, code: str, value: int) -> str:
        return f"static const {_HLSL_SCALARS[code]} {name} = {value}{'u' * (code == 'u32')};"

    return _shader(records, _HLSL_RESERVED, _hlsl_member, constant, "};")


def emit_wgsl(records: Iterable[Any]) -> str:
    return _shader(records, _WGSL_RESERVED, _wgsl_member, lambda *parts: "const {}: {} = {};".format(*parts), "}")
