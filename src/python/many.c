/* many(): the messages of any iterable, a group at a time. */
#include "native.h"

#define GROUP_MESSAGES 4096

/* A generator's group ends with the message that brings it to this size. */
#define GROUP_BYTES ((size_t)64 << 20)

/* Messages that are held where they are. Most are `bytes`, for which a reference is enough. */
typedef struct {
    size_t count, view_count, bytes;
    const void *data[GROUP_MESSAGES];
    size_t sizes[GROUP_MESSAGES];
    PyObject *owners[GROUP_MESSAGES];
    Py_buffer views[GROUP_MESSAGES];
    char digests[GROUP_MESSAGES * AESHASH_MAX_SIZE];
} group;

static void empty_group(group *held)
{
    while (held->view_count > 0) {
        PyBuffer_Release(&held->views[--held->view_count]);
    }
    while (held->count > 0) {
        PyObject *owner = held->owners[--held->count];
        Py_DECREF(owner);
    }
    held->bytes = 0;
}

/* Takes over the reference to `owner`. */
static void add(group *held, PyObject *owner, const void *data, Py_ssize_t size)
{
    held->owners[held->count] = owner;
    held->data[held->count] = data;
    held->sizes[held->count++] = (size_t)size;
    /* A list may repeat one large message until the sum would overflow. */
    held->bytes += held->bytes < GROUP_BYTES ? (size_t)size : 0;
}

/*
 * Takes over the reference to `message`. A generator may fill the same buffer again for its next
 * message, so its buffers are copied, unless the group ends here and is hashed before it resumes.
 */
static bool take(group *held, PyObject *message, Py_ssize_t index, bool generated)
{
    if (!PyBytes_CheckExact(message)) {
        Py_buffer *view = &held->views[held->view_count];
        if (!hold_bytes(message, view, "messages", index)) {
            Py_DECREF(message);
            return false;
        }
        if (!generated || held->bytes + (size_t)view->len >= GROUP_BYTES) {
            held->view_count++;
            add(held, message, view->buf, view->len);
            return true;
        }
        Py_DECREF(message);
        message = PyBytes_FromStringAndSize(view->buf, view->len);
        PyBuffer_Release(view);
        if (message == NULL) {
            return false;
        }
    }
    char *data = NULL;
    Py_ssize_t size = 0;
    PyBytes_AsStringAndSize(message, &data, &size);
    add(held, message, data, size);
    return true;
}

/* Hashes the group onto the end of `list`, and empties it. */
static bool hash_group(group *held, const hasher *how, PyObject *list)
{
    size_t count = held->count;
    work current = {0};
    work_begin(&current, how->context, held->bytes + count * how->size);
    bool ok = work_end(
        &current, aeshash_many_after(how->context, held->data, held->sizes, count, held->digests));
    empty_group(held);
    for (size_t i = 0; i < count && ok; i++) {
        PyObject *digest =
            PyBytes_FromStringAndSize(held->digests + i * how->size, (Py_ssize_t)how->size);
        ok = digest != NULL && PyList_Append(list, digest) == 0;
        Py_XDECREF(digest);
    }
    return ok;
}

static bool hash_all(PyObject *iterator, bool generated, const hasher *how, PyObject *list)
{
    group *held = PyMem_Malloc(sizeof *held);
    if (held == NULL) {
        return succeeded(AESHASH_ERROR_MEMORY);
    }
    held->count = held->view_count = held->bytes = 0;
    bool ok = true;
    PyObject *message = NULL;
    for (Py_ssize_t index = 0; ok && (message = PyIter_Next(iterator)) != NULL; index++) {
        ok = take(held, message, index, generated);
        if (ok && (held->count == GROUP_MESSAGES || (generated && held->bytes >= GROUP_BYTES))) {
            ok = hash_group(held, how, list);
        }
    }
    ok = ok && !PyErr_Occurred() && hash_group(held, how, list);
    empty_group(held);
    PyMem_Free(held);
    return ok;
}

PyObject *call_many(PyObject *module, PyObject *const arguments[], Py_ssize_t count,
                    PyObject *keywords)
{
    enum { MESSAGES, ALGORITHM, KEY, PREFIX, FOR_SECURITY, PARAMETERS };
    static const signature call = {
        "many", 2, {"messages", "algorithm", "key", "prefix", "usedforsecurity"}};
    PyObject *values[PARAMETERS] = {0};
    if (!sort_arguments(&call, arguments, count, keywords, values)) {
        return NULL;
    }
    PyObject *messages = values[MESSAGES];
    hasher_arguments given = {.algorithm = values[ALGORITHM],
                              .key = values[KEY],
                              .prefix = values[PREFIX],
                              .for_security = values[FOR_SECURITY]};
    bool generated = !PyList_CheckExact(messages) && !PyTuple_CheckExact(messages);
    hasher how;
    bool ok = make_hasher(&how, module, &given);
    PyObject *iterator = ok ? iterate(messages, "messages") : NULL;
    PyObject *list = iterator == NULL ? NULL : PyList_New(0);
    if (list != NULL && !hash_all(iterator, generated, &how, list)) {
        Py_CLEAR(list);
    }
    Py_XDECREF(iterator);
    aeshash_free(how.context);
    return list;
}
