#include "sum/pool.h"

#include <poll.h>

#include "sum/backlog.h"
#include "sum/hasher.h"
#include "sum/memory.h"
#include "sum/spread.h"
#include "sum/system.h"

enum {
    JOBS_AHEAD = 128,      /* for each thread, before the main one stops submitting to work */
    JOBS_TO_WAKE_FOR = 32, /* fewer take less time than the waking */
    KEPT_DESCRIPTORS = 3,  /* for the names, a list and a folder */
};

struct worker {
    struct hasher *hasher; /* its own, but whoever wakes it may put a file there */
    pthread_t thread;
    pthread_cond_t wake;
    struct worker *helping; /* with that one's spread */
    struct spread spread;
    int helpers;
    bool idle;
};

/* Every static function here is called, and returns, with the lock held. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct backlog backlog;
static struct worker workers[MAX_THREADS];
static struct worker *const main_worker = &workers[0];
static int thread_limit, started, idle_count;
static int open_files, open_file_limit; /* 0 until there is a second job */
static bool stopping;

static void *run_worker(void *argument);

static bool add_worker(void)
{
    struct worker *worker = &workers[started];

    *worker = (struct worker){.hasher = hasher_new(), .wake = PTHREAD_COND_INITIALIZER};
    if (!worker->hasher) {
        return false;
    }
    if (worker != main_worker && !start_thread(&worker->thread, run_worker, worker)) {
        hasher_free(worker->hasher);
        return false;
    }
    started++;
    return true;
}

static void wake(struct worker *worker)
{
    if (worker->idle) {
        worker->idle = false;
        idle_count--;
        pthread_cond_signal(&worker->wake);
    }
}

/* Wakes or starts a worker, which has no file and waits for the lock. NULL if all are busy. */
static struct worker *recruit(void)
{
    for (int i = started - 1; idle_count > 0; i--) {
        if (workers[i].idle) {
            wake(&workers[i]);
            return &workers[i];
        }
    }
    if (started < thread_limit && add_worker()) {
        return &workers[started - 1];
    }
    thread_limit = started;
    return NULL;
}

static void rest(struct worker *worker)
{
    console_flush();
    worker->idle = true;
    idle_count++;
    while (worker->idle) {
        pthread_cond_wait(&worker->wake, &lock);
    }
}

static bool can_take_job(void)
{
    return backlog.untaken && (open_files == 0 || open_files < open_file_limit);
}

static void finish(struct job *job)
{
    open_files--;
    if (backlog_finish(&backlog, job)) {
        wake(main_worker);
    }
}

static void take_job(struct worker *worker)
{
    struct job *job = backlog_take(&backlog);

    open_files++;
    pthread_mutex_unlock(&lock);
    const bool added = hasher_add(worker->hasher, job);
    pthread_mutex_lock(&lock);
    if (!added) {
        finish(job);
    }
}

static void work_on_spread(struct worker *worker, struct spread *spread)
{
    pthread_mutex_unlock(&lock);
    spread_work(spread, worker->hasher->single.piece);
    pthread_mutex_lock(&lock);
}

static void help(struct worker *worker)
{
    struct worker *owner = worker->helping;

    work_on_spread(worker, &owner->spread);
    worker->helping = NULL;
    if (--owner->helpers == 0) {
        pthread_cond_signal(&owner->wake);
    }
}

static void spread_file(struct worker *worker)
{
    struct single *file = &worker->hasher->single;
    const int width = spread_width(file, thread_limit);

    for (struct worker *other; worker->helpers + 1 < width && (other = recruit());) {
        other->helping = worker;
        worker->helpers++;
    }
    if (worker->helpers > 0) {
        spread_begin(&worker->spread, file, worker->helpers + 1);
        work_on_spread(worker, &worker->spread);
        while (worker->helpers > 0) {
            pthread_cond_wait(&worker->wake, &lock);
        }
        spread_end(&worker->spread);
    }
}

/* A file alone on a thread goes several times as fast as one in a lane. */
static void split_batch(struct worker *worker)
{
    struct batch *batch = &worker->hasher->batch;
    struct worker *other = batch_can_split(batch) ? recruit() : NULL;

    if (other) {
        batch_split(batch, &other->hasher->batch);
    }
}

static void advance(struct worker *worker)
{
    if (can_take_job()) {
        recruit();
    } else {
        split_batch(worker);
        spread_file(worker);
    }
    pthread_mutex_unlock(&lock);
    struct job *finished = hasher_advance(worker->hasher);
    if (!finished) {
        console_flush(); /* the next line may be long in coming */
    }
    pthread_mutex_lock(&lock);
    if (finished) {
        finish(finished);
    }
}

/* Does a short stint of work. Returns false if there is none. */
static bool work(struct worker *worker)
{
    if (can_take_job() && hasher_has_room(worker->hasher)) {
        take_job(worker);
    } else if (!hasher_is_empty(worker->hasher)) {
        advance(worker);
    } else {
        return false;
    }
    return true;
}

static void work_while(struct worker *worker, bool (*condition)(void))
{
    while (worker->helping || condition()) {
        if (worker->helping) {
            help(worker);
        } else if (!work(worker)) {
            rest(worker);
        }
    }
}

static bool is_running(void)
{
    return !stopping;
}

static bool has_jobs(void)
{
    return backlog.first != NULL;
}

static bool has_enough_jobs(void)
{
    return backlog_is_full(&backlog) || backlog.untaken_count >= (size_t)thread_limit * JOBS_AHEAD;
}

static void *run_worker(void *argument)
{
    pthread_mutex_lock(&lock);
    work_while(argument, is_running);
    pthread_mutex_unlock(&lock);
    return NULL;
}

void pool_start(int threads)
{
    thread_limit = threads;
    if (!add_worker()) {
        die(NULL, "out of memory");
    }
}

void pool_submit(struct job *job)
{
    pthread_mutex_lock(&lock);
    if (open_file_limit == 0 && has_jobs()) {
        const int usable =
            free_descriptors(thread_limit * MAX_LANES + KEPT_DESCRIPTORS) - KEPT_DESCRIPTORS;

        open_file_limit = usable > 1 ? usable : 1;
    }
    backlog_add(&backlog, job);
    if (backlog.untaken_count >= JOBS_TO_WAKE_FOR && can_take_job()) {
        recruit();
    }
    work_while(main_worker, has_enough_jobs);
    pthread_mutex_unlock(&lock);
}

void pool_drain(void)
{
    pthread_mutex_lock(&lock);
    work_while(main_worker, has_jobs);
    pthread_mutex_unlock(&lock);
    console_flush();
}

void pool_work_until_readable(int descriptor)
{
    struct pollfd input = {.fd = descriptor, .events = POLLIN};

    for (bool worked = true; worked && poll(&input, 1, 0) == 0;) {
        pthread_mutex_lock(&lock);
        worked = work(main_worker);
        pthread_mutex_unlock(&lock);
    }
    console_flush();
}

void pool_stop(void)
{
    pthread_mutex_lock(&lock);
    work_while(main_worker, has_jobs);
    stopping = true;
    for (int i = 0; i < started; i++) {
        wake(&workers[i]);
    }
    pthread_mutex_unlock(&lock);

    for (int i = 0; i < started; i++) {
        if (&workers[i] != main_worker) {
            pthread_join(workers[i].thread, NULL);
        }
        hasher_free(workers[i].hasher);
    }
}
