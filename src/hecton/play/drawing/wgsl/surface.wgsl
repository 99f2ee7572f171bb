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
    $$ if shadows
        let finest = (textureSample(waves, tiling, at / 2.3 + frame.time * vec2f(0.05, -0.04)).rg - 0.5) * 0.2;
    $$ else
        let finest = vec2f(0.0);
    $$ endif
    // Rings spread from the pod, and there is foam where it breaks the surface.
    let from_pod = at - frame.pod.xz;
    let away = length(from_pod) + 0.8 * (broad.x - 0.5);
    let rings = sin(away * 4.5 - frame.time * 2.2) * smoothstep(8.0, 2.0, away) * 0.2;
    let foam = smoothstep(3.1, 2.5, away + 2.4 * (fine.x - 0.5));
    let slope = (broad - 0.5) * 0.75 + (fine - 0.5) * 0.42 + finest + rings * from_pod / max(away, 1.0);
    let normal = normalize(vec3f(slope.x, 1.0, slope.y));
    // Inside Snell's window the sky shows; outside it, the surface mirrors the deep.
    let square = dot(ray, normal);
    let window = smoothstep(0.6, 0.68, square) * 0.55 + smoothstep(0.4, 0.95, square) * 0.45;
    let glint = saturate(dot(normalize(ray + vec3f(slope.x, 0.0, slope.y) * 0.6), frame.sun));
    let sky = vec3f(0.5, 1.15, 1.45) + vec3f(1.0, 0.95, 0.75) * (pow(glint, 14.0) * 1.6 + pow(glint, 160.0) * 14.0);
    let water = water_colour(ray);
    let tilt = square - ray.y;
    let mirror = water * max(0.95 + 1.3 * tilt, 0.72) + vec3f(0.45, 0.8, 0.8) * smoothstep(0.13, 0.3, tilt);
    let clear = clarity(apart * 0.8) * daylight(frame.eye.y);
    return FragmentOutput(vec4f(mix(water, mix(mix(mirror, sky, window), vec3f(1.0, 1.5, 1.6), 0.8 * foam), clear), 1.0));
}
