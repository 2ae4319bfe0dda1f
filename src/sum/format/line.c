#include "sum/format/format.h"

#include <strings.h>

/* MD5's digest is the shortest in use, and is longer than any tag. */
enum { MD5_DIGITS = 32, GROUP_DIGITS = 8, LONGEST_TAG = 64, SHA256_SIZE = 32 };

const char lone_return[] = "a carriage return alone does not end a line";

static const char other_layout[] =
    "the line has a digest, but not in the layout of a list; check a file with "
    "--expect DIGEST FILE";

/* What is left of a line, with a zero at `end`, and the remark that it has earned so far. */
struct cursor {
    char *at, *end;
    const char *remark;
};

static bool refuse(struct cursor *cursor, const char *remark)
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

/* Takes a digest of the line's algorithm. */
static bool take_digest(struct cursor *cursor, struct line *line)
{
    const struct notation notation = scan_notation(cursor->at);

    cursor->at += notation.length;
    return decode_notation(notation, &line->checksum);
}

/* ---- The forms. Each leaves the cursor on the name. ---- */

static bool parse_untagged(struct line_parser *parser, struct cursor *cursor,
                           struct notation notation, struct line *line)
{
    const char *problem = decode_untagged(notation, parser->given, &line->checksum);

    cursor->at += notation.length;

    const bool parted = skip(cursor, " ") || skip(cursor, "\t");
    if (problem || !parted || cursor->at == cursor->end) {
        return refuse(cursor, parted || cursor->at == cursor->end ? problem : NULL);
    }

    const bool marked = cursor->end - cursor->at > 1 && (*cursor->at == ' ' || *cursor->at == '*');
    if (parser->untagged_form == FORM_NONE) {
        parser->untagged_form = marked ? FORM_MARKED : FORM_BARE;
    }
    line->form = parser->untagged_form;
    if (line->form == FORM_BARE) {
        return true;
    }
    line->binary = *cursor->at++ == '*';
    return marked || refuse(cursor, "one space stands before the name, but earlier lines have two, "
                                    "or a star; a list cannot mix these styles");
}

/* The cursor is past the colon. */
static bool parse_fsverity(struct cursor *cursor, const char *algorithm, struct line *line)
{
    line->form = FORM_FSVERITY;
    line->checksum.method.algorithm = find_algorithm(algorithm);
    line->checksum.doubt = DOUBT_FSVERITY;
    return take_digest(cursor, line) && skip(cursor, " ") && cursor->at < cursor->end;
}

/* The cursor is past the "%%%% " of "%%%% size,md5,sha256,filename" or of the line before it. */
static bool parse_hashdeep_header(struct line_parser *parser, struct cursor *cursor,
                                  struct line *line)
{
    line->form = FORM_HASHDEEP;
    if (!skip(cursor, "size,")) {
        return strcmp(cursor->at, "HASHDEEP-1.0") == 0;
    }
    parser->sha256_column = 0;
    for (parser->columns = 1; strchr(cursor->at, ','); parser->columns++) {
        if (skip(cursor, "sha256,")) {
            parser->sha256_column = parser->columns;
        } else {
            cursor->at = strchr(cursor->at, ',') + 1;
        }
    }
    return parser->sha256_column > 0 ||
           refuse(cursor, "only hashdeep's column of SHA-256 can be checked, and there is none");
}

static bool parse_hashdeep(const struct line_parser *parser, struct cursor *cursor,
                           struct line *line)
{
    line->form = FORM_HASHDEEP;
    line->checksum.method.algorithm = sha2_with_size(SHA256_SIZE);
    for (int column = 0; column < parser->columns; column++) {
        if (column != parser->sha256_column) {
            cursor->at += strspn(cursor->at, HEX_DIGITS);
        } else if (!take_digest(cursor, line)) {
            return false;
        }
        if (!skip(cursor, ",")) {
            return false;
        }
    }
    return cursor->at < cursor->end;
}

/* A tag of S3's may end in a part size, as "S3-SHA256-5M" does. */
static struct method method_of_tag(char *tag)
{
    /* To sha256sum, its own tag in small letters is junk. */
    const bool junk = strcasecmp(tag, "SHA256") == 0 && strcmp(tag, "SHA256") != 0;
    const aeshash_algorithm *algorithm = junk ? NULL : find_algorithm(tag);
    char *dash = strrchr(tag, '-');

    if (algorithm || !dash) {
        return (struct method){algorithm, is_s3(algorithm) ? AESHASH_PARTS_DEFAULT_SIZE : 0};
    }
    *dash = '\0';
    algorithm = find_algorithm(tag);

    const uint64_t part_size = is_s3(algorithm) ? parse_part_size(dash + 1) : 0;
    return (struct method){part_size ? algorithm : NULL, part_size};
}

