/* Shares the rows of one call among threads, which last no longer than the call. */
#include "native.h"

#include <stdlib.h>

#include "bytes.h"
#include "files/files.h"
#include "files/thread.h"

/* Hashing this many bytes takes a few times as long as starting a thread. */
#define BYTES_FOR_A_THREAD (512 << 10)

typedef struct {
    const row_job *job;
    work *current;
    size_t threads;
    pthread_t *workers;
    size_t started;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t worker_ended;
    size_t ended;
    size_t next_row;
    int error;
} pool;

static size_t threads_for(const row_job *job)
{
    uint64_t shares = job->bytes / BYTES_FOR_A_THREAD;
    size_t most = (job->count + job->unit - 1) / job->unit;
    most = shares < most ? (size_t)shares : most;
    if (most <= 1) {
        return 1;
    }
    return least(most,
                 (size_t)(job->threads == ALL_THREADS ? files_default_threads() : job->threads));
}

/*
 * Ranges start long, so that threads seldom fault on one page of the output, and shrink with what
 * is left, so that the threads end together.
 */
static size_t next_range_size(const pool *all)
{
    size_t left = all->job->count - all->next_row;
    size_t unit = all->job->unit;
    return least(left, (left / (4 * all->threads) / unit + 1) * unit);
}

/* Whether this is the owner in a forked child, where the workers and maybe the lock are lost. */
static bool is_orphaned(const pool *all)
{
    return pthread_equal(pthread_self(), all->current->owner) && all->current->forked;
}

static void process_ranges(pool *all)
{
    for (int error = AESHASH_OK; !is_orphaned(all);) {
        pthread_mutex_lock(&all->lock);
        if (error != AESHASH_OK && all->error == AESHASH_OK) {
            all->error = error;
            all->current->stopped = true;
        }
        size_t first = all->next_row;
        size_t size = all->error == AESHASH_OK ? next_range_size(all) : 0;
        all->next_row += size;
        pthread_mutex_unlock(&all->lock);
        if (size == 0) {
            return;
        }
        error = work_goes_on(all->current)
                    ? all->job->process(all->job->user, all->current, first, first + size)
                    : AESHASH_ERROR_STOPPED;
    }
}

static void *run_worker(void *shared)
{
    pool *all = shared;
    process_ranges(all);
    pthread_mutex_lock(&all->lock);
    all->ended++;
    pthread_cond_signal(&all->worker_ended);
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

/* If some workers cannot start, the call is only slower. */
static void start_workers(pool *all)
{
    all->workers = calloc(all->threads - 1, sizeof *all->workers);
    while (all->workers != NULL && all->started < all->threads - 1 &&
           thread_start(&all->workers[all->started], run_worker, all)) {
        all->started++;
    }
}

/* A worker's last row may be very long, so the owner still looks for signals while it waits. */
static void await_workers(pool *all)
{
    for (bool waiting = true; waiting && work_goes_on(all->current);) {
        pthread_mutex_lock(&all->lock);
        if (all->ended < all->started) {
            thread_wait(&all->worker_ended, &all->lock, MILLISECONDS_BETWEEN_CHECKS / 1e3);
        }
        waiting = all->ended < all->started;
        pthread_mutex_unlock(&all->lock);
    }
}

static void join_workers(pool *all)
{
    while (all->started > 0) {
        pthread_join(all->workers[--all->started], NULL);
    }
}

static void abandon_workers(void *shared)
{
    pool *all = shared;
    all->current->stopped = true;
    join_workers(all);
}

/* At exit, Python ends a daemon thread that asks for the GIL. Workers use that thread's stack. */
static void run_owner(pool *all)
{
    pthread_cleanup_push(abandon_workers, all);
    process_ranges(all);
    await_workers(all);
    pthread_cleanup_pop(0);
}

int run_rows(work *current, const row_job *job)
{
    size_t threads = threads_for(job);
    if (threads == 1) {
        return job->process(job->user, current, 0, job->count);
    }
    pool all = {.job = job,
                .current = current,
                .threads = threads,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .worker_ended = PTHREAD_COND_INITIALIZER};
    work_needs_threads(current);
    start_workers(&all);
    run_owner(&all);
    if (!is_orphaned(&all)) {
        join_workers(&all);
        pthread_cond_destroy(&all.worker_ended);
        pthread_mutex_destroy(&all.lock);
    }
    free((void *)all.workers);
    return all.error;
}
