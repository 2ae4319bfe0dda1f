/* ABREAST-DM, by Lai and Massey. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_ABREAST_DM_H
#define AESHASH_KERNEL_CONSTRUCTION_ABREAST_DM_H

#include "kernel/cipher/cipher.h"

INLINE void abreast_dm(block v[2], const block m[1])
{
    enum { V2_M, M_V1 };
    const struct keys keys = KEYS256(join(v[1], m[0]), join(m[0], v[0]));

    aes(v, &keys, CALLS(f(V2_M, v[0]), {M_V1, complement(v[1]), v[1]}));
}

#endif
