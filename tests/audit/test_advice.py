"""A corrected struct never breaks the program around it."""

import pytest

WASTEFUL = "{ public byte a; public double b; public byte c; }"


def only(report, name="S"):
    (found,) = [each for each in report.structs if each.name == name]
    return found


def rules(struct):
    return {rule for each in struct.findings for rule in (each.rule, *each.also)}


@pytest.mark.parametrize(
    ("field", "use"),
    [
        ("public short padding;", "class C { int F(S s) => 2 * s.padding; }"),
        ("public short padding;", 'class C { string F(S s) => $"{s.padding}"; }'),
        ("public short padding;", "class C {\n#if UNITY_EDITOR\nint F(S s) => s.padding;\n#endif\n}"),
        ("short padding; int F() { return padding; }", ""),
    ],
)
def test_field_named_padding_that_is_read_is_data(check, field, use):
    found = only(check(f"struct S : IComponentData {{ public int width, height; {field} }}", use))
    assert "short padding;" in found.corrected
    assert "padding-name" not in rules(found)


@pytest.mark.parametrize("field", ["public short padding;", "short padding; S(int a) : this() { padding = 0; }"])
def test_padding_that_code_can_name_is_kept(check, field):
    found = only(check(f"struct S : IComponentData {{ public int width; {field} }}"))
    assert "short padding;" in found.corrected
    assert "padding-name" in rules(found)


def test_padding_for_a_cache_line_is_not_waste(check):
    found = only(check("struct S : IComponentData { byte a; long b; long _pad0, _pad1, _pad2, _pad3, _pad4, _pad5; }"))
    assert (found.size, found.bytes_saved, found.findings[0].level) == (64, 0, "law")


def test_explicit_offsets_stay(check):
    fields = "[FieldOffset(0)] public float3 at; [FieldOffset(16)] public long handle; [FieldOffset(32)] public byte b;"
    found = only(check(f"[StructLayout(LayoutKind.Explicit, Size = 48)] struct S {{ {fields} }}"))
    assert (rules(found), found.bytes_saved) == ({"implicit-padding"}, 0)
    for kept in (*fields.split("; "), "Size = 48", "[FieldOffset(12)] private uint _pad0;"):
        assert kept in found.corrected


def test_material_property_keeps_its_size(check):
    found = only(check('[MaterialProperty("_Glow")] struct S : IComponentData { public float Value; }'))
    assert (found.findings, found.corrected, found.dictated) == ([], None, "it mirrors a shader's material property")


@pytest.mark.parametrize(
    "outside",
    [
        "class C { void F() { new ComputeBuffer(1, UnsafeUtility.SizeOf<S>()); } }",
        "class C { void F(Mesh m, NativeArray<S> rows) { m.SetVertexBufferData(rows, 0, 0, 1); } }",
        'class C { [DllImport("reef")] static extern void Step(ref S state); }',
        "class C { S F(IntPtr p) => Marshal.PtrToStructure<S>(p); }",
        "class C { void F(DynamicBuffer<S> rows) { rows.Reinterpret<double3>(); } }",
        "class C { void F(Entity e) { var rows = GetBuffer<S>(e); rows.Reinterpret<double3>(); } }",
        "class C { void F(Entity e) { GetBuffer<S>(e).Reinterpret<double3>(); } }",
        "[StructLayout(LayoutKind.Explicit)] struct U { [FieldOffset(0)] Box<S> a; [FieldOffset(8)] long b; }"
        " struct Box<T> { T a; }",
        "\n// hecton: cold\nstruct Row { S a; }",
    ],
)
def test_layout_dictated_from_outside_is_never_rearranged(check, outside):
    found = only(check(f"struct S : IBufferElementData {WASTEFUL}", outside))
    assert found.dictated and rules(found) <= {"implicit-padding", "gpu-stride"}
    rows = (found.corrected or "a; b; c;").replace("byte ", "").replace("double ", "")
    assert rows.index("a;") < rows.index("b;") < rows.index("c;") and not found.bytes_saved


def test_saved_struct_keeps_its_finding_and_gets_no_correction(check, tmp_path):
    source = f"struct S : IComponentData {WASTEFUL} struct Save {{ S a; }}"
    for options in ({"update_layouts": True, "saved": ["Save"]}, {}):
        found = only(check(source, layouts=tmp_path / "layouts.json", **options))
        assert (found.corrected, "migration" in found.findings[0].fix) == (None, True)


@pytest.mark.parametrize(
    "source",
    [
        "struct S : IComponentData { float3 a; }",
        "struct S : IComponentData { byte a; long b;\n#if UNITY_EDITOR\nint debug;\n#endif\n}",
        "partial struct S : IComponentData { byte a; } partial struct S { long b; }",
        "record struct S(byte A, long B) : IComponentData;",
    ],
)
def test_no_correction_that_grows_the_struct_or_loses_a_part_of_it(check, source):
    found = only(check(source))
    assert found.findings and found.corrected is None


def test_correction_keeps_attributes_and_initialisers(check):
    source = (
        '[InternalBufferCapacity(4)] struct S : IBufferElementData { [Tooltip("m/s; {a}")] byte a = 3; long b;'
        " public S(int x) { b = x; } }"
    )
    for kept in ("[InternalBufferCapacity(4)]", '[Tooltip("m/s; {a}")] byte a = 3;', ": this()"):
        assert kept in only(check(source)).corrected
