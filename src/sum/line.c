#include "sum/line.h"

#include <strings.h>

#define BLANKS " \t"
#define HEX_DIGITS "0123456789abcdefABCDEF"
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* In an escaped name, each of these bytes is written as a backslash and its letter. */
#define ESCAPED_BYTES "\\\n\r"
#define ESCAPE_LETTERS "\\nr"

/* MD5's digest is the shortest in use, and is longer than any tag. */
enum { MD5_DIGITS = 32, SHA1_DIGITS = 40 };

enum remark {
    NO_REMARK,
    BLANK_AFTER_DIGEST,
    LONE_RETURN,
    NO_NAME,
    NOT_OFFERED,
    ONE_BLANK,
    OTHER_LENGTH,
    SEMICOLON,
    SIGNED,
    UNKNOWN_TAG,
    UTF16,
    ZERO_BYTE,
};

static const char *const remarks[] = {
    [BLANK_AFTER_DIGEST] = "a blank follows its digest",
    [LONE_RETURN] = "a carriage return alone does not end a line",
    [NO_NAME] = "the line has a digest but no name; check a file with --expect DIGEST FILE",
    [NOT_OFFERED] = "MD5 and SHA-1 are not offered, so the file was not checked",
    [ONE_BLANK] = "one space stands before the name, but earlier lines have two, or a star; "
                  "a list cannot mix these styles",
    [OTHER_LENGTH] = "its digest has another length than the algorithm gives; see --algorithm",
    [SEMICOLON] = "a semicolon does not start a comment; only # does",
    [SIGNED] = "the list's signature was not verified; to check only what is signed, run: "
               "set -o pipefail; gpg --decrypt LIST | " PROGRAM " --check",
    [UNKNOWN_TAG] = "its tag is none of those that --list shows",
    [UTF16] = "it starts with the byte-order mark of UTF-16; convert the list to UTF-8",
    [ZERO_BYTE] = "it has a zero byte; give --zero for a list that was written so, and convert "
                  "UTF-16 to UTF-8",
};

/* What is left of a line, with a zero at `end`, and the remark that it has earned so far. */
struct cursor {
    char *at, *end;
    enum remark remark;
};

static bool refuse(struct cursor *cursor, enum remark remark)
{
    cursor->remark = remark;
    return false;
}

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

/* ---- Digests ---- */

static int digit_value(char digit)
{
    return (digit & 0xf) + 9 * (digit >> 6);
}

static void decode_hex(uint8_t *bytes, size_t size, const char *digits)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(digit_value(digits[2 * i]) << 4 | digit_value(digits[2 * i + 1]));
    }
}

bool parse_hex(uint8_t *bytes, size_t size, const char *text)
{
    if (strspn(text, HEX_DIGITS) != 2 * size || text[2 * size] != '\0') {
        return false;
    }
    decode_hex(bytes, size, text);
    return true;
}

static bool take_hex(struct cursor *cursor, struct line *line)
{
    const size_t size = aeshash_size(line->algorithm);

    if (strspn(cursor->at, HEX_DIGITS) < 2 * size) {
        return false;
    }
    decode_hex(line->digest, size, cursor->at);
    cursor->at += 2 * size;
    return true;
}

/* A run of only hexadecimal digits is a digest that was cut short, even if its length would fit. */
static bool take_base64(struct cursor *cursor, struct line *line)
{
    const size_t size = aeshash_size(line->algorithm);
    const size_t digits = (4 * size + 2) / 3;
    const size_t padding = (3 - size % 3) % 3;
    unsigned bits = 0;
    unsigned count = 0;

    if (strspn(cursor->at, BASE64_DIGITS) != digits || strspn(cursor->at, HEX_DIGITS) == digits ||
        strspn(cursor->at + digits, "=") != padding) {
        return false;
    }
    for (uint8_t *out = line->digest; out < line->digest + size;) {
        static const char alphabet[] = BASE64_DIGITS;

        bits = bits << 6 | (unsigned)(strchr(alphabet, *cursor->at++) - alphabet);
        count += 6;
        if (count >= 8) {
            count -= 8;
            *out++ = (uint8_t)(bits >> count);
            bits &= (1U << count) - 1;
        }
    }
    cursor->at += padding;
    return bits == 0;
}

/* ---- The forms. Each leaves the cursor on the name. ---- */

static const aeshash_algorithm *untagged_algorithm(struct line_parser *parser, size_t digits)
{
    if (digits != 2 * aeshash_size(parser->last_untagged)) {
        parser->last_untagged = parser->given ? parser->given : sha2_with_digits(digits);
    }
    return digits == 2 * aeshash_size(parser->last_untagged) ? parser->last_untagged : NULL;
}

