#include "source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* ---- The arrays ---- */

/* Room for one more array, or NULL. This needs no GIL. */
static arrow_array *next_place(source *from)
{
    if (from->array_count == from->array_room) {
        size_t room = 2 * from->array_room + 2;
        arrow_array *arrays = realloc(from->arrays, room * sizeof *arrays);
        if (arrays == NULL) {
            return NULL;
        }
        from->arrays = arrays;
        from->array_room = room;
    }
    return &from->arrays[from->array_count];
}

static bool refuse_released(void)
{
    PyErr_SetString(PyExc_ValueError, "values: the column has been released");
    return false;
}

static bool take_array(source *from, PyObject *capsules)
{
    PyObject *of_schema = PyTuple_GetItem(capsules, 0);
    PyObject *of_array = of_schema == NULL ? NULL : PyTuple_GetItem(capsules, 1);
    arrow_array *array = of_array == NULL ? NULL : PyCapsule_GetPointer(of_array, ARRAY_CAPSULE);
    arrow_schema *schema = array == NULL ? NULL : PyCapsule_GetPointer(of_schema, SCHEMA_CAPSULE);
    if (schema == NULL) {
        return false;
    }
    if (schema->release == NULL || array->release == NULL) {
        return refuse_released();
    }
    arrow_array *place = next_place(from);
    if (place == NULL) {
        return succeeded(AESHASH_ERROR_MEMORY);
    }
    *place = *array;
    array->release = NULL;
    from->array_count++;
    return read_column_type(&from->type, schema);
}

static bool stream_succeeded(arrow_stream *stream, int error)
{
    if (error == ENOMEM) {
        PyErr_NoMemory();
    } else if (error != 0) {
        const char *text = stream->get_last_error(stream);
        PyErr_Format(PyExc_RuntimeError, "values: the column could not be read: %s",
                     text == NULL ? strerror(error) : text);
    }
    return error == 0;
}

static int drain(source *from, arrow_stream *stream, work *current)
{
    while (work_goes_on(current)) {
        arrow_array *place = next_place(from);
        int error = place == NULL ? ENOMEM : stream->get_next(stream, place);
        if (error != 0 || place->release == NULL) {
            return error;
        }
        from->array_count++;
    }
    return 0;
}

static bool take_stream(source *from, PyObject *capsule)
{
    arrow_stream *stream = PyCapsule_GetPointer(capsule, STREAM_CAPSULE);
    arrow_schema schema;
    if (stream == NULL) {
        return false;
    }
    if (stream->release == NULL) {
        return refuse_released();
    }
    if (!stream_succeeded(stream, stream->get_schema(stream, &schema))) {
        return false;
    }
    bool has_type = read_column_type(&from->type, &schema);
    saved_exception saved = save_exception();
    schema.release(&schema);
    restore_exception(saved);
    if (!has_type) {
        return false;
    }

    /* A stream may wait for threads that need the GIL. */
    work current = {0};
    work_begin(&current, NULL, UINT64_MAX);
    int error = drain(from, stream, &current);
    return work_end(&current, AESHASH_OK) && stream_succeeded(stream, error);
}

static bool take_arrays(source *from, PyObject *values)
{
    bool is_array = !PyObject_HasAttrString(values, "__arrow_c_stream__");
    PyObject *offer =
        PyObject_CallMethod(values, is_array ? "__arrow_c_array__" : "__arrow_c_stream__", NULL);
    bool ok = offer != NULL && (is_array ? take_array(from, offer) : take_stream(from, offer));
    saved_exception saved = save_exception();
    Py_XDECREF(offer);
    restore_exception(saved);
    return ok;
}

/* ---- The chunks ---- */

static bool append(chunk_list *list, chunk added)
{
    if (added.length >= (size_t)PY_SSIZE_T_MAX - list->rows) {
        return succeeded(AESHASH_ERROR_MEMORY);
    }
    added.first_row = list->rows;
    list->chunks[list->count++] = added;
    list->rows += added.length;
    list->bytes += added.bytes;
    list->has_nulls |= added.type.kind == NULLS || added.validity != NULL;
    return true;
}

static bool are_same_entries(const chunk *a, const chunk *b)
{
    return a->offset == b->offset && a->length == b->length && a->validity == b->validity &&
           a->items == b->items && a->data_count == b->data_count &&
           (a->data == NULL ||
            memcmp((const void *)a->data, (const void *)b->data,
                   (a->type.kind == OFFSETS ? 1 : a->data_count) * sizeof *a->data) == 0);
}

static bool open_array(chunk *rows, chunk *entries, const arrow_array *array,
                       const column_type *type)
{
    switch (type->encoding) {
    case DICTIONARY:
        return open_chunk(rows, array, type->codes) &&
               open_chunk(entries, array->dictionary, type->values);
    case RUNS:
        return open_runs(rows, entries, array, type);
    default:
        return open_chunk(rows, array, type->values);
    }
}

/* Entries that neighbouring arrays share are listed once. */
static bool add_array(source *from, const arrow_array *array)
{
    chunk_list *all = &from->entries;
    chunk rows;
    chunk entries;
    if (!open_array(&rows, &entries, array, &from->type)) {
        PyErr_SetString(PyExc_ValueError,
                        "values: the column's length, buffers, offsets or run ends are damaged");
        return false;
    }
    if (from->type.encoding != PLAIN) {
        bool is_new = all->count == 0 || !are_same_entries(&all->chunks[all->count - 1], &entries);
        if (is_new && !append(all, entries)) {
            return false;
        }
        rows.entries = all->count - 1;
    }
    return append(&from->rows, rows);
}

bool take_source(source *from, PyObject *values)
{
    if (!take_arrays(from, values)) {
        return false;
    }
    from->rows.chunks = PyMem_Calloc(from->array_count, sizeof(chunk));
    from->entries.chunks = PyMem_Calloc(from->array_count, sizeof(chunk));
    bool ok = (from->rows.chunks != NULL && from->entries.chunks != NULL) ||
              succeeded(AESHASH_ERROR_MEMORY);
    for (size_t i = 0; ok && i < from->array_count; i++) {
        ok = add_array(from, &from->arrays[i]);
    }
    return ok;
}

void release_source(source *from)
{
    saved_exception saved = save_exception();
    for (size_t i = 0; i < from->array_count; i++) {
        from->arrays[i].release(&from->arrays[i]);
    }
    restore_exception(saved);
    free(from->arrays);
    PyMem_Free(from->entries.chunks);
    PyMem_Free(from->rows.chunks);
}

const chunk *find_chunk(const chunk_list *list, size_t row)
{
    size_t low = 0;
    for (size_t high = list->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (list->chunks[middle].first_row <= row) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &list->chunks[low];
}
