/* Deals any number of SHA-2 streams out to the kernels of a plan. */
#ifndef AESHASH_MODE_MANY_H
#define AESHASH_MODE_MANY_H

#include "mode/algorithm.h"

/* Streams that all take the same number of bytes, in whole blocks. */
struct streams {
    size_t count; /* at most MAX_LANES */
    size_t size;
    size_t call_size; /* all that the caller was handed, by which the policy goes */
    size_t ahead;     /* as in many_fn */

    /* If not 0, the streams end here and are padded. expanded_padding() must have this length. */
    uint64_t length;

    /* The entries past `count` are scratch. */
    uint8_t *states[2 * MAX_LANES];
    const uint8_t *blocks[2 * MAX_LANES];
};

void many_advance(const struct plan *plan, struct streams *streams);

#endif
