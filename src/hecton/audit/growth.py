"""A heuristic for lists that grow for ever.

It speaks only where one type shows the list's whole life: the list is private and persistent, a method that runs
every frame adds to it, and all else only reads it. Anything looser was wrong more often than right on real code.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from hecton.audit.nodes import (
    FUNCTIONS,
    TYPE_KINDS,
    WORD,
    Code,
    enclosing,
    field_text,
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

_LIST = re.compile(rb"List<[^;={}()]*>\s+(\w+)\s*[;=]")
_NATIVE_LIST = re.compile(r"([\w.]+\.)?(Native|Unsafe)List<.*>")
_GROWS = ("Add", "AddRange", "AddReplicate", "InsertRange")
_HARMLESS = ("Dispose", "IsCreated", "AsReadOnly")
_EVERY_FRAME = re.compile(r"(On|Fixed|Late)?Update|(Fixed|Late)?Tick")
_SET_UP = re.compile(r"Awake|Start|OnCreate|")
_CONDITION = re.compile(r"\b(?:if|while|switch)\s*\(([^;{\n]*)")
_CHANGED = re.compile(r"(?<![\w>\]] )\b(\w+)\s*(?:[-+|&]?=(?![=>])|\+\+|--)|(?:\+\+|--)(\w+)")


def growth_places(outline: Outline) -> Iterator[int]:
    """The positions whose methods `growth_suspects` must see."""
    for name in _candidates(outline):
        yield from outline.words(name)


def _candidates(outline: Outline) -> set[bytes]:
    code = outline.code
    names = {match[1] for match in _LIST.finditer(code)} if b"Persistent" in code else ()
    return {name for name in names if name + b".Add" in code and name + b".Clear(" not in code}


def growth_suspects(code: Code) -> Iterator[Suspect]:
    for name in sorted(map(bytes.decode, _candidates(code.outline))):
        for mention in code.mentions(name):
            member = enclosing(mention, ("field_declaration", "block"))
            if member and member.type != "block" and name_of(mention.parent) == name:
                yield from _judge(code, member, name)


def _judge(code: Code, member: Node, name: str) -> Iterator[Suspect]:
    owner = enclosing(member, TYPE_KINDS)
    if owner is None or not _NATIVE_LIST.fullmatch(field_text(parts(member)[-1], "type")):
        return
    if {"public", "internal", "protected"} & set(modifiers_of(member)):
        return
    additions, persistent = [], False
    for use in map(whole_name, code.mentions(name, owner)):
        parent, function = use.parent, enclosing(use, FUNCTIONS)
        if parent is None or (parent.type != "variable_declarator" and _only_reads(use, parent)):
            continue
        if parent.type in ("variable_declarator", "assignment_expression") and parts(parent)[0] == use:
            if function and function.type != "constructor_declaration" and not _SET_UP.fullmatch(name_of(function)):
                return
            persistent |= "Persistent" in text(parent)
        elif parent.type != "member_access_expression" or last_name(parent) not in _GROWS:
            return
        elif function and _EVERY_FRAME.fullmatch(name_of(function)) and not _latched(code, function, use):
            additions.append(use)
    if additions and persistent:
        message = f"{name} is added to every frame, and never cleared, trimmed or checked against a limit"
        cleared_by = (f"shares {name_of(owner)}",) if "partial" in modifiers_of(owner) else ()
        yield Suspect("unbounded-list", line_of(additions[0]), f"{name_of(owner)}.{name}", message, cleared_by)


def _only_reads(use: Node, parent: Node) -> bool:
    if parent.type == "foreach_statement":
        return True
    outer = parent.parent
    if outer is None or (outer.type == "assignment_expression" and parts(outer)[0] == parent):
        return False
    if parent.type == "element_access_expression":
        return outer.type != "ref_expression"
    if parent.type != "member_access_expression":
        return False
    if last_name(parent) not in ("Length", "Count"):
        return last_name(parent) in _HARMLESS
    # Counting up to the length in a `for` is neither a limit nor a change.
    counted = outer.type == "binary_expression" and outer.parent is not None and outer.parent.type == "for_statement"
    return counted or outer.type == "argument"


def _latched(code: Code, function: Node, addition: Node) -> bool:
    """Whether a condition on the way may stop the additions: it tests something that the method itself changes."""
    before = code.outline.text(function.start_byte, addition.start_byte)
    tested = set(WORD.findall(" ".join(_CONDITION.findall(before))))
    changed = {left or right for left, right in _CHANGED.findall(text(function))}
    return bool(changed & {*tested, "Enabled", "enabled"})
