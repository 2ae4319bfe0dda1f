/*
 * Turns a construction into a kernel: loads the state, loops in registers, stores it. These are
 * macros because a construction passed by pointer is inlined too late to unroll well.
 */
#ifndef AESHASH_KERNEL_CIPHER_ITERATE_H
#define AESHASH_KERNEL_CIPHER_ITERATE_H

#include "kernel/cipher/cipher.h"
#include "kernel/groups.h"

#define STATE_PARTS(id) (STATE_SIZE_##id / 16)
#define BLOCK_PARTS(id) (BLOCK_SIZE_##id / 16)

/* Part i of a lane is in row i, and a row has 16 bytes for each of the digest's lanes. */
INLINE void load_parts(block parts[], int count, const uint8_t *in, int lanes)
{
    UNROLLED (i, count) {
        parts[i] = block_load(in + 16 * lanes * i);
    }
}

INLINE void store_parts(uint8_t *out, const block parts[], int count, int lanes)
{
    UNROLLED (i, count) {
        block_store(out + 16 * lanes * i, parts[i]);
    }
}

/* The two shapes of a construction, as statements on the state `v` and the message `m`. */
#define ON_MESSAGE(construction) construction(v, m)
#define ON_MESSAGE_KEY(construction)                                                               \
    const struct keys key =                                                                        \
        COUNT_OF(m) == 1 ? KEYS128(m[0]) : KEYS256(join(m[0], m[COUNT_OF(m) - 1]));                \
    construction(v, &key)

/* A group_fn for BLOCK_LANES lanes of digest `id`. A chain is too slow to need prefetching. */
#define DEFINE_GROUP(function, id, step)                                                           \
    static void function(uint8_t *state, const uint8_t *in, size_t count, size_t ahead)            \
    {                                                                                              \
        enum { STRIPE = LANES_##id * BLOCK_SIZE_##id };                                            \
        block v[STATE_PARTS(id)];                                                                  \
        block m[BLOCK_PARTS(id)];                                                                  \
                                                                                                   \
        load_parts(v, COUNT_OF(v), state, LANES_##id);                                             \
        for (; count > 0; count--, in += STRIPE) {                                                 \
            prefetch(in + ahead, LANES_##id > 1 ? (int)sizeof m : 0);                              \
            load_parts(m, COUNT_OF(m), in, LANES_##id);                                            \
            step;                                                                                  \
        }                                                                                          \
        store_parts(state, v, COUNT_OF(v), LANES_##id);                                            \
        vec_leave();                                                                               \
    }

#define DEFINE_ITERATION(function, id, step)                                                       \
    DEFINE_GROUP(function##_group, id, step)                                                       \
    static void function(uint8_t *state, const uint8_t *in, size_t count)                          \
    {                                                                                              \
        function##_group(state, in, count, 0);                                                     \
    }

#define DEFINE_TREE(function, id, step)                                                            \
    DEFINE_GROUP(function##_group, id, step)                                                       \
    static void function(uint8_t *state, const uint8_t *in, size_t count)                          \
    {                                                                                              \
        compress_in_groups(function##_group, 16 * BLOCK_LANES, 16 * LANES_##id,                    \
                           LANES_##id * BLOCK_SIZE_##id, state, in, count);                        \
    }

#endif
