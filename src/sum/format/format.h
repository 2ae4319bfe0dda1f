/* Digests and the lines of lists, as text. */
#ifndef AESHASH_SUM_FORMAT_H
#define AESHASH_SUM_FORMAT_H

#include "sum/base/base.h"

/* ---- algorithm.c: the library's algorithms, as the command names them and warns of them ---- */

/* NULL if none has the name. Exits with a message if the library cannot run it. */
const aeshash_algorithm *find_algorithm(const char *name);

/* SHA-224, -256, -384 or -512. NULL if none of them has a digest of so many bytes. */
const aeshash_algorithm *sha2_with_size(size_t size);

/* Likewise S3-SHA256 or S3-SHA512. */
const aeshash_algorithm *s3_with_size(size_t size);

/* Whether the algorithm takes a part size, and its digests are written as S3 prints them. */
bool is_s3(const aeshash_algorithm *algorithm);

/* What a tagged line calls the algorithm. */
const char *tag_of(const aeshash_algorithm *algorithm);

/* Whether the algorithm's lists are untagged by default, as other programs write and read them. */
bool goes_untagged(const aeshash_algorithm *algorithm);

/* Says if the algorithm is weak or if a back end of it failed. */
void warn_of_algorithm(const aeshash_algorithm *algorithm);

/* Prints every algorithm with its standing and back end. */
void list_algorithms(void);

/* ---- checksum.c: a digest with what is needed to compute it again, and its notations ---- */

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
#define BLANKS " \t"
#define WHITE_SPACE " \t\r\n"

/* How a file is hashed. */
struct method {
    const aeshash_algorithm *algorithm;
    uint64_t part_size; /* for S3's algorithms; 0 if nothing states it */
};

static inline bool same_method(struct method first, struct method second)
{
    return first.algorithm == second.algorithm && first.part_size == second.part_size;
}

/* Why an intact file may fail to match: what had to be assumed when its digest was read. */
enum doubt {
    DOUBT_NONE,
    DOUBT_PART_SIZE, /* the part size can only be guessed */
    DOUBT_PARTS,     /* base64 was taken for plain SHA-2, but S3 may have left its "-N" off */
    DOUBT_FSVERITY,  /* "sha256:" was taken for fs-verity */
};

struct checksum {
    struct method method;
    uint64_t parts; /* the N of S3's "-N"; 0 if nothing states it */
    uint8_t digest[AESHASH_MAX_SIZE];
    enum doubt doubt;
};

/* Whether a file's checksum is the expected one, in all that the expected one states. */
bool checksum_matches(const struct checksum *expected, const struct checksum *actual);

/* A run of hexadecimal digits or of base64, and any "-N" after it. */
struct notation {
    const char *start;
    size_t length; /* of the text, with the "-N" */
    size_t size;   /* of the digest; 0 if the text can be none */
    bool is_base64;
    uint64_t parts;
};

struct notation scan_notation(const char *text);

/* Takes the digest of the checksum's algorithm. Returns false if the notation does not suit it. */
bool decode_notation(struct notation notation, struct checksum *checksum);

/*
 * Takes a digest that has no tag. Its algorithm is S3's if it has a "-N", and otherwise the given
 * one, or the SHA-2 of its size if that is NULL. Returns what is wrong with the digest, or NULL.
 */
const char *decode_untagged(struct notation notation, const aeshash_algorithm *given,
                            struct checksum *checksum);

/* Likewise for a digest that stands alone, perhaps in groups or in quotes. */
const char *decode_lone(const char *text, const aeshash_algorithm *given,
                        struct checksum *checksum);

/* What to say of an ETag or a CRC. NULL for anything else. */
const char *describe_other_value(struct notation notation);

extern const char not_offered[];

/* Whether something in the text looks like a digest of SHA-2, in any notation. */
bool holds_digest(const char *text);

/* Requires: there are 2 * size digits, of either case. */
void decode_hex(uint8_t *bytes, size_t size, const char *digits);

/* In hexadecimal, or as S3 prints its values. */
void append_checksum(struct string *text, const struct checksum *checksum);

void append_base64(struct string *text, const void *bytes, size_t size);

/* ---- parts.c: the sizes of S3's parts ---- */

enum { UPLOADERS = 7 };
typedef ARRAY(uint64_t) size_array;

/* Reads a number of bytes, which may end in K, M or G. 0 unless a part can have that size. */
uint64_t parse_part_size(const char *text);

/* Ends a tag with any size but the default. */
void append_part_size(struct string *text, uint64_t size);

/* An empty file has one part. */
uint64_t count_parts(uint64_t file_size, uint64_t part_size);

/* Whether files_default_part_size() could have chosen the checksum's part size. */
bool has_default_part_size(const struct checksum *checksum);

/* The size that a known uploader would choose. They are numbered from the likeliest. */
uint64_t uploaders_part_size(size_t uploader, uint64_t file_size);

struct guess {
    uint64_t size;
    bool ends_empty; /* An uploader that streams may follow a full part with an empty one. */
};
typedef ARRAY(struct guess) guess_array;

/* The ways in which a file could have the expected checksum. The caller frees the items. */
guess_array guess_part_sizes(const struct checksum *expected, const size_array *chosen,
                             uint64_t file_size);

/* ---- line.c: reads the lines of sha256sum, and of the other tools that publish digests ---- */

