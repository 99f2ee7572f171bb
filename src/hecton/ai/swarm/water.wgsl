// Keeping fish in the water. `terrain.py` is the same for the CPU.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> shoals: array<Shoal>;
@group(0) @binding(2) var<storage, read> terrain: array<u32>;

fn scramble(key: u32) -> u32 {
    var bits = key * 0x2C1B3C6Du;
    bits = (bits ^ (bits >> 15u)) * 0x297A2D39u;
    return bits ^ (bits >> 15u);
}

fn draw(key: u32, index: u32) -> f32 {
    return f32(scramble(scramble(key) + index) >> 8u) / 16777216.0;
}

fn direction(key: u32, index: u32) -> vec3f {
    let height = 2.0 * draw(key, index) - 1.0;
    let turn = 6.2831853 * draw(key, index + 1u);
    let ring = sqrt(1.0 - height * height);
    return vec3f(ring * cos(turn), height, ring * sin(turn));
}

fn voxel_of(point: vec3f) -> vec3i {
    return vec3i(floor((point - frame.water.corner) * frame.water.voxels_per_m));
}

fn room_at(voxel: vec3i) -> f32 {
    let at = vec3u(voxel); // a negative coordinate becomes one far outside
    var chunks = vec3u(frame.water.chunks_x, frame.water.chunks_y, frame.water.chunks_z);
    var chunk = at >> vec3u(3u);
    if chunks.x == 0u { // tiles, in a window that wraps round: `gpu_inputs.WINDOW`
        chunks = vec3u(64u, 32u, 64u);
        chunk %= chunks;
    }
    if any(chunk >= chunks) {
        return 0.0;
    }
    let bit = (at.z & 7u) * 8u + (at.x & 7u);
    let word = ((chunk.y * chunks.z + chunk.z) * chunks.x + chunk.x) * 64u + (at.y & 7u) * 8u + (bit >> 5u);
    var room = 0u;
    for (var digit = 0u; digit < 4u; digit++) {
        room |= ((terrain[word + 2u * digit] >> (bit & 31u)) & 1u) << digit;
    }
    return f32(room);
}

fn room(point: vec3f) -> f32 {
    return room_at(voxel_of(point));
}

fn is_reachable(start: vec3f, end: vec3f) -> bool {
    if frame.water.voxels_per_m == 0.0 {
        return true;
    }
    let voxels = distance(start, end) * frame.water.voxels_per_m;
    for (var gone = 0.0; gone < voxels;) {
        let here = room(mix(start, end, gone / voxels));
        if here == 0.0 {
            return false;
        }
        gone += max(0.5, here - 1.0);
    }
    return room(end) > 0.0;
}

fn placed(number: u32, id: u32) -> Fish {
    let centre = shoals[number].centre;
    let key = scramble(shoals[number].key) + id;
    let top = frame.water.surface_y - SURFACE_GAP_M;
    let velocity = shoals[number].velocity + direction(key, 0u) * 0.2;
    for (var attempt = 0u; attempt < PLACING_TRIES; attempt++) {
        let reach = shoals[number].spread_m * pow(draw(key, 3u * attempt + 2u) + 1e-9, 1.0 / 3.0);
        let offset = direction(key, 3u * attempt + 3u) * reach / f32(max(attempt, 3u) - 2u);
        let position = centre + offset / vec3f(1.0, shoals[number].squash, 1.0);
        if position.y <= top && is_reachable(centre, position) {
            return Fish(position, number, velocity, id);
        }
    }
    return Fish(vec3f(centre.x, min(centre.y, top), centre.z), number, velocity, id);
}

fn avoiding_rock(number: u32, moved: Fish, before: vec3f) -> Fish {
    var one = moved;
    if room(one.position) == 0.0 {
        if room(before) == 0.0 {
            return placed(number, one.id);
        }
        one.position = vec3f(moved.position.x, before.y, moved.position.z);
        if room(one.position) == 0.0 {
            one.position = vec3f(before.x, moved.position.yz);
        }
        if room(one.position) == 0.0 {
            one.position = vec3f(moved.position.xy, before.z);
        }
        if room(one.position) == 0.0 {
            one.position = before;
        }
    }
    if min(room(one.position), room(one.position + one.velocity * LOOK_AHEAD_S)) < f32(WARY_ROOM) {
        let at = voxel_of(one.position);
        let slope = vec3f(
            room_at(at + vec3i(1, 0, 0)) - room_at(at - vec3i(1, 0, 0)),
            room_at(at + vec3i(0, 1, 0)) - room_at(at - vec3i(0, 1, 0)),
            room_at(at + vec3i(0, 0, 1)) - room_at(at - vec3i(0, 0, 1)),
        );
        let way = select(slope, -one.velocity, dot(slope, slope) == 0.0);
        let away = way / max(length(way), 1e-12);
        one.velocity += away * ((SHY_M_S2 + TURN * max(0.0, -dot(one.velocity, away))) * shoals[number].step_s);
        one.state |= AVOIDING;
    }
    return one;
}
