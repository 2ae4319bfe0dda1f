/* AVON, by Henricksen and Kiyomoto: absorbs a block and permutes. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_AVON_H
#define AESHASH_KERNEL_CONSTRUCTION_AVON_H

#include "kernel/cipher/cipher.h"

INLINE void avon_subround(block x[3], unsigned mask, uint32_t rcon)
{
    enum { K1, HALFWAY };
    const block s = add16(x[0], x[1]);
    const block k0 = blend16(mask, x[0], x[1]);
    const block t = xor2(s, x[1]);
    const block y2 = add16(rotate_words(s), t);
    block y[2];

    aes_rounds(y, ROUND_CALLS(keygen_assist(x[1], rcon), {AESENC_LATE_KEY, x[2], k0}));

    /*
     * Where logic is slow, Y2 comes as late as K1, so an XOR would gain nothing. Both rounds then
     * start in one cycle, which they do more often if they are neighbours.
     */
    if (SLOW_LOGIC) {
        keep_order();
    }
    aes_rounds(x, ROUND_CALLS({AESENC, t, y2},
                              {SLOW_LOGIC ? AESENC : AESENC_LATE_KEY, y[HALFWAY], y[K1]}));
    x[2] = y2;
}

INLINE void avon(block x[3], const block m[1])
{
    x[2] = xor2(x[2], m[0]);
    avon_subround(x, 0xca, 1);
    avon_subround(x, 0xac, 3);
    avon_subround(x, 0xca, 9);
}

#endif
