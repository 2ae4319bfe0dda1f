/*
 * AES-128, AES-256 and Rijndael-256, in layers. The calls of one layer are independent, so that
 * a back end can interleave them or slice them into one pass, and calls with one key share its
 * schedule. All counts and key numbers are constants once a construction is inlined.
 */
#ifndef AESHASH_KERNEL_CIPHER_CIPHER_H
#define AESHASH_KERNEL_CIPHER_CIPHER_H

#include "kernel/cipher/layer.h"

/*
 * A back end's part. Each sets out[i] to the result of calls[i]. `halves` is 2 for Rijndael-256,
 * and 1 for AES, which uses only the left halves.
 */
INLINE void encrypt_layer(int halves, wide out[], const struct keys *keys, int count,
                          const struct wide_call calls[]);
INLINE void aes_rounds(block out[], int count, const struct round_call calls[]);

#ifdef PORTABLE
#include "kernel/cipher/sliced_cipher.h"
#define FIXED_WIDE_KEYS fixed_rijndael256_keys
#else
#include "kernel/cipher/native_cipher.h"
#endif

INLINE void rijndael256(wide out[], const struct keys *keys, int count,
                        const struct wide_call calls[])
{
    encrypt_layer(2, out, keys, count, calls);
}

INLINE void aes(block out[], const struct keys *keys, int count, const struct call calls[])
{
    struct wide_call widened[MAX_CALLS];
    wide results[MAX_CALLS];

    UNROLLED (i, count) {
        widened[i] = (struct wide_call){calls[i].key, join(calls[i].input, zero_block()),
                                        join(calls[i].addend, zero_block())};
    }
    encrypt_layer(1, results, keys, count, widened);
    UNROLLED (i, count) {
        out[i] = results[i].left;
    }
}

/* The key numbers of the fixed permutations. */
enum { P1, P2, P3, P4, P5, P6, P7, P8 };

INLINE void permute128(block out[], int count, const struct call calls[])
{
    const struct keys keys = {.size = KEY_128, .fixed = true, .expanded = fixed_aes128_keys};
    aes(out, &keys, count, calls);
}

INLINE void permute256(wide out[], int count, const struct wide_call calls[])
{
    const struct keys keys = {.size = KEY_256, .fixed = true, .expanded = FIXED_WIDE_KEYS};
    rijndael256(out, &keys, count, calls);
}

#endif
