"""Name lookup, Unity's types, and what must stay unknown."""

import pytest

from hecton.api.audit import audit


def struct(report, name="S"):
    (found,) = [each for each in report.structs if name in (each.name, each.full_name)]
    return found


@pytest.mark.parametrize(
    ("written", "offset", "size"),
    [
        ("float3", 4, 12),
        ("half3", 2, 6),
        ("bool4x3", 1, 12),
        ("double3x4", 8, 96),
        ("quaternion", 4, 16),
        ("Unity.Mathematics.Random", 4, 4),
        ("Color32", 4, 4),
        ("Bounds", 4, 24),
        ("Entity", 4, 8),
        ("FixedString64Bytes", 2, 64),
        ("BlobAssetReference<Missing>", 8, 8),
        ("Unity.Transforms.LocalTransform", 4, 32),
        ("global::System.Int16", 2, 2),
        ("Missing*", 8, 8),
        ("long?", 8, 16),
    ],
)
def test_library_types(check, written, offset, size):
    field = struct(check(f"struct S {{ byte a; {written} b; }}", all_structs=True)).fields[1]
    assert (field.offset, field.size) == (offset, size)


@pytest.mark.parametrize(
    ("source", "size"),
    [
        ("namespace Game { struct Entity { byte a; } struct S { Entity e; } }", 1),
        ("namespace A { struct X { long a; } namespace B { struct X { short a; } struct S { X x; } } }", 2),
        ("namespace A.B { struct X { short a; } } namespace A.C { struct S { B.X x; } }", 2),
        ("using M = Unity.Mathematics; using Cell = Unity.Mathematics.int2; struct S { M.half a; Cell b; }", 12),
        ("using static Outer; class Outer { public const int N = 3; } struct S { fixed short a[N]; }", 6),
        (
            "class B { struct X { int a; } const int N = 2; } class D : B { struct S { X x; fixed int y[N]; } }",
            12,
        ),
        ("namespace Game; struct S { Box<Box<short>> b; } struct Box<T> { T a, b; }", 8),
        ("struct S { const int N = 4; fixed byte a[(N) - 1]; }", 3),
        ("struct S { static long a; const long b = 1; int C => 1; static int D { get; } int this[int i] => i; }", 1),
        ("using L = StructLayoutAttribute; [L(LayoutKind.Sequential, Pack = 2)] struct S { byte a; long b; }", 10),
        ('struct S { string Name => "field"; }', 1),
        ("struct S { long A { get => field; set => field = value; } }", 8),
        ("record struct S(byte A, long B) { int C { get; init; } }", 24),
        ("partial struct S { byte a; } partial struct S { long b; byte c; }", 24),
    ],
)
def test_lookup_and_storage(check, source, size):
    assert struct(check(source, all_structs=True)).size == size


def test_types_and_global_usings_cross_files(check):
    report = check(
        "global using Core; [StructLayout(LayoutKind.Explicit)] partial struct S { [FieldOffset(Sizes.Head)] Id b; }",
        "namespace Core { enum Id : short {} static class Sizes { public const int Head = 6; } }",
        "partial struct S { [FieldOffset(0)] int a; }",
    )
    assert {field.name: field.offset for field in struct(report).fields} == {"a": 0, "b": 6}
    assert struct(report).size == 8


def test_namesakes_in_sibling_projects_stay_apart(tmp_path):
    for project, written in (("One", "short"), ("Two", "long")):
        folder = tmp_path / project / "Assets"
        folder.mkdir(parents=True)
        (folder / "Id.cs").write_text(f"struct Id {{ {written} value; }}")
        (folder / "S.cs").write_text(f"partial struct S {{ Id id{project}; }}")
    assert [each.size for each in audit(tmp_path, all_structs=True).structs if each.name == "S"] == [2, 8]


