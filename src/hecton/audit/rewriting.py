"""Edits a struct's fields in the text of its file. Each moves with its comments and attributes; all else stays."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from hecton.audit.declarations import assigns_every_field
from hecton.audit.nodes import child, enclosing, line_of, name_of, parts
from hecton.audit.outline import Outline
from hecton.audit.parsing import first_error, parse
from hecton.audit.preprocess import preprocess
from hecton.audit.reading import EDITOR_DEFINES, as_code
from hecton.audit.syntax import Declaration

_COMMENTS = ("comment", "documentation_comment")
_LINE_END = re.compile(rb"\r\n?|\n")

Edit = tuple[int, int, bytes]
"""The start and end of some bytes, and what replaces them."""


class CannotRewriteError(Exception):
    """The message says why."""


@dataclass(slots=True)
class _Statement:
    """A field declaration, from the comments above it to those beside it."""

    names: dict[str, Node]
    start: int
    end: int
    commented: bool
    ends_in_comment: bool


class Document:
    """A file that parses whole, in the player and in the Editor."""

    def __init__(self, text: str, defines: frozenset[str]) -> None:
        self.data = text.encode(errors="surrogateescape")
        code = as_code(text)
        live = preprocess(code, defines).text
        for view in {live, preprocess(code, defines | EDITOR_DEFINES).text}:
            if (root := parse(Outline(view).code)).has_error:
                raise CannotRewriteError(f"line {first_error(root)} of its file cannot be parsed")
        # The same bytes, but for dead branches and lone carriage returns, so that the tree's positions are the text's.
        lines = zip(self.data.splitlines(keepends=True), live.split(b"\n"), strict=False)
        masked = b"".join(line if kept.strip() else re.sub(rb"[^\r\n]", b" ", line) for line, kept in lines)
        self._root = parse(re.sub(rb"\r(?!\n)", b"\n", masked))

    def struct(self, declaration: Declaration) -> StructText:
        found = []
        for match in re.finditer(re.escape(declaration.name.encode()), self.data):
            name = self._root.named_descendant_for_byte_range(*match.span())
            if name and line_of(name) == declaration.line and (node := enclosing(name, ("struct_declaration",))):
                found += (
                    [node] if node.child_by_field_name("name") == name and name_of(node) == declaration.name else []
                )
        if len(found) != 1 or found[0].has_error:
            raise CannotRewriteError("its declaration could not be told from the code around it")
        return StructText(self.data, found[0], [member.name for member in declaration.members])

    def edited(self, edits: Iterable[Edit]) -> str:
        data = self.data
        for start, end, replacement in sorted(edits, reverse=True):
            data = data[:start] + replacement + data[end:]
        return data.decode(errors="surrogateescape")


class StructText:
    def __init__(self, data: bytes, node: Node, fields: Sequence[str]) -> None:
        self._data = data
        if {
            name.decode() for name in re.findall(rb"\b_pad\d+\b", Outline(data[node.start_byte : node.end_byte]).code)
        } - {*fields}:
            raise CannotRewriteError("something other than its fields is named like padding")
        body = node.child_by_field_name("body")
        members = body.named_children if body else []
        self._constructors = [each for each in members if each.type == "constructor_declaration"]
        self._statements = []
        for member in members:
            declarators = (
                [member] if member.type == "property_declaration" else parts(child(member, "variable_declaration"))
            )
            names = {
                name_of(each): each
                for each in declarators
                if name_of(each) in fields and each.type.endswith(("declarator", "declaration"))
            }
            if names:
                self._statements.append(self._statement(member, names))
        if [name for each in self._statements for name in each.names] != list(fields):
            raise CannotRewriteError("its fields could not be told from the code around them")
        if re.search(rb"[\r\n][ \t]*#", data[self._statements[0].start : self._statements[-1].end]):
            raise CannotRewriteError("a #region or another directive lies among its fields")

    def _statement(self, member: Node, names: dict[str, Node]) -> _Statement:
        first = last = member
        while (
            (above := first.prev_sibling) and above.type in _COMMENTS and above.end_point[0] >= first.start_point[0] - 1
        ):
            if above.end_point[0] < first.start_point[0] and self._indent(above.start_byte) is None:
                break  # it ends the line before
            first = above
        while (beside := last.next_sibling) and beside.type in _COMMENTS and beside.start_point[0] == last.end_point[0]:
            following = beside.next_sibling
            if (
                following
                and following.is_named
                and following.type not in _COMMENTS
                and following.start_point[0] == beside.end_point[0]
            ):
                break  # it leads the next field
            last = beside
        end = last.start_byte + len(self._data[last.start_byte : last.end_byte].rstrip(b"\r"))
        written = self._data[first.start_byte : end]
        line_comment = last != member and self._data.startswith(b"//", last.start_byte)
        return _Statement(names, first.start_byte, end, b"//" in written or b"/*" in written, line_comment)

    def _indent(self, position: int) -> bytes | None:
        """None if other code comes first on the line."""
        start = max(self._data.rfind(b"\n", 0, position), self._data.rfind(b"\r", 0, position)) + 1
        return None if self._data[start:position].strip() else self._data[start:position]

    def _new_line(self, position: int) -> bytes:
        end = _LINE_END.search(self._data, position) or _LINE_END.search(self._data)
        return (end[0] if end else b"\n") + (self._indent(position) or b"")

    def removable(self, names: Iterable[str]) -> set[str]:
        """Those that can go without taking a comment or another field along."""
        wanted = set(names)
        return {
            name
            for each in self._statements
            if not each.commented and wanted >= each.names.keys()
            for name in each.names
        }

    def renamed(self, names: Mapping[str, str]) -> list[Edit]:
        nodes = {
            name: node.child_by_field_name("name") for each in self._statements for name, node in each.names.items()
        }
        return [(*node.byte_range, names[name].encode()) for name, node in nodes.items() if node and name in names]

    def arranged(self, fields: Sequence[str]) -> list[Edit]:
        """`fields` are in their new order: the name of one that stays, or the declaration of a new one."""
        by_name = {name: each for each in self._statements for name in each.names}
        groups: list[tuple[_Statement, list[bytes]]] = []  # each statement, and the new fields that follow it
        for each in fields:
            if each not in by_name and groups:
                groups[-1][1].append(each.encode())
            elif each in by_name and not (groups and groups[-1][0] is by_name[each] and not groups[-1][1]):
                groups.append((by_name[each], []))
        written = [name for statement, added in groups for name in (*statement.names, *map(bytes.decode, added))]
        if written != list(fields):
            raise CannotRewriteError("fields that are declared together would have to part")
        places = [each for each in self._statements if any(each is statement for statement, _ in groups)]
        edits = [self._replaced(place, *group) for place, group in zip(places, groups, strict=True)]
        return edits + [self._removed(each) for each in self._statements if each not in places]

    def _replaced(self, place: _Statement, statement: _Statement, added: list[bytes]) -> Edit:
        new_line = self._new_line(place.start)
        own_line = self._indent(place.start) is not None
        text, open_comment = self._data[statement.start : statement.end], statement.ends_in_comment
        if not own_line and text.startswith(b"//"):
            text = new_line + text  # beside other code, a comment would belong to that code
        for declaration in added:
            text, open_comment = text + (new_line if own_line or open_comment else b" ") + declaration, False
        if open_comment and not re.match(rb"[ \t]*[\r\n]", self._data[place.end : place.end + 200]):
            text += new_line
        return place.start, place.end, text

    def _removed(self, statement: _Statement) -> Edit:
        indent, rest = self._indent(statement.start), re.compile(rb"[ \t]*(\r\n?|\n)").match(self._data, statement.end)
        if indent is None or rest is None:
            return statement.start, statement.end, b""
        return statement.start - len(indent), rest.end(), b""

    def chained_constructors(self) -> list[Edit]:
        """`: this()` on each constructor that would otherwise have to set the new fields."""
        edits = []
        for constructor in filter(assigns_every_field, self._constructors):
            parameters = constructor.child_by_field_name("parameters")
            if parameters is None or not parts(parameters):
                raise CannotRewriteError("its constructor without parameters would have to set the padding")
            edits.append((parameters.end_byte, parameters.end_byte, b" : this()"))
        return edits
