#include "sum/base/base.h"

#include <strings.h>

#define SPECIAL_TO_SHELLS " !\"#$&'()*:;<=>?[\\]^`{|}~"

enum { STRAY_BYTES = 0xdc00, LONGEST_QUOTED = 4096 };

size_t decode_character(const char *text, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t value = bytes[0] & (0x7fU >> length);
    size_t taken = 1;

    for (; bytes[0] >= 0xc0 && taken < length && (bytes[taken] & 0xc0) == 0x80; taken++) {
        value = value << 6 | (bytes[taken] & 0x3f);
    }
    if (taken == length && bytes[0] < 0xf8 && value >= least[length] && value <= 0x10ffff &&
        (value < 0xd800 || value > 0xdfff)) {
        *character = value;
        return length;
    }
    *character = bytes[0] < 0x80 ? bytes[0] : STRAY_BYTES + bytes[0];
    return 1;
}

bool is_stray(uint32_t character)
{
    return (character & ~0xffU) == STRAY_BYTES;
}

bool is_unsafe(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || is_stray(character) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

bool has_character(const char *text, bool (*test)(uint32_t character))
{
    for (uint32_t character; *text;) {
        text += decode_character(text, &character);
        if (test(character)) {
            return true;
        }
    }
    return false;
}

static bool is_visible(uint32_t character)
{
    return character != ' ' && (character < '\t' || character > '\r') && character != 0xa0 &&
           (character < 0x2000 || character > 0x200b) && character != 0x202f &&
           character != 0x205f && character != 0x3000;
}

bool is_blank(const char *text)
{
    return !has_character(text, is_visible);
}

void append_format(struct string *text, const char *format, ...)
{
    FORMATTED(more);

    append(text, more);
}

void append_escaped(struct string *text, const char *name, const char *special, const char *letters,
                    bool in_octal)
{
    for (size_t length; *name; name += length) {
        const char *found = strchr(special, *name);
        uint32_t character;

        length = decode_character(name, &character);
        if (found) {
            append_bytes(text, (const char[]){'\\', letters[found - special]}, 2);
        } else if (in_octal && is_unsafe(character)) {
            for (size_t i = 0; i < length; i++) {
                append_format(text, "\\%03o", (uint8_t)name[i]);
            }
        } else {
            append_bytes(text, name, length);
        }
    }
}

const char *quoted(struct string *room, const char *name)
{
    char *shown = or_die(strndup(name, LONGEST_QUOTED));
    const bool escapes = has_character(shown, is_unsafe) || strchr(shown, '\'');
    const char *quote = escapes || !*shown || strpbrk(shown, SPECIAL_TO_SHELLS) ? "'" : "";

    assign(room, escapes ? "$'" : quote);
    append_escaped(room, shown, escapes ? "'\\" : "", "'\\", escapes);
    append(room, quote);
    append(room, name[strlen(shown)] ? "..." : "");
    free(shown);
    return room->bytes;
}

bool is_among(const char *words, const char *text, size_t length)
{
    for (; words[1]; words = strchr(words + 1, ' ')) {
        if (strncasecmp(words + 1, text, length) == 0 && words[1 + length] == ' ') {
            return true;
        }
    }
    return false;
}
