/* Writes a list. */
#ifndef AESHASH_SUM_WRITE_H
#define AESHASH_SUM_WRITE_H

#include "sum/options.h"

/* Returns whether every file was read. */
bool write_list(const struct options *options);

#endif
