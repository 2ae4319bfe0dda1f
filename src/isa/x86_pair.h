/*
 * Two SHA-2 words side by side, with AVX-512VL's masks and variable rotations: the low word is the
 * vector's first, and the high word its second. kernel/sha2/paired_rounds.h says what they hold.
 */
#ifndef AESHASH_ISA_X86_PAIR_H
#define AESHASH_ISA_X86_PAIR_H

#include <immintrin.h>

#include "compiler.h"

#if SHA2_BITS == 256
typedef uint32_t pair_word;
#define OF_WORDS "d "
#define IN_EACH_WORD "%{1to4%}"
#define SWAP_WORDS "$0xe1"
#else
typedef uint64_t pair_word;
#define OF_WORDS "q "
#define IN_EACH_WORD "%{1to2%}"
#define SWAP_WORDS "$0x4e"
#endif

typedef pair_word pair __attribute__((vector_size(16)));

#define LOW_WORD "Yk"((__mmask8)1)
#define HIGH_WORD "Yk"((__mmask8)2)

/*
 * Each operation is one volatile instruction, so that they stay in the order written. Given
 * intrinsics, compilers also add copies and leave the broadcast unfolded.
 */
INLINE pair pair_add(pair a, pair b)
{
    pair sum;
    __asm__ volatile("vpadd" OF_WORDS "%2, %1, %0" : "=v"(sum) : "v"(a), "v"(b));
    return sum;
}

INLINE pair pair_negate(pair a)
{
    pair negated;
    __asm__ volatile("vpsub" OF_WORDS "%1, %2, %0" : "=v"(negated) : "v"(a), "v"((pair){0}));
    return negated;
}

INLINE pair pair_swap(pair a)
{
    pair swapped;
    __asm__ volatile("vpshufd " SWAP_WORDS ", %1, %0" : "=v"(swapped) : "v"(a));
    return swapped;
}

INLINE pair pair_rotate(pair a, pair amounts)
{
    pair rotated;
    __asm__ volatile("vprorv" OF_WORDS "%2, %1, %0" : "=v"(rotated) : "v"(a), "v"(amounts));
    return rotated;
}

/*
 * a + b + (c ^ two rotations of v). It is one asm statement, or gcc would copy an operand of the
 * XOR.
 */
INLINE pair pair_add_sigma(pair a, pair b, pair c, pair v, const pair amounts[2])
{
    pair sum, first, second;
    /* clang-format off */
    __asm__ volatile("vprorv" OF_WORDS "%[by_first], %[v], %[first]\n\t"
                     "vprorv" OF_WORDS "%[by_second], %[v], %[second]\n\t"
                     "vpadd" OF_WORDS "%[a], %[b], %[sum]\n\t"
                     "vpternlogd $0x96, %[c], %[second], %[first]\n\t"
                     "vpadd" OF_WORDS "%[first], %[sum], %[sum]"
                     : [sum] "=&v"(sum), [first] "=&v"(first), [second] "=&v"(second)
                     : [a] "v"(a), [b] "v"(b), [c] "v"(c), [v] "v"(v),
                       [by_first] "v"(amounts[0]), [by_second] "v"(amounts[1]));
    /* clang-format on */
    return sum;
}

/* Ch(a, b, c) in the low word, and Maj(a, b, c) in the high one. Two instructions overwrite c. */
INLINE pair pair_choice_and_majority(pair a, pair b, pair c)
{
    __asm__ volatile("vpternlog" OF_WORDS "$0xb8, %2, %1, %0%{%3%}"
                     : "+v"(c)
                     : "v"(a), "v"(b), LOW_WORD);
    __asm__ volatile("vpternlog" OF_WORDS "$0xe8, %2, %1, %0%{%3%}"
                     : "+v"(c)
                     : "v"(a), "v"(b), HIGH_WORD);
    return c;
}

/* The low word of `low` plus the word in memory, and the high word of `high`. */
INLINE pair pair_join_adding(pair low, const pair_word *addend, pair high)
{
    __asm__ volatile("vpadd" OF_WORDS "%2" IN_EACH_WORD ", %1, %0%{%3%}"
                     : "+v"(high)
                     : "v"(low), "m"(*addend), LOW_WORD);
    return high;
}

/* `a`, with one word of `b` added to it. */
INLINE pair pair_add_low(pair a, pair b)
{
    __asm__("vpadd" OF_WORDS "%1, %0, %0%{%2%}" : "+v"(a) : "v"(b), LOW_WORD);
    return a;
}

INLINE pair pair_add_high(pair a, pair b)
{
    __asm__("vpadd" OF_WORDS "%1, %0, %0%{%2%}" : "+v"(a) : "v"(b), HIGH_WORD);
    return a;
}

/* Reverses the bytes of each word. */
INLINE pair pair_swap_bytes(pair a)
{
    const __m128i in_order = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

    return (pair)_mm_shuffle_epi8((__m128i)a, in_order ^ _mm_set1_epi8(sizeof(pair_word) - 1));
}

enum { PAIR_VECTOR_WORDS = sizeof(pair) / sizeof(pair_word) };

/* Puts each of a state's big-endian words a to d, and e to h, into both words of a pair. */
INLINE void pairs_load(pair a[4], pair e[4], const uint8_t *state)
{
    UNROLLED (i, 8) {
        const pair ordered = pair_swap_bytes(
            (pair)_mm_loadu_si128((const void *)(state + 16 * (i / PAIR_VECTOR_WORDS))));
        *(i < 4 ? &a[i] : &e[i - 4]) = (pair){0} + ordered[i % PAIR_VECTOR_WORDS];
    }
}

/* The reverse, from the high words of `a` and the low words of `e`. */
INLINE void pairs_store(uint8_t *state, const pair a[4], const pair e[4])
{
    const __m128i *high = (const __m128i *)a;
    const __m128i *low = (const __m128i *)e;
#if SHA2_BITS == 256
    const __m128i ordered[] = {
        _mm_unpackhi_epi64(_mm_unpacklo_epi32(high[0], high[1]),
                           _mm_unpacklo_epi32(high[2], high[3])),
        _mm_unpacklo_epi64(_mm_unpacklo_epi32(low[0], low[1]), _mm_unpacklo_epi32(low[2], low[3]))};
#else
    const __m128i ordered[] = {
        _mm_unpackhi_epi64(high[0], high[1]), _mm_unpackhi_epi64(high[2], high[3]),
        _mm_unpacklo_epi64(low[0], low[1]), _mm_unpacklo_epi64(low[2], low[3])};
#endif
    UNROLLED (i, COUNT_OF(ordered)) {
        _mm_storeu_si128((void *)(state + 16 * i), (__m128i)pair_swap_bytes((pair)ordered[i]));
    }
}

#endif
