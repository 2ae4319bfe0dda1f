/*
 * aeshashsum's parser of lines. An input is a byte that picks the digest of untagged lines, and
 * then a list. What a line gives must survive being written as a tagged line and read again.
 */
#include <strings.h>

#include "fuzz/target.h"
#include "sum/line.h"

/* In memory of its exact size, where AddressSanitizer sees any step outside. */
static char *copy_of(const void *bytes, size_t length)
{
    char *copy = calloc(length + 1, 1);

    assert_non_null(copy);
    return memcpy(copy, bytes, length);
}

static void write_hex(char *hex, const struct entry *entry)
{
    for (size_t i = 0; i < entry->digest->size; i++) {
        snprintf(hex + 2 * i, 3, "%02x", entry->expected[i]);
    }
}

static void check_digest_is_in(const uint8_t *line, size_t length, const char *hex)
{
    size_t at = 0;

    while (at + strlen(hex) <= length &&
           strncasecmp((const char *)line + at, hex, strlen(hex)) != 0) {
        at++;
    }
    assert_true(at + strlen(hex) <= length);
}

static void check_round_trip(const struct entry *entry, const char *hex)
{
    struct line_parser parser = {.untagged_digest = &algorithms[0]};
    struct entry again;
    char *line;
    size_t length;
    FILE *stream = open_memstream(&line, &length);

    fprintf(stream, "\\%s (", tag_of(entry->digest));
    for (const char *next = entry->name; *next; next++) {
        if (*next == '\\' || *next == '\r' || *next == '\n') {
            fprintf(stream, "\\%c", *next == '\r' ? 'r' : *next == '\n' ? 'n' : '\\');
        } else {
            fputc(*next, stream);
        }
    }
    fprintf(stream, ") = %s", hex);
    fclose(stream);

    assert_int_equal(parse_line(&parser, line, length, &again), LINE_ENTRY);
    assert_ptr_equal(again.digest, entry->digest);
    assert_memory_equal(again.expected, entry->expected, entry->digest->size);
    assert_string_equal(again.name, entry->name);
    free(line);
}

static void check_line(struct line_parser *parser, const uint8_t *bytes, size_t length)
{
    const enum untagged_form before = parser->form;
    char *line = copy_of(bytes, length);
    struct entry entry;

    if (parse_line(parser, line, length, &entry) == LINE_ENTRY) {
        char hex[2 * MAX_DIGEST_SIZE + 1] = "";

        assert_true(entry.name > line && entry.name + strlen(entry.name) <= line + length);
        assert_int_equal(entry.remark != NULL, memchr(bytes, 0, length) != NULL);
        write_hex(hex, &entry);
        check_digest_is_in(bytes, length, hex);
        check_round_trip(&entry, hex);
    }
    assert_true(before == FORM_UNDECIDED || parser->form == before);
    free(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {data, size};
    struct line_parser parser = {.untagged_digest =
                                     &algorithms[take_below(&input, ALGORITHM_COUNT)]};

    while (input.left > 0) {
        const uint8_t *newline = memchr(input.next, '\n', input.left);
        const size_t length = newline ? (size_t)(newline - input.next) : input.left;

        check_line(&parser, input.next, length);
        input.next += length;
        input.left -= length;
        take_byte(&input);
    }
    return 0;
}
