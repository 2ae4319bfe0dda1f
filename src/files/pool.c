#include "files/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "files/thread.h"

struct worker {
    struct pool *pool;
    struct worker *next;
    pthread_t thread;
    _Alignas(LINE) uint8_t buffer[BUFFER_SIZE];
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t wake_owner, wake_worker;
    struct dispatcher *dispatcher;
    const struct job *awaited;        /* NULL unless the owner is parked */
    int thread_limit, started, awake; /* All three count the owner. */
    int wakings;                      /* So many workers count as awake, and have yet to notice. */
    bool prepared, stopping;
    struct worker *workers; /* the other threads */
    _Alignas(LINE) uint8_t buffer[BUFFER_SIZE];
};

void pool_lock(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
}

void pool_unlock(struct pool *pool)
{
    pthread_mutex_unlock(&pool->lock);
}

static void wake_owner(struct pool *pool)
{
    pool->awake += pool->awaited != NULL;
    pool->awaited = NULL;
    pthread_cond_signal(&pool->wake_owner);
}

/* Returns false if there is no task to run. */
static bool work(struct pool *pool, uint8_t *buffer)
{
    struct task task;

    if (!dispatcher_take(pool->dispatcher, &task)) {
        return false;
    }
    pool_recruit(pool);
    pool_unlock(pool);
    task_run(&task, buffer);
    pool_lock(pool);

    const bool has_left_folder = dispatcher_complete(pool->dispatcher, &task);
    if (pool->awaited && (has_left_folder || job_is_done(pool->awaited))) {
        wake_owner(pool);
    }
    return true;
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;

    pool_lock(pool);
    while (!pool->stopping) {
        if (pool->awake > dispatcher_useful_threads(pool->dispatcher, pool->thread_limit) ||
            !work(pool, worker->buffer)) {
            pool->awake--;
            while (pool->wakings == 0 && !pool->stopping) {
                pthread_cond_wait(&pool->wake_worker, &pool->lock);
            }
            pool->wakings--;
        }
    }
    pool_unlock(pool);
    return NULL;
}

static bool start_worker(struct pool *pool)
{
    struct worker *worker = aligned_alloc(_Alignof(struct worker), sizeof *worker);

    if (!worker) {
        return false;
    }
    worker->pool = pool;
    worker->next = pool->workers;
    if (!thread_start(&worker->thread, run_worker, worker)) {
        free(worker);
        return false;
    }
    pool->workers = worker;
    return true;
}

/* A run that needs no second thread is spared these calls. Returns whether one is still useful. */
static bool prepare_for_threads(struct pool *pool)
{
    const int room = system_thread_room();
    const int cpus = files_default_threads();

    pool->prepared = true;
    pool->thread_limit = MIN(pool->thread_limit - 1, room) + 1;
    system_grow_descriptors(dispatcher_limit_cpus(pool->dispatcher, MIN(pool->thread_limit, cpus)));
    return dispatcher_useful_threads(pool->dispatcher, pool->thread_limit) > 1;
}

void pool_recruit(struct pool *pool)
{
    if (pool->stopping ||
        !dispatcher_wants_help(pool->dispatcher, pool->awake, pool->thread_limit)) {
        return;
    }
    if (pool->awaited) {
        wake_owner(pool);
    } else if (pool->awake < pool->started) {
        pool->awake++;
        pool->wakings++;
        pthread_cond_signal(&pool->wake_worker);
    } else if (!pool->prepared && !prepare_for_threads(pool)) {
        return;
    } else if (start_worker(pool)) {
        pool->awake = ++pool->started;
    } else {
        pool->thread_limit = pool->started;
        dispatcher_limit_cpus(pool->dispatcher, pool->started);
    }
}

void pool_take_part(struct pool *pool, const struct job *awaited, double timeout)
{
    if (!work(pool, pool->buffer)) {
        pool->awaited = awaited;
        pool->awake--;
        thread_wait(&pool->wake_owner, &pool->lock, timeout);
        wake_owner(pool);
    }
}

int files_default_threads(void)
{
    const int cpus = system_cpus();
    const int quota = system_cpu_quota("");

    return MIN(MIN(cpus, quota), FILES_MAX_THREADS);
}

struct pool *pool_new(struct dispatcher *dispatcher, const struct files_settings *settings)
{
    const int cpus = settings->sequential || settings->threads == 1 ? 1 : system_cpus();
    const int threads = settings->sequential || settings->threads == 0 ? cpus : settings->threads;
    struct pool *pool = aligned_alloc(_Alignof(struct pool), sizeof *pool);

    if (pool) {
        memset(pool, 0, offsetof(struct pool, buffer));
        pool->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        pool->wake_owner = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        pool->wake_worker = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        pool->dispatcher = dispatcher;
        pool->thread_limit = MIN(threads, FILES_MAX_THREADS);
        pool->started = pool->awake = 1;
        dispatcher_init(dispatcher, MIN(cpus, pool->thread_limit), settings);
    }
    return pool;
}

void pool_free(struct pool *pool)
{
    pool_lock(pool);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->wake_worker);
    pool_unlock(pool);
    for (struct worker *worker; (worker = pool->workers); free(worker)) {
        pthread_join(worker->thread, NULL);
        pool->workers = worker->next;
    }
    pthread_cond_destroy(&pool->wake_worker);
    pthread_cond_destroy(&pool->wake_owner);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
