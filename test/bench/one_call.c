/*
 * Usage: bench_one_call [DIGEST BACKEND SIZE]
 * Calls one kernel between two marks, for an emulator to trace. Without arguments, lists them.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler.h"
#include "kernel/kernel.h"

static uint8_t state[MAX_STATE_SIZE];
static uint8_t message[1 << 16];

static NOINLINE void trace_mark(void)
{
    force_to_memory(state);
}

int main(int argc, char *argv[])
{
    const size_t size = argc == 4 ? (size_t)strtoul(argv[3], NULL, 10) : 0;

    for (const struct digest *digest = digests; digest < digests + DIGEST_COUNT; digest++) {
        const size_t stripes = size / digest->stripe_size;

        for (const struct backend *const *backend = backends; *backend; backend++) {
            compress_fn *compress = (*backend)->kernels[digest->id].compress;

            if (compress && argc == 1) {
                printf("%s %s\n", digest->name, (*backend)->name);
            } else if (compress && stripes > 0 && size <= sizeof message &&
                       strcmp(digest->name, argv[1]) == 0 &&
                       strcmp((*backend)->name, argv[2]) == 0) {
                trace_mark();
                compress(state, message, stripes);
                trace_mark();
                return EXIT_SUCCESS;
            }
        }
    }
    return argc == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
