/* SHA-256 or SHA-512, by SHA2_BITS: the numbers of FIPS 180-4, and operations on one word. */
#ifndef AESHASH_KERNEL_SHA2_WORD_H
#define AESHASH_KERNEL_SHA2_WORD_H

#include "bytes.h"
#include "compiler.h"
#include "kernel/constants.h"

/* Each Sigma is three rotations. Each sigma is two rotations and a shift. */
#if SHA2_BITS == 256
typedef uint32_t word;
enum { ROUNDS = 64 };
#define SHA2_PRIMITIVE PRIMITIVE_SHA256
#define ROUND_CONSTANTS sha256_round_constants
#define BIG_SIGMA0 2, 13, 22
#define BIG_SIGMA1 6, 11, 25
#define SMALL_SIGMA0 7, 18, 3
#define SMALL_SIGMA1 17, 19, 10
#define word_load load_be32
#define word_store store_be32
#else
typedef uint64_t word;
enum { ROUNDS = 80 };
#define SHA2_PRIMITIVE PRIMITIVE_SHA512
#define ROUND_CONSTANTS sha512_round_constants
#define BIG_SIGMA0 28, 34, 39
#define BIG_SIGMA1 14, 18, 41
#define SMALL_SIGMA0 1, 8, 7
#define SMALL_SIGMA1 19, 61, 6
#define word_load load_be64
#define word_store store_be64
#endif

enum {
    WORD_SIZE = sizeof(word),
    STATE_WORDS = 8,
    BLOCK_WORDS = 16,
    SHA2_BLOCK_SIZE = BLOCK_WORDS * WORD_SIZE,
};

#define word_rotate(a, n) ((a) >> (n) | (a) << (8 * WORD_SIZE - (n)))

/* The same value, but the compiler cannot regroup sums across it. */
INLINE word word_opaque(word a)
{
    __asm__("" : "+r"(a));
    return a;
}

INLINE word word_xor3(word a, word b, word c)
{
    return a ^ b ^ c;
}

INLINE word word_choose(word a, word b, word c)
{
    return (word_opaque(b ^ c) & a) ^ c;
}

/* This round's a ^ b is the next round's b ^ c. */
INLINE word word_majority(word a, word b, word c)
{
    return ((a ^ b) & (b ^ c)) ^ b;
}

#endif
