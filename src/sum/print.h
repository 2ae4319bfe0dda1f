/* The lines that go to standard output. */
#ifndef AESHASH_SUM_PRINT_H
#define AESHASH_SUM_PRINT_H

#include "sum/job.h"

struct line_style {
    bool tagged;
    bool binary; /* a star before the name */
    bool zero;   /* ends in a zero byte, so that no name needs escaping */
};

void print_digest(const struct job *job, const struct line_style *style);

/* "NAME: VERDICT" */
void print_verdict(const char *name, const char *verdict);

#endif
