/* SHA-2 of streams at separate addresses, a stream in each word of a vector (Gueron, section 4). */
#include "kernel/backend.h"
#include "kernel/sha2/lane_rounds.h"
#include "kernel/sha2/pad.h"

enum { STREAMS = GROUPS * WIDTH };

static void compress_many(uint8_t *const to[], const uint8_t *const from[],
                          const uint8_t *const blocks[], size_t count, size_t ahead,
                          const void *padding)
{
    words chained[GROUPS][STATE_WORDS];
    words working[GROUPS][STATE_WORDS];
    words w[GROUPS][BLOCK_WORDS];

    UNROLLED (g, GROUPS) {
        words_gather(chained[g], STATE_WORDS, from + g * WIDTH, 0);
        state_copy(working[g], chained[g]);
    }
    for (size_t at = 0; at < count * SHA2_BLOCK_SIZE; at += SHA2_BLOCK_SIZE) {
        UNROLLED (g, GROUPS) {
            words_gather(w[g], BLOCK_WORDS, blocks + g * WIDTH, at);
            UNROLLED (i, WIDTH) {
                prefetch_far(blocks[g * WIDTH + i] + at, ahead, SHA2_BLOCK_SIZE);
            }
        }
        compress_sliced_block(working, chained, w);
    }
    if (padding) {
        compress_shared_block(working, chained, padding);
    }
    UNROLLED (g, GROUPS) {
        words_scatter(to + g * WIDTH, working[g], STATE_WORDS);
    }
    words_leave();
}

enum { MANY_STACK = 32 * GROUPS * sizeof(words) + 1024 };

EXPORT_KERNELS(MANY_KERNEL(SHA2_PRIMITIVE, STREAMS, compress_many, pad_endings));
