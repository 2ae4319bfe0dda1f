/* Comparing a list with a tree, and writing lists. */
#ifndef AESHASH_SUM_COMPARE_H
#define AESHASH_SUM_COMPARE_H

#include "sum/tree/tree.h"

/*
 * ---- output.c: the one writer of lists. A list goes to standard output, or waits in a scratch
 * file until it is complete. It then replaces a file only if it holds every digest that the file
 * does, but for those that the user has given up.
 */

#define KEEPS_HIDDEN_LINE "keeps its line, since it may be behind a link or a mount"

struct output {
    struct scope *scope;
    FILE *text; /* NULL for standard output, and then there is no target */
    struct target target;
    struct line_parser old_parser; /* as it starts on the target */
    uintmax_t entries;
    struct string line;
};

/*
 * NULL is standard output. Waits for the file's lock. Exits with a message if the file could not be
 * replaced, or is neither a checksum list nor empty. Returns whether it is the scope's source.
 */
bool output_open(struct output *output, struct scope *scope, const char *name);

/* Both calls exit with a message if they fail. */
void output_line(struct output *output, const char *bytes, size_t size, bool is_entry);
void output_entry(struct output *output, struct line_style style, const struct checksum *checksum,
                  const char *name);

/* Writes an open file's lines, or only its comments, and counts none as an entry. */
void output_copy(struct output *output, int descriptor, bool only_comments);

/*
 * Replaces the file, unless this is a dry run. Fails the run, and returns false, if the list is
 * incomplete, has no entry or would lose a digest. Requires: no other thread runs.
 */
bool output_commit(struct output *output, bool is_complete);

/*
 * ---- comparison.c: compares a list with a tree, for an audit or an update:
 *
 *     the list --+
 *                +-> the table -> pair the moves -> report, and choose edits -> the output
 *     the walk --+
 */

struct comparison {
    const struct options *options;
    struct run *run;
    struct scope *scope;
    struct source source; /* closed, but for its counts and style */
    struct table table;
    struct method method; /* of new lines */

    struct output output; /* unused if it has no text */
    bool in_place;        /* The output replaces the list. */
    FILE *copy;           /* of the list's lines, if they go to another file */

    bool has_new_files, is_interrupted;
    bool is_whole;      /* Every file was found and read, so the names that are left are missing. */
    bool lacks_digests; /* New files were not hashed in every way that a gone file is listed. */
    struct string room;
};

/* New files are hashed as the options say, or else as the list's first entry is, if it has one. */
struct method method_of_new_lines(const struct options *options, const struct checksum *first);

/*
 * Opens the output, which may be NULL, and reads the list and the operands. The comparison must
 * then stay where it is. Exits with a message if the list is of no use.
 */
void comparison_start(struct comparison *comparison, struct scope *scope, const char *output);

/*
 * Walks the folders and reads the new files. Reads the listed ones too, but in an update only if
 * they are accepted. Then gives every name its verdict, pairs the moves, and ends the run's engine.
 * The errors are reported, and the verdicts are not.
 */
void compare(struct comparison *comparison);

/* ---- origins.c: gathers what the pairing of moves needs beyond what the walks found ---- */

/*
 * A new file may be any listed one, in scope or not, so this marks those others that are gone, and
 * those that have left a link to a new file. It then hashes the new files in every other way that a
 * gone file is listed.
 */
void find_origins(struct comparison *comparison);

/* ---- moves.c: finds which new files are listed ones under other names ---- */

/*
 * Makes partners of names that are gone and names that are new, and marks a new name as matched if
 * it has its partner's digest. From the surest kind of pair to the least sure:
 *
 *   1. The only gone and the only new file that have one digest and one last component.
 *   2. Where such a file has left one folder for another, every path that is gone below the first
 *      and new below the second, whatever its digest.
 *   3. Other files of one digest and last component, those whose paths share the longest end first.
 *      These too show where folders went, as in 2.
 *   4. Files of one digest, in the same order.
 *
 * An empty file shows nothing of folders, and moves only under its own last component.
 */
void pair_moves(struct table *table);

/* The lengths of the two folders between which a file has moved, each with its slash. */
void folders_of_move(const char *from, const char *to, size_t *from_length, size_t *to_length);

/*
 * ---- placement.c: the two tests that an update is in the right place. Both ignore a line whose
 * file --accept names by itself.
 */

/*
 * Whether a listed file with bytes matches under the method of new lines, or the list has no such
 * file. It reads listed files, the smaller first, until one does.
 */
bool finds_match(struct comparison *comparison);

/* Exits with a message unless that has found one, or the table's edits rename such a file. */
void require_match(const struct comparison *comparison, bool has_match);

/* Likewise if more than half of the names in scope are missing or to be rewritten. */
void require_half(const struct comparison *comparison);

/* ---- edits.c: makes the new list from the old one's lines and the table's edits ---- */

/*
 * Comments, and lines with no edit, stay as and where they are. An audit adds its lines in order.
 * An update adds them last, and reports each edit. The table is then freed, and the list is
 * committed as output_commit() says, unless it would replace itself unchanged.
 */
bool write_edited_list(struct comparison *comparison, bool is_complete);

#endif
