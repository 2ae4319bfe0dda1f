/* The owner's side of the engine: adding the jobs, taking part in the work, and reporting. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "files/path.h"
#include "files/pool.h"
#include "files/split.h"

/* Finished jobs pile up behind a slow one, until they take so much memory. */
enum { BACKLOG_MEMORY = 10 * MIB, ALLOCATOR_OVERHEAD = 16 };

static const double pulse_seconds = 0.05, input_seconds = 0.002;

struct files {
    struct files_settings settings;
    struct job *first, *last; /* the jobs that have not been reported */
    size_t memory;
    double next_pulse;
    bool cancelled;
    struct pool *pool;
    struct dispatcher dispatcher;
};

struct files *files_new(const struct files_settings *settings)
{
    struct files *engine = calloc(1, sizeof *engine);

    if (!engine || !(engine->pool = pool_new(&engine->dispatcher, settings))) {
        free(engine);
        return NULL;
    }
    engine->settings = *settings;
    engine->next_pulse = system_seconds() + pulse_seconds;
    return engine;
}

void files_free(struct files *engine)
{
    if (engine) {
        pool_free(engine->pool);
        for (struct job *job = engine->first, *next; job; job = next) {
            next = job->next_report;
            job_free(job);
        }
        free(engine);
    }
}

struct files_progress files_progress(struct files *engine)
{
    pool_lock(engine->pool);
    const struct files_progress progress = dispatcher_progress(&engine->dispatcher);
    pool_unlock(engine->pool);
    return progress;
}

static void pulse(struct files *engine, bool even_early)
{
    const struct files_settings *settings = &engine->settings;

    if (settings->pulse && !engine->cancelled &&
        (even_early || system_seconds() >= engine->next_pulse)) {
        engine->cancelled = !settings->pulse(settings->user);
        engine->next_pulse = system_seconds() + pulse_seconds;
    }
}

static void report_first(struct files *engine)
{
    struct job *job = engine->first;
    const struct files_report report = {
        .name = job->name,
        .algorithm = job->main.algorithm,
        .note = job->note,
        .error = job->main.error,
        .digest = job->has_file && !job->main.error ? job->digest : NULL,
        .size = job->main.error ? 0 : job->main.offset,
        .part_size = job->part_size,
    };

    engine->settings.report(engine->settings.user, &report);
    engine->first = job->next_report;
    engine->memory -= job->memory;
    free(job);
}

static bool is_readable(int descriptor, double timeout)
{
    struct pollfd input = {.fd = descriptor, .events = POLLIN};
    const int events = poll(&input, 1, (int)(timeout * 1000));

    return events > 0 || (events < 0 && errno != EINTR);
}

/* What the owner works towards. Every goal is also reached when all jobs are reported. */
struct goal {
    enum { ALL_REPORTED, ROOM_FOR_JOB, READABLE } kind;
    const struct files_folder *folder; /* of the job that needs room; may be NULL */
    int descriptor;
};

static bool has_reached(const struct files *engine, struct goal goal)
{
    return engine->cancelled || !engine->first ||
           (goal.kind == READABLE && is_readable(goal.descriptor, 0)) ||
           (goal.kind == ROOM_FOR_JOB && engine->memory < BACKLOG_MEMORY &&
            dispatcher_has_room(&engine->dispatcher, goal.folder));
}

/* Hashes and reports. Needs the lock, and releases it. */
static int work_until(struct files *engine, struct goal goal)
{
    for (;; pool_lock(engine->pool)) {
        const bool is_reached = has_reached(engine, goal);
        size_t finished = 0;

        if (!is_reached && !job_is_done(engine->first)) {
            pool_take_part(engine->pool, engine->first,
                           goal.kind == READABLE ? input_seconds : pulse_seconds);
        }
        for (const struct job *job = engine->first; job && job_is_done(job);
             job = job->next_report) {
            finished++;
        }
        pool_unlock(engine->pool);

        for (; finished > 0 && !engine->cancelled; finished--) {
            report_first(engine);
        }
        pulse(engine, false);
        if (is_reached) {
            return engine->cancelled ? ECANCELED : 0;
        }
    }
}

int files_drain(struct files *engine)
{
    pool_lock(engine->pool);
    return work_until(engine, (struct goal){.kind = ALL_REPORTED});
}

int files_drain_until_readable(struct files *engine, int descriptor)
{
    pool_lock(engine->pool);
    return work_until(engine, (struct goal){.kind = READABLE, .descriptor = descriptor});
}

