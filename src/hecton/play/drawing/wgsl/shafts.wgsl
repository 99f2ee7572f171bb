// Light shafts, the lamp's beam, and the glow of what is brighter than white. Alpha is the light left in crevices.

{$ include 'hecton.water.wgsl' $}

fn ahead_at(uv: vec2f) -> f32 {
    let depth = textureLoad(depths, vec2i(clamp(uv, vec2f(0.0), vec2f(0.9999)) * vec2f(textureDimensions(depths))), 0);
    return {{ near_m }} / (1.0 - depth * (1.0 - {{ near_m }} / {{ farthest_m }}));
}

// Opposite taps are averaged, so that a flat slope shades nothing.
fn openness(uv: vec2f, ahead: f32, jitter: f32) -> f32 {
    let span = min(0.45 / ahead, 0.14) / vec2f(length(frame.right), length(frame.up));
    var closed = 0.0;
    for (var n = 0.0; n < 8.0; n += 1.0) {
        let turn = 2.4 * n + 6.283 * jitter;
        let aside = vec2f(cos(turn), sin(turn)) * span * (n + 1.0) / 8.0;
        let nearer = ahead * 2.0 / (ahead / ahead_at(uv + aside) + ahead / ahead_at(uv - aside));
        closed += smoothstep(0.03, 0.3, ahead - nearer) * smoothstep(1.6, 0.6, ahead - nearer);
    }
    return 1.0 - min(0.55, 0.13 * closed) * clarity(ahead).r;
}

@fragment fn fs_main(s: Varyings) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(picture));
    let seen = 0.5 * (
        textureSampleLevel(picture, texSampler, s.texCoord - texel, 0.0) + textureSampleLevel(picture, texSampler, s.texCoord + texel, 0.0));
    let ray = ray_through((s.texCoord - 0.5) * vec2f(2.0, -2.0));
    let ahead = ahead_at(s.texCoord);
    let stride = min(ahead / dot(ray, frame.forward), 30.0) / f32({{ shaft_steps }});
    var shafts = 0.0;
    var beam = 0.0;
    for (var n = 0; n < {{ shaft_steps }}; n++) {
        let along = (f32(n) + dither(s.position.xy)) * stride;
        let point = frame.eye + ray * along;
        let gap = textureSampleLevel(waves, texSampler, fract(entry(point) / 34.0 + frame.time * vec2f(0.004, 0.0025)), 0.0);
        let bright = smoothstep(0.39, 0.56, gap.a * (0.2 + gap.b * 0.75));
        shafts += bright * smoothstep(4.0, 16.0, along) * exp(-0.05 * along - 0.075 * max(frame.surface - point.y, 0.0) * frame.dusk);
        beam += lamp_on(point);
    }
    let sunward = 0.5 + 0.5 * dot(ray, frame.sun);
    let glow = min(max(seen.rgb * frame.exposure - 0.9, vec3f(0.0)), vec3f(6.0)) * 0.3 / frame.exposure;
    let light = vec3f(0.11, 0.17, 0.15) * frame.tint * min(frame.tint.g, 1.0) * shafts * (0.45 + 0.6 * sunward * sunward) + vec3f(0.0005, 0.001, 0.0012) * beam;
    return vec4f(light * stride + glow, {{ 'openness(s.texCoord, ahead, dither(s.position.xy))' if shadows else '1.0' }});
}
