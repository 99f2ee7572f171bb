"""Recovers the types that a syntax error elsewhere in the file hid from the parser."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from hecton.audit.declarations import Declarations, open_namespace
from hecton.audit.parsing import parse, ranges_between
from hecton.audit.syntax import MAX_NESTING, Scope

_TOKEN = re.compile(rb"[{};]|\b(?P<keyword>struct|enum|namespace)\s+(?!where\b)(?P<name>[\w.]+)")
_MOST_SALVAGED = 2000


def salvage(code: bytes, declarations: Declarations, root: Scope) -> None:
    """Parses each missed struct or enum alone, and places it in the namespace last named above it."""
    read = {(each.name, each.line) for each in declarations.all()}
    for namespace, start, end in islice(_missed(code, read), _MOST_SALVAGED):
        if namespace.count(".") < MAX_NESTING:
            declarations.read(parse(code, ranges_between(code, (start, end))), open_namespace(root, namespace))


def _missed(code: bytes, read: set[tuple[str, int]]) -> Iterator[tuple[str, int, int]]:
    namespace, boundary, start, depth = "", 0, None, 0
    line, counted = 1, 0
    for token in _TOKEN.finditer(code):
        if not token["keyword"]:
            boundary = token.end()
            if start is not None:
                depth += (token[0] == b"{") - (token[0] == b"}")
                if depth <= 0:
                    yield namespace, start, boundary
                    start, depth = None, 0
        elif token["keyword"] == b"namespace":
            namespace = token["name"].decode()
        elif start is None:
            line, counted = line + code.count(b"\n", counted, token.end()), token.end()
            if (token["name"].decode(), line) not in read:
                start = boundary
    if start is not None:
        yield namespace, start, len(code)
