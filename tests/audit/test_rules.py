"""Each rule fires where it should, and stays quiet on ordinary DOTS code."""

import pytest

SEQUENTIAL = "[StructLayout(LayoutKind.Sequential)]"
PACKED = "[StructLayout(LayoutKind.Sequential, Pack = 1)]"
GPU = "class R { void Make() { var b = new ComputeBuffer(9, UnsafeUtility.SizeOf<S>()); } }"


def rules(report):
    """A word for each finding, with `+` between the rules that it gathers."""
    return sorted("+".join((finding.rule, *finding.also)) for finding in report.findings)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("struct S : IComponentData { string a; int[] b; List<int> c; GameObject d; }", "managed-reference " * 4),
        ("class K {} delegate void D(); struct S : IJob { K a; event D b; K? c { get; } }", "managed-reference " * 3),
        ("struct S : IComponentData { In a; } struct In { object o; }", "managed-reference"),
        ("struct S : IComponentData { bool4 a; bool b, c; short d; }", "bool-field+field-order"),
        ("[StructLayout(LayoutKind.Sequential, Pack = 1)] struct S { long a; }", "pack-1"),
        ("struct S : IBufferElementData { float3 a; }", "size-multiple-of-8"),
        (f"{SEQUENTIAL} struct S {{ int a, b; long c; }}", "field-order"),
        (f"{SEQUENTIAL} struct S {{ long a; int b; }}", "implicit-padding"),
        (f"{SEQUENTIAL} struct S {{ int a; short padding1, _reserved; }}", "padding-name"),
        (
            "[StructLayout(LayoutKind.Explicit)] struct S { [FieldOffset(0)] long a; [FieldOffset(2)] int b; }",
            "misaligned-field",
        ),
        (f"struct S {{ float3 a, b; }} {GPU}", "gpu-stride"),
        (f"struct S {{ float2 a; float4 b; float2 c; }} {GPU}", "gpu-stride"),
        (
            f"{PACKED} struct FileRow {{ long a; }} class C {{ NativeList<FileRow> l; }}",
            "pack-1",
        ),
        ("struct G<T> : ISignal { T a; bool4 b; } class C { NativeArray<G<int>> x; }", "bool-field"),
        ("struct S : IComponentData { S next; }", "cyclic-type"),
    ],
)
def test_rule_fires(check, source, expected):
    assert rules(check(source)) == sorted(expected.split())


@pytest.mark.parametrize(
    "source",
    [
        "struct Cold { bool a; string b; }",
        "struct Tag : IComponentData, IEnableableComponent {}",
        "struct S : IComponentData { double3 a; float b; ushort c; byte d, _pad0; }",
        "struct S : IComponentData { Cell a; int b; } struct Cell { int x, y, z; }",
        "struct S : IComponentData { float Padding; int Reserved; }",
        "struct S : IJobParallelFor { [ReadOnly] NativeArray<float> a; byte b; NativeList<int>.ParallelWriter c; }",
        "partial struct S : IJobEntity { float DeltaTime; }",
        "struct S : IJob { [NativeSetClassTypeToNullOnSchedule] object sentinel; }",
        "partial struct S : ISystem { bool ready; EntityQuery query; }",
        "struct S : ISharedComponentData { Mesh mesh; }",
        "[StructLayout(LayoutKind.Sequential, Pack = 1)] struct SaveFileHeader { byte a; long b; }",
        "\n// hecton: cold\n[StructLayout(LayoutKind.Sequential, Pack = 1)]\nstruct Row { byte a; long b; }",
        f"{SEQUENTIAL} struct Os {{ [MarshalAs(UnmanagedType.LPStr)] string name; }}",
        "[StructLayout(LayoutKind.Explicit)] struct U { [FieldOffset(0)] int a; [FieldOffset(0)] double b; }",
        f"struct S {{ float3 position; float age; float4 colour; }} {GPU}",
        'struct S { bool a; } class C { /* NativeArray<S> a; */ string b = "NativeArray<S>"; List<S> c; }',
    ],
)
def test_no_false_alarm(check, source):
    assert rules(check(source)) == []


