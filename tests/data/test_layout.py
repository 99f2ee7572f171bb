"""`hecton layout`, against real compilers."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from hecton.api.audit import audit
from hecton.api.layout import emit_layout, layout
from hecton.data import LayoutError, Vault, load_schema, rows
from hecton.files import InputError

REEF = Path(__file__).with_name("reef.toml")
BOTH = pytest.mark.parametrize("schema", [REEF, None], ids=["schema", "own"])


def output(*command):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def numbers(structs):
    return [number for s in structs for number in (s["size"], *(field["offset"] for field in s["fields"]))]


def for_gpu(schema):
    return [struct for struct in layout(schema)["structs"] if "gpu" in struct["boundaries"]]


@BOTH
def test_gcc_agrees(schema, tool, tmp_path):
    structs, lines = layout(schema)["structs"], []
    for struct in structs:
        fields = [f["name"] + "_" * (f["name"] in ("class", "default")) for f in struct["fields"]]
        lines += [f"sizeof({struct['name']})", *(f"offsetof({struct['name']}, {field})" for field in fields)]
    body = "".join(f'printf("%zu ", {line});' for line in lines)
    (tmp_path / "a.c").write_text(f"{emit_layout('c', schema)}#include <stdio.h>\nint main(void) {{ {body} }}\n")
    output(tool("gcc"), "-std=c11", "-Wall", "-Werror", tmp_path / "a.c", "-o", tmp_path / "a")
    assert [*map(int, output(tmp_path / "a").split())] == numbers(structs)


MEASURE = """class Program { static void Main(string[] names) { foreach (var name in names) {
    var type = System.Type.GetType("Hecton.Records." + name);
    System.Console.WriteLine(Marshal.SizeOf(type));
    foreach (var field in type.GetFields()) if (!field.IsStatic) System.Console.WriteLine(
        Marshal.OffsetOf(type, field.Name) + " " +
        Marshal.SizeOf(field.FieldType.IsEnum ? System.Enum.GetUnderlyingType(field.FieldType) : field.FieldType));
} } }"""


@BOTH
def test_mono_and_the_auditor_agree(schema, tool, tmp_path):
    structs = layout(schema)["structs"]
    (tmp_path / "a.cs").write_text(emit_layout("csharp", schema) + MEASURE)
    output(tool("mcs"), "-warnaserror", tmp_path / "a.cs")
    measured = output(tool("mono"), tmp_path / "a.exe", *(struct["name"] for struct in structs))
    wanted = [[s["size"], *(n for f in s["fields"] for n in (f["offset"], f["size"]))] for s in structs]
    assert [*map(int, measured.split())] == [number for struct in wanted for number in struct]
    assert [s["findings"] for s in audit(tmp_path / "a.cs").to_json()["structs"] if s["findings"]] == []


@BOTH
def test_glslang_agrees(schema, tool, tmp_path):
    for struct in for_gpu(schema):
        name = struct["name"]
        main = f"RWStructuredBuffer<{name}> items;\n[numthreads(1, 1, 1)] void main() {{ items[0] = items[1]; }}"
        (tmp_path / "a.hlsl").write_text(emit_layout("hlsl", schema) + main)
        flags = ["-D", "-V", "-H", "-Od", "-S", "comp", "-e", "main", "-o", tmp_path / "a.spv"]
        listing = output(tool("glslangValidator"), *flags, tmp_path / "a.hlsl")
        offsets = re.findall(rf"MemberDecorate \d+\({name}\) \d+ Offset (\d+)", listing)
        stride = re.findall(r"ArrayStride (\d+)", listing)[-1]
        assert [*map(int, (stride, *offsets))] == numbers([struct])


def test_wgpu_reads_what_numpy_wrote():
    pytest.importorskip("pygfx")  # it must configure wgpu's default device before this test makes it
    compute = pytest.importorskip("wgpu.utils.compute")
    patches = rows(load_schema(REEF).records["Patch"], 2)
    patches.view(np.float32)[:] = np.arange(patches.nbytes // 4)
    patch, corner = patches[1], patches[1]["corners"][2]
    reads = {
        "corners[2].position.z": corner["position"][2],
        "corners[2].normal.x": corner["normal"][0],
        "corners[2].uv.y": corner["uv"][1],
        "tints[1].w": patch["tints"][1][3],
        "target_": patch["target"],
    }
    shader = f"""{emit_layout("wgsl", REEF)}
    @group(0) @binding(0) var<storage, read> items: array<Patch>;
    @group(0) @binding(1) var<storage, read_write> seen: array<f32>;
    @compute @workgroup_size(1) fn main() {{ {"".join(f"seen[{n}] = items[1].{r};" for n, r in enumerate(reads))} }}"""
    seen = compute.compute_with_buffers({0: patches.view(np.float32)}, {1: (len(reads), "f")}, shader, n=1)
    assert seen[1].tolist() == list(reads.values())


def test_the_classic_trap_is_refused_and_its_correction_passes(run_cli, tmp_path):
    head, path = '[records.Vertex]\nboundaries = ["gpu"]\n', tmp_path / "trap.toml"
    path.write_text(head + 'fields = { position = "float3", normal = "float3", uv = "float2" }')
    with pytest.raises(LayoutError, match="'normal' starts at byte 12"):
        load_schema(path)
    done = run_cli("layout", path, "--emit", "wgsl")
    assert (done.returncode, done.stdout) == (1, "")
    path.write_text(head + done.stderr.partition("corrected layout:")[2])
    (struct,) = json.loads(run_cli("layout", path, "--json").stdout)["structs"]
    assert (numbers([struct]), struct["findings"]) == ([48, 0, 12, 16, 28, 32, 40], [])


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ('a = "bool", b = "u32"', "bool-field"),
        ('a = "string", b = "f32[]"', "managed-reference"),
        ('a = "u32", _pad0 = "u32", b = "f64"', "field-order"),
        ('a = "u32"', "size-multiple-of-8"),
        ('a = "u32", padding = "u32"', "padding-name"),
    ],
)
def test_each_rule_is_found(fields, rule, tmp_path):
    (tmp_path / "a.toml").write_text(f"[records.A]\nfields = {{ {fields} }}")
    assert {finding["rule"] for finding in layout(tmp_path / "a.toml")["structs"][0]["findings"]} == {rule}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"double3"', '"duoble3"', "did you mean 'double3'"),
        ('"f32[3]"', '"Door"', "contains itself"),
        ('"f32[3]"', '"f32[99999]"', "1 to 4096"),
        ("centre =", '"a; int b" =', "ASCII letters"),
        ('["shut", "opening", "open"]', "{ shut = 256 }", "does not fit u8"),
        ('"motion"', '"moton"', "did you mean 'motion'"),
        ('["state"]', '["colour"]', "no field 'colour'"),
    ],
)
def test_bad_schema_names_the_cause(old, new, cause, tmp_path):
    (tmp_path / "a.toml").write_text(REEF.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_schema(tmp_path / "a.toml")


def test_schema_runs_in_a_vault_and_its_save_gives_the_counts(tmp_path):
    schema = load_schema(REEF)
    with Vault(schema.buffers.values(), {"doors": 5}) as vault:
        with vault.owner("hull").write(schema.buffers["doors"]) as doors:
            doors.append(rows(schema.records["Door"], 2))
        vault.save(tmp_path / "a.hsave")
    (doors,) = layout(REEF, counts=tmp_path / "a.hsave")["buffers"]
    assert (doors["capacity"], doors["count"], doors["route_card"]["acquire"]) == (5, 2, "motion")
