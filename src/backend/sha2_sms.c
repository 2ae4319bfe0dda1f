/*
 * Gueron and Krasnov's simultaneous message scheduling: the schedules of WIDTH consecutive blocks
 * are computed in one vector, and scalar rounds then take the blocks one by one.
 */
#define SCALAR_ROUNDS

#include "backend/backend.h"
#include "sha2/rounds.h"
#include "sha2/schedule.h"

/* W + K of a group of blocks: round t of block i is at [t][i]. */
typedef union {
    words all[ROUNDS];
    word each[ROUNDS][WIDTH];
} schedules;

INLINE void stored_rounds(word state[STATE_WORDS], const word *scheduled, int stride, int count)
{
    NOT_UNROLLED
    for (const word *end = scheduled + count * stride; scheduled < end;
         scheduled += BLOCK_WORDS * stride) {
        UNROLLED (t, BLOCK_WORDS) {
            sha2_round(state, t, scheduled[t * stride]);
        }
    }
}

/*
 * The vector units expand the whole group while the scalar units run its first block. The rounds
 * load their words from memory: taking them out of a vector is far slower.
 */
INLINE void expand_with_first_rounds(word state[STATE_WORDS], schedules *group, const uint8_t *in,
                                     size_t count)
{
    words w[BLOCK_WORDS];

    words_load_blocks(w, in, count);
    UNROLLED (t, BLOCK_WORDS) {
        group->all[t] = w[t] + ROUND_CONSTANTS[t];
    }
    NOT_UNROLLED
    for (int first = 0; first < ROUNDS - BLOCK_WORDS; first += BLOCK_WORDS) {
        force_to_memory(group);
        UNROLLED (t, BLOCK_WORDS) {
            const int ahead = first + BLOCK_WORDS + t;
            sha2_round(state, t, group->each[first + t][0]);
            schedule_extend(w, t);
            group->all[ahead] = w[t] + ROUND_CONSTANTS[ahead];
        }
    }
    force_to_memory(group);
    stored_rounds(state, group->each[ROUNDS - BLOCK_WORDS], WIDTH, BLOCK_WORDS);
}

/* A tail shorter than a group takes the same path, with some of the vector unused. */
static void compress(uint8_t *state, const uint8_t *in, size_t count)
{
    schedules group;
    word chained[STATE_WORDS];
    word working[STATE_WORDS];

    state_load(chained, state, WORD_SIZE);
    state_copy(working, chained);
    while (count > 0) {
        const size_t blocks = count < WIDTH ? count : WIDTH;

        expand_with_first_rounds(working, &group, in, blocks);
        state_feed_forward(working, chained);
        for (size_t i = 1; i < blocks; i++) {
            stored_rounds(working, &group.each[0][0] + i, WIDTH, ROUNDS);
            state_feed_forward(working, chained);
        }
        in += blocks * SHA2_BLOCK_SIZE;
        count -= blocks;
    }
    state_store(state, working, WORD_SIZE);
    words_leave();
}

static void compress_expanded(uint8_t *state, const void *schedule)
{
    word chained[STATE_WORDS];
    word working[STATE_WORDS];

    state_load(chained, state, WORD_SIZE);
    state_copy(working, chained);
    stored_rounds(working, schedule, 1, ROUNDS);
    state_feed_forward(working, chained);
    state_store(state, working, WORD_SIZE);
}

#define SMS_KERNEL(id) [DIGEST_##id] = {compress, compress_expanded}

#if SHA2_BITS == 256
EXPORT_KERNELS(SMS_KERNEL(SHA256_SMS), SMS_KERNEL(SHA2_256));
#else
EXPORT_KERNELS(SMS_KERNEL(SHA512_SMS), SMS_KERNEL(SHA2_512));
#endif
