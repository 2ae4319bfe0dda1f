/* One file under any digest, a piece at a time. */
#ifndef AESHASH_SUM_SINGLE_H
#define AESHASH_SUM_SINGLE_H

#include "sum/input.h"

enum { MAX_PIECE_SIZE = MAX_LANES * MAX_TREE_BLOCK };

struct single {
    bool busy;
    struct input input;
    aeshash_context *hash;
    size_t piece_size; /* a power of two, and whole blocks of a tree */
    _Alignas(CACHE_LINE) uint8_t piece[MAX_PIECE_SIZE];
};

/* Returns false if there is no memory. */
bool single_init(struct single *single);
void single_free(struct single *single);

/* Takes over an open input. It is not busy. */
void single_begin(struct single *single, const struct input *input);

/* Hashes one piece. Returns the job if this has finished it, or NULL. It is busy. */
struct job *single_advance(struct single *single);

#endif
