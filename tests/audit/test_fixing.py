"""--fix and --diff."""

import re
import subprocess
import sys

import pytest

from hecton.api.audit import audit
from hecton.files import InputError
from tests.audit import random_programs
from tests.audit.random_structs import predicted, probe, run

FIELDS = "{ public byte a; public double b; public byte c; }"
WASTEFUL = f"struct S : IComponentData {FIELDS}"
BEFORE = """// café
public struct Fish : IComponentData
{
    // Its looks

    /// <summary>Which species.</summary>
    [Range(0, 9)]
    public byte kind; // see the table
    const int Most = 3;
    public double depth; /* metres */
    private byte padding;
    public byte mood, age;

    public Fish(byte k) : this() { kind = k; depth = 0; mood = age = 0; }
}"""
AFTER = """// café
public struct Fish : IComponentData
{
    // Its looks

    public double depth; /* metres */
    const int Most = 3;
    /// <summary>Which species.</summary>
    [Range(0, 9)]
    public byte kind; // see the table
    public byte mood, age;
    private byte _pad0;
    private uint _pad1;

    public Fish(byte k) : this() { kind = k; depth = 0; mood = age = 0; }
}"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.cs")}


@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")],
)
def test_comments_attributes_line_ends_and_encoding_are_kept(tree, encoding, end):
    folder = tree({"Fish.cs": BEFORE.replace("\n", end).encode(encoding)})
    report = audit(folder, fix=True)
    assert (folder / "Fish.cs").read_bytes() == AFTER.replace("\n", end).encode(encoding)
    assert (report.passed, report.changes[0].structs, report.structs[0].size) == (True, ["Fish"], 16)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r\n")])
def test_diff_changes_nothing_and_is_a_patch(tree, tool, encoding, end):
    before = BEFORE.replace("    // Its looks\n\n", "").replace("\n", end).encode(encoding)
    folder = tree({"My Code/Fish.cs": before})
    shown = subprocess.run([sys.executable, "-m", "hecton", "audit", ".", "--diff"], cwd=folder, capture_output=True)
    assert (shown.returncode, contents(folder)) == (1, {"Fish.cs": before})
    subprocess.run([tool("git"), "apply"], input=shown.stdout, cwd=folder, check=True, capture_output=True)
    assert contents(folder) == {
        "Fish.cs": AFTER.replace("    // Its looks\n\n", "").replace("\n", end).encode(encoding)
    }


@pytest.mark.parametrize(
    ("source", "elsewhere", "reason"),
    [
        (f"[Serializable] {WASTEFUL}", "", "Serializable"),
        (WASTEFUL, "[Serializable] class Game { List<S> all; }", "Serializable"),
        (WASTEFUL, "class C { void F(S s) { Disk.Save(s); } }", "`Save`"),
        (WASTEFUL, "class C { void F() { SerializeUtility.SerializeWorld(m, w); } }", "saves whole worlds"),
        (WASTEFUL, "struct Root { BlobArray<S> all; }", "BlobArray"),
        (WASTEFUL.replace("struct S", "struct FileRow"), "", "file record"),
        (f"[StructLayout(LayoutKind.Sequential)] {WASTEFUL}", "", "StructLayout"),
        ("[StructLayout(LayoutKind.Explicit)] struct S { [FieldOffset(8)] long a; }", "", "explicit"),
        (WASTEFUL.replace("public byte a", "[MarshalAs(UnmanagedType.U1)] byte a"), "", "marshalled"),
        (WASTEFUL, 'class C { [DllImport("reef")] static extern void Step(S* all); }', "marshalled"),
        (WASTEFUL, "class C { object b = new ComputeBuffer(1, sizeof(S)); }", "shader"),
        (WASTEFUL, "class C { public S[] rows; } class D { void F(C c) { b.SetData(c.rows); } }", "SetData"),
        (WASTEFUL, "struct Box<T> { T v; int F() => sizeof(T); } class C { Box<S> b; }", "Box"),
        (WASTEFUL, "using Alias = S;", "alias"),
        (f"partial {WASTEFUL}", "partial struct S { S(byte x) { a = c = x; b = 0; } }", "partial"),
        (WASTEFUL.replace("byte a;", "byte a; const int _pad0 = 1;"), "", "named like padding"),
        (WASTEFUL.replace("byte a;", "byte a = Next();"), "", "initialisers"),
        (WASTEFUL.replace("byte a;", "byte a;\n#region Rest\n") + "\n#endregion", "", "#region"),
        (WASTEFUL.replace("byte a;", "byte a;\n#if X\nint x;\n#endif\n"), "", "#if"),
        (f"{WASTEFUL} class B {{ void F() {{ int x = ; }} }}", "", "cannot be parsed"),
        (f"{WASTEFUL} class B {{ void F() {{ if x y; }} }}", "", "cannot be parsed"),
        ("struct S : IComponentData { int a; byte b; }", "class C { void F() { S s; s.a = s.b = 1; } }", "one by one"),
        (WASTEFUL, "class C {\n#if A\nvoid F() {\n#else\nvoid G() {\n#endif\nS s; } }", "braces"),
    ],
)
def test_what_is_not_provably_safe_is_left_alone(check, tmp_path, source, elsewhere, reason):
    report = check(source, elsewhere, fix=True)
    assert (report.changes, (tmp_path / "0.cs").read_text().endswith(source)) == ([], True)
    assert any(reason in each for each in report.not_fixed.values()), report.not_fixed


@pytest.mark.parametrize(
    "elsewhere",
    [
        "class C { BlobAssetReference<Other> blob; int F(S s) => sizeof(Other) + s.a; }",
        "class C { void Step(S s) { } } class D { void Step<T>(T* at) where T : struct { G((byte*)at); } }",
        "struct Y : ISystem { void OnUpdate(ref SystemState state) { foreach (var s in Query<S>()) G(s); } }",
    ],
)
def test_unsafe_code_that_cannot_reach_the_struct_does_not_count(check, elsewhere):
    assert check(WASTEFUL, elsewhere, fix=True).changes[0].structs == ["S"]


def test_saved_suppressed_and_baselined_structs_are_left_alone(check, tmp_path):
    assert not check(WASTEFUL, fix=True, layouts=tmp_path / "l.json", update_layouts=True, saved="S").changes
    assert check(WASTEFUL, fix=True, layouts=tmp_path / "l.json").not_fixed == {"S": "it is saved"}
    assert not check(f"\n// hecton: ignore\n{WASTEFUL}", fix=True).changes
    check(WASTEFUL, baseline=tmp_path / "b.json", update_baseline=True)
    assert not check(WASTEFUL, fix=True, baseline=tmp_path / "b.json").changes
    in_order = check(WASTEFUL, fix=True, ignore="field-order")
    assert ([each.name for each in in_order.structs[0].fields if len(each.name) == 1], in_order.passed) == (
        list("abc"),
        True,
    )


def test_code_outside_the_audited_paths_is_heeded(tree):
    user = {"Assets/Editor/Dump.cs": "class C { int F() => UnsafeUtility.SizeOf<S>(); }", "Packages/manifest.json": {}}
    report = audit(tree({"Assets/Game/S.cs": WASTEFUL, **user}) / "Assets/Game/S.cs", fix=True)
    assert "Dump.cs:1" in report.not_fixed["S"]


@pytest.mark.parametrize("package", [{}, {"package.json": {"name": "com.reef.kelp", "unity": "2022.3"}}])
def test_code_beside_a_file_or_in_its_package_is_heeded(tree, package):
    user = {f"{'Editor' if package else 'Runtime'}/Dump.cs": "class C { int F() => sizeof(S); }"}
    report = audit(tree({"Runtime/S.cs": WASTEFUL, **user, **package}) / "Runtime/S.cs", fix=True)
    assert "Dump.cs:1" in report.not_fixed["S"]


def test_every_file_changes_or_none(tree):
    folder = tree({f"{name}/{name}.cs": WASTEFUL.replace("S ", f"{name} ") for name in "ABC"})
    before = contents(folder)
    (folder / "B" / "B.cs").chmod(0o444)
    with pytest.raises(InputError, match=r"B.cs: is read-only"):
        audit(folder, fix=True)
    assert contents(folder) == before


def output(tool, folder):
    run(tool("mcs"), "-unsafe", "-warn:0", "-define:DEEP", "-out:a.exe", *sorted(contents(folder)), cwd=folder)
    return run(tool("mono"), "a.exe", cwd=folder).splitlines()


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))])
def test_random_programs_do_the_same_before_and_after(tool, tree, seed):
    files, revealed = random_programs.generate(seed, 200)
    folder = tree(files)
    printed, sizes = output(tool, folder), {each.name: each.size for each in audit(folder).structs}

    report = audit(folder, fix=True)
    changed = {name for each in report.changes for name in each.structs}
    assert output(tool, folder) == printed
    assert len(changed) > 80 and changed.isdisjoint(revealed)
    assert sum(each.size < sizes[each.name] for each in report.structs) > 15
    assert all(each.size <= sizes[each.name] for each in report.structs)
    assert not audit(folder, fix=True).changes
    for name in changed:
        before, after = files[f"{name}.cs"], (folder / f"{name}.cs").read_bytes().decode()
        assert sorted(re.findall(r"S\d+\.\w+", after)) == sorted(re.findall(r"S\d+\.\w+", before))
        assert not re.search(r"(?<!\r)\n" if "\r" in before else "\r", after)
        for field, row in re.findall(r"(?://|/\*) S\d+\.(f\d)|<summary>S\d+\.(f\d)", after):
            assert re.search(
                rf"{field};\s// S\d+\.{field}|\.{field} \*/ public \w+ {field}|\}} // S\d+\.{field}"
                if field
                else rf'\.{row}"\)\]\s+public \w+ {row}',
                after,
            )

    fields = {name: [] for name in sizes}
    tree({"Main.cs": probe(fields)})
    assert output(tool, folder) == list(predicted(report, fields))
