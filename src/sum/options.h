/* The command line. */
#ifndef AESHASH_SUM_OPTIONS_H
#define AESHASH_SUM_OPTIONS_H

#include "sum/format/format.h"

enum action {
    ACTION_WRITE = 1,
    ACTION_CHECK = 2,
    ACTION_EXPECT = 4,
    ACTION_AUDIT = 8,
    ACTION_UPDATE = 16,
    ACTION_LIST = 32,
    ACTION_HELP = 64,
    ACTION_VERSION = 128
};

/* Each level shows all that the one before it does. */
enum verbosity { SHOW_NOTHING, SHOW_FAILURES, SHOW_FILES, SHOW_JUNK };

/* Which lines fail a check: none, those that cannot be read, or foreign ones too. */
enum strictness { FAIL_NO_LINE, FAIL_JUNK, FAIL_IMPROPER };

typedef ARRAY(const char *) text_array;

/* What only options.c reads. A flag, here and below, is 0 or says when it was last typed. */
struct typed {
    const char *algorithm, *threads, *block_size, *salt;
    text_array part_sizes;
    int action, binary, text, tag, untagged, zero;
    int strict, no_strict, quiet, warn, status, no_progress;
};

struct options {
    struct typed typed;
    enum action action;
    const char *subject; /* the digest of --expect, or the list of --audit or --update */

    const aeshash_algorithm *algorithm; /* NULL unless -a or the command's name gives one */
    bool has_fsverity_parameters;       /* --salt or --block-size was given */
    size_t block_size, salt_size;
    uint8_t salt[AESHASH_FSVERITY_MAX_SALT];
    size_array part_sizes;
    uint64_t part_size; /* the first of those, which new lines get; or 0 */

    char **operands; /* ends in NULL */
    const char *names_file, *directory, *output;
    text_array only, accept, patterns, pattern_files;
    int recursive, one_file_system, dereference, force, dry_run, sequential, ignore_missing, json;

    int threads; /* 0 for one on each CPU */
    bool progress;

    struct line_parser parser; /* as it starts on each list */
    struct line_style style;
    enum verbosity verbosity;
    enum strictness strictness;
};

/* Exits with a message if the command line is wrong, and after --help, --version or --list. */
void options_parse(struct options *options, int argc, char **argv);

static inline bool writes_to_file(const struct options *options)
{
    return options->output && strcmp(options->output, "-") != 0;
}

#endif
