/* What the files of aeshash._native share. A call that fails has set a Python exception. */
#ifndef AESHASH_PYTHON_NATIVE_H
#define AESHASH_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdbool.h>
#include <stdint.h>

#include "aeshash.h"

typedef struct {
    PyObject *hash_type;
    PyObject *warning;
    PyObject *found; /* maps a name that has been used to a capsule of its algorithm */
} module_state;

/* ---- arguments.c ---- */

/* Raises the library's error, if it is one. */
bool succeeded(int error);

/* The library's name of an algorithm, spelt as hashlib would. */
PyObject *python_name(const char *name);

/* A NULL name means SHA-256. */
const aeshash_algorithm *find_algorithm(PyObject *module, PyObject *name, bool for_security);

#define NO_INDEX (-1)

/* Raises the current exception again, with the argument's name and any index before its text. */
void blame(const char *argument, Py_ssize_t index);

/* Holds an object's contiguous bytes, until PyBuffer_Release(). */
bool hold_bytes(PyObject *object, Py_buffer *view, const char *argument, Py_ssize_t index);

/* Iterates over an argument that must be a collection, and not one message or path. */
PyObject *iterate(PyObject *collection, const char *argument);

/* Applies fs-verity's parameters, each of which may be None. */
bool set_parameters(aeshash_context *context, PyObject *block_size, PyObject *salt);

/* ---- work.c ---- */

/* Hashing of any length, during which other threads run and signals are handled. */
typedef struct {
    PyThreadState *released; /* NULL while this thread has the GIL */
    int64_t next_check;      /* in milliseconds, or 0 before the first slice */
    bool interrupted;
} work;

/* Less than this many bytes are hashed sooner than the GIL can be passed on. */
#define LONG_WORK 4096

/* Until work_end(), the caller touches no Python object. */
work work_begin(bool release_gil);

/* Runs any signal handlers now and then. False once one of them has raised. */
bool work_goes_on(work *current);

/* `error` is the library's result. */
bool work_end(work *current, int error);

/* What the messages of a batch share. */
typedef struct {
    const aeshash_algorithm *algorithm;
    aeshash_context *prefix;
    size_t size; /* of a digest */
} batch;

/* These three return the library's result, and stop early if they are interrupted. */
int work_update(work *current, const aeshash_algorithm *algorithm, aeshash_context *context,
                const char *data, size_t size);
int work_many(work *current, const batch *all, const void *const data[], const size_t sizes[],
              size_t count, char *out);
int work_rows(work *current, const batch *all, const char *data, size_t size, size_t count,
              char *out);

/* Makes a context with the same message, which the caller frees even after an error. */
int clone_context(const aeshash_algorithm *algorithm, const aeshash_context *from,
                  aeshash_context **clone);

/* Appends a bytes-like argument to a context that no other thread can see. NULL adds nothing. */
bool absorb(const aeshash_algorithm *algorithm, aeshash_context *context, PyObject *data,
            const char *argument);

/* The caller frees `all->prefix`, even after a failure. */
bool start_batch(batch *all, PyObject *module, PyObject *name, bool for_security, PyObject *prefix);

/* ---- The calls, in many.c, columns.c, files.c and hash.c ---- */

PyObject *call_many(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_rows(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_packed(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_files(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_new(PyObject *module, PyObject *arguments, PyObject *keywords);

PyObject *make_hash_type(PyObject *module);

/* Python's slots hold functions as `void *`. POSIX allows that, and ISO C does not. */
#define FUNCTION_SLOT(slot, function)                                                              \
    {                                                                                              \
        slot, __extension__(void *)(function)                                                      \
    }

#endif
