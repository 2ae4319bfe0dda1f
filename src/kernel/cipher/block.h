/*
 * The values that constructions compute with. A `block` is one 16-byte value of every lane that
 * a kernel works on at once: STREAMS registers of VECTOR_BLOCKS lanes. A `wide` is 32 bytes.
 */
#ifndef AESHASH_KERNEL_CIPHER_BLOCK_H
#define AESHASH_KERNEL_CIPHER_BLOCK_H

#include "isa/vector.h"
#include "kernel/constants.h"

#ifndef STREAMS
#define STREAMS 1
#endif

/* With PACKED_KEYS there is one lane, in a vector's first block. packed_keys.h uses the others. */
#ifdef PACKED_KEYS
enum { BLOCK_LANES = 1 };
#define load_lanes vec_repeat
#define store_lanes vec_store_first
#else
enum { BLOCK_LANES = STREAMS * VECTOR_BLOCKS };
#define load_lanes vec_load
#define store_lanes vec_store
#endif

typedef struct {
    vec stream[STREAMS];
} block;

typedef struct {
    block left, right;
} wide;

#define EACH_STREAM(s) UNROLLED (s, STREAMS)

/* Returns the block whose stream s is the expression's value. */
#define RETURN_STREAMS(expression)                                                                 \
    block result;                                                                                  \
    EACH_STREAM (s) {                                                                              \
        result.stream[s] = (expression);                                                           \
    }                                                                                              \
    return result

INLINE block block_load(const uint8_t *in)
{
    RETURN_STREAMS(load_lanes(in + s * VECTOR_BYTES));
}

INLINE void block_store(uint8_t *out, block a)
{
    EACH_STREAM (s) {
        store_lanes(out + s * VECTOR_BYTES, a.stream[s]);
    }
}

INLINE block block_of(vec in_every_lane)
{
    RETURN_STREAMS(in_every_lane);
}

INLINE block zero_block(void)
{
    return block_of(vec_zero());
}

/* c1 to c5. */
INLINE block constant(int number)
{
    return block_of(vec_repeat(dense_constants[number - 1]));
}

INLINE block xor2(block a, block b)
{
    RETURN_STREAMS(vec_xor(a.stream[s], b.stream[s]));
}

INLINE block xor3(block a, block b, block c)
{
    RETURN_STREAMS(vec_xor3(a.stream[s], b.stream[s], c.stream[s]));
}

INLINE block xor4(block a, block b, block c, block d)
{
    return xor3(xor2(a, b), c, d);
}

/* a ^ (b & mask) */
INLINE block xor_masked(block a, block b, vec mask)
{
    RETURN_STREAMS(vec_xor_and(a.stream[s], b.stream[s], mask));
}

INLINE block complement(block a)
{
    return xor2(a, block_of(vec_repeat32(UINT32_MAX)));
}

/* The mask of the 16-bit words whose bits are set in `chosen`. */
INLINE vec word16_mask(unsigned chosen)
{
    static const uint32_t pairs[] = {0, 0xffff, 0xffff0000, 0xffffffff};
    return vec_words(pairs[chosen & 3], pairs[chosen >> 2 & 3], pairs[chosen >> 4 & 3],
                     pairs[chosen >> 6 & 3]);
}

/* 16-bit word i is a's where bit i of `from_a` is set, else b's. */
INLINE block blend16(unsigned from_a, block a, block b)
{
#ifdef HAS_BLEND16
    RETURN_STREAMS(vec_blend16(from_a, a.stream[s], b.stream[s]));
#else
    RETURN_STREAMS(vec_select(word16_mask(from_a), a.stream[s], b.stream[s]));
#endif
}

INLINE block add16(block a, block b)
{
    RETURN_STREAMS(vec_add16(a.stream[s], b.stream[s]));
}

/* The last 4 bytes, then the first 12. */
INLINE block rotate_words(block a)
{
    RETURN_STREAMS(vec_rotate_words(a.stream[s]));
}

/* The last 4 bytes, four times. */
INLINE block last_word(block a)
{
    RETURN_STREAMS(vec_last_word(a.stream[s]));
}

INLINE wide join(block left, block right)
{
    return (wide){left, right};
}

INLINE block half_of(wide a, int half)
{
    return half == 0 ? a.left : a.right;
}

/* Two neighbours in an array of blocks, as one value. */
INLINE wide wide_at(const block parts[2])
{
    return join(parts[0], parts[1]);
}

INLINE void wide_put(block parts[2], wide a)
{
    parts[0] = a.left;
    parts[1] = a.right;
}

INLINE wide zero_wide(void)
{
    return join(zero_block(), zero_block());
}

INLINE wide wide_xor2(wide a, wide b)
{
    return join(xor2(a.left, b.left), xor2(a.right, b.right));
}

INLINE wide wide_xor3(wide a, wide b, wide c)
{
    return join(xor3(a.left, b.left, c.left), xor3(a.right, b.right, c.right));
}

#endif
