/*
 * The native half of column(): Arrow's arrays go in, and one array of digests comes out.
 *
 * An encoded column has each entry hashed once, and the digests are copied to its rows. If it has
 * more entries than rows, as a slice of a large dictionary has, each row's entry is hashed instead.
 */
#include "digests.h"
#include "source.h"

#include <stdlib.h>
#include <string.h>

#include "bytes.h"

/* A group's digests become text while they are in the cache. Its count fills any lanes. */
#define ROWS_IN_GROUP (12 * AESHASH_MAX_LANES)

/* One thread's working memory, which is too large for a small stack. */
typedef struct {
    const void *data[ROWS_IN_GROUP];
    size_t sizes[ROWS_IN_GROUP];
    size_t entries[ROWS_IN_GROUP];
    decimal_text texts[ROWS_IN_GROUP];
    uint8_t raw[ROWS_IN_GROUP * AESHASH_MAX_SIZE];
} group;

/* Why a row cannot be read. The library's errors are negative. */
enum { BAD_VALUE = 1, BAD_INDEX, FAULT_COUNT };

/* One call's state. It starts as zeros. */
typedef struct {
    hasher how;
    int binary, threads;
    source from;
    digests *of_entries; /* NULL unless the entries are hashed first */
    atomic_size_t bad_row[FAULT_COUNT];
} column;

typedef struct pass pass;

/* Consecutive rows of one chunk, and where the first of them stands in the group. */
typedef struct {
    const chunk *array;
    size_t row, count, place;
} span;

/* One pass over the rows or over the entries. Its functions return 0, a fault or an error. */
struct pass {
    column *call;
    const chunk_list *input;
    uint64_t bytes; /* about how many it hashes */
    digests *out;
    int (*read)(const pass *step, group *held, span rows);
    int (*write)(const pass *step, group *held, size_t first, size_t count);
};

/* ---- Reading a span into the group ---- */

static int check_count(const pass *step, span rows, size_t found, int fault)
{
    if (found == rows.count) {
        return AESHASH_OK;
    }
    step->call->bad_row[fault] = rows.array->first_row + rows.row + found;
    return fault;
}

static const chunk *entries_of(const pass *step, span rows)
{
    return &step->call->from.entries.chunks[rows.array->entries];
}

static int read_own_values(const pass *step, group *held, span rows)
{
    size_t found = read_values(rows.array, rows.row, rows.count, held->data + rows.place,
                               held->sizes + rows.place, held->texts + rows.place);
    return check_count(step, rows, found, BAD_VALUE);
}

/* The group gets each entry's number in the whole list of entries. */
static int read_entry_numbers(const pass *step, group *held, span rows)
{
    const chunk *entries = entries_of(step, rows);
    size_t *numbers = held->entries + rows.place;
    size_t found = read_entries(rows.array, rows.row, rows.count, entries->length, numbers);
    for (size_t i = 0, first = entries->first_row; first > 0 && i < found; i++) {
        numbers[i] += numbers[i] == NULL_ENTRY ? 0 : first;
    }
    return check_count(step, rows, found, BAD_INDEX);
}

static int read_entry_values(const pass *step, group *held, span rows)
{
    const chunk *entries = entries_of(step, rows);
    int fault = read_entry_numbers(step, held, rows);
    for (size_t i = rows.place; fault == AESHASH_OK && i < rows.place + rows.count; i++) {
        if (held->entries[i] == NULL_ENTRY) {
            held->data[i] = NULL;
            held->sizes[i] = 0;
        } else if (read_values(entries, held->entries[i] - entries->first_row, 1, &held->data[i],
                               &held->sizes[i], &held->texts[i]) == 0) {
            fault = check_count(step, rows, i - rows.place, BAD_VALUE);
        }
    }
    return fault;
}

/* ---- Writing the group's digests ---- */

static int hash_values(const pass *step, group *held, size_t first, size_t count)
{
    const column *call = step->call;
    const digests *out = step->out;
    uint8_t *place = out->data + first * out->width;
    int error = aeshash_many_after(call->how.context, held->data, held->sizes, count,
                                   call->binary ? place : held->raw);
    if (error != AESHASH_OK) {
        return error;
    }
    if (!call->binary) {
        write_hex(place, held->raw, count * call->how.size);
    }
    for (size_t i = 0; out->validity != NULL && i < count; i++) {
        if (held->data[i] == NULL) {
            make_null(out, first + i);
        }
    }
    return AESHASH_OK;
}

static int copy_digests(const pass *step, group *held, size_t first, size_t count)
{
    const digests from = *step->call->of_entries;
    uint8_t *place = step->out->data + first * from.width;
    for (size_t i = 0; i < count; i++, place += from.width) {
        size_t entry = held->entries[i];
        if (entry == NULL_ENTRY || (from.validity != NULL && !bit_at(from.validity, entry))) {
            make_null(step->out, first + i);
        } else {
            memcpy(place, from.data + entry * from.width, from.width);
        }
    }
    return AESHASH_OK;
}

