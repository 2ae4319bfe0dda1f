/* HIROSE-DBL: two calls under one key. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_HIROSE_DBL_H
#define AESHASH_KERNEL_CONSTRUCTION_HIROSE_DBL_H

#include "kernel/cipher/cipher.h"

INLINE void hirose_dbl(block v[2], const block m[1])
{
    const struct keys key = KEYS256(join(v[1], m[0]));

    aes(v, &key, CALLS(f(0, v[0]), f(0, xor2(v[0], constant(1)))));
}

#endif
