#include "sum/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#endif

int rename_atomically(const char *from, const char *to, bool exchange)
{
#if defined(RENAME_SWAP)
    return renamex_np(from, to, exchange ? RENAME_SWAP : RENAME_EXCL);
#elif defined(RENAME_EXCHANGE)
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, exchange ? RENAME_EXCHANGE : RENAME_NOREPLACE);
#elif defined(SYS_renameat2)
    enum { NO_REPLACE = 1, EXCHANGE = 2 }; /* Not every C library has the call. */

    return (int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to,
                        exchange ? EXCHANGE : NO_REPLACE);
#else
    (void)from, (void)to, (void)exchange;
    errno = ENOSYS;
    return -1;
#endif
}

/* NFS, for one, has only the plain call. */
int rename_to_new(const char *from, const char *to)
{
    struct stat status;

    if (rename_atomically(from, to, false) == 0) {
        return 0;
    }
    if (errno != EINVAL && errno != ENOSYS && errno != ENOTSUP && errno != EPERM) {
        return -1;
    }
    errno = lstat(to, &status) == 0 ? EEXIST : errno;
    return errno == ENOENT ? rename(from, to) : -1;
}
