"""An audit as text for a terminal: findings in the compiler's `file:line:` form, with padding maps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from hecton.audit.report import EVIDENCE, LEVELS, RULES, AuditReport, Finding, StructReport

_WIDEST_BAR = 32
_BRIEF_REPORT = 20  # structs; up to this many, clean ones get a map too
_MEANINGS = {"error": "can crash or corrupt", "waste": "wastes memory", "law": "only departs from the data law"}


def format_report(report: AuditReport, maps: bool = False, show: str = "waste") -> str:
    """Findings down to the level `show`, the gravest first. With `maps`, every judged struct is drawn."""
    maps = maps or len(report.structs) <= _BRIEF_REPORT
    owners = {found: struct for struct in report.structs for found in struct.findings}
    blocks: dict[int, Iterator[str]] = {}
    for found in report.findings:
        if found.reaches(show):
            owner = owners.get(found)
            blocks.setdefault(id(owner or found), _struct(owner, show) if owner else _finding(found))
    for struct in report.structs if maps else ():
        blocks.setdefault(id(struct), _struct(struct, show))
    return "\n\n".join("\n".join(lines) for lines in (*blocks.values(), _summary(report, maps, show)))


def format_changes(report: AuditReport, applied: bool) -> str:
    """What `--fix` did or would do, and what it leaves to a person."""
    lines = [f"{'fixed' if applied else 'would fix'} {each.file}: {', '.join(each.structs)}" for each in report.changes]
    lines += [f"not fixed: {name}: {reason}" for name, reason in report.not_fixed.items()]
    return "\n".join(lines or ["nothing to fix"])


def cost(found: Finding) -> str:
    if not found.bytes_wasted:
        return ""
    wasted = f"Each one wastes {_count(found.bytes_wasted, 'byte')}"
    if found.entities_per_chunk is None:
        return f"{wasted}."
    now, then = found.entities_per_chunk
    gain = f"and would hold {then}" if then > now else f"in which {now * found.bytes_wasted:,} bytes are lost"
    return f"{wasted}. A chunk holds {now} entities with this and a transform, {gain}."


def _struct(struct: StructReport, show: str) -> Iterator[str]:
    size = "size unknown" if struct.size is None else _count(struct.size, "byte")
    if struct.size is not None:
        editor = f" ({struct.editor_size or 'unknown'} in the Editor)" if struct.editor_size != struct.size else ""
        size += f"{editor}, aligned to {struct.alignment}"
    roles = f"  [{', '.join(struct.roles)}]" if struct.roles else ""
    yield f"{struct.full_name}  {size}{roles}  {struct.file}:{struct.line}"
    pinned = struct.dictated and f"its fields stay where they are, since {struct.dictated}"
    twins = (f"checked against {twin}" for twin in struct.twins)
    yield from (f"  note: {note}" for note in (struct.unknown, pinned, *twins, *struct.notes) if note)
    yield from _padding_map(struct)
    shown = [found for found in struct.findings if found.reaches(show)]
    for found in shown:
        yield from _finding(found)
    if any(found.correctable for found in shown) and struct.corrected and struct.size is not None:
        saved = struct.bytes_saved or 0
        yield f"  corrected ({_count(struct.size - saved, 'byte')}, {_count(saved, 'byte')} saved):"
        yield indent(struct.corrected, "    ")


def _padding_map(struct: StructReport) -> Iterator[str]:
    placed = [each for each in struct.fields if each.offset is not None and each.size is not None]
    rows = [(each.offset or 0, each.size or 0, "#", f"{each.type} {each.name}") for each in placed]
    rows += [(offset, size, ".", "(padding)") for offset, size in struct.padding]
    total = struct.size or max((offset + size for offset, size, _, _ in rows), default=0) or 1
    width = min(total, _WIDEST_BAR)
    if rows:
        yield "  offset  size"
    for offset, size, mark, label in sorted(rows, key=lambda row: row[0]):
        start = min(offset * width // total, width - 1)
        bar = " " * start + mark * max(1, (offset + size) * width // total - start)
        yield f"  {offset:>6} {size:>5}  |{bar:<{width}}|  {label}"


def _finding(found: Finding) -> Iterator[str]:
    rules = ", ".join((found.rule, *found.also)) + " (heuristic)" * found.heuristic
    yield f"{found.file}:{found.line}: {rules}: {found.message}"
    yield f"  {found.level}: {cost(found) or RULES[found.rule].reason}"
    yield f"  fix: {found.fix}"


def _summary(report: AuditReport, maps: bool, show: str) -> Iterator[str]:
    for level in LEVELS:
        if by_rule := Counter(found.rule for found in report.findings if found.level == level):
            hidden = f"; --show {level} lists them" if LEVELS.index(level) > LEVELS.index(show) else ""
            rules = ", ".join(f"{count:,} {rule}" for rule, count in by_rule.most_common())
            yield f"{by_rule.total():>6,}  {level} ({_MEANINGS[level]}): {rules}{hidden}"
    if unknown := sum(struct.size is None for struct in report.structs):
        yield f"{_count(unknown, 'struct')} of unknown size{'' if maps else '; --maps gives the reasons'}."
    if conditions := report.skipped_conditions:
        listed = "; ".join(conditions[:5]) + ("; ..." if len(conditions) > 5 else "")
        yield f"Structs under these conditions were not read (see --define): {listed}"
    aside = [f", {n:,} {what}" for n, what in ((report.suppressed, "suppressed"), (report.baselined, "baselined")) if n]
    verdict = f" {'Passed' if report.passed else 'Failed'} at --fail-on {report.fail_on}." if report.findings else ""
    yield (
        f"{EVIDENCE}: {_count(len(report.findings), 'finding')}{''.join(aside)}; "
        f"{_count(len(report.structs), 'struct')} judged in {_count(report.files, 'file')}.{verdict}"
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
