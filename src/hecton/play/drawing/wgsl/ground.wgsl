// The ground: its material's layers, blended by its vertex colours, along the axis that it most looks down.

{$ include 'hecton.light.wgsl' $}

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
    let sides = abs(up);
    let level = sides.y > max(sides.x, sides.z);
    let flow = vec3f(frame.ripples.x, 0.0, frame.ripples.y);
    let axes = mat2x3f(
        select(select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), sides.z > sides.x), vec3f(flow.z, 0.0, -flow.x), level),
        select(vec3f(0.0, -1.0, 0.0), flow, level));
    let at = g.point * axes;
    let dx = dpdx(g.point) * axes * 0.7;
    let dy = dpdy(g.point) * axes * 0.7;
    let shares = vec4f(max(1.0 - g.paint.r - g.paint.g - g.paint.b, 0.0), g.paint.rgb);
    var shade = vec3f(0.0);
    var tilt = vec3f(0.0);  // and then how open it is
    var total = 1e-20;
    $$ for one in surface.layers
        if shares[{{ loop.index0 }}] > 0.15 {
            let far = 1.0 / {{ 3.7 * one.span }};
            let coarse = textureSampleGrad({{ names[one.grain] }}, glancing, at * far, dx * far, dy * far);
            var relief = 0.7 * (textureSampleGrad({{ names[one.relief] }}, glancing, at * far, dx * far, dy * far).rg - 0.5);
            let near = 3.7 * far;
            let drifted = at * near + 0.22 * sin(at.yx * near * 0.83 + 1.9 * sin(at * near * 0.37));
            let fine = textureSampleGrad({{ names[one.grain] }}, glancing, drifted, dx * near, dy * near);
            $$ if shadows
                relief += textureSampleGrad({{ names[one.relief] }}, glancing, drifted, dx * near, dy * near).rg - 0.5;
            $$ endif
            let height = 0.5 * (fine.a + coarse.a);
            let weight = pow(shares[{{ loop.index0 }}] * (0.1 + height), 6.0);
            shade += weight * vec3f({{ one.colour | join(', ') }}) * linear(2.0 * fine.rgb * (0.4 + 1.2 * coarse.rgb));
            tilt += weight * vec3f(relief * {{ 2.0 * one.depth }}, min(1.0 + {{ one.depth }} * (height - 0.45), 1.0));
            total += weight;
        }
    $$ endfor
    let albedo = shade / total;
    let normal = normalize(up + (axes[0] * tilt.x - axes[1] * tilt.y) / total);
    let open = mix(0.45, 1.0, g.paint.a) * tilt.z / total;
    let sky = mix(0.06, 1.0, smoothstep(0.0, {{ 0.75 if shadows else 0.9 }}, g.paint.a));
    // The water in front of a cave's wall is itself in the dark.
    let seen = through_water(lit_under(sky, g.point, normal, albedo, open, 0.12), g.point);
    let hidden = smoothstep(0.15, 0.0, g.paint.a) * saturate(frame.tint.g * 2.0 - 0.5) * clarity(distance(g.point, frame.eye)).b;
    return FragmentOutput(vec4f(seen.color.rgb * (1.0 - sqrt(hidden) * 0.85), 1.0));
}
