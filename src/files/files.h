/*
 * The file engine hashes many files at once, and reports them in the order in which they came.
 *
 *     names  ->  open  ->  ranges  ->  prefetch  ->  hash in lanes  ->  join  ->  report in order
 *
 * An engine prints nothing, never exits and has no globals, so several may run at once.
 * docs/file-engine.md shows how it works.
 *
 *   - An engine or a walk belongs to one thread, its owner. `report` and `pulse` run only in the
 *     owner's calls to the engine, with no lock held, and may call only files_progress().
 *   - The owner is also one of the threads that hash. The others start when there is work for them,
 *     with every signal blocked. If they cannot start, the run is only slower.
 *   - An error is a positive errno, or one of the negative FILES_* values below.
 *   - Every descriptor is closed on exec. A child of fork() may make engines of its own, but must
 *     not touch one that it inherits.
 */
#ifndef AESHASH_FILES_FILES_H
#define AESHASH_FILES_FILES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "aeshash.h"
#include "files/walk.h"

/* The engine gives no other negative value, so a caller may number its own from -100 down. */
enum {
    FILES_CHANGED = -1, /* it changed while it was read, as far as its size and times show */
    FILES_LOOP = -2,    /* a link leads back to a folder that holds it */

    /*
     * No faults: a walk should have left this file out, but only opening it showed that. Whoever
     * adds a walk's files must expect these in their reports.
     */
    FILES_IS_SPECIAL = -3,   /* a device, pipe or socket is mounted over it */
    FILES_IS_ELSEWHERE = -4, /* it is on another file system, under `one_file_system` */
};

enum { FILES_MAX_THREADS = 1024 };

/* The engine copies the name and the note. */
struct files_job {
    const char *name;
    const aeshash_algorithm *algorithm;

    /*
     * NULL, or a context of that algorithm whose message, key and parameters the file starts with.
     * It must not change until the job is reported, or the engine is freed.
     */
    const aeshash_context *prefix;

    /* Whatever the caller wants to have back in the report. */
    const void *note;
    size_t note_size;

    /*
     * For an algorithm of parts. If this is 0, the size is the prefix's, except that S3's default
     * becomes files_default_part_size() of the file. A key or a message in the prefix has already
     * fixed the size, so that is kept, and asking for another gives the file the error EINVAL.
     */
    uint64_t part_size;
};

enum { FILES_MOST_PARTS = 10000 }; /* S3's limit */

/* 8 MiB, doubled until the file has at most FILES_MOST_PARTS parts, as the AWS CLI does. */
uint64_t files_default_part_size(uint64_t file_size);

/* A report lasts until the callback returns. */
struct files_report {
    const char *name;
    const aeshash_algorithm *algorithm;
    const void *note; /* aligned for any type */
    int error;
    const uint8_t *digest; /* NULL after an error, or if there was nothing to hash */
    uint64_t size;         /* the file's bytes that went into the digest */
    uint64_t part_size;    /* the one that was used, or 0 for an algorithm without parts */
};

struct files_settings {
    int threads;     /* the most to use, with the owner; 0 for files_default_threads() */
    bool sequential; /* one file at a time, front to back, on the owner's thread */

    /* Is called once for each job, in the order in which they were added. */
    void (*report)(void *user, const struct files_report *report);

    /*
     * May be NULL. Is called about 20 times a second while the owner works or waits in the engine,
     * and before it waits for a pipe or a terminal. That is the time to flush output, or to look
     * for a signal. It returns false to give up. Only a system call that hangs can delay it.
     */
    bool (*pulse)(void *user);
    void *user;

    /*
     * May be NULL. A counter that all of a library's engines share, and advance as they work. With
     * no descriptor free, an engine then waits for the others, rather than give EMFILE.
     */
    atomic_uint *activity;
};

/* How many threads are worth running: the usable CPUs, within the process's CPU quota. */
int files_default_threads(void);

struct files;

/* Returns NULL if there is no memory. */
struct files *files_new(const struct files_settings *settings);

/*
 * Abandons the jobs that have not been reported, waits for the other threads to finish the piece
 * that they are on, and frees everything. NULL is ignored.
 */
void files_free(struct files *engine);

/*
 * The calls that return an int may hash and report earlier jobs, which bounds the engine's memory.
 * A file's own error goes to its report. They return 0, or:
 *
 *   - ENOMEM, if the job could not be added. The earlier ones are unharmed.
 *   - ECANCELED, once `pulse` has given up. No report follows, and only files_free() is of use.
 */

/*
 * Adds the file whose path is the job's name. That may have any length, and is relative to `base`,
 * a folder's descriptor or AT_FDCWD, which must stay open until the report. A pipe or a character
 * device is opened after every job before it is reported, and is itself reported before the return.
 */
int files_add_path(struct files *engine, const struct files_job *given, int base);

/* Adds the FILES_FILE that a walk has just given. The job's name is only for the report. */
int files_add_found(struct files *engine, const struct files_job *given,
                    const struct files_entry *entry);

/*
 * Adds the rest of an open file, such as standard input, and leaves it open at its end. It is read
 * alone, as a pipe is. The job's name is only for the report.
 */
int files_add_open(struct files *engine, const struct files_job *given, int descriptor);

/* Adds a job that hashes nothing, and is reported in order with this error, which may be 0. */
int files_add_note(struct files *engine, const struct files_job *given, int error);

/* Returns when every job has been reported. Call it before an open() that may block. */
int files_drain(struct files *engine);

/* Likewise, but returns sooner if a read of this descriptor would not block. */
int files_drain_until_readable(struct files *engine, int descriptor);

struct files_progress {
    uint64_t files, bytes; /* done so far, reported or not */

    /*
     * The sizes of the files added so far, except for `unsized` unfinished ones: pipes, and a
     * walk's files until they are opened. With none of those, and no more to add, it is final.
     */
    uint64_t total_bytes, unsized;
};

/* Any thread may call this, until files_free(). */
struct files_progress files_progress(struct files *engine);

#endif
