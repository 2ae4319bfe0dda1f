#include "files/access.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each copy_acl() also removes the entries that the new file has taken from its folder. */
#if defined(__linux__)
#include <sys/xattr.h>

static int copy_acl(int from, int to)
{
    static const char *const names[] = {"system.posix_acl_access", "system.nfs4_acl"};
    enum { LONGEST_ATTRIBUTE = 64 * 1024 };
    char *acl = malloc(LONGEST_ATTRIBUTE);
    int error = acl ? 0 : ENOMEM;

    for (size_t i = 0; !error && i < sizeof names / sizeof *names; i++) {
        const ssize_t size = fgetxattr(from, names[i], acl, LONGEST_ATTRIBUTE);

        if (size >= 0) {
            error = fsetxattr(to, names[i], acl, (size_t)size, 0) == 0 ? 0 : errno;
        } else if (errno != ENODATA || fremovexattr(to, names[i]) != 0) {
            error = errno == ENODATA || errno == ENOTSUP || errno == ENOSYS ? 0 : errno;
        }
    }
    free(acl);
    return error;
}

#elif defined(__APPLE__) || defined(__FreeBSD__)
#include <sys/acl.h>
#include <sys/types.h>

static int copy_acl(int from, int to)
{
#ifdef __APPLE__
    const acl_type_t type = ACL_TYPE_EXTENDED;
#else
    const acl_type_t type = fpathconf(from, _PC_ACL_NFS4) > 0 ? ACL_TYPE_NFS4 : ACL_TYPE_ACCESS;
#endif
    acl_t acl = acl_get_fd_np(from, type);
    const bool had_none = !acl;

    if (had_none && errno != ENOENT) {
        return errno == EOPNOTSUPP || errno == ENOTSUP || errno == EINVAL ? 0 : errno;
    }
    acl = had_none ? acl_init(0) : acl;

    const int error = acl_set_fd_np(to, acl, type) == 0 || had_none ? 0 : errno;
    acl_free(acl);
    return error;
}

#else
static int copy_acl(int from, int to)
{
    (void)from;
    (void)to;
    return 0;
}
#endif

int copy_access(int from, int to)
{
    const mode_t mask = umask(0);
    struct stat old, now;

    umask(mask);
    if (fstat(from, &old) != 0) {
        return errno;
    }

    mode_t mode = old.st_mode & 0777;
    if (fchown(to, old.st_uid, old.st_gid) != 0 && fchown(to, (uid_t)-1, old.st_gid) != 0) {
        mode &= ~(mask & S_IRWXG); /* Another group gets no more than it would of a new file. */
    }

    /* An ACL sets the mode too, and a needless change of mode would rewrite one of NFSv4. */
    const int error = copy_acl(from, to);
    if (!error && (fstat(to, &now) != 0 || (now.st_mode & 0777) != mode)) {
        fchmod(to, mode);
    }
    return error;
}
