"""The C# preprocessor. It runs before the parser, because an `#if` may cut across any syntax."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from hecton.audit.outline import NOT_CODE

_DIRECTIVE = re.compile(rb"#[ \t]*(if|elif|else|endif|define|undef)\b([^\n]*)")
_TOKEN = re.compile(r"\w+|&&|\|\||[=!]=|\S")
_PRECEDENCE = {"||": 1, "&&": 2, "==": 3, "!=": 3}
_STRUCT = re.compile(rb"\bstruct\s+(?!where\b)\w")


@dataclass
class Preprocessed:
    text: bytes  # without dead branches; every line keeps its number
    branch_lines: list[int] = field(default_factory=list)  # of each `#if`, `#else` and the like
    symbols: set[str] = field(default_factory=set)  # that the conditions ask about
    hiding_conditions: set[str] = field(default_factory=set)  # false conditions around structs
    warnings: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class _Branch:
    condition: str
    active: bool
    settled: bool  # an earlier arm was taken, or the whole `#if` is in dead code


def preprocess(text: bytes, defines: Iterable[str]) -> Preprocessed:
    result = Preprocessed(text)
    if not _DIRECTIVE.search(text):
        return result
    symbols = {*defines, "true"}
    branches: list[_Branch] = []
    kept: list[bytes] = []
    position, line = 0, 1
    while True:
        active = not branches or branches[-1].active
        directive = next(_directives(text, position, active), None)
        stretch = text[position : directive.start() if directive else len(text)]
        line += stretch.count(b"\n")
        kept.append(stretch if active else b"\n" * stretch.count(b"\n"))
        if not active and b"struct" in stretch and _STRUCT.search(NOT_CODE.sub(b"", stretch)):
            result.hiding_conditions.add(next(branch.condition for branch in branches if not branch.active))
        if directive is None:
            break
        position = directive.end()
        rest = directive[2].decode().split("//")[0].strip()
        result.branch_lines.append(line)
        result.symbols.update(_TOKEN.findall(rest))
        if problem := _obey(directive[1].decode(), rest, branches, symbols):
            result.warnings.append((line, problem))
    if branches:
        result.warnings.append((0, f"#if {branches[-1].condition} has no #endif"))
    result.text = b"".join(kept)
    return result


def _directives(text: bytes, position: int, active: bool) -> Iterator[re.Match[bytes]]:
    """Those that start a line. In live code, a line inside a comment or a string is not one."""
    for directive in _DIRECTIVE.finditer(text, position):
        start = directive.start()
        if start < position or text[text.rfind(b"\n", 0, start) + 1 : start].strip():
            continue
        if active and any(text.find(opening, position, start) >= 0 for opening in (b"/*", b'@"', b'@$"', b'"""')):
            covering = next(match for match in NOT_CODE.finditer(text, position) if match.end() > start)
            position = covering.end()
            if covering.start() < start:
                continue
        yield directive


def _obey(word: str, rest: str, branches: list[_Branch], symbols: set[str]) -> str:
    """Carries out one directive, and returns what was wrong with it, if anything."""
    active = not branches or branches[-1].active
    if word == "if":
        branches.append(_Branch(rest, active=False, settled=not active))
    elif word in ("elif", "else", "endif") and not branches:
        return f"#{word} has no #if"
    if word in ("if", "elif", "else"):
        branch = branches[-1]
        branch.condition = _negated(branch.condition) if word == "else" else rest
        branch.active = False
        try:
            branch.active = not branch.settled and (word == "else" or holds(rest, symbols))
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


def _negated(condition: str) -> str:
    return condition[1:] if re.fullmatch(r"!\w+", condition) else f"!({condition})"


def holds(condition: str, symbols: set[str]) -> bool:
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
