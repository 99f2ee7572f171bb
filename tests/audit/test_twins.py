"""A GPU struct against its twin in a shader."""

import random
import re

import pytest

from hecton.api.audit import audit
from hecton.audit.hlsl import read_shader
from hecton.audit.shader_layout import ShaderLayouts
from tests.audit.random_structs import run

UPLOAD = """using UnityEngine; using Unity.Mathematics;
class School { ComputeBuffer b; Fish[] all; void Start() { b = new ComputeBuffer(9, Marshal.SizeOf<Fish>()); %s } }"""
BUFFER = "RWStructuredBuffer<Fish> _Fish;"


def mismatches(folder):
    return [each.message for each in audit(folder).findings if each.rule == "gpu-mismatch"]


@pytest.mark.parametrize(
    ("csharp", "hlsl", "said"),
    [
        ("Vector3 at; float age;", "float3 at; float age;", None),
        ("float3 m_Position; float r;", "float4 position;", None),
        ("float x, y; int id; Color32 tint;", "half2 xy; uint id; uint tint;", None),
        ("half2 uv; ushort a, b; uint live;", "uint uv; uint ab; bool live;", None),
        ("Matrix4x4 m; int _pad0;", "row_major float4x4 m; float pad; float F(int a) { if (a) { return 1; } }", None),
        ("unsafe fixed float w[6];", "float w[COUNT * 2];", None),
        ("Fin fin; struct Fin { public float3 axis; public int side; }", "Fin fin;", None),
        ("float3 at; float3 heading;", "float3 heading; float3 at;", "at is at 0 in C#, and at 12 in Fish"),
        ("float3 at; float age;", "float3 at; float size; float age;", "age is at 12 in C#, and at 16"),
        ("float3 at; int age;", "float3 at; float age;", "int age (4 bytes) is read as float age (4 bytes)"),
        ("float3 at; int kind;", "float3 at; float species;", "int kind (4 bytes) is read as float species"),
        ("float3 at; bool live;", "float3 at; bool live;", "bool live (1 byte) is read as bool live (4 bytes)"),
        ("float3 at; half age;", "float3 at; half age;", "half age (2 bytes) is read as half age (4 bytes)"),
        ("float3 at; float3 to;", "float3 at; float4 to;", "it is 24 bytes in C#, and 28"),
        (
            "Fin fin; struct Fin { public int side; public float3 axis; }",
            "Fin fin;",
            "fin.side is at 0 in C#, and at 12",
        ),
    ],
)
def test_fields_are_compared(tree, csharp, hlsl, said):
    files = {
        "Scripts/School.cs": f"{UPLOAD % ''} struct Fish {{ {csharp} }}",
        "Shaders/Common.hlsl": "#define COUNT 3 // fins\nstruct Fin { float3 axis; int side; };",
        "Shaders/Swim.compute": f'#include "Common.hlsl"\n/* struct Fish {{ }} */\nstruct Fish {{ {hlsl} }};\n{BUFFER}',
    }
    report = audit(tree(files))
    (fish,) = [each for each in report.structs if each.name == "Fish"]
    assert [re.sub(r"\(.*/", "(", each) for each in fish.twins] == ["Fish (Swim.compute:3)"]
    errors = [(each.rule, said in each.message) for each in report.findings if each.level == "error"]
    assert errors == ([("gpu-mismatch", True)] if said else [])


@pytest.mark.parametrize(
    "binding",
    [
        's.SetBuffer(0, "_Boids", b);',
        'm.SetBuffer(Shader.PropertyToID("_Boids"), this.b);',
        'int id = Shader.PropertyToID("_Boids"); Shader.SetGlobalBuffer(id, b);',
    ],
)
def test_twin_of_another_name_is_found_through_its_buffer(tree, binding):
    shader = 'Shader "Reef/{" { HLSLPROGRAM struct Boid { float3 p; float3 v; }; StructuredBuffer<Boid> _Boids; }'
    (said,) = mismatches(tree({"a.cs": f"{UPLOAD % binding} struct Fish {{ float3 at; }}", "Draw.shader": shader}))
    assert "it is 12 bytes in C#, and 24 in Boid" in said


def test_twin_can_be_named_in_a_comment(tree):
    source = "// hecton: twin Boid\nstruct Fish { float a; }\n// hecton: twin Gone\nstruct Other { float a; }"
    report = audit(tree({"a.cs": source, "a.hlsl": "struct Boid { int a; };"}))
    assert ([each.rule for each in report.findings], "twin Gone" in report.warnings[0]) == (["gpu-mismatch"], True)


def test_stale_copy_in_a_second_shader_is_found(tree):
    files = {
        "a.cs": f"{UPLOAD % ''} struct Fish {{ float3 at; float3 to; float3 up; float age; }}",
        "Swim.compute": f"struct Fish {{ float3 at; float3 to; float3 up; float age; }}; {BUFFER}",
        "Draw.shader": f"struct Fish {{ float3 at; float3 to; float3 up; }}; {BUFFER}",
    }
    (said,) = mismatches(tree(files))
    assert "Draw.shader" in said and "Swim.compute" not in said


