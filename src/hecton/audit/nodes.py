"""Helpers over tree-sitter's C# nodes, and the translation of types and constants into plain data."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from tree_sitter import Node

from hecton.audit.syntax import MAX_NESTING, Expression, Form, Segment, TypeRef

FUNCTIONS = frozenset(
    {
        "method_declaration",
        "constructor_declaration",
        "destructor_declaration",
        "operator_declaration",
        "accessor_declaration",
        "local_function_statement",
        "lambda_expression",
        "anonymous_method_expression",
    }
)
TYPE_KINDS = {
    "struct_declaration": "struct",
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "delegate_declaration": "delegate",
}
WORD = re.compile(r"\w+")
_WRAPPERS = {"array_type": Form.ARRAY, "nullable_type": Form.NULLABLE, "ref_type": Form.REF}
_DOTTED = {
    "qualified_name": "qualifier",
    "member_access_expression": "expression",
    "alias_qualified_name": "alias",
}


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: Node | None, field: str) -> str:
    return text(node.child_by_field_name(field)) if node else ""


def name_of(node: Node | None) -> str:
    return field_text(node, "name").lstrip("@")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node | None) -> list[Node]:
    """Named children, without comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def child(node: Node | None, kind: str) -> Node | None:
    return next((part for part in node.children if part.type == kind), None) if node else None


def enclosing(node: Node, kinds: Container[str]) -> Node | None:
    parent = node.parent
    while parent is not None and parent.type not in kinds:
        parent = parent.parent
    return parent


def last_name(node: Node | None) -> str:
    """`c` of `a.b.c`, `a.c[i]` or `c<T>`."""
    while node is not None and node.type != "identifier":
        if node.type == "generic_name":
            node = node.named_child(0)
        else:
            node = node.child_by_field_name("name") or node.child_by_field_name("expression")
    return text(node)


class Code:
    """A parsed file. Searching its bytes and then asking for the node is many times faster than walking the tree."""

    def __init__(self, data: bytes, root: Node) -> None:
        self.data = data
        self.root = root

    def find(self, pattern: re.Pattern[bytes], within: Node | None = None) -> Iterator[Node]:
        """The identifiers and keywords in which `pattern` starts to match, outside comments and strings."""
        start, end = within.byte_range if within else (0, len(self.data))
        for match in pattern.finditer(self.data, start, end):
            node = self.root.descendant_for_byte_range(match.start(), match.start() + 1)
            if node is not None and (node.type == "identifier" or not node.is_named):
                yield node

    def mentions(self, name: str, within: Node | None = None) -> Iterator[Node]:
        """The identifiers spelt `name`."""
        word = name.encode()
        position, end = within.byte_range if within else (0, len(self.data))
        while word and (start := self.data.find(word, position, end)) >= 0:
            position = start + len(word)
            if not self.data[position : position + 1].isalnum():
                node = self.root.named_descendant_for_byte_range(start, position)
                if node is not None and node.byte_range == (start, position) and node.type == "identifier":
                    yield node


def whole_name(identifier: Node) -> Node:
    """The `a.b.c<T>` that ends in this identifier."""
    node = identifier
    if node.parent is not None and node.parent.type == "generic_name":
        node = node.parent
    parent = node.parent
    return parent if parent is not None and parent.child_by_field_name("name") == node and _dotted(parent) else node


def _dotted(node: Node) -> bool:
    return node.type in _DOTTED or node.type == "member_binding_expression"


def call_of(identifier: Node) -> Node | None:
    """The invocation or `new` whose method or type this identifier names."""
    parent = whole_name(identifier).parent
    return parent if parent and parent.type in ("invocation_expression", "object_creation_expression") else None


def callee(call: Node) -> str:
    return last_name(call.child_by_field_name("function") or call.child_by_field_name("type"))


def arguments(call: Node) -> list[Node]:
    """The value of each argument, without `ref`, `in` or a label."""
    return [values[-1] for argument in parts(child(call, "argument_list")) if (values := parts(argument))]


def initial_value(declarator: Node) -> Node | None:
    return parts(declarator)[-1] if child(declarator, "=") else None


@lru_cache(maxsize=4096)
def _simple_type(written: str) -> TypeRef:
    return TypeRef(Form.NAME, written, (Segment(written.lstrip("@")),))


def type_ref(node: Node | None, depth: int = 0) -> TypeRef:
    if node is not None and node.type in ("identifier", "predefined_type") and not node.has_error:
        return _simple_type(text(node))
    written = " ".join(text(node).split())
    if node is None or node.has_error:
        return TypeRef(Form.UNREADABLE, written)
    if depth > MAX_NESTING:
        return TypeRef(Form.TOO_DEEP, written[:40])
    kind = node.type
    if kind == "generic_name":
        name, argument_list = parts(node)
        inner = tuple(type_ref(argument, depth + 1) for argument in parts(argument_list))
        return TypeRef(Form.NAME, written, (Segment(text(name).lstrip("@"), inner),))
    if kind in _DOTTED:
        left = type_ref(node.child_by_field_name(_DOTTED[kind]), depth + 1)
        right = type_ref(node.child_by_field_name("name"), depth)
        if kind == "alias_qualified_name" and left.text == "global":
            return TypeRef(Form.GLOBAL_NAME, written, right.segments)
        return TypeRef(left.form, written, left.segments + right.segments)
    if kind in ("pointer_type", "function_pointer_type"):
        return TypeRef(Form.POINTER, written)
    if kind in _WRAPPERS:
        return TypeRef(_WRAPPERS[kind], written, (), (type_ref(node.child_by_field_name("type"), depth + 1),))
    if kind == "tuple_type":
        inner = tuple(type_ref(part.child_by_field_name("type"), depth + 1) for part in parts(node))
        return TypeRef(Form.TUPLE, written, (), inner)
    return TypeRef(Form.UNREADABLE, written)


def expression(node: Node | None, depth: int = 0) -> Expression:
    if node is None or depth > 3 * MAX_NESTING:
        return ("other", "an expression nested too deeply")
    kind, inner = node.type, parts(node)
    if kind in ("integer_literal", "real_literal", "character_literal", "boolean_literal"):
        return (kind, text(node))
    if kind == "identifier" or kind in _DOTTED:
        return ("name", type_ref(node))
    if kind in ("parenthesized_expression", "checked_expression", "argument") and inner:
        return expression(inner[-1], depth + 1)
    if kind == "sizeof_expression":
        return ("sizeof", type_ref(node.child_by_field_name("type")))
    if kind == "cast_expression" and len(inner) == 2:
        return ("cast", type_ref(inner[0]), expression(inner[1], depth + 1))
    if kind == "prefix_unary_expression" and inner:
        return ("unary", text(node.child(0)), expression(inner[-1], depth + 1))
    if kind == "binary_expression" and len(inner) == 2:
        return ("binary", field_text(node, "operator"), *(expression(part, depth + 1) for part in inner))
    if kind == "conditional_expression" and len(inner) == 3:
        return ("choice", *(expression(part, depth + 1) for part in inner))
    return ("other", text(node)[:60])
