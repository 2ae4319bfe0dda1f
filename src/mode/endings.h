/*
 * Ends many messages of SHA-2. What is left of each waits in a group with others that pad to the
 * same number of blocks, so that no lane of a kernel idles. A short message is all ending.
 */
#ifndef AESHASH_MODE_ENDINGS_H
#define AESHASH_MODE_ENDINGS_H

#include "mode/chain.h"
#include "mode/many.h"

enum { ENDING_GROUPS = MAX_PADDED_ENDING / BLOCK_SIZE_SHA256 };

struct ending_group {
    struct streams streams;
    struct ending endings[MAX_STREAMS];
    uint8_t *digests[MAX_STREAMS];
};

struct endings {
    const struct plan *plan;
    size_t width; /* A group is hashed when it has this many. */
    size_t block_size;
    size_t least_padding;

    /* The first `head_size` bytes of this block come before every ending. */
    const uint8_t *head;
    size_t head_size;

    struct ending_group groups[ENDING_GROUPS];

    /* Entry i of every group uses slot i. Only the first `used_slots` have been written. */
    size_t used_slots;
    struct {
        _Alignas(CACHE_LINE) uint8_t padded[MAX_PADDED_ENDING + PAD_OVERRUN];
        uint8_t states[MAX_PADDED_ENDING / 2]; /* Each group has one, of half a block. */
    } slots[MAX_STREAMS];
};

/* The size from which a message, with its head, is too long to be all ending. */
static inline size_t ending_limit(const struct primitive *primitive)
{
    return MAX_PADDED_ENDING - primitive->length_size;
}

/* Starts with no head. `call_size` is as in struct streams, and a group has up to `most`. */
void endings_start(struct endings *endings, const struct plan *plan, size_t call_size, size_t most);

/* Gives a head to the endings that are added from now on. */
void endings_set_head(struct endings *endings, const uint8_t *head, size_t size);

/* Hashes one group now. Requires: it is not empty. */
void endings_flush(struct endings *endings, size_t group);

/* Hashes all that waits. */
void endings_flush_all(struct endings *endings);

/* Likewise, and then wipes the slots. */
void endings_finish(struct endings *endings);

INLINE size_t ending_group_of(const struct endings *endings, size_t size)
{
    return divide_by_power(endings->head_size + size + endings->least_padding - 1,
                           endings->block_size);
}

/*
 * Has a message's digest written by the time of endings_finish(). The state and the bytes must last
 * until then. Endings of one size are read and written in the order that they were added.
 * Requires: the head and the ending together are below ending_limit().
 */
INLINE void endings_add(struct endings *endings, const uint8_t *state, struct ending ending,
                        uint8_t *digest)
{
    const size_t number = ending_group_of(endings, ending.size);
    struct ending_group *group = &endings->groups[number];
    const size_t i = group->streams.count++;

    group->streams.from[i] = state;
    group->endings[i] = ending;
    group->digests[i] = digest;
    if (i + 1 == endings->width) {
        endings_flush(endings, number);
    }
}

/* Likewise, for a state that does not last. */
void endings_add_copy(struct endings *endings, const uint8_t *state, struct ending ending,
                      uint8_t *digest);

#endif
