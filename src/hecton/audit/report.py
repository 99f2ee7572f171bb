"""The rules, and what an audit returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hecton.files import InputError, nearest

EVIDENCE = "STATIC_SOURCE_REVIEWED"
"""The data law's label for a claim that rests on reading source, with no build or profiler behind it."""

LEVELS = ("error", "waste", "law")
"""From the gravest: can crash or corrupt; wastes memory; only departs from the data law."""


def level_named(name: str) -> str:
    if name.lower() not in LEVELS:
        raise InputError(f"unknown level '{name}'; {nearest(name, LEVELS)}")
    return name.lower()


class Rule(NamedTuple):
    reason: str
    fix: str
    heuristic: bool = False


RULES = {
    "managed-reference": Rule(
        "Burst, native collections and GPU buffers cannot hold a managed reference.",
        "Store an index, an id, an Entity or a FixedString, and keep the object with its owner.",
    ),
    "bool-field": Rule(
        "A bool is 1 byte in memory and 4 when marshalled or read by a shader.",
        "Use a bit of a byte or uint flags field.",
    ),
    "pack-1": Rule(
        "Pack = 1 causes misaligned reads on ARM64.",
        "Remove Pack, or mark a file record `// hecton: cold` and copy it into an aligned struct.",
    ),
    "size-multiple-of-8": Rule(
        "A hot struct's size is a multiple of 8 bytes.",
        "End it with _pad0, _pad1, ..., unless code or data elsewhere relies on its size.",
    ),
    "field-order": Rule(
        "The widest fields come first, so that no bytes are lost between fields.",
        "Order the fields from the widest alignment to the narrowest.",
    ),
    "implicit-padding": Rule(
        "Unnamed bytes hold garbage, which reaches hashes, saves and uploads.",
        "Close the gaps by reordering, and name what is left _pad0, _pad1, ...",
    ),
    "padding-name": Rule("Padding fields are named _pad0, _pad1, ...", "Rename the field."),
    "misaligned-field": Rule(
        "A misaligned read is slow, or faults, on ARM64.", "Move the field to a multiple of its alignment."
    ),
    "gpu-stride": Rule(
        "Shaders read structured buffers in 16-byte lanes.",
        "In C# and in the shader together, start each float4 on a multiple of 16 bytes, and pad the struct to one.",
    ),
    "gpu-mismatch": Rule(
        "The shader reads other bytes than C# wrote.",
        "Give both sides the same fields in the same order, and take the stride from the struct's size.",
    ),
    "cyclic-type": Rule("A struct that holds itself has no size.", "Store an index or a pointer."),
    "type-too-deep": Rule("A type nested this deeply cannot be laid out.", "Flatten the type."),
    "layout-changed": Rule(
        "Data saved with the old layout would be misread.",
        "Restore the layout, or write a migration and record the new one with --update-layouts.",
    ),
    "lock-not-released": Rule(
        "A leaked write lock blocks every later writer.",
        "Release it in `finally` in the same method, or take it with `using`.",
        heuristic=True,
    ),
    "lock-across-await": Rule(
        "A lock held over `await` or `yield` outlives its phase and its frame.",
        "Release the lock first, and take it again afterwards.",
        heuristic=True,
    ),
    "undisposed-collection": Rule(
        "Persistent native memory is never collected.",
        "Dispose it in its owner's OnDestroy or Dispose.",
        heuristic=True,
    ),
    "unbounded-list": Rule(
        "A list that only grows will reallocate, and then exhaust memory.",
        "Clear it each frame, or check its length against a fixed capacity before adding.",
        heuristic=True,
    ),
}

CORRECTABLE = frozenset({"field-order", "implicit-padding", "size-multiple-of-8", "padding-name"})
"""The rules that a corrected struct can put right."""


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing to put right. `subject` names the struct, field or method, and stays the same when lines move."""

    rule: str
    file: str
    line: int
    subject: str
    message: str
    fix: str
    level: str = "error"
    also: tuple[str, ...] = ()  # further rules that the same cause breaks
    bytes_wasted: int = 0  # in each instance
    entities_per_chunk: tuple[int, int] | None = None  # now, and once corrected

    def reaches(self, level: str) -> bool:
        return LEVELS.index(self.level) <= LEVELS.index(level)

    @property
    def correctable(self) -> bool:
        return not CORRECTABLE.isdisjoint((self.rule, *self.also))

    @property
    def rank(self) -> tuple[int, int, str, int, str, str]:
        return LEVELS.index(self.level), -self.bytes_wasted, self.file, self.line, self.rule, self.subject

    @property
    def heuristic(self) -> bool:
        return RULES[self.rule].heuristic

    def to_json(self) -> dict[str, Any]:
        return {**_attributes(self), "reason": RULES[self.rule].reason, "heuristic": self.heuristic}


@dataclass(frozen=True, slots=True)
class FieldReport:
    """A field's place in its struct, in bytes; None where it cannot be known."""

    name: str
    type: str
    offset: int | None
    size: int | None
    line: int
    resolved_type: str  # the same however it is spelt or aliased


@dataclass(slots=True)
class StructReport:
    """A struct's layout, why it was judged, and what was found."""

    name: str
    full_name: str
    file: str
    line: int
    roles: list[str]
    size: int | None
    alignment: int | None
    unknown: str | None
    fields: list[FieldReport]
    padding: list[tuple[int, int]]  # offset and size of each run of unnamed bytes
    notes: list[str]
    holds: list[str]  # full names of the project's structs that lie inside it
    editor_size: int | None = None  # with the Editor's safety checks
    dictated: str | None = None  # why its fields must stay where they are
    twins: list[str] = field(default_factory=list)  # the shader structs that it was checked against
    findings: list[Finding] = field(default_factory=list)
    corrected: str | None = None
    bytes_saved: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            **_attributes(self),
            "fields": [_attributes(each) for each in self.fields],
            "padding": [{"offset": offset, "size": size} for offset, size in self.padding],
            "findings": [each.to_json() for each in self.findings],
        }


@dataclass(frozen=True, slots=True)
class Change:
    """What `--fix` does to one file."""

    file: str
    structs: list[str]
    diff: str


@dataclass(slots=True)
class AuditReport:
    """The judged structs, and every finding that is neither suppressed nor in the baseline, the gravest first."""

    files: int
    lines: int
    structs: list[StructReport]
    findings: list[Finding]
    warnings: list[str]
    skipped_conditions: list[str]
    suppressed: int = 0
    baselined: int = 0
    fail_on: str = "law"
    unparsed: list[str] = field(default_factory=list)  # files with a syntax error
    changes: list[Change] = field(default_factory=list)
    not_fixed: dict[str, str] = field(default_factory=dict)  # why, by struct

    @property
    def passed(self) -> bool:
        return not any(each.reaches(self.fail_on) for each in self.findings)

    def to_json(self) -> dict[str, Any]:
        return {
            "evidence": EVIDENCE,
            "passed": self.passed,
            **_attributes(self),
            "structs": [each.to_json() for each in self.structs],
            "findings": [each.to_json() for each in self.findings],
            "changes": [_attributes(each) for each in self.changes],
        }


def _attributes(record: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}
