"""Blittable C# structs with explicit offsets. They need neither `unsafe` nor any Unity package."""

import textwrap
from collections.abc import Iterable
from typing import Any

from hecton.data.bindings.naming import NOTICE, Scope, enumerations, ordered, summary
from hecton.data.layouts import SCALARS, Boundary, FieldType, Layout, Names

_NAMES = ("double", "long", "ulong", "float", "int", "uint", "short", "ushort", "sbyte", "byte")
_SCALARS = dict(zip(SCALARS, _NAMES, strict=True))
_WORDS = """abstract as base bool break case catch char checked class const continue decimal default delegate do else
enum event explicit extern false finally fixed for foreach goto if implicit in interface internal is lock namespace
new null object operator out override params private protected public readonly ref return sealed sizeof stackalloc
static string struct switch this throw true try typeof unchecked unsafe using virtual void volatile while"""
_KEYWORDS = {*_WORDS.split(), *_NAMES}
_USED = ("System", "StructLayout", "LayoutKind", "FieldOffset", "Flags", "Length", "IndexOutOfRangeException")


def _escaped(name: str) -> str:
    return f"@{name}" if name in _KEYWORDS else name


class _Types:
    """Names types, and declares the vectors and fixed arrays among them as they are met."""

    def __init__(self, layouts: list[Layout]) -> None:
        self.scope = Scope({*_KEYWORDS, *_USED})
        self.helpers: dict[str, str] = {}
        for layout in layouts:
            self.scope.add(layout, layout.name)
        for names, code in enumerations(layouts):
            self.scope.add((names, code), names.name + code.upper() * (names.name in self.scope.taken))

    def name(self, kind: FieldType) -> str:
        if kind.count:
            return self._array(self.name(FieldType(kind.base, None, kind.names)), kind.count)
        if isinstance(kind.base, Layout):
            return self.scope[kind.base]
        code, lanes = kind.scalar
        if lanes == 1:
            return self.scope[kind.names, code] if kind.names else _SCALARS[code]
        name, axes = self.scope.add(kind.base, kind.base.capitalize()), "xyzw"[:lanes]
        given = ", ".join(f"{_SCALARS[code]} {axis}" for axis in axes)
        stored = " ".join(f"this.{axis} = {axis};" for axis in axes)
        body = f"    public {_SCALARS[code]} {', '.join(axes)};\n    public {name}({given}) {{ {stored} }}"
        self.helpers[name] = f"public struct {name}\n{{\n{body}\n}}\n"
        return name

    def _array(self, item: str, count: int) -> str:
        name = self.scope.add((item, count), f"{item[0].upper()}{item[1:]}Array{count}")
        fields = ", ".join(f"e{index}" for index in range(count))
        gets = " ".join(f"case {index}: return e{index};" for index in range(count))
        sets = " ".join(f"case {index}: e{index} = value; return;" for index in range(count))
        outside = "throw new System.IndexOutOfRangeException();"
        lines = [f"public const int Length = {count};", f"public {item} {fields};", f"public {item} this[int i]", "{"]
        lines += [
            f"    {verb} {{ switch (i) {{ {cases} }} {outside} }}" for verb, cases in (("get", gets), ("set", sets))
        ]
        body = (textwrap.fill(line, 110, initial_indent=" " * 4, subsequent_indent=" " * 12) for line in [*lines, "}"])
        self.helpers[name] = "\n".join([f"public struct {name}", "{", *body, "}", ""])
        return name


def _enum(names: Names, code: str, name: str) -> str:
    members = Scope(())
    lines = ["[System.Flags]"] * names.is_flags + [f"public enum {name} : {_SCALARS[code]}", "{"]
    for member, value in names.members:
        lines.append(f"    {members.add(member, member.title().replace('_', ''))} = {value},")
    return "\n".join([*lines, "}", ""])


def _struct(layout: Layout, types: _Types) -> str:
    name = types.scope[layout]
    members, lines = Scope([name]), [f"// {summary(layout)}"]
    if layout.packed or Boundary.GPU in layout.boundaries:
        lines.append(f"// hecton: {'cold' if layout.packed else 'gpu'}")
    lines += [f"[StructLayout(LayoutKind.Explicit, Size = {layout.size}{', Pack = 1' * layout.packed})]"]
    lines += [f"public struct {name}", "{"]
    for field in layout.fields:
        member = _escaped(members.add(field, field.name))
        lines.append(f"    [FieldOffset({field.offset})] public {types.name(field.type)} {member};")
    lines.append(f"    public const uint {members.add(1, 'LayoutVersion')} = {layout.version};")
    lines.append(f"    public const ulong {members.add(2, 'LayoutHash')} = 0x{layout.hash:016x};")
    return "\n".join([*lines, "}", ""])


def csharp_declarations(records: Iterable[Any]) -> str:
    """Enums and structs, indented for a namespace in a file that uses `System.Runtime.InteropServices`."""
    layouts = ordered(records)
    types = _Types(layouts)
    enums = [_enum(names, code, types.scope[names, code]) for names, code in enumerations(layouts)]
    structs = [_struct(layout, types) for layout in layouts]
    return textwrap.indent("\n".join([*enums, *structs, *types.helpers.values()]), "    ")


def emit_csharp(records: Iterable[Any]) -> str:
    body = csharp_declarations(records)
    return f"// {NOTICE}\nusing System.Runtime.InteropServices;\n\nnamespace Hecton.Records\n{{\n{body}}}\n"
