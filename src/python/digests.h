/* A column of digests, which is filled row by row and then handed out as an Arrow array. */
#ifndef AESHASH_PYTHON_DIGESTS_H
#define AESHASH_PYTHON_DIGESTS_H

#include "native.h"

#include "arrow.h"

/* Each row has `width` bytes of data, and those of a null are zeros. */
typedef struct {
    size_t rows, width;
    uint8_t *validity; /* NULL if no row can be null */
    int64_t *offsets;  /* NULL for raw digests, which have Arrow's type of fixed size */
    uint8_t *data;
    const void *buffers[3]; /* as Arrow lists them */
} digests;

/*
 * Python's allocator is not used, since Arrow's libraries free arrays in threads without the GIL.
 */
digests *new_digests(size_t rows, size_t width, bool has_nulls, bool has_offsets);
void free_digests(digests *out);

/* Makes rows valid, and writes the offsets at which they end. Requires: first % 8 == 0. */
void begin_digests(const digests *out, size_t first, size_t count);

void make_null(const digests *out, size_t row);

/*
 * Returns the pair of capsules that __arrow_c_array__() gives. Takes `out` over, even on failure.
 */
PyObject *export_digests(digests *out);

#endif
