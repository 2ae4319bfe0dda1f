/* Applies the policy to one CPU. Nothing is timed, so the result is the same on every run. */
#ifndef AESHASH_SELECT_SELECTION_H
#define AESHASH_SELECT_SELECTION_H

#include "select/cpu.h"
#include "select/ladder.h"
#include "select/policy.h"

/* A job for a kernel. */
struct need {
    enum primitive_id primitive;
    enum shape shape;
    size_t lanes;         /* for SHAPE_LANES */
    cpu_features forgoes; /* treated as missing */
    bool only_pairs;      /* for SHAPE_MANY: every call has two short messages */
};

/* Whether a kernel gives right results, on this many lanes if it takes any. */
typedef bool vet_fn(const struct kernel *kernel, size_t lanes, void *room);

struct selection {
    struct cpu cpu;
    cpu_features disabled;               /* The CPU has these too, but no kernel may use them. */
    const struct kernel *const *kernels; /* as built_kernels */
    vet_fn *vet;                         /* if NULL, no kernel is run */
    void *room;                          /* for `vet` to work in */
    bool without_batches;                /* Plain SHA-2 will hash only one message in a call. */
};

/* Whether the kernel can do the job on a CPU with these features, whatever the policy says. */
bool kernel_serves(const struct kernel *kernel, const struct need *need, cpu_features features);

/*
 * Fills the ladder from the rules that apply. A kernel that fails the vetting is left out, and is
 * added to `failures`. Returns false if that leaves some call without a kernel.
 */
bool select_ladder(struct ladder *ladder, struct failures *failures,
                   const struct selection *selection, const struct need *need);

/* Whether the policy says that this ladder, of the contest's shape, wins it against OpenSSL. */
bool select_wins(enum contest contest, const struct ladder *ladder,
                 const struct selection *selection, const struct need *need);

#endif
