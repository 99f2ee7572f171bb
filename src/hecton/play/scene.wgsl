// The things in the water. Each writes its colour, and its distance for the passes that follow.

struct Instance {
    position: vec3f, scale: f32,
    rotation: vec4f,
    sway: f32, shade: f32, glow: f32, extra: f32,  // extra: the first bone, or a card's row
}
struct Emitter { position: vec3f, kind: f32 }

@group(1) @binding(0) var caustics: texture_2d_array<f32>;
@group(1) @binding(1) var shadows: texture_depth_2d;
@group(1) @binding(2) var nearer: sampler_comparison;
@group(2) @binding(0) var first_map: texture_2d<f32>;
@group(2) @binding(1) var second_map: texture_2d<f32>;
@group(2) @binding(2) var third_map: texture_2d<f32>;
@group(0) @binding(4) var<storage, read> instances: array<Instance>;
@group(0) @binding(5) var<storage, read> bones: array<mat3x4f>;
@group(0) @binding(6) var<storage, read> emitters: array<Emitter>;
@group(3) @binding(0) var<storage, read> fish: array<Fish>;
@group(3) @binding(1) var<storage, read> visible: array<u32>;

fn turned(q: vec4f, v: vec3f) -> vec3f { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

fn sunlight(point: vec3f, normal: vec3f) -> vec3f {
    let beat = frame.time * 9.0;
    let pair = textureSample(caustics, tiling, entry(point) / 7.0, i32(beat) % 32).rg;
    let sharp = 0.75 * smoothstep(48.0, 8.0, (frame.surface - point.y) * frame.dusk);
    var light = mix(1.0, 5.0 * mix(pair.x, pair.y, fract(beat)), sharp);
    if SHADOWS {
        let seen = (frame.sun_camera * vec4f(point + normal * 0.09, 1.0)).xyz;
        let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
        var open = 0.0;
        for (var tap = 0u; tap < 4u; tap++) {
            let aside = turned(vec4f(0.0, 0.0, 0.2, 0.98), vec3f(quad_corner(tap + tap / 3u * 2u), 0.0)).xy;
            open += textureSampleCompareLevel(shadows, nearer, at + aside * 0.0008, seen.z - 0.001);
        }
        light *= mix(open / 4.0, 0.85, smoothstep(0.8, 1.0, max(abs(seen.x), abs(seen.y))));
    }
    return vec3f(1.95, 1.72, 1.35) * light;
}

fn skylight(rise: f32) -> vec3f { return mix(vec3f(0.2, 0.22, 0.2), vec3f(0.3, 0.48, 0.66), rise * 0.5 + 0.5); }

fn through_water(colour: vec3f, point: vec3f) -> vec4f {
    let apart = distance(point, frame.eye);
    let ring = smoothstep(1.6, 0.0, abs(apart - frame.ping_m)) * vec3f(0.03, 0.3, 0.26) / frame.exposure;
    return vec4f(mix(water_colour((point - frame.eye) / apart), colour + ring, clarity(apart)), apart);
}

fn lit(point: vec3f, normal: vec3f, albedo: vec3f, open: f32, gloss: f32, thin: f32) -> vec3f {
    let view = normalize(frame.eye - point);
    let facing = dot(normal, frame.sun);
    let sun = sunlight(point, normal) * (0.35 + 0.65 * open);
    let square = saturate(dot(normal, view));
    let sharp = 6.0 + 90.0 * gloss * gloss;
    let shine = pow(saturate(dot(normal, normalize(view + frame.sun))), sharp) * gloss * gloss * 0.5;
    let rim = (1.0 - square) * (1.0 - square) * (1.0 - square) * (0.04 + 0.25 * gloss) * open;
    let diffuse = sun * (saturate(facing * 0.85 + 0.15) + thin * saturate(0.5 - facing)) + skylight(normal.y) * open;
    var colour = (albedo * (diffuse + 0.3 * square * open) + sun * shine + skylight(1.0) * rim) * daylight(point.y);
    let lamp = vec3f(1.0, 0.9, 0.72) * lamp_on(point) * (0.4 + 0.6 * open);
    colour += lamp * (albedo * (0.15 + 0.85 * square) + pow(square, sharp) * gloss * gloss * 0.25);
    for (var n = 0; n < LIGHTS; n++) {
        let toward = frame.lights[2 * n].xyz - point;
        let reach = saturate(1.0 - length(toward) / frame.lights[2 * n].w);
        let wrapped = saturate(dot(normal, normalize(toward)) * 0.7 + 0.3);
        colour += albedo * frame.lights[2 * n + 1].rgb * reach * reach * reach * wrapped;
    }
    return colour;
}

// Models

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) channels: vec4f,
}
struct Skin { @location(5) joints: vec4u, @location(6) weights: vec4f }
struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) look: vec3f,  // shade, glow, and the light that passes through
}