@pytest.mark.parametrize(
    ("use", "role"),
    [
        ("class C { NativeParallelHashMap<int, S> map; }", "native"),
        ("class C { void F() { var a = new Unity.Collections.NativeQueue<S>(Allocator.Temp); } }", "native"),
        ("struct J : IJob { S settings; }", "job-data"),
        ("class C { void F() { SignalBus<S>.Push(default); } }", "signal"),
        ("class C { void F() { SignalBus.Publish(new S()); } }", "signal"),
        ("interface IMine : IComponentData {} partial struct S : IMine {}", "component"),
        ("class C { void F() { int n = Marshal.SizeOf(typeof(S)); var b = new GraphicsBuffer(t, 1, n); } }", "gpu"),
        ("class C { ComputeBuffer b; S[] rows; void F() { b.SetData(rows); } }", "gpu"),
        ("class C { void F(GraphicsBuffer b) { b.LockBufferForWrite<S>(0, 1); } }", "gpu"),
    ],
)
def test_use_in_another_file_makes_a_struct_hot(check, use, role):
    report = check("partial struct S { float4 a; }", use)
    assert [each.roles for each in report.structs if each.name == "S"] == [[role]]


def test_all_judges_cold_structs(check):
    assert rules(check("struct S { long a; string b; }", all_structs=True)) == ["managed-reference"]


def test_correction_gives_the_struct_and_the_saving(check):
    report = check("\nstruct S : IComponentData {\npublic byte a;\npublic double b;\npublic short c; }")
    (struct,) = report.structs
    assert (struct.size, struct.bytes_saved, struct.padding) == (24, 8, [(1, 7), (18, 6)])
    assert [line.strip() for line in struct.corrected.splitlines()[2:-1]] == [
        "public double b;",
        "public short c;",
        "public byte a;",
        "private byte _pad0;",
        "private uint _pad1;",
    ]
    (found,) = report.findings
    assert (found.rule, found.also, found.line, found.level) == ("field-order", ("implicit-padding",), 4, "waste")


def test_findings_are_ranked_and_fail_on_picks_the_level(check):
    source = """
    struct Flag : IComponentData { bool a; }
    struct Small : IComponentData { byte a; float b; byte c; }
    struct Large : IComponentData { byte a; double b; byte c; double d; byte e; double f; }
    """
    found = check(f"{source} struct Named : IComponentData {{ string a; }}").findings
    assert [(each.subject, each.level, each.bytes_wasted) for each in found] == [
        ("Named.a", "error", 0),
        ("Large", "waste", 16),
        ("Small", "waste", 4),
        ("Flag.a", "law", 0),
    ]
    # 16,320 bytes hold 8 + 32 + 64 + 48 for each entity, in arrays that start on cache lines; then 32 in place of 48.
    assert found[1].entities_per_chunk == (106, 120)
    assert [check(source, fail_on=level).passed for level in ("error", "waste", "law", None)] == [
        True,
        False,
        False,
        False,
    ]


def test_generic_struct_with_many_uses_is_one_finding(check):
    uses = "".join(f"NativeArray<Slot<{each}>> {each}s;" for each in ("int", "float", "long"))
    (found,) = check(f"struct Slot<T> {{ bool used; T value; }} class C {{ {uses} }}").findings
    assert (found.rule, found.also) == ("bool-field", ("field-order", "implicit-padding"))
    assert "and 2 more of its uses" in found.message


