/*
 * The rounds of one stream, whose schedule W + K lies in memory with a block's words `stride`
 * apart. The build picks one of two forms of `struct working`, which holds the variables.
 *
 *   OPENING_ROUNDS                          how many rounds of a block run as the one before ends
 *   working_start(w, state, first, stride)  loads the state, and opens the first block
 *   working_round(w, t, scheduled)          one of the other rounds; only t mod 8 matters
 *   working_next_block(w, next, stride)     ends a block, and opens any block as the next
 *   working_store(state, w)                 the state after the last block that has ended
 *   working_word(w, i)                      word i of that state
 */
#ifndef AESHASH_KERNEL_SHA2_STREAM_ROUNDS_H
#define AESHASH_KERNEL_SHA2_STREAM_ROUNDS_H

#ifdef PAIRED_ROUNDS
#include "kernel/sha2/paired_rounds.h"
#else
#include "kernel/sha2/scalar_rounds.h"
#endif

/*
 * After a miss in its op cache, Zen 5 appears to stay with its narrower decoder until a branch is
 * taken. Whether a call misses depends on where the linker has put the code, and unbroken rounds
 * then lose up to a fifth of a short message's speed. A jump every four rounds bounds the loss.
 */
INLINE void jump_before_round(int t)
{
#ifdef JUMPS_IN_ROUNDS
    if (t % 4 == 0) {
        __asm__ volatile("jmp 1f\n1:");
    }
#else
    (void)t;
#endif
}

/* While the rounds before these run, there is still a schedule to expand. */
enum { LAST_ROUNDS_FROM = OPENING_ROUNDS + ROUNDS - BLOCK_WORDS };

INLINE void last_rounds(struct working *working, const word *scheduled, int stride)
{
    UNROLLED_FROM (t, LAST_ROUNDS_FROM, ROUNDS) {
        jump_before_round(t);
        working_round(working, t, &scheduled[t * stride]);
    }
}

/* All but the opening rounds of a block whose schedule is complete. */
INLINE void stored_rounds(struct working *working, const word *scheduled, int stride)
{
    enum { IN_LOOP = (ROUNDS - OPENING_ROUNDS) / STATE_WORDS * STATE_WORDS };

    NOT_UNROLLED
    for (const word *at = scheduled; at < scheduled + IN_LOOP * stride;
         at += STATE_WORDS * stride) {
        UNROLLED_FROM (t, OPENING_ROUNDS, OPENING_ROUNDS + STATE_WORDS) {
            working_round(working, t, &at[t * stride]);
        }
    }
    UNROLLED_FROM (t, OPENING_ROUNDS + IN_LOOP, ROUNDS) {
        working_round(working, t, &scheduled[t * stride]);
    }
}

/* An expanded_fn. */
__attribute__((unused)) static void compress_expanded(uint8_t *state, const void *schedule)
{
    struct working working;

    working_start(&working, state, schedule, 1);
    stored_rounds(&working, schedule, 1);
    working_next_block(&working, schedule, 1);
    working_store(state, &working);
}

#endif
