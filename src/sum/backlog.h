/* The jobs between submission and report. They finish in any order, and are reported in theirs. */
#ifndef AESHASH_SUM_BACKLOG_H
#define AESHASH_SUM_BACKLOG_H

#include "sum/job.h"

/* Starts as zeros. It has no lock of its own. */
struct backlog {
    struct job *first, *last;
    struct job *untaken; /* the first that waits for a thread, or NULL */
    size_t untaken_count;
    size_t memory;
};

/* The backlog frees the job after its report. One with nothing to hash is finished at once. */
void backlog_add(struct backlog *backlog, struct job *job);

/* There is an untaken job. */
struct job *backlog_take(struct backlog *backlog);

/* Reports every job whose turn has come, and returns whether there was one. */
bool backlog_finish(struct backlog *backlog, struct job *job);

/* Jobs pile up behind a slow one. This bounds their memory. */
bool backlog_is_full(const struct backlog *backlog);

#endif
