/* new(), restore() and their Hash objects, which behave as hashlib's. */
#include "native.h"

/* fs-verity's context buffers many blocks, so copying it would dominate a shorter update. */
#define LONG_FSVERITY_UPDATE (256 << 10)

/* The context is read and changed only with the GIL, so there is no lock for a fork to strand. */
typedef struct {
    PyObject base;
    hasher how;
    uint64_t updates;
} hash;

static void deallocate(PyObject *object)
{
    PyObject *type = (PyObject *)Py_TYPE(object);
    aeshash_free(((hash *)object)->how.context);
    PyObject_Free(object);
    Py_DECREF(type);
}

static hash *make_hash(PyObject *module, const hasher_arguments *given)
{
    const module_state *state = PyModule_GetState(module);
    hash *self = (hash *)PyType_GenericAlloc((PyTypeObject *)state->hash_type, 0);
    if (self != NULL && !make_hasher(&self->how, module, given)) {
        Py_CLEAR(self);
    }
    return self;
}

PyObject *call_new(PyObject *module, PyObject *const arguments[], Py_ssize_t count,
                   PyObject *keywords)
{
    enum { NAME, DATA, KEY, BLOCK_SIZE, SALT, PART_SIZE, FOR_SECURITY, PARAMETERS };
    static const signature call = {
        "new", 2, {"name", "data", "key", "block_size", "salt", "part_size", "usedforsecurity"}};
    PyObject *values[PARAMETERS] = {0};
    if (!sort_arguments(&call, arguments, count, keywords, values)) {
        return NULL;
    }
    hasher_arguments given = {.algorithm = values[NAME],
                              .key = values[KEY],
                              .block_size = values[BLOCK_SIZE],
                              .salt = values[SALT],
                              .part_size = values[PART_SIZE],
                              .for_security = values[FOR_SECURITY]};
    hash *self = make_hash(module, &given);
    if (self != NULL && !absorb(self->how.context, values[DATA], "data")) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

PyObject *call_start_column(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"algorithm", "prefix", "usedforsecurity", "key", NULL};
    hasher_arguments given = {.refuses_empty_key = true, .python_frames = 1};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OOO|O:column", names, &given.algorithm,
                                     &given.prefix, &given.for_security, &given.key)) {
        return NULL;
    }
    return (PyObject *)make_hash(module, &given);
}

PyObject *call_restore(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"name", "state", "usedforsecurity", NULL};
    PyObject *state = NULL;
    hasher_arguments given = {0};
    Py_buffer view;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO|$O:restore", names, &given.algorithm,
                                     &state, &given.for_security) ||
        !hold_bytes(state, &view, "state", NO_INDEX)) {
        return NULL;
    }
    hash *self = make_hash(module, &given);
    if (self != NULL &&
        !succeeded(aeshash_restore(self->how.context, view.buf, (size_t)view.len))) {
        Py_CLEAR(self);
    }
    PyBuffer_Release(&view);
    return (PyObject *)self;
}

/*
 * Hashes into a draft, which replaces the context only when it is whole. So an interrupt changes
 * nothing. If another update came first, this one starts again, and now keeps the GIL.
 */
static bool update_long(hash *self, const Py_buffer *view)
{
    for (bool first_try = true;; first_try = false) {
        uint64_t updates = self->updates;
        hasher draft;
        bool ok = copy_hasher(&draft, &self->how);
        if (ok) {
            work current = {.keeps_gil = !first_try};
            work_begin(&current, draft.context, (uint64_t)view->len);
            ok = work_end(&current, aeshash_update(draft.context, view->buf, (size_t)view->len));
        }
        if (ok && self->updates == updates) {
            aeshash_free(self->how.context);
            self->how.context = draft.context;
            return true;
        }
        aeshash_free(draft.context);
        if (!ok) {
            return false;
        }
    }
}

