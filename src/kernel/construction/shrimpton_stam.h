/* SHRIMPTON-STAM: three permutations, and XORs alone. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_SHRIMPTON_STAM_H
#define AESHASH_KERNEL_CONSTRUCTION_SHRIMPTON_STAM_H

#include "kernel/cipher/cipher.h"

INLINE void shrimpton_stam(block state[2], const block message[2])
{
    const wide v = wide_at(state);
    const wide m = wide_at(message);
    wide fed[2]; /* V ^ y1, M ^ y2 */
    wide z[1];

    permute256(fed, WIDE_CALLS({P1, v, v}, {P2, m, m}));
    permute256(z, WIDE_CALLS({P3, wide_xor2(fed[0], fed[1]), fed[0]}));
    wide_put(state, z[0]);
}

#endif
