/* Byte strings of any length: buffers, integers in a fixed byte order, and padding. */
#ifndef REFERENCE_BYTES_H
#define REFERENCE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MAX_DIGEST_SIZE = 64, MAX_BLOCK_SIZE = 128 };

/* Aborts unless the condition holds. Unlike assert(), it stays on in release builds. */
void ref_require(bool condition, const char *expectation);

/* A growing string. Start from {0}, and free() the bytes, which are NULL while it is empty. */
struct buffer {
    uint8_t *bytes;
    size_t length;
    size_t capacity;
};

void ref_append(struct buffer *buffer, const uint8_t *bytes, size_t length);

/*
 * Returns the message, 0x80, the fewest zeros that fill a block and, as the last length_size
 * bytes, the big-endian length in bits. A length_size of 0 gives the 0x80 padding.
 */
struct buffer ref_pad(const uint8_t *message, size_t length, size_t block_size, size_t length_size);

/* size is at most 8. */
uint64_t ref_load_big_endian(const uint8_t *bytes, size_t size);

/* Writes the number's low `size` bytes, with leading zeros if size is over 8. */
void ref_store_big_endian(uint8_t *bytes, size_t size, uint64_t number);

static inline void xor_into(uint8_t *target, const uint8_t *source, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        target[i] ^= source[i];
    }
}

static inline size_t count_differences(const uint8_t *a, const uint8_t *b, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        count += a[i] != b[i];
    }
    return count;
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif
