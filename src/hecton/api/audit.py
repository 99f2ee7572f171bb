"""Check a Unity project's C# against the data law."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hecton.audit import AuditReport, StructReport
from hecton.audit.baseline import baseline_of, baseline_text, read_baseline
from hecton.audit.project import Options, Project
from hecton.audit.report import RULES, level_named
from hecton.audit.sarif import sarif_text
from hecton.audit.saved_layouts import Recorded, check_layouts, layouts_text, read_layouts, record_layouts
from hecton.files import InputError, Progress, nearest, silent
from hecton.files.ownership import require_own, write_all

__all__ = ["audit"]

SETTINGS_NAME = "hecton-audit.toml"


def audit(
    *paths: Path | str,
    all_structs: bool = False,
    defines: Sequence[str] = (),
    exclude: Sequence[str] = (),
    ignore: Sequence[str] = (),
    packages: Sequence[Path | str] = (),
    fail_on: str | None = None,
    baseline: Path | str | None = None,
    update_baseline: bool = False,
    layouts: Path | str | None = None,
    update_layouts: bool = False,
    saved: Sequence[str] = (),
    sarif: Path | str | None = None,
    fix: bool = False,
    diff: bool = False,
    settings: Path | str | None = None,
    jobs: int | None = 1,
    progress: Progress = silent,
) -> AuditReport:
    """Audit C# files and folders. The arguments are the flags of `hecton audit`, and add to the project's settings.

    `jobs` is the number of processes that parse, or None for every core.
    """
    stored = _settings(settings, paths)
    baseline, layouts = baseline or stored.get("baseline"), layouts or stored.get("layouts")
    fail_on = level_named(fail_on or stored.get("fail_on", "law"))
    options = Options(
        paths=[Path(path) for path in paths or stored.get("paths", ())],
        defines=_split(defines) + _split(stored.get("defines", ())),
        exclude=_listed(exclude) + stored.get("exclude", []),
        packages=[Path(folder) for folder in _listed(packages) + stored.get("packages", [])],
        all_structs=all_structs or stored.get("all", False),
        ignore=[rule.lower() for rule in _split(ignore) + _split(stored.get("ignore", ()))],
        saved_patterns=_listed(saved),
        jobs=jobs,
    )
    _check(options)
    if update_baseline and baseline is None:
        raise InputError("--update-baseline needs --baseline FILE")
    if update_layouts and layouts is None:
        raise InputError("--update-layouts needs --layouts FILE")
    if saved and not update_layouts:
        raise InputError("--saved chooses what --update-layouts records; give both")
    accepted = read_baseline(Path(baseline), update_baseline) if baseline else []
    recorded = read_layouts(Path(layouts), update_layouts) if layouts else {}
    if sarif is not None:
        require_own(Path(sarif), "SARIF report")

    project = Project(replace(options, saved_names=recorded.keys()), progress)
    outputs: dict[Path, bytes | str] = {}
    plan = None
    if fix or diff:
        from hecton.audit.fixing import plan_fixes

        plan = plan_fixes(project, accepted, progress)
        if not diff:
            project = plan.after
            outputs |= plan.contents()
    if baseline and update_baseline:
        accepted = baseline_of(project.breaches)
        outputs[Path(baseline)] = baseline_text(accepted)
    report = project.report(accepted)
    report.fail_on = fail_on
    if plan:
        report.changes, report.not_fixed = plan.changes(), plan.not_fixed
    # After the baseline, which must never excuse a changed save format.
    if layouts:
        structs = _structs_for(recorded, project)
        if update_layouts:
            recorded = record_layouts(recorded, structs, report, options.saved_patterns)
            outputs[Path(layouts)] = layouts_text(recorded)
        if "layout-changed" not in options.ignore:
            check_layouts(Path(layouts), recorded, structs, report)
    if sarif is not None:
        outputs[Path(sarif)] = sarif_text(report)
    write_all(outputs)
    return report


def _settings(given: Path | str | None, paths: Sequence[Path | str]) -> dict[str, Any]:
    """From the file given, or else from the nearest at or above the first path, within its repository."""
    file = Path(given) if given else None
    start = Path(paths[0] if paths else ".").resolve()
    for folder in () if file else (start, *start.parents):
        if (folder / SETTINGS_NAME).is_file():
            file = folder / SETTINGS_NAME
        if file or (folder / ".git").exists():
            break
    if file is None:
        return {}
    from hecton.audit.settings import Settings
    from hecton.files import load_toml

    stored = load_toml(file, Settings).model_dump(exclude_none=True)
    for rule in _split(stored["ignore"]):
        if rule.lower() not in RULES:
            raise InputError(f"{file}: ignore: unknown rule '{rule}'; {nearest(rule, RULES)}")

    def beside(name: str) -> Path:
        path = file.parent / name.replace("\\", "/")
        return Path(os.path.relpath(path)) if path.anchor == Path.cwd().anchor else path

    stored |= {key: [beside(name) for name in stored[key]] for key in ("paths", "packages")}
    return stored | {key: beside(stored[key]) for key in ("baseline", "layouts") if key in stored}


def _check(options: Options) -> None:
    for rule in options.ignore:
        if rule not in RULES:
            raise InputError(f"unknown rule '{rule}'; {nearest(rule, RULES)}")
    if not options.paths:
        raise InputError(f"give at least one C# file or folder, or list them as `paths` in {SETTINGS_NAME}")
    for folder in options.packages:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder of packages")


def _structs_for(recorded: Recorded, project: Project) -> list[StructReport]:
    """Every struct. A recorded one is still followed where nothing is judged, such as in an embedded package."""
    structs = project.structs()
    missing = recorded.keys() - {each.full_name for each in structs}
    if missing and project.files.passed_over:
        wider = Project(replace(project.options, paths=[*project.options.paths, *project.files.passed_over]))
        structs += [each for each in wider.structs() if each.full_name in missing]
    return structs


def _listed(values: Sequence[Any] | Path) -> list[Any]:
    return [values] if isinstance(values, str | Path) else list(values)


def _split(values: Sequence[str]) -> list[str]:
    """Names given one by one, or joined as Unity's player settings join them: `A;B`."""
    return [name for value in _listed(values) for name in re.split(r"[,;\s]+", value) if name]
