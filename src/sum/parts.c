#include "sum/parts.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

enum { MIB = 1 << 20, MOST_PARTS = 10000, CONSOLE_PART_SIZE = 17179870 };

static const char units[] = "KMG";

uint64_t parse_part_size(const char *text)
{
    const char *end = text + strspn(text, "0123456789");
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    const int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    const uint64_t number = end > text ? strtoull(text, NULL, 10) : 0;

    if (end[unit != NULL] != '\0' || number > (uint64_t)AESHASH_PARTS_MAX_SIZE >> shift) {
        return 0;
    }
    return number << shift >= AESHASH_PARTS_MIN_SIZE ? number << shift : 0;
}

void append_part_size(struct string *text, uint64_t size)
{
    char digits[24];
    size_t unit = 0;

    for (; units[unit] && size % 1024 == 0; unit++) {
        size /= 1024;
    }
    snprintf(digits, sizeof digits, "%" PRIu64, size);
    append(text, digits);
    if (unit > 0) {
        append_bytes(text, &units[unit - 1], 1);
    }
}

uint64_t count_parts(uint64_t file_size, uint64_t part_size)
{
    return file_size == 0 ? 1 : (file_size - 1) / part_size + 1;
}

bool has_usual_part_size(const struct checksum *checksum)
{
    const uint64_t size = checksum->method.part_size;

    return size == AESHASH_PARTS_DEFAULT_SIZE ||
           (checksum->parts <= MOST_PARTS &&
            size == files_default_part_size(size * checksum->parts));
}

/* A tag that names no size stands for the default, but people also put it before S3's values. */
bool needs_guess(const struct checksum *expected)
{
    const uint64_t stated = expected->method.part_size;

    return is_s3(expected->method.algorithm) &&
           (stated == 0 || stated == AESHASH_PARTS_DEFAULT_SIZE);
}

static uint64_t rclone_part_size(uint64_t file_size)
{
    const uint64_t mebibytes = count_parts(file_size / MOST_PARTS, MIB);

    return (mebibytes > 5 ? mebibytes : 5) * MIB;
}

struct guesses {
    uint64_t parts, file_size;
    uint64_t *sizes;
    int count;
};

/* All sizes that hold the whole file give one digest, so only the first of them is kept. */
static void guess(struct guesses *guesses, uint64_t size)
{
    if (size == 0 || size > AESHASH_PARTS_MAX_SIZE ||
        (guesses->parts > 0 && guesses->parts != count_parts(guesses->file_size, size))) {
        return;
    }
    for (int i = 0; i < guesses->count; i++) {
        const uint64_t known = guesses->sizes[i];

        if (known == size || (known >= guesses->file_size && size >= guesses->file_size)) {
            return;
        }
    }
    guesses->sizes[guesses->count++] = size;
}

int guess_part_sizes(const struct checksum *expected, uint64_t chosen, uint64_t file_size,
                     uint64_t sizes[MOST_GUESSES])
{
    struct guesses guesses = {expected->parts, file_size, sizes, 0};

    guess(&guesses, expected->method.part_size);
    guess(&guesses, chosen);
    if (chosen == 0 && guesses.count == 0) {
        guess(&guesses, files_default_part_size(file_size)); /* boto3 and the AWS CLI */
        guess(&guesses, CONSOLE_PART_SIZE);
        guess(&guesses, rclone_part_size(file_size)); /* and the SDKs for Go and JavaScript */
        guess(&guesses, 16 * MIB);                    /* minio-go */
    }
    if (chosen == 0 && guesses.count == 0) {
        guess(&guesses, AESHASH_PARTS_MAX_SIZE); /* A single part needs no guess. */
    }
    return guesses.count;
}
