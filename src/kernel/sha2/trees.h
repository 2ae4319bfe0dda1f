/* Exports a kernel for each SHA-2 tree that has at least a group of lanes. */
#ifndef AESHASH_KERNEL_SHA2_TREES_H
#define AESHASH_KERNEL_SHA2_TREES_H

#include "kernel/backend.h"
#include "kernel/groups.h"
#include "kernel/sha2/word.h"

/* `group` is a group_fn for `width` lanes that also takes a row's size: a word of each lane. */
#define DEFINE_SHA2_TREE(lanes, group, width)                                                      \
    static void group_of_##lanes(uint8_t *state, const uint8_t *in, size_t count, size_t ahead)    \
    {                                                                                              \
        group(state, in, count, ahead, (size_t)(lanes)*WORD_SIZE);                                 \
    }                                                                                              \
    static void tree_of_##lanes(uint8_t *state, const uint8_t *in, size_t count)                   \
    {                                                                                              \
        compress_in_groups(group_of_##lanes, (size_t)(width)*WORD_SIZE, (size_t)(lanes)*WORD_SIZE, \
                           (size_t)(lanes)*SHA2_BLOCK_SIZE, state, in, count);                     \
    }

#define SHA2_TREE_KERNEL(id, lanes, width) KERNEL(id, (lanes) >= (width) ? tree_of_##lanes : NULL)

#if SHA2_BITS == 256
#define DEFINE_SHA2_TREES(group, width)                                                            \
    DEFINE_SHA2_TREE(4, group, width)                                                              \
    DEFINE_SHA2_TREE(8, group, width)                                                              \
    DEFINE_SHA2_TREE(16, group, width)
#define SHA2_TREE_KERNELS(width)                                                                   \
    SHA2_TREE_KERNEL(SHA256_4LANES, 4, width), SHA2_TREE_KERNEL(SHA256_8LANES, 8, width),          \
        SHA2_TREE_KERNEL(SHA256_16LANES, 16, width)
#else
#define DEFINE_SHA2_TREES(group, width) DEFINE_SHA2_TREE(8, group, width)
#define SHA2_TREE_KERNELS(width) SHA2_TREE_KERNEL(SHA512_8LANES, 8, width)
#endif

#endif
