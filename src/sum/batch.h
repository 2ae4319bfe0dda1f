/* One thread's files of plain SHA-2, each in a lane of the core's queue. */
#ifndef AESHASH_SUM_BATCH_H
#define AESHASH_SUM_BATCH_H

#include "sum/input.h"

enum { BATCH_PIECE_SIZE = 32 * 1024 }; /* sixteen stay in the second-level cache */

struct batch {
    struct queue queue;
    uint32_t occupied; /* a bit a lane */
    int hungry;        /* the lane that waits for its next piece, or QUEUE_IDLE */
    struct input inputs[MAX_LANES];

    /* The extra line keeps the lanes out of each other's cache sets. */
    _Alignas(CACHE_LINE) uint8_t pieces[MAX_LANES][BATCH_PIECE_SIZE + CACHE_LINE];
};

void batch_init(struct batch *batch);

static inline bool batch_is_empty(const struct batch *batch)
{
    return batch->occupied == 0;
}

bool batch_is_full(const struct batch *batch);

/* Whether the algorithm has a queue, and the files here use the same. */
bool batch_suits(const struct batch *batch, const struct method *algorithm);

/* Takes over an open input that suits it. It is not full. */
void batch_add(struct batch *batch, const struct input *input);

/* Hashes about one piece. Returns a job that this has finished, or NULL. It is not empty. */
struct job *batch_advance(struct batch *batch);

/* Whether it has several files, and one that is worth another thread's while can move now. */
bool batch_can_split(const struct batch *batch);

/* Moves that file to an empty batch. */
void batch_split(struct batch *batch, struct batch *empty);

#endif
