/* Turns Python's arguments into the library's, and says what is wrong with a bad one. */
#include "native.h"

#include <string.h>

#include "files/files.h"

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

saved_exception save_exception(void)
{
    saved_exception saved;
    PyErr_Fetch(&saved.type, &saved.value, &saved.traceback);
    return saved;
}

void restore_exception(saved_exception saved)
{
    PyErr_Restore(saved.type, saved.value, saved.traceback);
}

bool sort_arguments(const signature *call, PyObject *const arguments[], Py_ssize_t count,
                    PyObject *keywords, PyObject *values[])
{
    if (count > call->positional) {
        PyErr_Format(PyExc_TypeError, "%s() takes at most %zd positional arguments (%zd given)",
                     call->function, call->positional, count);
        return false;
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        values[i] = arguments[i];
    }
    for (Py_ssize_t i = keywords == NULL ? 0 : PyTuple_Size(keywords); i-- > 0;) {
        PyObject *keyword = PyTuple_GetItem(keywords, i);
        size_t place = 0;
        while (call->names[place] != NULL &&
               PyUnicode_CompareWithASCIIString(keyword, call->names[place]) != 0) {
            place++;
        }
        if (call->names[place] == NULL || values[place] != NULL) {
            PyErr_Format(PyExc_TypeError, "%s() got %s argument %R", call->function,
                         call->names[place] == NULL ? "an unexpected keyword"
                                                    : "multiple values for",
                         keyword);
            return false;
        }
        values[place] = arguments[count + i];
    }
    if (values[0] == NULL) {
        PyErr_Format(PyExc_TypeError, "%s() missing required argument '%s'", call->function,
                     call->names[0]);
    }
    return values[0] != NULL;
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

/*
 * NumPy can name no format for some arrays, such as those of datetime64. Their dtype then tells
 * whether they hold pointers. Any other object's refusal stands.
 */
static bool hold_without_format(PyObject *object, Py_buffer *view, bool *of_objects)
{
    saved_exception refusal = save_exception();
    PyObject *dtype = PyObject_GetAttrString(object, "dtype");
    PyObject *answer = dtype == NULL ? NULL : PyObject_GetAttrString(dtype, "hasobject");
    bool answered = answer != NULL;
    *of_objects = answer != Py_False;
    Py_XDECREF(answer);
    Py_XDECREF(dtype);
    restore_exception(refusal);
    if (!answered) {
        return false;
    }
    PyErr_Clear();
    return PyObject_GetBuffer(object, view, PyBUF_C_CONTIGUOUS) == 0;
}

static bool hold_buffer(PyObject *object, Py_buffer *view, bool *of_objects)
{
    if (PyObject_GetBuffer(object, view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) == 0) {
        *of_objects = holds_objects(view->format);
        return true;
    }
    return PyErr_ExceptionMatches(PyExc_ValueError) &&
           hold_without_format(object, view, of_objects);
}

bool hold_bytes(PyObject *object, Py_buffer *view, const char *argument, Py_ssize_t index)
{
    bool of_objects = false;
    if (!PyBytes_CheckExact(object) && PyUnicode_Check(object)) {
        PyErr_SetString(PyExc_TypeError, "strings must be encoded before hashing");
    } else if (hold_buffer(object, view, &of_objects)) {
        if (!of_objects) {
            return true;
        }
        /* To read these would hash addresses, and to write them would crash Python. */
        PyBuffer_Release(view);
        PyErr_SetString(PyExc_TypeError, "the array holds Python objects, not bytes");
    }
    blame(argument, index);
    return false;
}

/* Iterating over a flat run of bytes, such as an mmap, would make a message of each byte. */
static bool is_flat_bytes(PyObject *object)
{
    Py_buffer view;
    if (!PyObject_CheckBuffer(object)) {
        return false;
    }
    if (PyObject_GetBuffer(object, &view, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return false;
    }
    bool flat = view.ndim == 1 && view.itemsize == 1 &&
                (view.format == NULL || strpbrk(view.format, "Bbc") != NULL);
    PyBuffer_Release(&view);
    return flat;
}

PyObject *iterate(PyObject *collection, const char *argument)
{
    PyObject *iterator = NULL;
    if (PyUnicode_Check(collection) || is_flat_bytes(collection)) {
        PyErr_SetString(PyExc_TypeError, "an iterable is required; put a single one in a list");
    } else {
        iterator = PyObject_GetIter(collection);
    }
    if (iterator == NULL) {
        blame(argument, NO_INDEX);
    }
    return iterator;
}

int read_threads(PyObject *threads, void *count)
{
    Py_ssize_t value = threads == Py_None ? ALL_THREADS : PyNumber_AsSsize_t(threads, NULL);
    if (threads == Py_None || (value >= 1 && value <= FILES_MAX_THREADS)) {
        *(int *)count = (int)value;
        return 1;
    }
    if (!PyErr_Occurred()) {
        PyErr_Format(PyExc_ValueError, "it must be from 1 to %d, or None", FILES_MAX_THREADS);
    }
    blame("threads", NO_INDEX);
    return 0;
}
