/* Integers as decimal text. Only the length of the text decides a branch or an address. */
#ifndef AESHASH_PYTHON_DECIMAL_H
#define AESHASH_PYTHON_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* A sign, and the 39 digits of the largest number. */
typedef struct {
    char room[40];
} decimal_text;

/*
 * Each writes a number of 64 or 128 bits so that it ends where the room ends, and returns where it
 * starts. A negative number comes in two's complement.
 */
const char *write_decimal(decimal_text *text, uint64_t number, bool is_signed);
const char *write_wide_decimal(decimal_text *text, uint64_t high, uint64_t low, bool is_signed);

#endif
