"""Pairs each GPU struct with its twin in the project's shaders, and compares the two field by field."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hecton.audit.constants import NotConstantError
from hecton.audit.hlsl import Shader, ShaderStruct
from hecton.audit.layout import Layouts, is_struct, round_up
from hecton.audit.padding import looks_like_padding
from hecton.audit.roles import Roles
from hecton.audit.shader_layout import Part, ShaderLayouts, UnknownLayoutError
from hecton.audit.symbols import Type, shared_folders


class Twin(NamedTuple):
    path: str
    variants: list[ShaderStruct]  # the file's definitions of the name
    constant: bool  # lies in a constant buffer

    @property
    def label(self) -> str:
        return f"{self.variants[0].name} ({self.path}:{self.variants[0].line})"


class Difference(NamedTuple):
    message: str
    field: str = ""  # of the C# struct


class Twins:
    """A twin is named by a comment; or is what the struct's buffer is bound to; or has the struct's name."""

    def __init__(self, shaders: Mapping[str, Shader], layouts: Layouts, roles: Roles) -> None:
        self._shaders, self._layouts, self._roles = ShaderLayouts(shaders), layouts, roles
        self.of: dict[Type, dict[str, Twin]] = defaultdict(dict)  # by label
        self.warnings: list[str] = []
        self._by_buffer: dict[str, list[Twin]] = defaultdict(list)
        self._constant = {struct for struct, use, _ in roles.gpu_uses if use.kind == "constant"}
        for path, shader in shaders.items():
            for buffer in shader.buffers:
                if found := self._shaders.definitions(buffer.type, path):
                    self._by_buffer[buffer.name].append(Twin(found[0][0], [each for _, each in found], buffer.constant))
        marked = {struct for struct in list(roles.of) if self._pair_by_comment(struct)}
        for struct, use, scope in roles.gpu_uses:
            if use.kind == "bound" and struct not in marked:
                self._pair(struct, self._bound(struct, self._by_buffer.get(use.detail, []), scope.path))
        self._pair_by_name(marked)

    def _pair(self, struct: Type, twins: list[Twin]) -> None:
        for twin in twins:
            self.of[struct][twin.label] = twin
            standing = self._roles.of[struct]
            standing.ships |= not standing.roles
            standing.roles.add("gpu")
            standing.structured |= any(twin in self._by_buffer[name] for name in self._by_buffer if name)

    def _pair_by_comment(self, struct: Type) -> bool:
        assert struct.symbol is not None
        names = [mark[5:] for mark in self._roles.marks(struct.symbol) if mark.startswith("twin ")]
        for name in names:
            found = self._shaders.by_struct_name.get(name, [])
            constant = struct in self._constant
            self._pair(
                struct, _nearest([Twin(path, [each], each.cbuffer or constant) for path, each in found], _file(struct))
            )
            if not found:
                self.warnings.append(f"{_file(struct)}:{struct.symbol.first.line}: no shader declares the twin {name}")
        return bool(names)

    def _bound(self, struct: Type, candidates: list[Twin], user: str) -> list[Twin]:
        """Many shaders may have a buffer of one name, and the source does not say which of them a script is given."""
        if len({each.label for each in candidates}) > 1:
            named = [each for each in candidates if each.variants[0].name.lower() == struct.name.lower()]
            candidates = _nearest(named or [each for each in candidates if self._alike(struct, each)], user)
        return self._settled(struct, candidates)

    def _settled(self, struct: Type, twins: list[Twin]) -> list[Twin]:
        """Of several candidates, one that disagrees is a twin only as a stale copy, which no other struct explains."""
        agreeing = [each for each in twins if not self.difference(struct, each)]
        stale = [each for each in twins if each not in agreeing and (not agreeing or self._extends(struct, each))]
        return agreeing + [each for each in stale if len(twins) == 1 or not self._explained(each)]

    def _explained(self, twin: Twin) -> bool:
        name = twin.variants[0].name
        uploaded = (each for each, standing in self._roles.of.items() if "gpu" in standing.roles or each.name == name)
        return any(self._alike(each, twin) and not self.difference(each, twin) for each in uploaded)

    def _pair_by_name(self, marked: set[Type]) -> None:
        claimed = {label for twins in self.of.values() for label in twins}
        namesakes: dict[str, list[Type]] = defaultdict(list)
        for struct in self._roles.of:
            namesakes[struct.name.lower()].append(struct)
        candidates: dict[Type, list[Twin]] = defaultdict(list)
        for twin in {each.label: each for twins in self._by_buffer.values() for each in twins}.values():
            structs = namesakes.get(twin.variants[0].name.lower(), []) if twin.label not in claimed else []
            closest = max((shared_folders(_file(each), twin.path) for each in structs), default=0)
            structs = [each for each in structs if shared_folders(_file(each), twin.path) == closest]
            if len(structs) == 1 and structs[0] not in marked and self._may_pair(structs[0], twin):
                candidates[structs[0]].append(twin)
        for struct, twins in candidates.items():
            everything = _nearest([*twins, *self.of.get(struct, {}).values()], _file(struct))
            self._pair(struct, [each for each in self._settled(struct, everything) if each in twins])

    def _may_pair(self, struct: Type, twin: Twin) -> bool:
        """A name as common as Vertex is not enough, least of all for a struct that is not seen to be uploaded."""
        if "gpu" in self._roles.of[struct].roles:
            return self._alike(struct, twin) or self._extends(struct, twin) or not self.difference(struct, twin)
        others = self._roles.of[struct].roles - {"layout", "native"}
        return self._layouts.of(struct).shape.size is not None and self._alike(struct, twin, 1 if others else 0.75)

    def _alike(self, struct: Type, twin: Twin, share: float = 0.5) -> bool:
        ours, theirs = self._field_names(struct, twin)
        return len(ours & theirs) >= share * max(len(ours), len(theirs), 1)

    def _extends(self, struct: Type, twin: Twin) -> bool:
        """Whether one has nearly all the fields of the other."""
        ours, theirs = self._field_names(struct, twin)
        return len(ours & theirs) >= 0.75 * max(1, min(len(ours), len(theirs)))

    def _field_names(self, struct: Type, twin: Twin) -> tuple[set[str], set[str]]:
        ours = {_plain(slot.member.name) for slot in self._layouts.of(struct).slots}
        return ours, {_plain(field.name) for field in twin.variants[0].fields or ()}

    def difference(self, struct: Type, twin: Twin) -> Difference | None:
        """The first, if the struct agrees with none of the twin's definitions."""
        size = self._layouts.of(struct).shape.size
        if size is None:
            return None
        ours, differences = list(self._parts(struct, (), 0)), []
        for variant in twin.variants:
            try:
                theirs = self._shaders.place(twin.path, variant, twin.constant)
            except UnknownLayoutError:
                return None
            differences.append(_compare(ours, theirs.parts) or _compare_sizes(size, theirs.size, twin.constant))
        return differences[0] if all(differences) else None

    def why_unchecked(self, twin: Twin) -> str:
        try:
            for variant in twin.variants:
                self._shaders.place(twin.path, variant, twin.constant)
        except UnknownLayoutError as error:
            return str(error)
        return ""

    def _parts(self, struct: Type, path: tuple[str, ...], base: int) -> Iterator[Part]:
        for slot in self._layouts.of(struct).slots:
            name, offset = (*path, slot.member.name), base + (slot.offset or 0)
            yield Part(name, slot.member.type, offset, slot.size, slot.shape.scalar, slot.shape.alignment or 1)
            if is_struct(slot.type):
                yield from self._parts(slot.type, name, offset)


