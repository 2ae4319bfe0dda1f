/* One job on its way through the engine, and the queues that it waits in. */
#ifndef AESHASH_FILES_JOB_H
#define AESHASH_FILES_JOB_H

#include <stddef.h>

#include "files/input.h"

struct job {
    /* The engine's lock guards these. */
    struct job *next;  /* in a queue */
    uint64_t asked;    /* The disk has been asked for the bytes before this offset. */
    uint64_t lead;     /* These many of them count as read ahead. */
    uint64_t counted;  /* These many count as done. */
    uint64_t expected; /* These many count in the total. */
    bool sized, streaming, being_asked, stays_whole, finished;

    /* These belong to the thread that has taken the job out of its queue. */
    struct input input;
    aeshash_context *context; /* It is NULL before the first byte, and after the last. */
    bool second_reading;
    uint8_t digest[AESHASH_MAX_SIZE];

    /* These never change. The algorithm has lanes if it hashes several files at once. */
    const aeshash_algorithm *algorithm;
    const aeshash_context *prefix;
    bool has_lanes, has_file;
    const char *name;

    /* These are the owner's. */
    struct job *next_report;
    size_t memory;
    max_align_t note[]; /* The name and the path follow it. */
};

/* It starts as zeros. */
struct queue {
    struct job *first, *last;
    size_t count;
};

/* Puts the job after another, or first if that is NULL. */
static inline void queue_insert(struct queue *queue, struct job *before, struct job *job)
{
    struct job **link = before ? &before->next : &queue->first;

    job->next = *link;
    *link = job;
    queue->last = job->next ? queue->last : job;
    queue->count++;
}

/* Takes out the job that follows another, or the first. Requires: there is one. */
static inline struct job *queue_remove(struct queue *queue, struct job *before)
{
    struct job **link = before ? &before->next : &queue->first;
    struct job *job = *link;

    *link = job->next;
    queue->last = job->next ? queue->last : before;
    queue->count--;
    return job;
}

/* The job that follows another, or the first. */
static inline struct job *queue_after(const struct queue *queue, const struct job *before)
{
    return before ? before->next : queue->first;
}

#endif
