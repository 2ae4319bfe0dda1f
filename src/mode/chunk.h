/*
 * Sixteen bytes as one value, in plain C. The modes store what a kernel will load in chunks,
 * because a load stalls on narrower stores.
 */
#ifndef AESHASH_MODE_CHUNK_H
#define AESHASH_MODE_CHUNK_H

#include "bytes.h"
#include "kernel/kernel.h"

typedef uint64_t chunk __attribute__((vector_size(16)));

/* The chunk of these quarters, of which a has 0 to 3 and b has 4 to 7. The numbers are literals. */
typedef int32_t quarters __attribute__((vector_size(16)));
#ifdef __clang__
#define PICK_QUARTERS(a, b, ...)                                                                   \
    ((chunk)__builtin_shufflevector((quarters)(a), (quarters)(b), __VA_ARGS__))
#else
#define PICK_QUARTERS(a, b, ...)                                                                   \
    ((chunk)__builtin_shuffle((quarters)(a), (quarters)(b), (quarters){__VA_ARGS__}))
#endif

INLINE chunk load_chunk(const uint8_t *in)
{
    chunk value;

    memcpy(&value, in, sizeof value);
    return value;
}

INLINE void store_chunk(uint8_t *out, chunk value)
{
    memcpy(out, &value, sizeof value);
}

/* `a` in the quarters where a comparison held, and else `b`. */
INLINE chunk choose(quarters mask, chunk a, chunk b)
{
    return ((a ^ b) & (chunk)mask) ^ b;
}

/* The mask of the first `count` bytes, from 0 to 16. */
INLINE chunk first_bytes(size_t count)
{
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX};

    return load_chunk((const uint8_t *)ones_then_zeros + 16 - count);
}

/* The first `kept` bytes at `in`, the padding's mark, and zeros. */
INLINE chunk marked_chunk(const uint8_t *in, size_t kept)
{
    static const uint8_t mark_amid_zeros[32] = {[16] = PADDING_MARK};

    return (load_chunk(in) & first_bytes(kept)) | load_chunk(mark_amid_zeros + 16 - kept);
}

/* Zeros, and then a message's length in bits, as padding ends. */
INLINE chunk length_chunk(uint64_t length)
{
    const uint64_t bits = 8 * length;

    return (chunk){0, IS_LITTLE_ENDIAN ? __builtin_bswap64(bits) : bits};
}

#endif