/* A line of an algorithm that is known, but not offered, is foreign if its digest is whole. */
static bool refuse_tag(struct cursor *cursor, const char *tag, const char *value, struct line *line)
{
    static const char known[] =
        " MD2 MD4 MD5 SHA1 SHA-1 RMD160 RIPEMD160 RIPEMD-160 SHA3-224 SHA3-256 SHA3-384 SHA3-512"
        " SHAKE128 SHAKE-128 SHAKE256 SHAKE-256 BLAKE2b BLAKE2b-128 BLAKE2b-160 BLAKE2b-224"
        " BLAKE2b-256 BLAKE2b-384 BLAKE2b-512 BLAKE2b512 BLAKE2s BLAKE2s-256 BLAKE2s256 BLAKE3 SM3"
        " SKEIN256 SKEIN512 SKEIN1024 TIGER TTH WHIRLPOOL CRC32 CRC32C XXH32 XXH64 XXH3 XXH128 ";
    const struct notation notation = scan_notation(value);
    const size_t length = strcspn(tag, " (");

    if (is_among(known, tag, length) && notation.size > 0 && !value[notation.length]) {
        line->kind = LINE_FOREIGN;
    }
    return refuse(cursor, is_among(" MD5 SHA1 ", tag, length)
                              ? not_offered
                              : "its tag is none of those that --list shows");
}

/* The name runs to the last bracket, and the blanks are optional. */
static bool parse_tagged(const struct line_parser *parser, struct cursor *cursor, struct line *line)
{
    const char *start = cursor->at;
    const size_t length = strcspn(start, " (");
    char tag[LONGEST_TAG] = "";

    memcpy(tag, start, length < sizeof tag ? length : 0);
    cursor->at += length;
    line->checksum.method = method_of_tag(tag);
    line->form = FORM_TAGGED;
    if (!skip(cursor, " (") && !skip(cursor, "(")) {
        return false;
    }

    struct cursor rest = {.at = cursor->end, .end = cursor->end};
    while (rest.at > cursor->at && *rest.at != ')') {
        rest.at--;
    }

    char *bracket = rest.at;
    if (!skip(&rest, ")")) {
        return false;
    }
    skip_blanks(&rest);
    if (!skip(&rest, "=")) {
        return false;
    }
    skip_blanks(&rest);
    if (!line->checksum.method.algorithm) {
        return refuse_tag(cursor, start, rest.at, line);
    }

    const char *value = rest.at;
    if (!take_digest(&rest, line)) {
        return refuse(cursor, describe_other_value(scan_notation(value)));
    }
    if (parser->is_picky ? *rest.at != '\0' : !is_blank(rest.at)) {
        return refuse(cursor, strchr(BLANKS, *rest.at) ? "a blank follows its digest" : NULL);
    }
    *bracket = '\0';
    cursor->end = bracket;
    return true;
}

/* Any word is base64, so one without padding must also have the length of a digest. */
static bool starts_untagged(const struct line_parser *parser, struct notation notation)
{
    if (!notation.is_base64) {
        return notation.length >= MD5_DIGITS;
    }
    return strchr(BLANKS, notation.start[notation.length]) &&
           (notation.size % 3 != 0 || notation.size == aeshash_size(parser->given) ||
            sha2_with_size(notation.size));
}

static bool parse_any_form(struct line_parser *parser, struct cursor *cursor, struct line *line)
{
    const struct notation notation = scan_notation(cursor->at);

    if (parser->sha256_column > 0 && cursor->at[notation.length] == ',') {
        return parse_hashdeep(parser, cursor, line);
    }
    if (starts_untagged(parser, notation)) {
        return parse_untagged(parser, cursor, notation, line);
    }
    if (skip(cursor, "sha256:")) {
        return parse_fsverity(cursor, "FSVERITY-SHA256", line);
    }
    if (skip(cursor, "sha512:")) {
        return parse_fsverity(cursor, "FSVERITY-SHA512", line);
    }
    if (skip(cursor, ";")) {
        return refuse(cursor, "a semicolon does not start a comment; only # does");
    }
    if (skip(cursor, "\"")) { /* S3 puts an ETag in quotes. */
        const struct notation quoted = scan_notation(cursor->at);
        const bool is_etag = !quoted.is_base64 && 2 * quoted.size == MD5_DIGITS;

        return refuse(cursor, is_etag ? decode_untagged(quoted, NULL, &line->checksum) : NULL);
    }
    return parse_tagged(parser, cursor, line);
}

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

static enum line_kind admit(const struct line_parser *parser, struct line *line)
{
    if (parser->only_given && line->checksum.method.algorithm != parser->given) {
        line->remark = "the line is of another algorithm than the command's name gives, so the "
                       "file was not checked; run " PROGRAM " by its own name";
        return LINE_JUNK;
    }
    return LINE_ENTRY;
}

