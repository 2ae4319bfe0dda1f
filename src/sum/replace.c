#include "sum/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "files/access.h"
#include "sum/place.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { TEMPORARY_DIGITS = 6, MOST_ATTEMPTS = 100 };

/* The caller frees the path. */
static char *path_beside(const char *path, const char *name)
{
    struct string beside = {0};

    append_bytes(&beside, path, (size_t)(last_component(path) - path));
    append(&beside, name);
    return beside.bytes;
}

/* ---- The old file ---- */

void target_find(struct target *target, const char *name)
{
    *target = (struct target){.name = name, .descriptor = -1};
    if (descriptor_behind(name) >= 0) {
        die(name, "a descriptor cannot be replaced by a list; redirect standard output to it");
    }
    target->exists = lstat(name, &target->status) == 0;
    if (target->exists ? stat(name, &target->status) != 0 : errno != ENOENT || !*name) {
        die(name, "%s", strerror(errno));
    }
    if (target->exists && !S_ISREG(target->status.st_mode)) {
        die(name, "only a regular file can be replaced by a list");
    }
    target->path = target->exists ? realpath(name, NULL) : strdup(name);
    if (!target->path) {
        die(name, "%s", strerror(errno));
    }

    char *folder = path_beside(target->path, ".");
    if (access(folder, W_OK | X_OK) != 0) {
        die(name, "cannot create a file in its folder: %s", strerror(errno));
    }
    free(folder);
}

bool target_may_be(const struct target *target, const struct stat *status)
{
    const struct stat *known = &target->status;

    return target->exists && status->st_dev == known->st_dev && status->st_ino == known->st_ino &&
           status->st_size == known->st_size && status->st_mtim.tv_sec == known->st_mtim.tv_sec &&
           status->st_mtim.tv_nsec == known->st_mtim.tv_nsec;
}

/* Whether another program has written, replaced or created the file since it was examined. */
static bool is_stale(const struct target *target)
{
    struct stat now;

    if (stat(target->path, &now) != 0) {
        return target->exists;
    }
    return !target_may_be(target, &now) ||
           (now.st_nlink > 0 && fstat(target->descriptor, &now) == 0 && now.st_nlink == 0);
}

static void wait_for_lock(const struct target *target)
{
    static bool has_waited;
    int result = flock(target->descriptor, LOCK_EX | LOCK_NB);

    if (result != 0 && errno == EWOULDBLOCK) {
        if (!has_waited) {
            complain(target->name, "waiting for another program, which holds its lock");
        }
        has_waited = true;
        result = flock(target->descriptor, LOCK_EX);
    }
    if (result != 0) {
        complain(target->name, "WARNING: cannot lock it, so run one update at a time: %s",
                 strerror(errno));
    }
}

/*
 * The run that held the lock has usually replaced the file, and then the new one must be locked.
 * The path is examined before it is opened and after it is locked, so the file that is locked is
 * the one that it names. The old descriptor is closed late, lest exFAT renumber the file meanwhile.
 */
void target_lock(struct target *target)
{
    while (target->exists) {
        /* NFS locks only a file that is open for writing. */
        const int descriptor = open(target->path, O_RDWR | O_NOCTTY | O_CLOEXEC);

        if (descriptor < 0) {
            die(target->name, "%s", strerror(errno));
        }
        if (target->descriptor >= 0) {
            close(target->descriptor);
        }
        target->descriptor = descriptor;
        wait_for_lock(target);
        if (!is_stale(target)) {
            return;
        }
        if (stat(target->path, &target->status) != 0) {
            die(target->name, "%s", strerror(errno));
        }
    }
}

/* ---- The new file ---- */

/* Returns -1 where the system or the file system has no such files. */
static int create_unnamed(const struct target *target, mode_t mode)
{
#ifdef O_TMPFILE
    char *folder = path_beside(target->path, ".");
    const int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);

    free(folder);
    return descriptor;
#else
    (void)target;
    (void)mode;
    return -1;
#endif
}

