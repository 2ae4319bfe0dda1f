/* What an audit has found: pairs the moves, and prints each difference and the totals. */
#ifndef AESHASH_SUM_DIFFERENCES_H
#define AESHASH_SUM_DIFFERENCES_H

#include "sum/catalog.h"

/* The state of a name's items. */
enum finding {
    FOUND_MISSING, /* every listed name is that until a walk finds it */
    FOUND_NEW,
    FOUND_MOVED,
    FOUND_CHANGED,
    FOUND_UNREADABLE,
    FOUND_SAME,
    FOUND_NOTHING, /* the name counts on neither side, or has been counted */
};

/* Gives the finding to all items of the name. */
void mark(struct item *item, enum finding finding);

/* Returns whether there are none. Requires: the catalog is closed. */
bool print_differences(struct catalog *catalog, enum verbosity verbosity);

#endif
