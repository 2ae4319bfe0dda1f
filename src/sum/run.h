/* The command's one file engine. Whatever is added is reported in its turn, on this thread. */
#ifndef AESHASH_SUM_RUN_H
#define AESHASH_SUM_RUN_H

#include <sys/stat.h>

#include "files/files.h"
#include "sum/options.h"

/* The command's own errors, beside errno's and the engine's. */
enum { ERROR_LONG_RECORD = -100, ERROR_INPUT_TAKEN = -101, ERROR_ABSOLUTE = -102 };

const char *error_text(int error);

static inline bool names_standard_input(const char *name)
{
    return strcmp(name, "-") == 0;
}

/* Every job's note starts with this. */
struct note {
    void (*report)(const struct files_report *report);
};

/* Exits with a message if --directory cannot be opened. */
void run_start(const struct options *options);

/* The descriptor that the names of files are relative to. */
int run_base(void);

/* Adds a file by its path, or standard input. */
void run_add_named(struct files_job job);
void run_add_found(struct files_job job, const struct files_entry *entry);
void run_add_note(struct files_job job, int error);

/* Each says what is wrong with a file, and fails the run: at once, or in its turn. */
void run_fail(const char *name, int error);
void run_add_failure(const char *name, int error);

/* These let no report or output wait behind a call that blocks. They may precede run_start(). */
void run_before_opening(const char *path);
void run_before_reading(int descriptor);

/* Reports the rest, and ends the other threads. Returns false if the run has failed. */
bool run_finish(void);

#endif
