#include "files/crew.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    STACK_SIZE = 512 * KIB, /* The C libraries' defaults run from 128 KiB to 8 MiB. */
    FILES_FOR_THE_DISK = 160,
};

static struct worker *new_worker(struct crew *crew)
{
    struct worker *worker = aligned_alloc(_Alignof(struct worker), sizeof *worker);

    if (!worker || pthread_cond_init(&worker->wake, NULL) != 0) {
        free(worker);
        return NULL;
    }
    worker->crew = crew;
    worker->next = NULL;
    worker->resting = false;
    return worker;
}

static void free_worker(struct worker *worker)
{
    pthread_cond_destroy(&worker->wake);
    free(worker);
}

static void wake(struct worker *worker)
{
    if (worker->resting) {
        worker->resting = false;
        worker->crew->awake++;
        pthread_cond_signal(&worker->wake);
    }
}

static void lie_down(struct worker *worker)
{
    worker->resting = true;
    worker->crew->awake--;
}

/* More threads than CPUs gain only while most of them wait, as for a file server. */
static int useful_threads(const struct crew *crew)
{
    return crew->schedule.disk.behind ? crew->thread_limit : crew->schedule.cpus;
}

/* Returns false if there is no stint to run. */
static bool work(struct worker *worker)
{
    struct crew *crew = worker->crew;
    struct stint stint;

    if (!schedule_take(&crew->schedule, &stint)) {
        return false;
    }
    crew_recruit(crew);
    pthread_mutex_unlock(&crew->lock);
    stint_run(&stint, worker->buffer);
    pthread_mutex_lock(&crew->lock);

    const int folders = crew->schedule.folders;
    schedule_hand_in(&crew->schedule, &stint);
    if (crew->awaited && (crew->awaited->finished || crew->schedule.folders < folders)) {
        wake(crew->owner);
    }
    return true;
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    struct crew *crew = worker->crew;

    pthread_mutex_lock(&crew->lock);
    while (!crew->stopping) {
        if (crew->awake > useful_threads(crew) || !work(worker)) {
            lie_down(worker);
            while (worker->resting) {
                pthread_cond_wait(&worker->wake, &crew->lock);
            }
        }
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* The thread inherits the mask, so that the program's handlers never run in it. */
static bool start_thread(struct worker *worker)
{
    pthread_attr_t attributes;
    sigset_t all, before;

    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&worker->thread, &attributes, run_worker, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

static void limit_threads(struct crew *crew, int limit)
{
    crew->thread_limit = MIN(crew->thread_limit, limit);
    crew->schedule.cpus = MIN(crew->schedule.cpus, limit);
}

/* A run that needs no second thread is spared these calls. */
static void prepare_for_threads(struct crew *crew)
{
    const int room = system_thread_room();
    const int quota = system_cpu_quota();

    crew->prepared = true;
    limit_threads(crew, 1 + MIN(room, FILES_MAX_THREADS));
    crew->schedule.cpus = MIN(crew->schedule.cpus, quota);
    system_grow_descriptors(crew->schedule.descriptors.next + 2 * crew->schedule.most_files);
}

void crew_recruit(struct crew *crew)
{
    struct worker *last = crew->owner;

    if (crew->stopping || crew->awake >= useful_threads(crew) ||
        !schedule_wants_help(&crew->schedule)) {
        return;
    }
    while (!last->resting && last->next) {
        last = last->next;
    }
    if (last->resting) {
        wake(last);
        return;
    }
    if (!crew->prepared) {
        prepare_for_threads(crew);
    }
    if (crew->started >= useful_threads(crew)) {
        return;
    }

    struct worker *worker = new_worker(crew);
    if (worker && start_thread(worker)) {
        last->next = worker;
        crew->started++;
        crew->awake++;
        return;
    }
    if (worker) {
        free_worker(worker);
    }
    limit_threads(crew, crew->started);
}

void crew_take_part(struct crew *crew, double patience)
{
    struct timespec until;

    if (work(crew->owner)) {
        return;
    }
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += (long)(patience * 1e9);
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    lie_down(crew->owner);
    pthread_cond_timedwait(&crew->owner->wake, &crew->lock, &until);
    wake(crew->owner);
}

bool crew_init(struct crew *crew, const struct files_settings *settings)
{
    const int cpus = settings->sequential || settings->threads == 1 ? 1 : system_cpus();
    const int threads = settings->sequential ? 1 : settings->threads ? settings->threads : cpus;

    crew->owner = new_worker(crew);
    if (!crew->owner) {
        return false;
    }
    if (pthread_mutex_init(&crew->lock, NULL) != 0) {
        free_worker(crew->owner);
        return false;
    }
    crew->thread_limit = MIN(threads, FILES_MAX_THREADS);
    crew->started = crew->awake = 1;

    const int useful = MIN(cpus, crew->thread_limit);
    schedule_init(&crew->schedule, useful,
                  settings->sequential ? 1 : FILES_FOR_THE_DISK + useful * MOST_IN_ROUND);
    return true;
}

void crew_disband(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->stopping = true;
    for (struct worker *worker = crew->owner; worker; worker = worker->next) {
        wake(worker);
    }
    pthread_mutex_unlock(&crew->lock);

    for (struct worker *worker = crew->owner->next, *next; worker; worker = next) {
        pthread_join(worker->thread, NULL);
        next = worker->next;
        free_worker(worker);
    }
    free_worker(crew->owner);
    pthread_mutex_destroy(&crew->lock);
    schedule_abandon(&crew->schedule);
}
