/*
 * nftw() cannot sort, and fts follows a link that takes a folder's place. So this walk opens each
 * folder relative to its parent, keeps only the innermost open, and returns by "..".
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "files/array.h"
#include "files/folder.h"
#include "files/path.h"

/* A folder's name ends in a slash here, which makes names sort as whole paths do. */
struct name {
    unsigned char kind;
    bool may_be_link;
    char text[];
};

/* A folder that the walk is in. */
struct level {
    struct files_identity identity;
    size_t path_length; /* The length counts the slash that its entries' names follow. */
    struct name **names;
    size_t count, next;
    bool behind_link; /* The walk may have followed a link on its way here. */
};

struct files_walk {
    int base;
    struct files_walk_rules rules;
    struct files_entry entry;
    bool must_enter;  /* The folder at `path` comes next. */
    bool behind_link; /* as in a level, of that folder */

    char *path;
    size_t path_room, top_length;
    struct level *levels;
    size_t depth, level_room;

    /* NULL, or the folder that was at this depth. The walk may have left it since. */
    struct files_folder *folder;
    size_t folder_depth;
};

/* ---- The names in one folder ---- */

static enum files_kind kind_of(const struct files_walk *walk, const struct dirent *entry)
{
    const bool follow = walk->rules.follow_links;
    int type = entry->d_type;
    struct stat status;

    if (type == DT_UNKNOWN || (type == DT_LNK && follow)) {
        const int flags = follow ? 0 : AT_SYMLINK_NOFOLLOW;
        const int folder = walk->folder->descriptor;

        /* A link that leads to nothing stays a link. Opening reports any other error. */
        const bool examined = fstatat(folder, entry->d_name, &status, flags) == 0 ||
                              (follow && (errno == ENOENT || errno == ENOTDIR) &&
                               fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0);
        type = examined ? IFTODT(status.st_mode) : DT_REG;
    }
    return type == DT_REG   ? FILES_FILE
           : type == DT_DIR ? FILES_FOLDER
           : type == DT_LNK ? FILES_LINK
                            : FILES_SPECIAL;
}

/* Adds an entry to a level, and makes room for it in the path, so that giving it cannot fail. */
static bool add_name(struct files_walk *walk, struct level *level, size_t *room,
                     const struct dirent *entry)
{
    const size_t size = strlen(entry->d_name) + sizeof "/";
    char *path = with_room(walk->path, &walk->path_room, level->path_length + size, 1);
    struct name **names = with_room(level->names, room, level->count + 1, sizeof(struct name *));
    struct name *name = path && names ? malloc(sizeof *name + size) : NULL;

    walk->path = path ? path : walk->path;
    level->names = names ? names : level->names;
    if (name) {
        name->kind = (unsigned char)kind_of(walk, entry);
        name->may_be_link = entry->d_type != DT_DIR;
        stpcpy(stpcpy(name->text, entry->d_name), name->kind == FILES_FOLDER ? "/" : "");
        names[level->count++] = name;
    }
    return name != NULL;
}

static int compare_names(const void *first, const void *second)
{
    return strcmp((*(struct name *const *)first)->text, (*(struct name *const *)second)->text);
}

/* Keeps the names that came before any error. Functions here that return an int give that, or 0. */
static int read_names(struct files_walk *walk, struct level *level)
{
    const int descriptor = fcntl(walk->folder->descriptor, F_DUPFD_CLOEXEC, 0);
    DIR *stream = descriptor < 0 ? NULL : fdopendir(descriptor);
    int error = stream ? 0 : errno;
    size_t room = 0;

    for (const struct dirent *entry; stream && !error;) {
        errno = 0;
        entry = readdir(stream);
        if (!entry) {
            error = errno;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !add_name(walk, level, &room, entry)) {
            error = ENOMEM;
        }
    }
    if (stream) {
        closedir(stream);
    } else if (descriptor >= 0) {
        close(descriptor);
    }
    if (level->names) {
        qsort(level->names, level->count, sizeof(struct name *), compare_names);
    }
    return error;
}

