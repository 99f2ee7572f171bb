"""Which fields only fill space. A name is a hint, and the code that uses the name has the last word."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import count

from hecton.audit.outline import NOT_CODE
from hecton.audit.syntax import Declaration

LAWFUL_NAME = re.compile(r"_pad\d+")
_HINT = re.compile(
    r"(m_|_*)(?i:pad|padding)_?([0-9]+[a-z]?|[A-Z])?_*|_+(?i:reserved|unused|filler|dummy)_?\d*|(?i:unused|filler)\d*"
)
_STEMS = (b"pad", b"reserved", b"unused", b"filler", b"dummy")
_ZEROED = re.compile(rb"\s*=\s*(?:0|0[uUlLf]+|default)\s*[;,}]")


def looks_like_padding(name: str) -> bool:
    return _HINT.fullmatch(name) is not None


def free_names(taken: Collection[str]) -> Iterator[str]:
    return (name for name in map("_pad{}".format, count()) if name not in taken)


def padding_uses(text: bytes, declarations: Iterable[Declaration]) -> dict[str, bool]:
    """The names like `padding` that a file uses, under any `#if`. False for one that is only ever set to zero."""
    if not any(_hints(text)):
        return {}
    # Strings stay, since one may interpolate the field or name it for reflection.
    code = NOT_CODE.sub(lambda match: b" " if match[0][0] in b"/#" else match[0], text)
    left = Counter(member.name for each in declarations for member in each.members)
    uses: dict[str, bool] = {}
    for name, end in _hints(code):
        if _ZEROED.match(code, end):
            uses.setdefault(name, False)
        else:
            left[name] -= 1
    return uses | {name: True for name, unspent in left.items() if unspent < 0}


def _hints(text: bytes) -> Iterator[tuple[str, int]]:
    """Each word that looks like padding, and where it ends."""
    lowered = text.lower()
    for stem in _STEMS:
        for match in re.finditer(stem + rb"\w*", lowered):
            start = match.start()
            while text[start - 1 : start].isalnum() or text[start - 1 : start] == b"_":
                start -= 1
            if looks_like_padding(name := text[start : match.end()].decode()):
                yield name, match.end()
