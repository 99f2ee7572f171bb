/* A tiny game: a diver swims north with a lamp, past a stalker and a school.
 *
 *   hecton export
 *   cc game.c -Iout/export out/export/linux-x64/libhecton.a -lm -o game
 *   ./game out/export && hecton inspect game.hcap
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "hecton.h"

#define CHECK(call) do { int32_t status = (call); \
    if (status != HectonStatus_OK) { fprintf(stderr, "%s: %s\n", #call, hecton_status_text(status)); exit(1); } } while (0)

enum { STALKER = 1, MOST_CREATURES = 32, MOST_EVENTS = 256 };

static void *read_file(const char *folder, const char *name, uint64_t *size) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file) { perror(path); exit(2); }
    fseek(file, 0, SEEK_END);
    *size = (uint64_t)ftell(file);
    rewind(file);
    void *bytes = malloc(*size);
    if (fread(bytes, 1, *size, file) != *size) { perror(path); exit(2); }
    fclose(file);
    return bytes;
}

static void play(HectonWorld *world) {
    HectonCreatureView creatures[MOST_CREATURES];
    HectonEvent events[MOST_EVENTS];
    uint64_t cursor = 0;
    uint32_t count;
    float health = 1;

    CHECK(hecton_spawn(world, STALKER, (HectonVec3){10, -5, -60}, 0, 0));
    CHECK(hecton_set_school(world, 0, (HectonVec3){-6, -5, -80}, 400, 3, 0));
    for (int tick = 0; tick < 90 * HECTON_TICK_HZ; tick++) {
        HectonVec3 diver = {0, -3, -104 + tick / 64.0f};
        CHECK(hecton_set_target(world, 0, diver, (HectonVec3){0, 0, 1}, 1, 0.4f, 35, 60, 110, 0));
        CHECK(hecton_set_vitals(world, 0, health, 1, 1, 1, 1, 1000));
        if (tick % 15 == 0) CHECK(hecton_stimulate(world, HectonSense_ACOUSTIC, diver, 0.75f, HECTON_TARGET_PARTY(0)));

        CHECK(hecton_read_creatures(world, creatures, MOST_CREATURES, &count));
        for (const HectonCreatureView *creature = creatures; creature < creatures + count; creature++) {
            float x = creature->position[0] - diver.x, y = creature->position[1] - diver.y;
            float z = creature->position[2] - diver.z;
            int biting = (creature->flags & HectonCreatureFlags_CAN_BITE) && creature->subject == HECTON_TARGET_PARTY(0);
            if (biting && x * x + y * y + z * z < 4) CHECK(hecton_confirm_hit(world, creature->id, 0, 0.25f));
        }

        CHECK(hecton_step(world, 1));

        CHECK(hecton_read_events(world, &cursor, events, MOST_EVENTS, &count));
        for (const HectonEvent *event = events; event < events + count; event++) {
            if (event->kind == HectonEventKind_CALL) {
                printf("tick %u: creature %u calls\n", event->tick, event->creature);
            } else if (event->kind == HectonEventKind_DAMAGE) {
                health = health > 0.25f ? health - 0.25f : 0;
                printf("tick %u: creature %u bites\n", event->tick, event->creature);
            }
        }
    }
}

/* A capture is an earlier save, and all that has happened since. */
static void write_capture(HectonWorld *world, const void *start, uint64_t start_size) {
    uint64_t size = 0;
    hecton_capture(world, start, start_size, NULL, 0, &size);
    void *capture = malloc(size);
    CHECK(hecton_capture(world, start, start_size, capture, size, &size));
    FILE *file = fopen("game.hcap", "wb");
    if (!file || fwrite(capture, 1, size, file) != size || fclose(file)) { perror("game.hcap"); exit(2); }
    free(capture);
}

int main(int argc, char **argv) {
    const char *folder = argc > 1 ? argv[1] : "out/export";
    uint64_t level_size, species_size, size, start_size = 0, hash;
    void *level = read_file(folder, "level.hlevel", &level_size);
    void *species = read_file(folder, "species.hspecies", &species_size);

    HectonConfig config = {.version = HECTON_API_VERSION, .seed = 7, .quality = 0.5f, .creatures = MOST_CREATURES,
                           .logged_commands = 16384};
    CHECK(hecton_memory_needed(&config, level, level_size, &size));
    char *block = malloc(size + HECTON_ALIGNMENT);
    HectonWorld *world = (HectonWorld *)(block + (-(uintptr_t)block & (HECTON_ALIGNMENT - 1)));
    CHECK(hecton_create(world, size, &config, level, level_size, species, species_size));
    free(level);
    free(species);

    hecton_save(world, NULL, 0, &start_size);
    void *start = malloc(start_size);
    CHECK(hecton_save(world, start, start_size, &start_size));

    play(world);

    CHECK(hecton_state_hash(world, &hash));
    printf("hash %016" PRIx64 "\n", hash);
    write_capture(world, start, start_size);
    CHECK(hecton_destroy(world));
    free(start);
    free(block);
    return 0;
}
