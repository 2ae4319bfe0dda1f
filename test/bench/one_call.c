/*
 * Usage: bench_one_call [DIGEST BACKEND SIZE]
 * Calls one kernel between two marks, for an emulator to trace. Without arguments, lists them.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mode/lanes.h"
#include "mode/stripes.h"
#include "support/force.h"

static uint8_t state[MAX_STATE_SIZE];
static uint8_t message[1 << 16];

static NOINLINE void trace_mark(void)
{
    force_to_memory(state);
}

/* Streams at separate addresses share the message out among them. */
static void call_between_marks(const struct kernel *kernel, const struct algorithm *algorithm,
                               size_t size)
{
    const size_t stripes = divide_by_power(size, stripe_size_of(algorithm));
    const size_t share = size / kernel->width;
    uint8_t *states[MAX_STREAMS];
    const uint8_t *blocks[MAX_STREAMS];

    for (size_t i = 0; i < kernel->width; i++) {
        states[i] = state + i * algorithm->size;
        blocks[i] = message + i * share;
    }
    trace_mark();
    if (kernel->shape == SHAPE_STREAM) {
        kernel->stream(state, message, stripes);
    } else if (kernel->shape == SHAPE_LANES) {
        kernel->lanes(state, message, stripes, algorithm->lanes);
    } else {
        kernel->many(states, (const uint8_t *const *)states, blocks,
                     divide_by_power(share, stripe_size_of(algorithm)), 0, NULL);
    }
    trace_mark();
}

int main(int argc, char *argv[])
{
    const size_t size = argc == 4 ? (size_t)strtoul(argv[3], NULL, 10) : 0;

    for (const struct algorithm *algorithm = algorithms; algorithm < algorithms + ALGORITHM_COUNT;
         algorithm++) {
        const struct kernel *kernel = NULL;

        for (int n = 0;
             (kernel = serving_kernel(algorithm, algorithm->mode->shape, CPU_ALL_INSTRUCTIONS, n));
             n++) {
            if (argc == 1) {
                printf("%s %s\n", algorithm->name, kernel->backend);
            } else if (size >= stripe_size_of(algorithm) && size <= sizeof message &&
                       strcmp(algorithm->name, argv[1]) == 0 &&
                       strcmp(kernel->backend, argv[2]) == 0) {
                call_between_marks(kernel, algorithm, size);
                return EXIT_SUCCESS;
            }
        }
    }
    return argc == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
