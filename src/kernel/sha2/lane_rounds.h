/* Whole blocks of WIDTH streams, with a stream in each word of a vector. */
#ifndef AESHASH_KERNEL_SHA2_LANE_ROUNDS_H
#define AESHASH_KERNEL_SHA2_LANE_ROUNDS_H

#include <stdbool.h>

#include "kernel/sha2/schedule.h"

typedef words variable;
#define VARIABLE(operation) words_##operation
#include "kernel/sha2/round.inc"

INLINE void sixteen_rounds(words state[STATE_WORDS], words w[BLOCK_WORDS], int first, bool extend)
{
    UNROLLED (t, BLOCK_WORDS) {
        sha2_round(state, t, w[t] + ROUND_CONSTANTS[first + t]);
        if (extend) {
            schedule_extend(w, t);
        }
    }
}

/* `working` and `chained` both hold the state, before and after. `w` is overwritten. */
INLINE void compress_sliced_block(words working[STATE_WORDS], words chained[STATE_WORDS],
                                  words w[BLOCK_WORDS])
{
    /* Unrolled any further, the loop would overflow some cores' caches of decoded code. */
    NOT_UNROLLED
    for (int first = 0; first < ROUNDS - BLOCK_WORDS; first += BLOCK_WORDS) {
        sixteen_rounds(working, w, first, true);
    }
    sixteen_rounds(working, w, ROUNDS - BLOCK_WORDS, false);
    state_feed_forward(working, chained);
}

/* Likewise for one block that all streams share, given as its W + K. */
INLINE void compress_shared_block(words working[STATE_WORDS], words chained[STATE_WORDS],
                                  const word *scheduled)
{
    NOT_UNROLLED
    for (int first = 0; first < ROUNDS; first += STATE_WORDS) {
        UNROLLED (t, STATE_WORDS) {
            sha2_round(working, t, (words){0} + scheduled[first + t]);
        }
    }
    state_feed_forward(working, chained);
}

#endif
