/*
 * aeshashsum's parser of lines. An input is a byte that stands for --algorithm and --zero, and then
 * a list. What a line gives must stand in it, and must survive being written and read again.
 */
#include <openssl/evp.h>
#include <strings.h>

#include "fuzz/target.h"
#include "sum/line.h"

static bool contains(const uint8_t *bytes, size_t length, const char *text,
                     int (*compare)(const char *, const char *, size_t))
{
    for (size_t at = 0; at + strlen(text) <= length; at++) {
        if (compare((const char *)bytes + at, text, strlen(text)) == 0) {
            return true;
        }
    }
    return false;
}

static void check_digest_is_in(const uint8_t *bytes, size_t length, const struct line *entry)
{
    const size_t size = aeshash_size(entry->algorithm);
    char hex[2 * AESHASH_MAX_SIZE + 1] = "";
    char base64[2 * AESHASH_MAX_SIZE];

    for (size_t i = 0; i < size; i++) {
        snprintf(hex + 2 * i, 3, "%02x", entry->digest[i]);
    }
    EVP_EncodeBlock((unsigned char *)base64, entry->digest, (int)size);
    assert_true(contains(bytes, length, hex, strncasecmp) ||
                (entry->form == FORM_TAGGED && contains(bytes, length, base64, strncmp)));
}

static void check_round_trip(const struct line *entry, struct line_style style)
{
    struct line_parser parser = {.given = entry->algorithm, .zero = style.zero};
    struct text text = {0};
    struct line again;

    format_entry(&text, &style, entry->algorithm, entry->digest, entry->name);
    cut(&text, text.length - 1);
    parse_line(&parser, text.bytes, text.length, &again);
    assert_int_equal(again.kind, LINE_ENTRY);
    assert_ptr_equal(again.algorithm, entry->algorithm);
    assert_memory_equal(again.digest, entry->digest, aeshash_size(entry->algorithm));
    assert_string_equal(again.name, entry->name);
    free(text.bytes);
}

static void check_line(struct line_parser *parser, const uint8_t *bytes, size_t length)
{
    const enum line_form before = parser->untagged_form;
    const uint8_t *zero = memchr(bytes, 0, length);
    struct line line;

    /* In memory of its exact size, AddressSanitizer sees any step outside. */
    char *copy = calloc(length + 1, 1);
    assert_non_null(copy);

    memcpy(copy, bytes, length);
    if (!parse_lone_digest(parser, copy, &line)) {
        line.form = FORM_NONE;
        check_digest_is_in(bytes, length, &line);
    }
    parse_line(parser, copy, length, &line);
    assert_true(line.hides_more || !zero || bytes[length - 1] == '\0' || bytes[length - 1] == '\r');
    if (line.kind == LINE_ENTRY) {
        assert_true(line.name > copy && line.name + strlen(line.name) <= copy + length);
        check_digest_is_in(bytes, length, &line);
        check_round_trip(&line, (struct line_style){.form = FORM_TAGGED, .zero = parser->zero});
        if (*line.name) {
            check_round_trip(&line, (struct line_style){.form = FORM_MARKED, .zero = parser->zero});
        }
    }
    assert_true(before == FORM_NONE || parser->untagged_form == before);
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {data, size};
    const size_t choice = take_byte(&input);
    struct line_parser parser = {.zero = choice >= 128};
    const char *name;
    aeshash_standing standing;

    if (choice % 128 > 0 && aeshash_list(choice % 128 - 1, &name, &standing) == AESHASH_OK) {
        parser.given = find_algorithm(name);
    }
    while (input.left > 0) {
        const uint8_t *end = memchr(input.next, parser.zero ? '\0' : '\n', input.left);
        const size_t length = end ? (size_t)(end - input.next) : input.left;

        check_line(&parser, input.next, length);
        input.next += length;
        input.left -= length;
        take_byte(&input);
    }
    return 0;
}
