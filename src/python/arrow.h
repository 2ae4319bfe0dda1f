/* The structures of Apache Arrow's C data interface, whose layout its specification fixes. */
#ifndef AESHASH_PYTHON_ARROW_H
#define AESHASH_PYTHON_ARROW_H

#include <stdint.h>

/* The owner of a structure calls its `release` once, in any thread. That sets it to NULL. */

typedef struct arrow_schema {
    const char *format, *name, *metadata;
    int64_t flags, child_count;
    struct arrow_schema **children, *dictionary;
    void (*release)(struct arrow_schema *self);
    void *private_data;
} arrow_schema;

enum { ARROW_NULLABLE = 2 };

typedef struct arrow_array {
    int64_t length, null_count, offset, buffer_count, child_count;
    const void **buffers;
    struct arrow_array **children, *dictionary;
    void (*release)(struct arrow_array *self);
    void *private_data;
} arrow_array;

enum { ARROW_UNKNOWN_COUNT = -1 };
enum { VALIDITY_BUFFER, ITEM_BUFFER, FIRST_DATA_BUFFER };
enum { RUN_ENDS_CHILD, RUN_VALUES_CHILD };

/* The first two calls return 0 or an errno. After the last array comes one that is released. */
typedef struct arrow_stream {
    int (*get_schema)(struct arrow_stream *self, arrow_schema *out);
    int (*get_next)(struct arrow_stream *self, arrow_array *out);
    const char *(*get_last_error)(struct arrow_stream *self);
    void (*release)(struct arrow_stream *self);
    void *private_data;
} arrow_stream;

/* The names of the capsules that carry them in Python. */
#define SCHEMA_CAPSULE "arrow_schema"
#define ARRAY_CAPSULE "arrow_array"
#define STREAM_CAPSULE "arrow_array_stream"

#endif
