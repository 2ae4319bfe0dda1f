/* One entry of the output: a file to hash, or only something to say in its turn. */
#ifndef AESHASH_SUM_JOB_H
#define AESHASH_SUM_JOB_H

#include <string.h>

#include "sum/algorithm.h"

#define STANDARD_INPUT_NAME "-"

/* Errors that errno has no number for. */
enum { ERROR_CHANGED = -1, ERROR_LONG_RECORD = -2, ERROR_SELF_CHECK = -3, ERROR_INPUT_TAKEN = -4 };

struct job;

/* Called for each job in the order of submission, by one thread at a time. */
typedef void job_report(const struct job *job);

struct job {
    struct job *next;
    job_report *report;
    const struct method *algorithm; /* NULL if there is nothing to hash */
    bool found_in_folder;           /* so it must still be a regular file, and no link */
    bool finished;
    int error;
    uint8_t digest[MAX_DIGEST_SIZE];

    /* For --check. */
    union {
        uint8_t expected[MAX_DIGEST_SIZE];
        struct {
            uintmax_t line_number;
            const char *remark;
        };
    };
    char name[];
};

/* The other fields are zero. */
struct job *job_new(const char *name, job_report *report);

/* The memory that it takes. */
size_t job_size(const struct job *job);

const char *error_text(int error);

static inline bool names_standard_input(const char *name)
{
    return strcmp(name, STANDARD_INPUT_NAME) == 0;
}

#endif