#define UTF8_MARK "\xef\xbb\xbf"

/* In an escaped name, each of these bytes is written as a backslash and its letter. */
#define ESCAPED_BYTES "\\\n\r"
#define ESCAPE_LETTERS "\\nr"

enum line_form {
    FORM_NONE,
    FORM_MARKED, /* "DIGEST  NAME", or with a star for the second space */
    FORM_BARE,   /* "DIGEST NAME", from BSD's tools */
    FORM_TAGGED, /* "TAG (NAME) = DIGEST" */

    /* The rest are only read. */
    FORM_FSVERITY, /* "sha256:DIGEST NAME" */
    FORM_GROUPED,  /* "NAME: DIGITS DIGITS ..." over several lines, from gpg --print-md */
    FORM_HASHDEEP  /* "SIZE,DIGEST,...,NAME", and the header that names those columns */
};

/* A parser serves one list. The fields after the first four start as zeros. */
struct line_parser {
    const aeshash_algorithm *given; /* for untagged lines; if NULL, the digest's length chooses */
    bool only_given;                /* a line of any other algorithm is junk */
    bool zero;                      /* lines end in a zero byte, so a carriage return is kept */
    bool is_picky;                  /* stray blanks make a line junk, as they do for sha256sum */

    /* The first untagged line decides for all, since a name may start with a space or a star. */
    enum line_form untagged_form;

    /* From hashdeep's header: the number of columns before the name, and which has SHA-256. */
    int columns, sha256_column;
    bool is_utf16, is_signed, in_signature;
};

enum line_kind {
    LINE_IGNORED, /* blank, or a comment */
    LINE_FOREIGN, /* PGP's armour, or a tagged line of a known algorithm that is not offered */
    LINE_JUNK,    /* cannot be read */
    LINE_ENTRY,
};

struct line {
    enum line_kind kind;
    enum line_form form;
    const char *remark; /* NULL, or a constant that says what the user should know */
    bool hides_more;    /* text follows a zero byte, so the list may name files that nobody sees */
    bool is_zeroed;     /* it has several zero bytes, which may stand where lines were */

    /* Of an entry. */
    struct checksum checksum;
    const char *name; /* points into the parsed bytes; from a list, NULL for any other line */
    bool binary;      /* a star stands before the name */
};

extern const char lone_return[]; /* one of the remarks */

/* `bytes` has a zero in place of its newline, and may hold others. The parser overwrites it. */
void parse_line(struct line_parser *parser, char *bytes, size_t length, struct line *line);

/*
 * gpg wraps a digest over several lines. Whether a line of junk could be the first of them, and
 * whether a line could be a later one.
 */
bool starts_grouped(const char *text);
bool continues_grouped(const char *text);

/* Parses such lines, joined by newlines. Requires: starts_grouped() held for the first. */
void parse_grouped(const struct line_parser *parser, char *text, struct line *line);

/* ---- list.c: reads one list, and counts what it holds ---- */

struct list {
    struct records records;
    struct line_parser parser;

    /* The line that was just given, as it stands, with its ending. gpg's entries have several. */
    struct string raw, joined;
    uintmax_t number; /* of the first of them */

    uintmax_t lines, entries;
    uintmax_t improper, junk;   /* lines that are foreign or junk, and those that are junk */
    bool hides_more, is_zeroed; /* as some line */
    bool has_remark;
    struct line first; /* entry, but for its name */
};

static inline char separator_of(struct line_parser parser)
{
    return parser.zero ? '\0' : '\n';
}

/* Reads an open file from its start, and leaves it open. */
struct list list_from_start(int descriptor, struct line_parser parser);

/* Gives the next line of any kind, which lasts until the next call. Returns false at the end. */
bool list_next(struct list *list, struct line *line);

/* Returns the error that ended the list early, or 0. The counts stay. */
int list_close(struct list *list);

/*
 * Whether an open file is a checksum list, perhaps with a few damaged lines, or has no text. Sets
 * the parser's algorithm and separator to those that read it, if they do not.
 */
bool recognise_list(int descriptor, struct line_parser *parser);

/* ---- print.c: writes the lines of a list, and verdicts as text or as JSON ---- */

struct line_style {
    enum line_form form; /* FORM_NONE if that is still to be chosen */
    bool binary;         /* a star before the name */
    bool zero;           /* ends in a zero byte, so that no name needs escaping */
    bool terminal;       /* control characters are escaped too, although no list can hold them so */
};

/* The wanted style, or else the list's, but tagged wherever the method would be mistaken. */
struct line_style style_in_list(const struct list *list, struct line_style wanted,
                                struct method method);

/* Both calls replace the text by one whole line. `from` is the old name of a move, or NULL. */
void format_entry(struct string *text, struct line_style style, const struct checksum *checksum,
                  const char *name);
void format_verdict(struct string *text, const char *name, const char *verdict, const char *from);

/* Adds a member to an object of JSON, which it opens if the text is empty. NULL gives null. */
void append_json_member(struct string *text, const char *key, const char *value);

/* ---- causes.c: why a file may fail its line although it is there, and intact ---- */

/* Both calls return a constant, or NULL if nothing suggests a cause. */
const char *why_missing(const char *name);
const char *why_mismatched(enum doubt doubt);

/* Whether the cause is that the list spells its names as another system does. */
bool is_foreign_spelling(const char *cause);

#endif
