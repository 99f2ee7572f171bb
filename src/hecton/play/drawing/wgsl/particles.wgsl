// Particles need no state: each one's place follows from its number and the time.

{$ include 'hecton.shapes.wgsl' $}
{$ include 'hecton.water.wgsl' $}

struct Particle { @builtin(position) clip: vec4f, @location(0) corner: vec3f, @location(1) colour: vec4f }

fn particle(vertex: u32, point: vec3f, radius: f32, colour: vec4f, hollow: f32) -> Particle {
    let corner = quad_corner(vertex);
    let at = point + (normalize(frame.right) * corner.x + normalize(frame.up) * corner.y) * radius;
    let clear = clarity(distance(point, frame.eye));
    return Particle(clip_of(at), vec3f(corner, hollow), colour * vec4f(clear, clear.g));
}

$$ if not per_emitter
// Marine snow.
@vertex fn vs_main(@builtin(vertex_index) vertex: u32) -> Particle {
    let chance = hash3(vertex / 6u);
    let drift = frame.time * vec3f(0.07, -0.04, 0.02) + 0.15 * sin(frame.time * 0.4 + chance.yzx * 40.0);
    let offset = (fract(chance + (drift - frame.eye) / 18.0) - 0.5) * 18.0;
    let point = frame.eye + offset;
    let shown = smoothstep(9.0, 5.0, length(offset)) * smoothstep(0.4, 1.5, length(offset));
    let light = daylight(point.y) * vec3f(0.3, 0.42, 0.42) + lamp_on(point) * 0.5 + 0.012;
    let radius = 0.004 + 0.0017 * length(offset) * (0.5 + fract(chance.x * 97.0));
    return particle(vertex, point, radius, vec4f(light * shown * f32(point.y < frame.surface), 0.0), 0.0);
}
$$ else
// An emitter is a place and a kind: 0 bubbles, 1 smoke, 2 sparks, 3 a halo.
@vertex fn vs_main(@builtin(vertex_index) vertex: u32) -> Particle {
    let number = vertex / 6u;
    let source = emitters[number / {{ per_emitter }}u];
    let chance = hash3(number % {{ per_emitter }}u + 31u);
    let way = hash3(number % {{ per_emitter }}u + 977u) * 2.0 - 1.0;
    let light = daylight(source.xyz.y + 4.0) + lamp_on(source.xyz) * 0.5 + 0.03;
    if source.w < 0.5 {
        let age = fract(chance.x + frame.time * (0.08 + 0.05 * chance.y));
        let wobble = 0.06 * sin(frame.time * 3.0 + way * 20.0);
        let point = source.xyz + vec3f(way.x, 0.0, way.z) * (0.1 + 0.6 * age) + wobble + vec3f(0.0, 9.0 * age, 0.0);
        let shown = smoothstep(1.0, 0.7, age) * f32(point.y < frame.surface);
        return particle(vertex, point, 0.02 + 0.07 * chance.z * chance.z, vec4f(light * 1.3, 0.1) * shown, 1.0);
    }
    if source.w < 1.5 {
        // Evenly spaced, and faster as it rises, so that the plume is unbroken at its mouth.
        let share = fract(f32(number % {{ per_emitter }}u) / {{ per_emitter }}.0 + frame.time * 0.06);
        let age = share * (0.25 + 0.75 * share);
        let point = source.xyz + way * 0.9 * age + vec3f(2.5 * age * age, 7.0 * age, 0.0);
        let ember = vec3f(1.6, 0.3, 0.01) * smoothstep(0.05, 0.0, age);
        let soot = light * (0.02 + 0.14 * chance.y * chance.y) + ember;
        return particle(vertex, point, 0.13 + 1.4 * age, vec4f(soot, 1.0) * 0.6 * (1.0 - share * share), 0.0);
    }
    if source.w < 2.5 {
        let age = fract(chance.x + frame.time * (1.5 + chance.y));
        let layer = f32(number % {{ per_emitter }}u);
        if layer < 3.0 {  // the arc: a white core in two blue coronas
            let flicker = 1.0 + 0.2 * sin(frame.time * 53.0);
            return particle(vertex, source.xyz, 0.014 * pow(3.0, layer) * flicker, vec4f(6.0, 14.0, 30.0, 0.0) * pow(0.11, layer), 0.0);
        }
        let point = source.xyz + way * 0.3 * sqrt(age) * chance.z + vec3f(0.0, 0.2 * age * age, 0.0);
        return particle(vertex, point, 0.007 * (1.2 - age), vec4f(12.0, 5.0, 1.0, 0.9) * (1.0 - age), 0.0);
    }
    let radius = 0.5 * f32(number % {{ per_emitter }}u == 0u) * (1.0 + 0.15 * sin(frame.time * 5.0));
    return particle(vertex, source.xyz, radius, vec4f(0.35, 1.1, 1.2, 0.0), 0.0);
}
$$ endif

@fragment fn fs_main(p: Particle) -> FragmentOutput {
    let apart = dot(p.corner.xy, p.corner.xy);
    let soft = saturate(1.0 - apart);
    let shell = smoothstep(1.0, 0.8, apart) * (0.08 + apart * apart * (0.6 + 0.5 * p.corner.y));
    return FragmentOutput(p.colour * mix(soft * soft, shell, p.corner.z));
}
