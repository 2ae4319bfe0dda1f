/* Takes a column from any object that offers Arrow's PyCapsule interface. Nothing is copied. */
#ifndef AESHASH_PYTHON_SOURCE_H
#define AESHASH_PYTHON_SOURCE_H

#include "chunk.h"

typedef struct {
    chunk *chunks;
    size_t count, rows;
    uint64_t bytes; /* about how many the rows hold */
    bool has_nulls; /* false only if it certainly has none */
} chunk_list;

/* The chunk that has this row of the list. Requires: row < list->rows. */
const chunk *find_chunk(const chunk_list *list, size_t row);

/* It starts as zeros. */
typedef struct {
    column_type type;
    chunk_list rows, entries; /* Only an encoded column has entries. */
    arrow_array *arrays;      /* These own the chunks' memory. */
    size_t array_count, array_room;
} source;

/* The caller releases the source, even after a failure. */
bool take_source(source *from, PyObject *values);
void release_source(source *from);

#endif
