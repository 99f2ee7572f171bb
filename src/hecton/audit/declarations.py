"""Reads the namespaces, types and members of a file. Method bodies are not entered."""

from __future__ import annotations

import re

from tree_sitter import Node

from hecton.audit.nodes import (
    TYPE_KINDS,
    Code,
    child,
    expression,
    initial_value,
    last_name,
    line_of,
    name_of,
    parts,
    text,
    type_ref,
)
from hecton.audit.syntax import MAX_NESTING, Declaration, Expression, Imports, Member, Scope, SourceFile, Suspect

_NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
_STORAGE = ("field_declaration", "event_field_declaration", "property_declaration")
_NO_STORAGE = frozenset({"static", "const", "abstract", "extern"})
_LOCAL_NAMED_FIELD = re.compile(r"\b(?!return\b)\w+ field\s*(=[^=]|in\b|[;)])|\.field\b")


def read_declarations(code: Code, root: Scope, source: SourceFile) -> dict[int, Scope]:
    """Fills `source.declarations`, and returns the scope that each namespace, type and the root open, by node id."""
    scopes = {code.root.id: root}
    pending = [(code.root, root, 0)]
    while pending:
        body, scope, depth = pending.pop()
        for node in body.named_children:
            kind = node.type
            if kind == "using_directive":
                _read_using(node, source.global_imports if child(node, "global") else scope.imports)
            elif kind == "ERROR":
                pending.append((node, scope, depth))
            elif kind in TYPE_KINDS or kind in _NAMESPACES:
                names = name_of(node).split(".")
                if depth + len(names) > MAX_NESTING:
                    message = f"declarations nest more than {MAX_NESTING} deep here, and were not read"
                    source.suspects.append(Suspect("type-too-deep", line_of(node), name_of(node), message))
                    continue
                if kind in _NAMESPACES:
                    inner = scope
                    for name in names:
                        inner = Scope(source.path, _join(inner.name, name.strip()), inner, Imports())
                    if kind == "file_scoped_namespace_declaration":
                        scope = inner
                else:
                    source.declarations.append(_read_type(code, node, scope))
                    inner = source.declarations[-1].scope
                scopes[node.id] = inner
                pending.append((node.child_by_field_name("body") or node, inner, depth + len(names)))
    return scopes


