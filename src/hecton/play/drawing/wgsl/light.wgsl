// Lighting a surface, and seeing it through the water.

{$ include 'hecton.shapes.wgsl' $}
{$ include 'hecton.water.wgsl' $}

$$ if shadows
@group(0) @binding({{ slots.shadows }}) var shadows: texture_depth_2d;
@group(0) @binding({{ slots.nearer }}) var nearer: sampler_comparison;
$$ endif

fn caustic(point: vec3f) -> f32 {
    let beat = frame.time * 9.0;
    let pair = textureSample(caustics, tiling, entry(point) / 7.0, i32(beat) % 32).rg;
    let sharp = 0.75 * smoothstep(48.0, 8.0, (frame.surface - point.y) * frame.dusk);
    return mix(1.0, 5.0 * mix(pair.x, pair.y, fract(beat)), sharp);
}

fn unshadowed(point: vec3f, normal: vec3f) -> f32 {
    $$ if shadows
        let seen = (frame.sun_camera * vec4f(point + normal * 0.09, 1.0)).xyz;
        let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
        var open = 0.0;
        for (var tap = 0u; tap < 4u; tap++) {
            let aside = turned(vec4f(0.0, 0.0, 0.2, 0.98), vec3f(quad_corner(tap + tap / 3u * 2u), 0.0)).xy;
            open += textureSampleCompareLevel(shadows, nearer, at + aside * 0.0008, seen.z - 0.001);
        }
        return mix(open / 4.0, 0.85, smoothstep(0.8, 1.0, max(abs(seen.x), abs(seen.y))));
    $$ else
        return 1.0;
    $$ endif
}

fn skylight(rise: f32) -> vec3f { return mix(vec3f(0.2, 0.37, 0.42), vec3f(0.27, 0.5, 0.72), rise * 0.5 + 0.5); }

fn through_water(colour: vec3f, point: vec3f) -> FragmentOutput {
    let apart = distance(point, frame.eye);
    let ring = smoothstep(1.6, 0.0, abs(apart - frame.ping_m)) * vec3f(0.03, 0.3, 0.26) / frame.exposure;
    return FragmentOutput(vec4f(mix(water_colour((point - frame.eye) / apart), colour + ring, clarity(apart)), 1.0));
}

fn lit(point: vec3f, normal: vec3f, albedo: vec3f, open: f32, gloss: f32) -> vec3f {
    return lit_under(1.0, point, normal, albedo, open, gloss);
}

// `sky` is the share of daylight that the rock overhead lets in. Lamps shine without it.
fn lit_under(sky: f32, point: vec3f, normal: vec3f, albedo: vec3f, open: f32, gloss: f32) -> vec3f {
    let view = normalize(frame.eye - point);
    let facing = dot(normal, frame.sun);
    let clear = unshadowed(point, normal);
    let sun = vec3f(2.2, 1.95, 1.6) * caustic(point) * clear * (0.35 + 0.65 * open);
    let square = saturate(dot(normal, view));
    let sharp = 6.0 + 90.0 * gloss * gloss;
    let shine = pow(saturate(dot(normal, normalize(view + frame.sun))), sharp) * gloss * gloss * 0.5;
    let rim = (1.0 - square) * (1.0 - square) * (1.0 - square) * (0.04 + 0.25 * gloss) * open;
    let diffuse = sun * saturate(facing * 0.85 + 0.15) + skylight(normal.y) * open * (0.75 + 0.25 * clear);
    var colour = (albedo * (diffuse + vec3f(0.3, 0.33, 0.36) * square * square * open * (0.5 + 0.5 * clear)) + sun * shine + skylight(1.0) * rim) * daylight(point.y) * min(frame.tint.g * frame.tint.g + 0.1, 1.0) * sky;
    let lamp = vec3f(1.0, 0.9, 0.72) * lamp_on(point) * (0.4 + 0.6 * open);
    colour += lamp * (albedo * (0.15 + 0.85 * square) + pow(square, sharp) * gloss * gloss * 0.25);
    for (var n = 0; n < {{ lights }}; n++) {
        let toward = frame.lights[2 * n].xyz - point;
        let reach = saturate(1.0 - length(toward) / frame.lights[2 * n].w);
        let wrapped = saturate(dot(normal, normalize(toward)) * 0.7 + 0.3);
        colour += albedo * frame.lights[2 * n + 1].rgb * reach * reach * reach * wrapped;
    }
    return colour;
}
