#include "sum/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "sum/names.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static struct {
    const char *name;
    char *path; /* past any links, which stay */
    bool existed;
    struct stat old;
    FILE *spool; /* NULL for standard output */
    int error;   /* of the first write that failed */
} list;

/* The caller frees it. */
static char *path_beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    struct text beside = {0};

    append_bytes(&beside, path, slash ? (size_t)(slash + 1 - path) : 0);
    append(&beside, name);
    return beside.bytes;
}

/* The caller frees the name, even if this returns NULL. */
static FILE *create_temporary(char **name)
{
    *name = path_beside(list.path, "." PROGRAM "-XXXXXX");
    const int descriptor = mkstemp(*name);

    return descriptor < 0 ? NULL : or_die(fdopen(descriptor, "w+"));
}

static void open_file(const char *name)
{
    char *temporary;

    list.name = name;
    list.existed = lstat(name, &list.old) == 0;
    if (list.existed ? stat(name, &list.old) != 0 : errno != ENOENT || !*name) {
        die(name, "%s", strerror(errno));
    }
    if (list.existed && !S_ISREG(list.old.st_mode)) {
        die(name, "only a regular file can be replaced by a list");
    }
    list.path = list.existed ? realpath(name, NULL) : strdup(name);
    if (!list.path || (list.existed && access(name, W_OK) != 0)) {
        die(name, "%s", strerror(errno));
    }
    list.spool = create_temporary(&temporary);
    if (!list.spool || unlink(temporary) != 0) {
        die(name, "cannot create a file in its folder: %s", strerror(errno));
    }
    free(temporary);
}

void output_open(const char *name)
{
    if (name && strcmp(name, "-") != 0) {
        open_file(name);
        ignore_open_file(fileno(list.spool)); /* NFS and FUSE give it a hidden name. */
        if (list.existed) {
            ignore_file(&list.old);
        }
    }
}

void output_bytes(const char *bytes, size_t size)
{
    if (!list.spool) {
        print_bytes(bytes, size);
    } else if (!list.error && fwrite(bytes, 1, size, list.spool) != size) {
        list.error = errno;
    }
}

void output_entry(struct line_style style, const struct files_report *report)
{
    static struct text line;

    format_entry(&line, &style, report->algorithm, report->digest, report->name);
    output_bytes(line.bytes, line.length);
}

bool output_is_stale(void)
{
    struct stat now;

    return stat(list.path, &now) != 0 || now.st_ino != list.old.st_ino ||
           now.st_size != list.old.st_size || now.st_mtim.tv_sec != list.old.st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != list.old.st_mtim.tv_nsec;
}

/* As far as the user and the file system allow: FAT, for one, has neither owners nor modes. */
static void inherit_access(int descriptor)
{
    const mode_t mask = umask(0);
    mode_t mode = list.existed ? list.old.st_mode & 0777 : 0666 & ~mask;

    umask(mask);
    if (list.existed && fchown(descriptor, list.old.st_uid, list.old.st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, list.old.st_gid) != 0) {
        mode &= ~(mask & S_IRWXG); /* Another group gets no more than it would of a new file. */
    }
    fchmod(descriptor, mode);
}

/* This and the next two return an error, or 0. */
static int copy_durably(FILE *from, FILE *to)
{
    char piece[BUFSIZ];

    if (fseek(from, 0, SEEK_SET) != 0) {
        return errno;
    }
    for (size_t size; (size = fread(piece, 1, sizeof piece, from)) > 0;) {
        if (fwrite(piece, 1, size, to) != size) {
            return errno;
        }
    }
    return ferror(from) || fflush(to) != 0 || fsync(fileno(to)) != 0 ? errno : 0;
}

static int put_in_place(void)
{
    char *temporary;
    FILE *file = create_temporary(&temporary);
    int error = file ? 0 : errno;

    if (file) {
        inherit_access(fileno(file));
        error = copy_durably(list.spool, file);
        if (fclose(file) != 0 && !error) {
            error = errno;
        }
        if (!error && rename(temporary, list.path) != 0) {
            error = errno;
        }
        if (error) {
            unlink(temporary);
        }
    }
    free(temporary);
    return error;
}

/* Some file systems cannot do this for a folder, and say EINVAL. */
static int sync_folder(void)
{
    char *path = path_beside(list.path, ".");
    const int folder = open(path, O_RDONLY | O_DIRECTORY);
    const int error = folder < 0 || (fsync(folder) != 0 && errno != EINVAL) ? errno : 0;

    if (folder >= 0) {
        close(folder);
    }
    free(path);
    return error;
}

/* Signals wait meanwhile, so that they leave no temporary file behind. */
static bool commit(void)
{
    sigset_t all, before;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int error = list.error ? list.error : put_in_place();
    sigprocmask(SIG_SETMASK, &before, NULL);

    if (error) {
        complain(list.name, "not written: %s", strerror(error));
    } else if ((error = sync_folder()) != 0) {
        complain(list.name, "written, but a crash may undo that: %s", strerror(error));
    }
    return !error;
}

bool output_close(bool complete)
{
    if (list.spool && !complete) {
        complain(list.name, "not written, because of the errors above");
    }
    return complete && (!list.spool || commit());
}
