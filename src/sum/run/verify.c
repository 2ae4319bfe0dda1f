#include "sum/run/run.h"

#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

#include "files/path.h"

enum { READ_SIZE = 256 * 1024 };

/* A file whose guesses are tried one at a time. */
struct trial {
    struct run *run;
    const char *name;
    const struct checksum *expected;
    const struct note *note;
    off_t start; /* where standard input stands */
    uint64_t size;
    bool is_settled;
};

static void settle(const struct note *note, const struct result *result)
{
    struct trial *trial = note->user;

    trial->is_settled = result->error || result_matches(trial->expected, result);
    if (trial->is_settled) {
        trial->note->done(trial->note, result);
    }
}

static bool find_size(struct trial *trial)
{
    struct base *base = &trial->run->base;
    const bool is_input = names_standard_input(trial->name);
    struct stat status;

    if (is_input ? fstat(STDIN_FILENO, &status) != 0
                 : names_closed_descriptor(base, trial->name) ||
                       path_stat(base->descriptor, trial->name, &status, 0) != 0) {
        return false;
    }
    trial->start = is_input ? lseek(STDIN_FILENO, 0, SEEK_CUR) : 0;
    trial->size = (uint64_t)(status.st_size - trial->start);
    return S_ISREG(status.st_mode) && trial->start >= 0 && trial->start <= status.st_size;
}

/* The library's digest never ends in an empty part, so this rare kind is joined here. */
static void try_with_empty_part(const struct note *note, struct method method)
{
    const struct trial *trial = note->user;
    const aeshash_algorithm *inner = aeshash_parts_inner(method.algorithm);
    const int file = names_standard_input(trial->name)
                         ? dup(STDIN_FILENO)
                         : path_open(trial->run->base.descriptor, trial->name, 0);
    struct checksum checksum = {.method = method};
    struct result result = {trial->name, file < 0 ? errno : 0, &checksum, 0};
    uint8_t *buffer = or_die(malloc(READ_SIZE));
    aeshash_context *whole = NULL, *part = NULL;

    result.error = aeshash_new(inner, &whole) || aeshash_new(inner, &part) ? ENOMEM : result.error;
    for (ssize_t count = 1; !result.error && count > 0; result.size += (size_t)count) {
        count = pread(file, buffer, (size_t)MIN(READ_SIZE, method.part_size - aeshash_length(part)),
                      trial->start + (off_t)result.size);
        result.error = count < 0 ? errno : run_is_interrupted() ? EINTR : 0;
        aeshash_update(part, buffer, result.error ? 0 : (size_t)count);
        if (count == 0 || aeshash_length(part) == method.part_size) {
            aeshash_final(part, buffer);
            aeshash_update(whole, buffer, aeshash_size(inner));
            aeshash_reset(part);
            checksum.parts++;
        }
    }
    aeshash_final(whole, checksum.digest);
    run_drain(trial->run);
    settle(note, &result);
    aeshash_free(whole);
    aeshash_free(part);
    free(buffer);
    close(file);
}

void verify_file(struct run *run, const char *name, const struct files_entry *entry,
                 const struct checksum *expected, bool needs_checksum, const struct note *note)
{
    struct trial trial = {.run = run, .name = name, .expected = expected, .note = note};
    const struct note attempt = {settle, &trial, sizeof attempt};
    struct method method = expected->method;
    const bool has_parts = is_s3(method.algorithm);

    if (has_parts && method.part_size == 0) {
        method.part_size = expected->parts == 1 ? AESHASH_PARTS_MAX_SIZE : run->options->part_size;
    }

    /* A pipe has no size to go by, and can be read only once. */
    if (!has_parts || !find_size(&trial)) {
        run_add_file(run, name, entry, method, note);
        return;
    }

    const guess_array guesses = guess_part_sizes(expected, &run->options->part_sizes, trial.size);
    for (size_t i = 0; i < guesses.count && !trial.is_settled; i++) {
        const struct method guess = {method.algorithm, guesses.items[i].size};

        if (guesses.items[i].ends_empty) {
            try_with_empty_part(&attempt, guess);
        } else if (i + 1 == guesses.count) {
            run_add_file(run, name, entry, guess, note); /* Nothing need wait for the last. */
            trial.is_settled = true;
        } else {
            run_add_file(run, name, entry, guess, &attempt);
            run_drain(run);
        }
        if (!trial.is_settled && names_standard_input(name)) {
            lseek(STDIN_FILENO, trial.start, SEEK_SET);
        }
    }
    free(guesses.items);
    if (!trial.is_settled && needs_checksum) {
        run_add_file(run, name, entry, method, note);
    } else if (!trial.is_settled) {
        run_add_note(run, name, 0, note);
    }
}
