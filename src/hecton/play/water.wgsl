// What every pass knows of the frame, and how light behaves in the water.

struct Frame {
    camera: mat4x4f,
    sun_camera: mat4x4f,
    eye: vec3f, time: f32,
    right: vec3f, far: f32,      // right and up are as long as half the picture, at a distance of 1
    up: vec3f, lamp: f32,
    forward: vec3f, surface: f32,
    cover_box: vec3f, murk: f32,
    sun: vec3f, dusk: f32,
    exposure: f32, hurt: f32, ping_m: f32, fade: f32,
    lights: array<vec4f, 8>,     // in pairs: position and range, then colour
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var tiling: sampler;
@group(0) @binding(2) var clamped: sampler;
@group(0) @binding(3) var waves: texture_2d<f32>;

const TAU = 6.2831853;
const CLEAR = vec3f(0.04, 0.022, 0.02);  // light lost in each metre of view

fn linear(c: vec3f) -> vec3f { return c * c * (0.7 + 0.3 * c); }

fn hash3(n: u32) -> vec3f {
    var v = vec3u(n, n + 7919u, n + 104729u) * 747796405u + 2891336453u;
    v = ((v >> ((v >> vec3u(28u)) + 4u)) ^ v) * 277803737u;
    return vec3f(((v >> vec3u(22u)) ^ v) >> vec3u(8u)) / 16777216.0;
}

// The shallows keep their reds, as an eye that has adapted sees them.
fn daylight(y: f32) -> vec3f {
    let depth = max(frame.surface - y, 0.0) * frame.dusk;
    let deep = max(depth - 15.0, 0.0);
    return exp(-depth * vec3f(0.012, 0.006, 0.006) - deep * vec3f(0.1, 0.06, 0.046));
}

// The colour of endless water along a ray.
fn water_colour(ray: vec3f) -> vec3f {
    let rise = ray.y * 0.5 + 0.5;
    let low = mix(vec3f(0.002, 0.075, 0.2), vec3f(0.008, 0.27, 0.5), smoothstep(0.1, 0.55, rise));
    let open = mix(low, vec3f(0.07, 0.66, 0.86), smoothstep(0.48, 0.95, rise));
    let sunward = max(dot(ray, frame.sun) * 0.5 + 0.5, 0.0);
    let halo = sunward * sunward * sunward * sunward;
    return (open + vec3f(0.07, 0.26, 0.22) * halo * halo) * daylight(frame.eye.y + ray.y * 14.0);
}

fn clarity(metres: f32) -> vec3f {
    return exp(-CLEAR * frame.murk * max(metres - 4.0, 0.0)) * smoothstep(frame.far, frame.far * 0.55, metres);
}

fn lamp_on(point: vec3f) -> f32 {
    let ray = point - frame.eye;
    let apart = dot(ray, ray);
    let aim = dot(ray, frame.forward) * inverseSqrt(apart);
    return frame.lamp * (smoothstep(0.8, 0.96, aim) + 0.1 * smoothstep(0.4, 0.8, aim)) * 90.0 / (70.0 + apart);
}

// Where the sunlight that reaches a point came through the surface.
fn entry(point: vec3f) -> vec2f { return point.xz + frame.sun.xz * (frame.surface - point.y) / frame.sun.y; }

fn ray_through(clip: vec2f) -> vec3f { return normalize(frame.forward + frame.right * clip.x + frame.up * clip.y); }

fn covering(corner: u32) -> vec2f { return vec2f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0); }

fn quad_corner(vertex: u32) -> vec2f {
    let n = vertex % 6u;
    return vec2f(f32((0x32u >> n) & 1u), f32((0x2cu >> n) & 1u)) * 2.0 - 1.0;
}
