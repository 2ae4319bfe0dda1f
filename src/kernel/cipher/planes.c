#include "kernel/cipher/planes.h"

/* Transposes the 8 by 8 bit matrix that each byte position of the eight words forms. */
INLINE void transpose_bits(uint64_t word[8])
{
    static const uint64_t masks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};

    UNROLLED (level, 3) {
        const int distance = 1 << level;
        UNROLLED (i, 8) {
            if (!(i & distance)) {
                const uint64_t moved = (word[i] >> distance ^ word[i + distance]) & masks[level];
                word[i + distance] ^= moved;
                word[i] ^= moved << distance;
            }
        }
    }
}

/* Swaps the bits under `mask` with those `distance` above. */
INLINE uint64_t swap_bits(uint64_t word, uint64_t mask, int distance)
{
    const uint64_t moved = (word >> distance ^ word) & mask;
    return word ^ moved ^ moved << distance;
}

/* Together these interleave the bytes of a word's two halves. */
INLINE uint64_t swap_middle_quarters(uint64_t word)
{
    return swap_bits(word, 0x00000000ffff0000, 16);
}

INLINE uint64_t swap_middle_bytes(uint64_t word)
{
    return swap_bits(word, 0x0000ff000000ff00, 8);
}

void planes_from_columns(struct planes *planes, const uint32_t columns[COLUMNS])
{
    struct planes words;
    UNROLLED (i, 8) {
        const uint64_t pair = columns[i] | (uint64_t)columns[i + 8] << 32;
        words.bit[i] = swap_middle_bytes(swap_middle_quarters(pair));
    }
    transpose_bits(words.bit);
    *planes = words;
}

void planes_to_columns(uint32_t columns[COLUMNS], const struct planes *planes)
{
    struct planes words = *planes;
    transpose_bits(words.bit);
    UNROLLED (i, 8) {
        const uint64_t pair = swap_middle_quarters(swap_middle_bytes(words.bit[i]));
        columns[i] = (uint32_t)pair;
        columns[i + 8] = (uint32_t)(pair >> 32);
    }
}

/* In the rows under `rows`, rotates each run of `width` columns left by `by`. */
INLINE uint64_t rotate_rows(uint64_t plane, uint64_t rows, int width, int by)
{
    const uint64_t run_starts = UINT64_MAX / ((1U << width) - 1);
    const uint64_t wrapping = run_starts * ((1U << by) - 1);
    return (plane & ~rows) | (plane & rows & ~wrapping) >> by |
           (plane & rows & wrapping) << (width - by);
}

/* The odd rows move by 1, and the last two rows by a further `last_rows_by`. */
INLINE void shift_rows(struct planes *planes, int width, int last_rows_by)
{
    EACH_PLANE (b) {
        const uint64_t plane = rotate_rows(planes->bit[b], 0xffff0000ffff0000, width, 1);
        planes->bit[b] = rotate_rows(plane, 0xffffffff00000000, width, last_rows_by);
    }
}

void planes_shift_rows(struct planes *planes, int halves)
{
    if (halves == 1) {
        shift_rows(planes, 4, 2);
    } else {
        shift_rows(planes, 8, 3);
    }
}

/* Row 0 becomes 2*a0 + 3*a1 + a2 + a3, which is 2*(a0 + a1) + a1 + (a2 + a3). */
void planes_mix_columns(struct planes *planes)
{
    enum { AES_POLYNOMIAL = 0x1b };
    uint64_t next_row[8];
    uint64_t pair[8];

    EACH_PLANE (b) {
        next_row[b] = rows_up(planes->bit[b], 1);
        pair[b] = planes->bit[b] ^ next_row[b];
    }
    EACH_PLANE (b) {
        const uint64_t doubled =
            (b > 0 ? pair[b - 1] : 0) ^ (AES_POLYNOMIAL >> b & 1 ? pair[7] : 0);
        planes->bit[b] = doubled ^ next_row[b] ^ rows_up(pair[b], 2);
    }
}
