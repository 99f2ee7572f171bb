"""A heuristic for native collections: a persistent one is disposed.

It follows names, not values. Where a collection is handed to code that could own it, it stays quiet.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from hecton.audit.declarations import Declarations
from hecton.audit.nodes import (
    FUNCTIONS,
    TYPE_KINDS,
    WORD,
    Code,
    call_of,
    callee,
    child,
    enclosing,
    last_name,
    line_of,
    modifiers_of,
    name_of,
    parts,
    text,
    whole_name,
)
from hecton.audit.outline import Outline
from hecton.audit.syntax import Suspect

_PERSISTENT = re.compile(rb"Persistent\b")
_ASSIGNED = re.compile(rb"(\w+)\s*(?:\[[^\]]*\]\s*)?=(?![=>])[^=]*$")
_DISPOSAL_WORDS = (b"Dispose", b"Release", b"Free", b"Dealloc", b"Destroy")
_DISPOSAL = re.compile(rb"(?:%s)\w*\s*[(<]" % b"|".join(_DISPOSAL_WORDS))
_DISPOSALS = [re.compile(rb"%s\w*\s*[(<]" % word) for word in _DISPOSAL_WORDS]  # apart, they are found much faster
_ALLOCATES = re.compile(r"(Create)?(Native|Unsafe)\w+|To\w*(Array|List)(Async)?|")
_KEEPS = re.compile(r"Add|Register|Track|Enqueue|Push|Insert|Own|Attach|Store|Init|Set(?!\w*(Data|Vertices|Indices))")
_QUALIFIED = re.compile(r"\.\s*(\w+)")
_ORIGIN = re.compile(rb"(?: in |\s*+=(?![=>]))\s*+(?!new\b)([^;{\n]*)")
_ASSIGNMENTS = ("assignment_expression", "variable_declarator")


def leak_places(outline: Outline) -> Iterator[int]:
    """The positions whose methods `leak_suspects` must see: all uses of a collection that is not plainly disposed."""
    code = outline.code
    names: dict[bytes, list[int]] = {}
    for allocator in _PERSISTENT.finditer(code):
        at = allocator.start()
        if assigned := _ASSIGNED.search(code, outline.statement_at(at)[0], at):
            names.setdefault(assigned[1], []).append(at)
    for name, allocations in names.items():
        if code.count(name + b".Dispose(") < len(allocations):
            yield from outline.words(name)


def leak_suspects(code: Code) -> Iterator[Suspect]:
    for word in code.find(_PERSISTENT):
        if "Allocator" in text(word.parent) and (suspect := _leak(code, word)):
            yield suspect


def disposals(outline: Outline, declarations: Declarations) -> Iterator[str]:
    """Every name that takes part in a call such as `x.Dispose()` or `Release(ref x)`."""
    for match in (match for pattern in _DISPOSALS for match in pattern.finditer(outline.code)):
        at = match.start()
        start, end = outline.statement_at(at)
        body = outline.body_at(at)
        if body is None and b"=>" not in outline.code[start:at]:
            continue  # the method's own declaration
        written = outline.text(start, end)
        if body is not None:
            written = " ".join([written, *_origins(outline, written, body[0], start)])
        owner = declarations.scope_at(at).declaration
        for name in WORD.findall(written):
            yield from (f"disposed {owner.name if owner else ''}.{name}", f"disposed {name}")
        yield from (f"disposed .{name}" for name in _QUALIFIED.findall(written))


def _origins(outline: Outline, statement: str, start: int, end: int) -> Iterator[str]:
    """What the statement's loop variables and local copies were taken from."""
    for name in map(str.encode, set(WORD.findall(statement))):
        for at in outline.words(name, start, end):
            if origin := _ORIGIN.match(outline.code, at + len(name)):
                yield origin[1].decode(errors="replace")


def _leak(code: Code, allocator: Node) -> Suspect | None:
    argument_list = enclosing(allocator, ("argument_list", "block"))
    creation = argument_list.parent if argument_list and argument_list.type == "argument_list" else None
    holder = creation.parent if creation else None
    if creation is None or holder is None or holder.type not in _ASSIGNMENTS:
        return None
    if not _ALLOCATES.fullmatch(callee(creation)):
        return None
    target = holder.child_by_field_name("left") or holder.child_by_field_name("name")
    name = last_name(target)
    owner = enclosing(holder, TYPE_KINDS)
    function = enclosing(holder, FUNCTIONS)
    statement = enclosing(holder, ("using_statement", "local_declaration_statement", "block"))
    if not name or owner is None or child(statement, "using"):
        return None
    local = _declaration(code, name, function) if function and text(target) == name else None
    if local is not None and (local.type == "parameter" or text(local).startswith("ref ")):
        return None
    if local is not None:
        if _disposed_locally(code, name, function or owner):
            return None
        cleared_by = []
    else:
        cleared_by = [f"disposed {name_of(owner)}.{name}", f"disposed .{name}"]
        member = _declaration(code, name, owner)
        if member is None or "protected" in modifiers_of(member):
            cleared_by.append(f"disposed {name}")
    for use in code.mentions(name, function if local else owner):
        new_home = _new_home(code, whole_name(use))
        if new_home == "?":
            return None
        if new_home:
            cleared_by.append(f"disposed {new_home}")
    message = f"{name} is allocated with Allocator.Persistent, and no Dispose for it was found"
    return Suspect("undisposed-collection", line_of(holder), f"{name_of(owner)}.{name}", message, tuple(cleared_by))


def _declaration(code: Code, name: str, within: Node) -> Node | None:
    """The parameter, statement or member that declares `name`."""
    for use in code.mentions(name, within):
        parent = use.parent
        if parent is None or parent.child_by_field_name("name") != use:
            continue
        if parent.type == "variable_declarator" and parent.parent is not None:
            return parent.parent.parent
        if parent.type == "property_declaration" or (parent.type == "parameter" and within.type in FUNCTIONS):
            return parent
    return None


def _disposed_locally(code: Code, name: str, function: Node) -> bool:
    calls = (call_of(word) for word in code.find(_DISPOSAL, function))
    return any(name in WORD.findall(text(call.parent)) for call in calls if call)


def _new_home(code: Code, use: Node) -> str:
    """The name under which this use stores the collection; "?" if it leaves our sight; "" if it stays."""
    parent = use.parent
    if parent is None:
        return ""
    if parent.type in (
        "return_statement",
        "arrow_expression_clause",
        "using_statement",
        "initializer_expression",
        "ref_expression",
    ):
        return "?"
    if parent.type in _ASSIGNMENTS and parts(parent)[-1] == use and len(parts(parent)) > 1:
        if b"DeallocateOnJobCompletion" in code.data:
            return "?"
        return last_name(parts(parent)[0]) or "?"
    if parent.type == "argument" and parent.parent is not None and (call := parent.parent.parent) is not None:
        return "?" if call.type != "invocation_expression" or _KEEPS.match(callee(call)) else ""
    return ""
