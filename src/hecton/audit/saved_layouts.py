"""Records the layouts of structs that are saved to disk, and notices when one changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import zip_longest
from pathlib import Path
from typing import Any

from hecton.audit.report import RULES, AuditReport, Finding, StructReport
from hecton.audit.stored import read_stored, stored_text
from hecton.files import InputError, nearest

_KIND = "hecton-audit-layouts"
_FLAG = "--update-layouts"

Recorded = dict[str, dict[str, Any]]
"""Each struct's size and fields, by its full name."""


def record_layouts(
    before: Recorded, structs: list[StructReport], report: AuditReport, patterns: Sequence[str]
) -> Recorded:
    """Of the structs that `patterns` name and those recorded `before`; with neither, of the judged ones."""
    names = set(before)
    for pattern in patterns:
        matches = [each for each in structs if fnmatchcase(each.name, pattern) or fnmatchcase(each.full_name, pattern)]
        if not matches:
            hint = nearest(pattern, (each.name for each in structs))
            raise InputError(f"no struct is named '{pattern}'; {hint[:200]}")
        if unknown := next((each for each in matches if each.size is None), None):
            raise InputError(f"the layout of {unknown.full_name} cannot be recorded: {unknown.unknown}")
        names.update(each.full_name for each in matches)
    names = names or {each.full_name for each in report.structs if each.size is not None}
    by_name = {each.full_name: each for each in structs}
    pending = list(names & by_name.keys())
    while pending:  # a change inside a nested struct changes the saved bytes too
        for held in by_name[pending.pop()].holds:
            if held in by_name and held not in names:
                names.add(held)
                pending.append(held)
    return {name: _record(by_name[name]) for name in sorted(names & by_name.keys())}


def layouts_text(recorded: Recorded) -> str:
    return stored_text(_KIND, {"structs": recorded})


def check_layouts(path: Path, layouts: Recorded, structs: list[StructReport], report: AuditReport) -> None:
    """Adds a `layout-changed` finding for each recorded struct that differs or is gone."""
    by_name = defaultdict(list)
    for struct in structs:
        by_name[struct.full_name].append(struct)
    judged = {(each.full_name, each.file): each for each in report.structs}
    for name, recorded in layouts.items():
        if not by_name[name]:
            message = f"{name} is recorded here, and is no longer in the source"
            report.findings.append(_changed(path.as_posix(), 1, name, message))
        elif all(_difference(recorded, each) for each in by_name[name]):
            struct = by_name[name][0]
            message = f"{struct.name}: {_difference(recorded, struct)}"
            report.findings.append(_changed(struct.file, struct.line, name, message))
            if (name, struct.file) not in judged:
                report.structs.append(struct)
            judged.get((name, struct.file), struct).findings.append(report.findings[-1])
    report.findings.sort(key=lambda found: found.rank)


def _changed(file: str, line: int, name: str, message: str) -> Finding:
    return Finding("layout-changed", file, line, name, message, RULES["layout-changed"].fix)


def read_layouts(path: Path, updating: bool) -> Recorded:
    structs = read_stored(path, _KIND, _FLAG, {"structs": {}} if updating else None).get("structs")
    if not isinstance(structs, dict) or not all(
        isinstance(each, dict) and "size" in each and isinstance(each.get("fields"), list) for each in structs.values()
    ):
        raise InputError(f"{path}: each of its structs needs a size and a list of fields; restore the file")
    return structs


def _record(struct: StructReport) -> dict[str, Any]:
    ordered = sorted(struct.fields, key=lambda each: (each.offset or 0, each.name))
    fields = [f"{each.resolved_type} {each.name} at {each.offset} ({each.size} bytes)" for each in ordered]
    return {"size": struct.size, "fields": fields}


def _difference(recorded: dict[str, Any], struct: StructReport) -> str:
    if struct.size is None and recorded["size"] is not None:
        return f"the layout is no longer known ({struct.unknown})"
    changes = [f"the size was {recorded['size']} and is {struct.size}"] if recorded["size"] != struct.size else []
    for was, now in zip_longest(recorded["fields"], _record(struct)["fields"]):
        if was != now:
            changes.append(
                f"`{was}` is now `{now}`" if was and now else f"`{was}` is gone" if was else f"`{now}` is new"
            )
            break
    return "; ".join(changes)
