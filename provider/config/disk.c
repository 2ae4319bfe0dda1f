/* Reads and replaces whole files. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"
#include "files/access.h"

char *folder_of(const char *path)
{
    char *copy = formatted("%s", path);
    char *folder = formatted("%s", dirname(copy));

    free(copy);
    return folder;
}

bool is_same_file(const char *one, const char *other)
{
    struct stat first;
    struct stat second;

    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    const ssize_t size = file ? getdelim(&text, &capacity, '\0', file) : -1;

    if (!file || ferror(file) || (size < 0 && !feof(file))) {
        die("%s: %s", path, strerror(errno));
    }
    fclose(file);
    if (size < 0) {
        free(text);
        return formatted("%s", "");
    }
    if (text[size - 1] == '\0') {
        die("%s has a null byte, as UTF-16 does, and OpenSSL would misread it; save it as UTF-8",
            path);
    }
    return text;
}

char *read_file_to_replace(const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0 && errno == ENOENT && *path) {
        return NULL;
    }
    if (stat(path, &status) != 0) {
        die("%s: %s", path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        die("%s: only a regular file can be replaced", path);
    }
    return read_file(path);
}

/* This function and the next three return an error, or 0. */
static int give_usual_mode(int descriptor)
{
    const mode_t mask = umask(0);

    umask(mask);
    return fchmod(descriptor, 0666 & ~mask) == 0 ? 0 : errno;
}

/* The old file is opened for writing, so that one which is read-only stays as it is. */
static int give_access_of(const char *old_path, int descriptor)
{
    const int old = open(old_path, O_RDWR);
    struct stat before;
    struct stat after;

    if (old < 0) {
        return errno;
    }
    int error = copy_access(old, descriptor);
    if (!error && (fstat(old, &before) != 0 || fstat(descriptor, &after) != 0 ||
                   after.st_uid != before.st_uid || after.st_gid != before.st_gid)) {
        error = EPERM;
    }
    close(old);
    return error;
}

static int write_durably(int descriptor, const char *text)
{
    return dprintf(descriptor, "%s", text) >= 0 && fsync(descriptor) == 0 ? 0 : errno;
}

/* The temporary name does not end in .cnf, so an .include of its folder passes over it. */
static int put_in_place(const char *folder, const char *path, bool exists, const char *text)
{
    char *temporary = formatted("%s/.aeshash-config-XXXXXX", folder);
    const int descriptor = mkstemp(temporary);
    int error = descriptor < 0 ? errno : 0;

    if (descriptor >= 0) {
        error = exists ? give_access_of(path, descriptor) : give_usual_mode(descriptor);
        error = error ? error : write_durably(descriptor, text);
        if ((close(descriptor) != 0 || (!error && rename(temporary, path) != 0)) && !error) {
            error = errno;
        }
        if (error) {
            unlink(temporary);
        }
    }
    free(temporary);
    return error;
}

/* A failure is no error, since a crash then leaves the old file or the new one, and both work. */
static void flush_folder(const char *folder)
{
    const int descriptor = open(folder, O_RDONLY);

    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

static void require_unchanged(const char *path, const char *old_text)
{
    char *now = read_file_to_replace(path);

    if (now && old_text ? !equal(now, old_text) : now != old_text) {
        die("%s: not written, because another program has just changed it", path);
    }
    free(now);
}

void replace_file(const char *path, const char *old_text, const char *text)
{
    sigset_t all;
    sigset_t before;

    require_unchanged(path, old_text);
    if (old_text && equal(old_text, text)) {
        return;
    }
    char *target = old_text ? real_path(path) : formatted("%s", path);
    char *folder = folder_of(target);

    /* Signals wait, so that they leave no temporary file behind. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const int error = put_in_place(folder, target, old_text != NULL, text);
    sigprocmask(SIG_SETMASK, &before, NULL);

    if (error) {
        die("%s: not written: %s%s", path, strerror(error),
            error == EPERM ? " (the new file must get the old one's owner and group)" : "");
    }
    flush_folder(folder);
    free(folder);
    free(target);
}

char *real_path(const char *path)
{
    char *real = realpath(path, NULL);

    if (!real) {
        die("%s: %s", path, strerror(errno));
    }
    return real;
}
