#include "sum/format/format.h"

#include <inttypes.h>

enum { CRC32_SIZE = 4, CRC64_SIZE = 8, MD5_SIZE = 16, SHA1_SIZE = 20, SHA224_SIZE = 28 };
enum { MOST_DIGITS_OF_PARTS = 18 };

const char not_offered[] = "MD5 and SHA-1 are not offered, so the file was not checked";

bool checksum_matches(const struct checksum *expected, const struct checksum *actual)
{
    return expected->method.algorithm == actual->method.algorithm &&
           (expected->parts == 0 || expected->parts == actual->parts) &&
           memcmp(expected->digest, actual->digest, aeshash_size(actual->method.algorithm)) == 0;
}

/* ---- Reading ---- */

static int digit_value(char digit)
{
    return (digit & 0xf) + 9 * (digit >> 6);
}

void decode_hex(uint8_t *bytes, size_t size, const char *digits)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(digit_value(digits[2 * i]) << 4 | digit_value(digits[2 * i + 1]));
    }
}

/* Returns false if the last digit has bits that belong to no byte. */
static bool decode_base64(uint8_t *bytes, size_t size, const char *digits)
{
    static const char alphabet[] = BASE64_DIGITS;
    unsigned bits = 0;
    unsigned count = 0;

    for (const uint8_t *end = bytes + size; bytes < end;) {
        bits = bits << 6 | (unsigned)(strchr(alphabet, *digits++) - alphabet);
        count += 6;
        if (count >= 8) {
            count -= 8;
            *bytes++ = (uint8_t)(bits >> count);
            bits &= (1U << count) - 1;
        }
    }
    return bits == 0;
}

/* SHA-256 in hexadecimal with one slip in it would otherwise pass for SHA-384 in base64. */
static bool is_mostly_hex(const char *text, size_t length)
{
    size_t others = 0;

    for (size_t i = 0; i < length; i++) {
        others += !strchr(HEX_DIGITS, text[i]);
    }
    return others < length / 8;
}

struct notation scan_notation(const char *text)
{
    const size_t hex = strspn(text, HEX_DIGITS);
    struct notation notation = {.start = text, .length = hex, .size = hex % 2 ? 0 : hex / 2};

    if (text[hex] != ' ' && text[hex] != '\0') {
        const size_t digits = hex + strspn(text + hex, BASE64_DIGITS);
        const size_t padding = strspn(text + digits, "=");

        if (digits > 0 && padding <= 2 && (digits + padding) % 4 == 0 &&
            (padding > 0 || (digits > hex && !is_mostly_hex(text, digits)))) {
            notation = (struct notation){text, digits + padding, 3 * digits / 4, true, 0};
        }
    }

    const char *suffix = text + notation.length;
    const size_t digits = *suffix == '-' ? strspn(suffix + 1, "0123456789") : 0;
    if (digits > 0 && digits <= MOST_DIGITS_OF_PARTS && suffix[1] != '0') {
        notation.parts = strtoull(suffix + 1, NULL, 10);
        notation.length += 1 + digits;
    }
    return notation;
}

bool decode_notation(struct notation notation, struct checksum *checksum)
{
    const aeshash_algorithm *algorithm = checksum->method.algorithm;

    if (!algorithm || notation.size != aeshash_size(algorithm) ||
        (notation.parts > 0 && !is_s3(algorithm))) {
        return false;
    }
    checksum->parts = notation.parts;
    if (notation.is_base64) {
        return decode_base64(checksum->digest, notation.size, notation.start);
    }
    decode_hex(checksum->digest, notation.size, notation.start);
    return true;
}

const char *describe_other_value(struct notation notation)
{
    if (notation.size == CRC32_SIZE || notation.size == CRC64_SIZE) {
        return "the value is a CRC, which is not offered; ask the store for a SHA-256 checksum";
    }
    if (notation.size == MD5_SIZE && notation.parts > 0) {
        return "the value is an ETag, made of MD5 digests, which are not offered; ask the store "
               "for a SHA-256 checksum";
    }
    return NULL;
}

