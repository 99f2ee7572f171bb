"""Heuristics for native collections: persistent ones are disposed, and lists do not grow for ever.

Both follow names, not values. Where a collection is handed to code that could own it, they stay quiet.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from hecton.audit.declarations import modifiers_of
from hecton.audit.nodes import (
    FUNCTIONS,
    TYPE_KINDS,
    WORD,
    Code,
    call_of,
    callee,
    child,
    enclosing,
    field_text,
    last_name,
    line_of,
    name_of,
    parts,
    text,
    whole_name,
)
from hecton.audit.syntax import SourceFile, Suspect

_PERSISTENT = re.compile(rb"Persistent\b")
_DISPOSAL = re.compile(rb"(?:Dispose|Release|Free|Dealloc|Destroy)\w*\s*[(<]")
_ALLOCATES = re.compile(r"(Create)?(Native|Unsafe)\w+|To\w*(Array|List)(Async)?|")
_KEEPS = re.compile(r"Add|Register|Track|Enqueue|Push|Insert|Own|Attach|Store|Init|Set(?!\w*(Data|Vertices|Indices))")
_COPY = re.compile(r"\b(\w++)(?: in |\s*+=(?![=>]))\s*+(?!new\b)([^;{\n]*)")
_QUALIFIED = re.compile(r"\.\s*(\w+)")
_LIST = re.compile(rb"(?:NativeList|UnsafeList)\s*<")
_GROWS = ("Add", "AddRange", "AddReplicate", "InsertRange")
_BOUNDS = re.compile(r"Clear|Remove\w*|Resize\w*|Capacity|CopyFrom|TrimExcess")
_SHRINKS = re.compile(rb"\.(?:Clear|Remove\w*|Resize\w*)\(")
_SET_UP = re.compile(r"Awake|Start$|OnCreate|Init|Setup|SetUp|Bake|Build|Load|Register")
_ASSIGNMENTS = ("assignment_expression", "variable_declarator")


def read_lifetimes(code: Code, source: SourceFile) -> None:
    source.evidence.update(_disposals(code))
    for match in _SHRINKS.finditer(code.data):
        before = code.data[max(0, match.start() - 80) : match.start()].decode(errors="ignore")
        source.evidence.update(f"shrunk {name}" for name in WORD.findall(before)[-1:])
    for word in code.find(_PERSISTENT):
        if "Allocator" in text(word.parent) and (suspect := _leak(code, word)):
            source.suspects.append(suspect)
    for word in code.find(_LIST):
        variables = whole_name(word).parent
        if variables is not None and variables.parent is not None and variables.parent.type == "field_declaration":
            for declarator in parts(variables)[1:]:
                source.suspects.extend(_growth(code, variables.parent, name_of(declarator)))


def _disposals(code: Code) -> Iterator[str]:
    """Every name that takes part in a call such as `x.Dispose()` or `Release(ref x)`."""
    copies: dict[Node, dict[str, str]] = {}
    for word in code.find(_DISPOSAL):
        if (call := call_of(word)) is None:
            continue
        if call.parent is not None and call.parent.type == "conditional_access_expression":
            call = call.parent
        written = text(call)
        if function := enclosing(call, FUNCTIONS):
            if function not in copies:
                copies[function] = _copies(text(function))
            written = " ".join([written, *(copies[function].get(name, "") for name in WORD.findall(written))])
        owner = name_of(enclosing(call, TYPE_KINDS))
        for name in WORD.findall(written):
            yield from (f"disposed {owner}.{name}", f"disposed {name}")
        yield from (f"disposed .{name}" for name in _QUALIFIED.findall(written))


def _copies(body: str) -> dict[str, str]:
    """What each loop variable or local copy was taken from."""
    origins: dict[str, str] = {}
    for name, origin in _COPY.findall(body):
        origins[name] = f"{origins.get(name, '')} {origin}"
    return origins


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
    if local is not None and local.type == "parameter":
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
    if parent.type in ("return_statement", "arrow_expression_clause", "using_statement", "initializer_expression"):
        return "?"
    if parent.type in _ASSIGNMENTS and parts(parent)[-1] == use and len(parts(parent)) > 1:
        if b"DeallocateOnJobCompletion" in code.data:
            return "?"
        return last_name(parts(parent)[0]) or "?"
    if parent.type == "argument" and parent.parent is not None and (call := parent.parent.parent) is not None:
        return "?" if call.type != "invocation_expression" or _KEEPS.match(callee(call)) else ""
    return ""


def _growth(code: Code, member: Node, name: str) -> Iterator[Suspect]:
    owner = enclosing(member, TYPE_KINDS)
    if owner is None or "Job" in text(child(owner, "base_list")):
        return  # a job fills a list that someone else owns
    additions = []
    for mention in code.mentions(name, owner):
        use = whole_name(mention)
        parent = use.parent
        if parent is None:
            continue
        if parent.type == "member_access_expression":
            method = last_name(parent)
            if _BOUNDS.fullmatch(method) or (method in ("Length", "Count") and _limits(parent)):
                return
            if method in _GROWS and not _during_set_up(use):
                additions.append(use)
        elif parent.type == "assignment_expression" and parts(parent)[0] == use:
            if "Persistent" not in field_text(parent, "right") or not _during_set_up(use):
                return  # borrowed, short-lived, or replaced as the game runs
        elif parent.type == "argument" or (_new_home(code, use) and parent.type != "variable_declaration"):
            return
    shared = {"public", "internal", "protected"} & set(modifiers_of(member)) or "partial" in modifiers_of(owner)
    if additions:
        message = f"{name} is added to, but never cleared, trimmed or checked against a limit"
        cleared_by = (f"shrunk {name}",) if shared else ()
        yield Suspect("unbounded-list", line_of(additions[0]), f"{name_of(owner)}.{name}", message, cleared_by)


def _during_set_up(node: Node) -> bool:
    function = enclosing(node, FUNCTIONS)
    if function is None or function.type == "constructor_declaration":
        return True
    return bool(_SET_UP.search(name_of(function))) or (name_of(function) == "OnEnable")


def _limits(length: Node) -> bool:
    """Whether this `list.Length` is set, or compared with a limit. Counting up to it in a `for` is neither."""
    parent = length.parent
    if parent is not None and parent.type in ("assignment_expression", "postfix_unary_expression"):
        return parts(parent)[0] == length
    while parent is not None and parent.type in ("binary_expression", "parenthesized_expression"):
        if field_text(parent, "operator") in ("<", "<=", ">", ">=", "==", "!="):
            counted = parent.parent is not None and parent.parent.type == "for_statement"
            return not counted and "0" not in map(text, parts(parent))
        parent = parent.parent
    return False
