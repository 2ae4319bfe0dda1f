/* LP362, by Rogaway and Steinberger, with Lee and Park's matrix. Broken: see docs/security.md. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_LP362_H
#define AESHASH_KERNEL_CONSTRUCTION_LP362_H

#include "kernel/cipher/cipher.h"
#include "kernel/cipher/field.h"

INLINE void lp362(block v[2], const block message[1])
{
    enum { A, B, M };
    block fed[3];
    block middle[2]; /* m ^ y4, Z2 */

    permute128(fed, CALLS(f(P1, v[0]), f(P2, v[1]), f(P3, message[0])));
    permute128(middle, CALLS({P4, fed[A], fed[M]},
                             {P5, fed[B], xor2(fed[A], times2(xor2(fed[B], times2(fed[M]))))}));
    permute128(v, CALLS({P6, middle[0], xor3(fed[A], fed[B], middle[0])}));
    v[1] = middle[1];
}

#endif
