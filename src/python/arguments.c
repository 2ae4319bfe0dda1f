/* Turns Python's arguments into the library's, and says what is wrong with a bad one. */
#include "native.h"

#include <string.h>

/* Names differ in letter case, so a program could otherwise fill the cache without end. */
#define MAX_CACHED_NAMES 256
#define NAME_ROOM 64

bool succeeded(int error)
{
    if (error == AESHASH_ERROR_MEMORY) {
        PyErr_NoMemory();
    } else if (error != AESHASH_OK) {
        bool of_machine = error == AESHASH_ERROR_SELF_CHECK || error == AESHASH_ERROR_ENVIRONMENT;
        PyErr_SetString(of_machine ? PyExc_RuntimeError : PyExc_ValueError,
                        aeshash_error_text(error));
    }
    return error == AESHASH_OK;
}

PyObject *python_name(const char *name)
{
    static const char sha2[] = "SHA2-";
    bool plain = strncmp(name, sha2, strlen(sha2)) == 0;
    char spelt[NAME_ROOM];
    PyOS_snprintf(spelt, sizeof spelt, plain ? "sha%s" : "%s", plain ? name + strlen(sha2) : name);
    for (char *c = spelt; *c != '\0'; c++) {
        if (*c == '/') {
            *c = '_';
        } else if (*c >= 'A' && *c <= 'Z') {
            *c += 'a' - 'A';
        }
    }
    return PyUnicode_FromString(spelt);
}

static const aeshash_algorithm *ask_library(PyObject *name)
{
    /* hashlib writes sha512_256 for SHA512-256. */
    PyObject *spelt = PyObject_CallMethod(name, "replace", "ss", "_", "-");
    Py_ssize_t size = 0;
    const char *text = spelt == NULL ? NULL : PyUnicode_AsUTF8AndSize(spelt, &size);
    const aeshash_algorithm *algorithm = NULL;
    if (text != NULL) {
        int error = strlen(text) == (size_t)size ? aeshash_find(text, &algorithm)
                                                 : AESHASH_ERROR_UNKNOWN_ALGORITHM;
        if (error == AESHASH_ERROR_UNKNOWN_ALGORITHM) {
            PyErr_Format(PyExc_ValueError, "unsupported hash type %R; see aeshash.algorithms",
                         name);
        } else {
            succeeded(error);
        }
    }
    Py_XDECREF(spelt);
    return algorithm;
}

/* The library's search takes as long as hashing a short message, so its answers are kept. */
static const aeshash_algorithm *look_up(PyObject *found, PyObject *name)
{
    PyObject *capsule = PyDict_GetItemWithError(found, name);
    if (capsule != NULL) {
        return PyCapsule_GetPointer(capsule, NULL);
    }
    const aeshash_algorithm *algorithm = PyErr_Occurred() ? NULL : ask_library(name);
    if (algorithm != NULL && PyDict_Size(found) < MAX_CACHED_NAMES) {
        capsule = PyCapsule_New((void *)algorithm, NULL, NULL);
        if (capsule == NULL || PyDict_SetItem(found, name, capsule) < 0) {
            algorithm = NULL;
        }
        Py_XDECREF(capsule);
    }
    return algorithm;
}

const aeshash_algorithm *find_algorithm(PyObject *module, PyObject *name, bool for_security)
{
    const module_state *state = PyModule_GetState(module);
    const aeshash_algorithm *algorithm = NULL;
    if (name == NULL) {
        return succeeded(aeshash_find("SHA2-256", &algorithm)) ? algorithm : NULL;
    }
    algorithm = look_up(state->found, name);
    if (algorithm == NULL) {
        return NULL;
    }
    aeshash_standing standing = aeshash_standing_of(algorithm);
    if (for_security && (standing == AESHASH_RESEARCH || standing == AESHASH_BROKEN) &&
        PyErr_WarnFormat(state->warning, 1,
                         "%R has the standing '%s', and is not fit to protect data; pass "
                         "usedforsecurity=False if it need not",
                         name, aeshash_standing_name(standing)) < 0) {
        return NULL;
    }
    return algorithm;
}

void blame(const char *argument, Py_ssize_t index)
{
    bool of_type = PyErr_ExceptionMatches(PyExc_TypeError);
    if (!of_type && !PyErr_ExceptionMatches(PyExc_ValueError) &&
        !PyErr_ExceptionMatches(PyExc_BufferError)) {
        return;
    }
    PyObject *raised = of_type ? PyExc_TypeError : PyExc_ValueError;
    PyObject *type = NULL;
    PyObject *cause = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &cause, &traceback);
    PyErr_NormalizeException(&type, &cause, &traceback);
    if (index == NO_INDEX) {
        PyErr_Format(raised, "%s: %S", argument, cause);
    } else {
        PyErr_Format(raised, "%s[%zd]: %S", argument, index, cause);
    }
    Py_XDECREF(type);
    Py_XDECREF(cause);
    Py_XDECREF(traceback);
}

/* In a buffer's format, O is a pointer to an object, and a field's name stands between colons. */
static bool holds_objects(const char *format)
{
    bool in_name = false;
    for (; format != NULL && *format != '\0'; format++) {
        in_name ^= *format == ':';
        if (*format == 'O' && !in_name) {
            return true;
        }
    }
    return false;
}

bool hold_bytes(PyObject *object, Py_buffer *view, const char *argument, Py_ssize_t index)
{
    if (!PyBytes_CheckExact(object) && PyUnicode_Check(object)) {
        PyErr_SetString(PyExc_TypeError, "strings must be encoded before hashing");
    } else if (PyObject_GetBuffer(object, view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) == 0) {
        if (!holds_objects(view->format)) {
            return true;
        }
        /* To read these would hash addresses, and to write them would crash Python. */
        PyBuffer_Release(view);
        PyErr_SetString(PyExc_TypeError, "the array holds Python objects, not bytes");
    }
    blame(argument, index);
    return false;
}

PyObject *iterate(PyObject *collection, const char *argument)
{
    PyObject *iterator = NULL;
    if (PyUnicode_Check(collection) || PyBytes_Check(collection) || PyByteArray_Check(collection)) {
        PyErr_SetString(PyExc_TypeError, "an iterable is required; put a single one in a list");
    } else {
        iterator = PyObject_GetIter(collection);
    }
    if (iterator == NULL) {
        blame(argument, NO_INDEX);
    }
    return iterator;
}

bool set_parameters(aeshash_context *context, PyObject *block_size, PyObject *salt)
{
    if (block_size == Py_None && salt == Py_None) {
        return true;
    }
    /* A number that is out of range is clipped, and the library then refuses it. */
    Py_ssize_t size = block_size == Py_None ? AESHASH_FSVERITY_DEFAULT_BLOCK
                                            : PyNumber_AsSsize_t(block_size, NULL);
    if (size == -1 && PyErr_Occurred()) {
        blame("block_size", NO_INDEX);
        return false;
    }
    Py_buffer view = {0};
    bool ok = (salt == Py_None || hold_bytes(salt, &view, "salt", NO_INDEX)) &&
              succeeded(aeshash_fsverity_set(context, (size_t)size, view.buf, (size_t)view.len));
    PyBuffer_Release(&view);
    return ok;
}
