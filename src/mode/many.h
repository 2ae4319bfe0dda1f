/* Deals SHA-2 streams that advance in step out to the kernels of a plan. */
#ifndef AESHASH_MODE_MANY_H
#define AESHASH_MODE_MANY_H

#include "bytes.h"
#include "mode/stripes.h"

/* A CPU's own prefetching falls behind so many streams, each of which soon jumps elsewhere. */
enum { STREAMS_AHEAD = 512 };

/* The most bytes in the states of many_width() streams. */
enum { ALL_STATES_SIZE = MAX_LANES * MAX_DIGEST_SIZE };

/* Streams that all take the same number of bytes, in whole blocks. */
struct streams {
    size_t count; /* At most MAX_STREAMS. */
    size_t size;
    size_t call_size; /* The size of the user's whole call, by which the policy chooses. */
    size_t ahead;     /* As in many_fn. */

    /* If not 0, the streams end here and are padded. expanded_padding() must have this length. */
    uint64_t length;

    /* As in many_fn, but a stream may overwrite only its own input and that of earlier streams. */
    uint8_t *to[MAX_STREAMS + MAX_LANES];
    const uint8_t *from[MAX_STREAMS + MAX_LANES];
    const uint8_t *blocks[MAX_STREAMS + MAX_LANES];
};

/* Uses the entries past `count` as scratch. */
void many_advance(const struct plan *plan, struct streams *streams);

/* How many of `most` streams a call of this size should hash at once. 1 if no kernel pays. */
static inline size_t many_width(const struct plan *plan, size_t call_size, size_t most)
{
    const struct kernel *kernel = ladder_pick(&plan->ladders[SHAPE_MANY], call_size, most);
    const size_t room = divide_by_power(ALL_STATES_SIZE, plan->algorithm->primitive->state_size);

    return kernel ? least(least(kernel->width, most), room) : 1;
}

/* The most streams, up to `most`, that leave no lane of that kernel idle. */
static inline size_t many_fill(const struct plan *plan, size_t call_size, size_t most)
{
    return most - most % many_width(plan, call_size, most);
}

#endif
