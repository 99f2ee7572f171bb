"""Runs tree-sitter over C#: on the declarations, and on those method bodies that a rule needs or that look broken."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser, Range

from hecton.audit.outline import Outline

# Signs of a half-typed statement. They only decide what the parser looks at, so a false one costs a little time.
_UNFINISHED = (
    re.compile(rb";(?:(?<=[=*/%&|,.?<\[];)|(?<=[-+=*/%&|,.?<] ;)|(?<=[^-+][-+];))"),
    re.compile(rb"\)(?:(?<=[=/%&|,.]\))|(?<=[-+=/%&|,.] \)))"),
    re.compile(rb"\.(?:[^\w\s.@\x80-\xff]| [^\w ]|(?<=[(,=]\.)[^\d.]|(?<=[^\w)\]>] \.)[^\d.])"),
    re.compile(rb",(?:(?<=[(,=],)|(?<=[,=] ,)|(?<=ref ,)|(?<=out ,))"),
    re.compile(rb"=(?:(?<=[(,{\n]=)|(?<=[(,{;] =)|(?<=\n[-+*|&]=)| *\{)"),
    re.compile(rb' (?<=[\w)\]] )(?<!return )(?<!case ) *+[\d"]'),
    re.compile(rb"var \w++ *+(?![=,)]|in\b)"),
)
_UNENDED_LINE = re.compile(rb"\n(?<=[\w)\]\"]\n)\n*+(?:\w|\}(?![\s}]*[;,).]))")
_OPENS_STATEMENT = re.compile(rb"(?:\} ?)?(?:if|else|for|foreach|while|do|using|fixed|lock)\b|[\w.]+ *= [^;(]*$|.*[&|]")
_TYPE = rb"[\w.]++(?:<[\w\s.,<>]*>)?(?:\.\w+)?[*?]*(?:\[,*\])*"
_PARAMETER = rb"(?:\[\w+\] ?)?(?:(?:this|ref|in|out|params) +)*%s\s+\w+(?: *= *[-\w.\"]+)?" % _TYPE
_MODIFIER = rb"(?:public|private|internal|protected|static|unsafe|override|virtual|readonly|async|new) "
_METHOD_HEAD = re.compile(
    rb"\s*+(?:\[[\w.]+(?:\([\w\s.,=|\"]*\))?\]\s*+)*+(?:%s *)*+%s +[\w.]+(?:<[\w, ]+>)?" % (_MODIFIER, _TYPE)
    + rb"\(\s*(?:%s(?:,\s*%s)*+)?\s*\)(?:\s*where \w+ *: *[\w<>, .]+)*\s*" % (_PARAMETER, _PARAMETER)
)
_PRIMARY_CONSTRUCTOR = re.compile(rb"struct \w+(?:<[^>]*>)? ?\(")
# Valid C# that the grammar rejects, and a spelling of the same length that it accepts.
_RESPELLINGS = (
    (re.compile(rb"(\*\w+)(?:\+\+|--)"), rb"\1  "),
    (re.compile(rb"(\w)( ?>[> ]*)\*(?=\)\s*[\w(&]| *\w+ *=)"), rb"\1_\2"),  # a pointer to a generic type
    (re.compile(rb"\bref \*(?=\()"), rb"     "),
    (re.compile(rb"\basync(?=\s*[-+*/%&|^<>=!?:;,.)\]])"), rb"Async"),
)


@cache
def _language() -> Language:
    return Language(tree_sitter_c_sharp.language())


def parse(data: bytes, ranges: Sequence[Range] = ()) -> Node:
    """The tree of `data`, or of those ranges of it."""
    parser = Parser(_language(), included_ranges=ranges or None)
    root = parser.parse(data).root_node
    if root.has_error:
        respelt = data
        for pattern, spelling in _RESPELLINGS:
            respelt = pattern.sub(spelling, respelt)
        if respelt != data:
            return parser.parse(respelt).root_node
    return root


def parse_declarations(outline: Outline, needed: Iterable[int] = ()) -> Node:
    """A tree without the plainly well-formed methods and with other bodies empty, but for those around `needed`."""
    code, kept = outline.code, set(map(outline.body_at, needed))
    captures = _PRIMARY_CONSTRUCTOR.search(code)  # then the methods decide which fields there are
    edges, previous = [0], 0
    for start, end in outline.bodies:
        head = 1 + max(code.rfind(b";", previous, start), code.rfind(b"}", previous, start), previous - 1)
        head = max(head, 1 + code.rfind(b"{", head, start))
        if (start, end) not in kept:
            if not captures and _METHOD_HEAD.fullmatch(code, head, start):
                edges[-1:] = [end] if edges[-1] == head > 0 else [edges[-1], head, end]
            elif end - start > 4:
                edges += (start + 1, end - 1)
        previous = end
    return parse(outline.code, ranges_between(outline.code, [*edges, len(outline.code)]))


def ranges_between(data: bytes, edges: Sequence[int]) -> list[Range]:
    """From the first edge to the second, the third to the fourth, and so on."""
    points, row, counted = [], 0, 0
    for edge in edges:
        row, counted = row + data.count(b"\n", counted, edge), edge
        points.append((row, 0))
    return [Range(points[at], points[at + 1], edges[at], edges[at + 1]) for at in range(0, len(edges), 2)]


def doubtful_places(outline: Outline) -> list[int]:
    """Positions in the bodies that may hold a syntax error."""
    code = outline.code
    places = [match.start() for pattern in _UNFINISHED for match in pattern.finditer(code)]
    for match in _UNENDED_LINE.finditer(code):
        if not _OPENS_STATEMENT.match(code, code.rfind(b"\n", 0, match.start()) + 1, match.start()):
            places.append(match.start())
    if not _balanced(code):
        places += [start for start, end in outline.bodies if not _balanced(code[start:end])]
    return places


def _balanced(code: bytes) -> bool:
    return code.count(b"(") == code.count(b")") and code.count(b"[") == code.count(b"]") and not code.count(b'"') % 2


def first_error(node: Node) -> int:
    """Its line."""
    while inner := next((part for part in node.children if part.has_error), None):
        node = inner
    return node.start_point[0] + 1
