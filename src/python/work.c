/*
 * Long hashing. No call of the library can be interrupted, so the work is cut into slices, and
 * Python's signal handlers run between them.
 */
#include "native.h"

#include <time.h>

/* To take the GIL from a busy thread costs 5 ms, so it is not done after every slice. */
#define MILLISECONDS_BETWEEN_CHECKS 50

/* How many long messages advance together: enough to fill any lanes. */
#define ABREAST 16

#define MESSAGES_IN_SLICE 1024

/* ---- The GIL and signals ---- */

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

work work_begin(bool release_gil)
{
    return (work){.released = release_gil ? PyEval_SaveThread() : NULL};
}

bool work_goes_on(work *current)
{
    if (current->next_check == 0) {
        current->next_check = milliseconds() + MILLISECONDS_BETWEEN_CHECKS;
    } else if (!current->interrupted && milliseconds() >= current->next_check) {
        if (current->released != NULL) {
            PyEval_RestoreThread(current->released);
        }
        current->interrupted = PyErr_CheckSignals() < 0;
        if (current->released != NULL) {
            current->released = PyEval_SaveThread();
        }
        current->next_check = milliseconds() + MILLISECONDS_BETWEEN_CHECKS;
    }
    return !current->interrupted;
}

bool work_end(work *current, int error)
{
    if (current->released != NULL) {
        PyEval_RestoreThread(current->released);
    }
    return !current->interrupted && succeeded(error) && PyErr_CheckSignals() == 0;
}

/* ---- Slices ---- */

/*
 * The bytes that the slowest code hashes in a fraction of a second. SHA-2's slices are long because
 * its lanes run empty at the end of each. The others' are short because portable AES is slow.
 */
static size_t slice_size(const aeshash_algorithm *algorithm)
{
    aeshash_standing standing = aeshash_standing_of(algorithm);
    bool of_sha2 = standing == AESHASH_STANDARD || standing == AESHASH_RECOMMENDED;
    return of_sha2 ? (size_t)32 << 20 : (size_t)1 << 19;
}

