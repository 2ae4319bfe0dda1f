/* Reads one list's entries, and tells the user, in its turn, of whatever else the list holds. */
#ifndef AESHASH_SUM_LIST_H
#define AESHASH_SUM_LIST_H

#include "sum/options.h"
#include "sum/records.h"

struct list {
    const struct options *options;
    const char *name; /* for messages */
    struct records records;
    struct line_parser parser;

    /* If the caller sets it, this gets each line as it stands, with its ending. */
    void (*copy)(const char *bytes, size_t size);

    uintmax_t lines, entries, junk;
    bool has_remark, hides_more; /* some line does */
    struct line first;           /* entry, but for its name */
};

/* A list that cannot be opened has no entries, and an error. */
void list_open(struct list *list, const struct options *options, const char *name);

/* Gives the next entry, which lasts until the next call. Returns false at the end. */
bool list_next(struct list *list, struct line *entry);

/* Counts the entry that was just given as junk. */
void list_reject(struct list *list);

/* Returns the error that ended it early, or 0. */
int list_close(struct list *list);

/* The algorithm for a file that the list lacks: that of --algorithm, or of its first entry. */
const aeshash_algorithm *list_algorithm(const struct list *list);

/* The options' style, or else the list's, but tagged wherever the algorithm would be mistaken. */
struct line_style list_style(const struct list *list, const aeshash_algorithm *algorithm);

/* Why a listed name may find no file, although the file is there. NULL if nothing suggests it. */
const char *why_missing(const char *name);

/* Two causes that callers must tell apart. The first is one of why_missing()'s. */
extern const char backslash_cause[], fsverity_cause[];

#endif
