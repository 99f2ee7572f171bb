"""The command as a team uses it: output, baselines, saved layouts and CI."""

import json
import subprocess
import sys

import pytest

from hecton.api.audit import audit
from hecton.files import InputError

WASTEFUL = "struct Fish : IComponentData {\n  byte kind;\n  double depth;\n  byte mood;\n}\n"


def test_text_json_and_sarif_agree(run_cli, tmp_path):
    (tmp_path / "My Fish.cs").write_text(WASTEFUL)
    shown = run_cli("audit", ".", "--sarif", "out.sarif", cwd=tmp_path)
    assert shown.returncode == 1
    for expected in ("My Fish.cs:3: field-order", "| .......  ", "8 bytes saved", "STATIC_SOURCE_REVIEWED"):
        assert expected in shown.stdout

    result = json.loads(run_cli("audit", ".", "--json", "--sarif", "out.sarif", cwd=tmp_path).stdout)
    (fish,) = result["structs"]
    assert (result["evidence"], fish["name"], fish["size"], fish["alignment"]) == (
        "STATIC_SOURCE_REVIEWED",
        "Fish",
        24,
        8,
    )
    assert fish["fields"][1].items() >= {"name": "depth", "type": "double", "offset": 8, "size": 8}.items()
    assert all(each["message"] and each["reason"] and each["fix"] for each in fish["findings"])

    (run,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    for found, sarif in zip(result["findings"], run["results"], strict=True):
        assert run["tool"]["driver"]["rules"][sarif["ruleIndex"]]["id"] == sarif["ruleId"] == found["rule"]
        place = sarif["locations"][0]["physicalLocation"]
        assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("My%20Fish.cs", found["line"])

    assert run_cli("audit", tmp_path, "--ignore", "field-order,implicit-padding").returncode == 0
    assert run_cli("audit", tmp_path, "--ignore", "order").returncode == 2


def test_generated_and_excluded_folders_are_skipped(tmp_path):
    for folder in ("Library/PackageCache", "obj", "Temp", "Assets/Library", "Assets/Vendor/Deep", "Assets/Game"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "Fish.cs").write_text(WASTEFUL)
    report = audit(tmp_path, tmp_path / "Assets", exclude=["Vendor"])
    assert [each.file.split("/")[-2] for each in report.structs] == ["Game", "Library"]


def test_baseline_survives_moves_and_fails_on_new_findings(check, tmp_path):
    baseline = tmp_path / "baseline.json"
    assert check(WASTEFUL, baseline=baseline, update_baseline=True).passed
    moved = check("", f"\n\n{WASTEFUL}", baseline=baseline)
    assert (moved.passed, moved.baselined, moved.structs[0].findings) == (True, 2, [])
    worse = check("", WASTEFUL.replace("byte mood", "bool mood"), baseline=baseline)
    assert [(each.rule, each.subject) for each in worse.findings] == [("bool-field", "Fish.mood")]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("int x;", "System.Int32 x; void Method() {}", None),
        ("int x; int y;", "int y; int x;", "`int x at 0 (4 bytes)` is now `int y at 0 (4 bytes)`"),
        ("int y", "float y", "is now `float y"),
        ("long seed;", "long seed; byte more;", "the size was 16 and is 24"),
        ("long seed", "Missing seed", "no longer known"),
        ("struct Save", "struct Other", "no longer in the source"),
    ],
)
def test_change_to_a_saved_struct_is_caught(check, tmp_path, old, new, said):
    source, layouts = "struct Cell { int x; int y; } struct Save { Cell at; long seed; }", tmp_path / "layouts.json"
    assert check(source, layouts=layouts, update_layouts=True, saved=["Sa*"]).passed
    report = check(source.replace(old, new), layouts=layouts, baseline=tmp_path / "b.json", update_baseline=True)
    assert [(each.rule, said in each.message) for each in report.findings] == (
        [("layout-changed", True)] if said else []
    )


def test_first_versions_of_the_stored_files_still_open(check, tmp_path):
    findings = [{"subject": "Fish", "rule": "field-order"}, {"subject": "Fish", "rule": "implicit-padding"}]
    fields = ["byte kind at 0 (1 bytes)", "double depth at 8 (8 bytes)", "byte mood at 16 (1 bytes)"]
    stored = {"baseline": {"findings": findings}, "layouts": {"structs": {"Fish": {"size": 24, "fields": fields}}}}
    for kind, content in stored.items():
        (tmp_path / kind).write_text(json.dumps({"format": f"hecton-audit-{kind}", "version": 1, **content}))
    assert check(WASTEFUL, baseline=tmp_path / "baseline", layouts=tmp_path / "layouts").passed


@pytest.mark.parametrize("flag", ["sarif", "baseline", "layouts"])
def test_someone_elses_file_is_never_overwritten(check, tmp_path, flag):
    theirs = tmp_path / "package.json"
    theirs.write_text('{"name": "game"}')
    with pytest.raises(InputError, match="another path"):
        check(WASTEFUL, **{flag: theirs}, update_baseline=flag == "baseline", update_layouts=flag == "layouts")
    assert theirs.read_text() == '{"name": "game"}'


def test_several_processes_give_the_same_report(tmp_path):
    for index in range(60):
        (tmp_path / f"{index}.cs").write_text(f"struct S{index} : IComponentData {{ byte a; S{index + 1} b; }}")
    assert audit(tmp_path, jobs=2).to_json() == audit(tmp_path, jobs=1).to_json()


def test_auditor_starts_without_the_numeric_stack():
    code = "import sys, hecton.api.audit; sys.exit(bool({'numba', 'numpy', 'pydantic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
