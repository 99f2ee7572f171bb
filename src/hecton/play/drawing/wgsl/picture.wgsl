// The finished picture of the water, under the overlay.

{$ include 'hecton.shapes.wgsl' $}

struct Screen { @builtin(position) clip: vec4f, @location(0) uv: vec2f }

@vertex fn vs_main(@builtin(vertex_index) corner: u32) -> Screen {
    let clip = covering(corner);
    return Screen(vec4f(clip, 0.0, 1.0), clip * vec2f(0.5, -0.5) + 0.5);
}

@fragment fn fs_main(s: Screen) -> FragmentOutput {
    return FragmentOutput(textureSampleLevel(picture, clamped, s.uv, 0.0));
}
