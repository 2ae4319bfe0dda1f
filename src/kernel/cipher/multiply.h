/* Full multiplication in GF(2^128), which alone needs a carry-less multiplier. */
#ifndef AESHASH_KERNEL_CIPHER_MULTIPLY_H
#define AESHASH_KERNEL_CIPHER_MULTIPLY_H

#include "kernel/cipher/field.h"

/* sum + a * x^64 */
INLINE vec add_times_x64(vec sum, vec a)
{
    const vec overflow = vec_clmul(a, 1, vec_words(FIELD128_TAIL, 0, 0, 0), 0);
    return vec_xor(vec_opaque(vec_xor(sum, vec_zip_low64(vec_zero(), a))), overflow);
}

/*
 * With early * x^64 reduced beforehand, the product has 192 bits, not 256. So only one step of
 * reduction waits for `late`.
 */
INLINE vec vec_multiply_add(vec early, vec late, vec addend)
{
    const vec shifted = add_times_x64(vec_zero(), early);
    const vec high = vec_xor(vec_clmul(early, 1, late, 0), vec_clmul(shifted, 1, late, 1));
    const vec low = vec_xor3(addend, vec_clmul(early, 0, late, 0), vec_clmul(shifted, 0, late, 1));
    return add_times_x64(low, high);
}

/* early * late ^ addend. The factor that is known first goes first. */
INLINE block multiply_add(block early, block late, block addend)
{
    RETURN_STREAMS(vec_multiply_add(early.stream[s], late.stream[s], addend.stream[s]));
}

#endif
