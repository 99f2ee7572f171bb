// A model: standing, posed, or one of a school. `surface` is its material, and `reads` has a lookup for each of its maps.

{$ include 'hecton.light.wgsl' $}
{$ include 'hecton.vertex.wgsl' $}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) look: vec2f,  // the share of daylight that reaches it, and of its glow that shows
    @location(5) second_uv: vec2f,
    @location(6) tint: vec4f,
    @location(7) place: vec3f,  // in the model's own space, which `turn` takes to the world's
    @location(8) @interpolate(flat) turn: vec4f,
}

fn pulse(phase: f32, pivot: vec3f) -> f32 {
    return 1.0 - {{ surface.motion.pulse }} * (0.5 - 0.5 * sin(TAU * (0.27 * frame.time + phase) + pivot.z));
}

fn swim(v: Vertex, phase: f32) -> vec3f {
    let beats = v.position.z / {{ surface.motion.swim_wave_m }} + {{ surface.motion.swim_hz }} * frame.time + phase;
    return v.position + vec3f({{ surface.motion.swim_m }} * v.channels.r * sin(TAU * beats), 0.0, 0.0);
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
    let own = f32((one.state & 31u) % {{ school.kinds }}u == {{ school.kind }}u);
    let size = (1.2 + 0.8 * chance.y) * own * smoothstep(0.5, 1.5, distance(one.position, frame.eye));
    let point = one.position + basis * swim(v, chance.x) * size;
    return Surface(
        clip_of(point), point, basis * v.normal, vec4f(basis * v.tangent.xyz, v.tangent.w), v.uv,
        vec2f(0.55 + 0.45 * chance.z, pulse(v.channels.g, one.position)), v.uv, v.channels,
        v.position, vec4f(0.0, 0.0, 0.0, 1.0));
}
$$ else
@vertex fn vs_main(@builtin(vertex_index) corner: u32, @builtin(instance_index) n: u32) -> Surface {
    let one = instance(n);
    let v = in_pose(corner, one);
    let point = swayed(one, v.position, v.channels);
    return Surface(
        clip_of(point), point, turned(one.rotation, v.normal), vec4f(turned(one.rotation, v.tangent.xyz), v.tangent.w),
        v.uv, vec2f(one.shade, pulse(v.channels.g, one.position)), unpack2x16float(skins[corner].w), v.channels,
        v.position * one.scale, one.rotation);
}
$$ endif

// For samplers that the two shared ones cannot be. A wrap is 0 to repeat, 1 to clamp and 2 to mirror.
fn sampled(map: texture_2d<f32>, uv: vec2f, wrap: vec2i, nearest: bool) -> vec4f {
    let size = vec2f(textureDimensions(map));
    var at = select(uv, 1.0 - abs(1.0 - 2.0 * fract(uv / 2.0)), wrap == vec2i(2));
    at = select(clamp(at, 0.5 / size, 1.0 - 0.5 / size), at, wrap == vec2i(0));
    return textureSampleGrad(map, tiling, select(at, (floor(at * size) + 0.5) / size, nearest), dpdx(uv), dpdy(uv));
}

{$ include 'hecton.layers.wgsl' $}

// From afar, only the maps that change a surface's colour are read.
@fragment fn fs_main(s: Surface, @builtin(front_facing) front: bool) -> FragmentOutput {
    let texel = {{ reads.get('colour', 'vec4f(1.0)') }};
    var base = vec4f(linear(texel.rgb), texel.a) * vec4f({{ surface.colour | join(', ') }}, {{ surface.coverage[1] }});
    let open = 1.0 + {{ surface.occlusion_strength }} * ({{ reads.get('occlusion', '1.0') }} - 1.0);
    var glow = vec3f({{ surface.emission | join(', ') }}) * linear({{ reads.get('emission', 'vec4f(1.0)') }}.rgb);
    var normal = s.normal;
    var gloss = 0.3;
    var through = 0.0;
    $$ if surface.tinted
        base *= s.tint;
    $$ endif
    $$ if near
        let metal = {{ surface.metal }} * {{ reads.get('metal', '1.0') }};
        gloss = max(1.0 - {{ surface.roughness }} * {{ reads.get('roughness', '1.0') }}, metal * 0.8);
        $$ if 'normal' in reads
            let bump = {{ reads.normal }}.xy * 2.0 - 1.0;
            let bent = s.tangent.xyz * bump.x + cross(s.normal, s.tangent.xyz) * s.tangent.w * bump.y;
            normal = bent * {{ surface.normal_strength }} + s.normal * sqrt(saturate(1.0 - dot(bump, bump)) + 0.01);
        $$ endif
    $$ endif
    $$ if surface.layers and (near or 'layer' not in reads)
        let grain = layered(s);
        glow *= mix(grain.shade, vec3f(min(0.2 / pow(grain.shade.g, 3.0), 5.0)), grain.embers);
        let aslant = 1.0 - abs(dot(normalize(s.normal), normalize(frame.eye - s.point)));
        base *= vec4f(grain.shade * (1.0 + 2.0 * grain.translucency * aslant * aslant), 1.0);
        $$ if surface.coverage[0] == 'blend'
            base.a = 1.0 - pow(max(1.0 - base.a, 1e-4), 1.0 / max(1.0 - aslant, 0.3));
        $$ endif
        normal = normalize(normal) + grain.tilt;
        gloss = saturate(gloss - grain.roughness);
        through = grain.translucency;
    $$ endif
    $$ if surface.unlit
        let colour = base.rgb;
    $$ else
        normal = normalize(normal) * select(-1.0, 1.0, front);
        let behind = base.rgb * through * saturate(-dot(normal, frame.sun)) * daylight(s.point.y);
        let colour = lit(s.point, normal, base.rgb * s.look.x, open, gloss) + behind * s.look.x;
    $$ endif
    var out = through_water(colour + glow * s.look.y, s.point);
    $$ if surface.coverage[0] == 'mask'
        if base.a < {{ surface.cutoff }} { discard; }
    $$ elif surface.coverage[0] == 'blend'
        out.color *= base.a;
    $$ endif
    return out;
}
