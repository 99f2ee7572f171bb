"""Works out the corrections that cannot change what a program does, without writing anything."""

from __future__ import annotations

import difflib
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from hecton.audit.baseline import Baseline
from hecton.audit.correction import in_place, rearranged
from hecton.audit.exposure import Exposure
from hecton.audit.layout import Slot
from hecton.audit.padding import LAWFUL_NAME, free_names
from hecton.audit.project import Project
from hecton.audit.reading import FILE_LIMIT, read_file
from hecton.audit.report import CORRECTABLE, Change
from hecton.audit.rewriting import CannotRewriteError, Document, Edit, StructText
from hecton.audit.roles import FILE_RECORD
from hecton.audit.rules import Judged
from hecton.audit.symbols import Type
from hecton.files import Decoded, InputError, Progress, read_bytes

_MOST_ROUNDS = 16
_GROWING = {"size-multiple-of-8"}  # alone, it is met only by a larger struct, which is for a person to choose
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass
class Plan:
    after: Project  # as it would be
    originals: dict[str, Decoded] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)  # of the files that change
    structs: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # that change, by file
    not_fixed: dict[str, str] = field(default_factory=dict)

    def changes(self) -> list[Change]:
        return [Change(path, list(dict.fromkeys(self.structs[path])), self._diff(path)) for path in sorted(self.texts)]

    def _diff(self, path: str) -> str:
        original = self.originals[path]
        texts = [original.text, self.texts[path]]
        if b"\0" not in original.encode("\n"):  # a patch must hold the file's own bytes, where it can
            texts = [original.encode(text).decode(errors="surrogateescape") for text in texts]
        before, after = map(_LINE.findall, texts)
        lines = difflib.unified_diff(before, after, f"a/{path.lstrip('/')}", f"b/{path.lstrip('/')}")
        return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)

    def contents(self) -> dict[Path, bytes]:
        """The bytes to write."""
        for path in self.texts:
            if read_bytes(Path(path), FILE_LIMIT) != self.originals[path].encode(self.originals[path].text):
                raise InputError(f"{path}: changed while it was being audited, so nothing was fixed; run again")
        return {Path(path): self.originals[path].encode(text) for path, text in self.texts.items()}


def plan_fixes(project: Project, baseline: Baseline, progress: Progress) -> Plan:
    """Goes in rounds, each on the last one's text, since the struct around a corrected one has a new layout."""
    progress("looking for code that depends on a layout")
    plan = Plan(project)
    exposure_of = cache(partial(_exposure, plan))
    for _ in range(_MOST_ROUNDS):
        edited = _Round(plan, exposure_of).run(baseline)
        if not edited:
            break
        plan.texts |= edited
        plan.after = Project(project.options, progress, plan.texts)
        if broken := next((path for path in edited if plan.after.sources[path][1].unparsed), None):
            raise InputError(
                f"{broken}: would not parse once corrected, so nothing was fixed; leave it out with --exclude"
            )
    return plan


def _exposure(plan: Plan, paths: tuple[str, ...]) -> Exposure | str:
    """Or else the name of a file that could not be read."""
    for path in paths:
        try:
            plan.originals[path] = read_file(Path(path))
        except InputError:
            if Path(path).is_file():
                return path
    return Exposure({path: plan.originals[path].text for path in paths if path in plan.originals})


