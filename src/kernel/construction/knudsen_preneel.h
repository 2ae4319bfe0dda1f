/* KNUDSEN-PRENEEL: four calls, whose inputs form a linear code of distance 3. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_KNUDSEN_PRENEEL_H
#define AESHASH_KERNEL_CONSTRUCTION_KNUDSEN_PRENEEL_H

#include "kernel/cipher/cipher.h"

INLINE void knudsen_preneel(block v[4], const block m[2])
{
    const wide key[] = {
        join(v[1], v[2]),
        join(m[0], m[1]),
        join(xor3(v[0], v[1], m[1]), xor4(v[1], m[0], v[2], v[3])),
        join(xor4(m[0], m[1], v[0], v[3]), xor3(v[1], v[3], m[1])),
    };
    const struct keys keys = keys256(4, key);

    aes(v, &keys,
        CALLS(f(0, xor2(v[0], constant(1))), f(1, xor2(v[3], constant(2))),
              f(2, xor3(v[2], m[0], constant(3))),
              f(3, xor3(v[0], v[2], xor3(m[0], m[1], constant(4))))));
}

#endif
