/* The command line. */
#ifndef AESHASH_SUM_OPTIONS_H
#define AESHASH_SUM_OPTIONS_H

#include "sum/print.h"

enum action { ACTION_WRITE, ACTION_CHECK, ACTION_LIST, ACTION_HELP, ACTION_VERSION };

/* Of --check. Each shows all that the one before it does. */
enum verbosity { SHOW_NOTHING, SHOW_FAILURES, SHOW_FILES, SHOW_JUNK };

struct options {
    enum action action;
    const struct algorithm *digest;
    struct tree_parameters tree;
    uint8_t salt[MAX_SALT_SIZE];

    char **operands; /* ends in NULL */
    const char *names_file;
    bool recursive;

    int threads;
    bool sequential, progress;

    struct line_style style;
    enum verbosity verbosity;
    bool ignore_missing, strict;
};

extern const char usage[], version[];

/* Exits with a message if the command line is wrong. */
void options_parse(struct options *options, int argc, char **argv);

#endif
