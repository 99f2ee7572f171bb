"""A type as C# writes it, taken apart."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from hecton.audit.syntax import MAX_NESTING

_TOKEN = re.compile(r"@?\w+|::|\S")


class Form(Enum):
    NAME = auto()
    GLOBAL_NAME = auto()
    POINTER = auto()
    ARRAY = auto()
    NULLABLE = auto()
    TUPLE = auto()
    REF = auto()
    TOO_DEEP = auto()
    UNREADABLE = auto()


class Segment(NamedTuple):
    """One part of a dotted name."""

    name: str
    arguments: tuple[TypeName, ...] = ()


class TypeName(NamedTuple):
    """A type as written, not yet resolved."""

    form: Form
    text: str
    segments: tuple[Segment, ...] = ()
    elements: tuple[TypeName, ...] = ()


@lru_cache(maxsize=1 << 16)
def type_name(written: str) -> TypeName:
    if written.isidentifier():
        return TypeName(Form.NAME, written, (Segment(written),))
    if re.match(r"delegate\s*\*", written):
        return TypeName(Form.POINTER, written)
    reader = _Reader(written)
    try:
        found = reader.type(0)
    except RecursionError:
        return TypeName(Form.TOO_DEEP, written[:40])
    except ValueError:
        return TypeName(Form.UNREADABLE, written)
    return TypeName(Form.UNREADABLE, written) if reader.next else found


def simple_name(written: str) -> str:
    """`C` of `A.B.C<T>`."""
    segments = type_name(written).segments
    return segments[-1].name if segments else ""


class _Reader:
    def __init__(self, written: str) -> None:
        self._written = written
        self._tokens = _TOKEN.finditer(written)
        self._start = self._end = self._taken_to = 0
        self.next = ""
        self._take()

    def _take(self) -> str:
        taken, self._taken_to = self.next, self._end
        token = next(self._tokens, None)
        self.next, self._start, self._end = (token[0], *token.span()) if token else ("", self._end, self._end)
        return taken

    def _accept(self, token: str) -> bool:
        return self.next == token and bool(self._take())

    def type(self, depth: int) -> TypeName:
        if depth > MAX_NESTING:
            raise RecursionError
        start = self._start
        if self._accept("ref"):
            self._accept("readonly")
            return self.type(depth + 1)._replace(form=Form.REF, text=self._written[start : self._taken_to])
        if self._accept("("):
            elements = self._list(")", depth)
            found = TypeName(Form.TUPLE, self._written[start : self._taken_to], elements=elements)
        else:
            found = self._dotted(depth)
        while self.next in ("*", "?", "["):
            form = {"*": Form.POINTER, "?": Form.NULLABLE, "[": Form.ARRAY}[self._take()]
            while form is Form.ARRAY and self._take() not in ("]", ""):
                pass
            found = TypeName(form, self._written[start : self._taken_to], elements=(found,))
        return found

    def _dotted(self, depth: int) -> TypeName:
        start, form, segments = self._start, Form.NAME, []
        while True:
            name = self._take().lstrip("@")
            if not name.isidentifier():
                raise ValueError(name)
            if name == "global" and self._accept("::"):
                form = Form.GLOBAL_NAME
                continue
            segments.append(Segment(name, self._list(">", depth) if self._accept("<") else ()))
            if not (self._accept(".") or self._accept("::")):
                return TypeName(form, self._written[start : self._taken_to], tuple(segments))

    def _list(self, closing: str, depth: int) -> tuple[TypeName, ...]:
        elements = []
        while True:
            elements.append(self.type(depth + 1))
            if closing == ")" and self.next.isidentifier():
                self._take()  # a tuple's element may have a name
            if self._accept(closing):
                return tuple(elements)
            if not self._accept(","):
                raise ValueError(self.next)