const char *decode_untagged(struct notation notation, const aeshash_algorithm *given,
                            struct checksum *checksum)
{
    const aeshash_algorithm *of_parts = notation.parts > 0 ? s3_with_size(notation.size) : NULL;

    /* A value has one algorithm. The joined digests of parts are a file whose SHA-2 is the same. */
    if (of_parts && (!given || given == aeshash_parts_inner(of_parts))) {
        given = of_parts;
    }
    *checksum = (struct checksum){.method = {given ? given : sha2_with_size(notation.size), 0}};
    if (decode_notation(notation, checksum)) {
        if (is_s3(given) && notation.parts != 1) {
            checksum->doubt = DOUBT_PART_SIZE;
        } else if (!given && notation.is_base64 && s3_with_size(notation.size)) {
            checksum->doubt = DOUBT_PARTS;
        }
        return NULL;
    }
    if (describe_other_value(notation)) {
        return describe_other_value(notation);
    }
    if (notation.size == MD5_SIZE) {
        return "the value is an MD5 digest or an ETag; MD5 and SHA-1 are not offered, so the file "
               "was not checked";
    }
    if (notation.size == SHA1_SIZE) {
        return not_offered;
    }
    if (notation.size == 0 || notation.size != aeshash_size(checksum->method.algorithm)) {
        return "its digest has another length than the algorithm gives; see --algorithm";
    }
    return notation.parts > 0 ? "only the values of s3-sha256 and s3-sha512 end in -N"
                              : "its base64 ends in a digit that no digest gives";
}

const char *decode_lone(const char *text, const aeshash_algorithm *given, struct checksum *checksum)
{
    const char *problem = "a digest has only hexadecimal digits, or is in base64; name its "
                          "algorithm with --algorithm";
    char *joined = or_die(calloc(strlen(text) + 1, 1));
    size_t length = 0;

    for (; *text; text++) {
        if (!strchr(WHITE_SPACE ":\"", *text)) {
            joined[length++] = *text;
        }
    }

    const struct notation notation = scan_notation(joined);
    if (notation.length > 0 && notation.length == length) {
        problem = decode_untagged(notation, given, checksum);
    }
    free(joined);
    return problem;
}

bool holds_digest(const char *text)
{
    size_t hex = 0, base64 = 0;

    for (; *text; text++) {
        if (*text == '=' && 3 * base64 / 4 >= SHA224_SIZE) {
            return true;
        }
        base64 = strchr(BASE64_DIGITS, *text) ? base64 + 1 : 0;

        /* Groups of digits count as one run. */
        hex = strchr(HEX_DIGITS, *text) ? hex + 1 : strchr(BLANKS ":-", *text) ? hex : 0;
        if (hex / 2 >= SHA224_SIZE) {
            return true;
        }
    }
    return false;
}

/* ---- Writing ---- */

void append_base64(struct string *text, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 3) {
        const size_t count = size - at < 3 ? size - at : 3;
        uint8_t group[3] = {0};
        char digits[] = "====";

        memcpy(group, (const uint8_t *)bytes + at, count);
        const uint32_t bits = (uint32_t)group[0] << 16 | (uint32_t)group[1] << 8 | group[2];
        for (size_t i = 0; i <= count; i++) {
            digits[i] = BASE64_DIGITS[bits >> (18 - 6 * i) & 0x3f];
        }
        append(text, digits);
    }
}

void append_checksum(struct string *text, const struct checksum *checksum)
{
    const size_t size = aeshash_size(checksum->method.algorithm);
    char digits[2 * AESHASH_MAX_SIZE];

    if (checksum->parts > 0) {
        append_base64(text, checksum->digest, size);
        append_format(text, "-%" PRIu64, checksum->parts);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        digits[2 * i] = HEX_DIGITS[checksum->digest[i] >> 4];
        digits[2 * i + 1] = HEX_DIGITS[checksum->digest[i] & 0xf];
    }
    append_bytes(text, digits, 2 * size);
}
