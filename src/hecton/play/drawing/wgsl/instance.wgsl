// One thing's place and look: three rows of `instances`.

struct Instance {
    position: vec3f, scale: f32,
    rotation: vec4f,
    sway: f32, shade: f32, glow: f32, extra: f32,  // extra: the first bone, or a card's row
}

fn instance(n: u32) -> Instance {
    let place = instances[3u * n];
    let look = instances[3u * n + 2u];
    return Instance(place.xyz, place.w, instances[3u * n + 1u], look.x, look.y, look.z, look.w);
}
