// The seabed: sand, and old reef where the cover or the slope calls for it.

{$ include 'hecton.light.wgsl' $}

struct Ground { @builtin(position) clip: vec4f, @location(0) point: vec3f, @location(1) normal: vec3f }

@vertex fn vs_main(@builtin(vertex_index) n: u32) -> Ground {
    let first = bitcast<vec4f>(vertices[2u * n]);
    return Ground(clip_of(first.xyz), first.xyz, vec3f(first.w, bitcast<vec2f>(vertices[2u * n + 1u].xy)));
}

@fragment fn fs_main(g: Ground) -> FragmentOutput {
    let covered = textureSampleLevel(cover, clamped, (g.point.xz - frame.cover_box.xy) / frame.cover_box.z, 0.0);
    let wall = select(g.point.xy, g.point.zy, abs(g.normal.x) > abs(g.normal.z));
    let steep = abs(g.normal.y) < 0.76;
    var on_reef = select(g.point.xz, wall, steep) / 5.3;
    $$ if shadows
        // Parallax: the higher a stone, the farther it leans from the eye.
        let view = normalize(frame.eye - g.point);
        let lean = select(view.xz / (0.4 + abs(view.y)), vec2f(0.0), steep) * 0.012;
        for (var step = 0; step < 3; step++) {
            on_reef += lean * (textureSampleLevel(rock, tiling, on_reef, 2.0).b - 0.45);
        }
    $$ endif
    let ripples = textureSampleBias(sand, glancing, (g.point.zx + g.point.xz * vec2f(0.4, -0.4)) / 6.5, -0.6);
    let relief = textureSampleBias(rock, glancing, on_reef, -0.6);
    let crust = textureSampleBias(crusts, glancing, on_reef, -0.6);
    // The reef's heads break through the sand first, and loose pieces lie farther out.
    let reef = max(covered.g * 0.85, smoothstep(0.92, 0.76, g.normal.y));
    let above = reef + max(relief.b, relief.a * (0.7 + 0.5 * covered.b));
    let stony = smoothstep(1.03, 1.07, above);
    let silt = max(covered.a * 0.5, smoothstep(24.0, 44.0, (frame.surface - g.point.y) * frame.dusk));
    var grains = mix(vec3f(0.73, 0.53, 0.27), vec3f(0.3, 0.29, 0.21), silt) * (0.45 + 1.1 * ripples.b);
    grains = mix(grains, vec3f(0.3, 0.24, 0.2), ripples.a) * (1.0 - 0.15 * covered.g - 0.3 * smoothstep(0.85, 1.05, above));
    let turf = mix(vec3f(0.8, 0.92, 0.7), vec3f(0.98, 0.8, 0.92), smoothstep(0.3, 0.75, covered.b));
    let stone = linear(crust.rgb) * mix(turf, vec3f(0.7), 0.6 * silt);
    let slope = (mix(ripples.gr, relief.rg, stony) - 0.5) * 3.6;
    let normal = normalize(g.normal + vec3f(slope.x, 0.0, slope.y));
    let albedo = mix(grains, stone, stony) * mix({{ 0.7 if shadows else 0.35 }}, 1.0, covered.r);
    return through_water(lit(g.point, normal, albedo, covered.r * mix(1.0, crust.a, stony), 0.12), g.point);
}