static enum remark remark_on_length(size_t digits)
{
    return digits == MD5_DIGITS || digits == SHA1_DIGITS ? NOT_OFFERED : OTHER_LENGTH;
}

static bool parse_untagged(struct line_parser *parser, struct cursor *cursor, size_t digits,
                           struct line *line)
{
    line->algorithm = untagged_algorithm(parser, digits);
    if (!line->algorithm) {
        return refuse(cursor, remark_on_length(digits));
    }
    decode_hex(line->digest, digits / 2, cursor->at);
    cursor->at += digits;

    const bool parted = skip(cursor, " ") || skip(cursor, "\t");
    if (!parted || cursor->at == cursor->end) {
        return refuse(cursor, cursor->at == cursor->end ? NO_NAME : NO_REMARK);
    }

    const bool marked = cursor->end - cursor->at > 1 && (*cursor->at == ' ' || *cursor->at == '*');
    if (parser->untagged_form == FORM_NONE) {
        parser->untagged_form = marked ? FORM_MARKED : FORM_BARE;
    }
    line->form = parser->untagged_form;
    if (line->form == FORM_BARE) {
        return true;
    }
    cursor->at++;
    return marked || refuse(cursor, ONE_BLANK);
}

/* The cursor is past the colon. */
static bool parse_fsverity(struct cursor *cursor, const char *algorithm, struct line *line)
{
    line->form = FORM_FSVERITY;
    line->algorithm = find_algorithm(algorithm);
    return take_hex(cursor, line) && skip(cursor, " ") && cursor->at < cursor->end;
}

/* Returns what to say if the line has the tagged form but no algorithm. */
static enum remark take_tag(struct cursor *cursor, struct line *line)
{
    const char *tag = cursor->at;

    cursor->at += strcspn(tag, " (");
    const char after = *cursor->at;
    *cursor->at = '\0';

    /* To sha256sum, its own tag in small letters is junk. */
    const bool junk = strcasecmp(tag, "SHA256") == 0 && strcmp(tag, "SHA256") != 0;
    const bool retired = !strcasecmp(tag, "MD5") || !strcasecmp(tag, "SHA1");
    line->algorithm = junk ? NULL : find_algorithm(tag);
    *cursor->at = after;
    return retired ? NOT_OFFERED : UNKNOWN_TAG;
}

/* The name runs to the last bracket, and the blanks are optional. */
static bool parse_tagged(struct cursor *cursor, struct line *line)
{
    const enum remark of_tag = take_tag(cursor, line);

    line->form = FORM_TAGGED;
    if (!skip(cursor, " (") && !skip(cursor, "(")) {
        return false;
    }

    struct cursor rest = {.at = cursor->end, .end = cursor->end};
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
    if (!line->algorithm) {
        return refuse(cursor, of_tag);
    }
    skip_blanks(&rest);
    if (!take_hex(&rest, line) && !take_base64(&rest, line)) {
        return false;
    }
    return *rest.at == '\0' ||
           refuse(cursor, strchr(BLANKS, *rest.at) ? BLANK_AFTER_DIGEST : NO_REMARK);
}

static bool parse_any_form(struct line_parser *parser, struct cursor *cursor, struct line *line)
{
    const size_t digits = strspn(cursor->at, HEX_DIGITS);

    if (digits >= MD5_DIGITS) {
        return parse_untagged(parser, cursor, digits, line);
    }
    if (skip(cursor, "sha256:")) {
        return parse_fsverity(cursor, "FSVERITY-SHA256", line);
    }
    if (skip(cursor, "sha512:")) {
        return parse_fsverity(cursor, "FSVERITY-SHA512", line);
    }
    if (skip(cursor, ";")) {
        return refuse(cursor, SEMICOLON);
    }
    if (skip(cursor, "-----BEGIN PGP SIGNED MESSAGE-----")) {
        return refuse(cursor, SIGNED);
    }
    return parse_tagged(cursor, line);
}

/* ---- Whole lines ---- */

static bool unescape(const struct cursor *name)
{
    static const char letters[] = ESCAPE_LETTERS;
    char *out = name->at;

    for (const char *in = name->at; in < name->end; in++) {
        if (*in == '\0') {
            return false;
        }
        if (*in != '\\') {
            *out++ = *in;
            continue;
        }

        const char *letter = *++in ? strchr(letters, *in) : NULL;
        if (!letter) {
            return false;
        }
        *out++ = ESCAPED_BYTES[letter - letters];
    }
    *out = '\0';
    return true;
}

