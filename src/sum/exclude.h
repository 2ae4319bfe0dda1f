/* The patterns of --exclude, which match as those of GNU tar do. */
#ifndef AESHASH_SUM_EXCLUDE_H
#define AESHASH_SUM_EXCLUDE_H

#include <stdbool.h>

void exclude(const char *pattern);

/* Takes a pattern from each line. Exits with a message if it cannot. */
void exclude_from(const char *file);

/*
 * Whether a pattern matches any run of the path's components. If `dotted`, patterns see the path
 * with "./" in front, as tar would name it.
 */
bool is_excluded(const char *path, bool dotted);

#endif
