// The passes of a frame, in order. Each runs over (fish, school). `flocking.py` is the same law for the CPU.
// Fish go from `fish` to `sorted` as the grid is built, and back as they flock, so no pass reads what it writes.

@group(0) @binding(3) var<storage, read_write> fish: array<Fish>;
@group(0) @binding(4) var<storage, read_write> sorted: array<Fish>;
@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> runs: array<u32>; // for each cell, its first fish << 6 | how many
@group(0) @binding(7) var<storage, read_write> places: array<u32>; // for each fish, its cell << 8 | its rank there
@group(0) @binding(8) var<storage, read_write> tally: array<atomic<u32>>; // for each school: hashed, dropped, faults
@group(0) @binding(9) var<storage, read_write> visible: array<u32>;
@group(0) @binding(10) var<storage, read_write> arguments: array<atomic<u32>>;
@group(0) @binding(11) var<storage, read_write> notes: array<FrameNote>;

fn moves(thread: vec3u) -> bool {
    return shoals[thread.y].step_s > 0.0 && thread.x < shoals[thread.y].count;
}

fn table_of(number: u32) -> u32 {
    return 2u * shoals[number].first + CELLS_APART * number;
}

fn cell_of(number: u32, position: vec3f) -> u32 {
    let at = (position - shoals[number].centre) * (1.0 / shoals[number].radius_m);
    let steps = vec3u(1u, shoals[number].row, shoals[number].layer);
    let cell = dot(bitcast<vec3u>(vec3i(floor(at * vec3f(2.0, 1.0, 1.0)))), steps);
    return (cell + (shoals[number].cells >> 1u)) & (shoals[number].cells - 1u);
}

@compute @workgroup_size(WORKGROUP)
fn bin(@builtin(global_invocation_id) thread: vec3u) {
    if moves(thread) {
        let index = shoals[thread.y].first + thread.x;
        if thread.x < shoals[thread.y].held {
            fish[index].position += shoals[thread.y].shift;
        } else {
            fish[index] = placed(thread.y, thread.x);
        }
        let cell = cell_of(thread.y, fish[index].position);
        places[index] = (cell << 8u) | min(atomicAdd(&counts[table_of(thread.y) + cell], 1u), CELL_CAPACITY);
    }
}

