"""A baseline lists the findings that a team has accepted, by rule and subject, so that lines and files may move."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from hecton.audit.report import AuditReport
from hecton.audit.rules import LAYOUT_RULES
from hecton.audit.stored import read_stored, write_stored
from hecton.files import InputError

_KIND = "hecton-audit-baseline"


def write_baseline(path: Path, report: AuditReport) -> None:
    accepted = sorted((each.subject, each.rule) for each in report.findings)
    write_stored(path, _KIND, {"findings": [{"subject": subject, "rule": rule} for subject, rule in accepted]})


def apply_baseline(path: Path, report: AuditReport) -> None:
    """Takes the accepted findings out of the report."""
    stored = read_stored(path, _KIND, "--update-baseline")
    try:
        accepted = Counter((entry["subject"], entry["rule"]) for entry in stored["findings"])
    except (KeyError, TypeError):
        raise InputError(f"{path}: each of its findings needs a subject and a rule; use --update-baseline") from None
    new = []
    for found in report.findings:
        accepted[found.subject, found.rule] -= 1
        if accepted[found.subject, found.rule] < 0:
            new.append(found)
    report.baselined = len(report.findings) - len(new)
    report.findings = new
    kept = set(new)
    for struct in report.structs:
        struct.findings = [each for each in struct.findings if each in kept]
        if not any(each.rule in LAYOUT_RULES for each in struct.findings):
            struct.corrected = struct.bytes_saved = None
