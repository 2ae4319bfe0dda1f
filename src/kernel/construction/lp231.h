/* LP231, by Rogaway and Steinberger, with Lee and Park's matrix. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_LP231_H
#define AESHASH_KERNEL_CONSTRUCTION_LP231_H

#include "kernel/cipher/cipher.h"
#include "kernel/cipher/field.h"

INLINE void lp231(block state[2], const block message[2])
{
    const wide v = wide_at(state);
    const wide m = wide_at(message);
    const wide mixed = wide_times2_plus(m, v);
    wide y[2]; /* y1 ^ mixed, y2 */
    wide sum[1];

    permute256(y, WIDE_CALLS({P1, v, mixed}, {P2, m, zero_wide()}));

    /* y3 ^ y1 ^ 2*y2, so that one doubling gives 2*y1 ^ 4*y2 ^ 2*y3. */
    permute256(sum, WIDE_CALLS({P3, wide_xor2(y[0], y[1]),
                                wide_times2_plus(y[1], wide_xor2(y[0], mixed))}));
    wide_put(state, wide_times2_plus(sum[0], wide_xor2(v, m)));
}

#endif
