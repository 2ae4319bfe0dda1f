/* Which of Arrow's types column() hashes, and what it tells the user about the others. */
#ifndef AESHASH_PYTHON_COLUMN_TYPE_H
#define AESHASH_PYTHON_COLUMN_TYPE_H

#include "native.h"

#include "arrow.h"

/* What each row of an array has. FLOATS are taken only while every row is null. */
typedef enum { NULLS, FLOATS, OFFSETS, VIEWS, FIXED, SIGNED, UNSIGNED } item_kind;

typedef struct {
    item_kind kind;
    size_t size;
} item_type;

/* An encoded column has an array of entries, and each row stands for one of them. */
typedef enum { PLAIN, DICTIONARY, RUNS } column_encoding;

typedef struct {
    column_encoding encoding;
    item_type values; /* those of the entries, if the column is encoded */
    item_type codes;  /* a dictionary's indices, or the ends of the runs */
} column_type;

bool read_column_type(column_type *type, const arrow_schema *schema);

/* Raises the error for a float that is not null. */
void refuse_floats(void);

#endif
