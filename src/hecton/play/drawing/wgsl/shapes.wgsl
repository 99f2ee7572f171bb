// Placing corners.

const TAU = 6.2831853;

fn clip_of(point: vec3f) -> vec4f { return u_stdinfo.projection_transform * (u_stdinfo.cam_transform * vec4f(point, 1.0)); }

fn turned(q: vec4f, v: vec3f) -> vec3f { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

fn covering(corner: u32) -> vec2f { return vec2f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0); }

fn quad_corner(vertex: u32) -> vec2f {
    let n = vertex % 6u;
    return vec2f(f32((0x32u >> n) & 1u), f32((0x2cu >> n) & 1u)) * 2.0 - 1.0;
}
