/* DM-RIJNDAEL256: Davies-Meyer. The message block is the key. */
#ifndef AESHASH_KERNEL_CONSTRUCTION_DM_RIJNDAEL256_H
#define AESHASH_KERNEL_CONSTRUCTION_DM_RIJNDAEL256_H

#include "kernel/cipher/cipher.h"

INLINE void dm_rijndael256_under(block v[2], const struct keys *message)
{
    wide z[1];

    rijndael256(z, message, WIDE_CALLS({0, wide_at(v), wide_at(v)}));
    wide_put(v, z[0]);
}

INLINE void dm_rijndael256(block v[2], const block m[2])
{
    const struct keys key = KEYS256(wide_at(m));

    dm_rijndael256_under(v, &key);
}

#endif
