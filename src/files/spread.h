/*
 * Spreads one large fs-verity file over the threads. They turn its chunks into leaves in any order,
 * and none waits for its turn: whoever fills the gap appends all that is ready.
 */
#ifndef AESHASH_FILES_SPREAD_H
#define AESHASH_FILES_SPREAD_H

#include "files/job.h"

/* The kernel reads ahead best for a thread that reads so many chunks in a row. */
enum { LONG_RUN = 8 };

/* The engine's lock guards it, except for the leaves of a run, which are its thread's. */
struct spread {
    struct job *job; /* It is NULL while no file is spread. */
    size_t block_size, chunk_size;
    uint64_t start;
    uint64_t claimed, appended, end; /* They count chunks from `start`. */
    int threads, under_way;

    /* The chunks that are claimed, and not yet appended, take these in rotation. */
    struct slot *slots;
    size_t slot_count;
};

/* Chunks in a row, of which the first `hashed` have their leaves. */
struct run {
    uint64_t first, count, hashed;
};

/* Begins with this file if no other is spread, and if that is worth it. */
void spread_begin(struct spread *spread, struct job *job, int threads);

/* Gives up the file, if there is one. Requires: no run is under way. */
void spread_end(struct spread *spread);

bool spread_has_chunk(const struct spread *spread);

/* Where the next chunk starts. */
uint64_t spread_offset(const struct spread *spread);

/* Claims from one to `most` chunks. Requires: a chunk is left to claim. */
struct run spread_claim(struct spread *spread, uint64_t most);

/* It stops at a chunk that cannot be read whole. It needs no lock. */
void spread_hash(const struct spread *spread, struct run *run, uint8_t *buffer);

/*
 * Takes a run back. After the last, the file is no longer spread, and its input stands at what is
 * left. That includes a chunk that failed, so that an ordinary read finds out why.
 */
void spread_hand_in(struct spread *spread, const struct run *run);

#endif
