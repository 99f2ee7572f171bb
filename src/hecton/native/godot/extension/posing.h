/* The work that is done for every creature and fish on every frame, which a script would be too slow for. */
#include <math.h>

#include "core.h"

enum { FISH_FLOATS = 20, FISH_BATCH = 16 };
static const float NOTICED_EFFORT = 0.06f;
static void *set_transform;

static HectonVec3 unit(float x, float y, float z, HectonVec3 otherwise) {
    float length = sqrtf(x * x + y * y + z * z), scale = 1 / length;
    return length > 1e-4f ? (HectonVec3){x * scale, y * scale, z * scale} : otherwise;
}

/* Three rows of a basis whose +Z is `way`, upright but for a roll whose tangent is `bank`. */
static inline void face(float *rows, int stride, const float *way, float bank, float size) {
    HectonVec3 z = unit(way[0], way[1], way[2], (HectonVec3){0, 0, 1}), x = unit(z.z, 0, -z.x, (HectonVec3){1, 0, 0});
    if (bank != 0) x = unit(x.x - bank * z.y * x.z, -bank * (z.z * x.x - z.x * x.z), x.z + bank * z.y * x.x, x);
    HectonVec3 y = {z.y * x.z - z.z * x.y, z.z * x.x - z.x * x.z, z.x * x.y - z.y * x.x};
    const float basis[3][3] = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) rows[row * stride + column] = size * basis[row][column];
}

/* The creature's place in a table, or the empty one where it would go. */
static Puppet *place_of(Puppet *table, uint32_t size, uint32_t id) {
    uint32_t at = (uint32_t)((uint64_t)(id * 2654435761u) * size >> 32);
    while (table[at].id && table[at].id != id) at = at + 1 < size ? at + 1 : 0;
    return table + at;
}

static Puppet *puppet_of(Core *core, void *id) {
    Puppet *found = core->table_size && is_u32(id) ? place_of(core->puppets, core->table_size, AS(uint64_t, id)) : 0;
    return found && found->id ? found : 0;
}

/* Keeps the tables at most half full. */
static int make_room(Core *core, uint32_t count) {
    if (core->table_size > 2 * count) return 1;
    uint32_t size = 4 * count + 16;
    Puppet *puppets = calloc(size, sizeof *puppets), *earlier = calloc(size, sizeof *earlier);
    HectonCreatureView *creatures = realloc(core->creatures, size * sizeof *creatures);
    if (creatures) core->creatures = creatures;
    if (!puppets || !earlier || !creatures) return free(puppets), free(earlier), 0;
    for (uint32_t at = 0; at < core->table_size; at++)
        if (core->puppets[at].id) *place_of(puppets, size, core->puppets[at].id) = core->puppets[at];
    free(core->puppets);
    free(core->earlier);
    core->puppets = puppets, core->earlier = earlier, core->table_size = size;
    return 1;
}

/* After a tick: the ids of the creatures that are new or whose animation may change, and negated, those that left. */
METHOD(follow) {
    uint32_t count = 0, listed = 0;
    resized(out, INTS, 0);
    hecton_read_creatures(core->world, 0, 0, &count);
    if (!make_room(core, count)) return;
    int64_t *ids = resized(out, INTS, count + core->creature_count);
    if (!ids || hecton_read_creatures(core->world, core->creatures, count, &count)) return;
    Puppet *earlier = core->puppets, *puppets = memset(core->earlier, 0, core->table_size * sizeof *puppets);
    core->puppets = puppets, core->earlier = earlier, core->creature_count = count;
    for (uint32_t index = 0; index < count; index++) {
        const HectonCreatureView *view = core->creatures + index;
        Puppet was = *place_of(earlier, core->table_size, view->id);
        Puppet now = {was.node, view->id, index, view->intent, view->action, view->flags, view->subject, was.effort};
        if (!was.id || was.intent != now.intent || was.action != now.action || was.flags != now.flags ||
            was.subject != now.subject || fabsf(was.effort - view->effort) > NOTICED_EFFORT) {
            now.effort = view->effort;
            ids[listed++] = view->id;
        }
        *place_of(puppets, core->table_size, view->id) = now;
    }
    for (const Puppet *was = earlier; was < earlier + core->table_size; was++)
        if (was->id && !place_of(puppets, core->table_size, was->id)->id) ids[listed++] = -(int64_t)was->id;
    resized(out, INTS, listed);
}

