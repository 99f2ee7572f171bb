"""Finds the places where a file puts a type into native memory, a GPU buffer or a signal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from hecton.audit.nodes import (
    WORD,
    Code,
    arguments,
    call_of,
    child,
    enclosing,
    initial_value,
    last_name,
    parts,
    text,
    type_ref,
)
from hecton.audit.syntax import Scope, SourceFile, Use

_GENERIC = re.compile(
    rb"(?:Native|Unsafe|FixedList|DynamicBuffer|Blob|SharedStatic|Vault|Signal|EventBus|LockBufferForWrite"
    rb"|BeginWrite|SetData|StructuredBuffer|GraphicsBuffer|ComputeBuffer)\w*\s*<"
)
_ROLES = (
    ("gpu", re.compile(r"LockBufferForWrite|BeginWrite|SetData|\w*(Structured|Graphics|Compute)Buffer")),
    ("signal", re.compile(r"\w*(Signal(Bus|Lane|Queue|Channel)\w*|Signal|EventBus)")),
    (
        "native",
        re.compile(
            r"(Create)?(Native|Unsafe)\w*(Array|List|Queue|Map|Set|Slice|Reference|Stream|Buffer|Stack|Heap)\w*"
            r"|FixedList\d+(Bytes)?|DynamicBuffer|Blob(Array|Ptr|AssetReference|BuilderArray)|SharedStatic"
            r"|Vault\w*Handle"
        ),
    ),
)
_GPU_BUFFER = re.compile(rb"(?:ComputeBuffer|GraphicsBuffer)\b")
_UPLOAD = re.compile(rb"SetData\s*\(")
_SIZE_OF = re.compile(rb"SizeOf|sizeof")
_PUBLISH = re.compile(rb"SignalBus\s*\.")


def read_uses(code: Code, scopes: dict[int, Scope], source: SourceFile) -> None:
    seen = set()
    for role, node in _used_types(code):
        if node is None or node.type == "predefined_type":
            continue
        scope = _scope_at(node, code, scopes)
        if (key := (role, node.text, scope)) not in seen:
            seen.add(key)
            source.uses.append(Use(role, type_ref(node), scope))


def _scope_at(node: Node, code: Code, scopes: dict[int, Scope]) -> Scope:
    # Downwards, because tree-sitter finds a node's parent by searching from the root.
    scope = scopes[code.root.id]
    step = code.root.child_with_descendant(node)
    while step is not None and (step.id in scopes or step.type in ("declaration_list", "ERROR")):
        scope = scopes.get(step.id, scope)
        step = step.child_with_descendant(node)
    return scope


def _used_types(code: Code) -> Iterator[tuple[str, Node | None]]:
    for name in code.find(_GENERIC):
        if role := next((role for role, pattern in _ROLES if pattern.fullmatch(text(name))), None):
            yield from ((role, argument) for argument in parts(name.next_named_sibling))
    for bus in code.find(_PUBLISH):
        if bus.next_named_sibling and (call := call_of(bus.next_named_sibling)):
            yield from (("signal", each) for each in parts(child(bus.next_named_sibling, "type_argument_list")))
            yield from (("signal", _type_of(value, code)) for value in arguments(call)[:1])
    if not _GPU_BUFFER.search(code.data):
        return
    for name in code.find(_GPU_BUFFER):
        if (call := call_of(name)) and call.type == "object_creation_expression":
            yield from (("gpu", measured) for value in arguments(call)[1:] for measured in _measured(value, code))
    for name in code.find(_UPLOAD):
        if call := call_of(name):
            yield from (("gpu", _element(_type_of(value, code))) for value in arguments(call)[:1])


def _declarator(name: str, near: Node, code: Code) -> Node | None:
    """The declaration of a variable: in the same method if there is one, or else in the same type."""
    for kinds in (("method_declaration", "constructor_declaration"), ("declaration_list",)):
        for use in code.mentions(name, enclosing(near, kinds) or near):
            parent = use.parent
            declares = parent is not None and parent.type in ("variable_declarator", "parameter")
            if parent is not None and declares and parent.child_by_field_name("name") == use:
                return parent
    return None


def _type_of(value: Node, code: Code) -> Node | None:
    if value.type.endswith("creation_expression"):
        return value.child_by_field_name("type")
    declarator = _declarator(text(value), value, code) if value.type == "identifier" else None
    if declarator is None or declarator.parent is None:
        return None
    written = declarator.child_by_field_name("type") or declarator.parent.child_by_field_name("type")
    initial = initial_value(declarator)
    return initial.child_by_field_name("type") if initial and text(written) == "var" else written


def _element(collection: Node | None) -> Node | None:
    if collection is not None and collection.type == "array_type":
        return collection.child_by_field_name("type")
    return next(iter(parts(child(collection, "type_argument_list"))), None)


def _measured(stride: Node, code: Code) -> Iterator[Node | None]:
    """The types whose size a stride argument takes, directly or through one variable."""
    if WORD.fullmatch(text(stride)) and not text(stride).isdigit():
        stride = _declarator(text(stride), stride, code) or stride
    elif stride.type == "member_access_expression" and last_name(stride).lower().startswith(("stride", "size")):
        yield stride.child_by_field_name("expression")
    for word in code.find(_SIZE_OF, stride):
        if word.parent is not None and word.parent.type == "sizeof_expression":
            yield word.parent.child_by_field_name("type")
        elif call := call_of(word):
            yield _element(word.parent)
            yield from (value.child_by_field_name("type") for value in arguments(call))