/* Only the owner takes a pipe's tasks, so that a signal can interrupt each wait. Needs the lock. */
static void read_pipe(struct files *engine, const struct job *job)
{
    while (!engine->cancelled && !job_is_done(job)) {
        const bool is_open = job->main.state != RANGE_UNOPENED;

        pool_unlock(engine->pool);
        const bool has_bytes =
            is_open && (job->main.ended || is_readable(job->input.descriptor, pulse_seconds));
        pulse(engine, !has_bytes);
        pool_lock(engine->pool);
        if (!engine->cancelled && (has_bytes || !is_open)) {
            pool_take_part(engine->pool, job, pulse_seconds);
        }
    }
}

/* ---- Adding jobs ---- */

/* The path is usually the end of the job's name, and then needs no copy of its own. */
static struct job *new_job(const struct files_job *given, struct input input)
{
    const size_t name_size = strlen(given->name) + 1;
    const size_t path_size = input.path ? strlen(input.path) + 1 : 0;
    const bool is_shared =
        !input.path ||
        (path_size <= name_size && strcmp(given->name + name_size - path_size, input.path) == 0);
    const size_t size =
        sizeof(struct job) + given->note_size + name_size + (is_shared ? 0 : path_size);
    struct job *job = malloc(size);

    if (job) {
        *job = (struct job){
            .main = {.job = job, .algorithm = given->algorithm},
            .input = input,
            .prefix = given->prefix,
            .given_part_size = given->part_size,
            .has_file = true,
            .name = memcpy((char *)job->note + given->note_size, given->name, name_size),
            .memory = size + ALLOCATOR_OVERHEAD,
        };
        job->main.has_lanes = aeshash_lanes(given->algorithm) > 1;
        job->input.path =
            input.path ? memcpy((char *)job + size - path_size, input.path, path_size) : NULL;
        memcpy(job->note, given->note ? given->note : "", given->note_size);
    }
    return job;
}

/* Takes the job, and frees it if that fails. One that is `alone` overlaps with no other. */
static int add(struct files *engine, struct job *job, bool alone)
{
    const struct goal goal = {alone ? ALL_REPORTED : ROOM_FOR_JOB, job->input.folder, -1};

    pool_lock(engine->pool);
    if (engine->cancelled || !has_reached(engine, goal)) {
        if (work_until(engine, goal) != 0) {
            free(job);
            return ECANCELED;
        }
        pool_lock(engine->pool);
    }
    *(engine->first ? &engine->last->next_report : &engine->first) = job;
    engine->last = job;
    engine->memory += job->memory;
    dispatcher_add(&engine->dispatcher, job);
    pool_recruit(engine->pool);
    if (job->is_pipe) {
        read_pipe(engine, job);
    }
    return work_until(engine, (struct goal){.kind = goal.kind});
}

/* Notes the kind and the size of a job's file, whose `status` is NULL if it cannot be examined. */
static int add_examined(struct files *engine, struct job *job, const struct stat *status)
{
    if (!job) {
        return ENOMEM;
    }
    job->sized = !status || S_ISREG(status->st_mode);
    job->expected = status && job->sized ? (uint64_t)status->st_size : 0;
    job->is_pipe = !job->sized && !S_ISBLK(status->st_mode) && !S_ISDIR(status->st_mode);
    return add(engine, job, job->is_pipe || !job->input.path);
}

/* The stat() comes first, because opening a pipe to find out would already disturb its writer. */
int files_add_path(struct files *engine, const struct files_job *given, int base)
{
    const struct input input = {.path = given->name, .base = base, .descriptor = -1};
    struct stat status;

    return add_examined(engine, new_job(given, input),
                        path_stat(base, given->name, &status, 0) == 0 ? &status : NULL);
}

int files_add_open(struct files *engine, const struct files_job *given, int descriptor)
{
    struct job *job = new_job(given, (struct input){.descriptor = descriptor});
    struct stat status;

    return add_examined(engine, job, fstat(descriptor, &status) == 0 ? &status : NULL);
}

int files_add_found(struct files *engine, const struct files_job *given,
                    const struct files_entry *entry)
{
    const struct input input = {.folder = entry->folder, .path = entry->name, .descriptor = -1};
    struct job *job = new_job(given, input);

    return job ? add(engine, job, false) : ENOMEM;
}

int files_add_note(struct files *engine, const struct files_job *given, int error)
{
    struct job *job = new_job(given, (struct input){.descriptor = -1});

    if (job) {
        job->has_file = false;
        job->main.error = error;
    }
    return job ? add(engine, job, false) : ENOMEM;
}
