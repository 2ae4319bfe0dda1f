/*
 * Runs jobs on several threads. Only the main thread calls these. It is one of the workers, and
 * works inside these calls, so the others are a help that it can do without.
 */
#ifndef AESHASH_SUM_POOL_H
#define AESHASH_SUM_POOL_H

#include "sum/job.h"

enum { MAX_THREADS = 1024 };

/* Threads start when there is work for them. */
void pool_start(int threads);

/* Takes over the job. */
void pool_submit(struct job *job);

/* Returns when every job has been reported. */
void pool_drain(void);

/* Works while a read of this descriptor would block, so that no job waits for that. */
void pool_work_until_readable(int descriptor);

/* Drains, and ends the threads. */
void pool_stop(void);

#endif
