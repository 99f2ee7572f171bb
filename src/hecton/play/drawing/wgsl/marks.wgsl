// The overlay. A mark is a glyph, a rounded box or a ring. The fraction of its kind is its edge's softness, over 200.

{$ include 'hecton.shapes.wgsl' $}

struct Mark {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    @location(1) @interpolate(flat) shape: vec4f,
    @location(2) @interpolate(flat) colour: vec4f,
}

fn softness(shape: vec4f) -> f32 { return 200.0 * fract(shape.x); }

// `span` is its centre and its x axis, on a screen 720 high. `shape` is its kind and then: a glyph's column, row and
// half-size; a box's half-size and corner radius; a ring's radius, half-thickness and share of a turn.
@vertex fn vs_main(@builtin(vertex_index) vertex: u32) -> Mark {
    let row = vertex / 6u * 3u;
    let span = marks[row];
    let shape = marks[row + 1u];
    let colour = marks[row + 2u];
    let corner = quad_corner(vertex);
    let half = select(select(shape.yz, shape.yy + shape.z, shape.x > 1.5) + 1.0 + softness(shape), vec2f(shape.w), shape.x < 0.5);
    let local = corner * half;
    let pixel = span.xy + span.zw * local.x + vec2f(-span.w, span.z) * local.y;
    let aspect = u_stdinfo.physical_size.x / u_stdinfo.physical_size.y;
    let clip = vec2f(pixel.x / (360.0 * aspect) - 1.0, 1.0 - pixel.y / 360.0);
    let at = select(local, (shape.yz + corner * 0.5 + 0.5) / vec2f(16.0, 6.0), shape.x < 0.5);
    return Mark(vec4f(clip, 0.0, 1.0), at, shape, colour);
}

@fragment fn fs_main(m: Mark) -> FragmentOutput {
    let ink = textureSampleBias(glyphs, clamped, m.at, -0.6).r;
    let pixel = length(dpdx(m.at)) + 2.0 * softness(m.shape);
    let beyond = abs(m.at) - m.shape.yz + m.shape.w;
    let box = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - m.shape.w;
    let swept = fract(atan2(m.at.x, -m.at.y) / TAU) <= m.shape.w;
    let ring = select(9.0, abs(length(m.at) - m.shape.y) - m.shape.z, swept);
    let cover = select(smoothstep(0.0, 1.0, 0.5 - select(box, ring, m.shape.x > 1.5) / pixel), ink, m.shape.x < 0.5);
    return FragmentOutput(vec4f(m.colour.rgb, 1.0) * m.colour.a * cover);
}
