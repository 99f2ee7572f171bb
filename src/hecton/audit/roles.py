"""Decides which structs are hot and why, which of them reach a player, and whose layout something else dictates."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from hecton.audit.layout import Layout, Layouts, is_struct
from hecton.audit.reading import ROLE_MARKS
from hecton.audit.sources import File
from hecton.audit.symbols import Symbol, Type
from hecton.audit.syntax import Scope, SourceFile, Use
from hecton.audit.type_names import simple_name

_INTERFACES = (
    ("job", re.compile(r"IJob\w*|I\w+Job\w*")),
    ("component", re.compile(r"I\w*(ComponentData|BufferElementData)|ICommandData|IRpcCommand")),
    ("signal", re.compile(r"I\w*Signal(Payload|Packet|Data)?")),
)
FILE_RECORD = re.compile(r"(File|Disk|Wire|Import|Export|Cold|Serialized)(?![a-z])")
_AUTHORING_FOLDER = re.compile(r"(^|/)(Authoring|\w*Baking\w*)/")
_ROLE_OF_USE = {"native": "native", "blob": "native", "signal": "signal"} | dict.fromkeys(
    ("gpu", "structured", "constant"), "gpu"
)
READ_BY_SHADER = "a shader reads it"
MARSHALLED = "it is marshalled to native code"
_DICTATING_USES = {
    "vertex": "it is laid out as a mesh's or texture's data",
    "reinterpreted": "its bytes are reinterpreted as another type",
    "marshalled": MARSHALLED,
}


@dataclass(slots=True)
class Standing:
    """What a struct is used for."""

    roles: set[str] = field(default_factory=set)  # with none, it is not hot
    ships: bool = False  # is hot in a player, and not only while authoring or baking
    unmanaged: bool = False  # lies where a managed reference cannot
    in_bulk: bool = False  # is stored many times over, so that its size matters
    structured: bool = False  # is known to be the element of a structured or constant buffer
    in_chunks: bool = False  # is a component that chunks store one to an entity

    def inherit(self, role: str, outer: Standing) -> bool:
        """Takes on what holds for the struct around it, and tells whether any of that is new."""
        before = (role in self.roles, self.ships, self.unmanaged, self.in_bulk)
        self.roles.add(role)
        self.ships |= outer.ships
        self.unmanaged |= outer.unmanaged
        self.in_bulk |= outer.in_bulk
        return before != (True, self.ships, self.unmanaged, self.in_bulk)


class Roles:
    def __init__(self, layouts: Layouts, sources: Mapping[str, tuple[File, SourceFile]]) -> None:
        self._layouts, self._symbols, self._sources = layouts, layouts.symbols, sources
        self.of: dict[Type, Standing] = defaultdict(Standing)  # every struct, and each generic one as it is used
        self.dictated: dict[Symbol, str] = {}  # why its fields must stay where they are
        self.gpu_uses: list[tuple[Type, Use, Scope]] = []
        for symbol in self._symbols.judged:
            if symbol.first.kind == "struct":
                self._read_declaration(self._symbols.own_type(symbol), symbol)
        for file, source in sources.values():
            ships = self._ships(file.path)
            for scope in source.root.link(file.path):
                for use in scope.uses:
                    struct = self._symbols.resolve(use.type, scope)
                    if is_struct(struct) and struct.symbol and struct.symbol.judged:
                        self._read_use(struct, struct.symbol, use, scope, ships)

    def marks(self, symbol: Symbol) -> Iterator[str]:
        """The words of the `// hecton:` comments above a struct."""
        for part in symbol.parts:
            if part.scope.path in self._sources and (marks := self._sources[part.scope.path][1].marks):
                yield from (mark for line in range(part.first_line, part.line + 1) for mark in marks.get(line, ()))

    def _ships(self, path: str) -> bool:
        file, source = self._sources[path]
        authoring = not source.runs and (source.bakes or _AUTHORING_FOLDER.search(path) is not None)
        return not (authoring or file.assembly.editor_only)

    def _read_declaration(self, struct: Type, symbol: Symbol) -> None:
        layout, standing = self._layouts.of(struct), self.of[struct]
        interfaces = set(self._interfaces(symbol))
        attributes = {name for part in symbol.parts for name in part.attributes}
        marked = {mark for mark in self.marks(symbol) if mark in ROLE_MARKS}
        roles = standing.roles = marked | {
            role for name in interfaces for role, pattern in _INTERFACES if pattern.fullmatch(name)
        }
        if any(name.endswith("SharedComponentData") for name in interfaces):
            roles -= {"component"} if layout.shape.managed else set()  # Unity keeps these outside chunk memory
        else:
            standing.in_chunks = any(name.endswith("ComponentData") for name in interfaces)
        roles |= {"layout"} if "StructLayout" in attributes and not layout.auto else set()
        roles |= {"gpu"} if "GenerateHLSL" in attributes else set()
        standing.structured = "gpu" in roles
        # A component is often declared beside its baker, and reaches the game all the same.
        always = not roles.isdisjoint(("component", "signal", *marked))
        standing.ships = always or (bool(roles) and self._ships(symbol.first.scope.path))
        marshalled = any(slot.member.has_attribute("MarshalAs") for slot in layout.slots)
        if (marshalled and layout.shape.managed) or (layout.pack and FILE_RECORD.search(symbol.first.name)):
            roles.add("cold")
        if reason := _dictated_by_declaration(layout, attributes, marshalled, "cold" in roles):
            self.dictated[symbol] = reason

    def _read_use(self, struct: Type, symbol: Symbol, use: Use, scope: Scope, ships: bool) -> None:
        if any(each.shape and each.shape.size is None and not each.shape.managed for each in struct.arguments):
            struct = self._symbols.own_type(symbol)
        if use.kind in _DICTATING_USES:
            self.dictated.setdefault(symbol, _DICTATING_USES[use.kind])
        elif use.kind in _ROLE_OF_USE:
            standing = self.of[struct]
            standing.roles.add(_ROLE_OF_USE[use.kind])
            standing.ships |= ships or use.kind == "blob"  # a blob is baked in order to be read in the game
            standing.structured |= use.kind in ("structured", "constant")
        if use.kind in ("bound", "stride", "constant"):
            self.gpu_uses.append((struct, use, scope))

    def _interfaces(self, symbol: Symbol) -> Iterator[str]:
        """The names of the interfaces that a struct implements, through other interfaces too."""
        seen, pending = {symbol}, [symbol]
        while pending:
            for part in pending.pop().parts:
                for base in part.bases:
                    yield (name := simple_name(base))
                    if not name.startswith(("IJob", "IComponentData", "IEquatable", "IDisposable", "ISystem")):
                        inherited = self._symbols.resolve(base, part.scope).symbol
                        if inherited is not None and inherited not in seen:
                            seen.add(inherited)
                            pending.append(inherited)

    def settle(self) -> None:
        """Passes each struct's standing on to the structs that it holds."""
        for struct, standing in self.of.items():
            assert struct.symbol is not None
            standing.unmanaged = bool(standing.roles - {"layout", "cold"})
            standing.in_bulk = not standing.roles.isdisjoint(("component", "native", "signal", "hot"))
            standing.ships &= not _editor_only(struct.symbol)
            if "gpu" in standing.roles:
                self.dictated[struct.symbol] = READ_BY_SHADER
        pending = [
            struct for struct, own in self.of.items() if own.roles - {"cold", "layout"} or own.roles == {"layout"}
        ]
        while pending:
            struct = pending.pop()
            outer = self.of[struct]
            role = "job-data" if "job" in outer.roles else "embedded"
            pending += [inner for inner in self._held(struct) if self.of[inner].inherit(role, outer)]
        for standing in self.of.values():
            if standing.roles - {"layout", "cold"}:
                standing.roles.discard("cold")  # a file record that reaches hot memory is not cold, whatever its name
        self.spread(self.dictated)

    def spread(self, reasons: dict[Symbol, str]) -> None:
        """What pins a struct's layout pins that of the structs inside it."""
        pending = [struct for struct in self.of if struct.symbol in reasons]
        seen = set(pending)
        while pending:
            struct = pending.pop()
            assert struct.symbol is not None
            reason = reasons[struct.symbol]
            for inner in self._held(struct):
                if inner.symbol and inner not in seen:
                    inside = (
                        reason if reason.startswith("it lies inside") else f"it lies inside {struct.name}: {reason}"
                    )
                    reasons.setdefault(inner.symbol, inside)
                    seen.add(inner)
                    pending.append(inner)

    def _held(self, struct: Type) -> list[Type]:
        layout = self._layouts.of(struct)
        inner = (slot.type for slot in layout.slots if not layout.shape.defect and is_struct(slot.type))
        return [each for each in inner if each.symbol and each.symbol.judged and not (each.open and each.arguments)]


def _editor_only(symbol: Symbol) -> bool:
    baking = any(name in part.attributes for part in symbol.parts for name in ("BakingType", "TemporaryBakingType"))
    return baking or symbol.assembly.editor_only


def _dictated_by_declaration(layout: Layout, attributes: set[str], marshalled: bool, cold: bool) -> str:
    if "MaterialProperty" in attributes:
        return "it mirrors a shader's material property"
    if marshalled:
        return MARSHALLED
    if cold:
        return "it is a file record"
    if layout.explicit:
        return "its offsets are explicit"
    return "it is packed" if 0 < layout.pack < layout.shape.natural_alignment else ""
