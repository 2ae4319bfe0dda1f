/*
 * The list that a run writes: to standard output, or in place of a file, atomically and durably.
 * A file's new text waits in one without a name, so a run that fails or is killed leaves the old
 * list, and nothing beside it.
 */
#ifndef AESHASH_SUM_OUTPUT_H
#define AESHASH_SUM_OUTPUT_H

#include "files/files.h"
#include "sum/line.h"

/* NULL or "-" is standard output. Exits with a message if the list could not be written. */
void output_open(const char *name);

void output_bytes(const char *bytes, size_t size);
void output_entry(struct line_style style, const struct files_report *report);

/* Whether another program has written the file since output_open(). */
bool output_is_stale(void);

/*
 * Replaces the file only by a complete list. Returns whether the list is complete and in place.
 * Requires: no other thread runs.
 */
bool output_close(bool complete);

#endif
