/* Reads the offsets between packed messages, and checks each one as it is read. */
#ifndef AESHASH_OFFSETS_H
#define AESHASH_OFFSETS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Each offset is loaded once, so another thread that changes it cannot get past the check. */
struct offset_reader {
    const uint8_t *item; /* The offset that was read last. It may have any alignment. */
    size_t item_size;    /* 4 or 8 */
    uint64_t data_size;  /* At most INT64_MAX, so that a negative offset counts as past the end. */
    uint64_t start, end; /* The bounds of the message that was read last. */
};

static inline uint64_t offset_load(const uint8_t *item, size_t item_size)
{
    int32_t narrow;
    uint64_t wide;

    if (item_size == sizeof narrow) {
        memcpy(&narrow, item, sizeof narrow);
        return (uint64_t)(int64_t)narrow;
    }
    memcpy(&wide, item, sizeof wide);
    return wide;
}

/* A reader whose next message is number `first`. */
static inline struct offset_reader offsets_from(const void *offsets, size_t item_size, size_t first,
                                                uint64_t data_size)
{
    const uint8_t *item = (const uint8_t *)offsets + first * item_size;

    return (struct offset_reader){item, item_size, data_size, 0, offset_load(item, item_size)};
}

/* Reads the next message's bounds. False if they run backwards or leave the data. */
static inline bool offsets_next(struct offset_reader *reader)
{
    reader->item += reader->item_size;
    reader->start = reader->end;
    reader->end = offset_load(reader->item, reader->item_size);
    return reader->start <= reader->end && reader->end <= reader->data_size;
}

#endif
