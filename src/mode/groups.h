/* For kernels that hold fewer lanes than their tree has. */
#ifndef AESHASH_MODE_GROUPS_H
#define AESHASH_MODE_GROUPS_H

#include "compiler.h"
#include "kernel.h"

/*
 * Runs `group`, which advances the lanes in `group_size` bytes of each row, over all of a row.
 * The groups take turns often enough that each finds the input still in the first-level cache.
 */
INLINE void compress_in_groups(compress_fn *group, size_t group_size, size_t row_size,
                               size_t stripe_size, uint8_t *state, const uint8_t *in, size_t count)
{
    const size_t turn = group_size == row_size ? count : PREFETCH_DISTANCE / stripe_size;

    while (count > 0) {
        const size_t stripes = count < turn ? count : turn;
        for (size_t at = 0; at < row_size; at += group_size) {
            group(state + at, in + at, stripes);
        }
        in += stripes * stripe_size;
        count -= stripes;
    }
}

#endif
