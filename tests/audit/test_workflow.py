"""The command as a team uses it: output, baselines, saved layouts and CI."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hecton.api.audit import audit
from hecton.audit import loading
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


def test_terminal_shows_two_levels_and_counts_the_third(run_cli, tree):
    folder = tree({"a.cs": f"struct Flag : IComponentData {{ bool on; }}\n{WASTEFUL}"})
    shown = run_cli("audit", folder)
    assert "wastes 8 bytes. A chunk holds 127 entities with this and a transform, and would hold 128" in shown.stdout
    assert "1  law" in shown.stdout and "stores a bool" not in shown.stdout
    listed = run_cli("audit", folder, "--show", "law", "--fail-on", "error")
    assert (shown.returncode, listed.returncode, "stores a bool" in listed.stdout) == (1, 0, True)
    assert "did you mean 'waste'" in run_cli("audit", folder, "--fail-on", "wast").stderr


def test_settings_are_found_above_the_path_and_flags_add_to_them(tree, monkeypatch):
    settings = (
        'paths = ["Assets"]\ndefines = ["DEEP"]\nexclude = ["Vendor"]\nfail_on = "Error"\nbaseline = "ci/base.json"\n'
    )
    sources = {"Assets/Game/Fish.cs": f"#if DEEP\n{WASTEFUL}#endif", "Assets/Vendor/Fish.cs": WASTEFUL}
    monkeypatch.chdir(folder := tree({"hecton-audit.toml": settings, **sources}))
    assert audit(update_baseline=True).baselined == 1
    monkeypatch.chdir(folder / "Assets")
    assert (audit("Game").baselined, audit().files) == (1, 1)
    (folder / "ci" / "base.json").write_text('{"format": "hecton-audit-baseline", "version": 1, "findings": []}')
    assert [audit().passed, audit(fail_on="waste").passed, len(audit(ignore="field-order").findings)] == [
        True,
        False,
        1,
    ]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("failon = 'law'", "did you mean 'fail_on'"),
        ("ignore = ['bool']", "ignore: unknown rule"),
        ("paths = 3", "paths"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(tree, settings, said):
    with pytest.raises(InputError, match=f"hecton-audit.toml.*{said}"):
        audit(tree({"hecton-audit.toml": settings, "a.cs": WASTEFUL}))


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
    assert (moved.passed, moved.baselined, moved.structs[0].findings) == (True, 1, [])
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


def test_first_baselines_of_merged_findings_still_accept_them(check, tmp_path):
    source = "struct Slot<T> { bool used; T value; } struct S : IComponentData { In a; } struct In { object o; }"
    uses = "class C { NativeArray<Slot<int>> a; NativeArray<Slot<float>> b; }"
    accepted = [("Slot<int>.used", "bool-field"), ("S.a", "managed-reference"), ("In.o", "managed-reference")]
    accepted += [(name, rule) for name in ("Slot<int>", "Slot<float>") for rule in ("field-order", "implicit-padding")]
    findings = [{"subject": subject, "rule": rule} for subject, rule in accepted]
    (tmp_path / "old").write_text(json.dumps({"format": "hecton-audit-baseline", "version": 1, "findings": findings}))
    report = check(source, uses, baseline=tmp_path / "old")
    assert (report.findings, report.baselined) == ([], 2)


def test_recorded_struct_is_followed_where_nothing_is_judged(tree):
    fields = ["long seed at 0 (8 bytes)"]
    structs = {name: {"size": 8, "fields": fields} for name in ("Sample", "Packaged")}
    files = {
        "layouts.json": {"format": "hecton-audit-layouts", "version": 1, "structs": structs},
        "Assets/Game.cs": "class Game {}",
        "Assets/Samples~/Sample.cs": "struct Sample { long seed; }",
        "Packages/own/Packaged.cs": "struct Packaged { long seed; }",
    }
    folder = tree(files)
    assert audit(folder, layouts=folder / "layouts.json").passed
    tree({"Packages/own/Packaged.cs": "struct Packaged { double seed; }"})
    assert [each.subject for each in audit(folder, layouts=folder / "layouts.json").findings] == ["Packaged"]


@pytest.mark.parametrize("flag", ["sarif", "baseline", "layouts"])
def test_someone_elses_file_is_never_overwritten(check, tmp_path, flag):
    theirs = tmp_path / "package.json"
    theirs.write_text('{"name": "game"}')
    with pytest.raises(InputError, match=r"name another path|choose another name"):
        check(WASTEFUL, **{flag: theirs}, update_baseline=flag == "baseline", update_layouts=flag == "layouts")
    assert theirs.read_text() == '{"name": "game"}'


def large_project(folder):
    method = "    void F(int a) { for (var i = 0; i < a; i++) { G(i, i + 1); } }\n" * 250
    for index in range(60):
        source = f"struct S{index} : IComponentData {{ byte a; S{index + 1} b;\n{method}}}"
        (folder / f"{index}.cs").write_text(source.replace("S60", "long"))
        os.utime(folder / f"{index}.cs", (1e9, 1e9))


def test_several_processes_give_the_same_report(tmp_path, monkeypatch):
    large_project(tmp_path)
    shared = audit(tmp_path, jobs=2).to_json()
    monkeypatch.setenv("HECTON_CACHE", str(tmp_path / "other cache"))
    assert shared == audit(tmp_path, jobs=1).to_json()


def test_second_run_reads_only_what_changed(tmp_path, monkeypatch):
    large_project(tmp_path)
    first = audit(tmp_path).to_json()
    read, real = [], loading.read_file
    monkeypatch.setattr(loading, "read_file", lambda path: read.append(path.name) or real(path))
    assert (audit(tmp_path).to_json(), read) == (first, [])

    last = tmp_path / "59.cs"  # the same length and date, as after switching branches
    last.write_text(last.read_text().replace("long", "byte"))
    os.utime(last, (1e9, 1e9))
    assert (audit(tmp_path).structs[0].size, read) == (61, ["59.cs"])
    audit(tmp_path, defines=["OTHER"])
    assert len(read) == 61

    (cache,) = Path(os.environ["HECTON_CACHE"]).glob("audit/*")
    cache.write_bytes(cache.read_bytes().replace(b'"byte"', b'"long"'))
    assert audit(tmp_path, defines=["OTHER"]).structs[0].size == 61


def test_auditor_starts_without_the_numeric_stack():
    code = "import sys, hecton.api.audit; sys.exit(bool({'numba', 'numpy', 'pydantic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
