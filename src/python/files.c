/* files(): gives paths to the file engine, and turns its reports into bytes and OSErrors. */
#include "native.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <string.h>
#include <sys/stat.h>

#include "files/files.h"

typedef struct {
    const char *path;
    int error;
    char digest[AESHASH_MAX_SIZE];
} file;

typedef struct {
    hasher how;
    int threads;
    int return_errors;
    PyObject *names;   /* a list of each os.fspath(), for the errors */
    PyObject *encoded; /* a list of the bytes that the files' paths point into */
    file *files;
    size_t count, reported;
    bool failed; /* the last file reported has an error that is to be raised */
    struct files *engine;
    uint64_t part_size; /* 0 unless the user has given one */
    work current;
    jmp_buf leave_engine;

    PyObject *progress; /* a callable, or None */
    uint64_t bytes_done;
    _Atomic uint64_t bytes_expected;
} run;

/* ---- Paths ---- */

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

/*
 * Paths are read first, so that a bad one is refused at once, and the engine never needs the GIL.
 */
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

/* ---- Progress ---- */

static int add_sizes(void *user, work *current, size_t first, size_t end)
{
    run *call = user;
    uint64_t sum = 0;
    for (size_t i = first; i < end && work_goes_on(current); i++) {
        struct stat status;
        if (stat(call->files[i].path, &status) == 0 && S_ISREG(status.st_mode)) {
            sum += (uint64_t)status.st_size;
        }
    }
    call->bytes_expected += sum;
    return AESHASH_OK;
}

/* The engine knows only the sizes of the files that it has reached, so this looks at all first. */
static bool measure_files(run *call)
{
    enum { BYTES_HASHED_DURING_A_STAT = 4096 };
    row_job job = {
        .count = call->count,
        .unit = 1,
        .bytes = (uint64_t)call->count * BYTES_HASHED_DURING_A_STAT,
        .threads = call->threads,
        .process = add_sizes,
        .user = call,
    };
    work current = {0};
    work_begin(&current, NULL, job.bytes);
    return work_end(&current, run_rows(&current, &job));
}

/* A pipe, or a file that has grown, can bring more bytes than were expected. */
static bool tell_progress(const run *call, uint64_t total)
{
    unsigned long long done = call->bytes_done;
    PyObject *result = PyObject_CallFunction(call->progress, "KK", done,
                                             total > done ? (unsigned long long)total : done);
    Py_XDECREF(result);
    return result != NULL;
}

static void count_bytes(run *call)
{
    uint64_t bytes = files_progress(call->engine).bytes;
    call->bytes_done = bytes > call->bytes_done ? bytes : call->bytes_done;
}

static bool tell_progress_so_far(void *user)
{
    run *call = user;
    count_bytes(call);
    return tell_progress(call, call->bytes_expected);
}

/* ---- Hashing ---- */

static void keep_report(void *user, const struct files_report *report)
{
    run *call = user;
    if (!call->failed) {
        file *next = &call->files[call->reported++];
        next->error = report->error;
        if (report->error == 0) {
            memcpy(next->digest, report->digest, call->how.size);
        }
        call->failed = report->error != 0 && !call->return_errors;
    }
}

/* Each pulse must check: after one that a signal has caused, the engine may block again. */
static bool pulse(void *user)
{
    run *call = user;
    bool goes_on = !call->failed && work_check(&call->current);
    if (call->current.forked) {
        longjmp(call->leave_engine, 1);
    }
    return goes_on;
}

static int run_engine(run *call)
{
    /* Through this, calls in different threads wait for each other's descriptors. */
    static atomic_uint activity;
    call->engine = files_new(&(struct files_settings){.threads = call->threads,
                                                      .report = keep_report,
                                                      .pulse = pulse,
                                                      .user = call,
                                                      .activity = &activity});
    if (call->engine == NULL) {
        return ENOMEM;
    }
    int error = 0;
    struct files_job job = {.algorithm = call->how.algorithm,
                            .prefix = call->how.context,
                            .part_size = call->part_size};
    for (size_t i = 0; i < call->count && error == 0 && !call->failed; i++) {
        job.name = call->files[i].path;
        error = files_add_path(call->engine, &job, AT_FDCWD);
    }
    if (error == 0 && !call->failed) {
        error = files_drain(call->engine);
    }
    if (error == 0) {
        count_bytes(call);
    }
    files_free(call->engine);
    return error;
}

/* Even to stop, the engine needs its threads. So a forked child abandons it, with its memory. */
static int run_engine_unless_forked(run *call)
{
    work_needs_threads(&call->current);
    if (setjmp(call->leave_engine) != 0) {
        return ECANCELED;
    }
    return run_engine(call);
}

static bool hash_files(run *call)
{
    bool watched = call->progress != Py_None;
    if (watched && !(measure_files(call) && tell_progress(call, call->bytes_expected))) {
        return false;
    }
    call->current.on_check = watched ? tell_progress_so_far : NULL;
    call->current.user = call;
    work_begin(&call->current, NULL, UINT64_MAX);
    int error = run_engine_unless_forked(call);
    return work_end(&call->current, error == ENOMEM ? AESHASH_ERROR_MEMORY : AESHASH_OK) &&
           (!watched || call->failed || tell_progress(call, call->bytes_done));
}

/* ---- Results ---- */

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
                             : PyBytes_FromStringAndSize(done->digest, (Py_ssize_t)call->how.size);
        if (result == NULL || PyList_Append(list, result) < 0) {
            Py_CLEAR(list);
        }
        Py_XDECREF(result);
    }
    return list;
}

PyObject *call_files(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {
        "paths", "algorithm", "threads",  "key",           "prefix",          "block_size",
        "salt",  "part_size", "progress", "return_errors", "usedforsecurity", NULL};
    PyObject *paths = NULL;
    hasher_arguments given = {0};
    run call = {.threads = ALL_THREADS, .progress = Py_None};
    if (!PyArg_ParseTupleAndKeywords(
            arguments, keywords, "O|OO&$OOOOOOpO:files", names, &paths, &given.algorithm,
            read_threads, &call.threads, &given.key, &given.prefix, &given.block_size, &given.salt,
            &given.part_size, &call.progress, &call.return_errors, &given.for_security)) {
        return NULL;
    }
    if (call.progress != Py_None && !PyCallable_Check(call.progress)) {
        PyErr_SetString(PyExc_TypeError, "progress: a function of (done, total) is required");
        return NULL;
    }
    bool ok = make_hasher(&call.how, module, &given);
    if (ok && is_given(given.part_size)) {
        ok = succeeded(aeshash_parts_get(call.how.context, &call.part_size));
    }
    ok = ok && take_paths(&call, paths) && hash_files(&call);
    PyObject *list = ok ? list_results(&call) : NULL;
    PyMem_Free(call.files);
    Py_XDECREF(call.encoded);
    Py_XDECREF(call.names);
    aeshash_free(call.how.context);
    return list;
}
