// A model as the sun sees it.

{$ include 'hecton.shapes.wgsl' $}
{$ include 'hecton.vertex.wgsl' $}

@vertex fn vs_main(@builtin(vertex_index) corner: u32, @builtin(instance_index) n: u32) -> @builtin(position) vec4f {
    let one = instance(n);
    let v = in_pose(corner, one);
    return clip_of(swayed(one, v.position, v.channels));
}

@fragment fn fs_main() -> FragmentOutput { return FragmentOutput(vec4f(0.0)); }
