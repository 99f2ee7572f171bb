"""Gathers breaches of single rules into findings, one for each thing that a programmer would change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hecton.audit.report import LEVELS, RULES, Finding
from hecton.audit.symbols import Type

_NAMED_FIRST = ("gpu-mismatch", "pack-1", "misaligned-field", "bool-field", "field-order", "implicit-padding")
_MOST_LISTED = 6


@dataclass(slots=True)
class Breach:
    """One rule, broken in one place. Suppressions and baselines work on these."""

    rule: str
    level: str
    file: str
    line: int
    subject: str
    message: str
    places: list[tuple[str, int, int]]  # runs of lines on which a comment can suppress it
    cause: object  # equal for the breaches that one change would end
    identity: object  # equal for the same breach in each use of a generic struct
    struct: Type | None = None
    inside: Type | None = None  # the struct that brings the fault with it, and is the place to mend it
    fix: str = ""
    bytes_wasted: int = 0
    entities_per_chunk: tuple[int, int] | None = None


def gather(breaches: Sequence[Breach]) -> list[tuple[Type | None, Finding]]:
    """Each finding with the struct that shows it best: of a generic struct, the use that does the most harm."""
    by_cause: dict[object, list[Breach]] = defaultdict(list)
    at_fault = {(each.struct, each.rule) for each in breaches if each.struct}
    for breach in breaches:
        if (breach.inside, breach.rule) not in at_fault:
            by_cause[breach.cause].append(breach)
    return [_finding(sorted(group, key=_gravity)) for group in by_cause.values()]


def _gravity(breach: Breach) -> tuple[int, int, int, bool]:
    precedence = _NAMED_FIRST.index(breach.rule) if breach.rule in _NAMED_FIRST else len(_NAMED_FIRST)
    return LEVELS.index(breach.level), -breach.bytes_wasted, precedence, bool(breach.struct and breach.struct.open)


def _finding(group: list[Breach]) -> tuple[Type | None, Finding]:
    first = group[0]
    distinct: dict[object, Breach] = {}
    for breach in sorted(group, key=lambda each: each.struct is not first.struct):
        distinct.setdefault(breach.identity, breach)
    said = [
        each.message if each.struct is first.struct or not each.struct else f"in {each.struct.name}, {each.message}"
        for each in distinct.values()
    ]
    said = list(dict.fromkeys(said))
    if len(said) > _MOST_LISTED:
        said[_MOST_LISTED - 1 :] = [f"and {len(said) - _MOST_LISTED + 1} more"]
    message = "; ".join(said)
    if first.struct is not None:
        uses = len({each.struct for each in group if each.struct and not each.struct.open} - {first.struct})
        message = f"{first.struct.name}{f' and {uses} more of its uses' if uses else ''}: {message}"
    also = tuple(dict.fromkeys(each.rule for each in group if each.rule != first.rule))
    fix = first.fix or RULES[first.rule].fix
    figures = first.bytes_wasted, first.entities_per_chunk
    return first.struct, Finding(
        first.rule, first.file, first.line, first.subject, message, fix, first.level, also, *figures
    )
