/* A HectonCore object: one world and its memory. Each method takes pointers to its arguments and to its result. */
#include <stdlib.h>

#include "godot.h"
#include "hecton.h"

#define METHOD(name) static void core_##name(Core *core, void *const *in, void *out)
#define AS(type, pointer) (*(type *)(pointer))

/* A creature's node, and what that node was last told. */
typedef struct {
    uint64_t node;
    uint32_t id, index, intent, action, flags, subject;
    float effort;
} Puppet;

typedef struct {
    void *block;
    HectonWorld *world;
    int32_t status;
    uint64_t number, event_cursor;
    HectonCreatureView *creatures;
    Puppet *puppets, *earlier; /* two hash tables, by id */
    uint32_t creature_count, table_size;
    HectonFish *fish;
    uint32_t fish_count, fish_room;
} Core;

static int is_u32(void *argument) { return AS(uint64_t, argument) <= UINT32_MAX; }

static void release(Core *core) {
    free(core->block);
    free(core->creatures);
    free(core->puppets);
    free(core->earlier);
    free(core->fish);
    *core = (Core){0};
}

/* From a level and species, or with no species from a save. A failure leaves the running world as it was. */
static int32_t open_world(Core *core, Bytes settings, Bytes file, const Bytes *species) {
    const HectonConfig *config = settings.data;
    uint64_t size;
    if (settings.size != sizeof *config) return HectonStatus_MISMATCHED_FILE;
    int32_t status = (species ? hecton_memory_needed : hecton_memory_needed_to_load)(config, file.data, file.size, &size);
    if (status) return status;
    char *block = malloc(size + HECTON_ALIGNMENT);
    if (!block) return HectonStatus_OUT_OF_RANGE;
    HectonWorld *world = (HectonWorld *)(block + (-(uintptr_t)block & (HECTON_ALIGNMENT - 1)));
    status = species ? hecton_create(world, size, config, file.data, file.size, species->data, species->size)
                     : hecton_load(world, size, config, file.data, file.size);
    if (status) {
        free(block);
        return status;
    }
    release(core);
    core->block = block;
    core->world = world;
    return HectonStatus_OK;
}

METHOD(create) {
    Bytes species = bytes_in(in[2]);
    AS(int64_t, out) = open_world(core, bytes_in(in[0]), bytes_in(in[1]), &species);
}

METHOD(load) { AS(int64_t, out) = open_world(core, bytes_in(in[0]), bytes_in(in[1]), 0); }

/* Of the latest method that returned something else. */
METHOD(status) { AS(int64_t, out) = core->status; }

/* What the latest method gave beside its bytes. */
METHOD(number) { AS(uint64_t, out) = core->number; }

METHOD(read_events) {
    HectonEvent batch[64];
    uint32_t count, total = 0;
    resized(out, BYTES, 0);
    while (!(core->status = hecton_read_events(core->world, &core->event_cursor, batch, 64, &count)) && count) {
        HectonEvent *events = resized(out, BYTES, (total + count) * sizeof *batch);
        if (!events) return;
        memcpy(events + total, batch, count * sizeof *batch);
        total += count;
    }
}
