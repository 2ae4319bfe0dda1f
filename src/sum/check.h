/* Reads lists, and makes a job of each line. */
#ifndef AESHASH_SUM_CHECK_H
#define AESHASH_SUM_CHECK_H

#include "sum/options.h"

/* Returns whether every list passed. */
bool check_lists(const struct options *options);

#endif
