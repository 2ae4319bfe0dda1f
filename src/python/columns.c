/* rows() and packed(): the messages lie in one buffer, and their digests go into another. */
#include "native.h"

#include <string.h>

#define ROWS_IN_GROUP 1024
#define OFFSETS_BETWEEN_SIGNALS (1 << 20)

/* One call's arguments. It starts as zeros, and end_column() releases whatever it then holds. */
typedef struct {
    batch all;
    Py_buffer data, offsets, out;
    PyObject *result;
    char *digests;
} column;

static PyObject *end_column(column *call, bool ok)
{
    PyBuffer_Release(&call->out);
    PyBuffer_Release(&call->offsets);
    PyBuffer_Release(&call->data);
    aeshash_free(call->all.prefix);
    if (!ok) {
        Py_CLEAR(call->result);
    }
    return call->result;
}

static bool overlaps(const Py_buffer *input, const char *out, size_t size)
{
    uintptr_t start = (uintptr_t)input->buf;
    return input->len > 0 && size > 0 && start < (uintptr_t)out + size &&
           (uintptr_t)out < start + (size_t)input->len;
}

/* Finds the room for `count` digests: in `out`, or in new bytes if that is None. */
static bool make_room(column *call, PyObject *out, size_t count)
{
    if (count > (size_t)PY_SSIZE_T_MAX / call->all.size) {
        return succeeded(AESHASH_ERROR_MEMORY);
    }
    size_t size = count * call->all.size;
    if (out == Py_None) {
        call->result = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
        call->digests = call->result == NULL ? NULL : PyBytes_AsString(call->result);
        return call->result != NULL;
    }
    if (!hold_bytes(out, &call->out, "out", NO_INDEX)) {
        return false;
    }
    call->result = Py_NewRef(out);
    call->digests = call->out.buf;
    if (call->out.readonly) {
        PyErr_SetString(PyExc_TypeError, "out: a writable buffer is required");
    } else if ((size_t)call->out.len < size) {
        PyErr_Format(PyExc_ValueError, "out: it has %zd bytes, and %zu digests need %zu",
                     call->out.len, count, size);
    } else if (overlaps(&call->data, call->digests, size) ||
               overlaps(&call->offsets, call->digests, size)) {
        PyErr_SetString(PyExc_ValueError, "out: it overlaps the input");
    }
    return !PyErr_Occurred();
}

static work begin_hashing(const column *call, size_t count)
{
    return work_begin((size_t)call->data.len + count * call->all.size >= LONG_WORK);
}

/* ---- Rows of one size ---- */

static bool hash_rows(column *call, Py_ssize_t size, PyObject *out)
{
    if (size <= 0) {
        PyErr_Format(PyExc_ValueError, "size: it must be positive, not %zd", size);
        return false;
    }
    if (call->data.len % size != 0) {
        PyErr_Format(PyExc_ValueError, "buffer: its %zd bytes are not whole rows of %zd",
                     call->data.len, size);
        return false;
    }
    size_t count = (size_t)(call->data.len / size);
    if (!make_room(call, out, count)) {
        return false;
    }
    work current = begin_hashing(call, count);
    return work_end(&current, work_rows(&current, &call->all, call->data.buf, (size_t)size, count,
                                        call->digests));
}

PyObject *call_rows(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"buffer",          "size", "algorithm", "prefix", "out",
                            "usedforsecurity", NULL};
    PyObject *buffer = NULL;
    Py_ssize_t size = 0;
    PyObject *name = NULL;
    PyObject *prefix = NULL;
    PyObject *out = Py_None;
    int for_security = 1;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "On|U$OOp:rows", names, &buffer, &size,
                                     &name, &prefix, &out, &for_security)) {
        return NULL;
    }
    column call = {0};
    return end_column(&call, start_batch(&call.all, module, name, for_security, prefix) &&
                                 hold_bytes(buffer, &call.data, "buffer", NO_INDEX) &&
                                 hash_rows(&call, size, out));
}

/* ---- Rows between offsets ---- */

