/* Drives a tree's kernel, which may hold fewer lanes than the tree has, and aims its prefetching.
 */
#ifndef AESHASH_KERNEL_GROUPS_H
#define AESHASH_KERNEL_GROUPS_H

#include "compiler.h"
#include "kernel/kernel.h"

/*
 * As compress_fn, for the group of lanes that the pointers point at. With each stripe, it
 * prefetches as many bytes as it reads, from `ahead` bytes after the first of those.
 */
typedef void group_fn(uint8_t *state, const uint8_t *in, size_t count, size_t ahead);

/*
 * Runs `group`, which has `group_size` bytes of each row, over all of a row. Several groups take
 * turns often enough that each finds the input still in the first-level cache.
 */
INLINE void compress_in_groups(group_fn *group, size_t group_size, size_t row_size,
                               size_t stripe_size, uint8_t *state, const uint8_t *in, size_t count)
{
    const size_t lead = PREFETCH_DISTANCE / stripe_size;
    const size_t rows = stripe_size / row_size;

    while (count > 0) {
        const size_t turn = group_size == row_size ? count - lead : lead;
        const size_t stripes = count <= lead ? count : turn;

        count -= stripes;
        const size_t ahead = (count < lead ? count : lead) * stripe_size;
        for (size_t at = 0; at < row_size; at += group_size) {
            group(state + at, in + at, stripes, ahead + at * (rows - 1));
        }
        in += stripes * stripe_size;
    }
}

#endif