/* NFS and FUSE give a name to a file that is unlinked while open, and a walk would list that. */
FILE *target_scratch(const struct target *target)
{
    const int descriptor = create_unnamed(target, 0600);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w+") : tmpfile();

    if (!file || fcntl(fileno(file), F_SETFD, FD_CLOEXEC) != 0) {
        die(target->name, "cannot create a temporary file: %s", strerror(errno));
    }
    return file;
}

bool is_temporary_name(const char *name)
{
    const size_t prefix = strlen(TEMPORARY_PREFIX);

    return strncmp(name, TEMPORARY_PREFIX, prefix) == 0 &&
           strspn(name + prefix, "0123456789abcdef") == TEMPORARY_DIGITS &&
           name[prefix + TEMPORARY_DIGITS] == '\0';
}

/* mkstemp() would not do: its mode of 0600 defeats the umask and the folder's default ACL. */
static char *temporary_path(const struct target *target)
{
    struct timespec now;
    char name[sizeof TEMPORARY_PREFIX + TEMPORARY_DIGITS];

    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(name, sizeof name, TEMPORARY_PREFIX "%06x",
             ((unsigned)now.tv_nsec + (unsigned)getpid()) & 0xffffff);
    return path_beside(target->path, name);
}

int copy_whole(FILE *from, FILE *to)
{
    static char piece[64 * 1024];

    if (fseek(from, 0, SEEK_SET) != 0) {
        return errno;
    }
    for (size_t size; (size = fread(piece, 1, sizeof piece, from)) > 0;) {
        if (fwrite(piece, 1, size, to) != size) {
            return errno;
        }
    }
    return ferror(from) ? errno : 0;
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

/* This function and those below it return an error, or 0. */
static int fill(const struct target *target, FILE *file, FILE *text)
{
    int error = target->exists ? copy_access(target->descriptor, fileno(file)) : 0;

    error = error ? error : copy_whole(text, file);
    if (!error && fflush(file) != 0) {
        error = errno;
    }
    return error ? error : flush_to_disk(fileno(file));
}

/* A file that is named only when complete cannot be left behind by a SIGKILL as it is written. */
static int write_temporary(const struct target *target, FILE *text, const char *path, bool unnamed)
{
    const mode_t mode = target->exists ? 0600 : 0666;
    const int descriptor = unnamed ? create_unnamed(target, mode)
                                   : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    char link[sizeof "/proc/self/fd/-2147483648"];

    if (descriptor < 0) {
        return unnamed ? ENOTSUP : errno;
    }

    FILE *file = or_die(fdopen(descriptor, "w"));
    int error = fill(target, file, text);
    bool is_named = !unnamed;
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (unnamed && !error) {
        is_named = linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
        error = is_named ? 0 : ENOTSUP;
    }
    if (fclose(file) != 0 && !error) {
        error = errno;
    }
    if (error && is_named) {
        unlink(path);
    }
    return error;
}

static int put_in_place(const struct target *target, FILE *text)
{
    int error = EEXIST;

    for (int attempt = 0; error == EEXIST && attempt < MOST_ATTEMPTS; attempt++) {
        char *path = temporary_path(target);

        error = write_temporary(target, text, path, true);
        error = error == ENOTSUP ? write_temporary(target, text, path, false) : error;
        if (!error && rename(path, target->path) != 0) {
            error = errno;
            unlink(path);
        }
        free(path);
    }
    return error;
}

/* Some file systems cannot flush a folder, and say EINVAL. */
static int flush_folder(const struct target *target)
{
    char *path = path_beside(target->path, ".");
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const int error = folder < 0 ? errno : flush_to_disk(folder);

    if (folder >= 0) {
        close(folder);
    }
    free(path);
    return error == EINVAL ? 0 : error;
}

bool target_replace(const struct target *target, FILE *text)
{
    sigset_t all, before;

    if (is_stale(target)) {
        complain(target->name, "not written: another program wrote it meanwhile");
        return false;
    }

    /* Signals wait meanwhile, so that they leave no temporary file behind. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int error = put_in_place(target, text);
    sigprocmask(SIG_SETMASK, &before, NULL);

    if (error) {
        complain(target->name, "not written: %s", strerror(error));
    } else if ((error = flush_folder(target)) != 0) {
        complain(target->name, "written, but a crash may undo that: %s", strerror(error));
    }
    return !error;
}
