/* The lines of a list, read and written: sha256sum's, and those of the tools that resemble it. */
#ifndef AESHASH_SUM_LINE_H
#define AESHASH_SUM_LINE_H

#include <stdint.h>

#include "sum/algorithm.h"
#include "sum/text.h"

#define UTF8_MARK "\xef\xbb\xbf"
#define WHITE_SPACE " \t\r\n"

enum line_form {
    FORM_NONE,
    FORM_MARKED,  /* "DIGEST  NAME", or with a star for the second space */
    FORM_BARE,    /* "DIGEST NAME", from BSD's tools */
    FORM_TAGGED,  /* "TAG (NAME) = DIGEST" */
    FORM_FSVERITY /* "sha256:DIGEST NAME", which is only read */
};

/* ---- Reading ---- */

/* One serves one list. The fields after the first two start as zeros. */
struct line_parser {
    const aeshash_algorithm *given; /* for untagged lines; if NULL, the digest's length chooses */
    bool zero;                      /* lines end in a zero byte, so a carriage return is kept */

    /* The first untagged line decides for all, since a name may start with a space or a star. */
    enum line_form untagged_form;
    const aeshash_algorithm *last_untagged;
    unsigned remarks_made;
};

enum line_kind {
    LINE_IGNORED,
    LINE_JUNK,
    LINE_ENTRY,
};

struct line {
    enum line_kind kind;
    const char *remark; /* NULL, or what the user should know. A parser makes each remark once */
    bool hides_more;    /* text follows a zero byte, so the list may name files that nobody sees */

    /* Of an entry. */
    enum line_form form;
    const aeshash_algorithm *algorithm;
    uint8_t digest[AESHASH_MAX_SIZE];
    const char *name; /* points into the parsed bytes */
};

/* `bytes` has a zero in place of its newline, and may hold others. This overwrites it. */
void parse_line(struct line_parser *parser, char *bytes, size_t length, struct line *line);

/* Reads a digest that stands alone, but for white space. Returns what is wrong with it, or NULL. */
const char *parse_lone_digest(struct line_parser *parser, const char *text, struct line *line);

/* Reads exactly 2 * size digits of either case, which must be the whole text. */
bool parse_hex(uint8_t *bytes, size_t size, const char *text);

/* ---- Writing ---- */

struct line_style {
    enum line_form form;
    bool binary; /* a star before the name */
    bool zero;   /* ends in a zero byte, so that no name needs escaping */
};

/* Each replaces the text by one whole line. */
void format_entry(struct text *text, const struct line_style *style,
                  const aeshash_algorithm *algorithm, const uint8_t *digest, const char *name);

/* "NAME: VERDICT", and then the other name, which may be empty. */
void format_verdict(struct text *text, const char *name, const char *verdict, const char *other);

#endif
