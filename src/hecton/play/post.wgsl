// After the scene: light shafts and glow at a quarter of the size, a blur, and then the finished picture.

@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var haze: texture_2d<f32>;

struct Screen { @builtin(position) clip: vec4f, @location(0) uv: vec2f }

@vertex fn screen(@builtin(vertex_index) corner: u32) -> Screen {
    let clip = covering(corner);
    return Screen(vec4f(clip, 0.0, 1.0), clip * vec2f(0.5, -0.5) + 0.5);
}

fn dither(pixel: vec2f) -> f32 { return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)))); }

@fragment fn gather(s: Screen) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(picture));
    let seen = 0.5 * (
        textureSampleLevel(picture, clamped, s.uv - texel, 0.0) + textureSampleLevel(picture, clamped, s.uv + texel, 0.0));
    let ray = ray_through((s.uv - 0.5) * vec2f(2.0, -2.0));
    let stride = min(seen.a, 30.0) / f32(SHAFT_STEPS);
    var shafts = 0.0;
    var beam = 0.0;
    for (var n = 0; n < SHAFT_STEPS; n++) {
        let along = (f32(n) + dither(s.clip.xy)) * stride;
        let point = frame.eye + ray * along;
        let gap = textureSampleLevel(waves, tiling, entry(point) / 34.0 + frame.time * vec2f(0.004, 0.0025), 0.0);
        let bright = smoothstep(0.37, 0.56, gap.a * (0.2 + gap.b * 0.75));
        shafts += bright * smoothstep(2.0, 12.0, along) * exp(-0.05 * along - 0.075 * max(frame.surface - point.y, 0.0) * frame.dusk);
        beam += lamp_on(point);
    }
    let sunward = 0.5 + 0.5 * dot(ray, frame.sun);
    let glow = min(max(seen.rgb * frame.exposure - 0.9, vec3f(0.0)), vec3f(6.0)) * 0.3 / frame.exposure;
    let light = vec3f(0.11, 0.17, 0.15) * shafts * (0.3 + sunward * sunward) + vec3f(0.0005, 0.001, 0.0012) * beam;
    return vec4f(light * stride + glow, 1.0);
}

fn blurred(uv: vec2f, way: vec2f) -> vec4f {
    let texel = way / vec2f(textureDimensions(picture));
    var sum = textureSampleLevel(picture, clamped, uv, 0.0) * 0.227;
    for (var side = -1.0; side < 2.0; side += 2.0) {
        sum += textureSampleLevel(picture, clamped, uv + texel * side * 1.385, 0.0) * 0.316;
        sum += textureSampleLevel(picture, clamped, uv + texel * side * 3.231, 0.0) * 0.0705;
    }
    return sum;
}

@fragment fn blur_across(s: Screen) -> @location(0) vec4f { return blurred(s.uv, vec2f(1.0, 0.0)); }
@fragment fn blur_down(s: Screen) -> @location(0) vec4f { return blurred(s.uv, vec2f(0.0, 1.0)); }

@fragment fn develop(s: Screen) -> @location(0) vec4f {
    let seen = textureSampleLevel(picture, clamped, s.uv, 0.0).rgb + textureSampleLevel(haze, clamped, s.uv, 0.0).rgb;
    let edge = dot(s.uv - 0.5, s.uv - 0.5);
    let x = mix(seen * frame.exposure * (1.0 - 0.75 * edge), vec3f(0.5, 0.01, 0.0), saturate(frame.hurt * edge * edge * 3.0));
    // Narkowicz's fit of the ACES curve, and a square root for the display's.
    let toned = saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    return vec4f(sqrt(toned) * frame.fade + (dither(s.clip.xy) - 0.5) / 255.0, 1.0);
}

@fragment fn enlarge(s: Screen) -> @location(0) vec4f { return textureSampleLevel(picture, clamped, s.uv, 0.0); }

// The overlay. A mark is a glyph, a rounded box or a ring.

struct Mark {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    @location(1) @interpolate(flat) shape: vec4f,
    @location(2) @interpolate(flat) colour: vec4f,
}

// `span` is its centre and its x axis, on a screen 720 high. `shape` is its kind and then: a glyph's column, row and
// half-size; a box's half-size and corner radius; a ring's radius, half-thickness and share of a turn.
@vertex fn mark(
    @builtin(vertex_index) vertex: u32, @location(0) span: vec4f, @location(1) shape: vec4f, @location(2) colour: vec4f
) -> Mark {
    let corner = quad_corner(vertex);
    let half = select(select(shape.yz, shape.yy + shape.z, shape.x > 1.5) + 1.0, vec2f(shape.w), shape.x < 0.5);
    let local = corner * half;
    let pixel = span.xy + span.zw * local.x + vec2f(-span.w, span.z) * local.y;
    let aspect = length(frame.right) / length(frame.up);
    let clip = vec2f(pixel.x / (360.0 * aspect) - 1.0, 1.0 - pixel.y / 360.0);
    let at = select(local, (shape.yz + corner * 0.5 + 0.5) / vec2f(16.0, 6.0), shape.x < 0.5);
    return Mark(vec4f(clip, 0.0, 1.0), at, shape, colour);
}

@fragment fn mark_face(m: Mark) -> @location(0) vec4f {
    let ink = textureSampleBias(picture, clamped, m.at, -0.6).r;
    let pixel = length(dpdx(m.at));
    let beyond = abs(m.at) - m.shape.yz + m.shape.w;
    let box = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - m.shape.w;
    let swept = fract(atan2(m.at.x, -m.at.y) / TAU) <= m.shape.w;
    let ring = select(9.0, abs(length(m.at) - m.shape.y) - m.shape.z, swept);
    let cover = select(saturate(0.5 - select(box, ring, m.shape.x > 1.5) / pixel), ink, m.shape.x < 0.5);
    return vec4f(m.colour.rgb, 1.0) * m.colour.a * cover;
}
