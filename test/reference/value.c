#include "value.h"

#include <string.h>

struct value ref_load(const uint8_t *bytes, size_t size)
{
    struct value loaded = {.size = size};
    ref_require(size <= sizeof loaded.bytes, "a value of at most 32 bytes");
    memcpy(loaded.bytes, bytes, size);
    return loaded;
}

void ref_store(uint8_t *bytes, struct value a)
{
    memcpy(bytes, a.bytes, a.size);
}

struct value ref_join(struct value a, struct value b)
{
    ref_require(a.size + b.size <= sizeof a.bytes, "a join of at most 32 bytes");
    ref_store(a.bytes + a.size, b);
    a.size += b.size;
    return a;
}

struct value ref_complement(struct value a)
{
    for (size_t i = 0; i < a.size; i++) {
        a.bytes[i] ^= 0xff;
    }
    return a;
}

struct value ref_xor(const struct value *terms, size_t count)
{
    struct value sum = terms[0];
    for (size_t i = 1; i < count; i++) {
        ref_require(terms[i].size == sum.size, "terms of one size");
        xor_into(sum.bytes, terms[i].bytes, sizeof sum.bytes);
    }
    return sum;
}

struct value ref_times2(struct value a)
{
    struct value doubled = {.size = a.size};
    int carry = 0;
    for (size_t i = 0; i < a.size; i++) {
        doubled.bytes[i] = (uint8_t)(a.bytes[i] << 1 | carry);
        carry = a.bytes[i] >> 7;
    }
    if (carry) {
        /* x^128 = x^7+x^2+x+1, and x^256 = x^10+x^5+x^2+1. */
        unsigned remainder = a.size == 16 ? 0x087 : 0x425;
        doubled.bytes[0] ^= (uint8_t)remainder;
        doubled.bytes[1] ^= (uint8_t)(remainder >> 8);
    }
    return doubled;
}

struct value ref_times4(struct value a)
{
    return ref_times2(ref_times2(a));
}

struct value ref_multiply(struct value a, struct value b)
{
    struct value product = {.size = a.size};
    for (size_t bit = 0; bit < 8 * b.size; bit++) {
        if (b.bytes[bit / 8] >> (bit % 8) & 1) {
            xor_into(product.bytes, a.bytes, sizeof product.bytes);
        }
        a = ref_times2(a);
    }
    return product;
}
