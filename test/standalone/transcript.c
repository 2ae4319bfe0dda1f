/*
 * Usage: transcript digests|states native|portable < VECTOR_FILE
 * Prints the file's lines again, each with the result that the core gives. This needs nothing but
 * a C library, so it can test the core where there is no cmocka.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/saved_state.h"

static void print_result(const struct engine *engine, const struct digest *digest, size_t length,
                         bool saved_state)
{
    uint8_t period[251];
    uint8_t result[2 * sizeof(struct hash)];
    struct hash hash;

    for (size_t i = 0; i < sizeof period; i++) {
        period[i] = (uint8_t)i;
    }
    hash_init(&hash, engine, digest);
    for (size_t at = 0; at < length; at += sizeof period) {
        hash_update(&hash, period, length - at < sizeof period ? length - at : sizeof period);
    }

    const enum hash_status status = saved_state ? hash_save(&hash, result, sizeof result)
                                                : hash_final(&hash, result, sizeof result);
    const size_t size = saved_state ? saved_state_size(digest) : digest->size;
    printf("%s %zu ", digest->name, length);
    for (size_t i = 0; i < size && status == HASH_OK; i++) {
        printf("%02x", result[i]);
    }
    printf("\n");
}

int main(int argc, char *argv[])
{
    static char line[8192];
    const bool saved_states = argc > 1 && strcmp(argv[1], "states") == 0;
    const bool portable = argc > 2 && strcmp(argv[2], "portable") == 0;
    struct engine engine;

    engine_select(&engine, backends, portable ? 0 : cpu_detect(), NULL);
    while (fgets(line, sizeof line, stdin)) {
        const char *name = strtok(line, " ");
        const char *length = strtok(NULL, " ");

        for (int id = 0; id < DIGEST_COUNT && name && length; id++) {
            if (strcmp(digests[id].name, name) == 0) {
                print_result(&engine, &digests[id], strtoul(length, NULL, 10), saved_states);
            }
        }
    }
    return EXIT_SUCCESS;
}
