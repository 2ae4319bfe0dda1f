/* Byte order, sizes and wiping. */
#ifndef AESHASH_BYTES_H
#define AESHASH_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "compiler.h"

static inline uint32_t load_le32(const uint8_t *in)
{
    return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

static inline uint32_t load_be32(const uint8_t *in)
{
    return __builtin_bswap32(load_le32(in));
}

static inline uint64_t load_le64(const uint8_t *in)
{
    return load_le32(in) | (uint64_t)load_le32(in + 4) << 32;
}

static inline uint64_t load_be64(const uint8_t *in)
{
    return __builtin_bswap64(load_le64(in));
}

/* Stores go through memcpy: gcc vectorises bytewise stores into slow shuffles. */
#define IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

static inline void store_le32(uint8_t *out, uint32_t value)
{
    value = IS_LITTLE_ENDIAN ? value : __builtin_bswap32(value);
    memcpy(out, &value, sizeof value);
}

static inline void store_be32(uint8_t *out, uint32_t value)
{
    store_le32(out, __builtin_bswap32(value));
}

static inline void store_le64(uint8_t *out, uint64_t value)
{
    value = IS_LITTLE_ENDIAN ? value : __builtin_bswap64(value);
    memcpy(out, &value, sizeof value);
}

static inline void store_be64(uint8_t *out, uint64_t value)
{
    store_le64(out, __builtin_bswap64(value));
}

static inline size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline bool overlap(const void *a, size_t a_size, const void *b, size_t b_size)
{
    return a_size > 0 && b_size > 0 &&
           ((uintptr_t)a - (uintptr_t)b < b_size || (uintptr_t)b - (uintptr_t)a < a_size);
}

/* Zeroes memory even if it is never read again. */
static inline void wipe(void *memory, size_t size)
{
    memset(memory, 0, size);
    force_to_memory(memory);
}

#endif