@pytest.mark.parametrize(
    ("source", "judged"),
    [
        ("[BakingType] struct S : IComponentData { bool a; }", False),
        ("[TemporaryBakingType] struct S : IBufferElementData { In a; } struct In { bool a; }", False),
        ("struct S { bool a; } class B : Baker<A> { void Bake(A a) { NativeList<S> l; } }", False),
        ("namespace Reef.Authoring { struct S : IJob { bool a; } }", False),
        ("struct S : IComponentData { bool a; } class B : Baker<A> { }", True),
        ("struct S { bool a; } struct Root { BlobArray<S> all; } class B : Baker<A> { }", True),
        ("struct S : IJob { bool a; } class B : Baker<A> { } struct Y { void OnUpdate(ref SystemState s) { } }", True),
        ("[BakingType] struct S : IComponentData { string a; }", True),
    ],
)
def test_baking_code_is_judged_only_for_what_can_crash(check, source, judged):
    assert bool(check(source).findings) == judged
    assert check(source, all_structs=True).findings


@pytest.mark.parametrize(
    "source",
    [
        "struct S { float3 a; } class C { void F(GraphicsBuffer b) { b.LockBufferForWrite<S>(0, 1); } }",
        "struct S { float3 a; } class C { void F(S[] rows) {"
        " var b = new GraphicsBuffer(GraphicsBuffer.Target.Raw, 9, 4); b.SetData(rows); } }",
        "struct S { float3 a; } class C { ComputeBuffer b = new(9, sizeof(S), ComputeBufferType.Raw); }",
    ],
)
def test_raw_buffer_has_no_stride(check, source):
    report = check(source)
    assert (report.structs[0].roles, report.findings) == (["gpu"], [])


TAKE, DROP = "v.AcquireWriteLock(h);", "v.ReleaseWriteLock(h);"
NEW = "new NativeList<int>(8, Allocator.Persistent)"
OWNED = f"NativeList<int> l; void Awake() {{ l = {NEW}; }} void OnDestroy() {{ if (l.IsCreated) l.Dispose(); }}"


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        (f"void F() {{ {TAKE} Work(); {DROP} }}", "lock-not-released"),
        (f"void F() {{ {TAKE} try {{ Work(); }} finally {{ Log(); }} }}", "lock-not-released"),
        (f"void F() {{ {TAKE} v.AcquireWriteLock(g); try {{ }} finally {{ {DROP} }} }}", "lock-not-released"),
        ("void F() { gate.EnterWriteLock(); gate.ExitWriteLock(); }", "lock-not-released"),
        (f"void F() {{ if (!v.TryAcquireWriteLock(in h, out var a)) return; try {{ }} finally {{ {DROP} }} }}", ""),
        (f"void F() {{ try {{ {TAKE} }} finally {{ ReleaseAll(); }} }}", ""),
        ("void F() { using var g = v.AcquireWriteLock(h); using (v.WriteLock(k)) { } }", ""),
        ("void F() { var g = v.AcquireWriteLock(h); using (g) { } }", ""),
        ("bool TryOpen(out NativeArray<int> a) { return ok && v.TryAcquireWriteLock(h, out a); }", ""),
        (f"async Task F() {{ {TAKE} try {{ await G(); }} finally {{ {DROP} }} }}", "lock-across-await"),
        ("IEnumerator F() { using (v.AcquireWriteLock(h)) { yield return null; } }", "lock-across-await"),
        ("IEnumerator F() { lock (gate) { yield return null; } }", "lock-across-await"),
        (
            f"async Task F() {{ await g; {TAKE} try {{ R(async () => await g); }} finally {{ {DROP} }} await g; }}",
            "",
        ),
        (
            f"IEnumerator F() {{ while (!v.TryWriteLock(h)) yield return 0; try {{ }} finally {{ {DROP} }} }}",
            "",
        ),
        (f"NativeList<int> l = {NEW}; void OnDestroy() {{ /* l.Dispose(); */ }}", "undisposed-collection"),
        ("NativeArray<int> a; void Awake() { this.a = new(8, Allocator.Persistent); }", "undisposed-collection"),
        (f"void F() {{ var l = {NEW}; new Fill {{ Output = l }}.Run(); }}", "undisposed-collection"),
        (f"void F() {{ var l = {NEW}; l.Dispose(handle); using var m = {NEW}; }}", ""),
        (f"NativeList<int> F() {{ var l = {NEW}; return l; }}", ""),
        (f"NativeList<int> l = {NEW}; void OnDestroy() {{ SafeRelease(ref l); }}", ""),
        (
            f"NativeList<int>[] all; void F() {{ all[0] = {NEW}; }} void G() {{ foreach (var l in all) l.Dispose(); }}",
            "",
        ),
        (f"void F() {{ var l = {NEW}; Set(new Shared {{ Hits = l }}); }} void G() {{ Get().Hits.Dispose(); }}", ""),
        (f"void F() {{ ref var l = ref Stored(); l = {NEW}; }}", ""),
        (f"NativeList<int> l = {NEW}; ref NativeList<int> Lent => ref l;", ""),
        ("void F() { var a = new NativeArray<int>(8, Allocator.TempJob); }", ""),
        (f"{OWNED} void Update() {{ l.Add(1); for (int i = 0; i < l.Length; i++) Use(l[i]); }}", "unbounded-list"),
        (f"{OWNED} void Update() {{ if (Hit()) l.Add(1); }}", "unbounded-list"),
        (f"{OWNED} void Update() {{ if (done) return; l.Add(1); done = true; }}", ""),
        (f"{OWNED} void Update() {{ if (!l.Contains(1)) l.Add(1); }}", ""),
        (f"{OWNED} void Update() {{ l.Add(1); }} int Take() {{ return l[--l.Length]; }}", ""),
        (f"{OWNED} void Update() {{ l.Add(1); }} void Leave(int berth) => l[berth] = 0;", ""),
        (f"{OWNED} void Update() {{ l.Add(1); new Drain {{ list = l }}.Run(); }}", ""),
        (f"{OWNED} void Give(int slot) => l.Add(slot);", ""),
        (f"public {OWNED} void Update() {{ l.Add(1); }}", ""),
        ("NativeList<int> lent; void Update() { lent.Add(1); }", ""),
        (f"{OWNED} void Update() {{ l.Clear(); l.Add(1); }}", ""),
        (f"{OWNED} void Update() {{ if (l.Length < Max) l.Add(1); }}", ""),
        (f"{OWNED} void Update() {{ l.AddNoResize(1); }} void Start() {{ l.Add(1); }}", ""),
        ("struct J : IJob { public NativeList<int> l; void Execute() { l.Add(1); } }", ""),
    ],
)
def test_method_bodies(check, members, expected):
    report = check(f"class C {{ {members} }}")
    assert rules(report) == expected.split()
    assert all(finding.heuristic for finding in report.findings)


