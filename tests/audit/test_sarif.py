"""SARIF that GitHub accepts, and whose alerts it can follow."""

import json
from pathlib import Path

import jsonschema
import pytest

from hecton.api.audit import audit
from hecton.audit import AuditReport, Finding
from hecton.audit.sarif import sarif_text
from tests.conftest import missing

SCHEMA = Path(__file__).parents[2] / ".tools/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
SOURCE = """struct Fish : IComponentData { byte kind; double depth; byte mood; }
struct Flag : IComponentData { bool on; }
struct Named : IComponentData { string a; string b; }
"""


def results(folder, **options):
    audit(folder, sarif=folder / "out.sarif", **options)
    return json.loads((folder / "out.sarif").read_text())["runs"][0]["results"]


def hashes(found):
    return [each["partialFingerprints"]["primaryLocationLineHash"] for each in found]


def text_for(findings):
    report = AuditReport(1, 1, [], findings, [], [])
    return json.loads(sarif_text(report))["runs"][0]


def test_it_is_valid_by_the_schema(tree, monkeypatch):
    if not SCHEMA.exists():
        missing("needs `npm install --prefix .tools @microsoft/jest-sarif`")
    monkeypatch.chdir(folder := tree({"Sé a/魚 #1.cs": SOURCE, "broken.cs": "class {"}))
    assert [each["level"] for each in results(folder)] == ["error", "error", "warning", "note"]
    validator, log = (
        jsonschema.Draft7Validator(json.loads(SCHEMA.read_text())),
        json.loads(Path("out.sarif").read_text()),
    )
    validator.validate(log)
    log["runs"][0]["results"][0]["level"] = "law"
    assert not validator.is_valid(log)


def test_line_hashes_are_distinct_and_survive_a_move(tree):
    before = hashes(results(tree({"a.cs": SOURCE})))
    assert len(set(before)) == 4
    assert hashes(results(tree({"a.cs": "using System;\n\n" + SOURCE.replace("\n", "\r\n\t")}))) == before


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ["c129715d7a2bc9a3:1"]),
        (" a\nb\n  \t\tc\n d", ["271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"]),
    ],
)
def test_line_hashes_are_githubs(tree, text, expected):
    """The values are those that GitHub's upload action gives."""
    file = str(tree({"a.cs": text}) / "a.cs")
    findings = [Finding("pack-1", file, line + 1, "S", "", "") for line in range(len(expected))]
    assert hashes(text_for(findings)["results"]) == expected


def test_results_stop_at_githubs_limit_and_say_so():
    findings = [Finding("pack-1", "a.cs", 1, f"S{n}", "", "", "error" if n < 9 else "law") for n in range(25_001)]
    run = text_for(findings)
    assert (len(run["results"]), run["results"][8]["level"]) == (25_000, "error")
    assert "25,000 of 25,001" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
