/*
 * A job hashes one file. The unit of work is a range of that file's bytes. Every job has one range,
 * its main range, which opens the file, reads it to its end and gives the digest. A job that is
 * split first has parts, or runs of blocks, cut from the front of its main range.
 */
#ifndef AESHASH_FILES_JOB_H
#define AESHASH_FILES_JOB_H

#include <stddef.h>

#include "files/input.h"

/*
 * Who has a range in each state, and what moves it on. A main range starts as UNOPENED, and a cut
 * one as READY. Only dispatcher.c changes a state, under the pool's lock.
 */
enum range_state {
    RANGE_UNOPENED,    /* the queue `unopened`, until a task takes it */
    RANGE_OPENING,     /* a task; then READY, SPLIT, DONE, or UNOPENED to wait for a descriptor */
    RANGE_SPLIT,       /* the queue `open`, until all that is cut from it is joined; then READY */
    RANGE_READY,       /* the queue `open`, until a task takes it */
    RANGE_PREFETCHING, /* a task, though it keeps its place in the queue; then READY */
    RANGE_HASHING,     /* a task; then READY, DONE at its end, or SPLIT for a second reading */
    RANGE_DONE,        /* its job, until a cut range is joined or a main one reported, in order */
};

enum range_kind {
    RANGE_MAIN,   /* is hashed into the job's context, up to the end of the file */
    RANGE_PART,   /* is hashed into a context of the inner algorithm */
    RANGE_BLOCKS, /* is hashed into fs-verity's leaves */
};

struct range {
    struct job *job;
    const aeshash_algorithm *algorithm;
    enum range_kind kind;
    bool has_lanes; /* The algorithm gains from hashing several ranges at once. */

    /* Guarded by the pool's lock. */
    bool prefetching; /* Some of the range has been prefetched, and more will be. */
    enum range_state state;
    struct range *next;     /* in a queue */
    struct range *next_cut; /* of the same job */
    uint64_t ahead;         /* bytes prefetched but not yet read */

    /* Belong to whoever has the range. A main range's `end` is only its file's stated size. */
    uint64_t start, offset, end;
    uint64_t uncounted;       /* bytes read since the dispatcher last counted */
    aeshash_context *context; /* NULL until it is needed */
    uint8_t *leaves;          /* of RANGE_BLOCKS */
    bool ended;
    int error; /* After a cut range's error, the main range reads those bytes again. */
};

struct job {
    struct range main;

    /* Guarded by the pool's lock. The ranges that are cut and not yet joined are in file order. */
    bool sized;
    uint64_t counted, expected; /* the job's bytes in the progress, and in its total */
    struct range *first_cut, *last_cut;
    uint64_t cut_size, cut_end;

    /* Belong to whoever has the main range. Any thread may read `input` once it is open. */
    struct input input;
    bool is_doubtful, second_reading;
    uint64_t part_size; /* 0 without parts */
    size_t block_size;  /* 0 but for fs-verity */
    uint8_t digest[AESHASH_MAX_SIZE];

    /* Never change. */
    const aeshash_context *prefix;
    uint64_t given_part_size; /* 0 if the caller gave none */
    bool has_file;
    bool is_pipe; /* or a terminal or the like, which only the owner opens and reads */
    const char *name;

    /* Belong to the engine's owner. */
    struct job *next_report;
    size_t memory;
    max_align_t note[]; /* The name and the path follow the note. */
};

static inline bool job_is_done(const struct job *job)
{
    return job->main.state == RANGE_DONE;
}

static inline uint64_t range_left(const struct range *range)
{
    return range->end > range->offset ? range->end - range->offset : 0;
}

/* Ends the range if this is an error. */
static inline void range_check(struct range *range, int error)
{
    range->ended = range->ended || error;
    range->error = range->error ? range->error : error;
}

/* A queue of ranges, which starts as zeros. In its calls, a `before` of NULL means the front. */
struct queue {
    struct range *first, *last;
    size_t count;
};

static inline void queue_insert(struct queue *queue, struct range *before, struct range *range)
{
    struct range **link = before ? &before->next : &queue->first;

    range->next = *link;
    *link = range;
    queue->last = range->next ? queue->last : range;
    queue->count++;
}

static inline struct range *queue_after(const struct queue *queue, const struct range *before)
{
    return before ? before->next : queue->first;
}

/* Requires: a range follows `before`. */
static inline struct range *queue_remove(struct queue *queue, struct range *before)
{
    struct range **link = before ? &before->next : &queue->first;
    struct range *range = *link;

    *link = range->next;
    queue->last = range->next ? queue->last : before;
    queue->count--;
    return range;
}

#endif
