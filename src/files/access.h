/* Who may use a file: its owner, group, mode and ACL. */
#ifndef AESHASH_FILES_ACCESS_H
#define AESHASH_FILES_ACCESS_H

/*
 * Gives one open file the access of another, as far as the user and the file system allow: FAT, for
 * one, has neither owners nor modes. Returns an error if an ACL could not be copied, or else 0.
 * Requires: no other thread runs.
 */
int copy_access(int from, int to);

#endif