@pytest.mark.parametrize(
    ("sources", "reason"),
    [
        (["struct S { Missing a; }"], "Missing is not declared"),
        (["struct S { Random a; }"], "could be System.Random or Unity.Mathematics.Random"),
        (["struct S { NativeArray<int>.Enumerator a; }"], "needs the source of its package"),
        (["namespace Unity.Physics.Authoring { struct S : IJob { Material a; } }"], "source was not found"),
        (["struct S { (byte, long) a; }"], "tuple"),
        (["struct S { fixed int a[Other.N]; }"], "Other.N is not declared"),
        (["struct S { const int A = B, B = A; fixed int a[A]; }"], "defined by itself"),
        (["struct S { fixed int a[1 / 0]; }"], "not a valid constant"),
        (["struct S(int seed) { int Next() => seed; }"], "captured"),
        (["[StructLayout(LayoutKind.Auto)] struct S { int a; }"], "Auto"),
        (["struct S { int a; float b float c; }"], "syntax error"),
        (["partial struct S { long a; byte b; }", "partial struct S { byte c; }"], "several files"),
        (["using Vendor; struct S { LocalTransform a; }"], "not declared"),
    ],
)
def test_unknown_is_never_guessed(check, sources, reason):
    found = struct(check(*sources, all_structs=True))
    assert found.size is None
    assert reason in found.unknown
    assert not found.findings


@pytest.mark.parametrize(
    ("written", "offset", "player", "editor"),
    [
        ("EntityArchetype", 8, 16, 16),
        ("AllocatorManager.AllocatorHandle", 2, 6, 6),
        ("ComponentType", 4, 12, 12),
        ("Unity.Burst.Intrinsics.v128", 8, 24, 24),
        ("math.RotationOrder", 1, 2, 2),
        ("JobHandle", 8, 24, 32),
        ("NativeArray<int>", 8, 24, 56),
        ("NativeList<int>.ParallelWriter", 8, 16, 32),
        ("Box<NativeList<int>>", 8, 16, 40),
    ],
)
def test_sizes_in_the_player_and_in_the_editor(check, written, offset, player, editor):
    source = f"struct Box<T> {{ T a; }} struct S : IComponentData {{ byte tag; {written} value; }}"
    found = struct(check(source))
    assert (found.fields[1].offset, found.size, found.editor_size) == (offset, player, editor)
    assert struct(check(source, defines=["ENABLE_UNITY_COLLECTIONS_CHECKS"])).size == editor


def test_fields_of_the_editor_count_only_there(check):
    inner = "struct In { int a;\n#if UNITY_EDITOR\nDebugName name; struct DebugName { long a, b; }\n#endif\n}"
    found = struct(check(inner, "struct S : IComponentData { In a; int b; }"))
    assert (found.size, found.editor_size) == (8, 32)


def test_holes_before_an_unknown_field_are_reported(check):
    found = struct(check("struct S : IComponentData { byte a; int b; byte c; Missing d; byte e; long f; }"))
    assert (found.size, found.padding) == (None, [(1, 3)])
    assert [each.offset for each in found.fields] == [0, 4, 8, None, None, None]
    assert [(each.rule, each.also) for each in found.findings] == [("field-order", ("implicit-padding",))]


def test_an_extension_of_an_absent_type_does_not_stand_in_for_it(check):
    extension = "namespace Unity.Mathematics { partial struct float3x4 { void F() {} } }"
    assert struct(check(extension, "struct S : IComponentData { float3x4 a; }")).size == 48


def test_generic_struct_is_judged_as_it_is_used(check):
    report = check("struct Slot<T> { byte used; T value; } class C { NativeArray<Slot<long>> slots; }")
    assert [field.offset for field in struct(report, "Slot<long>").fields] == [0, 8]


@pytest.mark.parametrize(("defines", "size"), [((), 1), (["A"], 8), (["A;B"], 2), (["C"], 4)])
def test_conditions_choose_fields(check, defines, size):
    source = """
    /*
    #if NEVER
    */
    struct S {
    #if A && !(B || false) // wide
        long a;
    #elif B == true
        short a;
    #else
      #if C
        int a;
      #endif
    #endif
    }"""
    report = check(source, all_structs=True, defines=defines)
    assert (struct(report).size, struct(report).line, report.warnings) == (size, 5, [])


def test_structs_hidden_by_a_condition_are_mentioned(check):
    assert check("\n#if UNITY_EDITOR\nstruct S {}\n#endif").skipped_conditions == ["UNITY_EDITOR"]