fn swayed(one: Instance, local: vec3f, channels: vec4f) -> vec3f {
    let beat = frame.time * 0.9 + dot(one.position.xz, vec2f(0.21, 0.13)) - local.y * 0.35;
    let flutter = sin(frame.time * 1.9 + TAU * channels.g + one.position.x);
    let push = vec3f(sin(beat) + 0.25 * flutter, 0.12 * flutter, 0.55 * sin(beat * 0.71 + 1.3)) * 0.75;
    return one.position + (turned(one.rotation, local) + push * one.sway * channels.r) * one.scale;
}

fn surface(one: Instance, v: Vertex) -> Surface {
    let point = swayed(one, v.position, v.channels);
    let pulse = 0.75 + 0.25 * sin(frame.time * 1.7 + TAU * v.channels.g + one.position.z);
    let thin = select(0.0, 0.85 * (1.0 - v.channels.a), one.sway > 0.0);
    return Surface(
        frame.camera * vec4f(point, 1.0), point, turned(one.rotation, v.normal.xyz),
        vec4f(turned(one.rotation, v.tangent.xyz), v.tangent.w), v.uv, vec3f(one.shade, one.glow * pulse, thin));
}

fn posed(v: Vertex, skin: Skin, one: Instance) -> Vertex {
    let j = skin.joints + u32(one.extra);
    let w = skin.weights;
    let pose = bones[j.x] * w.x + bones[j.y] * w.y + bones[j.z] * w.z + bones[j.w] * w.w;
    return Vertex(
        vec4f(v.position, 1.0) * pose, vec4f(vec4f(v.normal.xyz, 0.0) * pose, 0.0),
        vec4f(vec4f(v.tangent.xyz, 0.0) * pose, v.tangent.w), v.uv, v.channels);
}

@vertex fn still(v: Vertex, @builtin(instance_index) n: u32) -> Surface { return surface(instances[n], v); }

@vertex fn skinned(v: Vertex, skin: Skin, @builtin(instance_index) n: u32) -> Surface {
    return surface(instances[n], posed(v, skin, instances[n]));
}

@vertex fn still_shadow(v: Vertex, @builtin(instance_index) n: u32) -> @builtin(position) vec4f {
    return frame.sun_camera * vec4f(swayed(instances[n], v.position, v.channels), 1.0);
}

@vertex fn skinned_shadow(v: Vertex, skin: Skin, @builtin(instance_index) n: u32) -> @builtin(position) vec4f {
    return frame.sun_camera * vec4f(swayed(instances[n], posed(v, skin, instances[n]).position, v.channels), 1.0);
}

override SCHOOL_KIND: u32 = 0u;
override SCHOOL_KINDS: u32 = 1u;
override SWIM_M: f32 = 0.0;
override SWIM_WAVE_M: f32 = 1.0;
override SWIM_HZ: f32 = 1.0;

@vertex fn schooling(v: Vertex, @builtin(instance_index) n: u32) -> Surface {
    let one = fish[visible[n]];
    let chance = hash3(one.id);
    let ahead = normalize(one.velocity * vec3f(1.0, 0.6, 1.0) + vec3f(1e-4, 0.0, 0.0));
    let side = normalize(vec3f(ahead.z, 0.0, -ahead.x));
    let basis = mat3x3f(side, cross(ahead, side), ahead);
    let wag = SWIM_M * v.channels.r * sin(TAU * (v.position.z / SWIM_WAVE_M + SWIM_HZ * frame.time + chance.x));
    let own = f32((one.state & 31u) % SCHOOL_KINDS == SCHOOL_KIND);
    let size = (1.2 + 0.8 * chance.y) * own * smoothstep(0.5, 1.5, distance(one.position, frame.eye));
    let point = one.position + basis * (v.position + vec3f(wag, 0.0, 0.0)) * size;
    return Surface(
        frame.camera * vec4f(point, 1.0), point, basis * v.normal.xyz, vec4f(basis * v.tangent.xyz, v.tangent.w), v.uv,
        vec3f(0.55 + 0.45 * chance.z, 0.0, 0.65));
}

