#include "decimal.h"

#include <stddef.h>

/* The sign is always written, and is part of the text only if `negative` is 1. */
static const char *add_sign(char *digits, uint64_t negative)
{
    digits[-1] = '-';
    return digits - negative;
}

const char *write_decimal(decimal_text *text, uint64_t number, bool is_signed)
{
    const uint64_t negative = number >> 63 & is_signed;
    uint64_t left = (number ^ (0 - negative)) + negative;
    char *start = text->room + sizeof text->room;

    do {
        *--start = (char)('0' + left % 10);
        left /= 10;
    } while (left > 0);
    return add_sign(start, negative);
}

/* Long division, since 32-bit compilers have no 128-bit type. */
const char *write_wide_decimal(decimal_text *text, uint64_t high, uint64_t low, bool is_signed)
{
    enum { LIMBS = 4 };
    const uint64_t negative = high >> 63 & is_signed;
    uint64_t limbs[LIMBS] = {low & UINT32_MAX, low >> 32, high & UINT32_MAX, high >> 32};
    char *start = text->room + sizeof text->room;

    uint64_t carry = negative;
    for (size_t i = 0; i < LIMBS; i++) {
        carry += limbs[i] ^ ((0 - negative) & UINT32_MAX);
        limbs[i] = carry & UINT32_MAX;
        carry >>= 32;
    }
    do {
        uint64_t remainder = 0;
        for (size_t i = LIMBS; i-- > 0;) {
            const uint64_t dividend = remainder << 32 | limbs[i];
            limbs[i] = dividend / 10;
            remainder = dividend % 10;
        }
        *--start = (char)('0' + remainder);
    } while ((limbs[0] | limbs[1] | limbs[2] | limbs[3]) > 0);
    return add_sign(start, negative);
}
