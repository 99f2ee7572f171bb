"""Where a shader expects each field, by Direct3D's rules, which Unity keeps on every platform.

A structured buffer packs its fields as C does. A constant buffer never lets one straddle a 16-byte register.
"""

from __future__ import annotations

import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hecton.audit.hlsl import Shader, ShaderField, ShaderStruct
from hecton.audit.layout import round_up
from hecton.audit.symbols import shared_folders

# `half` and the `min16` types only lower the precision of arithmetic. In a buffer they take 4 bytes.
_SCALARS = {
    **dict.fromkeys(("float", "half", "fixed", "real", "min16float", "min10float", "float32_t"), (4, "float")),
    **dict.fromkeys(("int", "uint", "bool", "dword", "min16int", "min16uint", "int32_t", "uint32_t"), (4, "int")),
    **dict.fromkeys(("double", "float64_t"), (8, "float")),
    **dict.fromkeys(("int64_t", "uint64_t"), (8, "int")),
    **dict.fromkeys(("int16_t", "uint16_t"), (2, "int")),
    "float16_t": (2, "float"),
}
_NUMERIC = re.compile(rf"({'|'.join(_SCALARS)})(?:([1-4])(?:x([1-4]))?)?")
_MAX_DEPTH = 16
_REGISTER = 16


class Part(NamedTuple):
    """A field of a C# or shader struct, at any depth."""

    path: tuple[str, ...]
    type: str
    offset: int
    size: int
    scalar: str  # "float" or "int"; empty for a struct
    width: int  # of each scalar


class Placed(NamedTuple):
    parts: list[Part]
    size: int
    alignment: int


class UnknownLayoutError(Exception):
    """The source alone does not give it."""


class ShaderLayouts:
    def __init__(self, shaders: Mapping[str, Shader]) -> None:
        self.shaders = shaders
        self._by_file_name: dict[str, list[str]] = defaultdict(list)
        self.by_struct_name: dict[str, list[tuple[str, ShaderStruct]]] = defaultdict(list)
        for path, shader in shaders.items():
            self._by_file_name[posixpath.basename(path).lower()].append(path)
            for struct in shader.structs:
                self.by_struct_name[struct.name].append((path, struct))

    def definitions(self, name: str, user: str) -> list[tuple[str, ShaderStruct]]:
        """What a struct's name means in the file `user`. There are several if `#if` or its passes choose."""
        namesakes = self.by_struct_name.get(name, [])
        for path in self._included(user) if namesakes else ():
            if here := [each for each in namesakes if each[0] == path]:
                return here
        return namesakes if len(namesakes) == 1 else []  # a fragment relies on the file that includes it

    def _included(self, path: str) -> Iterator[str]:
        files = [path]
        for each in files:
            yield each
            for written in self.shaders[each].includes:
                written = written.replace("\\", "/")
                candidates = self._by_file_name.get(posixpath.basename(written).lower(), [])
                beside = posixpath.normpath(posixpath.join(posixpath.dirname(each), written))
                tail = "/".join(written.split("/")[2 if written.startswith("Packages/") else 0 :]).lstrip("./")
                candidates = [one for one in candidates if f"/{one}".lower().endswith(f"/{tail}".lower())]
                nearest = max(candidates, key=lambda one: (one == beside, shared_folders(one, each)), default=None)
                if nearest and nearest not in files:
                    files.append(nearest)

    def place(self, path: str, struct: ShaderStruct, constant: bool, depth: int = 0) -> Placed:
        if struct.fields is None or depth > _MAX_DEPTH:
            raise UnknownLayoutError(f"macros or #if decide the fields of {struct.name}")
        parts, end, widest = [], 0, 1
        for field in struct.fields:
            one, registers = self._element(path, field, constant, depth)
            count = math.prod(self._number(path, length) for length in field.lengths)
            stride = round_up(one.size, _REGISTER) if constant else one.size
            size, offset = stride * (count - 1) + one.size, round_up(end, one.alignment)
            if constant and (registers or field.lengths or offset % _REGISTER + size > _REGISTER):
                offset = round_up(offset, _REGISTER)
            whole, *inner = one.parts
            parts.append(whole._replace(path=(field.name,), offset=offset, size=size))
            parts += [each._replace(path=(field.name, *each.path), offset=offset + each.offset) for each in inner]
            end, widest = offset + size, max(widest, one.alignment)
        return Placed(parts, end if constant else round_up(end, widest), widest)

    def _element(self, path: str, field: ShaderField, constant: bool, depth: int) -> tuple[Placed, bool]:
        """One element of the field, as its first part; and whether it starts a register of its own."""
        written = field.type + "".join(f"[{length}]" for length in field.lengths)
        name = field.type if _NUMERIC.fullmatch(field.type) else self._expand(path, field.type)
        if numeric := _NUMERIC.fullmatch(name):
            (width, scalar), rows, columns = _SCALARS[numeric[1]], int(numeric[2] or 1), int(numeric[3] or 1)
            size = (_REGISTER * (columns - 1) + width * rows) if constant else width * rows * columns
            return Placed([Part((), written, 0, size, scalar, width)], size, width), columns > 1
        definitions = self.definitions(name, path)
        if not definitions or any(each.fields != definitions[0][1].fields for _, each in definitions):
            raise UnknownLayoutError(f"the type {name} was not found")
        inner = self.place(*definitions[0], constant, depth + 1)
        return inner._replace(parts=[Part((), written, 0, inner.size, "", 0), *inner.parts]), True

    def _expand(self, path: str, name: str) -> str:
        return next(
            (self.shaders[each].names[name] for each in self._included(path) if name in self.shaders[each].names), name
        )

    def _number(self, path: str, written: str, depth: int = 0) -> int:
        """A sum of products of numbers and named constants."""
        written = written.strip()
        if written[:1] == "(" and written[-1:] == ")" and "(" not in written[1:]:
            written = written[1:-1].strip()
        if number := re.fullmatch(r"([0-9]{1,9})[uU]?", written):
            return int(number[1])
        if depth < _MAX_DEPTH and "(" not in written:
            for sign, combine in (("+", sum), ("*", math.prod)):
                if sign in written:
                    return combine(self._number(path, term, depth + 1) for term in written.split(sign))
            if (value := self._expand(path, written)) != written:
                return self._number(path, value, depth + 1)
        raise UnknownLayoutError(f"the array length {written} is not a plain constant")
