#include "sum/quote.h"

#include <stdbool.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define SPECIAL_TO_SHELLS " !\"#$&'()*:;<=>?[\\]^`{|}~"

enum { LONGEST_SHOWN = 4096 };

/* The bytes in the first character, or 0 unless the locale can print it. */
static size_t printable_size(const char *text, const char *end)
{
    mbstate_t state = {0};
    wchar_t character;
    const size_t left = (size_t)(end - text);
    const size_t size = mbrtowc(&character, text, left, &state);

    return size <= left && iswprint((wint_t)character) ? size : 0;
}

static bool is_printable(const char *text, const char *end)
{
    for (size_t size; text < end; text += size) {
        size = printable_size(text, end);
        if (size == 0) {
            return false;
        }
    }
    return true;
}

static void print_escaped(FILE *stream, const char *text, const char *end)
{
    while (text < end) {
        const size_t size = printable_size(text, end);

        if (size == 0) {
            fprintf(stream, "\\%03o", (unsigned char)*text++);
        } else {
            fprintf(stream, "%s%.*s", strchr("'\\", *text) ? "\\" : "", (int)size, text);
            text += size;
        }
    }
}

void print_quoted(FILE *stream, const char *name)
{
    const int length = (int)strnlen(name, LONGEST_SHOWN);
    const char *end = name + length;

    if (!is_printable(name, end) || strchr(name, '\'')) {
        fputs("$'", stream);
        print_escaped(stream, name, end);
        fputs("'", stream);
    } else if (length == 0 || strpbrk(name, SPECIAL_TO_SHELLS)) {
        fprintf(stream, "'%.*s'", length, name);
    } else {
        fprintf(stream, "%.*s", length, name);
    }
    fputs(*end ? "..." : "", stream);
}
