/* The lines of a list: sha256sum's, and those of openssl dgst and fsverity digest. */
#ifndef AESHASH_SUM_LINE_H
#define AESHASH_SUM_LINE_H

#include "sum/core.h"

/* In an escaped name, each of these bytes is written as a backslash and its letter. */
#define ESCAPED_BYTES "\\\n\r"
#define ESCAPE_LETTERS "\\nr"

/*
 * An untagged line has a space or a star between the digest's blank and the name, or, from BSD's
 * tools, nothing. The first such line decides for all, since a name may start with either.
 */
enum untagged_form { FORM_UNDECIDED, FORM_MARKED, FORM_BARE };

struct line_parser {
    const struct algorithm *untagged_digest;
    enum untagged_form form;
};

enum line_kind { LINE_IGNORED, LINE_JUNK, LINE_ENTRY };

struct entry {
    const struct algorithm *digest;
    uint8_t expected[MAX_DIGEST_SIZE];
    const char *name;   /* points into the line */
    const char *remark; /* NULL, or what the user should know of this line, even if it is junk */
};

/* `line` has a zero in place of its newline, and may hold others. This overwrites it. */
enum line_kind parse_line(struct line_parser *parser, char *line, size_t length,
                          struct entry *entry);

/* What a tagged line calls the digest. */
const char *tag_of(const struct algorithm *digest);

/* Reads 2 * size digits of either case. Returns false if the text starts with fewer. */
bool parse_hex(uint8_t *bytes, size_t size, const char *text);

#endif
