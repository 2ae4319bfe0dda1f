/* files(): gives paths to the file engine, and turns its reports into bytes and OSErrors. */
#include "native.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "files/files.h"

typedef struct {
    const char *path;
    int error;
    char digest[AESHASH_MAX_SIZE];
} file;

typedef struct {
    batch all;
    bool return_errors;
    PyObject *names;   /* a list of each os.fspath(), for the errors */
    PyObject *encoded; /* a list of the bytes that the files' paths point into */
    file *files;
    size_t count, reported;
    bool failed; /* the last file reported has an error that is to be raised */
    work current;
} run;

/* Gives the engine's number of threads, or -1. */
static int read_threads(PyObject *threads)
{
    if (threads == Py_None) {
        return 0;
    }
    Py_ssize_t count = PyNumber_AsSsize_t(threads, NULL);
    if (count >= 1 && count <= FILES_MAX_THREADS) {
        return (int)count;
    }
    if (!PyErr_Occurred()) {
        PyErr_Format(PyExc_ValueError, "it must be from 1 to %d, or None", FILES_MAX_THREADS);
    }
    blame("threads", NO_INDEX);
    return -1;
}

static bool take_path(run *call, PyObject *path)
{
    PyObject *name = PyOS_FSPath(path);
    PyObject *encoded = NULL;
    bool ok = name != NULL && PyUnicode_FSConverter(name, (void *)&encoded) != 0;
    if (!ok) {
        blame("paths", (Py_ssize_t)call->count);
    }
    ok = ok && PyList_Append(call->names, name) == 0 && PyList_Append(call->encoded, encoded) == 0;
    call->count++;
    Py_XDECREF(name);
    Py_XDECREF(encoded);
    return ok;
}

/* All are read first, so that a bad one is refused at once, and the engine never needs the GIL. */
static bool take_paths(run *call, PyObject *paths)
{
    call->names = PyList_New(0);
    call->encoded = call->names == NULL ? NULL : PyList_New(0);
    PyObject *iterator = call->encoded == NULL ? NULL : iterate(paths, "paths");
    bool ok = iterator != NULL;
    for (PyObject *path = NULL; ok && (path = PyIter_Next(iterator)) != NULL;) {
        ok = take_path(call, path) && PyErr_CheckSignals() == 0;
        Py_DECREF(path);
    }
    Py_XDECREF(iterator);
    if (PyErr_Occurred()) {
        return false;
    }
    call->files = PyMem_Calloc(call->count, sizeof *call->files);
    if (call->files == NULL) {
        return succeeded(AESHASH_ERROR_MEMORY);
    }
    for (size_t i = 0; i < call->count; i++) {
        call->files[i].path = PyBytes_AsString(PyList_GetItem(call->encoded, (Py_ssize_t)i));
    }
    return true;
}

static void keep_report(void *user, const struct files_report *report)
{
    run *call = user;
    if (!call->failed) {
        file *next = &call->files[call->reported++];
        next->error = report->error;
        if (report->error == 0) {
            memcpy(next->digest, report->digest, call->all.size);
        }
        call->failed = report->error != 0 && !call->return_errors;
    }
}

static bool pulse(void *user)
{
    run *call = user;
    return !call->failed && work_goes_on(&call->current);
}

static bool hash_files(run *call, int threads)
{
    call->current = work_begin(true);
    struct files *engine = files_new(&(struct files_settings){
        .threads = threads, .report = keep_report, .pulse = pulse, .user = call});
    int error = engine == NULL ? ENOMEM : 0;
    struct files_job job = {.algorithm = call->all.algorithm, .prefix = call->all.prefix};
    for (size_t i = 0; i < call->count && error == 0 && !call->failed; i++) {
        job.name = call->files[i].path;
        error = files_add_path(engine, &job, AT_FDCWD);
    }
    if (error == 0 && !call->failed) {
        error = files_drain(engine);
    }
    files_free(engine);
    return work_end(&call->current, error == ENOMEM ? AESHASH_ERROR_MEMORY : AESHASH_OK);
}

/* OSError picks the subclass, such as FileNotFoundError. */
static PyObject *make_error(const run *call, size_t index)
{
    int error = call->files[index].error;
    const char *text = error == FILES_CHANGED ? "File changed while it was read" : strerror(error);
    return PyObject_CallFunction(PyExc_OSError, "iNO", error == FILES_CHANGED ? EIO : error,
                                 PyUnicode_DecodeLocale(text, "surrogateescape"),
                                 PyList_GetItem(call->names, (Py_ssize_t)index));
}

static PyObject *list_results(const run *call)
{
    if (call->failed) {
        PyObject *error = make_error(call, call->reported - 1);
        if (error != NULL) {
            PyErr_SetObject((PyObject *)Py_TYPE(error), error);
            Py_DECREF(error);
        }
        return NULL;
    }
    PyObject *list = PyList_New(0);
    for (size_t i = 0; i < call->count && list != NULL; i++) {
        const file *done = &call->files[i];
        PyObject *result =
            done->error != 0 ? make_error(call, i)
                             : PyBytes_FromStringAndSize(done->digest, (Py_ssize_t)call->all.size);
        if (result == NULL || PyList_Append(list, result) < 0) {
            Py_CLEAR(list);
        }
        Py_XDECREF(result);
    }
    return list;
}

PyObject *call_files(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"paths", "algorithm",     "threads",         "prefix", "block_size",
                            "salt",  "return_errors", "usedforsecurity", NULL};
    PyObject *paths = NULL;
    PyObject *name = NULL;
    PyObject *threads = Py_None;
    PyObject *prefix = NULL;
    PyObject *block_size = Py_None;
    PyObject *salt = Py_None;
    int return_errors = 0;
    int for_security = 1;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|UO$OOOpp:files", names, &paths, &name,
                                     &threads, &prefix, &block_size, &salt, &return_errors,
                                     &for_security)) {
        return NULL;
    }
    int thread_count = read_threads(threads);
    run call = {.return_errors = return_errors};
    bool ok = thread_count >= 0 && start_batch(&call.all, module, name, for_security, NULL) &&
              set_parameters(call.all.prefix, block_size, salt) &&
              absorb(call.all.algorithm, call.all.prefix, prefix, "prefix") &&
              take_paths(&call, paths) && hash_files(&call, thread_count);
    PyObject *list = ok ? list_results(&call) : NULL;
    PyMem_Free(call.files);
    Py_XDECREF(call.encoded);
    Py_XDECREF(call.names);
    aeshash_free(call.all.prefix);
    return list;
}
