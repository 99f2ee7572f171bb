"""Heuristics for write locks: released in `finally` or by `using`, and never held across a suspension."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from hecton.audit.nodes import (
    FUNCTIONS,
    TYPE_KINDS,
    Code,
    arguments,
    call_of,
    callee,
    child,
    enclosing,
    field_text,
    line_of,
    name_of,
    text,
)
from hecton.audit.outline import Outline
from hecton.audit.syntax import Suspect

_LOCK_WORD = re.compile(rb"Lock|MutationGuard|AcquireWrite")
_WRITE_LOCK = re.compile(
    r"(Try)?((Acquire|Enter|Take|Begin)\w*(Writer?Lock|MutationGuard)\w*|AcquireWrite|WriteLock|Lock(For)?Write)"
)
_READ_LOCK = re.compile(r"(Try)?(Acquire|Enter)\w*Read(er)?Lock")
_RELEASE = re.compile(rb"Release|Exit|Unlock|Dispose|End\w*(?:Write|Lock|Guard|Mutation)")
_WRAPPER = re.compile(r"Acquire|Lock|Enter|Begin|Open|Borrow|Lease")
_SUSPENSION = re.compile(rb"await\b|yield\s+return\b")
_LOCK_STATEMENT = re.compile(rb"lock\s*\(")


def lock_places(outline: Outline) -> Iterator[int]:
    """The positions whose methods `lock_suspects` must see."""
    code = outline.code
    for word in (b"Lock", b"MutationGuard", b"AcquireWrite"):
        for match in re.finditer(word, code):
            if _is_lock(outline.text(*outline.word_around(match.start()))):
                yield match.start()
    if b"await" in code or b"yield" in code:
        yield from outline.words(b"lock")


def _is_lock(method: str) -> bool:
    return bool(_WRITE_LOCK.fullmatch(method) or _READ_LOCK.fullmatch(method))


def lock_suspects(code: Code) -> Iterator[Suspect]:
    by_function: dict[Node, list[Node]] = {}
    for name in code.find(_LOCK_WORD):
        if _is_lock(text(name)):
            call = call_of(name)
            function = enclosing(name, FUNCTIONS)
            if call and function and call.type == "invocation_expression":
                calls = by_function.setdefault(function, [])
                if call not in calls:
                    calls.append(call)
    for function, calls in by_function.items():
        yield from _judge(code, function, calls)
    for keyword in code.find(_LOCK_STATEMENT):
        if keyword.type == "lock" and keyword.parent and (function := enclosing(keyword, FUNCTIONS)):
            yield from _suspensions(code, function, keyword, *keyword.parent.byte_range)


def _subject(function: Node) -> str:
    return f"{name_of(enclosing(function, TYPE_KINDS))}.{name_of(function) or 'lambda'}"


def _key(code: Code, call: Node) -> str:
    """What is locked: the first argument, or else the receiver."""
    values = arguments(call)
    return code.written(values[0]) if values else field_text(call.child_by_field_name("function"), "expression")


def _judge(code: Code, function: Node, calls: list[Node]) -> Iterator[Suspect]:
    releases = [call for name in code.find(_RELEASE, function) if (call := call_of(name))]
    for call in calls:
        others = {_key(code, other) for other in calls} - {_key(code, call)}
        ours = [each for each in releases if each.start_byte > call.end_byte and _key(code, each) not in others]
        guarded = [each for each in ours if _in_finally_after(each, call)]
        using = _using_scope(code, call, function)
        if not (using or guarded or _handed_on(call, function) or _READ_LOCK.fullmatch(callee(call))):
            how = "is released outside `finally`, so an exception leaks it" if ours else "is never released here"
            message = f"the write lock from {callee(call)}({_key(code, call)[:60]}) {how}"
            yield Suspect("lock-not-released", line_of(call), _subject(function), message)
        first_release = min((each.start_byte for each in guarded or ours), default=function.end_byte)
        yield from _suspensions(code, function, call, _held_from(call), using.end_byte if using else first_release)


def _in_finally_after(release: Node, acquire: Node) -> bool:
    clause = enclosing(release, ("finally_clause",))
    return clause is not None and clause.start_byte > acquire.start_byte


def _using_scope(code: Code, call: Node, function: Node) -> Node | None:
    """The statement or block at whose end a `using` releases this lock."""
    statement = enclosing(call, ("using_statement", "local_declaration_statement", "block"))
    if statement is not None and statement.type == "using_statement":
        return statement
    if child(statement, "using"):
        return enclosing(call, ("block",))
    holders = [name_of(value) for value in arguments(call) if value.type == "declaration_expression"]
    holders.append(name_of(enclosing(call, ("variable_declarator",))))
    for holder in filter(None, holders):
        for use in code.mentions(holder, function):
            if use.parent is not None and use.parent.type == "using_statement":
                return use.parent
    return None


def _handed_on(call: Node, function: Node) -> bool:
    """Whether the method exists to take the lock for its caller, who must then release it."""
    if function.type == "constructor_declaration":
        return "Dispose" in text(function.parent)
    if call.parent is not None and call.parent.type in ("return_statement", "arrow_expression_clause"):
        return True
    name = name_of(function)
    if re.search(r"\bout\s+(Native|Unsafe|Span)", field_text(function, "parameters")):
        return True
    returns_something = not re.fullmatch(r"void|IEnumerator|\w*Task\w*", field_text(function, "returns"))
    return bool(_WRITE_LOCK.fullmatch(name) or (returns_something and _WRAPPER.search(name)))


def _held_from(call: Node) -> int:
    """In `while (!TryAcquire()) yield return null;` the lock is held only after the statement."""
    negation = call.parent
    if negation is not None and negation.type == "prefix_unary_expression":
        statement = enclosing(call, ("if_statement", "while_statement", "block"))
        if statement is not None and statement.type != "block":
            return (statement.child_by_field_name("consequence") or statement).end_byte
    return call.end_byte


def _suspensions(code: Code, function: Node, lock: Node, start: int, end: int) -> Iterator[Suspect]:
    for word in code.find(_SUSPENSION, function):
        inside = start <= word.start_byte < end and word.type in ("await", "yield")
        if inside and enclosing(word, FUNCTIONS) == function:
            message = f"the lock taken at line {line_of(lock)} is still held at this `{word.type}`"
            yield Suspect("lock-across-await", line_of(word), _subject(function), message)
            return
