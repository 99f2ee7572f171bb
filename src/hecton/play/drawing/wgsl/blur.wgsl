// Half of a Gaussian blur.

@fragment fn fs_main(s: Varyings) -> @location(0) vec4f {
    let uv = s.texCoord;
    let texel = vec2f({{ way }}) / vec2f(textureDimensions(picture));
    var sum = textureSampleLevel(picture, texSampler, uv, 0.0) * 0.227;
    for (var side = -1.0; side < 2.0; side += 2.0) {
        sum += textureSampleLevel(picture, texSampler, uv + texel * side * 1.385, 0.0) * 0.316;
        sum += textureSampleLevel(picture, texSampler, uv + texel * side * 3.231, 0.0) * 0.0705;
    }
    return sum;
}
