/*
 * Reads the rows of an Arrow array. Arrow's interface carries the sizes of few buffers, so an
 * array's length and its last offset are trusted. No other offset, view, index or run end is.
 */
#ifndef AESHASH_PYTHON_CHUNK_H
#define AESHASH_PYTHON_CHUNK_H

#include "column_type.h"
#include "decimal.h"

/* One array of a column. Each row has an item: an offset, a view, a number or its fixed bytes. */
typedef struct {
    item_type type;
    size_t offset, length;   /* in rows */
    const uint8_t *validity; /* NULL if the array needs none */
    const uint8_t *items;

    const void *const *data; /* the buffers that offsets or views point into */
    size_t data_count;
    const uint8_t *data_sizes; /* for views, an int64_t for each buffer */
    uint64_t data_end;         /* for offsets, the last one */

    size_t runs;      /* If not 0, the items are the ends of so many runs, and not one for a row. */
    uint64_t bytes;   /* about how many the rows hold */
    size_t first_row; /* its place in its list */
    size_t entries;   /* in an encoded column, the number of its chunk of entries */
} chunk;

/* Describes an array, which must outlive the chunk. False, with no exception, if it is damaged. */
bool open_chunk(chunk *made, const arrow_array *array, item_type type);

/* Likewise for an array of runs. `entries` gets the values of only those runs that it reaches. */
bool open_runs(chunk *made, chunk *entries, const arrow_array *array, const column_type *type);

static inline bool bit_at(const uint8_t *bitmap, size_t index)
{
    return (bitmap[index / 8] >> index % 8 & 1) != 0;
}

/*
 * The next two calls read `count` rows, from the chunk's row `first` on. They return how many they
 * have read, which is fewer if the next row is damaged, or is a float.
 */

/* Finds the bytes to hash. Only a null's `data` is NULL. An integer's are written into `texts`. */
size_t read_values(const chunk *array, size_t first, size_t count, const void *data[],
                   size_t sizes[], decimal_text texts[]);

#define NULL_ENTRY SIZE_MAX

/* Finds which of `entry_count` entries each row of an encoded array stands for. */
size_t read_entries(const chunk *array, size_t first, size_t count, size_t entry_count,
                    size_t entries[]);

#endif