static PyObject *update(PyObject *object, PyObject *data)
{
    hash *self = (hash *)object;
    Py_buffer view;
    if (!hold_bytes(data, &view, "data", NO_INDEX)) {
        return NULL;
    }
    bool is_long = view.len >= LONG_WORK &&
                   (view.len >= LONG_FSVERITY_UPDATE || !aeshash_is_fsverity(self->how.algorithm));
    bool ok = false;
    Py_BEGIN_CRITICAL_SECTION(object);
    ok = is_long ? update_long(self, &view)
                 : succeeded(aeshash_update(self->how.context, view.buf, (size_t)view.len));
    self->updates++;
    Py_END_CRITICAL_SECTION();
    PyBuffer_Release(&view);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static bool peek(PyObject *object, uint8_t *out)
{
    int error = AESHASH_OK;
    Py_BEGIN_CRITICAL_SECTION(object);
    error = aeshash_peek(((hash *)object)->how.context, out);
    Py_END_CRITICAL_SECTION();
    return succeeded(error);
}

static PyObject *digest(PyObject *object, PyObject *Py_UNUSED(none))
{
    uint8_t out[AESHASH_MAX_SIZE];
    size_t size = ((hash *)object)->how.size;
    return peek(object, out) ? PyBytes_FromStringAndSize((char *)out, (Py_ssize_t)size) : NULL;
}

static PyObject *hexdigest(PyObject *object, PyObject *Py_UNUSED(none))
{
    uint8_t out[AESHASH_MAX_SIZE];
    uint8_t text[2 * AESHASH_MAX_SIZE];
    size_t size = ((hash *)object)->how.size;
    if (!peek(object, out)) {
        return NULL;
    }
    write_hex(text, out, size);
    return PyUnicode_FromStringAndSize((char *)text, (Py_ssize_t)(2 * size));
}

bool copy_from_hash(hasher *made, PyObject *object)
{
    bool ok = false;
    Py_BEGIN_CRITICAL_SECTION(object);
    ok = copy_hasher(made, &((hash *)object)->how);
    Py_END_CRITICAL_SECTION();
    return ok;
}

static PyObject *copy(PyObject *object, PyObject *Py_UNUSED(none))
{
    hash *twin = (hash *)PyType_GenericAlloc(Py_TYPE(object), 0);
    if (twin != NULL && !copy_from_hash(&twin->how, object)) {
        Py_CLEAR(twin);
    }
    return (PyObject *)twin;
}

static PyObject *save(PyObject *object, PyObject *Py_UNUSED(none))
{
    const hash *self = (hash *)object;
    size_t size = aeshash_saved_size(self->how.algorithm);
    uint8_t *out = NULL;
    PyObject *state = new_output(size, 1, &out);
    bool ok = false;
    Py_BEGIN_CRITICAL_SECTION(object);
    ok = state != NULL && succeeded(aeshash_save(self->how.context, out, size));
    Py_END_CRITICAL_SECTION();
    if (!ok) {
        Py_CLEAR(state);
    }
    return state;
}

static PyObject *get_name(PyObject *object, void *Py_UNUSED(closure))
{
    return python_name(aeshash_name(((hash *)object)->how.algorithm));
}

static PyObject *get_digest_size(PyObject *object, void *Py_UNUSED(closure))
{
    return PyLong_FromSize_t(aeshash_size(((hash *)object)->how.algorithm));
}

static PyObject *get_block_size(PyObject *object, void *Py_UNUSED(closure))
{
    return PyLong_FromSize_t(aeshash_block_size(((hash *)object)->how.algorithm));
}

static PyObject *represent(PyObject *object)
{
    PyObject *name = get_name(object, NULL);
    PyObject *text =
        name == NULL ? NULL : PyUnicode_FromFormat("<%U aeshash.Hash at %p>", name, (void *)object);
    Py_XDECREF(name);
    return text;
}

static PyMethodDef methods[] = {
    {"update", update, METH_O,
     "update($self, data, /)\n--\n\nAppend a bytes-like object. An interrupt appends nothing."},
    {"digest", digest, METH_NOARGS, "digest($self, /)\n--\n\nReturn the digest so far, as bytes."},
    {"hexdigest", hexdigest, METH_NOARGS,
     "hexdigest($self, /)\n--\n\nReturn the digest so far, in hexadecimal."},
    {"copy", copy, METH_NOARGS, "copy($self, /)\n--\n\nReturn an independent copy."},
    {"save", save, METH_NOARGS,
     "save($self, /)\n--\n\nReturn the state as bytes, for restore(). With a key, this raises."},
    {0},
};

static PyGetSetDef attributes[] = {
    {"name", get_name, NULL, "The algorithm's name in aeshash.algorithms.", NULL},
    {"digest_size", get_digest_size, NULL, "The bytes in a digest.", NULL},
    {"block_size", get_block_size, NULL, "The block size for HMAC, not fs-verity's.", NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "A message that is being hashed, as in hashlib. aeshash.new() makes one."},
    {Py_tp_methods, methods},
    {Py_tp_getset, attributes},
    FUNCTION_SLOT(Py_tp_dealloc, deallocate),
    FUNCTION_SLOT(Py_tp_repr, represent),
    {0},
};

PyObject *make_hash_type(PyObject *module)
{
    static PyType_Spec spec = {
        .name = "aeshash.Hash",
        .basicsize = sizeof(hash),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
        .slots = slots,
    };
    return PyType_FromModuleAndSpec(module, &spec, NULL);
}
