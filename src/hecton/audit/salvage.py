"""Recovers the types that a syntax error elsewhere in the file hid from the parser."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Parser

from hecton.audit.declarations import read_declarations
from hecton.audit.nodes import Code
from hecton.audit.syntax import Imports, Scope, SourceFile

_TOKEN = re.compile(
    rb'//[^\n]*|/\*(?s:.*?)\*/|@"(?:[^"]|"")*+"|"(?:[^"\\\n]|\\.)*+"' + rb"|'(?:[^'\\\n]|\\.){1,10}'|[{};]"
    rb"|\b(?P<keyword>struct|enum|namespace)\s+(?!where\b)(?P<name>[\w.]+)"
)
_MOST_SALVAGED = 2000


def salvage(parser: Parser, data: bytes, root: Scope, source: SourceFile) -> None:
    """Parses each missed struct or enum alone, and places it in the namespace last named above it."""
    for _, (namespace, start, end) in zip(range(_MOST_SALVAGED), _missed(data, source), strict=False):
        alone = b"\n" * data.count(b"\n", 0, start) + data[start:end]
        scope = root
        for name in filter(None, namespace.split(".")):
            scope = Scope(source.path, f"{scope.name}.{name}".lstrip("."), scope, Imports())
        read_declarations(Code(alone, parser.parse(alone).root_node), scope, source)


def _missed(data: bytes, source: SourceFile) -> Iterator[tuple[str, int, int]]:
    read = {(each.name, each.line) for each in source.declarations}
    namespace, boundary, start, depth = "", 0, None, 0
    line, counted = 1, 0
    for token in _TOKEN.finditer(data):
        if token[0] in (b"{", b"}", b";"):
            boundary = token.end()
            if start is not None:
                depth += (token[0] == b"{") - (token[0] == b"}")
                if depth <= 0:
                    yield namespace, start, boundary
                    start, depth = None, 0
        elif token["keyword"] == b"namespace":
            namespace = token["name"].decode()
        elif token["keyword"] and start is None:
            line, counted = line + data.count(b"\n", counted, token.end()), token.end()
            if (token["name"].decode(), line) not in read:
                start = boundary
    if start is not None:
        yield namespace, start, len(data)
