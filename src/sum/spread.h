/*
 * Several threads on the next stretch of one fs-verity file. Each reads a chunk and hashes its
 * leaves, and appends them when its turn comes.
 */
#ifndef AESHASH_SUM_SPREAD_H
#define AESHASH_SUM_SPREAD_H

#include <pthread.h>
#include <sys/types.h>

#include "sum/single.h"

struct spread {
    struct single *file;
    off_t start;
    pthread_mutex_t lock;
    pthread_cond_t turn;
    int chunks, claimed, appended; /* a chunk that cannot be read whole lowers `chunks` */
};

/* How many threads, up to `limit`, could work on it now. Under two, it is not worth spreading. */
int spread_width(const struct single *file, int limit);

void spread_begin(struct spread *spread, struct single *file, int threads);

/* Each thread calls this, with a buffer of MAX_PIECE_SIZE. It returns when no chunk is left. */
void spread_work(struct spread *spread, uint8_t *piece);

/* When all have returned. single_advance() goes on from there, and meets any error itself. */
void spread_end(struct spread *spread);

#endif
