/*
 * Whole blocks of GROUPS times WIDTH streams, with a stream in each word of a vector. The rounds of
 * two groups alternate, which hides the latency of a core that has more ports than one group uses.
 */
#ifndef AESHASH_KERNEL_SHA2_LANE_ROUNDS_H
#define AESHASH_KERNEL_SHA2_LANE_ROUNDS_H

#include <stdbool.h>

#include "kernel/sha2/schedule.h"

#ifndef GROUPS
#define GROUPS 1
#endif

typedef words variable;
#define VARIABLE(operation) words_##operation
#include "kernel/sha2/round.inc"

INLINE void sixteen_rounds(words state[GROUPS][STATE_WORDS], words w[GROUPS][BLOCK_WORDS],
                           int first, bool extend)
{
    UNROLLED (t, BLOCK_WORDS) {
        /* The registers hold two states, but not their schedules too. */
        if (GROUPS > 1) {
            force_to_memory(w);
        }
        UNROLLED (g, GROUPS) {
            sha2_round(state[g], t, w[g][t] + ROUND_CONSTANTS[first + t]);
            if (extend) {
                schedule_extend(w[g], t);
            }
        }
    }
}

INLINE void feed_groups_forward(words working[GROUPS][STATE_WORDS],
                                words chained[GROUPS][STATE_WORDS])
{
    UNROLLED (g, GROUPS) {
        state_feed_forward(working[g], chained[g]);
    }
}

/* `working` and `chained` both hold the states, before and after. `w` is overwritten. */
INLINE void compress_sliced_block(words working[GROUPS][STATE_WORDS],
                                  words chained[GROUPS][STATE_WORDS], words w[GROUPS][BLOCK_WORDS])
{
    /* Unrolled any further, the loop would overflow some cores' caches of decoded code. */
    NOT_UNROLLED
    for (int first = 0; first < ROUNDS - BLOCK_WORDS; first += BLOCK_WORDS) {
        sixteen_rounds(working, w, first, true);
    }
    sixteen_rounds(working, w, ROUNDS - BLOCK_WORDS, false);
    feed_groups_forward(working, chained);
}

/* Likewise for one block that all streams share, given as its W + K. */
INLINE void compress_shared_block(words working[GROUPS][STATE_WORDS],
                                  words chained[GROUPS][STATE_WORDS], const word *scheduled)
{
    NOT_UNROLLED
    for (int first = 0; first < ROUNDS; first += STATE_WORDS) {
        UNROLLED (t, STATE_WORDS) {
            UNROLLED (g, GROUPS) {
                sha2_round(working[g], t, (words){0} + scheduled[first + t]);
            }
        }
    }
    feed_groups_forward(working, chained);
}

#endif
