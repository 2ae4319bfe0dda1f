/* An algorithm is a mode over a primitive. A plan adds the kernels that compute it on one CPU. */
#ifndef AESHASH_MODE_ALGORITHM_H
#define AESHASH_MODE_ALGORITHM_H

#include "aeshash.h"
#include "select/ladder.h"
#include "select/policy.h"

enum { MAX_DIGEST_SIZE = AESHASH_MAX_SIZE, MAX_NAME_SIZE = 32 };

struct algorithm {
    const char *name;
    const char *aliases; /* A standard's other names for it, split by colons. NULL for our own. */
    const struct mode *mode;
    const struct primitive *primitive;
    const uint8_t *iv;
    size_t lanes;
    size_t size;
    size_t hmac_block_size; /* HMAC's block need not be the real block or stripe. */
    aeshash_standing standing;
    cpu_features forgoes;  /* instructions that would defeat the algorithm's purpose */
    uint64_t known_answer; /* See core/self_check.h. */
};

/* A plan is constant once made, so threads share it. */
struct plan {
    const struct algorithm *algorithm;
    size_t context_size; /* The header and the mode's memory together. */
    struct ladder ladders[SHAPE_COUNT];
    struct ladder finisher;    /* Used only if the primitive's last step runs another primitive. */
    const struct kernel *pair; /* For plain SHA-2, a kernel of exactly two streams; or NULL. */
    struct failures failures;
    bool wins[CONTEST_COUNT];

    /*
     * The stack of the mode and its kernels, for a call of fewer than `short_size` bytes or more.
     */
    size_t short_size, short_stack, long_stack;
};

#endif
