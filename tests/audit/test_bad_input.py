"""Broken and extreme source gives a warning or a finding, never a crash."""

import random

import pytest

from hecton.api.audit import audit
from hecton.files import InputError
from tests.audit.random_structs import generate

SOURCE = "// café\r\nstruct S : IComponentData {\r\n  long a;\r\n  bool b;\r\n}\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_read_alike(tmp_path, encoding):
    (tmp_path / "Sé 1.CS").write_bytes(SOURCE.encode(encoding))
    report = audit(tmp_path)
    assert [(each.name, each.line) for each in report.structs[0].fields] == [("a", 3), ("b", 4)]
    assert report.warnings == []


def test_legacy_binary_and_missing_files_do_not_stop_the_rest(tmp_path):
    (tmp_path / "a.cs").write_bytes("// 深海、\n".encode("shift_jis") + SOURCE.encode())
    (tmp_path / "b.cs").write_bytes(b"MZ\x90\0\3\0\0\0" + bytes(range(256)))
    (tmp_path / "c.cs").symlink_to(tmp_path / "gone.cs")
    (tmp_path / "loop").symlink_to(tmp_path)
    report = audit(tmp_path)
    assert ([each.size for each in report.structs], len(report.warnings)) == ([16], 2)
    assert [name[-4:] for name in report.unparsed] == ["b.cs", "c.cs"]


@pytest.mark.parametrize(
    "broken",
    [
        "class B { void F() { int x = ; } }",
        "class B { void F() { G(1,); } }",
        "class B { void F() { G((1); } }",
        "class B { void F() { a.(); } }",
        "class B { void F() { var a 1; } }",
        "class B { void F() {\n  G()\n  H();\n} }",
        "class B { void F( { } }",
        "class B { void F() { if (x) { }",
        "}} @#",
        "\n#endif",
    ],
)
def test_structs_around_a_syntax_error_are_still_read(check, broken):
    report = check(f"struct Before {{ long a; }}\n{broken}\nstruct After {{ int a; }}", all_structs=True)
    assert {each.name: each.size for each in report.structs} == {"Before": 8, "After": 4}
    assert "0.cs:" in report.warnings[0]
    assert report.unparsed[0].endswith("0.cs")


@pytest.mark.parametrize(
    "member",
    [
        "void F(byte* at) { *at++ = 1; *at-- = 2; gate.EnterReadLock(); }",
        "void F(void* at) { Row<int>* row = G(ref *(Row<Row<int>>*)at); gate.EnterReadLock(); }",
        "int F(void* raw) => ((NativeList<int>*)raw)->Length;",
        "bool F(bool async) => async || G(async);",
        '''string F() { return $"{(a ? "}" : "{")} {{" + @"""}" + '}' + '"'; /* } */ } // }\n''',
        "\n#region Don't { look\nvoid F() { }\n#endregion\n",
    ],
)
def test_valid_code_gets_no_warning(check, member):
    report = check(f"unsafe struct S {{ int a; {member} int b; }}", all_structs=True)
    assert (report.warnings, report.structs[0].size) == ([], 8)


@pytest.mark.parametrize("space", ["\0 ", "\xa0", "\u3000"])
def test_stray_characters_between_words_are_read_past(check, space):
    assert check(f"struct S {{ public long{space}a; }}", all_structs=True).structs[0].size == 8


def test_error_inside_a_method_leaves_the_layout_known(check):
    assert check("struct S { long a; void F() { a = ; } }", all_structs=True).structs[0].size == 8


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("struct A { B b; } struct B { A? a; }", "cyclic-type"),
        ("struct G<T> { G<G<T>> a; G<T?> b; }", "type-too-deep"),
        ("".join(f"struct S{n} {{ S{n + 1} a; }}" for n in range(3000)) + "struct S3000 { long a; }", "type-too-deep"),
        ("struct N {" * 2000 + "}" * 2000, "type-too-deep"),
        (f"struct B<T> {{ T a; }} struct S {{ {'B<' * 500}int{'>' * 500} a; }}", "type-too-deep"),
    ],
    ids=["cycle", "expanding generic", "long chain", "nested declarations", "nested arguments"],
)
def test_cyclic_and_deep_types_get_a_finding(check, source, rule):
    assert {finding.rule for finding in check(source).findings} == {rule}


@pytest.mark.parametrize(
    "source",
    [
        f"struct S {{ fixed int a[{'(' * 3000}1{')' * 3000}]; }}",
        "struct S { fixed int a[C0]; " + "".join(f"const int C{n} = C{n + 1};" for n in range(3000)) + "}",
        "class A : B {} class B : A { struct S { Missing a; } }",
        "using X = Y; using Y = X; struct S { X a; }",
        "enum E : E {} struct S { E a; fixed int b[sizeof(E)]; }",
        "".join(f"class C{n} : C{n + 1}.I {{ }}" for n in range(1500)) + "struct S { C0.I a; }",
    ],
    ids=["parentheses", "constants", "bases", "aliases", "enum", "chain of bases"],
)
def test_endless_definitions_are_unknown(check, source):
    assert check(source, all_structs=True).structs[0].size is None


def test_randomly_damaged_files_are_survived(tmp_path):
    rng = random.Random(1)
    source = generate(seed=4, count=6, modern=True)[0] + (
        "class C { NativeList<S1> l = new(Allocator.Persistent); ComputeBuffer b = new ComputeBuffer(1, sizeof(S2));"
        "async void F() { v.AcquireWriteLock(h); await G(); l.Add(x); b.SetData(l); s.SetBuffer(0, id, b);"
        "SignalBus.Push(x); } }"
    )
    for index in range(300):
        damaged = source
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(damaged))
            damaged = damaged[:at] + rng.choice(["", *'{}<>()[];,."=']) + damaged[at + rng.randint(0, 12) :]
        (tmp_path / f"{index}.cs").write_text(damaged)
    report = audit(tmp_path, all_structs=True, diff=True)
    assert report.files == 300
    assert len(report.structs) > 1500


@pytest.mark.parametrize(("name", "cause"), [("gone", "no such file"), ("", "no C# files"), ("a.txt", "not C#")])
def test_nothing_to_audit_is_an_error(tmp_path, name, cause):
    (tmp_path / "a.txt").write_text("struct S {}")
    with pytest.raises(InputError, match=cause):
        audit(tmp_path / name)
