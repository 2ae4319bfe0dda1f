/* Kernels for one chain that do their message-only work ahead of the chain. */
#ifndef AESHASH_KERNEL_CIPHER_RUN_AHEAD_H
#define AESHASH_KERNEL_CIPHER_RUN_AHEAD_H

#include "kernel/cipher/iterate.h"

/*
 * For a construction that runs calls of the next block beside those of this one: `first` gives
 * their result for the first block. Nothing runs ahead of the last block.
 */
#define DEFINE_CALLS_AHEAD(function, id, first, construction)                                      \
    static void function(uint8_t *state, const uint8_t *in, size_t count)                          \
    {                                                                                              \
        block v[STATE_PARTS(id)];                                                                  \
        block m[BLOCK_PARTS(id)];                                                                  \
        block next[BLOCK_PARTS(id)];                                                               \
                                                                                                   \
        load_parts(v, COUNT_OF(v), state, 1);                                                      \
        load_parts(m, COUNT_OF(m), in, 1);                                                         \
        wide ahead = first(m);                                                                     \
        for (; count > 1; count--) {                                                               \
            in += BLOCK_SIZE_##id;                                                                 \
            load_parts(next, COUNT_OF(next), in, 1);                                               \
            construction(v, m, &ahead, next);                                                      \
            load_parts(m, COUNT_OF(m), in, 1);                                                     \
        }                                                                                          \
        construction(v, m, &ahead, NULL);                                                          \
        store_parts(state, v, COUNT_OF(v), 1);                                                     \
        vec_leave();                                                                               \
    }

#ifdef PORTABLE

/* The bitsliced schedule rides in the spare slots of the rounds: there is nothing to gain. */
#define DEFINE_KEYS_AHEAD(function, id, construction, halves)                                      \
    DEFINE_ITERATION(function, id, ON_MESSAGE_KEY(construction))

#else

/* The keys of MAX_KEYS consecutive blocks share one schedule. */
INLINE void start_group(struct schedule *schedule, enum key_size size, const uint8_t *in)
{
    block short_keys[MAX_KEYS];
    wide long_keys[MAX_KEYS];

    UNROLLED (i, MAX_KEYS) {
        const uint8_t *key = in + 16 * (int)size * i;
        short_keys[i] = block_load(key);
        long_keys[i] = join(short_keys[i], block_load(key + 16 * ((int)size - 1)));
    }
    schedule_start(
        schedule,
        &(struct keys){.size = size, .count = MAX_KEYS, .key128 = short_keys, .key256 = long_keys});
}

/* Expands share number `share` of MAX_KEYS, so that the work spreads over a group's blocks. */
INLINE void expand_share(expanded_key out[MAX_KEYS], struct schedule *schedule, enum key_size size,
                         int halves, int share)
{
    const int parts = halves * (cipher_rounds(size) + 1);

    UNROLLED_FROM (n, parts * share / MAX_KEYS, parts * (share + 1) / MAX_KEYS) {
        schedule_step(schedule, &(struct keys){.size = size, .count = MAX_KEYS}, n);
        UNROLLED (i, MAX_KEYS) {
            vec_store(out[i].part[n], schedule->part[n][i]);
        }
    }
}

/* No loop: clang unrolls one too late to take the schedule out of memory. */
#define EACH_SHARE(share, ...)                                                                     \
    {                                                                                              \
        enum { share = 0 };                                                                        \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    {                                                                                              \
        enum { share = 1 };                                                                        \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    {                                                                                              \
        enum { share = 2 };                                                                        \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    {                                                                                              \
        enum { share = 3 };                                                                        \
        __VA_ARGS__;                                                                               \
    }

INLINE void expand_group(expanded_key out[MAX_KEYS], enum key_size size, int halves,
                         const uint8_t *in)
{
    struct schedule schedule;

    start_group(&schedule, size, in);
    EACH_SHARE(share, expand_share(out, &schedule, size, halves, share))
}

/*
 * For a construction whose key is the message, with blocks of `halves` halves. While the chain
 * goes through one group of blocks, the next group's keys are expanded. The last group expands
 * its own again, which reads nothing new. Short inputs and leftovers go block by block.
 */
#define DEFINE_KEYS_AHEAD(function, id, construction, halves)                                      \
    DEFINE_ITERATION(function##_blocks, id, ON_MESSAGE_KEY(construction))                          \
                                                                                                   \
    static NOINLINE void function##_groups(uint8_t *state, const uint8_t *in, size_t groups)       \
    {                                                                                              \
        const enum key_size size = BLOCK_PARTS(id);                                                \
        expanded_key expanded[2][MAX_KEYS];                                                        \
        block v[STATE_PARTS(id)];                                                                  \
                                                                                                   \
        load_parts(v, COUNT_OF(v), state, 1);                                                      \
        expand_group(expanded[groups % 2], size, halves, in);                                      \
        for (; groups > 0; groups--) {                                                             \
            struct schedule schedule;                                                              \
                                                                                                   \
            force_to_memory(expanded);                                                             \
            in += groups > 1 ? MAX_KEYS * BLOCK_SIZE_##id : 0;                                     \
            start_group(&schedule, size, in);                                                      \
            EACH_SHARE(i, construction(v, &(struct keys){.size = size,                             \
                                                         .expanded = &expanded[groups % 2][i]});   \
                       expand_share(expanded[(groups - 1) % 2], &schedule, size, halves, i))       \
        }                                                                                          \
        store_parts(state, v, COUNT_OF(v), 1);                                                     \
        vec_leave();                                                                               \
    }                                                                                              \
                                                                                                   \
    static void function(uint8_t *state, const uint8_t *in, size_t count)                          \
    {                                                                                              \
        const size_t grouped = count < 2 * MAX_KEYS ? 0 : count - count % MAX_KEYS;                \
        if (grouped > 0) {                                                                         \
            function##_groups(state, in, grouped / MAX_KEYS);                                      \
        }                                                                                          \
        if (count > grouped) {                                                                     \
            function##_blocks(state, in + grouped * BLOCK_SIZE_##id, count - grouped);             \
        }                                                                                          \
    }

#endif

#endif
