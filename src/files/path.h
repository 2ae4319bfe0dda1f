/* openat() and fstatat() for a path of any length. Each fails as that call does. */
#ifndef AESHASH_FILES_PATH_H
#define AESHASH_FILES_PATH_H

#include <sys/stat.h>

/* Opens for reading. The descriptor is closed on exec, and never takes over a terminal. */
int path_open(int base, const char *path, int flags);

int path_stat(int base, const char *path, struct stat *status, int flags);

#endif
