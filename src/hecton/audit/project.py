"""One audit: read the files, lay out the structs, apply the rules."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from hecton.audit.baseline import Baseline, accepted_by
from hecton.audit.causes import Breach, gather
from hecton.audit.editor_sizes import EditorSizes
from hecton.audit.layout import Layouts, Slot, is_struct
from hecton.audit.library import Library
from hecton.audit.loading import NAMES, SHADER, SOURCE, Loader
from hecton.audit.padding import LAWFUL_NAME, looks_like_padding
from hecton.audit.report import CORRECTABLE, AuditReport, FieldReport, StructReport
from hecton.audit.roles import Roles
from hecton.audit.rules import Judged, breaches
from hecton.audit.sources import Sources
from hecton.audit.symbols import Symbol, Symbols, Type
from hecton.audit.syntax import SourceFile
from hecton.audit.twins import Difference, Twins, stride_faults
from hecton.files import Progress, silent

_CHECKS = "ENABLE_UNITY_COLLECTIONS_CHECKS"


@dataclass(frozen=True)
class Options:
    """What to read, and how to judge it."""

    paths: Sequence[Path]
    defines: Sequence[str] = ()
    exclude: Sequence[str] = ()
    packages: Sequence[Path] = ()
    all_structs: bool = False
    ignore: Collection[str] = ()
    saved_names: Collection[str] = ()  # full names, from a layouts file
    saved_patterns: Sequence[str] = ()
    jobs: int | None = 1


class Project:
    """The parsed source of a project. `edited` gives texts to read in place of what is on disk."""

    def __init__(self, options: Options, progress: Progress = silent, edited: Mapping[str, str] | None = None) -> None:
        self.options = options
        self.files = files = Sources(options.paths, options.defines, options.exclude, options.packages)
        self._loader = loader = Loader(options.paths, options.jobs, edited or {})
        progress(f"reading C# files ({len(files.judged):,})")
        loader.fetch((SOURCE, files.judged), (NAMES, files.lending), (SHADER, files.shaders))
        read = loader.load(SOURCE, files.judged)
        self.sources = {file.path: (file, each or SourceFile()) for file, each in zip(files.judged, read, strict=True)}
        progress("laying out structs")
        library = Library(files.lending, loader)
        sources = list(self.sources.values())
        self._layouts = Layouts(Symbols(sources, library, editor=False, checks=_CHECKS in options.defines))
        self.editor_sizes = EditorSizes(self._layouts, lambda: Symbols(sources, library, editor=True, checks=True))
        self._roles = Roles(self._layouts, self.sources)
        shaders = zip(files.shaders, loader.load(SHADER, files.shaders), strict=True)
        self._twins = Twins({file.path: each for file, each in shaders if each}, self._layouts, self._roles)
        self._roles.settle()
        self._padding_uses: dict[str, bool] = {}
        for _, source in self.sources.values():
            self._padding_uses |= {
                name: self._padding_uses.get(name) or read for name, read in source.padding_uses.items()
            }

    @cached_property
    def judged(self) -> dict[Type, Judged]:
        """The structs to which the rules apply."""
        saved = {each.symbol: "it is saved" for each in self._roles.of if each.symbol and self._is_saved(each)}
        self._roles.spread(saved)
        judged = {}
        for struct, standing in self._roles.of.items():
            layout, symbol = self._layouts.of(struct), struct.symbol
            if symbol and (standing.roles or self.options.all_structs or layout.shape.defect):
                each = Judged(struct, symbol, layout, standing, self._roles.dictated.get(symbol, ""), symbol in saved)
                for slot in layout.slots:
                    self._note_padding(each, slot)
                judged[struct] = each
        return judged

    def _is_saved(self, struct: Type) -> bool:
        names, patterns = self.options.saved_names, self.options.saved_patterns
        matches = (fnmatchcase(name, each) for each in patterns for name in (struct.name, struct.full_name))
        return bool(names and struct.full_name in names) or any(matches)

    def _note_padding(self, judged: Judged, slot: Slot) -> None:
        member = slot.member
        if not looks_like_padding(member.name):
            return
        # A plain `Padding` that is not an integer is a margin in someone's layout code.
        if member.name in ("Padding", "m_Padding") and slot.shape.scalar != "int":
            return
        alone = len(judged.symbol.parts) == 1 and member.private and slot.part.scope.path in self.sources
        uses = self.sources[slot.part.scope.path][1].padding_uses if alone else self._padding_uses
        if not uses.get(member.name) or LAWFUL_NAME.fullmatch(member.name):
            judged.padding.add(member.name)
            if alone and member.name not in uses and not (member.attributes or member.initial):
                judged.spare.add(member.name)

    @cached_property
    def breaches(self) -> list[Breach]:
        """Those that are neither turned off nor suppressed by a comment."""
        return [each for each in self._every_breach if not self._is_suppressed(each)]

    @cached_property
    def _every_breach(self) -> list[Breach]:
        found = [*self._gpu_breaches(), *self._body_breaches()]
        for judged in self.judged.values():
            # What never reaches a player can still crash the Editor, but costs the game nothing.
            whole = judged.standing.ships or self.options.all_structs
            found += (each for each in breaches(judged) if whole or each.level == "error")
        found = [each for each in found if each.rule not in self.options.ignore]
        return sorted(found, key=lambda each: (each.file, each.line))

    def _gpu_breaches(self) -> Iterator[Breach]:
        for struct, message in stride_faults(self._layouts, self._roles):
            yield self.judged[struct].breach("gpu-mismatch", "error", "gpu", message)
        for struct, twins in self._twins.of.items():
            judged = self.judged[struct]
            labels: dict[Difference, list[str]] = {}
            for label, twin in twins.items():
                if difference := self._twins.difference(struct, twin):
                    labels.setdefault(difference, []).append(label)
            for (message, name), where in labels.items():
                slot = next((each for each in judged.layout.slots if each.member.name == name), None)
                yield judged.breach("gpu-mismatch", "error", "gpu", f"{message} in {' and '.join(where)}", slot)

    def _body_breaches(self) -> Iterator[Breach]:
        suspects = [(path, each) for path, (_, source) in self.sources.items() for each in source.suspects]
        evidence = set().union(*(source.evidence for _, source in self.sources.values() if suspects))
        evidence |= {f"shares {each.first.name}" for each in self._layouts.symbols.judged if len(each.parts) > 1}
        for index, (path, each) in enumerate(suspects):
            if evidence.isdisjoint(each.cleared_by):
                # A field is one leak, wherever it is allocated.
                cause = (path, each.subject) if each.rule == "undisposed-collection" and each.cleared_by else index
                places = [(path, each.line, each.line)]
                yield Breach(each.rule, "error", path, each.line, each.subject, each.message, places, cause, index)

    def _is_suppressed(self, breach: Breach) -> bool:
        for path, first, last in breach.places:
            marks = self.sources[path][1].marks if path in self.sources else None
            if marks and any({"*", breach.rule} & set(marks.get(line, ())) for line in (0, *range(first, last + 1))):
                return True
        return False

    def new_breaches(self, baseline: Baseline) -> list[Breach]:
        accepted = accepted_by(baseline, self.breaches)
        return [each for each in self.breaches if each.identity not in accepted]

    def report(self, baseline: Baseline) -> AuditReport:
        new = self.new_breaches(baseline)
        structs = {struct: self._describe(struct) for struct in self.judged}
        findings = []
        for struct, found in sorted(gather(new), key=lambda entry: entry[1].rank):
            findings.append(found)
            if struct is not None:
                structs[struct].findings.append(found)
        for struct in {each.struct for each in new if each.struct and each.rule in CORRECTABLE}:
            judged, described = self.judged[struct], structs[struct]
            if judged.correction and not judged.why_no_advice():
                described.corrected = judged.correction.source(judged.layout.slots[0].part)
                described.bytes_saved = judged.correction.bytes_saved if described.corrected else None
        self._loader.save()
        sources = [source for _, source in self.sources.values()]
        return AuditReport(
            files=len(sources),
            lines=sum(source.lines for source in sources),
            structs=sorted(structs.values(), key=lambda each: (each.file, each.line, each.name)),
            findings=findings,
            warnings=list(self._warnings()),
            skipped_conditions=sorted(
                self.files.unmet_constraints.union(*(each.hiding_conditions for each in sources))
            ),
            suppressed=_findings_among(self._every_breach, self.breaches),
            baselined=_findings_among(self.breaches, new),
            unparsed=[path for path, (_, source) in self.sources.items() if source.unparsed or not source.lines],
        )

    def _warnings(self) -> Iterator[str]:
        yield from (*self.files.warnings, *self._loader.warnings, *self._twins.warnings)
        for path, (_, source) in self.sources.items():
            yield from (f"{path}:{line}: {text}" if line else f"{path}: {text}" for line, text in source.warnings)

    def name_of(self, symbol: Symbol) -> str:
        """In full, and of a generic struct as it is declared."""
        return self._layouts.symbols.own_type(symbol).full_name

    def structs(self) -> list[StructReport]:
        """The layout of every struct, hot or not, with no findings."""
        return [self._describe(struct) for struct in self._roles.of]

    def _describe(self, struct: Type) -> StructReport:
        assert struct.symbol is not None
        layout, standing = self._layouts.of(struct), self._roles.of[struct]
        declaration = layout.slots[0].part if layout.slots else struct.symbol.first
        fields = [
            FieldReport(
                slot.member.name,
                (slot.type.name if slot.type in struct.arguments else slot.member.type)
                + (f"[{slot.size // (slot.shape.alignment or 1)}]" if slot.member.count and slot.size else ""),
                slot.offset,
                slot.shape.size,
                slot.member.line,
                slot.type.name,
            )
            for slot in layout.slots
        ]
        twins = {label: self._twins.why_unchecked(twin) for label, twin in self._twins.of.get(struct, {}).items()}
        return StructReport(
            name=struct.name,
            full_name=struct.full_name,
            file=declaration.scope.path,
            line=declaration.line,
            roles=sorted(standing.roles | ({"authoring"} if standing.roles and not standing.ships else set())),
            size=layout.shape.size,
            alignment=layout.shape.alignment if layout.shape.size else None,
            unknown=layout.shape.unknown or None,
            fields=fields,
            padding=layout.gaps(),
            notes=layout.notes + [f"not checked against {label}: {why}" for label, why in twins.items() if why],
            holds=sorted(
                {
                    each.full_name
                    for slot in layout.slots
                    if (each := slot.type).symbol and is_struct(each) and each.symbol.judged
                }
            ),
            editor_size=self.editor_sizes.of(struct),
            dictated=self._roles.dictated.get(struct.symbol),
            twins=[label for label, why in twins.items() if not why],
        )


def _findings_among(breaches: list[Breach], but_for: list[Breach]) -> int:
    """How many findings the breaches that were left out would make."""
    kept = set(map(id, but_for))
    return len(gather([each for each in breaches if id(each) not in kept]))
