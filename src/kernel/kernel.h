/* The seam between the modes above and the back ends below. */
#ifndef AESHASH_KERNEL_H
#define AESHASH_KERNEL_H

#include "core/digest.h"
#include "select/cpu.h"

/*
 * Advances `state` over `count` stripes, where count > 0. A chain's stripe is one block.
 *
 * Both pointers may have any alignment, and nothing outside the state and the stripes is read.
 * A chain's state is the byte string of docs/digests.md, so SHA-2's words are big-endian. A
 * tree's state is its lanes' states, interleaved by units just as the message is.
 */
typedef void compress_fn(uint8_t *state, const uint8_t *stripes, size_t count);

struct kernel {
    compress_fn *compress;

    /* SHA-2 only, and optional: one block, given as its schedule W + K in native words. */
    void (*compress_expanded)(uint8_t *state, const void *schedule);
};

/* One source file in backend/, built for one instruction set. */
struct backend {
    const char *name;
    cpu_features needs;                  /* runs on CPUs with all of these */
    cpu_features suits;                  /* is chosen on CPUs with any of these, or on all if 0 */
    struct kernel kernels[DIGEST_COUNT]; /* sparse */
};

/* Every back end in this build, best first, then NULL. */
extern const struct backend *const backends[];

#endif
