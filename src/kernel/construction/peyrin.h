/* PEYRIN-I and PEYRIN-II, by Peyrin, Gilbert, Muller and Robshaw: five calls, three keys. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_PEYRIN_H
#define AESHASH_KERNEL_CONSTRUCTION_PEYRIN_H

#include "kernel/cipher/cipher.h"

/* Call number i, from 1, adds the constant ci to its input. */
INLINE struct call peyrin_call(int i, int key, block input)
{
    return f(key, xor2(input, constant(i)));
}

INLINE void peyrin_combine(block v[2], const block y[5])
{
    v[0] = xor3(y[0], y[1], y[2]);
    v[1] = xor3(y[2], y[3], y[4]);
}

INLINE void peyrin_i(block v[2], const block m[1])
{
    enum { V2, M, V1_XOR_V2 };
    const struct keys keys = KEYS128(v[1], m[0], xor2(v[0], v[1]));
    block y[5];

    aes(y, &keys,
        CALLS(peyrin_call(1, V2, v[0]), peyrin_call(2, M, v[1]), peyrin_call(3, V1_XOR_V2, m[0]),
              peyrin_call(4, M, v[0]), peyrin_call(5, V2, v[0])));
    peyrin_combine(v, y);
}

INLINE void peyrin_ii(block v[2], const block m[2])
{
    enum { V2_M1, V2_M2, M };
    const struct keys keys = KEYS256(join(v[1], m[0]), join(v[1], m[1]), wide_at(m));
    block y[5];

    aes(y, &keys,
        CALLS(peyrin_call(1, V2_M1, v[0]), peyrin_call(2, V2_M2, v[0]), peyrin_call(3, M, v[0]),
              peyrin_call(4, V2_M1, v[0]), peyrin_call(5, M, v[1])));
    peyrin_combine(v, y);
}

#endif