static enum line_kind classify(struct line_parser *parser, struct cursor *cursor, struct line *line)
{
    skip(cursor, UTF8_MARK);
    if (!parser->zero && cursor->at < cursor->end && cursor->end[-1] == '\r') {
        *--cursor->end = '\0';
    }
    if (cursor->at == cursor->end || *cursor->at == '#') {
        return LINE_IGNORED;
    }

    const bool has_return = !parser->zero && strchr(cursor->at, '\r');
    skip_blanks(cursor);
    const bool escaped = skip(cursor, "\\");
    if (parse_any_form(parser, cursor, line) && (!escaped || unescape(cursor))) {
        line->name = cursor->at;
        return LINE_ENTRY;
    }
    cursor->remark = has_return ? LONE_RETURN : cursor->remark;
    return LINE_JUNK;
}

void parse_line(struct line_parser *parser, char *bytes, size_t length, struct line *line)
{
    struct cursor cursor = {.at = bytes, .end = bytes + length};
    const size_t before_zero = strlen(bytes);

    line->hides_more = false;
    for (size_t i = before_zero; i < length; i++) {
        line->hides_more |= bytes[i] != '\0' && bytes[i] != '\r';
    }
    if (skip(&cursor, "\xff\xfe") || skip(&cursor, "\xfe\xff")) {
        line->kind = LINE_JUNK;
        cursor.remark = UTF16;
        parser->remarks_made |= 1U << ZERO_BYTE;
    } else {
        line->kind = classify(parser, &cursor, line);
        cursor.remark = before_zero < length ? ZERO_BYTE : cursor.remark;
    }
    line->remark = parser->remarks_made & 1U << cursor.remark ? NULL : remarks[cursor.remark];
    parser->remarks_made |= 1U << cursor.remark;
}

const char *parse_lone_digest(struct line_parser *parser, const char *text, struct line *line)
{
    text += strspn(text, WHITE_SPACE);

    const size_t digits = strspn(text, HEX_DIGITS);
    if (digits == 0 || text[digits + strspn(text + digits, WHITE_SPACE)] != '\0') {
        return "a digest has only hexadecimal digits; name its algorithm with --algorithm";
    }
    line->algorithm = untagged_algorithm(parser, digits);
    if (!line->algorithm) {
        return remarks[remark_on_length(digits)];
    }
    decode_hex(line->digest, digits / 2, text);
    return NULL;
}

/* ---- Writing ---- */

static void append_name(struct text *text, const char *name, bool escaped)
{
    static const char bytes[] = ESCAPED_BYTES;

    for (const char *special; escaped && (special = strpbrk(name, bytes)); name = special + 1) {
        const char escape[] = {'\\', ESCAPE_LETTERS[strchr(bytes, *special) - bytes]};

        append_bytes(text, name, (size_t)(special - name));
        append_bytes(text, escape, sizeof escape);
    }
    append(text, name);
}

static void append_hex(struct text *text, const uint8_t *digest, size_t size)
{
    char digits[2 * AESHASH_MAX_SIZE];

    for (size_t i = 0; i < size; i++) {
        digits[2 * i] = HEX_DIGITS[digest[i] >> 4];
        digits[2 * i + 1] = HEX_DIGITS[digest[i] & 0xf];
    }
    append_bytes(text, digits, 2 * size);
}

void format_entry(struct text *text, const struct line_style *style,
                  const aeshash_algorithm *algorithm, const uint8_t *digest, const char *name)
{
    const bool escaped = !style->zero && strpbrk(name, ESCAPED_BYTES);

    cut(text, 0);
    append(text, escaped ? "\\" : "");
    if (style->form == FORM_TAGGED) {
        append(text, tag_of(algorithm));
        append(text, " (");
        append_name(text, name, escaped);
        append(text, ") = ");
        append_hex(text, digest, aeshash_size(algorithm));
    } else {
        append_hex(text, digest, aeshash_size(algorithm));
        append(text, style->form == FORM_BARE ? " " : style->binary ? " *" : "  ");
        append_name(text, name, escaped);
    }
    append_bytes(text, style->zero ? "" : "\n", 1);
}

void format_verdict(struct text *text, const char *name, const char *verdict, const char *other)
{
    /* Only a newline calls for it, in coreutils 9.1. */
    const bool escaped = strchr(name, '\n') || strchr(other, '\n');

    cut(text, 0);
    append(text, escaped ? "\\" : "");
    append_name(text, name, escaped);
    append(text, ": ");
    append(text, verdict);
    append_name(text, other, escaped);
    append(text, "\n");
}
