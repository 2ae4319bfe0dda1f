/* A run: its file engine, the lists that it reads, and its report. */
#ifndef AESHASH_SUM_RUN_H
#define AESHASH_SUM_RUN_H

#include "sum/options.h"
#include "sum/store/store.h"

/* ---- progress.c: the status line of a long run ---- */

struct progress {
    bool is_wanted;
    bool total_is_final; /* The caller sets this once the engine's total will not grow. */
    double start, due;
    struct files_progress shown;
};

/* Shows the line if it is due, so the caller need not keep time. */
void progress_show(struct progress *progress, struct files *engine);

/* ---- run.c: the file engine, whose results come in order, on this thread ---- */

struct used_algorithm {
    const aeshash_algorithm *algorithm;
    aeshash_context *empty; /* a message with no bytes, under the options' parameters */
};

struct totals {
    uintmax_t ok, failed, unchanged, changed, missing, unlisted, moved, unverified, unreadable;
    uintmax_t added, rewritten, dropped, renamed, deferred;
    uintmax_t left_out, outside, improper, links, specials, temporaries;
};

struct run {
    const struct options *options;
    struct totals totals;
    bool failed;
    struct string line; /* of the report */
    struct base base;
    struct progress progress;
    struct files *engine; /* NULL once the run has ended */
    ARRAY(struct used_algorithm) used;
};

/* What became of a job. With neither an error nor a checksum, nothing was read. */
struct result {
    const char *name;
    int error;
    const struct checksum *checksum;
    uint64_t size;
};

/* Says where a job's result goes. It may start a larger struct, whose `size` bytes are copied. */
struct note {
    void (*done)(const struct note *note, const struct result *result);
    void *user;
    size_t size;
};

/* The run must stay where it is from now on. Exits with a message if --directory is of no use. */
void run_start(struct run *run, const struct options *options);

/*
 * Adds the entry that a walk has just given; or if that is NULL, the named file or standard input.
 * Warns of a weak algorithm at its first use.
 */
void run_add_file(struct run *run, const char *name, const struct files_entry *entry,
                  struct method method, const struct note *note);

/* Adds a job that is only reported, with this error, which may be 0. */
void run_add_note(struct run *run, const char *name, int error, const struct note *note);

/* Fails the run with this error, once every earlier job is reported. */
void run_fail_in_order(struct run *run, const char *name, int error);

/* Whether this is the checksum of a file with no bytes. */
bool is_checksum_of_nothing(struct run *run, const struct checksum *checksum);

/* Returns when every job has been reported. */
void run_drain(struct run *run);

/* Keeps output from waiting behind a read of this descriptor. It suits `struct records`. */
void run_before_read(void *run, int descriptor);

/* From now on SIGHUP, SIGINT and SIGTERM end only the hashing: no result follows them. */
void run_catch_signals(void);
bool run_is_interrupted(void);

/* Reports the rest, and ends the other threads. */
void run_end(struct run *run);

/* Names the options that choose how to hash, if no file was hashed that way. */
void run_warn_of_unused_options(const struct run *run);

/*
 * ---- report.c: what a run tells its user, as text or as JSON. A run fails only through these
 * calls or die(), so under --json every failure has a record, and the totals come last.
 */

static inline bool shows(const struct run *run, enum verbosity least)
{
    return run->options->verbosity >= least;
}

/* Prints "NAME: VERDICT" at this verbosity or above. `from` is the old name of a move, or NULL. */
void report_verdict(struct run *run, enum verbosity least, const char *name, const char *verdict,
                    const char *from);

/* The same for a verdict that fails the run. */
void report_failure(struct run *run, const char *name, const char *verdict, const char *from);

/* Each fails the run with a message, as complain() does. --status silences only the second. */
PRINTF_LIKE(3) void report_error(struct run *run, const char *name, const char *format, ...);
void report_finding(struct run *run, const char *name, const char *message);

/* Both calls end the JSON. The first requires run_end(), and the second is for die(). */
_Noreturn void run_exit(struct run *run);
void report_fatal(void *run, const char *name, const char *message);

/* ---- verify.c: hashes a file as its line says, and finds the part size if that does not ---- */

/*
 * As run_add_file(). The note gets one result: that of the part size which matched, or else of the
 * last that was tried. If the file's size rules out every part size, the file is read only if
 * `needs_checksum`.
 */
void verify_file(struct run *run, const char *name, const struct files_entry *entry,
                 const struct checksum *expected, bool needs_checksum, const struct note *note);

static inline bool result_matches(const struct checksum *expected, const struct result *result)
{
    return result->checksum && checksum_matches(expected, result->checksum);
}

/* ---- sources.c: where a run's names come from: its operands, and the lists that it reads ---- */

/* Opens a list or another file of records. "-" is standard input. */
struct records open_records(struct run *run, const char *name, char separator);

/*
 * Visits those of the command line or of --files0-from, and returns their number. With neither, it
 * visits NULL.
 */
uintmax_t for_each_operand(struct run *run, void (*visit)(void *user, const char *name),
                           void *user);

enum { MOST_REMARKS = 32 }; /* more than there are */

/* A list whose reader tells the user, in order, of whatever it holds besides entries. */
struct source {
    struct run *run;
    const char *name; /* for messages */
    struct list list;
    const char *remarks[MOST_REMARKS]; /* those that have been made, each once */
};

/* Reads the descriptor from its start, or opens the named list if that is -1. */
void source_open(struct source *source, struct run *run, const char *name, int descriptor);

/* As list_next(). */
bool source_next(struct source *source, struct line *line);

/* Counts the entry that was just given as junk. */
void source_reject(struct source *source);

/* Fails the run if the list has lines that the strictness does not let pass. */
void report_unread_lines(struct run *run, const char *name, const struct list *list,
                         enum strictness strictness);

extern const char no_entries[];

#endif
