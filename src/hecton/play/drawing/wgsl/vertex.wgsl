// A model's vertex, which is `models.VERTEX`, with its bones and its sway.

struct Vertex { position: vec3f, normal: vec3f, tangent: vec4f, uv: vec2f, channels: vec4f }

fn at_rest(n: u32) -> Vertex {
    let first = vertices[2u * n];
    let second = vertices[2u * n + 1u];
    return Vertex(
        bitcast<vec3f>(first.xyz), unpack4x8snorm(second.x).xyz, unpack4x8snorm(second.y), bitcast<vec2f>(second.zw),
        unpack4x8unorm(first.w));
}

$$ if 'instances' in slots
{$ include 'hecton.instance.wgsl' $}

fn bone(n: u32) -> mat3x4f { return mat3x4f(bones[3u * n], bones[3u * n + 1u], bones[3u * n + 2u]); }

fn in_pose(n: u32, one: Instance) -> Vertex {
    let v = at_rest(n);
    $$ if posed
        let skin = skins[n];
        let j = ((vec4u(skin.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) + u32(one.extra);
        let given = vec4f(unpack2x16unorm(skin.y), unpack2x16unorm(skin.z));
        let w = given / dot(given, vec4f(1.0));
        let pose = bone(j.x) * w.x + bone(j.y) * w.y + bone(j.z) * w.z + bone(j.w) * w.w;
        let tangent = vec4f(vec4f(v.tangent.xyz, 0.0) * pose, v.tangent.w);
        return Vertex(vec4f(v.position, 1.0) * pose, vec4f(v.normal, 0.0) * pose, tangent, v.uv, v.channels);
    $$ else
        return v;
    $$ endif
}

fn swayed(one: Instance, local: vec3f, channels: vec4f) -> vec3f {
    let along = dot(one.position.xz, vec2f(0.21, 0.13)) - local.y * 0.35;
    let flutter = sin(TAU * (0.3 * frame.time + channels.g) + one.position.x);
    let across = sin(TAU * 0.1 * frame.time + 0.71 * along + 1.3);
    let push = 0.72 * vec3f(sin(TAU * 0.14 * frame.time + along) + 0.25 * flutter, 0.12 * flutter, 0.55 * across);
    return one.position + (turned(one.rotation, local) + push * one.sway * channels.r) * one.scale;
}
$$ endif
