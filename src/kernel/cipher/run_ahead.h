/* Kernels for one chain that do their message-only work ahead of the chain. */
#ifndef AESHASH_KERNEL_CIPHER_RUN_AHEAD_H
#define AESHASH_KERNEL_CIPHER_RUN_AHEAD_H

#include "kernel/cipher/iterate.h"

/*
 * A construction that runs calls of the next block beside those of this one. `ahead` comes in as
 * their result for `m`, and goes out as that for `next`, unless `next` is NULL.
 */
typedef void overlapped_fn(block v[], const block m[], wide *ahead, const block next[]);

/* `first` gives `ahead` for the first block. Nothing runs ahead of the last. */
INLINE void iterate_calls_ahead(overlapped_fn *construction, wide (*first)(const block m[]),
                                struct part_counts parts, uint8_t *state, const uint8_t *in,
                                size_t count)
{
    block v[MAX_STATE_PARTS];
    block m[MAX_MESSAGE_PARTS];
    block next[MAX_MESSAGE_PARTS];

    load_parts(v, parts.state, state, 16);
    load_parts(m, parts.message, in, 16);
    wide ahead = first(m);
    for (; count > 1; count--) {
        in += 16 * parts.message;
        load_parts(next, parts.message, in, 16);
        construction(v, m, &ahead, next);
        load_parts(m, parts.message, in, 16);
    }
    construction(v, m, &ahead, NULL);
    store_parts(state, v, parts.state, 16);
    vec_leave();
}

#define DEFINE_CALLS_AHEAD(function, id, construction, first)                                      \
    static void function(uint8_t *state, const uint8_t *in, size_t count)                          \
    {                                                                                              \
        iterate_calls_ahead(construction, first, PARTS_OF(id), state, in, count);                  \
    }

#ifdef PORTABLE

/* The bitsliced schedule rides in the spare slots of the rounds: there is nothing to gain. */
#define DEFINE_KEYS_AHEAD(function, id, construction, keyed, halves)                               \
    DEFINE_CHAIN(function, id, construction)

#else

#include "kernel/cipher/expand.h"

/* A construction whose key is the message block, given that key. */
typedef void keyed_fn(block v[], const struct keys *message);

/* A group is MAX_KEYS consecutive blocks, whose keys share one schedule. */
struct group {
    block short_keys[MAX_KEYS];
    wide long_keys[MAX_KEYS];
};

INLINE struct keys load_group(struct group *group, enum key_size size, const uint8_t *in)
{
    UNROLLED (i, MAX_KEYS) {
        const uint8_t *key = in + 16 * (int)size * i;
        group->short_keys[i] = block_load(key);
        group->long_keys[i] = join(block_load(key), block_load(key + 16 * ((int)size - 1)));
    }
    return (struct keys){
        .size = size, .count = MAX_KEYS, .key128 = group->short_keys, .key256 = group->long_keys};
}

INLINE void expand_group(expanded_key out[MAX_KEYS], enum key_size size, int halves,
                         const uint8_t *in)
{
    struct group group;
    const struct keys keys = load_group(&group, size, in);

    expand_keys(out, &keys, halves);
}

/* Takes block i of a group under its key from `ready`, and expands a share of `next`'s keys. */
INLINE void take_block(keyed_fn *construction, block v[], const expanded_key ready[MAX_KEYS],
                       expanded_key next[MAX_KEYS], const struct key_schedule *schedule, int i)
{
    construction(v, &(struct keys){.size = schedule->size, .expanded = &ready[i]});
    expand_parts(next, schedule, schedule->parts * i / MAX_KEYS,
                 schedule->parts * (i + 1) / MAX_KEYS);
}

/*
 * While the chain goes through one group, the next group's keys are expanded. The last group
 * expands its own again, which reads nothing new. The cipher's block has `halves` halves.
 */
INLINE void iterate_keys_ahead(keyed_fn *construction, int halves, struct part_counts parts,
                               uint8_t *state, const uint8_t *in, size_t groups)
{
    const enum key_size size = (enum key_size)parts.message;
    expanded_key expanded[2][MAX_KEYS];
    block v[MAX_STATE_PARTS];

    load_parts(v, parts.state, state, 16);
    expand_group(expanded[groups % 2], size, halves, in);
    for (; groups > 0; groups--) {
        const expanded_key *ready = expanded[groups % 2];
        expanded_key *next = expanded[(groups - 1) % 2];
        struct group group;
        struct schedule_words words;
        struct schedule_shelf shelf;

        force_to_memory(expanded);
        in += groups > 1 ? MAX_KEYS * 16 * parts.message : 0;

        const struct keys keys = load_group(&group, size, in);
        const struct key_schedule schedule = schedule_of(&keys, halves, &words, &shelf);
        schedule_start(&schedule, &keys);
        /*
         * The steps are not a loop, because clang unrolls one too late to take the schedule out of
         * memory.
         */
        take_block(construction, v, ready, next, &schedule, 0);
        take_block(construction, v, ready, next, &schedule, 1);
        take_block(construction, v, ready, next, &schedule, 2);
        take_block(construction, v, ready, next, &schedule, 3);
    }
    store_parts(state, v, parts.state, 16);
    vec_leave();
}

/* Short inputs and leftovers go block by block. */
INLINE void split_into_groups(stream_fn *by_groups, stream_fn *by_blocks, size_t block_size,
                              uint8_t *state, const uint8_t *in, size_t count)
{
    const size_t grouped = count < 2 * MAX_KEYS ? 0 : count - count % MAX_KEYS;

    if (grouped > 0) {
        by_groups(state, in, grouped / MAX_KEYS);
    }
    if (count > grouped) {
        by_blocks(state, in + grouped * block_size, count - grouped);
    }
}

/* `keyed` is `construction`, given its key. Inlining either kernel would add their frames up. */
#define DEFINE_KEYS_AHEAD(function, id, construction, keyed, halves)                               \
    static NOINLINE void function##_blocks(uint8_t *state, const uint8_t *in, size_t count)        \
    {                                                                                              \
        iterate_group(construction, PARTS_OF(id), state, in, count, 0, 16);                        \
    }                                                                                              \
    static NOINLINE void function##_groups(uint8_t *state, const uint8_t *in, size_t groups)       \
    {                                                                                              \
        iterate_keys_ahead(keyed, halves, PARTS_OF(id), state, in, groups);                        \
    }                                                                                              \
    static void function(uint8_t *state, const uint8_t *in, size_t count)                          \
    {                                                                                              \
        split_into_groups(function##_groups, function##_blocks, BLOCK_SIZE_##id, state, in,        \
                          count);                                                                  \
    }

#endif

#endif
