/*
 * `words` is the same word of WIDTH independent blocks: a vector, or one word where the build
 * gives no VECTOR_BYTES. C's operators work on it, and so do word.h's operations, as words_*.
 */
#ifndef AESHASH_KERNEL_SHA2_WORDS_H
#define AESHASH_KERNEL_SHA2_WORDS_H

#include "kernel/sha2/word.h"

#ifndef VECTOR_BYTES

typedef word words;
enum { WIDTH = 1 };
#define words_load word_load
#define words_store word_store
#define words_rotate word_rotate
#define words_opaque word_opaque
#define words_xor3 word_xor3
#define words_choose word_choose
#define words_majority word_majority
#define words_leave() ((void)0)

INLINE void words_gather(words out[], int count, const uint8_t *const streams[], size_t at)
{
    UNROLLED (t, count) {
        out[t] = word_load(streams[0] + at + t * WORD_SIZE);
    }
}

INLINE void words_scatter(uint8_t *const streams[], const words in[], int count)
{
    UNROLLED (t, count) {
        word_store(streams[0] + t * WORD_SIZE, in[t]);
    }
}

#else
#include "isa/vector.h"

typedef word words __attribute__((vector_size(VECTOR_BYTES)));
enum { WIDTH = VECTOR_BYTES / WORD_SIZE };

#if SHA2_BITS == 256
#define words_rotate(a, n) ((words)VEC_ROTATE32((vec)(a), n))
#else
#define words_rotate(a, n) ((words)VEC_ROTATE64((vec)(a), n))
#endif
#define words_opaque(a) ((words)vec_opaque((vec)(a)))
#define words_xor3(a, b, c) ((words)vec_xor3((vec)(a), (vec)(b), (vec)(c)))
#define words_choose(a, b, c) ((words)vec_choose((vec)(a), (vec)(b), (vec)(c)))
#define words_majority(a, b, c) ((words)vec_majority((vec)(a), (vec)(b), (vec)(c)))
#define words_leave vec_leave

#define REVERSED(row, column, size) ((4 * (column) + (row)) ^ ((size)-1))

INLINE vec swap_bytes(vec a)
{
    static const uint8_t reversed[16] = BYTE_ORDER_OF(REVERSED, WORD_SIZE);
    return vec_shuffle(a, reversed);
}

/* WIDTH big-endian words that lie side by side. */
INLINE words words_load(const uint8_t *in)
{
    return (words)swap_bytes(vec_load(in));
}

INLINE void words_store(uint8_t *out, words a)
{
    vec_store(out, swap_bytes((vec)a));
}

/* Transposes the square of words that each 16 bytes of these vectors form. */
INLINE void transpose(words out[], const vec in[])
{
#if SHA2_BITS == 256
    const vec low[] = {vec_zip_low32(in[0], in[1]), vec_zip_low32(in[2], in[3])};
    const vec high[] = {vec_zip_high32(in[0], in[1]), vec_zip_high32(in[2], in[3])};
    out[0] = (words)vec_zip_low64(low[0], low[1]);
    out[1] = (words)vec_zip_high64(low[0], low[1]);
    out[2] = (words)vec_zip_low64(high[0], high[1]);
    out[3] = (words)vec_zip_high64(high[0], high[1]);
#else
    out[0] = (words)vec_zip_low64(in[0], in[1]);
    out[1] = (words)vec_zip_high64(in[0], in[1]);
#endif
}

enum { SIDE = 16 / WORD_SIZE };

/*
 * Slices `count` words, from byte `at` of each of WIDTH streams. Each stream's bytes are read at
 * one go: streams that lie a page apart would evict each other from the cache in between.
 */
INLINE void words_gather(words out[], int count, const uint8_t *const streams[], size_t at)
{
    vec squares[BLOCK_WORDS / SIDE][SIDE];

    UNROLLED (row, SIDE) {
        UNROLLED (pair, count / SIDE / 2) {
            const uint8_t *sources[VECTOR_BLOCKS];
            UNROLLED (i, VECTOR_BLOCKS) {
                sources[i] = streams[i * SIDE + row] + at + 32 * pair;
            }
            vec_gather_pair(&squares[2 * pair][row], &squares[2 * pair + 1][row], sources);
        }
    }
    UNROLLED (square, count / SIDE) {
        UNROLLED (row, SIDE) {
            squares[square][row] = swap_bytes(squares[square][row]);
        }
        transpose(out + square * SIDE, squares[square]);
    }
}

/* The reverse, to the start of each stream. */
INLINE void words_scatter(uint8_t *const streams[], const words in[], int count)
{
    UNROLLED (square, count / SIDE) {
        vec columns[SIDE];
        words rows[SIDE];
        UNROLLED (t, SIDE) {
            columns[t] = swap_bytes((vec)in[square * SIDE + t]);
        }
        transpose(rows, columns);
        UNROLLED (row, SIDE) {
            uint8_t *targets[VECTOR_BLOCKS];
            UNROLLED (i, VECTOR_BLOCKS) {
                targets[i] = streams[i * SIDE + row] + 16 * square;
            }
            vec_scatter(targets, (vec)rows[row]);
        }
    }
}
#endif

#endif
