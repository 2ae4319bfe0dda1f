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
INLINE void load_parts(block parts[], int count, const uint8_t *in, size_t lanes)
{
    UNROLLED (i, count) {
        parts[i] = block_load(in + 16 * lanes * i);
    }
}

INLINE void store_parts(uint8_t *out, const block parts[], int count, size_t lanes)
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

/* A group_fn for BLOCK_LANES lanes of a primitive. A chain is too slow to need prefetching. */
#define DEFINE_GROUP(function, id, step)                                                           \
    static void function(uint8_t *state, const uint8_t *in, size_t count, size_t ahead,            \
                         size_t row_size)                                                          \
    {                                                                                              \
        const size_t lanes = BLOCK_LANES > 1 ? row_size / 16 : 1;                                  \
        block v[STATE_PARTS(id)];                                                                  \
        block m[BLOCK_PARTS(id)];                                                                  \
                                                                                                   \
        load_parts(v, COUNT_OF(v), state, lanes);                                                  \
        for (; count > 0; count--, in += lanes * BLOCK_SIZE_##id) {                                \
            prefetch(in + ahead, BLOCK_LANES > 1 ? (int)sizeof m : 0);                             \
            load_parts(m, COUNT_OF(m), in, lanes);                                                 \
            step;                                                                                  \
        }                                                                                          \
        store_parts(state, v, COUNT_OF(v), lanes);                                                 \
        vec_leave();                                                                               \
    }

#define DEFINE_ITERATION(function, id, step)                                                       \
    DEFINE_GROUP(function##_group, id, step)                                                       \
    static void function(uint8_t *state, const uint8_t *in, size_t count)                          \
    {                                                                                              \
        function##_group(state, in, count, 0, 16);                                                 \
    }

#define DEFINE_TREE(function, id, step)                                                            \
    DEFINE_GROUP(function##_group, id, step)                                                       \
    static void function(uint8_t *state, const uint8_t *in, size_t count, size_t lanes)            \
    {                                                                                              \
        compress_in_groups(function##_group, BLOCK_LANES, 16, BLOCK_SIZE_##id, state, in, count,   \
                           lanes);                                                                 \
    }

#endif