def _join(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name


def _read_using(node: Node, imports: Imports | None) -> None:
    if imports is None or not parts(node):
        return
    target = type_ref(parts(node)[-1])
    if child(node, "="):
        imports.aliases[name_of(node)] = target
    else:
        imports.namespaces.append(target)


def modifiers_of(node: Node) -> tuple[str, ...]:
    return tuple(text(part) for part in node.children if part.type in ("modifier", "ref"))


def _read_type(code: Code, node: Node, outer: Scope) -> Declaration:
    kind = "struct" if child(node, "struct") else TYPE_KINDS[node.type]
    name = name_of(node)
    parameters = tuple(name_of(part) for part in parts(child(node, "type_parameter_list")))
    key = _join(outer.name, f"{name}`{len(parameters)}" if parameters else name)
    declaration = Declaration(
        kind,
        name,
        Scope(outer.path, key, outer, parameters=parameters),
        line_of(node.child_by_field_name("name") or node),
        line_of(node),
        modifiers_of(node),
        tuple(type_ref(base) for base in parts(child(node, "base_list"))),
    )
    body = node.child_by_field_name("body")
    if kind == "enum":
        _read_enum(body, declaration)
    elif kind == "struct":
        for attribute in _attributes(node):
            declaration.attributes[_unaliased(_attribute_name(attribute), outer)] = _attribute_arguments(attribute)
        declaration.record = node.type == "record_declaration"
        _read_struct(code, node, body, declaration)
    elif body is not None and code.data.find(b"const", *body.byte_range) >= 0:
        for member in body.named_children:
            if member.type == "field_declaration" and code.data.find(b"const", *member.byte_range) >= 0:
                _read_fields(member, declaration)
        declaration.members.clear()
    return declaration


def _read_enum(body: Node | None, declaration: Declaration) -> None:
    base: Expression = ("integer_literal", "0")
    step = 0
    for member in parts(body):
        if value := member.child_by_field_name("value"):
            base, step = expression(value), 0
        declaration.constants[name_of(member)] = ("binary", "+", base, ("integer_literal", str(step)))
        step += 1


def _read_struct(code: Code, node: Node, body: Node | None, declaration: Declaration) -> None:
    members = parts(body)
    stored = [member for member in members if member.type in _STORAGE]
    for member in stored:
        if member.type != "property_declaration":
            _read_fields(member, declaration)
        elif _has_backing_field(code, member, declaration):
            declaration.members.append(_property(member))
    declared = {member.name for member in declaration.members} | {name_of(member) for member in stored}
    positional = [part for part in parts(child(node, "parameter_list")) if name_of(part) not in declared]
    if declaration.record:
        declaration.members[:0] = [_property(parameter) for parameter in positional]
    else:
        for name in map(name_of, positional):
            if any(_outside_initializer(use) for use in code.mentions(name, body or node) if body):
                declaration.unreadable = f"the compiler decides where the captured constructor parameter {name} goes"
    if node.has_error and (broken := _broken_member(node, body)):
        declaration.unreadable = f"syntax error at line {line_of(broken)}"


def _outside_initializer(use: Node) -> bool:
    node = use
    while node.parent is not None and node.parent.type != "declaration_list":
        if node.type in ("accessor_list", "arrow_expression_clause", "block"):
            return True
        node = node.parent
    return False


def _broken_member(node: Node, body: Node | None) -> Node | None:
    """A syntax error that may have hidden a field. One that stays inside a closed method body cannot."""
    for part in [*(each for each in node.children if each != body), *(body.children if body else ())]:
        if part.has_error:
            block = part.child_by_field_name("body")
            if block is None or text(block).count("{") != text(block).count("}"):
                return part
    return body if body is not None and not text(body).endswith("}") else None


def _attributes(node: Node, target: str = "") -> list[Node]:
    return [
        attribute
        for group in node.children
        if group.type == "attribute_list" and text(child(group, "attribute_target_specifier")).startswith(target)
        for attribute in group.named_children
        if attribute.type == "attribute"
    ]


def _attribute_name(attribute: Node) -> str:
    return last_name(attribute.child_by_field_name("name")).removesuffix("Attribute")


def _unaliased(attribute: str, scope: Scope | None) -> str:
    while scope is not None:
        aliases = scope.imports.aliases if scope.imports else {}
        if target := aliases.get(attribute) or aliases.get(f"{attribute}Attribute"):
            return target.text.rpartition(".")[2].removesuffix("Attribute")
        scope = scope.parent
    return attribute


def _attribute_arguments(attribute: Node) -> dict[str, Expression]:
    found = {}
    for position, argument in enumerate(parts(child(attribute, "attribute_argument_list"))):
        if values := parts(argument):
            value, label = values[-1], name_of(argument) if child(argument, "=") else str(position)
            if value.type == "assignment_expression":  # how older grammars read `Size = 8`
                label, value = text(parts(value)[0]), parts(value)[-1]
            found[label] = expression(value)
    return found


def _member(name: Node, type_node: Node | None, owner: Node, target: str = "") -> Member:
    member = Member(name_of(name), type_ref(type_node), line_of(name.child_by_field_name("name") or name), 0)
    member.first_line = line_of(owner)
    for attribute in _attributes(owner, target):
        if _attribute_name(attribute) == "FieldOffset":
            member.offset = _attribute_arguments(attribute).get("0")
        else:
            member.attributes += (text(attribute),)
    return member


def _read_fields(node: Node, declaration: Declaration) -> None:
    modifiers = modifiers_of(node)
    variables = child(node, "variable_declaration")
    if variables is None:
        return
    type_node = variables.child_by_field_name("type")
    for declarator in variables.named_children:
        if declarator.type != "variable_declarator":
            continue
        if "const" in modifiers:
            value = expression(initial_value(declarator))
            declaration.constants[name_of(declarator)] = ("cast", type_ref(type_node), value)
        elif _NO_STORAGE.isdisjoint(modifiers):
            member = _member(declarator, type_node, node)
            member.modifiers = " ".join(modifiers + (("event",) if node.type == "event_field_declaration" else ()))
            if length := parts(child(declarator, "bracketed_argument_list")):
                member.count = expression(length[0])
            declaration.members.append(member)


def _has_backing_field(code: Code, node: Node, declaration: Declaration) -> bool:
    modifiers = modifiers_of(node)
    if not _NO_STORAGE.isdisjoint(modifiers):
        return False
    accessors = parts(node.child_by_field_name("accessors"))
    if any(accessor.child_by_field_name("body") is None for accessor in accessors):
        return "partial" not in modifiers
    if code.data.find(b"field", *node.byte_range) < 0 or not any(code.mentions("field", node)):
        return False
    # `field` is the backing field from C# 14 on, unless the author has used the name for something else.
    siblings = text(node.parent)
    return not _LOCAL_NAMED_FIELD.search(siblings) and "field" not in declaration.constants


def _property(node: Node) -> Member:
    """An auto-property, or a record's positional parameter."""
    member = _member(node, node.child_by_field_name("type"), node, "field")
    if node.type == "property_declaration":
        member.modifiers = " ".join(modifiers_of(node))
    member.accessors = " ".join(text(node.child_by_field_name("accessors")).split()) or "{ get; init; }"
    return member