def stride_faults(layouts: Layouts, roles: Roles) -> Iterator[tuple[Type, str]]:
    """Buffers made with a constant stride that their struct does not fill evenly."""
    for struct, use, scope in roles.gpu_uses:
        size = layouts.of(struct).shape.size
        if use.kind == "stride" and size and struct.symbol:
            try:
                stride = layouts.constants.whole_number(use.detail, scope)
            except NotConstantError:
                continue
            if stride and size % stride and stride % size:
                yield struct, f"it is {size} bytes, and its buffer has a stride of {stride} ({scope.path}:{use.line})"


def _file(struct: Type) -> str:
    return struct.symbol.first.scope.path if struct.symbol else ""


def _nearest(twins: list[Twin], path: str) -> list[Twin]:
    closest = max((shared_folders(each.path, path) for each in twins), default=0)
    return [each for each in twins if shared_folders(each.path, path) == closest]


def _plain(name: str) -> str:
    return re.sub(r"^m_|_", "", name).lower()


def _compare(ours: list[Part], theirs: list[Part]) -> Difference | None:
    """Fields may be split or joined, as a float4 into a float3 and a float, and small ones packed into a uint."""
    by_name = {tuple(map(_plain, each.path)): each for each in theirs}
    by_place = {(each.offset, each.size): each for each in theirs if each.scalar}
    for part in ours:
        name = ".".join(part.path)
        other = by_name.get(tuple(map(_plain, part.path))) or by_place.get((part.offset, part.size))
        if other is None or looks_like_padding(part.path[-1]) or looks_like_padding(other.path[-1]):
            continue
        if other.offset != part.offset:
            return Difference(f"{name} is at {part.offset} in C#, and at {other.offset}", part.path[0])
        packed = other.scalar == "int" and part.size <= other.size and part.width < other.width and part.type != "bool"
        if part.scalar and other.scalar and not packed and (part.scalar, part.width) != (other.scalar, other.width):
            there = f"{other.type} {'.'.join(other.path)} ({other.size} bytes)"
            return Difference(
                f"{part.type} {name} ({part.size} {'byte' if part.size == 1 else 'bytes'}) is read as {there}",
                part.path[0],
            )
    return None


def _compare_sizes(ours: int, theirs: int, constant: bool) -> Difference | None:
    agree = theirs <= ours <= round_up(theirs, 16) if constant else ours == theirs
    return None if agree else Difference(f"it is {ours} bytes in C#, and {theirs}")