def test_disposal_counts_in_another_part_and_not_in_another_class(check):
    owner = f"partial class C {{ NativeList<int> l = {NEW}; }}"
    assert rules(check(owner, "partial class C { void End() { l.Dispose(); } }")) == []
    assert rules(check(owner, "class D { void End() { l.Dispose(); } }")) == ["undisposed-collection"]


@pytest.mark.parametrize(
    ("above", "beside", "left", "suppressed"),
    [
        ("", "", ["S.a"], 0),
        ("", "// hecton: ignore bool-field -- set from the Inspector", ["S.b"], 1),
        ("", "// hecton: ignore pack-1", ["S.a"], 0),
        ("// hecton: ignore pack-1, bool-field\n/// <summary>Flags.</summary>", "", [], 1),
        ("// hecton: ignore", "", [], 1),
        ("// hecton: ignore-file bool-field\nclass First {}", "", [], 1),
        ('class First { string s = "// hecton: ignore-file"; }', "", ["S.a"], 0),
    ],
)
def test_suppression_comments(check, above, beside, left, suppressed):
    report = check(f"\n{above}\n{SEQUENTIAL}\nstruct S {{\nbool4 a; {beside}\nbool4 b;\n}}")
    assert ([each.subject for each in report.findings], report.suppressed) == (left, suppressed)


def test_misspelt_suppression_is_pointed_out(check):
    assert "did you mean 'bool-field'" in check("struct S {} // hecton: ignore bool-feild").warnings[0]
