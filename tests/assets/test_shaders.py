"""Unity's shaders, through glslang, since Unity's own compiler is not here."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from hecton import assets

SHADERS = Path(assets.__file__).parent / "unity" / "shipped" / "Shaders"
URP = "Packages/com.unity.render-pipelines.universal/Shaders"
LIT_INPUT = """
float4 _Time; float4x4 objectToWorld;
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
#define UNITY_SETUP_INSTANCE_ID(input)
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))
#define TEXTURE2D_ARGS(map, sampler) 0
half4 _BaseColor, _EmissionColor; half _Cutoff, _BumpScale, _ClearCoatMask, _ClearCoatSmoothness;
struct SurfaceData { half3 albedo, specular, normalTS, emission; half metallic, smoothness, occlusion, alpha;
                     half clearCoatMask, clearCoatSmoothness; };
half4 SampleAlbedoAlpha(float2 uv, int map) { return uv.xyxy; }
half4 SampleMetallicSpecGloss(float2 uv, half alpha) { return uv.xyxy; }
half3 SampleNormal(float2 uv, int map, half scale) { return uv.xyx; }
half3 SampleEmission(float2 uv, half3 colour, int map) { return colour; }
half SampleOcclusion(float2 uv) { return uv.x; }
half AlphaDiscard(half alpha, half cutoff) { return alpha; }
void InitializeStandardLitSurfaceData(float2 uv, out SurfaceData surface) { surface = (SurfaceData)0; }
float3 TransformObjectToWorld(float3 p) { return mul(objectToWorld, float4(p, 1)).xyz; }
float3 TransformWorldToObjectDir(float3 d) { return normalize(mul(d, (float3x3)objectToWorld)); }
"""
PASS = """
struct Attributes {{ float4 {0} : POSITION; float2 texcoord : TEXCOORD0; float2 staticLightmapUV : TEXCOORD1; }};
struct Varyings {{ float3 normalWS : TEXCOORD2; float4 positionCS : SV_POSITION; }};
Varyings {1}Vertex(Attributes input) {{ Varyings v = (Varyings)0; v.positionCS = input.{0}; return v; }}
void {1}Fragment(Varyings input, out half4 colour : SV_Target0)
{{ SurfaceData s; InitializeStandardLitSurfaceData(input.normalWS.xy, s); colour = half4(s.emission, 1); }}
"""
PASSES = {
    "LitForwardPass": ("positionOS", "LitPass"),
    "ShadowCasterPass": ("positionOS", "ShadowPass"),
    "DepthOnlyPass": ("position", "DepthOnly"),
    "LitDepthNormalsPass": ("positionOS", "DepthNormals"),
}
PROBE = """
#include "HectonMotion.hlsl"
RWStructuredBuffer<float4> rows : register(u0);
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID)
{
    float4 masks = rows[2 * id.x], at = rows[2 * id.x + 1];
    rows[2 * id.x] = float4(HectonSway(masks, at.xyz, at.y, 2.0, at.w), HectonSwim(masks, at.z, 0.04, 0.45, at.w));
    rows[2 * id.x + 1].x = HectonPulse(masks, at.xyz, 0.5, at.w);
}
"""


def glslang(tool, folder, source, *options):
    (folder / "source").write_text(source)
    command = [tool("glslangValidator"), f"-I{SHADERS}", "-I.", *options, "source"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("keyword", ["_NORMALMAP", "_HECTON_SURFACE"])
def test_every_urp_pass_compiles_against_stand_ins_for_urps_files(tool, tmp_path, keyword):
    (tmp_path / URP).mkdir(parents=True)
    (tmp_path / URP / "LitInput.hlsl").write_text(LIT_INPUT)
    for name, fields in PASSES.items():
        (tmp_path / URP / f"{name}.hlsl").write_text(PASS.format(*fields))
    shader = (SHADERS / "HectonMotion.shader").read_text()
    programs = re.findall(r"HLSLPROGRAM(.*?)ENDHLSL", shader, re.DOTALL)
    assert len(programs) == len(PASSES) and shader.count("{") == shader.count("}")
    for program in programs:
        source = f"#define {keyword}\n" + re.sub(r"#(pragma|include_with_pragmas).*", "", program)
        for stage, entry in re.findall(r"#pragma (vert|frag)\w+ (\w+)", program):
            glslang(tool, tmp_path, source, "-D", "-V", "--auto-map-bindings", "-S", stage, "-e", entry)


def test_portable_hlsl_keeps_roots_still_and_tips_within_the_assets_bounds(tool, device, tmp_path):
    glslang(tool, tmp_path, PROBE, "-D", "-V", "-S", "comp", "-e", "main", "-o", "probe.spv")
    random = np.random.default_rng(1)
    rows = np.stack([random.random((4000, 4)), random.uniform(-9, 9, (4000, 4))], axis=1).astype("f4")
    rows[:1000, 0, 0], rows[1000:2000, 0, 0] = 0, 1
    buffer = device.create_buffer_with_data(data=rows, usage="STORAGE|COPY_SRC")
    module = device.create_shader_module(code=(tmp_path / "probe.spv").read_bytes())
    pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module, "entry_point": "main"})
    entries, encoder = [{"binding": 0, "resource": {"buffer": buffer}}], device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    work.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
    work.dispatch_workgroups(len(rows))
    work.end()
    device.queue.submit([encoder.finish()])
    got = np.frombuffer(device.queue.read_buffer(buffer), "f4").reshape(rows.shape)
    moved, red = np.linalg.norm(got[:, 0, :3], axis=1), rows[:, 0, 0]
    assert not moved[:1000].any() and (moved <= 2 * red).all() and moved.max() > 1.8
    assert np.allclose(got[:, 0, 3], 0.04 * red * np.sin(2 * np.pi * (rows[:, 1, 2] / 0.45 + rows[:, 1, 3])), atol=1e-4)
    assert (got[:, 1, 0].min(), got[:, 1, 0].max()) == pytest.approx((0.5, 1), abs=1e-3)