class _Round:
    def __init__(self, plan: Plan, exposure_of: Callable[[tuple[str, ...]], Exposure | str]) -> None:
        self._plan, self._exposure_of = plan, exposure_of
        self._documents: dict[str, Document] = {}

    def run(self, baseline: Baseline) -> dict[str, str]:
        project, self._plan.not_fixed = self._plan.after, {}
        broken: dict[Type, set[str]] = defaultdict(set)
        for breach in project.new_breaches(baseline):
            if breach.struct and breach.rule in CORRECTABLE:
                broken[breach.struct].add(breach.rule)
        edits: dict[str, list[Edit]] = defaultdict(list)
        waiting: set[Type] = set()  # change in this round, or hold a struct that does
        for judged in sorted(project.judged.values(), key=lambda each: each.layout.shape.depth):
            if any(slot.type in waiting for slot in judged.layout.slots):
                waiting.add(judged.struct)
            elif broken.get(judged.struct, _GROWING) != _GROWING:
                path = judged.layout.slots[0].part.scope.path
                try:
                    edits[path] += self._edits(judged, broken[judged.struct], path)
                except CannotRewriteError as error:
                    self._plan.not_fixed[project.name_of(judged.symbol)] = str(error)
                else:
                    waiting.add(judged.struct)
                    self._plan.structs[path].append(judged.struct.name)
        return {path: self._documents[path].edited(each) for path, each in edits.items() if each}

    def _edits(self, judged: Judged, rules: set[str], path: str) -> list[Edit]:
        if reason := judged.dictated or judged.why_no_advice() or self._why_not(judged, path):
            raise CannotRewriteError(reason)
        exposure = self._exposure_of(self._plan.after.files.code_around(path))
        if isinstance(exposure, str):
            raise CannotRewriteError(f"{exposure} could not be read, and may use it")
        in_world = not judged.standing.roles.isdisjoint(("component", "embedded"))
        verdict = exposure.verdict(judged.symbol.first.name, in_world)
        if verdict.exposed:
            raise CannotRewriteError(verdict.exposed)
        if path not in self._documents:
            text = self._plan.texts.get(path) or self._plan.originals[path].text
            self._documents[path] = Document(text, self._plan.after.sources[path][0].assembly.defines)
        written = self._documents[path].struct(judged.layout.slots[0].part)
        misnamed = [name for name in _names(judged) if name in judged.spare and not LAWFUL_NAME.fullmatch(name)]
        if misnamed and "padding-name" in rules:
            return written.renamed(dict(zip(misnamed, free_names(_names(judged)), strict=False)))
        return _arrangement(judged, rules - {"padding-name"}, written, verdict.assigned_by_field)

    def _why_not(self, judged: Judged, path: str) -> str:
        if self._plan.after.sources[path][1].unparsed:
            return "its file cannot be parsed"
        if "partial" in judged.symbol.first.modifiers:
            return "it is partial, and another part may have fields or constructors"
        if FILE_RECORD.search(judged.symbol.first.name):
            return "its name says that it is a file record"
        if any(slot.member.initial for slot in judged.layout.slots):
            return "its fields have initialisers, which run in order"
        return ""


def _names(judged: Judged) -> list[str]:
    return [slot.member.name for slot in judged.layout.slots]


def _arrangement(judged: Judged, rules: set[str], written: StructText, no_new_fields: str) -> list[Edit]:
    layout = judged.layout
    if not rules:
        raise CannotRewriteError("other code may use its padding by name")
    may_pad = not no_new_fields and not rules.isdisjoint({"implicit-padding", "size-multiple-of-8"})
    spare = written.removable(judged.spare) if may_pad else set()
    if "field-order" in rules or not judged.out_of_order:
        correction = rearranged(layout, judged.padding, spare, judged.size_multiple if may_pad else 1)
    else:
        correction = in_place(layout, spare)  # someone has accepted its order
    fields = [each for _, each in correction.fields("readonly" in layout.slots[0].part.modifiers)]
    kept = [each for each in fields if isinstance(each, Slot)]
    moves = kept != [slot for slot in layout.slots if slot.member.name not in spare]
    if not (moves or (may_pad and (layout.gaps() or correction.bytes_saved))):
        raise CannotRewriteError(no_new_fields or "only a larger struct would do")
    if any(isinstance(each, str) and " fixed " in each for each in fields):
        raise CannotRewriteError("its padding would need unsafe code")
    fields = fields if may_pad else list(kept)
    edits = written.arranged([each if isinstance(each, str) else each.member.name for each in fields])
    return edits + (written.chained_constructors() if len(fields) > len(kept) else [])
