"""An audit as SARIF 2.1.0, which code hosts and editors show beside the source."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hecton.audit.report import EVIDENCE, RULES, AuditReport, Finding
from hecton.files import MIB, InputError, read_bytes, write_atomic

_TOOL = "hecton audit"


def write_sarif(path: Path, report: AuditReport) -> None:
    if path.exists() and (old := read_bytes(path, 1024 * MIB)).strip() and f'"{_TOOL}"'.encode() not in old[:400]:
        raise InputError(f"{path}: exists and was not written by {_TOOL}; name another path")
    corrections = {found: struct.corrected for struct in report.structs for found in struct.findings}
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.reason},
            "help": {"text": rule.fix},
            "properties": {"precision": "medium" if rule.heuristic else "very-high"},
        }
        for name, rule in RULES.items()
    ]
    notifications = [{"level": "warning", "message": {"text": warning}} for warning in report.warnings]
    run = {
        "tool": {"driver": {"name": _TOOL, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(found, corrections.get(found)) for found in report.findings],
        "properties": {"evidence": EVIDENCE},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    write_atomic(path, json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n")


def _result(found: Finding, corrected: str | None) -> dict[str, Any]:
    place = {"artifactLocation": {"uri": _uri(Path(found.file))}, "region": {"startLine": found.line}}
    fingerprint = hashlib.sha256(f"{found.rule} {found.subject}".encode()).hexdigest()[:32]
    return {
        "ruleId": found.rule,
        "ruleIndex": list(RULES).index(found.rule),
        "level": "warning" if found.heuristic else "error",
        "message": {"text": f"{found.message}. {found.fix}"},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"subject/v1": fingerprint},
        "properties": {"heuristic": found.heuristic, **({"corrected": corrected} if corrected else {})},
    }


def _uri(file: Path) -> str:
    """Relative to the working folder where possible, since code hosts match paths from the repository's root."""
    file = file.resolve()
    return quote(file.relative_to(Path.cwd()).as_posix()) if file.is_relative_to(Path.cwd()) else file.as_uri()
