#include "sum/hasher.h"

#include <stdlib.h>

enum { PIECES_AT_ONCE = 7 }; /* prime to the lanes, so that each gets its chance to move */

struct hasher *hasher_new(void)
{
    void *memory;

    if (posix_memalign(&memory, _Alignof(struct hasher), sizeof(struct hasher)) != 0) {
        return NULL;
    }

    struct hasher *hasher = memory;
    hasher->batch_was_last = false;
    batch_init(&hasher->batch);
    if (!single_init(&hasher->single)) {
        free(hasher);
        return NULL;
    }
    return hasher;
}

void hasher_free(struct hasher *hasher)
{
    single_free(&hasher->single);
    free(hasher);
}

bool hasher_has_room(const struct hasher *hasher)
{
    return !hasher->single.busy && !batch_is_full(&hasher->batch);
}

bool hasher_is_empty(const struct hasher *hasher)
{
    return !hasher->single.busy && batch_is_empty(&hasher->batch);
}

bool hasher_add(struct hasher *hasher, struct job *job)
{
    struct input input;

    if (!input_open(&input, job)) {
        return false;
    }
    if (batch_suits(&hasher->batch, job->algorithm)) {
        batch_add(&hasher->batch, &input);
    } else {
        single_begin(&hasher->single, &input);
    }
    return true;
}

struct job *hasher_advance(struct hasher *hasher)
{
    const bool use_batch =
        !batch_is_empty(&hasher->batch) && !(hasher->single.busy && hasher->batch_was_last);
    struct job *finished = NULL;

    hasher->batch_was_last = use_batch;
    for (int i = 0; i < PIECES_AT_ONCE && !finished; i++) {
        finished = use_batch ? batch_advance(&hasher->batch) : single_advance(&hasher->single);
    }
    return finished;
}
