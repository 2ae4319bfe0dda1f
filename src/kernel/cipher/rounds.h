/* The numbers of FIPS 197 that both the native and the bitsliced ciphers need. */
#ifndef AESHASH_KERNEL_CIPHER_ROUNDS_H
#define AESHASH_KERNEL_CIPHER_ROUNDS_H

#include "compiler.h"

/* A key's size is counted in parts of 16 bytes. */
enum key_size { KEY_128 = 1, KEY_256 = 2 };

INLINE int cipher_rounds(enum key_size size)
{
    return size == KEY_128 ? 10 : 14;
}

/* The size as a divisor, which even clang's analyser knows is not 0. */
INLINE int parts_in_key(enum key_size size)
{
    return size == KEY_128 ? 1 : 2;
}

/* The constant in part n of the schedule, where `size` divides n. Rijndael-256 needs 14. */
INLINE uint32_t round_constant(enum key_size size, int n)
{
    static const uint8_t powers_of_x[] = /* from x^-1 */ {
        0x8d, 0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36, 0x6c, 0xd8, 0xab, 0x4d};
    return powers_of_x[n / parts_in_key(size)];
}

#endif