/* Raw bytes are refused, since nothing in them tells 32-bit offsets from 64-bit ones. */
static bool holds_offsets(const Py_buffer *view)
{
    const char *format = view->format == NULL ? "B" : view->format;
    const char *code = format + strspn(format, PY_LITTLE_ENDIAN ? "@=<" : "@=>!");
    if (strlen(code) == 1 && strchr("ilqn", *code) != NULL &&
        (view->itemsize == sizeof(int32_t) || view->itemsize == sizeof(int64_t))) {
        return true;
    }
    PyErr_Format(PyExc_TypeError,
                 "offsets: native int32 or int64 is required, not the format '%s'; for raw bytes, "
                 "use memoryview(offsets).cast('i') or .cast('q')",
                 format);
    return false;
}

static inline int64_t offset_at(const Py_buffer *offsets, size_t index)
{
    if (offsets->itemsize == sizeof(int32_t)) {
        int32_t narrow;
        memcpy(&narrow, (const char *)offsets->buf + index * sizeof narrow, sizeof narrow);
        return narrow;
    }
    int64_t wide;
    memcpy(&wide, (const char *)offsets->buf + index * sizeof wide, sizeof wide);
    return wide;
}

static bool check_offsets(const column *call, size_t offset_count)
{
    long long start = 0;
    for (size_t i = 0; i < offset_count; i++) {
        long long end = offset_at(&call->offsets, i);
        if (end < start) {
            PyErr_Format(PyExc_ValueError, "offsets[%zu]: %lld runs backwards from %lld", i, end,
                         start);
            return false;
        }
        if (end > call->data.len) {
            PyErr_Format(PyExc_ValueError, "offsets[%zu]: %lld is past the data's %zd bytes", i,
                         end, call->data.len);
            return false;
        }
        if (i % OFFSETS_BETWEEN_SIGNALS == 0 && PyErr_CheckSignals() < 0) {
            return false;
        }
        start = end;
    }
    return true;
}

/* Another thread may have changed the offsets since their check, so each is kept within the data.
 */
static inline int64_t clamped(int64_t offset, int64_t least, int64_t most)
{
    return offset < least ? least : offset > most ? most : offset;
}

static int hash_between(work *current, const column *call, size_t count)
{
    const void *rows[ROWS_IN_GROUP];
    size_t sizes[ROWS_IN_GROUP];
    const Py_buffer offsets = call->offsets;
    const Py_buffer data = call->data;
    int error = AESHASH_OK;
    for (size_t done = 0; done < count && error == AESHASH_OK && !current->interrupted;
         done += ROWS_IN_GROUP) {
        size_t n = count - done < ROWS_IN_GROUP ? count - done : ROWS_IN_GROUP;
        int64_t start = clamped(offset_at(&offsets, done), 0, data.len);
        for (size_t i = 0; i < n; i++) {
            int64_t end = clamped(offset_at(&offsets, done + i + 1), start, data.len);
            rows[i] = (const char *)data.buf + start;
            sizes[i] = (size_t)(end - start);
            start = end;
        }
        error =
            work_many(current, &call->all, rows, sizes, n, call->digests + done * call->all.size);
    }
    return error;
}

static bool hash_packed(column *call, PyObject *out)
{
    /* Arrow may give an empty column no offset at all. */
    size_t offset_count = (size_t)(call->offsets.len / call->offsets.itemsize);
    size_t count = offset_count == 0 ? 0 : offset_count - 1;
    if (!check_offsets(call, offset_count) || !make_room(call, out, count)) {
        return false;
    }
    work current = begin_hashing(call, count);
    return work_end(&current, hash_between(&current, call, count));
}

PyObject *call_packed(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"data", "offsets",         "algorithm", "prefix",
                            "out",  "usedforsecurity", NULL};
    PyObject *data = NULL;
    PyObject *offsets = NULL;
    PyObject *name = NULL;
    PyObject *prefix = NULL;
    PyObject *out = Py_None;
    int for_security = 1;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO|U$OOp:packed", names, &data, &offsets,
                                     &name, &prefix, &out, &for_security)) {
        return NULL;
    }
    column call = {0};
    return end_column(&call, start_batch(&call.all, module, name, for_security, prefix) &&
                                 hold_bytes(data, &call.data, "data", NO_INDEX) &&
                                 hold_bytes(offsets, &call.offsets, "offsets", NO_INDEX) &&
                                 holds_offsets(&call.offsets) && hash_packed(&call, out));
}
