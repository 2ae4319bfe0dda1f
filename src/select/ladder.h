/* The kernels that share one job on one CPU, and the size of call from which each takes it. */
#ifndef AESHASH_SELECT_LADDER_H
#define AESHASH_SELECT_LADDER_H

#include <stdbool.h>

#include "kernel/kernel.h"

enum { MAX_RUNGS = 6 };

struct rung {
    const struct kernel *kernel;
    uint32_t least_bytes, least_messages;
};

/* The kernel for the largest calls comes first. The last rung is all zeros, and takes any call. */
struct ladder {
    struct rung rungs[MAX_RUNGS + 1];
};

/* The names of back ends that a rule led to, but that failed the vetting. Each is here once. */
struct failures {
    const char *backends[8];
    size_t count;
};

/* NULL only in a ladder for many messages, where there are too few: one stream takes those. */
static inline const struct kernel *ladder_pick(const struct ladder *ladder, size_t bytes,
                                               size_t messages)
{
    const struct rung *rung = ladder->rungs;

    while (bytes < rung->least_bytes || messages < rung->least_messages) {
        rung++;
    }
    return rung->kernel;
}

#endif
