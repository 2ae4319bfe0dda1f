#include "sum/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#include "files/access.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

#define OLD_PREFIX TEMPORARY_PREFIX "old-"
#define NEW_PREFIX TEMPORARY_PREFIX "new-"

enum { RANDOM_DIGITS = 6, LONGEST_NAME = 255, BUFFER_SIZE = 128 * KIB };

bool is_temporary_name(const char *name)
{
    const size_t prefix = strlen(TEMPORARY_PREFIX);

    return strncmp(name, TEMPORARY_PREFIX, prefix) == 0 &&
           (strncmp(name, OLD_PREFIX, strlen(OLD_PREFIX)) == 0 ||
            strncmp(name, NEW_PREFIX, strlen(NEW_PREFIX)) == 0 ||
            (strspn(name + prefix, "0123456789abcdef") == RANDOM_DIGITS &&
             name[prefix + RANDOM_DIGITS] == '\0'));
}

/* The list's name behind a prefix, or a hash of the name if that would be too long. */
static char *prefixed_path(const char *path, const char *prefix)
{
    char name[LONGEST_NAME + 1];

    if (snprintf(name, sizeof name, "%s%s", prefix, last_component(path)) > LONGEST_NAME) {
        snprintf(name, sizeof name, "%s%08x", prefix, (unsigned)hash_name(last_component(path), 0));
    }
    return path_beside(path, name);
}

static bool exists(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0;
}

/* The list's own name is tried twice, since a run may end between the first two tries. */
int open_stored_list(const char *name)
{
    const int flags = O_RDONLY | O_NOCTTY | O_CLOEXEC;
    int descriptor = open(name, flags);
    char *path = descriptor < 0 && errno == ENOENT ? real_path(name) : NULL;

    if (path) {
        char *aside = prefixed_path(path, OLD_PREFIX);

        if ((descriptor = open(aside, flags)) >= 0) {
            complain(aside, "reading this list, which a run has set aside");
        }
        free(aside);
        free(path);
    }
    return descriptor < 0 && path ? open(name, flags) : descriptor;
}

/* Whether no other program has written or replaced the file since it was examined. */
static bool is_unchanged(const struct target *target, const char *path)
{
    const struct stat *known = &target->status;
    struct stat now;

    return stat(path, &now) == 0 && now.st_dev == known->st_dev && now.st_ino == known->st_ino &&
           now.st_size == known->st_size && now.st_mtim.tv_sec == known->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == known->st_mtim.tv_nsec &&
           (now.st_nlink == 0 || fstat(target->descriptor, &now) != 0 || now.st_nlink > 0);
}

/* Examines the list, and returns the path that it has now, or NULL if there is no list. */
static const char *locate(struct target *target)
{
    const char *const paths[] = {target->path, target->aside, target->path, NULL};
    const char *const *path = paths;

    for (; *path && stat(*path, &target->status) != 0; path++) {
        if (errno != ENOENT) {
            die(target->name, "%s", strerror(errno));
        }
    }
    if (*path && !S_ISREG(target->status.st_mode)) {
        die(target->name, "only a regular file can be replaced by a list");
    }
    return *path;
}

static void lock(struct target *target, bool *has_waited)
{
    target->is_locked = flock(target->descriptor, LOCK_EX | LOCK_NB) == 0;
    if (!target->is_locked && errno == EWOULDBLOCK) {
        if (!*has_waited) {
            complain(target->name, "waiting for another program, which holds its lock");
        }
        *has_waited = true;
        target->is_locked = flock(target->descriptor, LOCK_EX) == 0;
    }
    if (!target->is_locked) {
        complain(target->name, "WARNING: cannot lock it, so run one update at a time: %s",
                 strerror(errno));
    }
}

/*
 * The run that held the lock has usually replaced the file, and then the new one must be locked.
 * The path is examined before it is opened and after it is locked, so the file that is locked is
 * the one that it names. The old descriptor is closed late, lest exFAT renumber the file meanwhile.
 */
