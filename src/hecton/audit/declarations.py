"""Reads the namespaces, types and members of a file. Method bodies are not entered."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence

from tree_sitter import Node

from hecton.audit.nodes import (
    TYPE_KINDS,
    Code,
    child,
    initial_value,
    last_name,
    line_of,
    modifiers_of,
    name_of,
    parts,
    text,
)
from hecton.audit.syntax import MAX_NESTING, Attribute, Declaration, Imports, Member, Scope, SourceFile, Suspect

_NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
_STORAGE = ("field_declaration", "event_field_declaration", "property_declaration")
_NO_STORAGE = frozenset({"static", "const", "abstract", "extern"})
_LOCAL_NAMED_FIELD = re.compile(r"\b(?!return\b)\w+ field\s*(=[^=]|in\b|[;)])|\.field\b")


class Declarations:
    """Fills a `SourceFile`'s tree of scopes, and remembers the stretch of code that each covers."""

    def __init__(self, code: Code, source: SourceFile, branch_lines: Sequence[int] = ()) -> None:
        self._code, self._source, self._branch_lines = code, source, branch_lines
        self._spans: list[tuple[int, int, Scope]] = [(-1, len(code.data) + 1, source.root)]
        self._aliases: dict[str, str] = {}
        self.read(code.root, source.root)

    def scope_at(self, position: int) -> Scope:
        return self.span_at(position)[2]

    def span_at(self, position: int) -> tuple[int, int, Scope]:
        index = bisect_right(self._spans, position, key=lambda span: span[0]) - 1
        while self._spans[index][1] <= position:
            index -= 1
        return self._spans[index]

    def all(self) -> list[Declaration]:
        return [scope.declaration for _, _, scope in self._spans if scope.declaration]

    def read(self, body: Node, scope: Scope, depth: int = 0) -> None:
        for node in body.named_children:
            kind = node.type
            if kind == "using_directive":
                self._read_using(node, self._source.global_imports if child(node, "global") else scope.imports)
            elif kind == "ERROR" and depth < MAX_NESTING:
                self.read(node, scope, depth + 1)
            elif kind in TYPE_KINDS or kind in _NAMESPACES:
                name = name_of(node)
                levels = depth + 1 + name.count(".")
                if levels > MAX_NESTING:
                    message = f"declarations nest more than {MAX_NESTING} deep here, and were not read"
                    self._source.suspects.append(Suspect("type-too-deep", line_of(node), name, message))
                    continue
                inner = open_namespace(scope, name) if kind in _NAMESPACES else self._read_type(node, scope)
                end = node.end_byte
                if kind == "file_scoped_namespace_declaration":
                    scope, depth, end = inner, levels, len(self._code.data)
                insort(self._spans, (node.start_byte, end, inner), key=lambda span: span[0])
                self.read(node.child_by_field_name("body") or node, inner, levels)

    def _read_using(self, node: Node, imports: Imports | None) -> None:
        if imports is None or not (named := node.named_children):
            return
        target = self._code.written(named[-1])
        if len(named) > 1:
            imports.aliases[name_of(node)] = self._aliases[name_of(node)] = target
        else:
            imports.namespaces.append(target)

    def _read_type(self, node: Node, outer: Scope) -> Scope:
        pieces = {part.type: part for part in node.children}
        kind = "struct" if "struct" in pieces else TYPE_KINDS[node.type]
        name = name_of(node)
        parameters = tuple(name_of(part) for part in parts(pieces.get("type_parameter_list")))
        bases = tuple(self._code.written(base) for base in parts(pieces.get("base_list")))
        line = line_of(node.child_by_field_name("name") or node)
        declaration = Declaration(kind, name, line, line_of(node), modifiers_of(node), bases)
        body = node.child_by_field_name("body")
        if kind == "enum":
            self._read_enum(body, declaration)
        elif kind == "struct":
            declaration.attributes = {self._attribute_name(each): self._attribute(each) for each in _attributes(node)}
            declaration.record = node.type == "record_declaration"
            self._read_struct(node, body, parts(pieces.get("parameter_list")), declaration)
        elif body is not None and self._code.data.find(b"const ", *body.byte_range) >= 0:
            for member in body.named_children:
                if member.type == "field_declaration" and self._code.data.find(b"const ", *member.byte_range) >= 0:
                    self._read_fields(member, declaration)
            declaration.members.clear()
        key = _join(outer.name, f"{name}`{len(parameters)}" if parameters else name)
        outer.inner.append(Scope(key, parameters=parameters, declaration=declaration))
        return outer.inner[-1]

    def _read_enum(self, body: Node | None, declaration: Declaration) -> None:
        base, step = "0", 0
        for member in parts(body):
            if value := member.child_by_field_name("value"):
                base, step = self._code.written(value), 0
            declaration.constants[name_of(member)] = f"{step} + ({base})"
            step += 1

    def _read_struct(self, node: Node, body: Node | None, positional: list[Node], declaration: Declaration) -> None:
        members = parts(body)
        for member in members:
            kind = member.type
            if kind == "property_declaration":
                if self._has_backing_field(member, declaration):
                    declaration.members.append(self._property(member))
            elif kind in _STORAGE:
                self._read_fields(member, declaration)
            elif kind == "constructor_declaration" and not declaration.constructed:
                declaration.constructed = assigns_every_field(member)
        if positional:
            declared = {member.name for member in declaration.members} | set(map(name_of, members))
            self._read_parameters([each for each in positional if name_of(each) not in declared], members, declaration)
        if self._branch_lines and body is not None:
            inside = sum(self._branches_in(member) for member in members if member.type in TYPE_KINDS)
            declaration.conditional = self._branches_in(node) > inside
        if node.has_error and (broken := _broken_member(node, body)):
            declaration.unreadable = f"syntax error at line {line_of(broken)}"

    def _branches_in(self, node: Node) -> int:
        lines = self._branch_lines
        return bisect_right(lines, node.end_point[0] + 1) - bisect_left(lines, line_of(node))

    def _read_parameters(self, parameters: list[Node], members: list[Node], declaration: Declaration) -> None:
        if declaration.record:
            declaration.members[:0] = map(self._property, parameters)
            return
        running = ("accessor_list", "arrow_expression_clause", "block")
        bodies = [part for member in members for part in member.children if part.type in running]
        for name in map(name_of, parameters):
            if any(self._mentions(name, body) for body in bodies):
                declaration.unreadable = f"the compiler decides where the captured constructor parameter {name} goes"

    def _mentions(self, name: str, node: Node) -> bool:
        return any(self._code.outline.words(name.encode(), *node.byte_range))

    def _attribute_name(self, attribute: Node) -> str:
        name = last_name(attribute.child_by_field_name("name"))
        name = self._aliases.get(name) or self._aliases.get(f"{name}Attribute") or name
        return name.rpartition(".")[2].removesuffix("Attribute")

    def _attribute(self, attribute: Node) -> Attribute:
        arguments = {}
        for position, argument in enumerate(parts(child(attribute, "attribute_argument_list"))):
            if values := parts(argument):
                value, label = values[-1], name_of(argument) if child(argument, "=") else str(position)
                if value.type == "assignment_expression":  # how older grammars read `Size = 8`
                    label, value = text(parts(value)[0]), parts(value)[-1]
                arguments[label] = self._code.written(value)
        return Attribute(self._code.written(attribute), arguments)

    def _member(self, named: Node, type_node: Node | None, owner: Node, target: str = "") -> Member:
        line = line_of(named.child_by_field_name("name") or named)
        member = Member(name_of(named), self._code.written(type_node), line, line_of(owner))
        for attribute in _attributes(owner, target):
            if self._attribute_name(attribute) == "FieldOffset":
                member.offset = self._attribute(attribute).arguments.get("0", "")
            else:
                member.attributes += (self._code.written(attribute),)
        return member

    def _read_fields(self, node: Node, declaration: Declaration) -> None:
        modifiers = modifiers_of(node)
        stored = _NO_STORAGE.isdisjoint(modifiers)
        if not (stored or "const" in modifiers) or (variables := child(node, "variable_declaration")) is None:
            return
        type_node = variables.child_by_field_name("type")
        for declarator in variables.named_children:
            if declarator.type != "variable_declarator":
                continue
            initial = self._code.written(initial_value(declarator)) if declarator.child_count > 1 else ""
            if stored:
                member = self._member(declarator, type_node, node)
                member.modifiers = " ".join(modifiers + ("event",) * (node.type == "event_field_declaration"))
                member.initial = initial
                if declarator.child_count > 1 and (length := parts(child(declarator, "bracketed_argument_list"))):
                    member.count = self._code.written(length[0])
                declaration.members.append(member)
            elif text(type_node) != "string":
                declaration.constants[name_of(declarator)] = f"({text(type_node)})({initial})"

    def _has_backing_field(self, node: Node, declaration: Declaration) -> bool:
        accessors = parts(node.child_by_field_name("accessors"))
        if any(accessor.child_by_field_name("body") is None for accessor in accessors):
            return (_NO_STORAGE | {"partial"}).isdisjoint(modifiers_of(node))
        if not self._mentions("field", node) or not _NO_STORAGE.isdisjoint(modifiers_of(node)):
            return False
        # `field` is the backing field from C# 14 on, unless the author has used the name for something else.
        return not _LOCAL_NAMED_FIELD.search(text(node.parent)) and "field" not in declaration.constants

    def _property(self, node: Node) -> Member:
        """An auto-property, or a record's positional parameter."""
        member = self._member(node, node.child_by_field_name("type"), node, "field")
        if node.type == "property_declaration":
            member.modifiers = " ".join(modifiers_of(node))
            member.initial = self._code.written(node.child_by_field_name("value"))
        member.accessors = self._code.written(node.child_by_field_name("accessors")) or "{ get; init; }"
        return member


def open_namespace(scope: Scope, dotted: str) -> Scope:
    for name in filter(None, dotted.split(".")):
        scope.inner.append(Scope(_join(scope.name, name.strip()), Imports()))
        scope = scope.inner[-1]
    return scope


def assigns_every_field(constructor: Node) -> bool:
    """Before C# 11 a struct's constructor must, unless it starts with `: this()`."""
    return "static" not in modifiers_of(constructor) and child(constructor, "constructor_initializer") is None


def _join(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name


def _broken_member(node: Node, body: Node | None) -> Node | None:
    """A syntax error that may have hidden a field. One that stays inside a closed method body cannot."""
    for part in [*(each for each in node.children if each != body), *(body.children if body else ())]:
        if part.has_error:
            block = part.child_by_field_name("body")
            if block is None or text(block).count("{") != text(block).count("}"):
                return part
    return body if body is not None and not text(body).endswith("}") else None


def _attributes(node: Node, target: str = "") -> list[Node]:
    found = []
    for group in node.children:
        if group.type != "attribute_list":
            break
        if not target or text(child(group, "attribute_target_specifier")).startswith(target):
            found += [each for each in group.named_children if each.type == "attribute"]
    return found
