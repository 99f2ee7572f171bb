"""One audit: read the files, lay out the structs, apply the rules."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from hecton.audit.correction import correct
from hecton.audit.files import find_sources, read_sources
from hecton.audit.layout import Layout, Layouts, is_struct
from hecton.audit.report import AuditReport, FieldReport, Finding, StructReport, finding
from hecton.audit.roles import assign_roles
from hecton.audit.rules import LAYOUT_RULES, breaches
from hecton.audit.symbols import Symbols, Type
from hecton.audit.syntax import SourceFile
from hecton.files import Progress, silent


class Project:
    """The parsed source of a project."""

    def __init__(
        self,
        paths: Sequence[Path],
        defines: Sequence[str] = (),
        exclude: Sequence[str] = (),
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> None:
        self._warnings: list[str] = []
        self._reported_fields: set[tuple[str, str, int, str]] = set()
        files = find_sources(paths, exclude, self._warnings)
        progress(f"reading C# files ({len(files):,})")
        self._sources: Mapping[str, SourceFile] = {each.path: each for each in read_sources(files, defines, jobs)}
        symbols = Symbols(list(self._sources.values()))
        self._layouts = Layouts(symbols)
        self._roles = assign_roles(symbols, self._layouts, self._sources)

    def structs(self) -> list[StructReport]:
        """The layout of every struct, hot or not, with no findings."""
        return [self._describe(struct, self._layouts.of(struct)) for struct in self._roles]

    def judge(self, all_structs: bool = False, ignore: Iterable[str] = ()) -> AuditReport:
        sources = self._sources.values()
        report = AuditReport(
            files=len(sources),
            lines=sum(source.lines for source in sources),
            structs=[],
            findings=[],
            warnings=[*self._warnings, *(warning for source in sources for warning in source.warnings)],
            skipped_conditions=sorted({each for source in sources for each in source.hiding_conditions}),
        )
        ignored = set(ignore)
        self._reported_fields.clear()
        for struct, roles in self._roles.items():
            layout = self._layouts.of(struct)
            if roles or all_structs or layout.shape.defect:
                report.structs.append(self._judge_struct(struct, layout, ignored, report))
        evidence = set().union(*(source.evidence for source in sources))
        for source in sources:
            for rule, line, subject, message, cleared_by in source.suspects:
                if rule not in ignored and evidence.isdisjoint(cleared_by):
                    self._admit(finding(rule, source.path, line, subject, message), [(source.path, line, line)], report)
        report.structs.sort(key=lambda each: (each.file, each.line, each.name))
        report.findings.sort(key=lambda each: (each.file, each.line, each.rule, each.subject))
        return report

    def _judge_struct(self, struct: Type, layout: Layout, ignored: set[str], report: AuditReport) -> StructReport:
        assert struct.symbol is not None
        described = self._describe(struct, layout)
        correction = correct(layout, self._roles[struct])
        headers = [(part.scope.path, part.first_line, part.line) for part in struct.symbol.parts]
        for rule, message, slot, fix in breaches(layout, self._roles[struct], correction):
            if rule in ignored:
                continue
            file, line, subject, places = described.file, described.line, described.full_name, headers
            if slot is not None:
                file, line = slot.part.scope.path, slot.member.line
                # A generic struct's own bool is one mistake, however many ways the struct is used.
                if rule not in LAYOUT_RULES and slot.type not in struct.arguments:
                    if (key := (rule, file, line, f"{struct.key}.{slot.member.name}")) in self._reported_fields:
                        continue
                    self._reported_fields.add(key)
                subject += "" if rule == "field-order" else f".{slot.member.name}"
                places = [*headers, (file, slot.member.first_line, line)]
            found = finding(rule, file, line, subject, f"{struct.name}: {message}", fix)
            if self._admit(found, places, report):
                described.findings.append(found)
        if correction and any(each.rule in LAYOUT_RULES for each in described.findings):
            declaration = layout.slots[0].part
            parameters = declaration.scope.parameters
            name = f"{declaration.name}<{', '.join(parameters)}>" if parameters else declaration.name
            described.corrected, described.bytes_saved = correction.source(declaration, name), correction.bytes_saved
        return described

    def _admit(self, found: Finding, places: list[tuple[str, int, int]], report: AuditReport) -> bool:
        """Adds the finding, unless a comment on one of these runs of lines, or on the file, suppresses it."""
        for path, first, last in places:
            marks = self._sources[path].marks
            if marks and any({"*", found.rule} & set(marks.get(line, ())) for line in (0, *range(first, last + 1))):
                report.suppressed += 1
                return False
        report.findings.append(found)
        return True

    def _describe(self, struct: Type, layout: Layout) -> StructReport:
        assert struct.symbol is not None
        declaration = layout.slots[0].part if layout.slots else struct.symbol.first
        fields = [
            FieldReport(
                slot.member.name,
                (slot.type.name if slot.type in struct.arguments else slot.member.type.text)
                + (f"[{slot.size // (slot.shape.alignment or 1)}]" if slot.member.count and slot.size else ""),
                slot.offset,
                slot.shape.size,
                slot.member.line,
                slot.type.name,
            )
            for slot in layout.slots
        ]
        return StructReport(
            name=struct.name,
            full_name=_full_name(struct),
            file=declaration.scope.path,
            line=declaration.line,
            roles=sorted(self._roles[struct]),
            size=layout.shape.size,
            alignment=layout.shape.alignment,
            unknown=layout.shape.unknown or None,
            fields=fields,
            padding=layout.gaps(),
            notes=layout.notes,
            holds=sorted({_full_name(slot.type) for slot in layout.slots if is_struct(slot.type)}),
        )


def _full_name(struct: Type) -> str:
    names = (argument.name for argument in struct.arguments)
    return re.sub(r"`(\d+)", lambda arity: f"<{', '.join(islice(names, int(arity[1])))}>", struct.key)
