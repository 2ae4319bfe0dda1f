/*
 * One stream, a block at a time, with consecutive words of that block's schedule in a vector. A
 * call of a block or two is faster this way than by simultaneous scheduling, which would pay for a
 * whole group.
 */
#include "kernel/backend.h"
#include "kernel/sha2/schedule.h"
#include "kernel/sha2/stream_rounds.h"

enum { RING = BLOCK_WORDS / WIDTH };

union schedule {
    words all[ROUNDS / WIDTH];
    word each[ROUNDS];
};

INLINE words constants_from(const word *first)
{
    return (words)vec_load(first);
}

INLINE void begin_block(union schedule *schedule, words w[RING], const uint8_t *in)
{
    UNROLLED (i, RING) {
        w[i] = words_load(in + i * VECTOR_BYTES);
        schedule->all[i] = w[i] + constants_from(&ROUND_CONSTANTS[i * WIDTH]);
    }
    force_to_memory(schedule);
}

/* The vector that starts one word into w[i]. */
INLINE words one_word_on(const words w[RING], int i)
{
    return (words)VEC_STRADDLE((vec)w[i % RING], (vec)w[(i + 1) % RING], WORD_SIZE);
}

/* The terms of w[i]'s successor that lie 16, 15 and 7 words back. */
INLINE words older_terms(const words w[RING], int i)
{
    return w[i] + small_sigma0(one_word_on(w, i)) + one_word_on(w, i + RING / 2);
}

/* Adds the terms from two words back. With four words to a vector, half of those are its own. */
INLINE words with_newer_terms(words sum, words previous)
{
    if (WIDTH == 2) {
        return sum + small_sigma1(previous);
    }
    sum += small_sigma1((words)VEC_STRADDLE((vec)previous, vec_zero(), 8));
    return sum + small_sigma1((words)VEC_STRADDLE(vec_zero(), (vec)sum, 8));
}

INLINE void rounds_and_expansion(struct working *working, union schedule *schedule, words w[RING])
{
    NOT_UNROLLED
    for (int first = 0; first < ROUNDS - BLOCK_WORDS; first += BLOCK_WORDS) {
        const word *scheduled = schedule->each + first + OPENING_ROUNDS;
        words *expanded = schedule->all + first / WIDTH + RING;

        UNROLLED (t, BLOCK_WORDS) {
            const int i = t / WIDTH;

            working_round(working, OPENING_ROUNDS + t, &scheduled[t]);
            if (t % WIDTH == 0) {
                w[i] = words_opaque(older_terms(w, i));
            } else if (t % WIDTH == WIDTH / 2) {
                w[i] = with_newer_terms(w[i], w[(i + RING - 1) % RING]);
                expanded[i] = w[i] + constants_from(&ROUND_CONSTANTS[first + (RING + i) * WIDTH]);
            }
        }
        force_to_memory(schedule);
    }
}

static void compress(uint8_t *state, const uint8_t *in, size_t count)
{
    union schedule schedule;
    words w[RING];
    struct working working;

    begin_block(&schedule, w, in);
    working_start(&working, state, schedule.each, 1);
    for (; count > 0; count--) {
        rounds_and_expansion(&working, &schedule, w);
        if (count > 1) {
            in += SHA2_BLOCK_SIZE;
            begin_block(&schedule, w, in);
        }
        last_rounds(&working, schedule.each, 1);
        working_next_block(&working, schedule.each, 1);
    }
    working_store(state, &working);
    words_leave();
}

EXPORT_KERNELS(EXPANDING_KERNEL(SHA2_PRIMITIVE, compress, compress_expanded));
