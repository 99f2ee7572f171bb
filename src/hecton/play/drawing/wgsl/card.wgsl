// Far dressing. An instance's position and scale are those of its bounding ball. Light is worked out at the corners.

{$ include 'hecton.shapes.wgsl' $}
{$ include 'hecton.water.wgsl' $}
{$ include 'hecton.instance.wgsl' $}

struct Card {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) light: vec3f,
    @location(2) haze: vec3f,
}

@vertex fn vs_main(@builtin(vertex_index) vertex: u32) -> Card {
    let one = instance(vertex / 6u);
    let corner = quad_corner(vertex);
    let toward = normalize(frame.eye - one.position);
    let right = normalize(vec3f(toward.z, 0.0, -toward.x));
    let up = normalize(cross(toward, right) + vec3f(0.0, 0.6, 0.0));
    let lean = sin(frame.time * 0.9 + dot(one.position.xz, vec2f(0.21, 0.13))) * one.sway * 0.1 * (corner.y + 1.0);
    let point = one.position + (right * corner.x + up * corner.y) * one.scale + vec3f(lean, 0.0, 0.0);
    let own = turned(one.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), toward);
    let view = floor(fract(atan2(own.x, own.z) / TAU + 0.125) * 4.0);
    let size = vec2f(textureDimensions(cards));
    let uv = (vec2f(view, one.extra) + corner * vec2f(0.5, -0.5) + 0.5) * size.x / 4.0 / size;
    let apart = distance(point, frame.eye);
    let clear = clarity(apart);
    let light = vec3f(1.65, 1.7, 1.6) * daylight(point.y) * one.shade + lamp_on(point) * 0.8 + one.glow * 0.2;
    let haze = water_colour((point - frame.eye) / apart) * (1.0 - clear);
    return Card(clip_of(point + toward * one.scale * 0.3), uv, light * clear, haze);
}

@fragment fn fs_main(c: Card) -> FragmentOutput {
    let base = textureSample(cards, clamped, c.uv);
    if base.a < 0.4 { discard; }
    return FragmentOutput(vec4f(linear(base.rgb) * c.light + c.haze, 1.0));
}
