/* SHA-2's message schedule, for WIDTH blocks at once. */
#ifndef AESHASH_KERNEL_SHA2_SCHEDULE_H
#define AESHASH_KERNEL_SHA2_SCHEDULE_H

#include "kernel/sha2/words.h"

#define SMALL_SIGMA_OF(a, first, second, shift)                                                    \
    words_xor3(words_rotate(a, first), words_rotate(a, second), (a) >> (shift))
#define SMALL_SIGMA(a, amounts) SMALL_SIGMA_OF(a, amounts)

INLINE words small_sigma0(words a)
{
    return SMALL_SIGMA(a, SMALL_SIGMA0);
}

INLINE words small_sigma1(words a)
{
    return SMALL_SIGMA(a, SMALL_SIGMA1);
}

/* Word t, from the words that many places before it. */
INLINE words schedule_word(words back16, words back15, words back7, words back2)
{
    return back16 + (back7 + small_sigma0(back15) + small_sigma1(back2));
}

/* `w` is a ring of the last 16 words. Replaces word t with word t + 16; only t mod 16 matters. */
INLINE void schedule_extend(words w[BLOCK_WORDS], int t)
{
    w[t % BLOCK_WORDS] = schedule_word(w[t % BLOCK_WORDS], w[(t + 1) % BLOCK_WORDS],
                                       w[(t + 9) % BLOCK_WORDS], w[(t + 14) % BLOCK_WORDS]);
}

#endif
