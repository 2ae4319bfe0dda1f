/* What the files of aeshash._native share. A call that fails has set a Python exception. */
#ifndef AESHASH_PYTHON_NATIVE_H
#define AESHASH_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "aeshash.h"

/*
 * "Holding the GIL" means an attached thread state on free-threaded Python, where a critical
 * section gives one object the protection that the GIL gives all. Both lapse while a thread waits.
 */
#ifndef Py_BEGIN_CRITICAL_SECTION
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#endif

typedef struct {
    PyObject *hash_type;
    PyObject *warning;
    PyObject *found; /* maps a name that has been used to a capsule of its algorithm */
} module_state;

/* ---- arguments.c ---- */

/* Raises the library's error, if it is one. */
bool succeeded(int error);

/* No Python code may run while an exception is set, and another library's callback may be some. */
typedef struct {
    PyObject *type, *value, *traceback;
} saved_exception;

saved_exception save_exception(void);
void restore_exception(saved_exception saved);

/* The parameters of a call that takes METH_FASTCALL's arguments. The first one is required. */
typedef struct {
    const char *function;
    Py_ssize_t positional;
    const char *names[8]; /* up to a NULL */
} signature;

/*
 * Puts each argument at its parameter's place in `values`, which starts as NULLs. Python's own
 * parser takes as long for one keyword as a short HMAC takes.
 */
bool sort_arguments(const signature *call, PyObject *const arguments[], Py_ssize_t count,
                    PyObject *keywords, PyObject *values[]);

#define NO_INDEX (-1)

/* Raises the current exception again, with the argument's name and any index before its text. */
void blame(const char *argument, Py_ssize_t index);

/* Holds an object's contiguous bytes, until PyBuffer_Release(). */
bool hold_bytes(PyObject *object, Py_buffer *view, const char *argument, Py_ssize_t index);

/* Iterates over an argument that must be a collection, and not one message or path. */
PyObject *iterate(PyObject *collection, const char *argument);

/* None, which asks for a thread on each usable CPU, is read as this. */
#define ALL_THREADS 0

/* A converter for "O&" that stores an int. */
int read_threads(PyObject *threads, void *count);

/* ---- hasher.c ---- */

/* The library's name of an algorithm, spelt as hashlib would. */
PyObject *python_name(const char *name);

/* The arguments that say how to hash. NULL stands for one that was not given. */
typedef struct {
    PyObject *algorithm, *key, *prefix, *block_size, *salt, *part_size, *for_security;
    bool refuses_empty_key;
    int python_frames; /* The package has so many frames of its own between the user and C. */
} hasher_arguments;

/* For the parameters, None also means the default. */
static inline bool is_given(const PyObject *argument)
{
    return argument != NULL && argument != Py_None;
}

/* An algorithm, and a context that holds the parameters, the key and the start of each message. */
typedef struct {
    const aeshash_algorithm *algorithm;
    aeshash_context *context;
    size_t size; /* of a digest */
} hasher;

/* The caller frees `made->context`, which wipes the key, even after a failure of these two. */
bool make_hasher(hasher *made, PyObject *module, const hasher_arguments *given);
bool copy_hasher(hasher *made, const hasher *from);

/* Appends a bytes-like argument to a context that no other thread can see. NULL adds nothing. */
bool absorb(aeshash_context *context, PyObject *data, const char *argument);

/* ---- work.c ---- */

/* Hashing of any length, during which other threads run and signals are handled. */
typedef struct {
    /* The caller may set these before work_begin(), and zeroes the rest. */
    bool keeps_gil;
    bool (*on_check)(void *user); /* runs after the signal handlers; false if it has raised */
    void *user;

    pthread_t owner;
    aeshash_context *context;
    PyThreadState *released; /* NULL while the owner has the GIL */
    int64_t next_check;      /* in milliseconds, or 0 before the first call of work_goes_on() */
    pid_t process;           /* 0 until work_needs_threads() */
    bool raised, forked;
    atomic_bool stopped;
} work;

/* Fewer bytes than this are hashed sooner than the GIL can be passed on. */
#define LONG_WORK 4096

/* To take the GIL from a busy thread costs 5 ms, so checks are rarer than the library's polls. */
#define MILLISECONDS_BETWEEN_CHECKS 50

/*
 * Begins work on about so many bytes. Until work_end(), the caller touches no Python object, and
 * a signal handler that raises stops the library's calls on `context`, which may be NULL.
 */
void work_begin(work *current, aeshash_context *context, uint64_t bytes);

/*
 * Notes that the work relies on other threads. A child that a signal handler or `on_check` forks
 * has none of them, so there work_check() raises and sets `forked`. The caller must then take no
 * lock that it shares with them, and wait for none of them.
 */
void work_needs_threads(work *current);

/* Runs the signal handlers in the owner. False once one of them has raised. */
bool work_check(work *current);

/* Any thread may ask, as often as it likes. In the owner, this calls work_check() now and then. */
bool work_goes_on(work *current);

/* `error` is the library's result. */
bool work_end(work *current, int error);

/* ---- threads.c ---- */

/* Rows that threads may process in any order. */
typedef struct {
    size_t count;
    size_t unit;    /* A range starts at a multiple of this many rows. */
    uint64_t bytes; /* about how many would take as long to hash as all the rows take */
    int threads;    /* the most to use, with the caller, or ALL_THREADS */

    /* Processes the rows from `first` to before `end`, and returns the library's result. */
    int (*process)(void *user, work *current, size_t first, size_t end);
    void *user;
} row_job;

/* Returns the first error. The caller owns `current`, and takes its share of the rows. */
int run_rows(work *current, const row_job *job);

/* ---- output.c ---- */

/* Without huge pages, the faults of a large output can take as long as its digests. */
void ask_for_huge_pages(uint8_t *memory, size_t size);

/* New bytes with room for `count` items, for the caller to fill at `*contents`. */
PyObject *new_output(size_t count, size_t item_size, uint8_t **contents);

/* Writes 2 * size digits. No branch or address depends on the bytes, which may be secret. */
void write_hex(uint8_t *restrict text, const uint8_t *restrict bytes, size_t size);

/* ---- The calls, in many.c, rows.c, column.c, files.c and hash.c ---- */

PyObject *call_many(PyObject *module, PyObject *const arguments[], Py_ssize_t count,
                    PyObject *keywords);
PyObject *call_rows(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_packed(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_start_column(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_hash_column(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_files(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *call_new(PyObject *module, PyObject *const arguments[], Py_ssize_t count,
                   PyObject *keywords);
PyObject *call_restore(PyObject *module, PyObject *arguments, PyObject *keywords);

PyObject *make_hash_type(PyObject *module);

/* As copy_hasher(), from a Hash object. */
bool copy_from_hash(hasher *made, PyObject *object);

/* Python's slots hold functions as `void *`. POSIX allows that, and ISO C does not. */
#define FUNCTION_SLOT(slot, function)                                                              \
    {                                                                                              \
        slot, __extension__(void *)(function)                                                      \
    }

#endif
