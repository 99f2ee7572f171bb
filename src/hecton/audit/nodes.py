"""Helpers over tree-sitter's C# nodes."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from tree_sitter import Node

from hecton.audit.outline import Outline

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
_DOTTED = ("qualified_name", "member_access_expression", "alias_qualified_name", "member_binding_expression")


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

    def __init__(self, outline: Outline, root: Node) -> None:
        self.outline = outline
        self.data = outline.code
        self.root = root

    def find(self, pattern: re.Pattern[bytes], within: Node | None = None) -> Iterator[Node]:
        """The identifiers and keywords in which `pattern` starts to match, outside skipped bodies."""
        start, end = within.byte_range if within else (0, len(self.data))
        for match in pattern.finditer(self.data, start, end):
            node = self.root.descendant_for_byte_range(match.start(), match.start() + 1)
            if node is not None and (node.type == "identifier" or not node.is_named):
                yield node

    def mentions(self, name: str, within: Node | None = None) -> Iterator[Node]:
        """The identifiers spelt `name`."""
        word = name.encode()
        for start in self.outline.words(word, *(within.byte_range if within else ())):
            node = self.root.named_descendant_for_byte_range(start, start + len(word))
            if node is not None and node.type == "identifier":
                yield node

    def written(self, node: Node | None) -> str:
        """The node's text as its author wrote it, on one line."""
        return self.outline.as_written(self.outline.text(*node.byte_range)) if node else ""


def whole_name(identifier: Node) -> Node:
    """The `a.b.c<T>` that ends in this identifier."""
    node = identifier
    if node.parent is not None and node.parent.type == "generic_name":
        node = node.parent
    parent = node.parent
    dotted = parent is not None and parent.type in _DOTTED and parent.child_by_field_name("name") == node
    return parent if parent is not None and dotted else node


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


def modifiers_of(node: Node) -> tuple[str, ...]:
    return tuple(text(part) for part in node.children if part.type in ("modifier", "ref"))
