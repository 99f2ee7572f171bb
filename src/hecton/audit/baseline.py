"""A baseline lists the breaches that a team has accepted, by rule and subject, so that lines and files may move.

It lists every rule that a finding breaks, so it means the same however breaches are gathered into findings.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from hecton.audit.causes import Breach
from hecton.audit.stored import read_stored, stored_text
from hecton.files import InputError

_KIND = "hecton-audit-baseline"

Baseline = list[tuple[str, str]]
"""Subjects and rules."""


def read_baseline(path: Path, updating: bool) -> Baseline:
    stored = read_stored(path, _KIND, "--update-baseline", {"findings": []} if updating else None)
    try:
        return [] if updating else [(str(entry["subject"]), str(entry["rule"])) for entry in stored["findings"]]
    except (KeyError, TypeError):
        raise InputError(f"{path}: each of its findings needs a subject and a rule; use --update-baseline") from None


def baseline_of(breaches: Iterable[Breach]) -> Baseline:
    return sorted({each.identity: (each.subject, each.rule) for each in breaches}.values())


def baseline_text(baseline: Baseline) -> str:
    return stored_text(_KIND, {"findings": [{"subject": subject, "rule": rule} for subject, rule in baseline]})


def accepted_by(baseline: Baseline, breaches: Iterable[Breach]) -> set[object]:
    """The identities of the breaches that it covers. Accepting one use of a generic struct accepts them all."""
    left = Counter((_without_arguments(subject), rule) for subject, rule in baseline)
    accepted: set[object] = set()
    for each in breaches if baseline else ():
        entry = _without_arguments(each.subject), each.rule
        if each.identity not in accepted and left[entry] > 0:
            left[entry] -= 1
            accepted.add(each.identity)
    return accepted


def _without_arguments(subject: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>", "`", subject)) != subject:
        subject = shorter
    return subject