static const char *locate_and_lock(struct target *target)
{
    for (bool has_waited = false;;) {
        const char *path = locate(target);

        /* NFS locks only a file that is open for writing. */
        const int descriptor = path ? open(path, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
        if (path && descriptor < 0 && errno != ENOENT) {
            die(target->name, "%s", strerror(errno));
        }
        if (target->descriptor >= 0) {
            close(target->descriptor);
        }
        target->descriptor = descriptor;
        target->is_locked = false;
        if (descriptor >= 0) {
            lock(target, &has_waited);
        }
        if (!path || (descriptor >= 0 && is_unchanged(target, path) &&
                      (path == target->path || !exists(target->path)))) {
            return path;
        }
    }
}

/*
 * Whether the file at the list's path can be the one for which a run set the list aside. That has
 * lines, and has lost its temporary name. Without a lock, the temporary name is not known.
 */
static bool is_superseded(const struct target *target)
{
    return target->is_locked && target->status.st_size > 0 && !exists(target->fresh);
}

static void repair(const struct target *target, const char *path, bool may_repair)
{
    if (path == target->path && exists(target->aside) && !is_superseded(target)) {
        die(target->name, "an earlier list is set aside as %s; remove the one that is not wanted",
            quoted(&(struct string){0}, target->aside));
    }
    if (may_repair && path == target->path) {
        unlink(target->aside);
    } else if (may_repair && path && rename_to_new(path, target->path) != 0) {
        die(path, "this list is set aside, and cannot be put back: %s", strerror(errno));
    }
}

void target_open(struct target *target, const char *name, bool may_repair)
{
    *target = (struct target){.name = name, .descriptor = -1};
    if (descriptor_behind(name) >= 0) {
        die(name, "a descriptor cannot be replaced by a list; redirect standard output to it");
    }
    target->path = real_path(name);
    target->folder = target->path ? path_beside(target->path, ".") : NULL;
    if (!target->folder || access(target->folder, W_OK | X_OK) != 0) {
        die(name, "cannot create a file in its folder: %s", strerror(errno));
    }
    target->aside = prefixed_path(target->path, OLD_PREFIX);
    target->fresh = prefixed_path(target->path, NEW_PREFIX);

    const char *path = locate_and_lock(target);
    if (!path && exists(name) && !exists(target->path)) {
        die(name, "%s", strerror(ENOENT));
    }
    repair(target, path, may_repair);
}

void target_require(const struct target *target, int error)
{
    if (error) {
        die(target->name, "not written: %s", error_text(error));
    }
}

/* NFS and FUSE give a name to a file that is unlinked while open, and a walk would list that. */
FILE *target_scratch(const struct target *target)
{
    int descriptor = -1;
#ifdef O_TMPFILE
    descriptor = open(target->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
#endif
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w+") : tmpfile();

    if (!file || fcntl(fileno(file), F_SETFD, FD_CLOEXEC) != 0) {
        die(target->name, "cannot create a temporary file: %s", strerror(errno));
    }
    return file;
}

/* On macOS, fsync() leaves the data in the drive's cache. Not every file system can do better. */
static int flush_to_disk(int descriptor)
{
#ifdef F_FULLFSYNC
    if (fcntl(descriptor, F_FULLFSYNC) == 0) {
        return 0;
    }
#endif
    return fsync(descriptor) == 0 ? 0 : errno;
}

static int fill(const struct target *target, FILE *file, FILE *text)
{
    char *piece = or_die(malloc(BUFFER_SIZE));
    int error = target->descriptor >= 0 ? copy_access(target->descriptor, fileno(file)) : 0;

    error = error || fseek(text, 0, SEEK_SET) == 0 ? error : errno;
    for (size_t size; !error && (size = fread(piece, 1, BUFFER_SIZE, text)) > 0;) {
        error = fwrite(piece, 1, size, file) == size ? 0 : errno;
    }
    error = error || (!ferror(text) && fflush(file) == 0) ? error : errno;
    free(piece);
    return error ? error : flush_to_disk(fileno(file));
}

/* mkstemp() would not do: its mode of 0600 defeats the umask and the folder's default ACL. */
static FILE *create_fresh(struct target *target, FILE *text)
{
    char name[sizeof TEMPORARY_PREFIX + RANDOM_DIGITS];

    /* Only the holder of the lock may use the name that goes with the list's. */
    if (target->is_locked) {
        unlink(target->fresh);
    } else {
        snprintf(name, sizeof name, TEMPORARY_PREFIX "%06x",
                 ((unsigned)(uint64_t)(system_seconds() * 1e9) + (unsigned)getpid()) & 0xffffff);
        free(target->fresh);
        target->fresh = path_beside(target->path, name);
    }

    const mode_t mode = target->descriptor >= 0 ? 0600 : 0666;
    const int descriptor = open(target->fresh, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    FILE *file = descriptor < 0 ? NULL : or_die(fdopen(descriptor, "w"));
    const int error = file ? fill(target, file, text) : errno;
    if (error && file) {
        unlink(target->fresh);
    }
    target_require(target, error);
    return file;
}

/* Returns an error, or 0. After an error, both lists still exist. */
static int put_in_place(const struct target *target)
{
    const bool has_old = target->descriptor >= 0;

    if (has_old && rename_atomically(target->fresh, target->path, true) == 0) {
        unlink(target->fresh);
        return 0;
    }
    if (has_old && rename_to_new(target->path, target->aside) != 0) {
        return errno;
    }

    const int error = rename_to_new(target->fresh, target->path) == 0 ? 0 : errno;
    if (has_old && !error) {
        unlink(target->aside);
    } else if (has_old && rename_to_new(target->aside, target->path) != 0) {
        complain(target->aside, "the old list is here, until the next run puts it back");
    }
    return error;
}

void target_replace(struct target *target, FILE *text)
{
    sigset_t all, before;

    if (target->descriptor >= 0 ? !is_unchanged(target, target->path)
                                : exists(target->path) || exists(target->aside)) {
        die(target->name, "not written: another program wrote it meanwhile");
    }

    /* Signals wait meanwhile, so that they leave no temporary file behind. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    /* The new list is locked too, so that the next run waits until the old one is removed. */
    FILE *fresh = create_fresh(target, text);
    flock(fileno(fresh), LOCK_EX | LOCK_NB);

    int error = put_in_place(target);
    if (error) {
        die(target->name, "not written: %s; the new list is %s", strerror(error),
            quoted(&(struct string){0}, target->fresh));
    }

    const int folder = fclose(fresh) == 0 ? open(target->folder, O_RDONLY | O_CLOEXEC) : -1;
    error = folder < 0 ? errno : flush_to_disk(folder);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (error && error != EINVAL) { /* Some file systems cannot flush a folder. */
        die(target->name, "written, but a crash may undo that: %s", strerror(error));
    }
}
