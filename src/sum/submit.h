/* Hands the pool a file that the user has named. */
#ifndef AESHASH_SUM_SUBMIT_H
#define AESHASH_SUM_SUBMIT_H

#include <sys/types.h>

#include "sum/job.h"

/* As stat() gives it. Standard input counts as a pipe, and a missing file as a regular one. */
mode_t file_type(const char *name);

/* A pipe or terminal, and any file if `alone`, is read after all before it and before all after. */
void submit_file(struct job *job, mode_t type, bool alone);

/* A job that only reports an error, or that there was none, in its turn. */
void submit_error(const char *name, int error, job_report *report);

#endif
