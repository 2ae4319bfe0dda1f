#include "bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ref_require(bool condition, const char *expectation)
{
    if (!condition) {
        fprintf(stderr, "reference model: expected %s\n", expectation);
        abort();
    }
}

void ref_append(struct buffer *buffer, const uint8_t *bytes, size_t length)
{
    /* memcpy() may not be given NULL, even with nothing to copy. */
    if (length == 0) {
        return;
    }
    if (length > buffer->capacity - buffer->length) {
        ref_require(length <= SIZE_MAX / 2 - buffer->length, "a shorter input");
        size_t needed = buffer->length + length;
        buffer->capacity = needed + needed / 2;
        buffer->bytes = realloc(buffer->bytes, buffer->capacity);
        ref_require(buffer->bytes != NULL, "more free memory");
    }
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
}

struct buffer ref_pad(const uint8_t *message, size_t length, size_t block_size, size_t length_size)
{
    uint8_t padding[2 * MAX_BLOCK_SIZE] = {0x80};
    size_t length_offset = 1;
    while ((length + length_offset + length_size) % block_size != 0) {
        length_offset++;
    }
    ref_store_big_endian(padding + length_offset, length_size, (uint64_t)length * 8);

    struct buffer padded = {0};
    ref_append(&padded, message, length);
    ref_append(&padded, padding, length_offset + length_size);
    return padded;
}

uint64_t ref_load_big_endian(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

void ref_store_big_endian(uint8_t *bytes, size_t size, uint64_t number)
{
    for (size_t i = size; i > 0; i--) {
        bytes[i - 1] = (uint8_t)number;
        number >>= 8;
    }
}
