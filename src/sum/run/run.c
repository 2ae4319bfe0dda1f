#include "sum/run/run.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ENOUGH_DESCRIPTORS = 10240 };

static volatile sig_atomic_t interrupted;

static void deliver(void *run, const struct files_report *report)
{
    const struct note *note = report->note;
    struct checksum checksum = {.method = {report->algorithm, 0}};

    (void)run;
    if (report->digest) {
        memcpy(checksum.digest, report->digest, aeshash_size(report->algorithm));
    }
    if (report->digest && is_s3(report->algorithm)) {
        checksum.method.part_size = report->part_size;
        checksum.parts = count_parts(report->size, report->part_size);
    }
    note->done(note, &(struct result){report->name, report->error,
                                      report->digest ? &checksum : NULL, report->size});
}

static bool pulse(void *user)
{
    struct run *run = user;

    console_flush();
    progress_show(&run->progress, run->engine);
    return !interrupted;
}

/* The engine takes only a share of the descriptors, as befits a library, but here it is alone. */
static void allow_more_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < ENOUGH_DESCRIPTORS) {
        limit.rlim_cur = limit.rlim_max < ENOUGH_DESCRIPTORS ? limit.rlim_max : ENOUGH_DESCRIPTORS;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

void run_start(struct run *run, const struct options *options)
{
    const struct files_settings settings = {
        .threads = options->threads,
        .sequential = options->sequential,
        .report = deliver,
        .pulse = pulse,
        .user = run,
    };

    *run = (struct run){.options = options};
    run->progress.is_wanted = options->progress && isatty(STDERR_FILENO);
    run->progress.start = system_seconds();
    console_on_fatal(report_fatal, run);
    base_open(&run->base, options->directory);
    allow_more_descriptors();
    run->engine = or_die(files_new(&settings));
}

static void note_signal(int number)
{
    (void)number;
    interrupted = 1;
}

void run_catch_signals(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
    struct sigaction catching = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    struct sigaction before;

    sigemptyset(&catching.sa_mask);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        /* A signal that is ignored, as under nohup, stays so. */
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(signals[i], &catching, NULL);
        }
    }
}

bool run_is_interrupted(void)
{
    return interrupted;
}

/* The options have been checked, so a call that was not interrupted can only lack memory. */
static void require(int error)
{
    if (error && error != ECANCELED) {
        die(NULL, "out of memory");
    }
}

void run_drain(struct run *run)
{
    require(files_drain(run->engine));
}

static const aeshash_context *empty_message(struct run *run, const aeshash_algorithm *algorithm)
{
    const struct options *options = run->options;
    aeshash_context *empty;

    for (size_t i = 0; i < run->used.count; i++) {
        if (run->used.items[i].algorithm == algorithm) {
            return run->used.items[i].empty;
        }
    }
    if (options->verbosity > SHOW_NOTHING) {
        warn_of_algorithm(algorithm);
    }
    require(aeshash_new(algorithm, &empty));
    if (aeshash_is_fsverity(algorithm)) {
        require(
            aeshash_fsverity_set(empty, options->block_size, options->salt, options->salt_size));
    }
    PUSH(run->used, (struct used_algorithm){algorithm, empty});
    return empty;
}

bool is_checksum_of_nothing(struct run *run, const struct checksum *checksum)
{
    const aeshash_algorithm *algorithm = checksum->method.algorithm;
    uint8_t digest[AESHASH_MAX_SIZE];

    require(aeshash_peek(empty_message(run, algorithm), digest));
    return memcmp(digest, checksum->digest, aeshash_size(algorithm)) == 0;
}

void run_add_file(struct run *run, const char *name, const struct files_entry *entry,
                  struct method method, const struct note *note)
{
    const aeshash_context *empty = empty_message(run, method.algorithm);
    const struct files_job job = {
        .name = name,
        .algorithm = method.algorithm,
        .prefix = aeshash_is_fsverity(method.algorithm) ? empty : NULL,
        .note = note,
        .note_size = note->size,
        .part_size = method.part_size,
    };

    if (entry) {
        require(files_add_found(run->engine, &job, entry));
    } else if (names_standard_input(name)) {
        console_before_input(STDIN_FILENO);
        require(files_add_open(run->engine, &job, STDIN_FILENO));
    } else if (names_closed_descriptor(&run->base, name)) {
        run_add_note(run, name, ENOENT, note);
    } else {
        require(files_add_path(run->engine, &job, run->base.descriptor));
    }
}

void run_add_note(struct run *run, const char *name, int error, const struct note *note)
{
    const struct files_job job = {.name = name, .note = note, .note_size = note->size};

    require(files_add_note(run->engine, &job, error));
}

void run_fail_in_order(struct run *run, const char *name, int error)
{
    run_drain(run);
    report_error(run, name, "%s", error_text(error));
}

void run_before_read(void *run, int descriptor)
{
    console_before_input(descriptor);
    require(files_drain_until_readable(((struct run *)run)->engine, descriptor));
    console_flush();
}

void run_end(struct run *run)
{
    run->progress.total_is_final = true;
    run_drain(run);
    files_free(run->engine);
    run->engine = NULL;
}

void run_warn_of_unused_options(const struct run *run)
{
    const struct options *options = run->options;
    bool used_fsverity = false, used_s3 = false, used_given = false;

    for (size_t i = 0; i < run->used.count; i++) {
        const aeshash_algorithm *used = run->used.items[i].algorithm;

        used_fsverity |= aeshash_is_fsverity(used);
        used_s3 |= is_s3(used);
        used_given |= used == options->algorithm ||
                      (is_s3(used) && aeshash_parts_inner(used) == options->algorithm);
    }
    if (options->verbosity == SHOW_NOTHING || run->used.count == 0) {
        return;
    }
    if (options->has_fsverity_parameters && !used_fsverity) {
        complain(NULL, "WARNING: --salt and --block-size served no line, as none is of fs-verity");
    }
    if (options->part_size && !used_s3) {
        complain(NULL, "WARNING: --part-size served no line, as none is a digest of S3's parts");
    }
    if (options->algorithm && !used_given) {
        complain(NULL, "WARNING: --algorithm served no line, as each names another algorithm");
    }
}