// The maps: colour and occlusion; normal, smoothness and metal; emission.
@fragment fn near_model(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = textureSample(first_map, clamped, s.uv);
    let fine = textureSample(second_map, clamped, s.uv);
    let bump = fine.xy * 2.0 - 1.0;
    let bent = s.tangent.xyz * bump.x + cross(s.normal, s.tangent.xyz) * s.tangent.w * bump.y;
    let normal = normalize(bent + s.normal * sqrt(saturate(1.0 - dot(bump, bump)) + 0.01)) * select(-1.0, 1.0, front);
    let colour = lit(s.point, normal, linear(base.rgb) * s.look.x, base.a, max(fine.z, fine.w * 0.8), s.look.z);
    return through_water(colour + linear(textureSample(third_map, clamped, s.uv).rgb) * s.look.y, s.point);
}

@fragment fn far_model(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = textureSample(first_map, clamped, s.uv);
    let normal = normalize(s.normal) * select(-1.0, 1.0, front);
    var colour = lit(s.point, normal, linear(base.rgb) * s.look.x, base.a, 0.3, s.look.z);
    if s.look.y > 0.0 { colour += linear(textureSampleLevel(third_map, clamped, s.uv, 2.0).rgb) * s.look.y; }
    return through_water(colour, s.point);
}

// Cards. Here an instance's position and scale are those of its bounding ball. Light is worked out at the corners.

struct Card {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) light: vec3f,
    @location(2) haze: vec4f,
}

@vertex fn card(@builtin(vertex_index) vertex: u32) -> Card {
    let one = instances[vertex / 6u];
    let corner = quad_corner(vertex);
    let toward = normalize(frame.eye - one.position);
    let right = normalize(vec3f(toward.z, 0.0, -toward.x));
    let up = normalize(cross(toward, right) + vec3f(0.0, 0.6, 0.0));
    let lean = sin(frame.time * 0.9 + dot(one.position.xz, vec2f(0.21, 0.13))) * one.sway * 0.1 * (corner.y + 1.0);
    let point = one.position + (right * corner.x + up * corner.y) * one.scale + vec3f(lean, 0.0, 0.0);
    let own = turned(one.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), toward);
    let view = floor(fract(atan2(own.x, own.z) / TAU + 0.125) * 4.0);
    let size = vec2f(textureDimensions(first_map));
    let uv = (vec2f(view, one.extra) + corner * vec2f(0.5, -0.5) + 0.5) * size.x / 4.0 / size;
    let apart = distance(point, frame.eye);
    let clear = clarity(apart);
    let light = vec3f(1.65, 1.7, 1.6) * daylight(point.y) * one.shade + lamp_on(point) * 0.8 + one.glow * 0.2;
    let haze = water_colour((point - frame.eye) / apart) * (1.0 - clear);
    return Card(frame.camera * vec4f(point + toward * one.scale * 0.3, 1.0), uv, light * clear, vec4f(haze, apart));
}

@fragment fn card_face(c: Card) -> @location(0) vec4f {
    let base = textureSample(first_map, clamped, c.uv);
    if base.a < 0.4 { discard; }
    return vec4f(linear(base.rgb) * c.light + c.haze.rgb, c.haze.a);
}

// The ground. Its maps are the cover, the sand and the rock.

struct Ground { @builtin(position) clip: vec4f, @location(0) point: vec3f, @location(1) normal: vec3f }

@vertex fn ground(@location(0) point: vec3f, @location(1) normal: vec3f) -> Ground {
    return Ground(frame.camera * vec4f(point, 1.0), point, normal);
}