// The first fish into each cell claims the cell's run.
@compute @workgroup_size(WORKGROUP)
fn allot(@builtin(global_invocation_id) thread: vec3u) {
    if moves(thread) {
        let place = places[shoals[thread.y].first + thread.x];
        if (place & 255u) == 0u {
            let cell = table_of(thread.y) + (place >> 8u);
            let count = min(atomicLoad(&counts[cell]), CELL_CAPACITY);
            runs[cell] = ((shoals[thread.y].first + atomicAdd(&tally[3u * thread.y], count)) << 6u) | count;
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn scatter(@builtin(global_invocation_id) thread: vec3u) {
    if moves(thread) {
        let first = shoals[thread.y].first;
        let place = places[first + thread.x];
        var index = (runs[table_of(thread.y) + (place >> 8u)] >> 6u) + (place & 255u);
        if (place & 255u) == CELL_CAPACITY {
            index = first + shoals[thread.y].count - 1u - atomicAdd(&tally[3u * thread.y + 1u], 1u);
        }
        sorted[index] = fish[first + thread.x];
    }
}

struct Sensed {
    pull: vec3f,
    heading: vec3f,
    weights: f32,
    seen: u32,
    loudest: u32,
}

struct Grid {
    steps: vec3u,
    table: u32,
    last: u32,
}

// One of the 5 x 3 x 3 cells round a cell.
fn run_near(grid: Grid, cell: u32, near: u32) -> u32 {
    let offset = dot(vec3u(near % 5u, near / 5u % 3u, near / 15u) - vec3u(2u, 1u, 1u), grid.steps);
    return runs[grid.table + ((cell + offset) & grid.last)];
}

fn sense(number: u32, one: Fish) -> Sensed {
    let cell = cell_of(number, one.position);
    let reach = shoals[number].radius_m * shoals[number].radius_m;
    let grid = Grid(vec3u(1u, shoals[number].row, shoals[number].layer), table_of(number), shoals[number].cells - 1u);
    var candidates = 0u;
    for (var near = 0u; near < 45u; near++) {
        candidates += run_near(grid, cell, near) & 63u;
    }
    let stride = max(65536u, (candidates << 16u) / shoals[number].samples);
    var at = scramble(shoals[number].key + one.id) % stride;
    var sums: Sensed;
    for (var near = 0u; near < 45u; near++) {
        let run = run_near(grid, cell, near);
        let end = (run & 63u) << 16u;
        for (; at < end; at += stride) {
            let other = sorted[(run >> 6u) + (at >> 16u)];
            let offset = other.position - one.position;
            let square = dot(offset, offset);
            if square < reach {
                let weight = reach - square;
                sums.pull += offset * (weight * (1.0 - reach * SEPARATION / (square + reach * SOFTNESS)));
                sums.heading += other.velocity * weight;
                sums.weights += weight;
                sums.seen++;
                sums.loudest = max(sums.loudest, other.state);
            }
        }
        at -= end;
    }
    return sums;
}

fn whim(number: u32, id: u32) -> vec3f {
    let thirds = (vec3u(scramble(id + shoals[number].whim)) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    return (vec3f(thirds) - 511.5) * vec3f(1.0, 0.4, 1.0) / 511.5;
}

fn keep_formation(number: u32, one: Fish) -> vec3f {
    let offset = one.position - shoals[number].centre;
    let spread = shoals[number].spread_m;
    let inverse = 1.0 / sqrt(dot(offset.xz, offset.xz) + 0.04 * spread * spread);
    let milling = inverse * shoals[number].swirl_m_s;
    let hollow = max(inverse * shoals[number].hollow * spread - 1.0, 0.0) * inverse;
    let warp = shoals[number].warp;
    let x = offset.x;
    let z = offset.z;
    let strain = vec3f(x * warp.x + z * warp.y, 0.0, x * warp.y - z * warp.x);
    let flow = vec3f(z, 0.0, -x) * milling + offset * shoals[number].growth + shoals[number].velocity - strain * DRAW_OUT;
    let inward = vec3f(x, 0.0, z) * (milling * milling - hollow * (2.0 * HOLD_M_S2));
    let bend = (2.0 * x * z * warp.z + (x * x - z * z) * warp.w) * (0.5 / spread);
    let shaped = vec3f(x, offset.y * shoals[number].squash + bend, z) + strain;
    let out_m = sqrt(dot(shaped, shaped) + 1e-6);
    let hold = saturate(out_m * (3.0 / spread) - 2.6) * HOLD_M_S2;
    return (flow - one.velocity) * shoals[number].follow - inward - shaped * (hold / out_m);
}

// The push away from threats, and then the fright.
fn flee(number: u32, position: vec3f) -> vec4f {
    var push = vec3f();
    var fright = 0.0;
    for (var index = 0u; index < shoals[number].threat_count; index++) {
        let threat = shoals[number].threats[index];
        let along = dot(position - threat.position, threat.sweep) / (dot(threat.sweep, threat.sweep) + 1e-6);
        let away = position - threat.position - threat.sweep * saturate(along);
        let apart = sqrt(dot(away, away) + 1e-6);
        let felt = saturate(1.0 - (apart - threat.core_m) / threat.range_m) * threat.strength;
        push += away * (felt * FLEE_M_S2 / apart);
        fright = max(fright, min(felt * 3.0, threat.fright));
    }
    return vec4f(push, fright);
}

fn out_of_cores(number: u32, start: vec3f) -> vec3f {
    var position = start;
    for (var index = 0u; index < shoals[number].threat_count; index++) {
        let threat = shoals[number].threats[index];
        let away = position - threat.position;
        position += away * max(threat.core_m / sqrt(dot(away, away) + 1e-6) - 1.0, 0.0);
    }
    return position;
}

fn swim(number: u32, one: Fish) -> Fish {
    let sums = sense(number, one);
    let threats = flee(number, one.position);
    let step_s = shoals[number].step_s;
    let radius = shoals[number].radius_m;
    let top_y = frame.water.surface_y - SURFACE_GAP_M;

    var alarm = f32((one.state >> ALARM_SHIFT) & FULL_ALARM) / f32(FULL_ALARM);
    let heard = f32((sums.loudest >> ALARM_SHIFT) & FULL_ALARM) * (ALARM_PASSED / f32(FULL_ALARM));
    alarm += max(heard - alarm, 0.0) * min(1.0, ALARM_UPTAKE * step_s) - step_s / CALM_S;
    alarm = min(max(max(alarm, threats.w), 0.3 * shoals[number].alarm), 1.0);

    let social = sums.pull * (SOCIAL_M_S2 / radius) + (sums.heading - one.velocity * sums.weights) * ALIGNMENT;
    var push = threats.xyz + social / max(sums.weights, radius * radius) + keep_formation(number, one) * (1.0 - threats.w);
    push += whim(number, one.id) * (WHIM_M_S2 * (1.0 + 5.0 * alarm));
    push.y -= saturate(one.position.y - (top_y - 1.0)) * (2.0 * HOLD_M_S2);
    var velocity = one.velocity + push * step_s;
    let speed = sqrt(dot(velocity, velocity) + 1e-12);
    velocity *= min(max(speed, SLOWEST_M_S), shoals[number].top_m_s + DART_M_S * alarm) / speed;
    var position = out_of_cores(number, one.position + (velocity * step_s + shoals[number].carry));
    position.y = min(position.y, top_y);

    let neighbours = min(max(sums.seen, 1u) - 1u, MOST_NEIGHBOURS) << NEIGHBOURS_SHIFT;
    let state = (u32(alarm * f32(FULL_ALARM) + 0.5) << ALARM_SHIFT) | select(0u, FLEEING, threats.w > 0.0);
    return Fish(position, state | neighbours | school_bits(number), velocity, one.id);
}

// By the bits, since a GPU's compiler may assume that there is no NaN.
fn is_finite(value: vec3f) -> bool {
    return all((bitcast<vec3u>(value) & vec3u(0x7F800000u)) != vec3u(0x7F800000u));
}

@compute @workgroup_size(WORKGROUP)
fn flock(@builtin(global_invocation_id) thread: vec3u) {
    if moves(thread) {
        let number = thread.y;
        let before = sorted[shoals[number].first + thread.x];
        var one = swim(number, before);
        if !is_finite(before.position) || !is_finite(before.velocity) {
            atomicOr(&tally[3u * number + 2u], Fault_NOT_FINITE);
            one = placed(number, one.id);
        } else if distance(one.position, shoals[number].centre) >= shoals[number].lost_m {
            one = placed(number, one.id);
        } else if frame.water.voxels_per_m > 0.0 {
            one = avoiding_rock(number, one, before.position);
        }
        fish[shoals[number].first + one.id] = one;
    }
}

@compute @workgroup_size(WORKGROUP)
fn cull(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < shoals[thread.y].count {
        let index = shoals[thread.y].first + thread.x;
        let point = vec4f(fish[index].position, 1.0);
        var inside = true;
        for (var plane = 0u; plane < 6u; plane++) {
            inside = inside && dot(frame.planes[plane], point) >= -frame.fish_radius_m;
        }
        if inside {
            visible[atomicAdd(&arguments[1], 1u)] = index;
        }
    }
}

@compute @workgroup_size(1)
fn record() {
    var note = notes[(frame.number + BLACK_BOX_ENTRIES - 2u) % BLACK_BOX_ENTRIES];
    note = FrameNote(frame.number, frame.tick, frame.count, 0u, atomicLoad(&arguments[1]), note.dropped, note.dropped_high, 0u);
    for (var number = 0u; number < arrayLength(&tally) / 3u; number++) {
        let dropped = atomicLoad(&tally[3u * number + 1u]);
        note.moved += atomicLoad(&tally[3u * number]) + dropped;
        note.dropped += dropped;
        note.dropped_high += u32(note.dropped < dropped);
        note.faults |= atomicLoad(&tally[3u * number + 2u]);
    }
    notes[(frame.number - 1u) % BLACK_BOX_ENTRIES] = note;
}

fn school_bits(number: u32) -> u32 {
    return (number & SCHOOL_MASK) | ((number >> SCHOOL_BITS) << HIGH_SCHOOL_SHIFT);
}
