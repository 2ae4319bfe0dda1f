/* LUFFA-STAR: Luffa's round over fixed-key Rijndael-256. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_LUFFA_STAR_H
#define AESHASH_KERNEL_CONSTRUCTION_LUFFA_STAR_H

#include "kernel/cipher/cipher.h"

/* D(a0 ... a7) = a7, a0^a7, a1, a2^a7, a3^a7, a4, a5, a6 */
INLINE wide luffa_double(wide a)
{
    enum { WORD_0 = 0x03, WORDS_1_AND_3 = 0xcc };
    const block left = rotate_words(a.left);
    const block right = rotate_words(a.right);

    return join(
        xor_masked(blend16(WORD_0, right, left), last_word(a.right), word16_mask(WORDS_1_AND_3)),
        xor_masked(right, left, word16_mask(WORD_0)));
}

INLINE void luffa_star(block state[6], const block message[2])
{
    const wide v[] = {wide_at(state), wide_at(state + 2), wide_at(state + 4)};
    const wide m = wide_at(message);
    const wide t = luffa_double(wide_xor3(v[0], v[1], v[2]));
    wide z[3];

    permute256(z, WIDE_CALLS({P1, wide_xor3(v[0], m, t), zero_wide()},
                             {P2, wide_xor3(v[1], luffa_double(m), t), zero_wide()},
                             {P3, wide_xor3(v[2], luffa_double(luffa_double(m)), t), zero_wide()}));
    UNROLLED (i, 3) {
        wide_put(state + 2 * i, z[i]);
    }
}

#endif
