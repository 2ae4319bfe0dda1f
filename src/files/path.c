#include "files/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* A folder on the way need not be readable. */
#ifndef O_SEARCH
#define O_SEARCH O_PATH
#endif

static void leave(int folder, int base)
{
    const int error = errno;

    if (folder != base) {
        close(folder);
    }
    errno = error;
}

/* Enters the path's leading folders until the rest is short enough. Returns the last one, or -1. */
static int approach(int base, const char **path)
{
    int folder = base;

    while (folder != -1 && strnlen(*path, PATH_MAX) == PATH_MAX) {
        char part[PATH_MAX];
        size_t length = PATH_MAX - 1;

        while (length > 0 && (*path)[length - 1] != '/') {
            length--;
        }
        if (length == 0) {
            break; /* One component is too long, and the system will say so. */
        }
        memcpy(part, *path, length);
        part[length] = '\0';
        *path += length + strspn(*path + length, "/");
        *path = **path ? *path : ".";

        const int next = openat(folder, part, O_SEARCH | O_DIRECTORY | O_CLOEXEC);
        leave(folder, base);
        folder = next;
    }
    return folder;
}

int path_open(int base, const char *path, int flags)
{
    const int folder = approach(base, &path);
    int descriptor = -1;

    if (folder != -1) {
        descriptor = openat(folder, path, flags | O_RDONLY | O_NOCTTY | O_CLOEXEC);
        leave(folder, base);
    }
    return descriptor;
}

int path_stat(int base, const char *path, struct stat *status, int flags)
{
    const int folder = approach(base, &path);
    int result = -1;

    if (folder != -1) {
        result = fstatat(folder, path, status, flags);
        leave(folder, base);
    }
    return result;
}
