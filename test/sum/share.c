/*
 * Preloaded, this makes renaming behave as on an SMB share under Linux. Two files cannot be
 * exchanged, and a rename over a list, which its run holds open, fails and deletes the list.
 * SHARE_FAILS is the set of calls that fail, and SHARE_KILLS the call before which the process is
 * killed: bit 0 is the first call that renames or unlinks.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NO_REPLACE = 1 };

/* Not every C library declares them alike, so their header is left out. */
int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags);
int rename(const char *from, const char *to);

static bool has_bit(const char *variable, int bit)
{
    const char *value = getenv(variable);

    return value && strtoul(value, NULL, 10) >> bit & 1;
}

static bool fails_now(void)
{
    static int calls;

    if (has_bit("SHARE_KILLS", calls)) {
        raise(SIGKILL);
    }
    errno = EACCES;
    return has_bit("SHARE_FAILS", calls++);
}

int unlink(const char *name)
{
    return fails_now() ? -1 : unlinkat(AT_FDCWD, name, 0);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags)
{
    if (flags & ~(unsigned)NO_REPLACE) {
        errno = EINVAL;
        return -1;
    }
    if (fails_now() || (!flags && unlinkat(to_folder, to, 0) == 0)) {
        errno = EACCES;
        return -1;
    }
    return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int rename(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}
