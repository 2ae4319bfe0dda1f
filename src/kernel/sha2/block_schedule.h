/* One block's schedule, with consecutive words in a vector, expanded while its rounds run. */
#ifndef AESHASH_KERNEL_SHA2_BLOCK_SCHEDULE_H
#define AESHASH_KERNEL_SHA2_BLOCK_SCHEDULE_H

#include "kernel/sha2/schedule.h"
#include "kernel/sha2/stream_rounds.h"

enum { RING = BLOCK_WORDS / WIDTH };

/* W + K of each round. */
union block_schedule {
    words all[ROUNDS / WIDTH];
    word each[ROUNDS];
};

INLINE words constants_from(const word *first)
{
    return (words)vec_load(first);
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

/* Runs the rounds before LAST_ROUNDS_FROM. `w` has the block, and `schedule` its first 16 words. */
INLINE void rounds_and_expansion(struct working *working, union block_schedule *schedule,
                                 words w[RING])
{
    NOT_UNROLLED
    for (int first = 0; first < ROUNDS - BLOCK_WORDS; first += BLOCK_WORDS) {
        const word *scheduled = schedule->each + first + OPENING_ROUNDS;
        words *expanded = schedule->all + first / WIDTH + RING;

        UNROLLED (t, BLOCK_WORDS) {
            const int i = t / WIDTH;

            jump_before_round(t);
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

#endif