/* ---- Moving between folders ---- */

static int open_folder(const struct files_walk *walk, int parent, const char *name, int flags,
                       struct files_folder **opened)
{
    struct files_folder *folder = malloc(sizeof *folder);
    struct stat status;

    if (!folder) {
        return ENOMEM;
    }
    *folder = (struct files_folder){.descriptor = path_open(parent, name, O_DIRECTORY | flags),
                                    .rules = walk->rules};
    atomic_init(&folder->holders, 1);
    if (folder->descriptor < 0 || fstat(folder->descriptor, &status) != 0) {
        const int error = errno;

        if (folder->descriptor >= 0) {
            close(folder->descriptor);
        }
        free(folder);
        return error ? error : EIO;
    }
    folder->identity = (struct files_identity){status.st_dev, status.st_ino};
    *opened = folder;
    return 0;
}

static void hold(struct files_walk *walk, struct files_folder *folder, size_t depth)
{
    folder_release(walk->folder);
    walk->folder = folder;
    walk->folder_depth = depth;
}

/* Opens the folder of this depth, from the base or from its parent, which the walk must hold. */
static int open_level(struct files_walk *walk, size_t depth, size_t path_length,
                      struct files_folder **opened)
{
    const bool is_top = depth == 1;
    const char *name = walk->path + (is_top ? 0 : walk->levels[depth - 2].path_length);
    char *end = walk->path + (is_top ? walk->top_length : path_length - 1);
    const char after = *end;

    /* With a slash at its end, a name would be followed in spite of O_NOFOLLOW. */
    *end = '\0';
    const int error =
        open_folder(walk, is_top ? walk->base : walk->folder->descriptor, *name ? name : ".",
                    is_top || walk->rules.follow_links ? 0 : O_NOFOLLOW, opened);
    *end = after;
    return error;
}

/* Descending is the way back from a folder that was moved, or that was reached by a link. */
static int descend_from_top(struct files_walk *walk)
{
    hold(walk, NULL, 0);
    for (size_t depth = 1; depth <= walk->depth; depth++) {
        const struct level *level = &walk->levels[depth - 1];
        struct files_folder *folder;
        const int error = open_level(walk, depth, level->path_length, &folder);

        if (error) {
            hold(walk, NULL, 0);
            return error;
        }
        hold(walk, folder, depth);

        /* FAT numbers its folders afresh once nothing beneath them is open, as after a link. */
        if (!walk->rules.follow_links && !same_identity(folder->identity, level->identity)) {
            hold(walk, NULL, 0);
            return FILES_CHANGED;
        }
    }
    return 0;
}

/* Makes the walk hold the folder that it is in. */
static int return_to_level(struct files_walk *walk)
{
    struct files_folder *parent;

    if (walk->folder && walk->folder_depth == walk->depth) {
        return 0;
    }
    while (walk->folder && walk->folder_depth > walk->depth &&
           open_folder(walk, walk->folder->descriptor, "..", 0, &parent) == 0) {
        hold(walk, parent, walk->folder_depth - 1);
    }
    return walk->folder && walk->folder_depth == walk->depth &&
                   same_identity(walk->folder->identity, walk->levels[walk->depth - 1].identity)
               ? 0
               : descend_from_top(walk);
}

/* The folder is examined before it is opened, which could wake an automounter or be refused. */
static bool is_mount(const struct files_walk *walk)
{
    const int flags = walk->rules.follow_links ? 0 : AT_SYMLINK_NOFOLLOW;
    struct stat status;

    return walk->rules.one_file_system && walk->depth > 0 &&
           fstatat(walk->folder->descriptor, walk->entry.name, &status, flags) == 0 &&
           status.st_dev != walk->levels[0].identity.device;
}

static bool is_ancestor(const struct files_walk *walk, const struct files_folder *folder)
{
    for (size_t i = 0; i < walk->depth; i++) {
        if (same_identity(walk->levels[i].identity, folder->identity)) {
            return true;
        }
    }
    return false;
}

