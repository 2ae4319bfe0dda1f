/*
 * A fuzz target is one function. libFuzzer calls it with new inputs, and replay.c with the kept
 * ones. It reports a fault through cmocka's assertions, which end the process under libFuzzer.
 */
#ifndef AESHASH_TEST_FUZZ_TARGET_H
#define AESHASH_TEST_FUZZ_TARGET_H

#include "support/testing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What is left of an input. Past its end, it gives zeros. */
struct input {
    const uint8_t *next;
    size_t left;
};

static inline size_t take_byte(struct input *input)
{
    if (input->left == 0) {
        return 0;
    }
    input->left--;
    return *input->next++;
}

static inline size_t take_below(struct input *input, size_t bound)
{
    const size_t high = bound > 256 ? take_byte(input) : 0;

    return (256 * high + take_byte(input)) % bound;
}

#endif
