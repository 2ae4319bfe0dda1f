/*
 * The AES S-box as a circuit. Inversion is cheap in a tower of quadratic extensions:
 *
 *     GF(4) = GF(2)[w] / (w^2 + w + 1)
 *     GF(16) = GF(4)[z] / (z^2 + z + w)
 *     GF(256) = GF(16)[y] / (y^2 + y + wz)
 *
 * For a = high * y + low, the norm is wz * high^2 + (high + low) * low, which lies one level
 * down, and 1/a = (high * y + high + low) / norm. The level below works alike.
 */
#include "kernel/cipher/planes.h"

typedef struct {
    uint64_t low, high;
} gf4;

typedef struct {
    gf4 low, high;
} gf16;

INLINE gf4 add4(gf4 a, gf4 b)
{
    return (gf4){a.low ^ b.low, a.high ^ b.high};
}

INLINE gf4 multiply4(gf4 a, gf4 b)
{
    const uint64_t lows = a.low & b.low;
    return (gf4){lows ^ (a.high & b.high), lows ^ ((a.low ^ a.high) & (b.low ^ b.high))};
}

/* In GF(4), the square is also the inverse. */
INLINE gf4 square4(gf4 a)
{
    return (gf4){a.low ^ a.high, a.high};
}

INLINE gf4 times_w(gf4 a)
{
    return (gf4){a.high, a.low ^ a.high};
}

INLINE gf16 add16(gf16 a, gf16 b)
{
    return (gf16){add4(a.low, b.low), add4(a.high, b.high)};
}

INLINE gf16 multiply16(gf16 a, gf16 b)
{
    const gf4 lows = multiply4(a.low, b.low);
    const gf4 sums = multiply4(add4(a.low, a.high), add4(b.low, b.high));
    return (gf16){add4(lows, times_w(multiply4(a.high, b.high))), add4(lows, sums)};
}

INLINE gf16 invert16(gf16 a)
{
    const gf4 sum = add4(a.low, a.high);
    const gf4 scale = square4(add4(times_w(square4(a.high)), multiply4(sum, a.low)));
    return (gf16){multiply4(sum, scale), multiply4(a.high, scale)};
}

INLINE gf16 gf16_at(const uint64_t bit[4])
{
    return (gf16){{bit[0], bit[1]}, {bit[2], bit[3]}};
}

/* Output bit i is the sum of the input bits that rows[i] has set. */
INLINE void linear_map(uint64_t out[], const uint64_t in[], int size, const uint8_t rows[])
{
    UNROLLED (i, size) {
        out[i] = 0;
        UNROLLED (j, size) {
            out[i] ^= rows[i] >> j & 1 ? in[j] : 0;
        }
    }
}

void planes_sub_bytes(struct planes *planes)
{
    /* AES's x is 0x7a in the tower. Of all such choices, that gives the sparsest maps. */
    static const uint8_t into_tower[] = {0x05, 0xc2, 0x24, 0xca, 0xa2, 0x72, 0x7e, 0xa0};
    static const uint8_t square_times_wz[] = {0x4, 0xc, 0xe, 0x9};
    static const uint8_t out_of_tower_then_affine[] = {0x35, 0x07, 0x03, 0x75,
                                                       0x39, 0x3c, 0xd0, 0x54};
    enum { AFFINE_CONSTANT = 0x63 };
    uint64_t a[8];
    uint64_t scaled_square[4];
    uint64_t out[8];

    linear_map(a, planes->bit, 8, into_tower);
    linear_map(scaled_square, a + 4, 4, square_times_wz);

    const gf16 sum = add16(gf16_at(a), gf16_at(a + 4));
    const gf16 scale = invert16(add16(gf16_at(scaled_square), multiply16(sum, gf16_at(a))));
    const gf16 low = multiply16(sum, scale);
    const gf16 high = multiply16(gf16_at(a + 4), scale);
    const uint64_t inverse[] = {low.low.low,  low.low.high,  low.high.low,  low.high.high,
                                high.low.low, high.low.high, high.high.low, high.high.high};

    linear_map(out, inverse, 8, out_of_tower_then_affine);
    EACH_PLANE (b) {
        planes->bit[b] = AFFINE_CONSTANT >> b & 1 ? ~out[b] : out[b];
    }
}
