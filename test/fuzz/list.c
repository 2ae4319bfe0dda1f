/*
 * aeshashsum's parser of lines. An input is a byte that stands for --algorithm and --zero, and then
 * a list. What a line gives must stand in it, and must survive being written and read again.
 */
#include <openssl/evp.h>
#include <strings.h>

#include "fuzz/target.h"
#include "sum/format/format.h"

static bool contains(const struct string *whole, const char *text,
                     int (*compare)(const char *, const char *, size_t))
{
    for (size_t at = 0; at + strlen(text) <= whole->length; at++) {
        if (compare(whole->bytes + at, text, strlen(text)) == 0) {
            return true;
        }
    }
    return false;
}

/* Digests may stand in groups, and --expect also drops colons and quotes. */
static void check_digest_is_in(const uint8_t *bytes, size_t length, const struct checksum *checksum)
{
    const size_t size = aeshash_size(checksum->method.algorithm);
    char hex[2 * AESHASH_MAX_SIZE + 1] = "";
    char base64[2 * AESHASH_MAX_SIZE];
    struct string joined = {0};

    for (size_t i = 0; i < length; i++) {
        append_bytes(&joined, (const char *)bytes + i, !strchr(WHITE_SPACE ":\"", bytes[i]));
    }
    for (size_t i = 0; i < size; i++) {
        snprintf(hex + 2 * i, 3, "%02x", checksum->digest[i]);
    }
    EVP_EncodeBlock((unsigned char *)base64, checksum->digest, (int)size);
    assert_true(contains(&joined, hex, strncasecmp) || contains(&joined, base64, strncmp));
    free(joined.bytes);
}

static void check_round_trip(const struct line *entry, struct line_style style)
{
    const struct checksum *checksum = &entry->checksum;
    struct line_parser parser = {.given = checksum->method.algorithm, .zero = style.zero};
    struct string text = {0};
    struct line again;

    format_entry(&text, style, checksum, entry->name);
    cut(&text, text.length - 1);
    parse_line(&parser, text.bytes, text.length, &again);
    assert_int_equal(again.kind, LINE_ENTRY);
    assert_ptr_equal(again.checksum.method.algorithm, checksum->method.algorithm);
    assert_true(again.checksum.parts == checksum->parts);
    assert_true(style.form != FORM_TAGGED || checksum->method.part_size == 0 ||
                again.checksum.method.part_size == checksum->method.part_size);
    assert_memory_equal(again.checksum.digest, checksum->digest,
                        aeshash_size(checksum->method.algorithm));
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
    if (!decode_lone(copy, parser->given, &line.checksum)) {
        check_digest_is_in(bytes, length, &line.checksum);
    }
    parse_line(parser, copy, length, &line);
    if (line.kind == LINE_JUNK && !zero && !parser->zero) {
        memcpy(copy, bytes, length);
        if (starts_grouped(copy)) {
            parse_grouped(parser, copy, &line);
        }
    }
    assert_true(line.hides_more || !zero || bytes[length - 1] == '\0' || bytes[length - 1] == '\r');
    if (line.kind == LINE_ENTRY) {
        assert_true(line.name >= copy && line.name + strlen(line.name) <= copy + length);
        check_digest_is_in(bytes, length, &line.checksum);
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
