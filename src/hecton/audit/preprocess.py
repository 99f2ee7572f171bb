"""The C# preprocessor. It runs before the parser, because an `#if` may cut across any syntax."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from hecton.audit.syntax import SourceFile

_DIRECTIVE_PATTERN = rb"^[ \t]*#[ \t]*(?P<word>\w*)(?P<rest>[^\n]*)"
_DIRECTIVE = re.compile(_DIRECTIVE_PATTERN, re.MULTILINE)
# Comments and strings are matched so that a `#` line inside one is passed over.
_DIRECTIVE_OR_TEXT = re.compile(
    _DIRECTIVE_PATTERN + rb'|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|(?P<raw>"{3,})(?s:.*?)(?P=raw)|@\$?"(?:[^"]|"")*+"'
    rb'|"(?:[^"\\\n]|\\.)*+"' + rb"|'(?:[^'\\\n]|\\.){1,10}'",
    re.MULTILINE,
)
_TOKEN = re.compile(r"\w+|&&|\|\||[=!]=|\S")
_PRECEDENCE = {"||": 1, "&&": 2, "==": 3, "!=": 3}
_STRUCT = re.compile(rb"\bstruct\s+\w")


@dataclass
class _Branch:
    condition: str
    active: bool
    settled: bool  # an earlier arm was taken, or the whole `#if` is in dead code


def preprocess(text: bytes, defines: Iterable[str], source: SourceFile) -> bytes:
    """The text without directives and dead branches. Every line keeps its number."""
    if not _DIRECTIVE.search(text):
        return text
    symbols = {*defines, "true"}
    branches: list[_Branch] = []
    kept: list[bytes] = []
    position = 0
    while True:
        active = not branches or branches[-1].active
        matches = (_DIRECTIVE_OR_TEXT if active else _DIRECTIVE).finditer(text, position)
        directive = next((match for match in matches if match["word"] is not None), None)
        stretch = text[position : directive.start() if directive else len(text)]
        kept.append(stretch if active else b"\n" * stretch.count(b"\n"))
        if not active and _STRUCT.search(stretch):
            source.hiding_conditions.add(next(branch.condition for branch in branches if not branch.active))
        if directive is None:
            break
        position = directive.end()
        word, rest = directive["word"].decode(), directive["rest"].decode().split("//")[0].strip()
        if problem := _obey(word, rest, branches, symbols):
            line = text.count(b"\n", 0, position) + 1
            source.warnings.append(f"{source.path}:{line}: {problem}")
    if branches:
        source.warnings.append(f"{source.path}: #if {branches[-1].condition} has no #endif")
    return b"".join(kept)


def _obey(word: str, rest: str, branches: list[_Branch], symbols: set[str]) -> str:
    """Carries out one directive, and returns what was wrong with it, if anything."""
    active = not branches or branches[-1].active
    if word == "if":
        branches.append(_Branch(rest, active=False, settled=not active))
    elif word in ("elif", "else", "endif") and not branches:
        return f"#{word} has no #if"
    if word in ("if", "elif", "else"):
        branch = branches[-1]
        branch.condition = f"!({branch.condition})" if word == "else" else rest
        branch.active = False
        try:
            branch.active = not branch.settled and (word == "else" or _holds(rest, symbols))
        except (IndexError, ValueError, RecursionError):
            return f"cannot read the condition of #{word} {rest[:60]}; taken as false"
        branch.settled |= branch.active
    elif word == "endif":
        branches.pop()
    elif word == "define" and active:
        symbols.add(rest)
    elif word == "undef" and active:
        symbols.discard(rest)
    return ""


def _holds(condition: str, symbols: set[str]) -> bool:
    tokens = _TOKEN.findall(condition)[::-1]

    def operand() -> bool:
        token = tokens.pop()
        if token == "!":
            return not operand()
        if token == "(":
            value = expression(1)
            if tokens.pop() == ")":
                return value
        elif token.isidentifier():
            return token in symbols
        raise ValueError(token)

    def expression(lowest: int) -> bool:
        left = operand()
        while tokens and _PRECEDENCE.get(tokens[-1], 0) >= lowest:
            operator = tokens.pop()
            right = expression(_PRECEDENCE[operator] + 1)
            left = {"||": left or right, "&&": left and right, "==": left == right, "!=": left != right}[operator]
        return left

    result = expression(1)
    if tokens:
        raise ValueError(tokens[-1])
    return result
