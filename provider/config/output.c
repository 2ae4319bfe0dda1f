/* Writes lines that OpenSSL's parser reads back as they were meant. */
#include <ctype.h>
#include <openssl/bio.h>
#include <string.h>

#include "config.h"

/* The parser takes the rest for comments, variables, quotes, escapes or the end of a name. */
static bool is_plain_in_name(unsigned char character)
{
    return isalnum(character) || strchr("_-./", character);
}

static bool is_plain_in_value(unsigned char character)
{
    return !strchr("#$\"'`\\", character);
}

static void write_escaped(BIO *out, const char *text, bool is_plain(unsigned char))
{
    for (; *text; text++) {
        if (*text == '\n' || *text == '\r') {
            BIO_puts(out, *text == '\n' ? "\\n" : "\\r");
        } else {
            BIO_printf(out, "%s%c", is_plain((unsigned char)*text) ? "" : "\\", *text);
        }
    }
}

/* Empty quotes keep a space at either end from being trimmed. */
static void write_value(BIO *out, const char *value)
{
    BIO_puts(out, isspace((unsigned char)*value) ? "\"\"" : "");
    write_escaped(out, value, is_plain_in_value);
    BIO_puts(out, *value && isspace((unsigned char)value[strlen(value) - 1]) ? "\"\"" : "");
}

/* Writes the added lines of a section, if `first` is the first of them. */
static void write_section(BIO *out, const struct host_file *file, const struct line *first)
{
    const struct line *line = first_in(file, first->section);

    while (!line->added) {
        line = next_in_section(line);
    }
    if (line != first) {
        return;
    }
    BIO_puts(out, "\n[");
    write_escaped(out, line->section, is_plain_in_name);
    BIO_puts(out, "]\n");
    for (; line; line = next_in_section(line)) {
        BIO_printf(out, "%s = ", line->key); /* The parser leaves a key's escapes in it. */
        write_value(out, line->value);
        BIO_puts(out, "\n");
    }
}

/* Frees `out`, and returns its text for the caller to free. */
static char *take_text(BIO *out)
{
    char *bytes = NULL;
    const long size = BIO_get_mem_data(out, &bytes);
    char *text = formatted("%.*s", (int)size, size > 0 ? bytes : "");

    BIO_free(out);
    return text;
}

char *escaped_value(const char *value)
{
    BIO *out = allocated(BIO_new(BIO_s_mem()));

    write_value(out, value);
    return take_text(out);
}

char *added_lines(const struct host_file *file)
{
    BIO *out = allocated(BIO_new(BIO_s_mem()));

    for (const struct line *line = file->first; line; line = line->next) {
        if (line->added && !line->replaced) {
            write_section(out, file, line);
        }
    }
    return take_text(out);
}
