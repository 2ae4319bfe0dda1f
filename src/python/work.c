/* Long hashing releases the GIL. The library's poll takes it back for Python's signal handlers. */
#include "native.h"

#include <time.h>
#include <unistd.h>

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void work_needs_threads(work *current)
{
    current->process = getpid();
}

/* Follows each call of the user's code. An exception of that code's own stands. */
static bool is_same_process(work *current)
{
    current->forked = current->process != 0 && current->process != getpid();
    if (current->forked && !PyErr_Occurred()) {
        PyErr_SetString(PyExc_RuntimeError,
                        "the call cannot go on in a child that was forked during it");
    }
    return !current->forked;
}

bool work_check(work *current)
{
    if (current->raised) {
        return false;
    }
    if (current->released != NULL) {
        PyEval_RestoreThread(current->released);
    }
    bool ok = PyErr_CheckSignals() == 0;
    ok = is_same_process(current) && ok;
    if (ok && current->on_check != NULL) {
        ok = current->on_check(current->user);
        ok = is_same_process(current) && ok;
    }
    if (!ok) {
        current->raised = true;
        current->stopped = true;
    }
    if (current->released != NULL) {
        current->released = PyEval_SaveThread();
    }
    return !current->raised;
}

bool work_goes_on(work *current)
{
    if (pthread_equal(pthread_self(), current->owner) && milliseconds() >= current->next_check) {
        if (current->next_check != 0) {
            work_check(current);
        }
        current->next_check = milliseconds() + MILLISECONDS_BETWEEN_CHECKS;
    }
    return !current->stopped;
}

static int must_stop(void *current)
{
    return !work_goes_on(current);
}

void work_begin(work *current, aeshash_context *context, uint64_t bytes)
{
    current->owner = pthread_self();
    if (bytes < LONG_WORK) {
        return;
    }
    if (context != NULL) {
        current->context = context;
        aeshash_set_poll(context, must_stop, current);
    }
    if (!current->keeps_gil) {
        current->released = PyEval_SaveThread();
    }
}

bool work_end(work *current, int error)
{
    if (current->context != NULL) {
        aeshash_set_poll(current->context, NULL, NULL);
    }
    if (current->released != NULL) {
        PyEval_RestoreThread(current->released);
    }
    return !current->raised && succeeded(error) && PyErr_CheckSignals() == 0;
}
