"""Unity's shaders, through glslang, since Unity's own compiler is not here."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from hecton import assets

SHADERS = Path(assets.__file__).parent / "unity" / "shipped" / "Shaders"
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
    return done.stdout


def compile_passes(tool, folder, shader, keywords=()):
    """Each pass's reflection. Every file of URP's is the one stand-in."""
    text = shader.read_text()
    for path in re.findall(r'"(Packages/.*)"', "".join(file.read_text() for file in (shader, *SHADERS.iterdir()))):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(Path(__file__).with_name("UrpStandIns.hlsl").read_text())
    for program in re.findall(r"HLSLPROGRAM(.*?)ENDHLSL", text, re.DOTALL):
        source = "".join(f"#define {keyword}\n" for keyword in keywords)
        source += re.sub(r"#(pragma|include_with_pragmas).*", "", program)
        for stage, entry in re.findall(r"#pragma (vert|frag)\w+ (\w+)", program):
            flags = ("-D", "-V", "-q", "--reflect-all-block-variables", "--auto-map-bindings", f"-I{shader.parent}")
            yield glslang(tool, folder, source, *flags, "-S", stage, "-e", entry)


@pytest.mark.parametrize("has_features", [False, True])
def test_every_pass_compiles_and_has_its_properties_where_the_srp_batcher_needs_them(tool, tmp_path, has_features):
    text = (shader := SHADERS / "HectonMotion.shader").read_text()
    features = set(re.findall(r"#pragma shader_feature\w+ (\w+)", text)) if has_features else ()
    properties, layouts = set(re.findall(r'(_\w+)\("', text)), set()
    for said in compile_passes(tool, tmp_path, shader, features):
        uniforms, _, rest = said.partition("Uniform block reflection:")
        blocks = re.findall(r"^(\S+): offset -1", rest, re.MULTILINE)
        members = re.findall(r"^(?:\S+\.)?(\w+): offset (\d+), .*? index (\d+)", uniforms, re.MULTILINE)
        own = {name: offset for name, offset, block in members if blocks[int(block)] == "UnityPerMaterial"}
        assert {name for name, _, _ in members} & properties <= own.keys()
        assert {name.removesuffix("_ST") for name in own} <= properties
        layouts |= {frozenset(own.items())} if own else set()
    assert len(layouts) == 1
    assert {"MotionVectors", "ShadowCaster", "DepthOnly", "Meta"} < set(re.findall(r'"LightMode" = "(\w+)"', text))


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
