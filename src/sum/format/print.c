#include "sum/format/format.h"

/* Whether the list's reader would take an untagged digest for one of this method. */
static bool needs_no_tag(const struct list *list, struct method method)
{
    const aeshash_algorithm *given = list->parser.given;

    if (is_s3(method.algorithm)) {
        return method.part_size == AESHASH_PARTS_DEFAULT_SIZE &&
               (!given || given == method.algorithm);
    }
    return method.algorithm == (given ? given : sha2_with_size(aeshash_size(method.algorithm)));
}

struct line_style style_in_list(const struct list *list, struct line_style wanted,
                                struct method method)
{
    const enum line_form untagged = list->parser.untagged_form;

    if (wanted.form == FORM_NONE) {
        const bool has_own_style = list->entries > 0 && list->first.form != FORM_HASHDEEP;
        const bool is_tagged =
            has_own_style ? list->first.form != untagged : !goes_untagged(method.algorithm);

        wanted.form = is_tagged ? FORM_TAGGED : FORM_MARKED;
    }
    if (!needs_no_tag(list, method)) {
        wanted.form = FORM_TAGGED;
    } else if (wanted.form == FORM_MARKED && untagged == FORM_BARE) {
        wanted.form = FORM_BARE;
    }
    return wanted;
}

enum escaping { ESCAPE_NOTHING, ESCAPE_FOR_LIST, ESCAPE_FOR_TERMINAL };

static enum escaping escaping_for(const char *name, const char *special, bool terminal)
{
    if (terminal && has_character(name, is_unsafe)) {
        return ESCAPE_FOR_TERMINAL;
    }
    return strpbrk(name, special) ? ESCAPE_FOR_LIST : ESCAPE_NOTHING;
}

static void append_name(struct string *text, const char *name, enum escaping escaping)
{
    if (escaping == ESCAPE_NOTHING) {
        append(text, name);
    } else {
        append_escaped(text, name, ESCAPED_BYTES, ESCAPE_LETTERS, escaping == ESCAPE_FOR_TERMINAL);
    }
}

void format_entry(struct string *text, struct line_style style, const struct checksum *checksum,
                  const char *name)
{
    const enum escaping escaping =
        escaping_for(name, style.zero ? "" : ESCAPED_BYTES, style.terminal);

    assign(text, escaping != ESCAPE_NOTHING ? "\\" : "");

    /* At the top of a list, such a name would turn a bare line into a marked one. */
    if (style.form == FORM_TAGGED || (style.form == FORM_BARE && (*name == ' ' || *name == '*'))) {
        append(text, tag_of(checksum->method.algorithm));
        append_part_size(text, checksum->method.part_size);
        append(text, " (");
        append_name(text, name, escaping);
        append(text, ") = ");
        append_checksum(text, checksum);
    } else {
        append_checksum(text, checksum);
        append(text, style.form == FORM_BARE ? " " : style.binary ? " *" : "  ");
        append_name(text, name, escaping);
    }
    append_bytes(text, style.zero ? "" : "\n", 1);
}

void format_verdict(struct string *text, const char *name, const char *verdict, const char *from)
{
    /* Only a newline calls for escaping, in coreutils 9.1. */
    const enum escaping of_name = escaping_for(name, "\n", console_is_terminal());
    const enum escaping of_from = escaping_for(from ? from : "", "\n", console_is_terminal());
    const enum escaping escaping = of_name > of_from ? of_name : of_from;

    assign(text, escaping != ESCAPE_NOTHING ? "\\" : "");
    append_name(text, name, escaping);
    append_format(text, ": %s%s", verdict, from ? " from " : "");
    append_name(text, from ? from : "", escaping);
    append(text, "\n");
}

/* ---- JSON ---- */

static void append_json_string(struct string *text, const char *string)
{
    append(text, "\"");
    while (*string) {
        uint32_t character;
        const size_t length = decode_character(string, &character);

        if (is_unsafe(character)) {
            append_format(text, "\\u%04x", (unsigned)(character & 0xffff));
        } else {
            append(text, character == '"' || character == '\\' ? "\\" : "");
            append_bytes(text, string, length);
        }
        string += length;
    }
    append(text, "\"");
}

/* Many parsers replace the escape of a stray byte, so such a name also comes in base64. */
void append_json_member(struct string *text, const char *key, const char *value)
{
    append_format(text, "%s\"%s\":%s", text->length > 0 ? "," : "{", key, value ? "" : "null");
    if (value) {
        append_json_string(text, value);
    }
    if (value && has_character(value, is_stray)) {
        append_format(text, ",\"%s_base64\":\"", key);
        append_base64(text, value, strlen(value));
        append(text, "\"");
    }
}
