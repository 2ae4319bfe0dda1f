/* rows() and packed(): the messages lie in one buffer, and their digests go into another. */
#include "native.h"

#include <stdlib.h>
#include <string.h>

#include "bytes.h"
#include "offsets.h"

#define ROWS_IN_GROUP (48 * AESHASH_MAX_LANES)
#define OFFSETS_BETWEEN_SIGNALS (1 << 20)

/* One call's arguments. end_call() releases whatever it holds. */
typedef struct {
    hasher how;
    int threads;
    size_t row_size;
    Py_buffer data, offsets, out;
    PyObject *result;
    uint8_t *digests;
} batch;

static PyObject *end_call(batch *call, bool ok)
{
    PyBuffer_Release(&call->out);
    PyBuffer_Release(&call->offsets);
    PyBuffer_Release(&call->data);
    aeshash_free(call->how.context);
    if (!ok) {
        Py_CLEAR(call->result);
    }
    return call->result;
}

static bool overlaps(const Py_buffer *input, const uint8_t *out, size_t size)
{
    uintptr_t start = (uintptr_t)input->buf;
    return input->len > 0 && size > 0 && start < (uintptr_t)out + size &&
           (uintptr_t)out < start + (size_t)input->len;
}

/* Finds the room for `count` digests: in `out`, or in new bytes if that is None. */
static bool make_room(batch *call, PyObject *out, size_t count)
{
    if (out == Py_None) {
        call->result = new_output(count, call->how.size, &call->digests);
        return call->result != NULL;
    }
    if (count > (size_t)PY_SSIZE_T_MAX / call->how.size) {
        return succeeded(AESHASH_ERROR_MEMORY);
    }
    size_t size = count * call->how.size;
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

static bool hash_all(batch *call, size_t count, int (*process)(void *, work *, size_t, size_t))
{
    row_job job = {
        .count = count,
        .unit = aeshash_lanes(call->how.algorithm),
        .bytes = (uint64_t)call->data.len + count * call->how.size,
        .threads = call->threads,
        .process = process,
        .user = call,
    };
    work current = {0};
    work_begin(&current, call->how.context, job.bytes);
    return work_end(&current, count == 0 ? AESHASH_OK : run_rows(&current, &job));
}

/* ---- Rows of one size ---- */

static int hash_equal_rows(void *user, work *Py_UNUSED(current), size_t first, size_t end)
{
    const batch *call = user;
    return aeshash_rows_after(call->how.context,
                              (const char *)call->data.buf + first * call->row_size, call->row_size,
                              end - first, call->digests + first * call->how.size);
}

static bool hash_rows(batch *call, Py_ssize_t size, PyObject *out)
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
    call->row_size = (size_t)size;
    return make_room(call, out, count) && hash_all(call, count, hash_equal_rows);
}

PyObject *call_rows(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"buffer", "size",    "algorithm",       "key", "prefix",
                            "out",    "threads", "usedforsecurity", NULL};
    PyObject *buffer = NULL;
    Py_ssize_t size = 0;
    PyObject *out = Py_None;
    hasher_arguments given = {0};
    batch call = {.threads = 1};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "On|O$OOOO&O:rows", names, &buffer, &size,
                                     &given.algorithm, &given.key, &given.prefix, &out,
                                     read_threads, &call.threads, &given.for_security)) {
        return NULL;
    }
    return end_call(&call, make_hasher(&call.how, module, &given) &&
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

static bool refuse_offset(const batch *call, size_t index, uint64_t before, uint64_t offset)
{
    if ((long long)offset < (long long)before) {
        PyErr_Format(PyExc_ValueError, "offsets[%zu]: %lld runs backwards from %lld", index,
                     (long long)offset, (long long)before);
    } else {
        PyErr_Format(PyExc_ValueError, "offsets[%zu]: %lld is past the data's %zd bytes", index,
                     (long long)offset, call->data.len);
    }
    return false;
}

/* A bad offset is named before any digest is written. Requires: there is an offset. */
static bool check_offsets(const batch *call, size_t offset_count)
{
    struct offset_reader reader = offsets_from(call->offsets.buf, (size_t)call->offsets.itemsize, 0,
                                               (uint64_t)call->data.len);
    if (reader.end > reader.data_size) {
        return refuse_offset(call, 0, 0, reader.end);
    }
    for (size_t i = 1; i < offset_count; i++) {
        if (!offsets_next(&reader)) {
            return refuse_offset(call, i, reader.start, reader.end);
        }
        if (i % OFFSETS_BETWEEN_SIGNALS == 0 && PyErr_CheckSignals() < 0) {
            return false;
        }
    }
    return true;
}

/* Another thread may change the caller's offsets, so the library checks and uses a copy. */
static int hash_between_offsets(void *user, work *current, size_t first, size_t end)
{
    const batch *call = user;
    const size_t item_size = (size_t)call->offsets.itemsize;
    const uint8_t *offsets = call->offsets.buf;
    uint64_t *copy = malloc((ROWS_IN_GROUP + 1) * sizeof *copy);
    int error = copy == NULL ? AESHASH_ERROR_MEMORY : AESHASH_OK;
    for (; first < end && error == AESHASH_OK; first += ROWS_IN_GROUP) {
        size_t count = least(end - first, ROWS_IN_GROUP);
        for (size_t i = 0; i <= count; i++) {
            copy[i] = offset_load(offsets + (first + i) * item_size, item_size);
        }
        error = work_goes_on(current) ? aeshash_packed_after(call->how.context, call->data.buf,
                                                             (size_t)call->data.len, copy, count,
                                                             call->digests + first * call->how.size)
                                      : AESHASH_ERROR_STOPPED;
    }
    free(copy);
    return error;
}

static bool hash_packed(batch *call, PyObject *out)
{
    /* Arrow may give an empty column no offset at all. */
    size_t offset_count = (size_t)(call->offsets.len / call->offsets.itemsize);
    size_t count = offset_count == 0 ? 0 : offset_count - 1;
    return (offset_count == 0 || check_offsets(call, offset_count)) &&
           make_room(call, out, count) && hash_all(call, count, hash_between_offsets);
}

PyObject *call_packed(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"data", "offsets", "algorithm",       "key", "prefix",
                            "out",  "threads", "usedforsecurity", NULL};
    PyObject *data = NULL;
    PyObject *offsets = NULL;
    PyObject *out = Py_None;
    hasher_arguments given = {0};
    batch call = {.threads = 1};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO|O$OOOO&O:packed", names, &data,
                                     &offsets, &given.algorithm, &given.key, &given.prefix, &out,
                                     read_threads, &call.threads, &given.for_security)) {
        return NULL;
    }
    return end_call(&call, make_hasher(&call.how, module, &given) &&
                               hold_bytes(data, &call.data, "data", NO_INDEX) &&
                               hold_bytes(offsets, &call.offsets, "offsets", NO_INDEX) &&
                               holds_offsets(&call.offsets) && hash_packed(&call, out));
}
