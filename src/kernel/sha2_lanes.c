/* The SHA-2 trees with a lane in each word of a vector. The message arrives already sliced so. */
#include "kernel/sha2/rounds.h"
#include "kernel/sha2/schedule.h"
#include "kernel/sha2/trees.h"

INLINE void sixteen_rounds(words state[STATE_WORDS], words w[BLOCK_WORDS], int first, bool extend)
{
    UNROLLED (t, BLOCK_WORDS) {
        sha2_round(state, t, w[t] + ROUND_CONSTANTS[first + t]);
        if (extend) {
            schedule_extend(w, t);
        }
    }
}

static NOINLINE void compress_lanes(uint8_t *state, const uint8_t *in, size_t count, size_t ahead,
                                    size_t row_size)
{
    words chained[STATE_WORDS];
    words working[STATE_WORDS];
    words w[BLOCK_WORDS];

    state_load(chained, state, row_size);
    state_copy(working, chained);
    for (; count > 0; count--, in += BLOCK_WORDS * row_size) {
        prefetch(in + ahead, WIDTH * SHA2_BLOCK_SIZE);
        UNROLLED (t, BLOCK_WORDS) {
            w[t] = words_load(in + t * row_size);
        }
        /* Unrolled any further, the loop would overflow some cores' caches of decoded code. */
        NOT_UNROLLED
        for (int first = 0; first < ROUNDS - BLOCK_WORDS; first += BLOCK_WORDS) {
            sixteen_rounds(working, w, first, true);
        }
        sixteen_rounds(working, w, ROUNDS - BLOCK_WORDS, false);
        state_feed_forward(working, chained);
    }
    state_store(state, working, row_size);
    words_leave();
}

DEFINE_SHA2_TREES(compress_lanes, WIDTH)

EXPORT_KERNELS(SHA2_TREE_KERNELS(WIDTH));
