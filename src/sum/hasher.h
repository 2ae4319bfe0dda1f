/* The files that one thread has open: a batch of plain SHA-2, and one of any other digest. */
#ifndef AESHASH_SUM_HASHER_H
#define AESHASH_SUM_HASHER_H

#include "sum/batch.h"
#include "sum/single.h"

struct hasher {
    struct batch batch;
    struct single single;
    bool batch_was_last; /* the two take turns */
};

/* NULL if there is no memory. */
struct hasher *hasher_new(void);
void hasher_free(struct hasher *hasher);

bool hasher_has_room(const struct hasher *hasher);
bool hasher_is_empty(const struct hasher *hasher);

/* Returns false if the job has failed already. There is room. */
bool hasher_add(struct hasher *hasher, struct job *job);

/* Works until a job finishes, and returns it, or for a few pieces. It is not empty. */
struct job *hasher_advance(struct hasher *hasher);

#endif
