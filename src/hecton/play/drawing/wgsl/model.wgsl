// A forged model: standing, posed, or one of a school. Its maps are those of `Model.maps`.

{$ include 'hecton.light.wgsl' $}
{$ include 'hecton.vertex.wgsl' $}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) look: vec3f,  // shade, glow, and the light that passes through
}

$$ if school
{{ fish_struct }}
@group(0) @binding({{ slots.fish }}) var<storage, read> fish: array<Fish>;

@vertex fn vs_main(@builtin(vertex_index) corner: u32, @builtin(instance_index) n: u32) -> Surface {
    let v = at_rest(corner);
    let one = fish[visible[n]];
    let chance = hash3(one.id);
    let ahead = normalize(one.velocity * vec3f(1.0, 0.6, 1.0) + vec3f(1e-4, 0.0, 0.0));
    let side = normalize(vec3f(ahead.z, 0.0, -ahead.x));
    let basis = mat3x3f(side, cross(ahead, side), ahead);
    let wag = {{ school.amplitude_m }} * v.channels.r * sin(TAU * (v.position.z / {{ school.wavelength_m }} + {{ school.hz }} * frame.time + chance.x));
    let own = f32((one.state & 31u) % {{ school.kinds }}u == {{ school.kind }}u);
    let size = (1.2 + 0.8 * chance.y) * own * smoothstep(0.5, 1.5, distance(one.position, frame.eye));
    let point = one.position + basis * (v.position + vec3f(wag, 0.0, 0.0)) * size;
    return Surface(
        clip_of(point), point, basis * v.normal, vec4f(basis * v.tangent.xyz, v.tangent.w), v.uv,
        vec3f(0.55 + 0.45 * chance.z, 0.0, 0.65));
}
$$ else
@vertex fn vs_main(@builtin(vertex_index) corner: u32, @builtin(instance_index) n: u32) -> Surface {
    let one = instance(n);
    let v = in_pose(corner, one);
    let point = swayed(one, v.position, v.channels);
    let pulse = 0.75 + 0.25 * sin(frame.time * 1.7 + TAU * v.channels.g + one.position.z);
    let thin = select(0.0, 0.85 * (1.0 - v.channels.a), one.sway > 0.0);
    return Surface(
        clip_of(point), point, turned(one.rotation, v.normal),
        vec4f(turned(one.rotation, v.tangent.xyz), v.tangent.w), v.uv, vec3f(one.shade, one.glow * pulse, thin));
}
$$ endif

$$ if stony
// One bake cannot hold the grain of a large rock, so a tile is laid on it from three sides. Gives a tilt and a shade.
fn stone_grain(point: vec3f, normal: vec3f) -> vec4f {
    let square = normal * normal;
    let share = square * square / dot(square, square);
    let x = (textureSample(grain, tiling, point.zy / 2.3) - 0.5) * share.x;
    let y = (textureSample(grain, tiling, point.xz / 2.3) - 0.5) * share.y;
    let z = (textureSample(grain, tiling, point.xy / 2.3) - 0.5) * share.z;
    return vec4f(vec3f(y.r + z.r, x.g + z.g, x.r + y.g) * 2.2, 1.0 + 2.0 * (x.b + y.b + z.b));
}
$$ endif

@fragment fn fs_main(s: Surface, @builtin(front_facing) front: bool) -> FragmentOutput {
    let base = textureSample(base_map, clamped, s.uv);
    var albedo = linear(base.rgb) * s.look.x;
    var normal = s.normal;
    var gloss = 0.3;
    var glow = vec3f(0.0);
    $$ if near
        let fine = textureSample(fine_map, clamped, s.uv);
        let bump = fine.xy * 2.0 - 1.0;
        let bent = s.tangent.xyz * bump.x + cross(s.normal, s.tangent.xyz) * s.tangent.w * bump.y;
        normal = bent + s.normal * sqrt(saturate(1.0 - dot(bump, bump)) + 0.01);
        gloss = max(fine.z, fine.w * 0.8);
        glow = textureSample(glow_map, clamped, s.uv).rgb;
    $$ else
        if s.look.y > 0.0 { glow = textureSampleLevel(glow_map, clamped, s.uv, 2.0).rgb; }
    $$ endif
    $$ if stony
        let stone = stone_grain(s.point, normalize(s.normal));
        normal += stone.xyz;
        albedo *= stone.w;
    $$ endif
    let colour = lit(s.point, normalize(normal) * select(-1.0, 1.0, front), albedo, base.a, gloss, s.look.z);
    return through_water(colour + linear(glow) * s.look.y, s.point);
}
