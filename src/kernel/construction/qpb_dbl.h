/* QPB-DBL, by Stam: one call, and a quadratic polynomial in its output. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_QPB_DBL_H
#define AESHASH_KERNEL_CONSTRUCTION_QPB_DBL_H

#include "kernel/cipher/cipher.h"
#include "kernel/cipher/multiply.h"

INLINE void qpb_dbl(block v[2], const block m[1])
{
    const struct keys key = KEYS256(join(v[0], m[0]));
    block z1[1];

    aes(z1, &key, CALLS(f(0, v[1])));
    v[1] = multiply_add(z1[0], multiply_add(v[0], z1[0], m[0]), v[1]);
    v[0] = z1[0];
}

#endif