/* Whether a line that is no entry belongs to PGP's armour, which it may open or close. */
static bool take_armour(struct line_parser *parser, struct cursor cursor, struct line *line)
{
    static const char headers[] = " Hash: Charset: Comment: Version: MessageID: NotDashEscaped: ";
    const char *text = cursor.at;

    if (skip(&cursor, "-----BEGIN PGP SIGNED MESSAGE-----")) {
        parser->is_signed = true;
        line->remark = "the list's signature was not verified; to check only what is signed, run: "
                       "set -o pipefail; gpg --decrypt LIST | " PROGRAM " --check";
    } else if (skip(&cursor, "-----BEGIN PGP SIGNATURE-----")) {
        parser->in_signature = true;
    } else if (skip(&cursor, "-----END PGP SIGNATURE-----")) {
        parser->in_signature = false;
    } else if (is_among(headers, text, strcspn(text, " "))) {
        return parser->is_signed || parser->in_signature;
    } else {
        return parser->in_signature && is_blank(text + strspn(text, BASE64_DIGITS "="));
    }
    return is_blank(cursor.at);
}

static enum line_kind classify(struct line_parser *parser, struct cursor cursor, struct line *line)
{
    skip(&cursor, UTF8_MARK);
    if (!parser->zero && cursor.at < cursor.end && cursor.end[-1] == '\r') {
        *--cursor.end = '\0';
    }

    const char *whole = cursor.at;
    const char *first_return = parser->zero ? NULL : strchr(whole, '\r');
    if (*whole == '#' && first_return && holds_digest(first_return)) {
        line->remark = lone_return; /* A whole list would otherwise pass for one comment. */
        return LINE_JUNK;
    }
    if (cursor.at == cursor.end || *whole == '#') {
        return LINE_IGNORED;
    }
    if (!first_return && skip(&cursor, "%%%% ")) {
        const bool understood = parse_hashdeep_header(parser, &cursor, line);

        line->remark = cursor.remark;
        return understood ? LINE_IGNORED : LINE_JUNK;
    }
    skip_blanks(&cursor);
    if (is_blank(cursor.at) || (*cursor.at == '#' && !first_return)) {
        line->remark = parser->is_picky ? "a line that starts with a blank is not ignored" : NULL;
        return parser->is_picky ? LINE_JUNK : LINE_IGNORED;
    }

    const struct cursor start = cursor;
    const bool escaped = skip(&cursor, "\\");
    if (parse_any_form(parser, &cursor, line)) {
        line->name = cursor.at;
        return !escaped || unescape(&cursor) ? admit(parser, line) : LINE_JUNK;
    }
    line->remark = first_return ? lone_return : cursor.remark;
    if (!first_return && (line->kind == LINE_FOREIGN || take_armour(parser, start, line))) {
        return LINE_FOREIGN;
    }
    if (!line->remark && holds_digest(whole)) {
        line->remark = other_layout;
    }
    return LINE_JUNK;
}

void parse_line(struct line_parser *parser, char *bytes, size_t length, struct line *line)
{
    struct cursor cursor = {.at = bytes, .end = bytes + length};
    const size_t before_zero = strlen(bytes);

    *line = (struct line){.kind = LINE_JUNK, .is_zeroed = length - before_zero > 1};
    for (size_t i = before_zero; i < length; i++) {
        line->hides_more |= bytes[i] != '\0' && bytes[i] != '\r';
    }
    if (skip(&cursor, "\xff\xfe") || skip(&cursor, "\xfe\xff")) {
        line->remark = "it starts with the byte-order mark of UTF-16; convert the list to UTF-8";
        parser->is_utf16 = true;
        return;
    }
    line->kind = classify(parser, cursor, line);
    if (before_zero < length) {
        line->kind = line->kind == LINE_ENTRY || *bytes == '#' ? line->kind : LINE_JUNK;
        line->remark = parser->is_utf16 ? NULL
                                        : "it has a zero byte; give --zero for a list that was "
                                          "written so, and convert UTF-16 to UTF-8";
    }
}

/* ---- gpg --print-md ---- */

/* Whether the text has only white space and short groups of hexadecimal digits, or nothing. */
static bool has_only_groups(const char *text)
{
    while (*(text += strspn(text, WHITE_SPACE))) {
        const size_t digits = strspn(text, HEX_DIGITS);

        if (digits == 0 || digits % 2 != 0 || digits > GROUP_DIGITS) {
            return false;
        }
        text += digits;
    }
    return true;
}

bool starts_grouped(const char *text)
{
    const char *colon = strrchr(text, ':');

    return colon && colon > text && strchr(WHITE_SPACE, colon[1]) && has_only_groups(colon + 1);
}

bool continues_grouped(const char *text)
{
    return strpbrk(text, HEX_DIGITS) && has_only_groups(text);
}

void parse_grouped(const struct line_parser *parser, char *text, struct line *line)
{
    struct cursor name = {.at = text, .end = strrchr(text, ':')};
    const char *groups = name.end + 1;

    *line = (struct line){.kind = LINE_JUNK, .form = FORM_GROUPED};
    skip(&name, UTF8_MARK);

    /* Anything shorter is prose, such as "Version: 10". */
    if (strlen(groups) >= MD5_DIGITS && name.at < name.end) {
        *name.end = '\0';
        line->name = name.at;
        line->remark = decode_lone(groups, parser->given, &line->checksum);
        line->kind = line->remark ? LINE_JUNK : admit(parser, line);
    }
}
