/* GF(2^128) and GF(2^256). A value is a little-endian integer; bit i is the coefficient of x^i. */
#ifndef AESHASH_KERNEL_CIPHER_FIELD_H
#define AESHASH_KERNEL_CIPHER_FIELD_H

#include "kernel/cipher/block.h"

/* What x^128 and x^256 reduce to. */
enum { FIELD128_TAIL = 0x87, FIELD256_TAIL = 0x425 };

/*
 * Adds `a`, shifted up a bit, to `addend`. So too `carry_value`, if `carries` has its top bit set.
 */
INLINE vec shift_in(vec a, vec carries, uint32_t carry_value, vec addend)
{
    const vec carry_masks = vec_sign32(vec_rotate_words(carries));
    return vec_xor_and(vec_xor(vec_add32(a, a), addend), carry_masks,
                       vec_words(carry_value, 1, 1, 1));
}

INLINE block times2(block a)
{
    RETURN_STREAMS(shift_in(a.stream[s], a.stream[s], FIELD128_TAIL, vec_zero()));
}

INLINE block half_times2(block half, block other_half, uint32_t carry_value, block addend)
{
    const block carries = blend16(0xc0, other_half, half);
    RETURN_STREAMS(shift_in(half.stream[s], carries.stream[s], carry_value, addend.stream[s]));
}

/* 2*a ^ addend. The addend is free: it goes in while the carries are on their way. */
INLINE wide wide_times2_plus(wide a, wide addend)
{
    return join(half_times2(a.left, a.right, FIELD256_TAIL, addend.left),
                half_times2(a.right, a.left, 1, addend.right));
}

#endif
