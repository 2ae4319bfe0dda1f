/* The names to work on: from the command line, from --files0-from, or else standard input. */
#ifndef AESHASH_SUM_OPERANDS_H
#define AESHASH_SUM_OPERANDS_H

#include "sum/job.h"
#include "sum/options.h"

/* Trouble with the names themselves becomes a job with an error, for `report`. */
void for_each_operand(const struct options *options, void (*visit)(const char *name),
                      job_report *report);

#endif
