/* Finds the regular files beneath a folder, in byte order of their paths. */
#ifndef AESHASH_SUM_WALK_H
#define AESHASH_SUM_WALK_H

/* `error` is 0 for a file. Otherwise it says why the path could not be looked into. */
typedef void walk_visitor(const char *path, int error);

/*
 * Follows no link beneath the folder, and holds no descriptor during a visit. Leaves out the file
 * that standard output goes to, whose digest could never be right.
 */
void walk(const char *folder, walk_visitor *visit);

#endif
