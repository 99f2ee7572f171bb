// The ground: sand, with old reef, bedded limestone and basalt where its vertex colours call for them.

{$ include 'hecton.light.wgsl' $}

const DIP = vec2f(0.05, 0.03);  // as `terrain.forms.DIP`

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) paint: vec4f,
}

@vertex fn vs_main(@builtin(vertex_index) n: u32) -> Ground {
    let first = bitcast<vec4f>(vertices[2u * n]);
    let second = vertices[2u * n + 1u];
    return Ground(clip_of(first.xyz), first.xyz, vec3f(first.w, bitcast<vec2f>(second.xy)), unpack4x8unorm(second.z));
}

@fragment fn fs_main(g: Ground) -> FragmentOutput {
    let up = normalize(g.normal);
    var on_reef = g.point.xz / 5.3;
    $$ if shadows
        // Parallax: the higher a stone, the farther it leans from the eye.
        let view = normalize(frame.eye - g.point);
        for (var step = 0; step < 3; step++) {
            on_reef += view.xz / (0.4 + abs(view.y)) * 0.012 * (textureSampleLevel(rock, tiling, on_reef, 2.0).b - 0.45);
        }
    $$ endif
    let flow = frame.ripples.xy;
    let across = vec2f(flow.y, -flow.x);
    let ripples = textureSampleBias(sand, glancing, vec2f(dot(g.point.xz, across), dot(g.point.xz, flow)) / 6.0, -0.6);
    let relief = textureSampleBias(rock, glancing, on_reef, -0.6);
    let crust = textureSampleBias(crusts, glancing, on_reef, -0.6);
    let broad = textureSampleLevel(rock, tiling, (g.point.xz + g.point.y * 0.7) / 83.0, 4.0).b;
    // A wall takes its beds from the side, by height alone, so that they run on round every corner.
    let level = (g.point.y + dot(g.point.xz, DIP)) / -9.0;
    let side = smoothstep(0.35, 0.65, abs(up.x) / (abs(up.x) + abs(up.z) + 1e-4));
    let facing_z = textureSample(strata, glancing, vec2f(g.point.x / 12.0, level));
    let facing_x = textureSample(strata, glancing, vec2f(g.point.z / 12.0, level));
    let flat = smoothstep(0.6, 0.85, abs(up.y));
    let beds = mix(mix(facing_z, facing_x, side), vec4f(0.5, 0.5, 0.34 + 0.2 * crust.a, 0.4), flat);

    // The reef's heads break through the sand first, and loose pieces lie farther out.
    let dark = g.paint.b;
    let shares = g.paint.rg / max(1.0 - dark, 0.05);
    let bare = max(shares.x, smoothstep(0.7, 0.5, up.y));
    let above = shares.y + bare + max(relief.b, relief.a * (0.7 + 0.5 * broad));
    let stony = smoothstep(1.03, 1.07, above);
    let bedded = smoothstep(0.35, 0.6, bare + 0.5 * (0.55 - relief.b) * flat + 0.4 * (0.5 - broad) * up.y + 0.7 * smoothstep(0.25, 0.45, 1.0 - up.y) * shares.x);
    let silt = smoothstep(24.0, 44.0, (frame.surface - g.point.y) * frame.dusk);
    var grains = mix(vec3f(0.73, 0.53, 0.27), vec3f(0.36, 0.34, 0.25), silt) * (0.45 + 1.1 * ripples.b);
    grains = mix(grains, vec3f(0.3, 0.24, 0.2), ripples.a) * (1.0 - 0.17 * shares.y - 0.3 * smoothstep(0.85, 1.05, above));
    let turf = mix(vec3f(0.8, 0.92, 0.7), vec3f(0.98, 0.8, 0.92), smoothstep(0.45, 0.75, broad));
    let limestone = mix(vec3f(0.62, 0.58, 0.5), vec3f(0.66, 0.42, 0.24), beds.a) * beds.b * beds.b * 2.6 * mix(turf, vec3f(0.9), 0.5);
    // Crusts spread over the lit parts of a wall.
    let on_wall = select(g.point.xy, g.point.zy, side > 0.5) / 4.1;
    let grown = textureSample(crusts, glancing, on_wall);
    let spread = textureSampleLevel(rock, tiling, (g.point.xz + g.point.y * vec2f(0.8, -0.6)) / 31.0, 3.0).b + 0.25 * (grown.a - 0.8) + 0.3 * up.y;
    let crusted = mix(limestone, linear(grown.rgb) * turf * (0.5 + beds.b), smoothstep(0.72, 0.85, spread + 0.25 * g.paint.a) * (1.0 - flat));
    let stone = mix(linear(crust.rgb) * mix(turf, vec3f(0.7), 0.6 * silt), crusted, bedded);
    let surface = mix(grains, stone, stony);
    let albedo = mix(surface, vec3f(0.34, 0.31, 0.32) * surface.g, dark);

    let lying = mix(across * (ripples.r - 0.5) + flow * (ripples.g - 0.5), relief.rg - 0.5, stony) * 3.6;
    let standing = mix(vec3f(facing_z.r - 0.5, 0.5 - facing_z.g, 0.0), vec3f(0.0, 0.5 - facing_x.g, facing_x.r - 0.5), side);
    let wall = bedded * (1.0 - flat);
    let normal = normalize(up + mix(vec3f(lying.x, 0.0, lying.y), standing * 3.0, wall));
    let open = mix(0.45, 1.0, g.paint.a) * mix(1.0, crust.a, stony * (1.0 - wall));
    let sky = mix(0.06, 1.0, smoothstep(0.0, {{ 0.75 if shadows else 0.9 }}, g.paint.a));
    // The water in front of a cave's wall is itself in the dark.
    let seen = through_water(lit_under(sky, g.point, normal, albedo, open, 0.12), g.point);
    let hidden = smoothstep(0.15, 0.0, g.paint.a) * saturate(frame.tint.g * 2.0 - 0.5) * clarity(distance(g.point, frame.eye)).b;
    return FragmentOutput(vec4f(seen.color.rgb * (1.0 - sqrt(hidden) * 0.85), 1.0));
}
