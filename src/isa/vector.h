/*
 * The vocabulary that ciphers and constructions are written in. One header an instruction set
 * defines it; the build picks the header, and VECTOR_BYTES picks the width.
 *
 * A `vec` holds VECTOR_BYTES / 16 independent blocks of 16 bytes, each four little-endian words.
 * Every operation works on each block by itself, in constant time.
 *
 * Every instruction set:
 *   vec_load(p), vec_store(p, a)   any alignment
 *   vec_repeat(p)                  the 16 bytes at p, in each block
 *   vec_words(w0, w1, w2, w3)      these words, in each block
 *   vec_xor(a, b), vec_xor3(a, b, c), vec_and(a, b)
 *   vec_xor_and(a, b, mask)        a ^ (b & mask)
 *   vec_select(mask, a, b)         a where the mask, made of whole bytes, is set; else b
 *   vec_add16(a, b), vec_add32(a, b)
 *   vec_sign32(a)                  each word's top bit, spread over the word
 *   vec_rotate_words(a)            a3 a0 a1 a2
 *   vec_last_word(a)               a3 a3 a3 a3
 *   vec_zip_low64(a, b)            a0 a1 b0 b1
 *   vec_clmul(a, i, b, j)          64-bit half i of a times half j of b, without carries
 *   vec_opaque(a)                  a, but the compiler cannot regroup sums across it
 *   vec_leave()                    ends a kernel
 *
 * Those with real vectors:
 *   vec_blend16(from_a, a, b)      if HAS_BLEND16: a select of 16-bit words, by constant bits
 *   vec_load_part(p, at, size)     if HAS_PARTIAL_LOAD: from byte `at` of a string of under 256
 *                                  bytes, with zeros past its end, where nothing is read
 *   vec_gather(p)                  block i from p[i]
 *   vec_gather_pair(a, b, p)       likewise, and block i of b from the 16 bytes after those
 *   vec_scatter(p, a)              block i to p[i]
 *   vec_store_first(p, a)          with four blocks: stores block 0
 *   vec_pack(a, count)             with four blocks: block i is block 0 of a[i], for i < count
 *   vec_unpack(a, i)               with four blocks: block 0 is block i of a
 *   vec_shuffle(a, order)          byte i is byte order[i] of a
 *   vec_swap_halves(a)             a2 a3 a0 a1
 *   VEC_STRADDLE(a, b, n)          the 16 bytes from byte n of a on, running into b
 *   vec_zip_high64, vec_zip_low32, vec_zip_high32, vec_even32, vec_odd32
 *   vec_choose(a, b, c), vec_majority(a, b, c), VEC_ROTATE32(a, n), VEC_ROTATE64(a, n)
 *
 * Those with AES instructions. An `aes_state` is a block between rounds. Its last key may not
 * have been added yet, for the sake of CPUs that add it at the start of the next round.
 *   aes_begin(a, key), aes_round(state, key), aes_last_round(state, key), aes_value(state)
 *   aes_widen_rows(left, right)    makes the next round's row shifts those of Rijndael-256
 *   aes_widen_owed_keys(left, right)   if HAS_OWED_KEYS: moves the keys not yet added likewise
 *   FEW_REGISTERS                  1 with 16 vector registers, 0 with 32
 *   ROW_SHIFT_OVERWRITES           1 if aes_widen_rows() needs a spare register for each pair
 *   SLOW_KEYS_FROM_LOGIC           1 if a round is slower under a key that XOR or AND made
 */
#ifndef AESHASH_ISA_VECTOR_H
#define AESHASH_ISA_VECTOR_H

#include "compiler.h"

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif
enum { VECTOR_BLOCKS = VECTOR_BYTES / 16 };

/* The build sets this for cores on which an XOR takes half as long as a round of AES. */
#ifndef SLOW_LOGIC
#define SLOW_LOGIC 0
#endif

/* The initialiser of a byte order: byte i is f(i % 4, i / 4, ...), from its row and column. */
#define ORDER_COLUMN(f, column, ...)                                                               \
    f(0, column, __VA_ARGS__), f(1, column, __VA_ARGS__), f(2, column, __VA_ARGS__),               \
        f(3, column, __VA_ARGS__)
#define BYTE_ORDER_OF(f, ...)                                                                      \
    {                                                                                              \
        ORDER_COLUMN(f, 0, __VA_ARGS__), ORDER_COLUMN(f, 1, __VA_ARGS__),                          \
            ORDER_COLUMN(f, 2, __VA_ARGS__), ORDER_COLUMN(f, 3, __VA_ARGS__)                       \
    }

/*
 * The byte of a Rijndael-256 state that its left or right half must hold at (row, column) before
 * an AES round, so that AES's row shifts of 0, 1, 2, 3 add up to Rijndael's 0, 1, 3, 4.
 */
#define WIDE_ROW_SOURCE(row, column, half)                                                         \
    (4 * ((4 * (half) + (((column) - (row)) & 3) + (row) + (row) / 2) & 7) + (row))

#if defined(PORTABLE)
#include "isa/portable.h"
#elif defined(__x86_64__)
#include "isa/x86.h"
#elif defined(__aarch64__)
#include "isa/arm.h"
#endif

INLINE vec vec_repeat32(uint32_t w)
{
    return vec_words(w, w, w, w);
}

INLINE vec vec_zero(void)
{
    return vec_repeat32(0);
}

#endif
