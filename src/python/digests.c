#include "digests.h"

#include <stdlib.h>
#include <string.h>

/* ---- Filling ---- */

/* Arrow advises 64 bytes of alignment. No buffer has a null address, even if it is empty. */
static void *allocate(size_t count, size_t item_size)
{
    enum { ALIGNMENT = 64 };
    if (count > (PY_SSIZE_T_MAX - ALIGNMENT) / item_size) {
        return NULL;
    }
    size_t size = (count * item_size / ALIGNMENT + 1) * ALIGNMENT;
    uint8_t *memory = aligned_alloc(ALIGNMENT, size);
    if (memory != NULL) {
        ask_for_huge_pages(memory, size);
    }
    return memory;
}

digests *new_digests(size_t rows, size_t width, bool has_nulls, bool has_offsets)
{
    digests *out = malloc(sizeof *out);
    if (out != NULL) {
        *out = (digests){.rows = rows,
                         .width = width,
                         .validity = has_nulls ? allocate(rows / 8 + 1, 1) : NULL,
                         .offsets = has_offsets ? allocate(rows + 1, sizeof(int64_t)) : NULL,
                         .data = allocate(rows, width)};
    }
    if (out == NULL || out->data == NULL || (has_nulls && out->validity == NULL) ||
        (has_offsets && out->offsets == NULL)) {
        free_digests(out);
        PyErr_NoMemory();
        return NULL;
    }
    if (has_offsets) {
        out->offsets[0] = 0;
    }
    return out;
}

void free_digests(digests *out)
{
    if (out != NULL) {
        free(out->validity);
        free(out->offsets);
        free(out->data);
        free(out);
    }
}

void begin_digests(const digests *out, size_t first, size_t count)
{
    int64_t *offsets = out->offsets;
    const size_t width = out->width;
    if (out->validity != NULL) {
        memset(out->validity + first / 8, 0xff, (count + 7) / 8);
    }
    for (size_t row = first + 1; offsets != NULL && row <= first + count; row++) {
        offsets[row] = (int64_t)(row * width);
    }
}

void make_null(const digests *out, size_t row)
{
    out->validity[row / 8] &= (uint8_t) ~(1 << row % 8);
    memset(out->data + row * out->width, 0, out->width);
}

/* ---- Handing out. A consumer moves each structure out of its capsule, or else leaves it. ---- */

static void release_schema(arrow_schema *schema)
{
    free(schema->private_data);
    schema->release = NULL;
}

static void free_schema(arrow_schema *schema)
{
    if (schema->release != NULL) {
        schema->release(schema);
    }
    free(schema);
}

static void destroy_schema(PyObject *capsule)
{
    free_schema(PyCapsule_GetPointer(capsule, SCHEMA_CAPSULE));
}

static PyObject *export_schema(const digests *out)
{
    enum { FORMAT_ROOM = 16 };
    arrow_schema *schema = malloc(sizeof *schema);
    char *format = malloc(FORMAT_ROOM);
    if (schema == NULL || format == NULL) {
        free(format);
        free(schema);
        return PyErr_NoMemory();
    }
    PyOS_snprintf(format, FORMAT_ROOM, out->offsets == NULL ? "w:%d" : "U", (int)out->width);
    *schema = (arrow_schema){.format = format,
                             .name = "",
                             .flags = ARROW_NULLABLE,
                             .release = release_schema,
                             .private_data = format};
    PyObject *capsule = PyCapsule_New(schema, SCHEMA_CAPSULE, destroy_schema);
    if (capsule == NULL) {
        free_schema(schema);
    }
    return capsule;
}

static void release_array(arrow_array *array)
{
    free_digests(array->private_data);
    array->release = NULL;
}

static void free_array(arrow_array *array)
{
    if (array->release != NULL) {
        array->release(array);
    }
    free(array);
}

static void destroy_array(PyObject *capsule)
{
    free_array(PyCapsule_GetPointer(capsule, ARRAY_CAPSULE));
}

static PyObject *export_array(digests *out)
{
    arrow_array *array = malloc(sizeof *array);
    if (array == NULL) {
        free_digests(out);
        return PyErr_NoMemory();
    }
    *array = (arrow_array){.length = (int64_t)out->rows,
                           .null_count = out->validity == NULL ? 0 : ARROW_UNKNOWN_COUNT,
                           .buffers = out->buffers,
                           .release = release_array,
                           .private_data = out};
    out->buffers[array->buffer_count++] = out->validity;
    if (out->offsets != NULL) {
        out->buffers[array->buffer_count++] = out->offsets;
    }
    out->buffers[array->buffer_count++] = out->data;
    PyObject *capsule = PyCapsule_New(array, ARRAY_CAPSULE, destroy_array);
    if (capsule == NULL) {
        free_array(array);
    }
    return capsule;
}

PyObject *export_digests(digests *out)
{
    PyObject *schema = export_schema(out);
    if (schema == NULL) {
        free_digests(out);
        return NULL;
    }
    PyObject *array = export_array(out);
    PyObject *pair = array == NULL ? NULL : PyTuple_Pack(2, schema, array);
    Py_DECREF(schema);
    Py_XDECREF(array);
    return pair;
}
