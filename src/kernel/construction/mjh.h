/* MJH and MJH-DOUBLE, by Lee and Stam. The message block, of 16 or 32 bytes, is the key. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_MJH_H
#define AESHASH_KERNEL_CONSTRUCTION_MJH_H

#include "kernel/cipher/cipher.h"
#include "kernel/cipher/field.h"

INLINE void mjh_under(block v[2], const struct keys *message)
{
    const block x = xor2(v[0], v[1]);
    block y[2];

    aes(y, message, CALLS(f(0, x), f(0, xor2(x, constant(1)))));
    v[1] = xor2(times2(y[1]), v[0]);
    v[0] = y[0];
}

INLINE void mjh(block v[2], const block m[1])
{
    const struct keys key = KEYS128(m[0]);

    mjh_under(v, &key);
}

INLINE void mjh_double(block v[2], const block m[2])
{
    const struct keys key = KEYS256(wide_at(m));

    mjh_under(v, &key);
}

#endif
