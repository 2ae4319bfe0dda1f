/*
 * The short byte strings of docs/digests.md and their operators. They are passed by value, so that
 * a formula in C reads like its definition.
 */
#ifndef REFERENCE_VALUE_H
#define REFERENCE_VALUE_H

#include <stddef.h>
#include <stdint.h>

#include "bytes.h"

/* Bytes past the size are zero. */
struct value {
    uint8_t bytes[32];
    size_t size;
};

struct value ref_load(const uint8_t *bytes, size_t size);
void ref_store(uint8_t *bytes, struct value a);

/* a || b */
struct value ref_join(struct value a, struct value b);

/* ~a */
struct value ref_complement(struct value a);

/* a ^ b ^ ..., for any number of values of one size. */
#define XOR(...)                                                                                   \
    ref_xor((const struct value[]){__VA_ARGS__}, COUNT_OF(((const struct value[]){__VA_ARGS__})))
struct value ref_xor(const struct value *terms, size_t count);

/* 2*a, 4*a and a*b, in GF(2^128) or GF(2^256) by the values' size. */
struct value ref_times2(struct value a);
struct value ref_times4(struct value a);
struct value ref_multiply(struct value a, struct value b);

#endif
