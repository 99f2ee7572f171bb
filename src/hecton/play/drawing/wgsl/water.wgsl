// How light behaves in the water. `frame` is `planning.FRAME`.

const CLEAR = vec3f(0.035, 0.02, 0.019);  // light lost in each metre of view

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
    return exp(-depth * vec3f(0.015, 0.006, 0.004) - deep * vec3f(0.1, 0.06, 0.046));
}

// The colour of endless water along a ray.
fn water_colour(ray: vec3f) -> vec3f {
    let rise = ray.y * 0.5 + 0.5;
    let low = mix(vec3f(0.002, 0.075, 0.2), vec3f(0.006, 0.205, 0.43), smoothstep(0.1, 0.55, rise));
    let open = mix(low, vec3f(0.055, 0.52, 0.77), smoothstep(0.48, 0.95, rise));
    let sunward = max(dot(ray, frame.sun) * 0.5 + 0.5, 0.0);
    let halo = sunward * sunward * sunward * sunward;
    return (open + vec3f(0.07, 0.26, 0.22) * halo * halo) * frame.tint * daylight(frame.eye.y + ray.y * 14.0);
}

fn clarity(metres: f32) -> vec3f {
    return exp(-CLEAR * frame.murk * metres) * smoothstep(frame.far, frame.far * 0.55, metres);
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

fn dither(pixel: vec2f) -> f32 { return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)))); }
