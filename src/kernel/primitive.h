/* What each compression function is, apart from the kernels that compute it. */
#ifndef AESHASH_KERNEL_PRIMITIVE_H
#define AESHASH_KERNEL_PRIMITIVE_H

#include <stddef.h>
#include <stdint.h>

enum primitive_id {
#define PRIMITIVE(id, ...) PRIMITIVE_##id,
#include "kernel/primitives.def"
    PRIMITIVE_COUNT
};

/* Each row's sizes as constants: BLOCK_SIZE_MJH and so on. */
enum {
#define PRIMITIVE(id, state, block, unit, length, output, output_size, ...)                        \
    STATE_SIZE_##id = (state), BLOCK_SIZE_##id = (block), OUTPUT_SIZE_##id = (output_size),
#include "kernel/primitives.def"
    MAX_CHAIN_STATE_SIZE = 96,
    MAX_BLOCK_SIZE = 128,
};

enum output {
    OUTPUT_STATE,
    OUTPUT_BY_HIROSE, /* two of Hirose's steps halve the state */
    OUTPUT_FOLDED,    /* a block of zeros, then the XOR of the state's parts */
    OUTPUT_SQUEEZED,  /* the state's last block, twice, a permutation apart */
};

struct primitive {
    enum primitive_id id;
    enum output output;
    size_t state_size;
    size_t block_size; /* a power of two */
    size_t unit_size;
    size_t length_size;
    size_t output_size;
    uint64_t answer_for_one, answer_for_sixteen;
};

extern const struct primitive primitives[PRIMITIVE_COUNT];

/*
 * A block of SHA-2 that is all padding depends on the message's length alone. For common lengths
 * this gives its schedule, W + K in native words (Gueron and Krasnov, section 5). Otherwise, and
 * for other primitives, it gives NULL.
 */
const void *expanded_padding(const struct primitive *primitive, uint64_t length);

#endif
