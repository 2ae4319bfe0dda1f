/*
 * Who can replace or read a module. sshd and other programs of root's load the modules that the
 * system's file names, so whoever can replace one of those can become root.
 */
#include <errno.h>
#include <limits.h>
#include <openssl/crypto.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"

enum { MOST_LINKS = 40 }; /* as in Linux */

/* Judges a file, a folder or a link in `folder`. `status` is NULL if there is no such entry. */
typedef bool is_at_fault_fn(const struct stat *status, const struct stat *folder);

/* An ACL that lets anyone else write shows in the group's bits. */
static bool others_may_write(const struct stat *status)
{
    return (status->st_mode & (S_IWGRP | S_IWOTH)) != 0;
}

/* In a sticky folder, others may create an entry, but not replace one of root's. */
static bool others_can_replace(const struct stat *status, const struct stat *folder)
{
    if (!status) {
        return others_may_write(folder);
    }
    const bool is_sticky = S_ISDIR(status->st_mode) && (status->st_mode & S_ISVTX);
    return status->st_uid != 0 ||
           (others_may_write(status) && !is_sticky && !S_ISLNK(status->st_mode));
}

static bool others_cannot_read(const struct stat *status, const struct stat *folder)
{
    (void)folder;
    return status && !S_ISLNK(status->st_mode) &&
           !(status->st_mode & (S_ISDIR(status->st_mode) ? S_IXOTH : S_IROTH));
}

/* The caller frees the path. */
static char *joined(const char *folder, const char *name)
{
    return *name == '/' ? formatted("%s", name)
                        : formatted("%s/%s", equal(folder, "/") ? "" : folder, name);
}

/* Returns `path` with the link in its first `length` bytes followed, for the caller to free. */
static char *through_link(const char *path, size_t length)
{
    char *link = formatted("%.*s", (int)length, path);
    char *folder = folder_of(link);
    char target[PATH_MAX] = "";

    if (readlink(link, target, sizeof target - 1) < 0) {
        die("%s: %s", link, strerror(errno));
    }
    char *start = joined(folder, target);
    char *whole = formatted("%s%s", start, path + length);

    free(start);
    free(folder);
    free(link);
    return whole;
}

/*
 * Judges each entry that the kernel passes to open `name`, from the root folder on. Returns the
 * first that is at fault, for the caller to free, or NULL.
 */
static char *find_fault(const char *name, is_at_fault_fn *is_at_fault)
{
    char *here = *name == '/' ? NULL : real_path(".");
    char *path = joined(here, name);
    char *fault = NULL;
    struct stat folder = {0};

    for (size_t length = 1, links = 0; links <= MOST_LINKS;) {
        char *entry = formatted("%.*s", (int)length, path);
        struct stat status;
        const bool exists = lstat(entry, &status) == 0;

        if ((exists || errno == ENOENT) && is_at_fault(exists ? &status : NULL, &folder)) {
            fault = entry;
            break;
        }
        free(entry);
        if (exists && S_ISLNK(status.st_mode)) {
            char *followed = through_link(path, length);

            free(path);
            path = followed;
            length = 1;
            links++;
        } else if (exists && path[length]) {
            folder = status;
            length += strspn(path + length, "/");
            length += strcspn(path + length, "/");
        } else {
            break;
        }
    }
    free(path);
    free(here);
    return fault;
}

/* The file that OpenSSL opens for the provider, for the caller to free. */
static char *module_file(const struct provider *provider)
{
    const char *folder = getenv("OPENSSL_MODULES");
    char *usual = formatted("%s%s", provider->name, OPENSSL_info(OPENSSL_INFO_DSO_EXTENSION));
    char *path = joined(folder ? folder : OPENSSL_info(OPENSSL_INFO_MODULES_DIR),
                        provider->module ? provider->module : usual);

    free(usual);
    return path;
}

/* Names the first module that is at fault, between two parts of a message. Returns if one is. */
static bool name_fault(const struct host_file *file, is_at_fault_fn *is_at_fault,
                       const char *problem, const char *remedy)
{
    bool found = false;

    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        const char *init = init_section(file, i);

        for (struct provider provider = {0}; !found && next_provider(file, init, &provider);) {
            char *module = module_file(&provider);
            char *fault = is_built_in(provider.name) ? NULL : find_fault(module, is_at_fault);

            if (fault) {
                note("%s %s, because of the owner or mode of %s; %s", problem, module, fault,
                     remedy);
                found = true;
            }
            free(fault);
            free(module);
        }
    }
    return found;
}

bool root_owns(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? S_ISREG(status.st_mode) && status.st_uid == 0
                                    : geteuid() == 0;
}

bool only_root_can_replace_modules(const struct host_file *file)
{
    return !name_fault(file, others_can_replace, "a user other than root can replace",
                       "a file that root owns must not name it, since programs such as sshd would "
                       "load it. Install it where only root can write");
}

void warn_of_unreadable_modules(const struct host_file *file)
{
    char *private = find_fault(file->path, others_cannot_read);

    /* A user's private file is for that user's programs alone. */
    if (!private || root_owns(file->path)) {
        name_fault(file, others_cannot_read, "warning: other users cannot read",
                   "their programs will run without it");
    }
    free(private);
}
