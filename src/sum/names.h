/* Which files a run takes: the operands, and what lies beneath folders, less what is left out. */
#ifndef AESHASH_SUM_NAMES_H
#define AESHASH_SUM_NAMES_H

#include "sum/run.h"

/* Visits those of the command line or of --files0-from. With neither, it visits NULL. */
void for_each_operand(const struct options *options, void (*visit)(const char *name));

/*
 * Visits each FILES_FILE and FILES_BAD_FOLDER beneath a folder, with the name that a list gives it.
 * NULL is the base itself, whose names have no "./" in front. A bad folder also fails the run.
 */
void for_each_beneath(const struct options *options, const char *folder,
                      void (*visit)(const char *name, const struct files_entry *entry));

/* No walk takes such a file, under any name. A run may have FILES_MAX_IGNORED of them. */
void ignore_file(const struct stat *file);
void ignore_open_file(int descriptor);
bool names_ignored_file(const char *name);

/* Whether a report says only that the walk should have left its file out, which is then counted. */
bool is_left_out(const struct files_report *report);

/* Says how many links and special files the walks have left out, if any. */
void mention_left_out(void);

#endif
