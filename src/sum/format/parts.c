#include "sum/format/format.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/param.h>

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
    size_t unit = 0;

    if (size != 0 && size != AESHASH_PARTS_DEFAULT_SIZE) {
        for (; units[unit] && size % 1024 == 0; unit++) {
            size /= 1024;
        }
        append_format(text, "-%" PRIu64, size);
        append_bytes(text, units + unit - (unit > 0), unit > 0);
    }
}

uint64_t count_parts(uint64_t file_size, uint64_t part_size)
{
    return file_size == 0 ? 1 : (file_size - 1) / part_size + 1;
}

bool has_default_part_size(const struct checksum *checksum)
{
    const uint64_t size = checksum->method.part_size;

    return size == AESHASH_PARTS_DEFAULT_SIZE ||
           (checksum->parts <= FILES_MOST_PARTS &&
            size == files_default_part_size(size * checksum->parts));
}

static void try_size(guess_array *guesses, uint64_t parts, uint64_t file_size, uint64_t size)
{
    /* All sizes that hold the whole file give one digest, so only the first of them is kept. */
    for (size_t i = 0; i < guesses->count; i++) {
        const struct guess known = guesses->items[i];

        size = known.size == size || MIN(known.size, size) > file_size ? 0 : size;
    }
    for (int empty = 0; empty < 2 && size > 0 && size <= AESHASH_PARTS_MAX_SIZE; empty++) {
        if ((parts == 0 || parts == count_parts(file_size, size) + (uint64_t)empty) &&
            (!empty || (file_size > 0 && file_size % size == 0))) {
            PUSH(*guesses, (struct guess){size, empty});
        }
    }
}

uint64_t uploaders_part_size(size_t uploader, uint64_t file_size)
{
    const uint64_t share = file_size / FILES_MOST_PARTS;
    const uint64_t least = count_parts(file_size, FILES_MOST_PARTS); /* the share, rounded up */
    const uint64_t sizes[UPLOADERS] = {
        files_default_part_size(file_size),    /* boto3 and the AWS CLI */
        17179870,                              /* the console */
        MAX(count_parts(share, MIB), 5) * MIB, /* rclone */
        MAX(share + 1, 5 * MIB),               /* the SDK for Go */
        MAX(least, 5 * MIB),                   /* the SDK for JavaScript */
        MAX(least, 8 * MIB),                   /* the CRT client, and the SDK for Java 2 */
        16 * MIB,                              /* minio-go */
    };

    return sizes[uploader];
}

guess_array guess_part_sizes(const struct checksum *expected, const size_array *chosen,
                             uint64_t file_size)
{
    const uint64_t stated = expected->method.part_size, parts = expected->parts;
    guess_array guesses = {0};

    /* A tag with no size stands for the default, but people also put it before S3's values. */
    try_size(&guesses, parts, file_size, stated);
    if (stated != 0 && stated != AESHASH_PARTS_DEFAULT_SIZE) {
        return guesses;
    }

    const bool default_fits = guesses.count > 0 && !guesses.items[0].ends_empty;
    for (size_t i = 0; i < chosen->count; i++) {
        try_size(&guesses, parts, file_size, chosen->items[i]);
    }
    for (size_t i = 0; i < UPLOADERS && !default_fits; i++) {
        try_size(&guesses, parts, file_size, uploaders_part_size(i, file_size));
    }
    try_size(&guesses, parts, file_size, parts == 1 ? AESHASH_PARTS_MAX_SIZE : 0);
    return guesses;
}
