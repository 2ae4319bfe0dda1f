/* MDC2-AES128: two Matyas-Meyer-Oseas chains that trade halves. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_MDC2_AES128_H
#define AESHASH_KERNEL_CONSTRUCTION_MDC2_AES128_H

#include "kernel/cipher/cipher.h"

INLINE void mdc2_aes128(block v[2], const block m[1])
{
    enum { V1, V2, FIRST_8_BYTES = 0x0f };
    const struct keys keys = KEYS128(v[0], v[1]);
    block y[2];

    aes(y, &keys, CALLS(f(V1, m[0]), f(V2, m[0])));
    v[0] = blend16(FIRST_8_BYTES, y[0], y[1]);
    v[1] = blend16(FIRST_8_BYTES, y[1], y[0]);
}

#endif
