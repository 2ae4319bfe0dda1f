/* Reads a list's lines, or the names from find -print0, in bounded memory. */
#ifndef AESHASH_SUM_RECORDS_H
#define AESHASH_SUM_RECORDS_H

#include <stdbool.h>
#include <stddef.h>

struct records {
    int descriptor;
    char separator;
    bool ended;
    bool unterminated; /* the last record had no separator */
    int error;         /* what ended it early, or 0 */
    char *buffer;
    size_t start, searched, end;
};

/* A file that cannot be opened has no records, and an error. */
void records_open(struct records *records, const char *name, char separator);

/* The next one, with a zero in place of its separator, valid until the next call. Or NULL. */
char *records_next(struct records *records, size_t *length);

/* Returns the error. */
int records_close(struct records *records);

#endif
