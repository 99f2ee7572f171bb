// Light shafts, the lamp's beam, and the glow of what is brighter than white.

{$ include 'hecton.water.wgsl' $}

@fragment fn fs_main(s: Varyings) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(picture));
    let seen = 0.5 * (
        textureSampleLevel(picture, texSampler, s.texCoord - texel, 0.0) + textureSampleLevel(picture, texSampler, s.texCoord + texel, 0.0));
    let ray = ray_through((s.texCoord - 0.5) * vec2f(2.0, -2.0));
    let depth = textureLoad(depths, vec2i(s.texCoord / texel), 0);
    let ahead = {{ near_m }} / (1.0 - depth * (1.0 - {{ near_m }} / {{ farthest_m }}));
    let stride = min(ahead / dot(ray, frame.forward), 30.0) / f32({{ shaft_steps }});
    var shafts = 0.0;
    var beam = 0.0;
    for (var n = 0; n < {{ shaft_steps }}; n++) {
        let along = (f32(n) + dither(s.position.xy)) * stride;
        let point = frame.eye + ray * along;
        let gap = textureSampleLevel(waves, texSampler, fract(entry(point) / 34.0 + frame.time * vec2f(0.004, 0.0025)), 0.0);
        let bright = smoothstep(0.37, 0.56, gap.a * (0.2 + gap.b * 0.75));
        shafts += bright * smoothstep(2.0, 12.0, along) * exp(-0.05 * along - 0.075 * max(frame.surface - point.y, 0.0) * frame.dusk);
        beam += lamp_on(point);
    }
    let sunward = 0.5 + 0.5 * dot(ray, frame.sun);
    let glow = min(max(seen.rgb * frame.exposure - 0.9, vec3f(0.0)), vec3f(6.0)) * 0.3 / frame.exposure;
    let light = vec3f(0.11, 0.17, 0.15) * shafts * (0.3 + sunward * sunward) + vec3f(0.0005, 0.001, 0.0012) * beam;
    return vec4f(light * stride + glow, 1.0);
}
