"""An audit as text for a terminal: findings in the compiler's `file:line:` form, with padding maps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from hecton.audit.report import EVIDENCE, RULES, AuditReport, Finding, StructReport

_WIDEST_BAR = 32
_BRIEF_REPORT = 20  # structs; up to this many, clean ones get a map too


def format_report(report: AuditReport, maps: bool = False) -> str:
    """With `maps`, every judged struct is drawn, however many there are."""
    maps = maps or len(report.structs) <= _BRIEF_REPORT
    blocks = ["\n".join(_struct(struct)) for struct in report.structs if struct.findings or maps]
    shown = {found for struct in report.structs for found in struct.findings}
    blocks += ["\n".join(_finding(found)) for found in report.findings if found not in shown]
    return "\n\n".join([*blocks, "\n".join(_summary(report, maps))])


def _struct(struct: StructReport) -> Iterator[str]:
    size = "size unknown" if struct.size is None else f"{_count(struct.size, 'byte')}, aligned to {struct.alignment}"
    roles = f"  [{', '.join(struct.roles)}]" if struct.roles else ""
    yield f"{struct.full_name}  {size}{roles}  {struct.file}:{struct.line}"
    yield from (f"  note: {note}" for note in (struct.unknown, *struct.notes) if note)
    if struct.size is not None and struct.fields:
        yield from _padding_map(struct)
    for found in struct.findings:
        yield from _finding(found)
    if struct.corrected and struct.size is not None and (saved := struct.bytes_saved) is not None:
        change = f"{_count(saved, 'byte')} saved" if saved >= 0 else f"{_count(-saved, 'byte')} added"
        yield f"  corrected ({struct.size - saved} bytes, {change}):"
        yield indent(struct.corrected, "    ")


def _padding_map(struct: StructReport) -> Iterator[str]:
    rows = [(each.offset or 0, each.size or 0, "#", f"{each.type} {each.name}") for each in struct.fields]
    rows += [(offset, size, ".", "(padding)") for offset, size in struct.padding]
    total = struct.size or 1
    width = min(total, _WIDEST_BAR)
    yield "  offset  size"
    for offset, size, mark, label in sorted(rows, key=lambda row: row[0]):
        start = min(offset * width // total, width - 1)
        bar = " " * start + mark * max(1, (offset + size) * width // total - start)
        yield f"  {offset:>6} {size:>5}  |{bar:<{width}}|  {label}"


def _finding(found: Finding) -> Iterator[str]:
    yield f"{found.file}:{found.line}: {found.rule}{' (heuristic)' * found.heuristic}: {found.message}"
    yield f"  why: {RULES[found.rule].reason}"
    yield f"  fix: {found.fix}"


def _summary(report: AuditReport, maps: bool) -> Iterator[str]:
    by_rule = Counter(found.rule for found in report.findings)
    yield from (f"{count:>6}  {rule}" for rule, count in by_rule.most_common())
    if unknown := sum(struct.size is None for struct in report.structs):
        yield f"{_count(unknown, 'struct')} of unknown size{'' if maps else '; --maps gives the reasons'}."
    if conditions := report.skipped_conditions:
        listed = "; ".join(conditions[:5]) + ("; ..." if len(conditions) > 5 else "")
        yield f"Structs under these #if conditions were not read (see --define): {listed}"
    aside = [f", {n:,} {what}" for n, what in ((report.suppressed, "suppressed"), (report.baselined, "baselined")) if n]
    yield (
        f"{EVIDENCE}: {_count(len(report.findings), 'finding')}{''.join(aside)}; "
        f"{_count(len(report.structs), 'struct')} judged in {_count(report.files, 'file')}."
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
