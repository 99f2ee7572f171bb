"""Reads the structs and buffers that an HLSL, compute or ShaderLab file declares."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct, field

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"', re.DOTALL)
_HEAD = re.compile(r"\b(?:(struct|cbuffer)\s+(\w+)\s*(:[^{;]*)?\{|CBUFFER_START\s*\(\s*(\w+)\s*\))")
_BUFFER = re.compile(r"(Structured|Constant)Buffer\s*<\s*(\w+)\s*>\s*(\w+)")
_LOAD = re.compile(r"\.(?:Load|Store)\s*<\s*(\w+)\s*>")
_INCLUDE = re.compile(r'#\s*include\w*\s+"([^"]+)"')
_DEFINITION = re.compile(r"#\s*define\s+(\w+)[ \t]+([^\n]+)|\bconst\s+u?int\s+(\w+)\s*=\s*([^;]+);")
_TYPEDEF = re.compile(r"\btypedef\s+(\w+)\s+(\w+)\s*;")
_QUALIFIERS = (
    "const|uniform|precise|row_major|column_major|nointerpolation|linear|centroid|noperspective|sample|snorm|unorm"
)
_DECLARATION = re.compile(rf"\s*(?:(?:{_QUALIFIERS})\s+)*(\w+)\s+([^()]+)")
_DECLARATOR = re.compile(r"\s*(\w+)\s*((?:\[[^\]]+\]\s*)*)(?::\s*\w+\s*)?")


class ShaderField(Struct):
    type: str
    name: str
    lengths: list[str]  # of an array, as written


class ShaderStruct(Struct):
    name: str
    line: int
    fields: list[ShaderField] | None  # None where macros or `#if` decide them
    cbuffer: bool = False


class ShaderBuffer(Struct):
    name: str
    type: str
    constant: bool = False


class Shader(Struct, omit_defaults=True):
    structs: list[ShaderStruct] = field(default_factory=list)
    buffers: list[ShaderBuffer] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # macros, constants and typedefs; empty if defined two ways


def read_shader(text: str, _defines: frozenset[str] = frozenset()) -> Shader:
    text = text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()
    code = _COMMENT_OR_STRING.sub(
        lambda match: match[0] if match[0][0] == '"' else " " + "\n" * match[0].count("\n"), text
    )
    shader = Shader(list(_structs(code)), includes=_INCLUDE.findall(code))
    shader.buffers = [ShaderBuffer(name, held, kind == "Constant") for kind, held, name in _BUFFER.findall(code)]
    shader.buffers += [ShaderBuffer("", held) for held in _LOAD.findall(code)]
    shader.buffers += [ShaderBuffer(each.name, each.name, True) for each in shader.structs if each.cbuffer]
    defined = [(macro or constant, body or value) for macro, body, constant, value in _DEFINITION.findall(code)]
    for name, value in defined + [(name, target) for target, name in _TYPEDEF.findall(code)]:
        value = value.strip()[:80]
        shader.names[name] = value if shader.names.get(name, value) == value else ""
    return shader


def _structs(code: str) -> Iterator[ShaderStruct]:
    line, counted = 1, 0
    for head in _HEAD.finditer(code):
        line, counted = line + code.count("\n", counted, head.start()), head.start()
        if head[4]:
            end = code.find("CBUFFER_END", head.end())
            body = code[head.end() : end] if end >= 0 else None
        else:
            body = _without_methods(code, head.end())
        inherits = head[1] == "struct" and head[3]
        fields = None if body is None or inherits else _fields(body)
        yield ShaderStruct(head[2] or head[4], line, fields, head[1] != "struct")


def _without_methods(code: str, start: int) -> str | None:
    """The text from `start` to the brace that closes it. None if there is none, or if a struct is declared inside."""
    kept, depth = "", 0
    for brace in re.compile(r"[{}]").finditer(code, start):
        if depth == 0:
            kept += code[start : brace.start()]
            if brace[0] == "}":
                return kept
            kept, end, head = kept.rpartition(";")
            if "(" not in head or "#" in head:
                return None
            kept += end
        depth, start = depth + (1 if brace[0] == "{" else -1), brace.end()
    return None


def _fields(body: str) -> list[ShaderField] | None:
    *statements, rest = body.split(";")
    fields = []
    for statement in filter(str.strip, statements):
        if statement.split()[0] == "static":
            continue
        if not (declaration := _DECLARATION.fullmatch(statement)):
            return None
        for written in declaration[2].split(","):
            if not (declarator := _DECLARATOR.fullmatch(written)):
                return None
            fields.append(ShaderField(declaration[1], declarator[1], re.findall(r"\[([^\]]+)\]", declarator[2])))
    return None if rest.strip() else fields