@fragment fn ground_face(g: Ground) -> @location(0) vec4f {
    let cover = textureSampleLevel(first_map, clamped, (g.point.xz - frame.cover_box.xy) / frame.cover_box.z, 0.0);
    let wall = select(g.point.xy, g.point.zy, abs(g.normal.x) > abs(g.normal.z));
    let sand = textureSample(second_map, tiling, (g.point.zx + g.point.xz * vec2f(0.4, -0.4)) / 6.5);
    let rock = textureSample(third_map, tiling, select(g.point.xz, wall, abs(g.normal.y) < 0.6) / 4.6);
    let stony = smoothstep(0.88, 1.2, max(cover.g * 0.85, smoothstep(0.9, 0.7, g.normal.y)) + rock.b);
    let silt = max(cover.a * 0.5, smoothstep(24.0, 44.0, (frame.surface - g.point.y) * frame.dusk));
    var grains = mix(vec3f(0.68, 0.52, 0.29), vec3f(0.3, 0.29, 0.21), silt) * (0.45 + 1.1 * sand.b);
    grains = mix(grains, vec3f(0.3, 0.24, 0.2), sand.a) * (1.0 - 0.25 * cover.g);
    let turf = mix(vec3f(0.1, 0.13, 0.035), vec3f(0.2, 0.085, 0.09), smoothstep(0.5, 0.85, cover.b));
    let stone = mix(vec3f(0.26, 0.2, 0.13), turf, smoothstep(0.25, 0.7, rock.a)) * rock.b * (0.3 + 2.2 * sand.b);
    let slope = (mix(sand.gr, rock.rg, stony) - 0.5) * 3.6;
    let normal = normalize(g.normal + vec3f(slope.x, 0.0, slope.y));
    let open = cover.r * mix(1.0, saturate(0.2 + 1.2 * rock.b), stony);
    let albedo = mix(grains, stone, stony) * select(0.35 + 0.65 * cover.r, 0.7 + 0.3 * cover.r, SHADOWS);
    return through_water(lit(g.point, normal, albedo, open, 0.12, 0.0), g.point);
}

// The surface from below, and then the open water behind everything.

struct Backdrop { @builtin(position) clip: vec4f, @location(0) ray: vec3f }

@vertex fn backdrop(@builtin(vertex_index) vertex: u32) -> Backdrop {
    if vertex < 6u {
        let point = vec3f(quad_corner(vertex) * frame.far + frame.eye.xz, frame.surface).xzy;
        return Backdrop(frame.camera * vec4f(point, 1.0), point - frame.eye);
    }
    let clip = covering(vertex - 6u);
    return Backdrop(vec4f(clip, 1e-7, 1.0), frame.forward + frame.right * clip.x + frame.up * clip.y);
}

@fragment fn backdrop_face(b: Backdrop) -> @location(0) vec4f {
    let ray = normalize(b.ray);
    let apart = min((frame.surface - frame.eye.y) / max(ray.y, 1e-4), frame.far * 1.5);
    let at = frame.eye.xz + ray.xz * apart;
    let broad = textureSample(waves, tiling, at / 19.0 + frame.time * vec2f(0.014, 0.006)).rg;
    let fine = textureSample(waves, tiling, at.yx / 6.5 - frame.time * vec2f(0.02, 0.031)).gr;
    let slope = (broad - 0.5) * 0.75 + (fine - 0.5) * 0.42;
    let normal = normalize(vec3f(slope.x, 1.0, slope.y));
    // Inside Snell's window the sky shows; outside it, the surface mirrors the deep.
    let square = dot(ray, normal);
    let window = smoothstep(0.6, 0.68, square) * 0.55 + smoothstep(0.4, 0.95, square) * 0.45;
    let glint = saturate(dot(normalize(ray + vec3f(slope.x, 0.0, slope.y) * 0.6), frame.sun));
    let sky = vec3f(0.5, 1.15, 1.45) + vec3f(1.0, 0.95, 0.75) * (pow(glint, 14.0) * 1.6 + pow(glint, 160.0) * 14.0);
    let water = water_colour(ray);
    let tilt = square - ray.y;
    let mirror = water * max(0.95 + 1.3 * tilt, 0.72) + vec3f(0.3, 0.6, 0.6) * smoothstep(0.13, 0.24, tilt);
    let clear = clarity(apart * 0.8) * daylight(frame.eye.y);
    return vec4f(mix(water, mix(mirror, sky, window), clear), apart);
}

