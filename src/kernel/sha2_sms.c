/*
 * Gueron and Krasnov's simultaneous message scheduling: the schedules of WIDTH consecutive blocks
 * are computed in one vector, and scalar rounds then take the blocks one by one.
 */
#include "kernel/backend.h"
#include "kernel/sha2/scalar_rounds.h"
#include "kernel/sha2/schedule.h"

/* W + K of a group of blocks: a block's words lie WIDTH apart. */
typedef union {
    words all[ROUNDS];
    word each[ROUNDS * WIDTH];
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

/* Begins the schedules of up to WIDTH blocks. A tail leaves some of the vector unused. */
INLINE void begin_group(schedules *group, words w[], const uint8_t *in, size_t count)
{
    words_load_blocks(w, in, count);
    UNROLLED (t, BLOCK_WORDS) {
        group->all[t] = w[t] + ROUND_CONSTANTS[t];
    }
}

/*
 * The scalar units run one block, while the vector units do share number `share` of `shares` in
 * expanding `group`. If that is the last share, the block may be the group's own first.
 * `w` has room for every word or, for a single share, is a ring of 16 that stays in registers.
 * The rounds load their words from memory: taking them out of a vector is far slower.
 */
INLINE void rounds_and_expansion(word state[STATE_WORDS], const word *scheduled, schedules *group,
                                 words w[], size_t share, int shares)
{
    size_t t = BLOCK_WORDS + share * (size_t)((ROUNDS - BLOCK_WORDS) / shares);

    NOT_UNROLLED
    for (const word *end = scheduled + (ROUNDS - BLOCK_WORDS) * WIDTH; scheduled < end;
         scheduled += BLOCK_WORDS * WIDTH) {
        force_to_memory(group);
        UNROLLED (round, BLOCK_WORDS) {
            sha2_round(state, round, scheduled[round * WIDTH]);
            if (shares == 1) {
                schedule_extend(w, round);
                group->all[t] = w[round] + ROUND_CONSTANTS[t];
                t++;
            } else if (round % shares == 0) {
                w[t] = schedule_word(w[t - 16], w[t - 15], w[t - 7], w[t - 2]);
                group->all[t] = w[t] + ROUND_CONSTANTS[t];
                t++;
            }
        }
    }
    force_to_memory(group);
    stored_rounds(state, scheduled, WIDTH, BLOCK_WORDS);
}

/*
 * The first group is expanded during its first block. Each later one has WIDTH blocks to hide
 * behind: the rest of the group before, and its own first.
 */
static void compress(uint8_t *state, const uint8_t *in, size_t count)
{
    schedules groups[2];
    schedules *group = &groups[0];
    schedules *next = &groups[1];
    words ring[BLOCK_WORDS];
    words all[ROUNDS];
    words *const w = WIDTH > 1 ? all : ring;
    word chained[STATE_WORDS];
    word working[STATE_WORDS];

    state_load(chained, state, WORD_SIZE);
    state_copy(working, chained);
    begin_group(group, ring, in, count);
    rounds_and_expansion(working, group->each, group, ring, 0, 1);
    state_feed_forward(working, chained);
    while (count > WIDTH) {
        in += WIDTH * SHA2_BLOCK_SIZE;
        count -= WIDTH;
        begin_group(next, w, in, count);
        NOT_UNROLLED
        for (size_t i = 1; i <= WIDTH; i++) {
            const word *scheduled = i < WIDTH ? group->each + i : next->each;
            rounds_and_expansion(working, scheduled, next, w, i - 1, WIDTH);
            state_feed_forward(working, chained);
        }
        schedules *used = group;
        group = next;
        next = used;
    }
    for (size_t i = 1; i < count; i++) {
        stored_rounds(working, group->each + i, WIDTH, ROUNDS);
        state_feed_forward(working, chained);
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

EXPORT_KERNELS(EXPANDING_KERNEL(SHA2_PRIMITIVE, compress, compress_expanded));