/* ---- A pass ---- */

/* A group may span chunks, so that short chunks fill the lanes too. */
static int process_group(const pass *step, group *held, size_t first, size_t count)
{
    const chunk *array = find_chunk(step->input, first);
    for (size_t done = 0; done < count; array++) {
        size_t row = first + done - array->first_row;
        span rows = {array, row, least(count - done, array->length - row), done};
        int fault = rows.count == 0 ? AESHASH_OK : step->read(step, held, rows);
        if (fault != AESHASH_OK) {
            return fault;
        }
        done += rows.count;
    }
    begin_digests(step->out, first, count);
    return step->write(step, held, first, count);
}

static int process_groups(void *user, work *current, size_t first, size_t end)
{
    group *held = malloc(sizeof *held);
    int error = held == NULL ? AESHASH_ERROR_MEMORY : AESHASH_OK;
    for (; first < end && error == AESHASH_OK; first += ROWS_IN_GROUP) {
        error = work_goes_on(current)
                    ? process_group(user, held, first, least(end - first, ROWS_IN_GROUP))
                    : AESHASH_ERROR_STOPPED;
    }
    free(held);
    return error;
}

static void raise_fault(const pass *step, int fault)
{
    const source *from = &step->call->from;
    size_t row = step->call->bad_row[fault];
    if (fault == BAD_INDEX) {
        PyErr_Format(PyExc_ValueError, "values[%zu]: the row's index lies outside its dictionary",
                     row);
    } else if (from->type.values.kind == FLOATS) {
        refuse_floats();
    } else if (step->input == &from->entries) {
        PyErr_Format(PyExc_ValueError, "values: the offsets or the view of entry %zu are damaged",
                     row);
    } else {
        PyErr_Format(PyExc_ValueError, "values[%zu]: the row's offsets or its view are damaged",
                     row);
    }
}

static digests *run_pass(pass step)
{
    column *call = step.call;
    size_t width = call->binary ? call->how.size : 2 * call->how.size;
    step.out =
        new_digests(step.input->rows, width, step.input->has_nulls || call->from.entries.has_nulls,
                    !call->binary && step.input == &call->from.rows);
    if (step.out == NULL) {
        return NULL;
    }
    row_job job = {
        .count = step.input->rows,
        /* No two threads may write one byte of validity. */
        .unit = (aeshash_lanes(call->how.algorithm) + 7) / 8 * 8,
        .bytes = step.bytes + (uint64_t)step.input->rows * width,
        .threads = call->threads,
        .process = process_groups,
        .user = &step,
    };
    work current = {0};
    work_begin(&current, call->how.context, job.bytes);
    int error = run_rows(&current, &job);
    if (work_end(&current, error > 0 ? AESHASH_OK : error)) {
        if (error == AESHASH_OK) {
            return step.out;
        }
        raise_fault(&step, error);
    }
    free_digests(step.out);
    return NULL;
}

/* ---- The whole column ---- */

static digests *hash_source(column *call)
{
    const chunk_list *rows = &call->from.rows;
    const chunk_list *entries = &call->from.entries;
    if (call->from.type.encoding == PLAIN) {
        return run_pass((pass){call, rows, rows->bytes, NULL, read_own_values, hash_values});
    }
    if (entries->rows > rows->rows) {
        /* One entry may be far longer than the average, so this always counts as long work. */
        uint64_t bytes = entries->bytes / entries->rows * rows->rows + LONG_WORK;
        return run_pass((pass){call, rows, bytes, NULL, read_entry_values, hash_values});
    }
    call->of_entries =
        run_pass((pass){call, entries, entries->bytes, NULL, read_own_values, hash_values});
    if (call->of_entries == NULL) {
        return NULL;
    }
    return run_pass((pass){call, rows, rows->bytes, NULL, read_entry_numbers, copy_digests});
}

PyObject *call_hash_column(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"start", "values", "binary", "threads", NULL};
    const module_state *state = PyModule_GetState(module);
    PyObject *start = NULL;
    PyObject *values = NULL;
    column call = {0};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O!OpO&:column", names, state->hash_type,
                                     &start, &values, &call.binary, read_threads, &call.threads)) {
        return NULL;
    }
    bool ok = copy_from_hash(&call.how, start) && take_source(&call.from, values);
    digests *out = ok ? hash_source(&call) : NULL;
    free_digests(call.of_entries);
    release_source(&call.from);
    aeshash_free(call.how.context);
    return out == NULL ? NULL : export_digests(out);
}
