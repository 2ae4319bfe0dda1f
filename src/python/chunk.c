#include "chunk.h"

#include <string.h>

#include "bytes.h"
#include "offsets.h"

/* Arrow's view of a string. A short one takes the place of the last three fields. */
typedef struct {
    int32_t size;
    uint8_t start[4];
    uint32_t buffer, offset; /* Arrow calls these signed, but polars does not. */
} string_view;

enum { LONGEST_INLINE = sizeof(string_view) - offsetof(string_view, start) };

/* ---- Items. Each is copied before it is checked, as its owner may change it. ---- */

static inline const uint8_t *item_at(const chunk *array, size_t row)
{
    return array->items + (array->offset + row) * array->type.size;
}

static inline bool is_null(const chunk *array, size_t row)
{
    return array->validity != NULL && !bit_at(array->validity, array->offset + row);
}

/* An integer of up to 64 bits. A negative one comes in two's complement. */
static inline uint64_t load_integer(const uint8_t *item, item_type type)
{
    uint16_t of_2;
    uint32_t of_4;
    uint64_t number;
    switch (type.size) {
    case 1:
        number = *item;
        break;
    case 2:
        memcpy(&of_2, item, sizeof of_2);
        number = of_2;
        break;
    case 4:
        memcpy(&of_4, item, sizeof of_4);
        number = of_4;
        break;
    default:
        memcpy(&number, item, sizeof number);
        return number;
    }
    uint64_t sign = type.kind == SIGNED ? UINT64_C(1) << (8 * type.size - 1) : 0;
    return (number ^ sign) - sign;
}

static inline int64_t data_size(const chunk *array, size_t buffer)
{
    int64_t size;
    memcpy(&size, array->data_sizes + buffer * sizeof size, sizeof size);
    return array->data[buffer] == NULL || size < 0 ? 0 : size;
}

static inline int64_t run_end(const chunk *array, size_t run)
{
    return (int64_t)load_integer(array->items + run * array->type.size, array->type);
}

