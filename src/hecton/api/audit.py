"""Check a Unity project's C# against the data law."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from hecton.audit import AuditReport
from hecton.audit.baseline import apply_baseline, write_baseline
from hecton.audit.project import Project
from hecton.audit.report import RULES
from hecton.audit.sarif import write_sarif
from hecton.audit.saved_layouts import check_layouts, write_layouts
from hecton.files import InputError, Progress, nearest, silent

__all__ = ["audit"]


def audit(
    *paths: Path | str,
    all_structs: bool = False,
    defines: Sequence[str] = (),
    exclude: Sequence[str] = (),
    ignore: Sequence[str] = (),
    baseline: Path | str | None = None,
    update_baseline: bool = False,
    layouts: Path | str | None = None,
    update_layouts: bool = False,
    saved: Sequence[str] = (),
    sarif: Path | str | None = None,
    jobs: int | None = 1,
    progress: Progress = silent,
) -> AuditReport:
    """Audit C# files and folders. The arguments are the flags of `hecton audit`.

    `jobs` above 1, or None for every core, starts processes, so a script needs `if __name__ == "__main__":`.
    """
    ignored = [rule.lower() for rule in _split(ignore)]
    for rule in ignored:
        if rule not in RULES:
            raise InputError(f"unknown rule '{rule}'; {nearest(rule, RULES)}")
    if not paths:
        raise InputError("give at least one C# file or folder")
    if update_baseline and baseline is None:
        raise InputError("--update-baseline needs --baseline FILE")
    if update_layouts and layouts is None:
        raise InputError("--update-layouts needs --layouts FILE")
    if saved and not update_layouts:
        raise InputError("--saved chooses what --update-layouts records; give both")

    project = Project([Path(path) for path in paths], _split(defines), _listed(exclude), jobs, progress)
    report = project.judge(all_structs, ignored)
    if baseline is not None:
        if update_baseline:
            write_baseline(Path(baseline), report)
        apply_baseline(Path(baseline), report)
    # After the baseline, which must never excuse a changed save format.
    if layouts is not None:
        structs = project.structs()
        if update_layouts:
            write_layouts(Path(layouts), structs, report, _listed(saved))
        if "layout-changed" not in ignored:
            check_layouts(Path(layouts), structs, report)
    if sarif is not None:
        write_sarif(Path(sarif), report)
    return report


def _listed(values: Sequence[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _split(values: Sequence[str]) -> list[str]:
    """Names given one by one, or joined as Unity's player settings join them: `A;B`."""
    return [name for value in _listed(values) for name in re.split(r"[,;\s]+", value) if name]
