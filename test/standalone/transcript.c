/*
 * Usage: transcript digests|states native|portable < VECTOR_FILE
 * Prints the file's lines again, each with the result that the core gives. This needs nothing but
 * a C library, so it can test the core where there is no cmocka.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/core.h"

enum result { DIGEST, STATE, OPENSSLS_STATE };

static void print_result(const struct plan *plan, size_t length, enum result wanted)
{
    const struct algorithm *algorithm = plan->algorithm;
    aeshash_context *hash = malloc(plan->context_size);
    uint8_t period[251];
    uint8_t result[4096];

    if (!hash) {
        return;
    }
    for (size_t i = 0; i < sizeof period; i++) {
        period[i] = (uint8_t)i;
    }
    context_place(hash, plan);
    aeshash_reset(hash);
    for (size_t at = 0; at < length; at += sizeof period) {
        aeshash_update(hash, period, length - at < sizeof period ? length - at : sizeof period);
    }

    const int status = wanted == DIGEST  ? aeshash_final(hash, result)
                       : wanted == STATE ? aeshash_save(hash, result, sizeof result)
                                         : embed_save(hash, result, sizeof result);
    const size_t size = wanted == DIGEST  ? algorithm->size
                        : wanted == STATE ? saved_state_size(algorithm)
                                          : embed_saved_size(as_public(plan));
    printf("%s %zu ", algorithm->name, length);
    for (size_t i = 0; i < size && status == AESHASH_OK; i++) {
        printf("%02x", result[i]);
    }
    printf("\n");
    free(hash);
}

int main(int argc, char *argv[])
{
    static char line[8192];
    const bool saved_states = argc > 1 && strcmp(argv[1], "states") == 0;
    const bool portable = argc > 2 && strcmp(argv[2], "portable") == 0;
    /* With a self-check, a wrong kernel would give way to a right one. */
    const struct selection selection =
        plan_selection(cpu_detect(), portable ? CPU_ALL_INSTRUCTIONS : 0, NULL);

    while (fgets(line, sizeof line, stdin)) {
        const char *name = strtok(line, " ");
        const char *length = strtok(NULL, " ");
        const char *stored = strtok(NULL, " ");
        const struct algorithm *algorithm = stored ? algorithm_find(name) : NULL;
        struct plan plan;

        if (algorithm && plan_make(&plan, algorithm, &selection)) {
            const enum result state = strncmp(stored, "53", 2) == 0 ? OPENSSLS_STATE : STATE;

            print_result(&plan, strtoul(length, NULL, 10), saved_states ? state : DIGEST);
        }
    }
    return EXIT_SUCCESS;
}