def test_shaders_in_one_folder_keep_to_their_own_structs(tree):
    files = {}
    for name, fields in (("Reef", "float3 at;"), ("Deep", "float3 at; float age;")):
        script = f"struct Fish {{ {fields} }} void F() {{ var b = new ComputeBuffer(1, sizeof(Fish)); BIND }}"
        files[f"Scripts/{name}.cs"] = f"class {name} {{ {script} }}".replace("BIND", 's.SetBuffer(0, "_Fish", b);')
        files[f"Shaders/{name}.compute"] = f"struct Fish {{ {fields} }}; {BUFFER}"
    report = audit(tree(files))
    assert [(each.full_name[:4], *(twin[-15:-11] for twin in each.twins)) for each in report.structs] == [
        ("Deep", "Deep"),
        ("Reef", "Reef"),
    ]


def test_namesakes_are_not_twins(tree):
    files = {
        "Reef/a.cs": f"{UPLOAD % ''} struct Fish {{ float4 at; }}",
        "Reef/a.compute": f"struct Fish {{ float4 at; }}; {BUFFER}",
        "Deep/a.compute": f"struct Fish {{ float2 at; }}; {BUFFER}",
        "Cpu/a.cs": "struct Vertex : IComponentData { long at; long id; }",
        "Cpu/a.hlsl": "struct Vertex { float3 at; }; StructuredBuffer<Vertex> v;",
    }
    assert mismatches(tree(files)) == []


def test_constant_buffer_has_its_own_packing(tree):
    source = """using Unity.Mathematics; struct Water { float2 tide; float3 tint; } class C { void F(Water[] all) {
        var b = new GraphicsBuffer(GraphicsBuffer.Target.Constant, 1, 32); b.SetData(all);
        s.SetConstantBuffer("Sea", b, 0, 32); } }"""
    (said,) = mismatches(
        tree({"a.cs": source, "a.hlsl": "CBUFFER_START(Sea)\nfloat2 tide;\nfloat3 tint;\nCBUFFER_END"})
    )
    assert "tint is at 8 in C#, and at 16" in said


def test_stride_written_as_a_number_is_checked(tree):
    source = """using UnityEngine; struct Fish { Vector3 at; float age; } class C {
        const int Stride = sizeof(float) * 3;
        void F() { var all = new Fish[9]; var b = new ComputeBuffer(9, Stride); b.SetData(all); } }"""
    (said,) = mismatches(tree({"a.cs": source}))
    assert "it is 16 bytes, and its buffer has a stride of 12" in said


@pytest.mark.parametrize("fields", ["float3 at;\n#if DEEP\nfloat age;\n#endif\n", "float3 at; FIELDS", "Gone at;"])
def test_twin_that_the_source_does_not_settle_is_noted_and_not_guessed(tree, fields):
    binding = 's.SetBuffer(0, "_Fish", b);'
    files = {
        "a.cs": f"{UPLOAD % binding} struct Fish {{ float4 at; }}",
        "a.hlsl": f"struct Fish {{ {fields} }}; {BUFFER}",
    }
    report = audit(tree(files))
    assert (report.findings, "not checked against Fish" in report.structs[0].notes[0]) == ([], True)


SHAPES = {"float": "float", "int": "int", "uint": "uint", "float4x4": "mat4"}
SHAPES |= {f"{scalar}{n}": f"{vector}{n}" for scalar, vector in (("float", "vec"), ("int", "ivec")) for n in (2, 3, 4)}


def compiled_offsets(tool, folder, name, source, *flags):
    (folder / name).write_text(source)
    listing = run(tool("glslangValidator"), "-V", "-H", *flags, name, cwd=folder)
    names = dict(re.findall(r'MemberName (\S+ \d+) +"(f\d+_\d+)"', listing))
    offsets = re.findall(r"MemberDecorate (\S+ \d+) Offset (\d+)", listing)
    return {names[member]: int(offset) for member, offset in offsets}


@pytest.mark.parametrize("constant", [False, True])
def test_offsets_match_glslang(tool, tmp_path, constant):
    """glslang packs a cbuffer by Direct3D's rules, and GLSL's `scalar` layout is that of a structured buffer."""
    rng = random.Random(5)
    shapes = SHAPES if constant else SHAPES | {"double": "double", "float3x3": "mat3"}
    blocks = [
        [
            (rng.choice(list(shapes)), f"f{n}_{i}" + "[3]" * (rng.random() < 0.15 and (i == 5 or not constant)))
            for i in range(6)
        ]
        for n in range(12)
    ]
    hlsl = "".join(f"cbuffer B{n} {{ {''.join(f'{t} {f};' for t, f in each)} }};\n" for n, each in enumerate(blocks))
    if constant:
        uses = " + ".join(f"(float)f{n}_0" for n in range(len(blocks)))
        main = f"RWBuffer<float> o; [numthreads(1,1,1)] void main() {{ o[0] = {uses}; }}"
        theirs = compiled_offsets(tool, tmp_path, "a.comp", hlsl + main, "-D", "-e", "main", "--hlsl-offsets", "--amb")
    else:
        glsl = "#version 450\n#extension GL_EXT_scalar_block_layout : require\n"
        for n, each in enumerate(blocks):
            glsl += f"layout(scalar, binding={n}) buffer B{n} {{ {''.join(f'{shapes[t]} {f};' for t, f in each)} }};\n"
        uses = "".join(f"f{n}_0 = f{n}_0;" for n in range(len(blocks)))
        theirs = compiled_offsets(tool, tmp_path, "a.comp", f"{glsl} void main() {{ {uses} }}")
    layouts = ShaderLayouts({"a": (shader := read_shader(hlsl))})
    ours = {part.path[0]: part.offset for each in shader.structs for part in layouts.place("a", each, constant).parts}
    assert ours == theirs
