/* nftw() cannot sort, and scandir() cannot sort by a type that only lstat() knows. */
#include "sum/walk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sum/memory.h"

struct walk {
    walk_visitor *visit;
    struct stat output;
};

/* A folder's name ends in a slash here, which makes names sort as whole paths do. */
struct names {
    char **names;
    size_t count, room;
};

static char *join(const char *first, const char *second)
{
    char *joined = reallocate(NULL, strlen(first) + strlen(second) + 1);

    stpcpy(stpcpy(joined, first), second);
    return joined;
}

static bool ends_in_slash(const char *path)
{
    return path[strlen(path) - 1] == '/';
}

static void add_name(struct names *names, const char *name, const char *suffix)
{
    if (names->count == names->room) {
        names->room = 2 * names->room + 16;
        names->names = reallocate(names->names, names->room * sizeof(char *));
    }
    names->names[names->count++] = join(name, suffix);
}

/* One that cannot be examined passes for a file, and gets its message when it is opened. */
static int entry_type(const struct walk *walk, DIR *folder, const struct dirent *entry)
{
    struct stat status;

    if (entry->d_type != DT_UNKNOWN && entry->d_ino != walk->output.st_ino) {
        return entry->d_type;
    }
    if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return DT_REG;
    }
    if (status.st_ino == walk->output.st_ino && status.st_dev == walk->output.st_dev) {
        return DT_UNKNOWN;
    }
    return S_ISDIR(status.st_mode) ? DT_DIR : S_ISREG(status.st_mode) ? DT_REG : DT_UNKNOWN;
}

/* Returns an error, or 0. */
static int read_names(const struct walk *walk, const char *path, int flags, struct names *names)
{
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY | flags);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);

    if (!folder) {
        const int error = errno;

        if (descriptor >= 0) {
            close(descriptor);
        }
        return error;
    }
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));) {
        const char *name = entry->d_name;
        const int type = entry_type(walk, folder, entry);

        if (type == DT_REG) {
            add_name(names, name, "");
        } else if (type == DT_DIR && strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            add_name(names, name, "/");
        }
    }

    const int error = errno;
    closedir(folder);
    return error;
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

/* NOLINTNEXTLINE(misc-no-recursion): the longest path that open() takes bounds the depth */
static void walk_folder(const struct walk *walk, const char *folder, int flags)
{
    struct names names = {0};
    const int error = read_names(walk, folder, flags, &names);
    char *prefix = join(folder, ends_in_slash(folder) ? "" : "/");

    if (error) {
        walk->visit(folder, error);
    }
    if (names.count > 0) {
        qsort(names.names, names.count, sizeof(char *), compare_names);
    }
    for (size_t i = 0; i < names.count; i++) {
        char *path = join(prefix, names.names[i]);

        free(names.names[i]);
        if (ends_in_slash(path)) {
            path[strlen(path) - 1] = '\0'; /* or open() would follow a link */
            walk_folder(walk, path, O_NOFOLLOW);
        } else {
            walk->visit(path, 0);
        }
        free(path);
    }
    free(prefix);
    free(names.names);
}

void walk(const char *folder, walk_visitor *visit)
{
    struct walk walk = {.visit = visit};

    fstat(STDOUT_FILENO, &walk.output);
    walk_folder(&walk, folder, 0);
}
