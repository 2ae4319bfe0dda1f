#include "sum/line.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define HEX_DIGITS "0123456789abcdefABCDEF"
#define UTF8_MARK "\xef\xbb\xbf"

/* The names that other tools give to digests. */
struct alias {
    const char *text;
    const char *digest;
};

static const struct alias coreutils_tags[] = {
    {"SHA224", "SHA2-224"},
    {"SHA256", "SHA2-256"},
    {"SHA384", "SHA2-384"},
    {"SHA512", "SHA2-512"},
};

static const struct alias fsverity_prefixes[] = {
    {"sha256:", "FSVERITY-SHA256"},
    {"sha512:", "FSVERITY-SHA512"},
};

const char *tag_of(const struct algorithm *digest)
{
    for (int i = 0; i < COUNT_OF(coreutils_tags); i++) {
        if (strcmp(digest->name, coreutils_tags[i].digest) == 0) {
            return coreutils_tags[i].text;
        }
    }
    return digest->name;
}

static int digit_value(char digit)
{
    return (digit & 0xf) + (digit > '9' ? 9 : 0);
}

bool parse_hex(uint8_t *bytes, size_t size, const char *text)
{
    if (strspn(text, HEX_DIGITS) < 2 * size) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(digit_value(text[2 * i]) << 4 | digit_value(text[2 * i + 1]));
    }
    return true;
}

/* What is left of a line. There is a zero at `end`. */
struct cursor {
    char *at, *end;
};

static bool skip(struct cursor *cursor, const char *text)
{
    const size_t length = strlen(text);
    const bool found = strncmp(cursor->at, text, length) == 0;

    cursor->at += found ? length : 0;
    return found;
}

static void skip_blanks(struct cursor *cursor)
{
    cursor->at += strspn(cursor->at, BLANKS);
}

static bool take_digest(struct cursor *cursor, struct entry *entry)
{
    const bool found = parse_hex(entry->expected, entry->digest->size, cursor->at);

    cursor->at += found ? 2 * entry->digest->size : 0;
    return found;
}

static bool unescape(struct cursor name)
{
    char *out = name.at;

    for (const char *in = name.at; in < name.end; in++) {
        if (*in == '\0') {
            return false;
        }
        if (*in != '\\') {
            *out++ = *in;
            continue;
        }

        const char *letter = *++in ? strchr(ESCAPE_LETTERS, *in) : NULL;
        if (!letter) {
            return false;
        }
        *out++ = ESCAPED_BYTES[letter - ESCAPE_LETTERS];
    }
    *out = '\0';
    return true;
}

/* The three forms each leave the cursor on the name. This one is "DIGEST  NAME". */
static bool parse_untagged(struct line_parser *parser, struct cursor *cursor, struct entry *entry)
{
    entry->digest = parser->untagged_digest;
    if (!take_digest(cursor, entry) || !(skip(cursor, " ") || skip(cursor, "\t")) ||
        cursor->at == cursor->end) {
        return false;
    }

    const bool marked = cursor->end - cursor->at > 1 && (*cursor->at == ' ' || *cursor->at == '*');
    if (parser->form == FORM_UNDECIDED) {
        parser->form = marked ? FORM_MARKED : FORM_BARE;
    }
    if (parser->form == FORM_BARE) {
        return true;
    }
    cursor->at++;
    return marked;
}

/* "sha256:DIGEST NAME", after the colon. */
static bool parse_fsverity(struct cursor *cursor, struct entry *entry)
{
    return take_digest(cursor, entry) && skip(cursor, " ") && cursor->at < cursor->end;
}

static const struct algorithm *take_tag(struct cursor *cursor)
{
    char *tag = cursor->at;

    cursor->at += strcspn(tag, " (");
    const char after = *cursor->at;
    *cursor->at = '\0';
    const struct algorithm *digest = algorithm_find(tag);

    /* To sha256sum, its own tag in small letters is junk. */
    const bool junk = digest && strcasecmp(tag, "SHA256") == 0 && strcmp(tag, "SHA256") != 0;
    *cursor->at = after;
    return junk ? NULL : digest;
}

/* "TAG (NAME) = DIGEST". The name runs to the last bracket, and the blanks are optional. */
static bool parse_tagged(struct cursor *cursor, struct entry *entry)
{
    entry->digest = take_tag(cursor);
    if (!skip(cursor, " (") && !skip(cursor, "(")) {
        return false;
    }

    struct cursor rest = {cursor->end, cursor->end};
    while (rest.at > cursor->at && *rest.at != ')') {
        rest.at--;
    }
    cursor->end = rest.at;
    if (!skip(&rest, ")")) {
        return false;
    }
    *cursor->end = '\0';
    skip_blanks(&rest);
    if (!skip(&rest, "=")) {
        return false;
    }
    if (!entry->digest) {
        entry->remark = "its tag is none of those that --list shows";
        return false;
    }
    skip_blanks(&rest);
    if (!take_digest(&rest, entry)) {
        return false;
    }
    if (*rest.at == ' ' || *rest.at == '\t') {
        entry->remark = "a blank follows its digest";
    }
    return *rest.at == '\0';
}

static bool parse_any_form(struct line_parser *parser, struct cursor *cursor, struct entry *entry)
{
    enum { SHORTEST_DIGEST_IN_USE = 32 }; /* MD5's digits, and longer than any tag */
    const size_t digits = strspn(cursor->at, HEX_DIGITS);

    if (digits == 2 * parser->untagged_digest->size) {
        return parse_untagged(parser, cursor, entry);
    }
    if (digits >= SHORTEST_DIGEST_IN_USE) {
        entry->remark = "its digest has another length; name the digest with --algorithm";
        return false;
    }
    for (int i = 0; i < COUNT_OF(fsverity_prefixes); i++) {
        if (skip(cursor, fsverity_prefixes[i].text)) {
            entry->digest = algorithm_find(fsverity_prefixes[i].digest);
            return parse_fsverity(cursor, entry);
        }
    }
    return parse_tagged(cursor, entry);
}

enum line_kind parse_line(struct line_parser *parser, char *line, size_t length,
                          struct entry *entry)
{
    struct cursor cursor = {line, line + length};
    const bool has_zero = strlen(line) < length;

    entry->remark = NULL;
    if (skip(&cursor, "\xff\xfe") || skip(&cursor, "\xfe\xff")) {
        entry->remark = "it starts with the byte-order mark of UTF-16; convert the list to UTF-8";
        return LINE_JUNK;
    }
    skip(&cursor, UTF8_MARK);
    if (cursor.at < cursor.end && cursor.end[-1] == '\r') {
        *--cursor.end = '\0';
    }
    if (cursor.at == cursor.end || *cursor.at == '#') {
        return LINE_IGNORED;
    }

    const bool has_return = strchr(cursor.at, '\r');
    skip_blanks(&cursor);
    const bool escaped = skip(&cursor, "\\");
    const bool good = parse_any_form(parser, &cursor, entry) && (!escaped || unescape(cursor));

    if (has_zero) {
        entry->remark = good ? "all after a zero byte is ignored; --check cannot read a --zero list"
                             : "it has a zero byte, as in UTF-16 or a --zero list";
    } else if (has_return && !good) {
        entry->remark = "a carriage return alone does not end a line";
    }
    entry->name = cursor.at;
    return good ? LINE_ENTRY : LINE_JUNK;
}