/* A creature's id, and the instance id of the Node3D that shows it. */
METHOD(attach) {
    Puppet *puppet = puppet_of(core, in[0]);
    if (puppet) puppet->node = AS(uint64_t, in[1]);
}

/* One creature as `follow` saw it, or no bytes. */
METHOD(view) {
    Puppet *puppet = puppet_of(core, in[0]);
    HectonCreatureView *view = resized(out, BYTES, puppet ? sizeof *view : 0);
    if (view) *view = core->creatures[puppet->index];
}

/* From 0, each creature's previous pose, to 1, its present one. */
METHOD(pose_creatures) {
    float blend = AS(double, in[0]), transform[12], way[3];
    for (const Puppet *puppet = core->puppets; puppet < core->puppets + core->table_size; puppet++) {
        if (!puppet->node || puppet->flags & HectonCreatureFlags_HOST_MOVES) continue;
        const HectonCreatureView *view = core->creatures + puppet->index;
        for (int axis = 0; axis < 3; axis++) {
            float place = view->previous_position[axis], heading = view->previous_heading[axis];
            transform[9 + axis] = place + blend * (view->position[axis] - place);
            way[axis] = heading + blend * (view->heading[axis] - heading);
        }
        face(transform, 3, way, view->bank * (1 + view->bank * view->bank * 0.5f), 1);
        void *node = godot.object_get_instance_from_id(puppet->node);
        if (node) godot.object_method_bind_ptrcall(set_transform, node, (void *[]){transform}, 0);
    }
}

/* This and the two below touch single fish alone, so a worker may run them while the game submits commands. */
METHOD(move_fish) {
    uint32_t groups, count = 0;
    core->fish_count = 0;
    if (hecton_prepare_fish(core->world, fmax(0, fmin(AS(double, in[0]), 1)) * 1e6, &groups)) return;
    hecton_flock_fish(core->world, 0, groups);
    hecton_read_fish(core->world, 0, 0, &count);
    if (count > core->fish_room) {
        free(core->fish);
        core->fish = malloc(count * sizeof *core->fish);
        core->fish_room = core->fish ? count : 0;
    }
    if (!hecton_read_fish(core->world, core->fish, core->fish_room, &count)) core->fish_count = count;
}

/* The first fish of that school or a later one. */
static const HectonFish *first_of(const Core *core, int64_t school) {
    uint32_t low = 0, high = core->fish_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (HECTON_SCHOOL_OF(core->fish[middle].state) < school) low = middle + 1; else high = middle;
    }
    return core->fish + low;
}

METHOD(fish_bounds) {
    const HectonFish *first = first_of(core, AS(int64_t, in[0])), *end = first_of(core, AS(int64_t, in[0]) + 1);
    for (int axis = 0; axis < 3; axis++) {
        float low = first < end ? first->position[axis] : 0, high = low;
        for (const HectonFish *fish = first; fish < end; fish++) {
            low = fish->position[axis] < low ? fish->position[axis] : low;
            high = fish->position[axis] > high ? fish->position[axis] : high;
        }
        ((float *)out)[axis] = low, ((float *)out)[3 + axis] = high - low;
    }
}

/* A school's MultiMesh buffer: a transform, a white colour, and a tail's phase. Fish of no size fill the last batch. */
METHOD(pose_fish) {
    const HectonFish *fish = first_of(core, AS(int64_t, in[0])), *end = first_of(core, AS(int64_t, in[0]) + 1);
    uint32_t count = end - fish, padded = (count + FISH_BATCH - 1) / FISH_BATCH * FISH_BATCH;
    float scale = AS(double, in[1]), *row = resized(out, FLOATS, (uint64_t)padded * FISH_FLOATS);
    if (!row) return;
    memset(row, 0, sizeof *row * padded * FISH_FLOATS);
    for (; fish < end; fish++, row += FISH_FLOATS) {
        uint32_t chance = (fish->id + 1) * 2654435761u;
        face(row, 4, fish->velocity, 0, scale * (0.8f + 0.4f / 255 * (chance >> 8 & 255)));
        row[3] = fish->position[0], row[7] = fish->position[1], row[11] = fish->position[2];
        row[12] = row[13] = row[14] = row[15] = 1;
        row[16] = (chance >> 16) / 65536.0f;
    }
}