/* About how many bytes are hashed for a message beyond its own. A tree pads it the most. */
static size_t overhead(const aeshash_algorithm *algorithm)
{
    return aeshash_standing_of(algorithm) == AESHASH_STANDARD ? 128 : 4096;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

int clone_context(const aeshash_algorithm *algorithm, const aeshash_context *from,
                  aeshash_context **clone)
{
    *clone = NULL;
    int error = aeshash_new(algorithm, clone);
    return error == AESHASH_OK ? aeshash_copy(*clone, from) : error;
}

int work_update(work *current, const aeshash_algorithm *algorithm, aeshash_context *context,
                const char *data, size_t size)
{
    size_t slice = slice_size(algorithm);
    int error = AESHASH_OK;
    for (size_t done = 0; done < size && error == AESHASH_OK; done += slice) {
        if (done > 0 && !work_goes_on(current)) {
            break;
        }
        error = aeshash_update(context, data + done, smaller(slice, size - done));
    }
    return error;
}

bool absorb(const aeshash_algorithm *algorithm, aeshash_context *context, PyObject *data,
            const char *argument)
{
    Py_buffer view;
    if (data == NULL || !hold_bytes(data, &view, argument, NO_INDEX)) {
        return data == NULL;
    }
    work current = work_begin(view.len >= LONG_WORK);
    bool ok =
        work_end(&current, work_update(&current, algorithm, context, view.buf, (size_t)view.len));
    PyBuffer_Release(&view);
    return ok;
}

/* ---- Batches ---- */

bool start_batch(batch *all, PyObject *module, PyObject *name, bool for_security, PyObject *prefix)
{
    const aeshash_algorithm *algorithm = find_algorithm(module, name, for_security);
    *all = (batch){.algorithm = algorithm, .size = aeshash_size(algorithm)};
    return algorithm != NULL && succeeded(aeshash_new(algorithm, &all->prefix)) &&
           absorb(algorithm, all->prefix, prefix, "prefix");
}

/* A longer message is hashed in pieces, since a slice could not hold enough to fill the lanes. */
static size_t longest_whole(const aeshash_algorithm *algorithm)
{
    return slice_size(algorithm) / ABREAST;
}

/* Hashes the short messages. The long ones count as empty, which holds their places in `out`. */
static int hash_whole(work *current, const batch *all, const void *const data[],
                      const size_t sizes[], size_t count, char *out)
{
    size_t slice = slice_size(all->algorithm);
    size_t longest = longest_whole(all->algorithm);
    size_t extra = overhead(all->algorithm);
    int error = AESHASH_OK;
    for (size_t done = 0; done < count && error == AESHASH_OK && work_goes_on(current);) {
        size_t taken[MESSAGES_IN_SLICE];
        size_t most = smaller(count - done, MESSAGES_IN_SLICE);
        size_t n = 0;
        for (size_t bytes = 0; n < most && bytes < slice; n++) {
            taken[n] = sizes[done + n] > longest ? 0 : sizes[done + n];
            bytes += taken[n] + extra;
        }
        error = aeshash_many_after(all->prefix, data + done, taken, n, out + done * all->size);
        done += n;
    }
    return error;
}

/* The long messages that are under way. */
typedef struct {
    size_t count;
    aeshash_context *contexts[ABREAST];
    const void *data[ABREAST];
    size_t left[ABREAST];
    char *out[ABREAST];
} streams;

static int open_stream(streams *open, const batch *all, const void *data, size_t size, char *out)
{
    size_t i = open->count++;
    open->data[i] = data;
    open->left[i] = size;
    open->out[i] = out;
    return clone_context(all->algorithm, all->prefix, &open->contexts[i]);
}

static void close_stream(streams *open, size_t i)
{
    aeshash_free(open->contexts[i]);
    size_t last = --open->count;
    open->contexts[i] = open->contexts[last];
    open->data[i] = open->data[last];
    open->left[i] = open->left[last];
    open->out[i] = open->out[last];
}

/* Stops where the first stream ends, so that another can take its lane. */
static int advance_streams(streams *open, const batch *all)
{
    size_t block = aeshash_block_size(all->algorithm);
    size_t piece = longest_whole(all->algorithm);
    for (size_t i = 0; i < open->count; i++) {
        piece = smaller(piece, (open->left[i] + block - 1) / block * block);
    }
    size_t sizes[ABREAST];
    for (size_t i = 0; i < ABREAST; i++) {
        sizes[i] = smaller(piece, open->left[i]);
    }
    int error = aeshash_update_many(open->contexts, open->data, sizes, open->count);
    for (size_t i = open->count; i-- > 0 && error == AESHASH_OK;) {
        open->data[i] = (const char *)open->data[i] + sizes[i];
        open->left[i] -= sizes[i];
        if (open->left[i] == 0) {
            error = aeshash_final(open->contexts[i], open->out[i]);
            close_stream(open, i);
        }
    }
    return error;
}

static int hash_in_pieces(work *current, const batch *all, const void *const data[],
                          const size_t sizes[], size_t count, char *out)
{
    size_t longest = longest_whole(all->algorithm);
    streams open = {0};
    int error = AESHASH_OK;
    for (size_t next = 0; (next < count || open.count > 0) && error == AESHASH_OK;) {
        if (next < count && open.count < ABREAST) {
            if (sizes[next] > longest) {
                error = open_stream(&open, all, data[next], sizes[next], out + next * all->size);
            }
            next++;
        } else if (work_goes_on(current)) {
            error = advance_streams(&open, all);
        } else {
            break;
        }
    }
    while (open.count > 0) {
        close_stream(&open, 0);
    }
    return error;
}

int work_many(work *current, const batch *all, const void *const data[], const size_t sizes[],
              size_t count, char *out)
{
    int error = hash_whole(current, all, data, sizes, count, out);
    return error == AESHASH_OK ? hash_in_pieces(current, all, data, sizes, count, out) : error;
}

int work_rows(work *current, const batch *all, const char *data, size_t size, size_t count,
              char *out)
{
    bool whole = size <= longest_whole(all->algorithm);
    size_t step = whole ? slice_size(all->algorithm) / (size + overhead(all->algorithm)) : 0;
    step = step < ABREAST ? ABREAST : step - step % ABREAST;
    int error = AESHASH_OK;
    for (size_t done = 0; done < count && error == AESHASH_OK && work_goes_on(current);
         done += step) {
        size_t n = smaller(step, count - done);
        if (whole) {
            error = aeshash_rows_after(all->prefix, data + done * size, size, n,
                                       out + done * all->size);
        } else {
            const void *rows[ABREAST];
            size_t sizes[ABREAST];
            for (size_t i = 0; i < n; i++) {
                rows[i] = data + (done + i) * size;
                sizes[i] = size;
            }
            error = hash_in_pieces(current, all, rows, sizes, n, out + done * all->size);
        }
    }
    return error;
}
