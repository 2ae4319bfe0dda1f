/* GF(2^128) and GF(2^256). A value is a little-endian integer; bit i is the coefficient of x^i. */
#ifndef AESHASH_KERNEL_CIPHER_FIELD_H
#define AESHASH_KERNEL_CIPHER_FIELD_H

#include "kernel/cipher/block.h"

/* What x^128 and x^256 reduce to. */
enum { FIELD128_TAIL = 0x87, FIELD256_TAIL = 0x425 };

/* Shifts `a` up a bit. If the last word of `carries` has its top bit set, adds `carry_value`. */
INLINE vec shift_in(vec a, vec carries, uint32_t carry_value)
{
    const vec carry_masks = vec_sign32(vec_rotate_words(carries));
    return vec_xor_and(vec_add32(a, a), carry_masks, vec_words(carry_value, 1, 1, 1));
}

INLINE block times2(block a)
{
    RETURN_STREAMS(shift_in(a.stream[s], a.stream[s], FIELD128_TAIL));
}

INLINE block half_times2(block half, block other_half, uint32_t carry_value)
{
    const block carries = blend16(0xc0, other_half, half);
    RETURN_STREAMS(shift_in(half.stream[s], carries.stream[s], carry_value));
}

INLINE wide wide_times2(wide a)
{
    return join(half_times2(a.left, a.right, FIELD256_TAIL), half_times2(a.right, a.left, 1));
}

#endif
