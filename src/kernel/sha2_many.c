/* SHA-2 of streams at separate addresses, a stream in each word of a vector (Gueron, section 4). */
#include "kernel/backend.h"
#include "kernel/sha2/lane_rounds.h"

static void compress_many(uint8_t *const states[], const uint8_t *const blocks[], size_t count,
                          size_t ahead, const void *padding)
{
    words chained[STATE_WORDS];
    words working[STATE_WORDS];
    words w[BLOCK_WORDS];

    words_gather(chained, STATE_WORDS, (const uint8_t *const *)states, 0);
    state_copy(working, chained);
    for (size_t at = 0; at < count * SHA2_BLOCK_SIZE; at += SHA2_BLOCK_SIZE) {
        words_gather(w, BLOCK_WORDS, blocks, at);
        UNROLLED (i, WIDTH) {
            prefetch_far(blocks[i] + at + ahead, SHA2_BLOCK_SIZE);
        }
        compress_sliced_block(working, chained, w);
    }
    if (padding) {
        compress_shared_block(working, chained, padding);
    }
    words_scatter(states, working, STATE_WORDS);
    words_leave();
}

EXPORT_KERNELS(MANY_KERNEL(SHA2_PRIMITIVE, WIDTH, compress_many));
