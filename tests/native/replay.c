/* Feeds a recording's commands to the library, and prints the hash at each tick that a checkpoint names. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "hecton.h"

static void *slurp(const char *name, uint64_t *size) {
    FILE *file = fopen(name, "rb");
    if (!file) exit(2);
    fseek(file, 0, SEEK_END);
    *size = (uint64_t)ftell(file);
    rewind(file);
    void *bytes = malloc(*size);
    if (fread(bytes, 1, *size, file) != *size) exit(2);
    fclose(file);
    return bytes;
}

int main(void) {
    uint64_t save_size, commands_size, ticks_size, size, hash;
    void *save = slurp("start.hsave", &save_size);
    HectonCommand *commands = slurp("commands.bin", &commands_size), *next = commands;
    uint32_t *ticks = slurp("ticks.bin", &ticks_size), tick = 0;
    HectonConfig config = {.version = HECTON_API_VERSION};
    if (hecton_memory_needed_to_load(&config, save, save_size, &size)) return 3;
    char *block = malloc(size + 64);
    HectonWorld *world = (HectonWorld *)(block + (-(uintptr_t)block & 63));
    if (hecton_load(world, size, &config, save, save_size)) return 4;
    for (uint64_t mark = 0; mark < ticks_size / 4; mark++) {
        while (tick++ < ticks[mark]) {
            for (; next < commands + commands_size / sizeof *next && next->tick == tick; next++)
                if (hecton_submit_commands(world, next, 1)) return 5;
            if (hecton_step(world, 1)) return 6;
        }
        tick--;
        hecton_state_hash(world, &hash);
        printf("%016" PRIx64 "\n", hash);
    }
    free(block), free(save), free(commands), free(ticks);
    return 0;
}
