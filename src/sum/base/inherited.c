#include "sum/base/base.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#ifdef __FreeBSD__
#include <sys/types.h>
#include <sys/user.h>
#endif

enum { MOST_DIGITS = 9 };

static bool is_folder_of_descriptors(const char *path, size_t length)
{
    static const char *const folders[] = {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"};
    char *typed = or_die(strndup(path, length));
    char *real = realpath(typed, NULL);
    bool found = false;

    for (size_t i = 0; real && !found && i < sizeof folders / sizeof *folders; i++) {
        char *known = realpath(folders[i], NULL);

        found = known && strcmp(known, real) == 0;
        free(known);
    }
    free(real);
    free(typed);
    return found;
}

/* Whatever the command opens is closed on exec, and nothing that it inherited can be. */
bool was_closed(int descriptor)
{
    const int flags = descriptor < 0 ? 0 : fcntl(descriptor, F_GETFD);

    return flags < 0 || flags & FD_CLOEXEC;
}

/* The descriptor that a path names, or the closed one that it passes through. Or -1. */
static int descriptor_in(const char *path)
{
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    struct string room = {0};
    int found = -1;

    if (!strstr(path, "fd/") && !strstr(path, "/std")) {
        return -1; /* Nearly every path ends here, without a system call. */
    }

    const char *plain = plain_name(&room, path);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        found = strcmp(plain, standard[descriptor]) == 0 ? descriptor : found;
    }
    for (const char *number = plain; found < 0 && (number = strstr(number, "fd/"));) {
        number += strlen("fd/");

        const size_t digits = strspn(number, "0123456789");
        if (digits > 0 && digits <= MOST_DIGITS && strchr("/", number[digits]) &&
            is_folder_of_descriptors(plain, (size_t)(number - plain))) {
            const int descriptor = (int)strtol(number, NULL, 10);

            found = !number[digits] || was_closed(descriptor) ? descriptor : -1;
        }
    }
    free(room.bytes);
    return found;
}

bool names_closed_descriptor(struct base *base, const char *name)
{
    return was_closed(descriptor_in(path_from_base(base, name, strlen(name))));
}

int descriptor_behind(const char *path)
{
    struct string step = {0};
    int descriptor, links = 0;

    assign(&step, path);
    do {
        descriptor = descriptor_in(step.bytes);
    } while (descriptor < 0 && ++links < MOST_LINKS && follow_link(&step));
    free(step.bytes);
    return descriptor;
}

char *real_path_of(int descriptor)
{
    struct stat status;

    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return NULL;
    }
#if defined(F_KINFO)
    struct kinfo_file file = {.kf_structsize = sizeof file};

    return fcntl(descriptor, F_KINFO, &file) == 0 ? realpath(file.kf_path, NULL) : NULL;
#elif defined(F_GETPATH)
    char path[PATH_MAX];

    return fcntl(descriptor, F_GETPATH, path) == 0 ? realpath(path, NULL) : NULL;
#else
    char link[sizeof "/proc/self/fd/-2147483648"];

    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return realpath(link, NULL);
#endif
}
