/* The SHA-2 trees with a lane in each word of a vector. The message arrives already sliced so. */
#include "kernel/backend.h"
#include "kernel/groups.h"
#include "kernel/sha2/lane_rounds.h"

static NOINLINE void compress_group(uint8_t *state, const uint8_t *in, size_t count, size_t ahead,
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
        compress_sliced_block(&working, &chained, &w);
    }
    state_store(state, working, row_size);
    words_leave();
}

static void compress_lanes(uint8_t *state, const uint8_t *in, size_t count, size_t lanes)
{
    compress_in_groups(compress_group, WIDTH, WORD_SIZE, SHA2_BLOCK_SIZE, state, in, count, lanes);
}

enum { LANES_STACK = 32 * sizeof(words) + 768 };

EXPORT_KERNELS(LANES_KERNEL(SHA2_PRIMITIVE, WIDTH, compress_lanes));
