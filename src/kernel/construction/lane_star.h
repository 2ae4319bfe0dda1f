/* LANE-STAR: LANE's compression function over fixed-key Rijndael-256. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_LANE_STAR_H
#define AESHASH_KERNEL_CONSTRUCTION_LANE_STAR_H

#include "kernel/cipher/cipher.h"

/*
 * P5 and P6 need the message alone, so they run a block ahead. That evens the two layers out at
 * four calls each, where six calls would not fit in the time of one.
 */
#define LANE_STAR_MESSAGE_CALLS(m)                                                                 \
    {P5, wide_at(m), zero_wide()},                                                                 \
    {                                                                                              \
        P6, wide_at((m) + 2), zero_wide()                                                          \
    }

INLINE wide lane_star_first_ahead(const block m[4])
{
    wide y[2];

    permute256(y, WIDE_CALLS(LANE_STAR_MESSAGE_CALLS(m)));
    return wide_xor2(y[0], y[1]);
}

/* `ahead` comes in as P5(W5) ^ P6(W6) of `m`, and goes out as that of `next`, unless it is NULL. */
INLINE void lane_star(block v[2], const block m[4], wide *ahead, const block next[4])
{
    const block both = xor2(v[0], v[1]);
    const wide w1 = join(xor2(v[0], xor4(m[0], m[1], m[2], m[3])), xor3(v[1], m[0], m[2]));
    const wide w2 = join(xor2(both, xor3(m[0], m[2], m[3])), xor3(v[0], m[1], m[2]));
    const wide w3 = join(xor2(both, xor3(m[0], m[1], m[2])), xor3(v[0], m[0], m[3]));
    wide y[4];

    permute256(y, WIDE_CALLS({P1, w1, zero_wide()}, {P2, w2, zero_wide()}, {P3, w3, zero_wide()},
                             {P4, wide_at(v), *ahead}));

    const struct wide_call p7 = {P7, wide_xor3(y[0], y[1], y[2]), zero_wide()};
    const struct wide_call p8 = {P8, y[3], zero_wide()};
    if (next) {
        permute256(y, WIDE_CALLS(p7, p8, LANE_STAR_MESSAGE_CALLS(next)));
        *ahead = wide_xor2(y[2], y[3]);
    } else {
        permute256(y, WIDE_CALLS(p7, p8));
    }
    wide_put(v, wide_xor2(y[0], y[1]));
}

#endif
