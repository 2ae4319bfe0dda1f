/* The threads that run a schedule's stints, and the one lock that they share. */
#ifndef AESHASH_FILES_CREW_H
#define AESHASH_FILES_CREW_H

#include <pthread.h>

#include "files/schedule.h"

struct worker {
    struct crew *crew;
    struct worker *next;
    pthread_t thread;
    pthread_cond_t wake;
    bool resting;
    _Alignas(64) uint8_t buffer[BUFFER_SIZE];
};

struct crew {
    pthread_mutex_t lock;
    struct worker *owner; /* The others follow it, in the order in which they started. */
    int thread_limit, started, awake;
    bool prepared, stopping;

    /* The owner is woken when this job is finished, or when a folder is let go. */
    const struct job *awaited;
    struct schedule schedule;
};

/* Starts no thread. Returns false if there is no memory. Requires: the crew is all zeros. */
bool crew_init(struct crew *crew, const struct files_settings *settings);

/* Ends the other threads after their present stints, and frees them. */
void crew_disband(struct crew *crew);

/* The calls below return with the lock held. Requires: it is held. */

/* Wakes or starts a thread, if there is work for one. */
void crew_recruit(struct crew *crew);

/* Has the owner run one stint. With none to run, it rests for at most so long. */
void crew_take_part(struct crew *crew, double patience);

#endif
