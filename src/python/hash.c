/* new() and its Hash objects, which behave as hashlib's. */
#include "native.h"

/* The context is read and changed only with the GIL, so there is no lock for a fork to strand. */
typedef struct {
    PyObject base;
    const aeshash_algorithm *algorithm;
    aeshash_context *context;
    uint64_t updates;
} hash;

/* The caller gives it a context. */
static hash *allocate(PyTypeObject *type, const aeshash_algorithm *algorithm)
{
    hash *self = (hash *)PyType_GenericAlloc(type, 0);
    if (self != NULL) {
        self->algorithm = algorithm;
    }
    return self;
}

static void deallocate(PyObject *object)
{
    PyObject *type = (PyObject *)Py_TYPE(object);
    aeshash_free(((hash *)object)->context);
    PyObject_Free(object);
    Py_DECREF(type);
}

PyObject *call_new(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"name", "data", "block_size", "salt", "usedforsecurity", NULL};
    PyObject *name = NULL;
    PyObject *data = NULL;
    PyObject *block_size = Py_None;
    PyObject *salt = Py_None;
    int for_security = 1;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "U|O$OOp:new", names, &name, &data,
                                     &block_size, &salt, &for_security)) {
        return NULL;
    }
    const module_state *state = PyModule_GetState(module);
    const aeshash_algorithm *algorithm = find_algorithm(module, name, for_security);
    hash *self = algorithm == NULL ? NULL : allocate((PyTypeObject *)state->hash_type, algorithm);
    if (self != NULL && !(succeeded(aeshash_new(algorithm, &self->context)) &&
                          set_parameters(self->context, block_size, salt) &&
                          absorb(algorithm, self->context, data, "data"))) {
        Py_CLEAR(self);
    }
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
        aeshash_context *draft = NULL;
        bool ok = succeeded(clone_context(self->algorithm, self->context, &draft));
        if (ok) {
            work current = work_begin(first_try);
            ok = work_end(&current, work_update(&current, self->algorithm, draft, view->buf,
                                                (size_t)view->len));
        }
        if (ok && self->updates == updates) {
            aeshash_free(self->context);
            self->context = draft;
            return true;
        }
        aeshash_free(draft);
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
    bool ok = view.len >= LONG_WORK
                  ? update_long(self, &view)
                  : succeeded(aeshash_update(self->context, view.buf, (size_t)view.len));
    self->updates++;
    PyBuffer_Release(&view);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static PyObject *digest(PyObject *object, PyObject *Py_UNUSED(none))
{
    const hash *self = (hash *)object;
    char out[AESHASH_MAX_SIZE];
    aeshash_context *last = NULL;
    bool ok = succeeded(clone_context(self->algorithm, self->context, &last)) &&
              succeeded(aeshash_final(last, out));
    aeshash_free(last);
    return ok ? PyBytes_FromStringAndSize(out, (Py_ssize_t)aeshash_size(self->algorithm)) : NULL;
}

/* bytes.hex() would index a table with the digest, which may be a secret. */
static char hex_digit(unsigned value)
{
    return (char)('0' + value + ((9 - value) >> 8 & ('a' - '0' - 10)));
}

static PyObject *hexdigest(PyObject *object, PyObject *Py_UNUSED(none))
{
    PyObject *raw = digest(object, NULL);
    if (raw == NULL) {
        return NULL;
    }
    const unsigned char *bytes = (const unsigned char *)PyBytes_AsString(raw);
    Py_ssize_t size = PyBytes_Size(raw);
    char text[2 * AESHASH_MAX_SIZE];
    for (Py_ssize_t i = 0; i < size; i++) {
        text[2 * i] = hex_digit(bytes[i] >> 4);
        text[2 * i + 1] = hex_digit(bytes[i] & 15);
    }
    Py_DECREF(raw);
    return PyUnicode_FromStringAndSize(text, 2 * size);
}

static PyObject *copy(PyObject *object, PyObject *Py_UNUSED(none))
{
    const hash *self = (hash *)object;
    hash *twin = allocate(Py_TYPE(object), self->algorithm);
    if (twin != NULL && !succeeded(clone_context(self->algorithm, self->context, &twin->context))) {
        Py_CLEAR(twin);
    }
    return (PyObject *)twin;
}

static PyObject *get_name(PyObject *object, void *Py_UNUSED(closure))
{
    return python_name(aeshash_name(((hash *)object)->algorithm));
}

static PyObject *get_digest_size(PyObject *object, void *Py_UNUSED(closure))
{
    return PyLong_FromSize_t(aeshash_size(((hash *)object)->algorithm));
}

static PyObject *get_block_size(PyObject *object, void *Py_UNUSED(closure))
{
    return PyLong_FromSize_t(aeshash_block_size(((hash *)object)->algorithm));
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