// Particles need no state: each one's place follows from its number and the time.

struct Particle { @builtin(position) clip: vec4f, @location(0) corner: vec3f, @location(1) colour: vec4f }

fn particle(vertex: u32, point: vec3f, radius: f32, colour: vec4f, hollow: f32) -> Particle {
    let corner = quad_corner(vertex);
    let at = point + (normalize(frame.right) * corner.x + normalize(frame.up) * corner.y) * radius;
    let clear = clarity(distance(point, frame.eye));
    return Particle(frame.camera * vec4f(at, 1.0), vec3f(corner, hollow), colour * vec4f(clear, clear.g));
}

@vertex fn snow(@builtin(vertex_index) vertex: u32) -> Particle {
    let chance = hash3(vertex / 6u);
    let drift = frame.time * vec3f(0.07, -0.04, 0.02) + 0.15 * sin(frame.time * 0.4 + chance.yzx * 40.0);
    let offset = (fract(chance + (drift - frame.eye) / 18.0) - 0.5) * 18.0;
    let point = frame.eye + offset;
    let shown = smoothstep(9.0, 5.0, length(offset)) * smoothstep(0.4, 1.5, length(offset));
    let light = daylight(point.y) * vec3f(0.3, 0.42, 0.42) + lamp_on(point) * 0.5 + 0.012;
    let radius = 0.004 + 0.0017 * length(offset) * (0.5 + fract(chance.x * 97.0));
    return particle(vertex, point, radius, vec4f(light * shown * f32(point.y < frame.surface), 0.0), 0.0);
}

// Kinds: 0 bubbles, 1 smoke, 2 sparks, 3 a halo.
@vertex fn emitted(@builtin(vertex_index) vertex: u32) -> Particle {
    let number = vertex / 6u;
    let source = emitters[number / PER_EMITTER];
    let chance = hash3(number % PER_EMITTER + 31u);
    let way = hash3(number % PER_EMITTER + 977u) * 2.0 - 1.0;
    let light = daylight(source.position.y + 4.0) + lamp_on(source.position) * 0.5 + 0.03;
    if source.kind < 0.5 {
        let age = fract(chance.x + frame.time * (0.08 + 0.05 * chance.y));
        let wobble = 0.06 * sin(frame.time * 3.0 + way * 20.0);
        let point = source.position + vec3f(way.x, 0.0, way.z) * (0.1 + 0.6 * age) + wobble + vec3f(0.0, 9.0 * age, 0.0);
        let shown = smoothstep(1.0, 0.7, age) * f32(point.y < frame.surface);
        return particle(vertex, point, 0.02 + 0.07 * chance.z * chance.z, vec4f(light * 1.3, 0.1) * shown, 1.0);
    }
    if source.kind < 1.5 {
        let age = fract(chance.x + frame.time * 0.07);
        let point = source.position + way * 1.3 * age + vec3f(2.0 * age * age, 9.0 * age, 0.0);
        let ember = vec3f(1.2, 0.3, 0.04) * smoothstep(0.12, 0.0, age);
        return particle(vertex, point, 0.25 + 1.3 * age, vec4f(light * 0.08 + ember, 1.0) * 0.3 * (1.0 - age), 0.0);
    }
    if source.kind < 2.5 {
        let age = fract(chance.x + frame.time * (1.5 + chance.y));
        let point = source.position + way * 0.3 * sqrt(age) * chance.z + vec3f(0.0, 0.2 * age * age, 0.0);
        return particle(vertex, point, 0.004 * (1.2 - age), vec4f(5.0, 2.0, 0.45, 0.0) * (1.0 - age), 0.0);
    }
    let radius = 0.5 * f32(number % PER_EMITTER == 0u) * (1.0 + 0.15 * sin(frame.time * 5.0));
    return particle(vertex, source.position, radius, vec4f(0.35, 1.1, 1.2, 0.0), 0.0);
}

@fragment fn particle_face(p: Particle) -> @location(0) vec4f {
    let apart = dot(p.corner.xy, p.corner.xy);
    let soft = saturate(1.0 - apart);
    let shell = smoothstep(1.0, 0.8, apart) * (0.08 + apart * apart * (0.6 + 0.5 * p.corner.y));
    return p.colour * mix(soft * soft, shell, p.corner.z);
}
