/* Walks a folder, and gives its files in an order that does not vary. files.h has the errors. */
#ifndef AESHASH_FILES_WALK_H
#define AESHASH_FILES_WALK_H

#include <stdbool.h>
#include <sys/types.h>

struct files_walk_rules {
    bool follow_links;
    bool one_file_system;
};

enum files_kind {
    FILES_FILE,       /* or something that cannot be examined, whose report will say why */
    FILES_FOLDER,     /* what it holds comes next, unless files_walk_skip() is called */
    FILES_LINK,       /* under `follow_links`, only a link that leads to nothing */
    FILES_SPECIAL,    /* a device, pipe or socket */
    FILES_MOUNT,      /* a folder that `one_file_system` keeps the walk out of */
    FILES_BAD_FOLDER, /* some or all of what it holds will not come; `error` says why */
};

/* An entry lasts until the walk's next step. */
struct files_entry {
    enum files_kind kind;
    int error;
    const char *path;            /* of any length; it starts with the walk's own path */
    const char *name;            /* the last component, within `path` */
    struct files_folder *folder; /* for the engine */
};

struct files_walk;

/*
 * Prepares to walk the folder at `path`, which may be a link, and is relative to the descriptor
 * `base` or to AT_FDCWD. The path "" means `base` itself, and gives paths with no "./" in front.
 * `base` must stay open during the walk. Returns NULL if there is no memory.
 */
struct files_walk *files_walk_new(int base, const char *path, const struct files_walk_rules *rules);

/*
 * Gives the next entry, or NULL at the end. Files come in byte order of their whole paths, and
 * nothing has been opened by the time that it is given. The top folder is given only if it is bad.
 * Any other is first a FILES_FOLDER, and may come again as a FILES_MOUNT or a FILES_BAD_FOLDER.
 *
 * The walk takes two descriptors and little stack at any depth. Without `follow_links` it passes
 * through no link, even one that takes a folder's place meanwhile.
 */
const struct files_entry *files_walk_next(struct files_walk *walk);

/* Stays out of the entry that was just given, if that is a FILES_FOLDER. */
void files_walk_skip(struct files_walk *walk);

/* The jobs that came from it may still be under way. NULL is ignored. */
void files_walk_free(struct files_walk *walk);

#endif
