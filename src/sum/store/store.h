/* Replacing a file. */
#ifndef AESHASH_SUM_STORE_H
#define AESHASH_SUM_STORE_H

#include "sum/base/base.h"

/*
 * ---- target.c: the file that a new list replaces, durably and with its owner, mode and ACL. Runs
 * that replace one file take turns, under a lock on it.
 *
 * rename() never goes over the old list: where the server refuses that, as it does while anyone has
 * the list open, Linux's SMB client deletes the list. So the two files are exchanged. Where that
 * cannot be done, the old list is set aside until the new one has its name, and is the list
 * meanwhile.
 */

#define TEMPORARY_PREFIX "." PROGRAM "-"

struct target {
    const char *name;
    char *path, *folder; /* the real ones, past any links, which stay */
    char *aside, *fresh; /* the paths of the old and the new list while they change places */
    int descriptor;      /* of the old list, or -1 if there is none */
    bool is_locked;
    struct stat status; /* of the old list */
};

/*
 * Waits for the lock, and with `may_repair` clears up after a run that was killed. Exits with a
 * message if the file could not be replaced.
 */
void target_open(struct target *target, const char *name, bool may_repair);

/* Exits with a message, if this is an error, because the list cannot be written. */
void target_require(const struct target *target, int error);

/* A file with no name, for text on its way to the target. Exits with a message if there is none. */
FILE *target_scratch(const struct target *target);

/* Puts the text in place, or exits with a message. Requires: no other thread runs. */
void target_replace(struct target *target, FILE *text);

/* Opens a list for reading, even one that is set aside. Fails as open() does. */
int open_stored_list(const char *name);

/* Whether the last component of a path is what a list is called while it is being replaced. */
bool is_temporary_name(const char *name);

/* ---- rename.c: two ways to rename that can delete no file. Both fail as rename() does ---- */

/* Exchanges two files, or renames one unless the new name is taken. Many file systems cannot. */
int rename_atomically(const char *from, const char *to, bool exchange);

/* Does the second of those anywhere. */
int rename_to_new(const char *from, const char *to);

#endif
