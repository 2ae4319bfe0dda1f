/*
 * Bitsliced AES rounds in plain C: no table, no branch.
 *
 * `struct planes` holds four slots of 16 bytes: four AES blocks, or two of Rijndael-256. Number
 * their 16 columns in order. Plane b has bit b of every byte, at position 16 * row + column.
 */
#ifndef AESHASH_KERNEL_CIPHER_PLANES_H
#define AESHASH_KERNEL_CIPHER_PLANES_H

#include "compiler.h"

enum { SLOTS = 4, COLUMNS = 4 * SLOTS };

struct planes {
    uint64_t bit[8];
};

#define EACH_PLANE(b) UNROLLED (b, 8)

/* A mask of columns, in all four rows. */
#define IN_EACH_ROW(columns) (UINT64_C(0x0001000100010001) * (columns))

/* A column is a little-endian word: row 0 is its low byte. */
void planes_from_columns(struct planes *planes, const uint32_t columns[COLUMNS]);
void planes_to_columns(uint32_t columns[COLUMNS], const struct planes *planes);

void planes_sub_bytes(struct planes *planes);

/* The linear steps, as they follow the S-box. */
void planes_shift_rows(struct planes *planes, int halves);
void planes_mix_columns(struct planes *planes);

/* Moves every row up by `rows`, cyclically. */
INLINE uint64_t rows_up(uint64_t plane, int rows)
{
    return plane >> 16 * rows | plane << (64 - 16 * rows);
}

#endif