/* The first run that ends after this row, or `runs` if there is none. */
static size_t find_run(const chunk *array, size_t row)
{
    size_t low = 0;
    for (size_t high = array->runs; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (run_end(array, middle) <= (int64_t)(array->offset + row)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* ---- Opening ---- */

/* No address of an item can overflow afterwards. */
static bool take_rows(chunk *made, const arrow_array *array, item_type type)
{
    const int64_t most = (int64_t)(PTRDIFF_MAX / (type.size > 0 ? type.size : 1)) - 1;
    *made = (chunk){.type = type, .offset = (size_t)array->offset, .length = (size_t)array->length};
    return array->offset >= 0 && array->length >= 0 && array->offset <= most - array->length;
}

static bool take_offsets_data(chunk *made, const arrow_array *array)
{
    if (array->buffer_count <= FIRST_DATA_BUFFER) {
        return false;
    }
    uint64_t start = offset_load(item_at(made, 0), made->type.size);
    made->data = array->buffers + FIRST_DATA_BUFFER;
    made->data_end = offset_load(item_at(made, made->length), made->type.size);
    made->bytes += made->data_end - start;
    return start <= made->data_end && made->data_end <= (made->data[0] == NULL ? 0 : PTRDIFF_MAX);
}

/* The last buffer lists the sizes of those before it. */
static bool take_views_data(chunk *made, const arrow_array *array)
{
    if (array->buffer_count <= FIRST_DATA_BUFFER) {
        return false;
    }
    made->data = array->buffers + FIRST_DATA_BUFFER;
    made->data_count = (size_t)array->buffer_count - FIRST_DATA_BUFFER - 1;
    made->data_sizes = made->data[made->data_count];
    if (made->data_sizes == NULL) {
        return made->data_count == 0;
    }
    for (size_t i = 0; i < made->data_count; i++) {
        made->bytes += (uint64_t)data_size(made, i);
    }
    return true;
}

bool open_chunk(chunk *made, const arrow_array *array, item_type type)
{
    if (array == NULL || !take_rows(made, array, type)) {
        return false;
    }
    if (made->length == 0 || type.kind == NULLS) {
        return true;
    }
    if (array->buffer_count <= ITEM_BUFFER || array->buffers[ITEM_BUFFER] == NULL) {
        return false;
    }
    made->validity = array->null_count == 0 ? NULL : array->buffers[VALIDITY_BUFFER];
    made->items = array->buffers[ITEM_BUFFER];
    made->bytes = (uint64_t)made->length * type.size;
    if (type.kind == OFFSETS) {
        return take_offsets_data(made, array);
    }
    return type.kind != VIEWS || take_views_data(made, array);
}

bool open_runs(chunk *made, chunk *entries, const arrow_array *array, const column_type *type)
{
    chunk ends;
    if (array->child_count != 2 || !take_rows(made, array, type->codes) ||
        !open_chunk(&ends, array->children[RUN_ENDS_CHILD], type->codes) ||
        !open_chunk(entries, array->children[RUN_VALUES_CHILD], type->values)) {
        return false;
    }
    if (made->length == 0) {
        entries->length = 0;
        return true;
    }
    if (ends.length == 0) {
        return false;
    }
    made->items = item_at(&ends, 0);
    made->runs = least(ends.length, entries->length);

    /* Only a slice is searched, since a search would step over ends that are out of order. */
    size_t first = made->offset == 0 ? 0 : find_run(made, 0);
    size_t end = first;
    for (int64_t reached = (int64_t)made->offset; reached < (int64_t)(made->offset + made->length);
         end++) {
        if (end == made->runs || run_end(made, end) <= reached) {
            return false;
        }
        reached = run_end(made, end);
    }
    made->items += first * made->type.size;
    made->runs = entries->length = end - first;
    entries->offset += first;
    return true;
}

/* ---- Values ---- */

/* Arrow requires even a null's offsets to be in order. */
static size_t read_between_offsets(const chunk *array, size_t first, size_t count,
                                   const void *data[], size_t sizes[])
{
    const char *bytes = array->data[0] == NULL ? "" : array->data[0];
    struct offset_reader reader =
        offsets_from(array->items, array->type.size, array->offset + first, array->data_end);
    for (size_t i = 0; i < count; i++) {
        if (!offsets_next(&reader)) {
            return i;
        }
        bool null = is_null(array, first + i);
        data[i] = null ? NULL : bytes + reader.start;
        sizes[i] = null ? 0 : (size_t)(reader.end - reader.start);
    }
    return count;
}

static inline bool read_view(const chunk *array, const uint8_t *item, const void **data,
                             size_t *size)
{
    string_view view;
    memcpy(&view, item, sizeof view);
    *size = (size_t)view.size;
    if (view.size <= LONGEST_INLINE) {
        *data = item + offsetof(string_view, start);
        return view.size >= 0;
    }
    if (view.buffer >= array->data_count ||
        (int64_t)view.offset + view.size > data_size(array, view.buffer)) {
        return false;
    }
    *data = (const char *)array->data[view.buffer] + view.offset;
    return true;
}

static inline const char *spell_integer(const uint8_t *item, item_type type, decimal_text *text)
{
    uint64_t halves[2];
    if (type.size < sizeof halves) {
        return write_decimal(text, load_integer(item, type), type.kind == SIGNED);
    }
    memcpy(halves, item, sizeof halves);
    return write_wide_decimal(text, halves[IS_LITTLE_ENDIAN], halves[!IS_LITTLE_ENDIAN],
                              type.kind == SIGNED);
}

/* For every kind but OFFSETS. */
INLINE size_t read_items(const chunk *array, item_kind kind, size_t first, size_t count,
                         const void *data[], size_t sizes[], decimal_text texts[])
{
    for (size_t i = 0; i < count; i++) {
        if (kind == NULLS || is_null(array, first + i)) { /* A null's item may hold anything. */
            data[i] = NULL;
            sizes[i] = 0;
        } else if (kind == FIXED) {
            data[i] = item_at(array, first + i);
            sizes[i] = array->type.size;
        } else if (kind == SIGNED || kind == UNSIGNED) {
            const char *start = spell_integer(item_at(array, first + i), array->type, &texts[i]);
            data[i] = start;
            sizes[i] = (size_t)(texts[i].room + sizeof texts[i].room - start);
        } else if (kind != VIEWS ||
                   !read_view(array, item_at(array, first + i), &data[i], &sizes[i])) {
            return i;
        }
    }
    return count;
}

/* The copy of the chunk is for speed: the compiler cannot tell that stores leave it alone. */
size_t read_values(const chunk *array, size_t first, size_t count, const void *data[],
                   size_t sizes[], decimal_text texts[])
{
    const chunk copy = *array;
    switch (copy.type.kind) {
    case OFFSETS:
        return read_between_offsets(&copy, first, count, data, sizes);
    case VIEWS: /* All of polars' strings are views, so they get a loop of their own. */
        return read_items(&copy, VIEWS, first, count, data, sizes, texts);
    default:
        return read_items(&copy, copy.type.kind, first, count, data, sizes, texts);
    }
}

/* ---- Entries ---- */

static size_t read_runs(const chunk *array, size_t first, size_t count, size_t entries[])
{
    size_t done = 0;
    for (size_t run = find_run(array, first); done < count && run < array->runs; run++) {
        int64_t end = run_end(array, run);
        while (done < count && (int64_t)(array->offset + first + done) < end) {
            entries[done++] = run;
        }
    }
    return done;
}

size_t read_entries(const chunk *array, size_t first, size_t count, size_t entry_count,
                    size_t entries[])
{
    const chunk copy = *array;
    if (copy.runs > 0) {
        return read_runs(&copy, first, count, entries);
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t index = load_integer(item_at(&copy, first + i), copy.type);
        if (is_null(&copy, first + i)) {
            entries[i] = NULL_ENTRY;
        } else if (index < entry_count) {
            entries[i] = (size_t)index;
        } else {
            return i;
        }
    }
    return count;
}