/* Enters the folder at the walk's path, and reads its names. */
static int enter(struct files_walk *walk)
{
    const size_t length = strlen(walk->path);
    const size_t path_length = length + (length > 0 && walk->path[length - 1] != '/');
    struct level *levels =
        with_room(walk->levels, &walk->level_room, walk->depth + 1, sizeof *levels);
    struct files_folder *folder;

    if (!levels) {
        return ENOMEM;
    }
    walk->levels = levels;

    const int error = open_level(walk, walk->depth + 1, path_length, &folder);
    if (error) {
        return error;
    }

    /* Only a link can make a loop, and some file systems give many folders one number. */
    if (walk->rules.follow_links && walk->behind_link && is_ancestor(walk, folder)) {
        folder_release(folder);
        return FILES_LOOP;
    }
    hold(walk, folder, ++walk->depth);
    levels[walk->depth - 1] =
        (struct level){folder->identity, path_length, NULL, 0, 0, walk->behind_link};
    return read_names(walk, &levels[walk->depth - 1]);
}

static void leave(struct files_walk *walk)
{
    struct level *level = &walk->levels[--walk->depth];

    while (level->next < level->count) {
        free(level->names[level->next++]);
    }
    free(level->names);
}

/* ---- Entries ---- */

/* Gives the walk's path as it stands. */
static const struct files_entry *give(struct files_walk *walk, enum files_kind kind, int error,
                                      size_t depth)
{
    const size_t name_at = depth > 0 ? walk->levels[depth - 1].path_length : 0;

    walk->entry = (struct files_entry){kind, error, walk->path, walk->path + name_at, walk->folder};
    walk->must_enter = kind == FILES_FOLDER;
    return &walk->entry;
}

static const struct files_entry *give_next_name(struct files_walk *walk, struct level *level)
{
    struct name *name = level->names[level->next++];
    const enum files_kind kind = name->kind;
    char *end = stpcpy(walk->path + level->path_length, name->text);

    if (level->path_length > 0) {
        walk->path[level->path_length - 1] = '/';
    }
    if (kind == FILES_FOLDER) {
        end[-1] = '\0';
    }
    walk->behind_link = level->behind_link || name->may_be_link;
    free(name);
    return give(walk, kind, 0, walk->depth);
}

const struct files_entry *files_walk_next(struct files_walk *walk)
{
    if (walk->must_enter) {
        const size_t depth = walk->depth;

        if (is_mount(walk)) {
            return give(walk, FILES_MOUNT, 0, depth);
        }

        const int error = enter(walk);
        if (error) {
            return give(walk, FILES_BAD_FOLDER, error, depth);
        }
        walk->must_enter = false;
    }
    for (; walk->depth > 0; leave(walk)) {
        struct level *level = &walk->levels[walk->depth - 1];

        if (level->next < level->count) {
            const int error = return_to_level(walk);

            if (!error) {
                return give_next_name(walk, level);
            }
            walk->path[walk->depth == 1 ? walk->top_length : level->path_length - 1] = '\0';
            leave(walk);
            return give(walk, FILES_BAD_FOLDER, error, walk->depth);
        }
    }
    return NULL;
}

void files_walk_skip(struct files_walk *walk)
{
    walk->must_enter = false;
}

struct files_walk *files_walk_new(int base, const char *path, const struct files_walk_rules *rules)
{
    struct files_walk *walk = malloc(sizeof *walk);
    char *copy = strdup(path);

    if (!walk || !copy) {
        free(walk);
        free(copy);
        return NULL;
    }
    *walk = (struct files_walk){
        .base = base,
        .rules = *rules,
        .must_enter = true,
        .path = copy,
        .path_room = strlen(path) + 1,
        .top_length = strlen(path),
    };
    return walk;
}

void files_walk_free(struct files_walk *walk)
{
    if (walk) {
        while (walk->depth > 0) {
            leave(walk);
        }
        folder_release(walk->folder);
        free(walk->levels);
        free(walk->path);
        free(walk);
    }
}
