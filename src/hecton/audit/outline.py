"""A file's code without its comments and strings, and where its method bodies lie.

Bodies are four fifths of what parsing costs, and few rules need one, so the parser is told to step over them.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import accumulate

_PLAIN = rb'"(?:[^"\\\n]++|\\.)*+"'
_CHARACTER = rb"'(?:[^'\\\n]|\\.){1,10}'"
_HOLE = reduce(lambda inner, _: rb"\{(?:[^{}\"']++|%s|%s|%s)*+\}" % (_PLAIN, _CHARACTER, inner), range(3), rb"(?!)")
COMMENT_OR_LITERAL = b"|".join(
    (
        rb"//[^\n]*",
        rb"/\*(?s:.*?)(?:\*/|\Z)",
        rb'"(?P<quotes>"{2,})(?s:.*?)"(?P=quotes)',
        rb'\$"(?!"")(?:[^"\\{\n]++|\\.|\{\{|%s)*+"' % _HOLE,
        rb'\$@"(?:[^"{]++|""|\{\{|%s)*+"' % _HOLE,
        rb'@\$"(?:[^"{]++|""|\{\{|%s)*+"' % _HOLE,
        rb'@"(?:[^"]++|"")*+"',
        _PLAIN,
        _CHARACTER,
    )
)
NOT_CODE = re.compile(COMMENT_OR_LITERAL + rb"|#[^\n]*")
TYPE_HEAD = re.compile(rb"\b(class|struct|interface|enum|namespace|record)\s+(?!where\b)[@\w\x80-\xff]")
_BLOCK = re.compile(reduce(lambda inner, _: rb"\{[^{}]*+(?:%s[^{}]*+)*+\}" % inner, range(24), rb"\{[^{}]*+\}"))
_ACCESSORS = re.compile(rb"\s*(?:\[[^{};]*\]\s*)?(?:\w+\s+){0,3}(?:get|set|init|add|remove)\s*[;{=]")
_PLACEHOLDER = re.compile(r'"(\d+)"')


class Outline:
    """`code` has the file's lines without indentation or comments, and a numbered `"0"` for each literal."""

    def __init__(self, text: bytes) -> None:
        self.literals: list[bytes] = []
        self.code = b"\n".join(map(bytes.strip, NOT_CODE.sub(self._replace, text).split(b"\n")))

    def _replace(self, match: re.Match[bytes]) -> bytes:
        found = match[0]
        line_ends = b"\n" * found.count(b"\n")
        if found[0] in b"/#":
            return line_ends or b" "
        self.literals.append(found)
        return b'"%d"%s' % (len(self.literals) - 1, line_ends)

    def as_written(self, code: str) -> str:
        """A piece of `code` on one line, with its literals back in place."""
        return _PLACEHOLDER.sub(self._literal, " ".join(code.split())) if '"' in code else " ".join(code.split())

    def _literal(self, match: re.Match[str]) -> str:
        index = int(match[1])
        return self.literals[index].decode(errors="replace") if index < len(self.literals) else match[0]

    @cached_property
    def bodies(self) -> list[tuple[int, int]]:
        """Start and end of each outermost pair of braces that holds statements or values, and not declarations."""
        code, bodies, position = self.code, [], 0
        while (brace := code.find(b"{", position)) >= 0:
            head = max(code.rfind(b";", position, brace), code.rfind(b"}", position, brace), position)
            declares = TYPE_HEAD.search(code, head, brace) or _ACCESSORS.match(code, brace + 1)
            block = None if declares else _BLOCK.match(code, brace)
            if block:
                bodies.append(block.span())
            position = block.end() if block else brace + 1
        return bodies

    def body_at(self, position: int) -> tuple[int, int] | None:
        index = bisect_right(self.bodies, (position, len(self.code))) - 1
        return self.bodies[index] if index >= 0 and position < self.bodies[index][1] else None

    def lines_outside_bodies(self, lines: Sequence[int]) -> list[int]:
        starts = [0, *accumulate(len(line) + 1 for line in self.code.split(b"\n"))] if lines else []
        return [line for line in lines if line > len(starts) or not self.body_at(starts[line - 1])]

    def statement_at(self, position: int) -> tuple[int, int]:
        """From the last `;` or brace before `position` to the next `;`."""
        earliest = max(0, position - 2000)
        start = max(self.code.rfind(mark, earliest, position) for mark in (b";", b"{", b"}"))
        end = self.code.find(b";", position)
        return max(start + 1, earliest), end if end >= 0 else len(self.code)

    def words(self, name: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
        """Where `name` stands as a whole word."""
        code = self.code
        while name and (found := code.find(name, start, end)) >= 0:
            start = found + len(name)
            if not (_in_word(code[found - 1 : found]) or _in_word(code[start : start + 1])):
                yield found

    def word_around(self, position: int) -> tuple[int, int]:
        start = end = position
        while _in_word(self.code[start - 1 : start]):
            start -= 1
        while _in_word(self.code[end : end + 1]):
            end += 1
        return start, end

    def line_at(self, position: int) -> int:
        return self.code.count(b"\n", 0, position) + 1

    def text(self, start: int, end: int) -> str:
        return self.code[start:end].decode(errors="replace")


def _in_word(byte: bytes) -> bool:
    return byte.isalnum() or byte == b"_" or byte >= b"\x80"
