// Exposure, the vignette and the tone curve.

{$ include 'hecton.water.wgsl' $}

@fragment fn fs_main(s: Varyings) -> @location(0) vec4f {
    let veil = textureSampleLevel(haze, texSampler, s.texCoord, 0.0);
    let seen = textureLoad(picture, vec2i(s.position.xy), 0).rgb * veil.a + veil.rgb;
    let edge = dot(s.texCoord - 0.5, s.texCoord - 0.5);
    let vivid = max(mix(vec3f(dot(seen, vec3f(0.25, 0.6, 0.15))), seen, 1.04), vec3f(0.0));
    let x = mix(vivid * frame.exposure * (1.0 - 0.75 * edge), vec3f(0.5, 0.01, 0.0), saturate(frame.hurt * edge * edge * 3.0));
    // Narkowicz's fit of the ACES curve, and a square root for the display's.
    let toned = saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    return vec4f(sqrt(toned) * frame.fade + (dither(s.position.xy) - 0.5) / 255.0, 1.0);
}
