"""An audit as SARIF 2.1.0, which code hosts and editors show beside the source."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hecton.audit.reading import FILE_LIMIT
from hecton.audit.report import EVIDENCE, RULES, AuditReport, Finding
from hecton.audit.text import cost
from hecton.files import InputError, read_bytes

MOST_RESULTS = 25_000
"""GitHub refuses a run that has more."""
_TOOL = "hecton audit"
_LEVELS = {"error": "error", "waste": "warning", "law": "note"}
_WINDOW = 100


def sarif_text(report: AuditReport) -> str:
    """Past the limit, the least grave findings are left out, and the report gains a warning."""
    if len(report.findings) > MOST_RESULTS:
        counts = f"the gravest {MOST_RESULTS:,} of {len(report.findings):,} findings"
        report.warnings.append(f"the SARIF file holds {counts}, since GitHub refuses more")
    corrections = {
        found: struct.corrected for struct in report.structs for found in struct.findings if found.correctable
    }
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.reason},
            "fullDescription": {"text": f"{rule.reason} {rule.fix}"},
            "help": {"text": rule.fix},
            "properties": {"precision": "high" if rule.heuristic else "very-high"},
        }
        for name, rule in RULES.items()
    ]
    places = _Places()
    notifications = [{"level": "warning", "message": {"text": warning}} for warning in report.warnings]
    run = {
        "tool": {"driver": {"name": _TOOL, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(found, corrections.get(found), places) for found in report.findings[:MOST_RESULTS]],
        "properties": {"evidence": EVIDENCE},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


class _Places:
    """Each file's address and line hashes, worked out once."""

    def __init__(self) -> None:
        self.uri = cache(_uri)
        self._windows = cache(_windows)
        self._given: Counter[tuple[str, str, int]] = Counter()

    def line_hash(self, found: Finding) -> str:
        """As GitHub's upload action would compute it, so that an alert is the same one however the file arrives."""
        windows = self._windows(found.file)
        window, occurrence = windows[min(found.line, len(windows)) - 1]
        value = 0
        for unit in memoryview(window).cast("H"):
            value = (value * 37 + unit) % 2**64
        # Two findings of one rule on one line would otherwise be a single alert.
        self._given[found.file, found.rule, found.line] += 1
        repeat = self._given[found.file, found.rule, found.line]
        return f"{value:x}:{occurrence}" + (f":{repeat}" if repeat > 1 else "")


def _windows(file: str) -> list[tuple[bytes, int]]:
    """For each line, the next 100 UTF-16 units that are not blanks, and how often the file has had those so far."""
    try:
        text = read_bytes(Path(file), FILE_LIMIT).decode(errors="replace")  # as the action does, whatever it holds
    except InputError:
        text = ""
    lines = [line.replace(" ", "").replace("\t", "") for line in re.split(r"\r\n?|\n", text)]
    units = ("\n".join(lines) + "\uffff" + "\0" * _WINDOW).encode("utf-16-le")
    windows, seen, start = [], Counter[bytes](), 0
    for line in lines:
        window = units[start : start + 2 * _WINDOW]
        seen[window] += 1
        windows.append((window, seen[window]))
        start += len(line.encode("utf-16-le")) + 2
    return windows


def _result(found: Finding, corrected: str | None, places: _Places) -> dict[str, Any]:
    place = {"artifactLocation": {"uri": places.uri(found.file)}, "region": {"startLine": found.line}}
    subject = hashlib.sha256(f"{found.rule} {found.subject}".encode()).hexdigest()[:32]
    properties = {"level": found.level, "heuristic": found.heuristic, "also": found.also, "corrected": corrected}
    return {
        "ruleId": found.rule,
        "ruleIndex": list(RULES).index(found.rule),
        "level": _LEVELS[found.level],
        "message": {"text": " ".join(filter(None, (f"{found.message}.", cost(found), found.fix)))},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"primaryLocationLineHash": places.line_hash(found), "subject/v1": subject},
        "properties": {name: value for name, value in properties.items() if value not in (None, ())},
    }


def _uri(name: str) -> str:
    """Relative to the working folder where possible, since code hosts match paths from the repository's root."""
    file = Path(name).resolve()
    if not file.is_relative_to(Path.cwd()):
        return file.as_uri()
    return quote(file.relative_to(Path.cwd()).as_posix(), errors="surrogateescape")
