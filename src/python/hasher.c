/* Turns an algorithm's name, its parameters, a key and a prefix into a context. */
#include "native.h"

#include <string.h>

/* Names differ in letter case, so a program could otherwise fill the cache without end. */
#define MAX_CACHED_NAMES 256
#define NAME_ROOM 64

/* ---- Algorithms ---- */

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
    const aeshash_algorithm *algorithm = NULL;
    PyObject *capsule = PyObject_GetItem(found, name);
    if (capsule != NULL) {
        algorithm = PyCapsule_GetPointer(capsule, NULL);
    } else if (PyErr_ExceptionMatches(PyExc_KeyError)) {
        PyErr_Clear();
        algorithm = ask_library(name);
        if (algorithm != NULL && PyDict_Size(found) < MAX_CACHED_NAMES) {
            capsule = PyCapsule_New((void *)algorithm, NULL, NULL);
            if (capsule == NULL || PyDict_SetItem(found, name, capsule) < 0) {
                algorithm = NULL;
            }
        }
    }
    Py_XDECREF(capsule);
    return algorithm;
}

static bool warn_if_unfit(const module_state *state, const aeshash_algorithm *algorithm,
                          const hasher_arguments *given)
{
    aeshash_standing standing = aeshash_standing_of(algorithm);
    if (standing == AESHASH_STANDARD || standing == AESHASH_RECOMMENDED) {
        return true;
    }
    int for_security = given->for_security == NULL ? 1 : PyObject_IsTrue(given->for_security);
    if (for_security <= 0) {
        return for_security == 0;
    }
    return PyErr_WarnFormat(state->warning, 1 + given->python_frames,
                            "%R has the standing '%s', and is not fit to protect data; pass "
                            "usedforsecurity=False if it need not",
                            given->algorithm, aeshash_standing_name(standing)) == 0;
}

static const aeshash_algorithm *find_algorithm(PyObject *module, const hasher_arguments *given)
{
    const module_state *state = PyModule_GetState(module);
    const aeshash_algorithm *algorithm = NULL;
    if (given->algorithm == NULL) {
        return succeeded(aeshash_find("SHA2-256", &algorithm)) ? algorithm : NULL;
    }
    if (!PyUnicode_Check(given->algorithm)) {
        PyErr_SetString(PyExc_TypeError, "the algorithm's name must be a str; give a key as key=");
        return NULL;
    }
    algorithm = look_up(state->found, given->algorithm);
    return algorithm != NULL && warn_if_unfit(state, algorithm, given) ? algorithm : NULL;
}

/* ---- Parameters and keys ---- */

/* A number that is out of range is read as 0, which the library refuses as it would that number. */
static bool read_size(PyObject *number, uint64_t most, uint64_t *size, const char *argument)
{
    int overflow = 0;
    long long value = PyLong_AsLongLongAndOverflow(number, &overflow);
    if (value == -1 && PyErr_Occurred()) {
        blame(argument, NO_INDEX);
        return false;
    }
    *size = value < 0 || (uint64_t)value > most ? 0 : (uint64_t)value;
    return true;
}

static bool set_fsverity(aeshash_context *context, PyObject *block_size, PyObject *salt)
{
    if (!is_given(block_size) && !is_given(salt)) {
        return true;
    }
    uint64_t size = AESHASH_FSVERITY_DEFAULT_BLOCK;
    Py_buffer view = {0};
    bool ok = (!is_given(block_size) || read_size(block_size, SIZE_MAX, &size, "block_size")) &&
              (!is_given(salt) || hold_bytes(salt, &view, "salt", NO_INDEX)) &&
              succeeded(aeshash_fsverity_set(context, (size_t)size, view.buf, (size_t)view.len));
    PyBuffer_Release(&view);
    return ok;
}

static bool set_part_size(aeshash_context *context, PyObject *part_size)
{
    uint64_t size = 0;
    return !is_given(part_size) || (read_size(part_size, UINT64_MAX, &size, "part_size") &&
                                    succeeded(aeshash_parts_set(context, size)));
}

/* The key is read where it lies. Only contexts hold what is derived from it. */
static bool set_key(aeshash_context *context, const hasher_arguments *given)
{
    Py_buffer view;
    if (given->key == NULL) {
        return true;
    }
    /* A lookup that finds no key gives None, and a plain digest would then pass for an HMAC. */
    if (given->key == Py_None) {
        PyErr_SetString(PyExc_TypeError, "key: it is None, so the key is missing; to hash without "
                                         "a key, leave the argument out");
        return false;
    }
    if (!hold_bytes(given->key, &view, "key", NO_INDEX)) {
        return false;
    }
    bool ok = view.len > 0 || !given->refuses_empty_key;
    if (!ok) {
        PyErr_SetString(PyExc_ValueError, "key: it is empty, so anyone could compute the digests");
    }
    ok = ok && succeeded(aeshash_set_key(context, view.buf, (size_t)view.len));
    PyBuffer_Release(&view);
    return ok;
}

/* ---- Contexts ---- */

bool absorb(aeshash_context *context, PyObject *data, const char *argument)
{
    Py_buffer view;
    if (data == NULL || !hold_bytes(data, &view, argument, NO_INDEX)) {
        return data == NULL;
    }
    work current = {0};
    work_begin(&current, context, (uint64_t)view.len);
    bool ok = work_end(&current, aeshash_update(context, view.buf, (size_t)view.len));
    PyBuffer_Release(&view);
    return ok;
}

bool make_hasher(hasher *made, PyObject *module, const hasher_arguments *given)
{
    const aeshash_algorithm *algorithm = find_algorithm(module, given);
    *made = (hasher){.algorithm = algorithm, .size = aeshash_size(algorithm)};
    return algorithm != NULL && succeeded(aeshash_new(algorithm, &made->context)) &&
           set_fsverity(made->context, given->block_size, given->salt) &&
           set_part_size(made->context, given->part_size) && set_key(made->context, given) &&
           absorb(made->context, given->prefix, "prefix");
}

bool copy_hasher(hasher *made, const hasher *from)
{
    *made = (hasher){.algorithm = from->algorithm, .size = from->size};
    return succeeded(aeshash_new(from->algorithm, &made->context)) &&
           succeeded(aeshash_copy(made->context, from->context));
}
