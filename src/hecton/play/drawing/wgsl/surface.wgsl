// The surface from below, and then the open water behind everything.

{$ include 'hecton.shapes.wgsl' $}
{$ include 'hecton.water.wgsl' $}

struct Backdrop { @builtin(position) clip: vec4f, @location(0) ray: vec3f }

@vertex fn vs_main(@builtin(vertex_index) vertex: u32) -> Backdrop {
    if vertex < 6u {
        let point = vec3f(quad_corner(vertex) * frame.far + frame.eye.xz, frame.surface).xzy;
        return Backdrop(clip_of(point), point - frame.eye);
    }
    let clip = covering(vertex - 6u);
    return Backdrop(vec4f(clip, 1.0, 1.0), frame.forward + frame.right * clip.x + frame.up * clip.y);
}

@fragment fn fs_main(b: Backdrop) -> FragmentOutput {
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
    return FragmentOutput(vec4f(mix(water, mix(mirror, sky, window), clear), 1.0));
}
