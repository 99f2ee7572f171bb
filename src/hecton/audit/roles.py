"""Decides which structs are hot, and why."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from hecton.audit.files import ROLE_MARKS
from hecton.audit.layout import Layout, Layouts, is_struct
from hecton.audit.symbols import Symbol, Symbols, Type
from hecton.audit.syntax import Member, SourceFile

_INTERFACES = (
    ("job", re.compile(r"IJob\w*|I\w+Job\w*")),
    ("component", re.compile(r"I\w*(ComponentData|BufferElementData)|ICommandData|IRpcCommand")),
    ("signal", re.compile(r"I\w*Signal(Payload|Packet|Data)?")),
)
_FILE_RECORD = re.compile(r"(File|Disk|Wire|Import|Export|Cold|Serialized)(?![a-z])")


def assign_roles(symbols: Symbols, layouts: Layouts, sources: Mapping[str, SourceFile]) -> dict[Type, set[str]]:
    """Every struct, and every generic struct as it is used, with its roles. One with none is not hot."""
    roles: dict[Type, set[str]] = defaultdict(set)
    for symbol in symbols.all:
        if symbol.first.kind == "struct":
            struct = symbols.own_type(symbol)
            roles[struct] = _declared_roles(symbol, layouts.of(struct), symbols, sources)
    for source in sources.values():
        for use in source.uses:
            struct = symbols.resolve(use.type, use.scope, {})
            if is_struct(struct) and not any(each.shape and each.shape.size is None for each in struct.arguments):
                roles[struct].add(use.role)
            elif is_struct(struct) and struct.symbol:
                roles[symbols.own_type(struct.symbol)].add(use.role)
    _spread(roles, layouts)
    for own in roles.values():
        if own - {"layout", "cold"}:
            own.discard("cold")  # a file record that reaches hot memory is not cold, whatever it is called
    return roles


def _declared_roles(symbol: Symbol, layout: Layout, symbols: Symbols, sources: Mapping[str, SourceFile]) -> set[str]:
    interfaces = set(_interfaces(symbol, symbols))
    roles = {role for name in interfaces for role, pattern in _INTERFACES if pattern.fullmatch(name)}
    if layout.shape.managed and any(name.endswith("SharedComponentData") for name in interfaces):
        roles.discard("component")  # Unity supports these on purpose, and keeps them outside chunk memory
    for part in symbol.parts:
        if "StructLayout" in part.attributes and not layout.auto:
            roles.add("layout")
        if "GenerateHLSL" in part.attributes:
            roles.add("gpu")
        marks = sources[part.scope.path].marks
        for line in range(part.first_line, part.line + 1):
            roles.update(mark for mark in marks.get(line, ()) if mark in ROLE_MARKS)
    marshalled = layout.shape.managed and any(slot.member.has_attribute("MarshalAs") for slot in layout.slots)
    if marshalled or (layout.pack and _FILE_RECORD.search(symbol.first.name)):
        roles.add("cold")
    return roles


def _interfaces(symbol: Symbol, symbols: Symbols) -> Iterator[str]:
    """The names of the interfaces that a struct implements, through the project's own interfaces too."""
    seen, pending = {symbol}, [symbol]
    while pending:
        for part in pending.pop().parts:
            for base in part.bases:
                yield base.segments[-1].name if base.segments else ""
                inherited = symbols.resolve(base, part.scope, {}).symbol
                if inherited is not None and inherited not in seen:
                    seen.add(inherited)
                    pending.append(inherited)


def is_nulled_for_jobs(member: Member) -> bool:
    return member.has_attribute("NativeSetClassTypeToNullOnSchedule")


def _spread(roles: dict[Type, set[str]], layouts: Layouts) -> None:
    """What a hot struct holds is hot too."""
    pending = [struct for struct, own in roles.items() if own - {"cold", "layout"} or own == {"layout"}]
    while pending:
        struct = pending.pop()
        role = "job-data" if "job" in roles[struct] else "embedded"
        layout = layouts.of(struct)
        for slot in layout.slots if not layout.shape.defect else ():
            inner = slot.type
            if is_struct(inner) and not (inner.open and inner.arguments) and role not in roles[inner]:
                roles[inner].add(role)
                pending.append(inner)
