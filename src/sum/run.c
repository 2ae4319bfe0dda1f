#include "sum/run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sum/parts.h"
#include "sum/place.h"
#include "sum/progress.h"

enum { MOST_PREFIXES = 16, ENOUGH_DESCRIPTORS = 10240 };

static struct {
    const struct options *options;
    struct files *engine;
    int base;
    bool failed, used_fsverity, used_s3, used_given;

    /* Empty messages that hold a method's parameters: the salt and block size, or the part size. */
    struct prefix {
        struct method method;
        aeshash_context *context;
    } prefixes[MOST_PREFIXES];
    int prefix_count;
} run;

static volatile sig_atomic_t interrupted;

const char *error_text(int error)
{
    switch (error) {
    case FILES_CHANGED:
        return "the file changed while it was read";
    case FILES_LOOP:
        return "the link makes a loop, and was not followed";
    case ERROR_LONG_RECORD:
        return "a line or name is longer than 1 MiB, so the rest was not read";
    case ERROR_INPUT_TAKEN:
        return "standard input already holds the names";
    case ERROR_OUTSIDE:
        return "the name leads outside --directory";
    case ERROR_NO_INPUT:
        return "no file was named, and standard input is empty; name it as - if that is meant";
    default:
        return strerror(error);
    }
}

static void dispatch(void *unused, const struct files_report *report)
{
    const struct note *note = report->note;

    (void)unused;
    note->report(report);
}

static bool pulse(void *unused)
{
    (void)unused;
    console_flush();
    progress_show(run.engine);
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

void run_start(const struct options *options)
{
    const struct files_settings settings = {
        .threads = options->threads,
        .sequential = options->sequential,
        .report = dispatch,
        .pulse = pulse,
    };

    run.options = options;
    run.base = AT_FDCWD;
    if (options->directory) {
        run.base = open(options->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (run.base < 0 || !set_base(options->directory)) {
            die(options->directory, "%s", strerror(errno));
        }
    }
    if (options->progress) {
        progress_start();
    }
    allow_more_descriptors();
    run.engine = or_die(files_new(&settings));
}

int run_base(void)
{
    return run.base;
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

void run_drain(void)
{
    require(files_drain(run.engine));
}

static aeshash_context *new_prefix(struct method method)
{
    const struct options *options = run.options;
    aeshash_context *context = NULL;

    require(aeshash_new(method.algorithm, &context));
    require(method.part_size ? aeshash_parts_set(context, method.part_size)
                             : aeshash_fsverity_set(context, options->block_size, options->salt,
                                                    options->salt_size));
    return context;
}

static const aeshash_context *prefix_for(struct method method)
{
    if (method.part_size == 0 && !aeshash_is_fsverity(method.algorithm)) {
        return NULL;
    }
    for (int i = 0; i < run.prefix_count; i++) {
        if (same_method(run.prefixes[i].method, method)) {
            return run.prefixes[i].context;
        }
    }
    if (run.prefix_count == MOST_PREFIXES) {
        run_drain();

        /* An engine that has given up may still be reading its jobs' prefixes. */
        for (; run.prefix_count > 0 && !interrupted; run.prefix_count--) {
            aeshash_free(run.prefixes[run.prefix_count - 1].context);
        }
        run.prefix_count = 0;
    }
    run.prefixes[run.prefix_count] = (struct prefix){method, new_prefix(method)};
    return run.prefixes[run.prefix_count++].context;
}

static void spare_typing(int descriptor)
{
    if (isatty(descriptor)) {
        console_end_status();
    }
}

void run_add_file(const char *name, const struct files_entry *entry, struct method method,
                  const struct note *note, size_t note_size)
{
    const bool has_parts = is_s3(method.algorithm);
    const struct files_job job = {
        .name = name,
        .algorithm = method.algorithm,
        .prefix = prefix_for(method),
        .note = note,
        .note_size = note_size,
        .part_size = method.part_size,
    };

    run.used_s3 |= has_parts;
    run.used_fsverity |= job.prefix && !has_parts;
    run.used_given |= method.algorithm == run.options->algorithm ||
                      (has_parts && aeshash_parts_inner(job.algorithm) == run.options->algorithm);
    if (entry) {
        require(files_add_found(run.engine, &job, entry));
    } else if (names_standard_input(name)) {
        spare_typing(STDIN_FILENO);
        require(files_add_open(run.engine, &job, STDIN_FILENO));
    } else if (names_closed_descriptor(name)) {
        run_add_note(name, note, note_size, ENOENT);
    } else {
        require(files_add_path(run.engine, &job, run.base));
    }
}

void run_add_note(const char *name, const struct note *note, size_t note_size, int error)
{
    const struct files_job job = {.name = name, .note = note, .note_size = note_size};

    require(files_add_note(run.engine, &job, error));
}

void run_fail(const char *name, int error)
{
    complain(name, "%s", error_text(error));
    run.failed = true;
}

static void report_failure(const struct files_report *report)
{
    run_fail(report->name, report->error);
}

void run_add_failure(const char *name, int error)
{
    static const struct note note = {report_failure};

    run_add_note(name, &note, sizeof note, error);
}

void run_before_opening(const char *path)
{
    struct stat status;

    if (run.engine && stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        run_drain();
        console_flush();
    }
}

void run_before_reading(int descriptor)
{
    spare_typing(descriptor);
    if (run.engine) {
        require(files_drain_until_readable(run.engine, descriptor));
        console_flush();
    }
}

bool run_finish(void)
{
    progress_expect_no_more();
    run_drain();
    files_free(run.engine);
    run.engine = NULL;
    return !run.failed && !interrupted;
}

void run_warn_of_unused_options(void)
{
    const struct options *options = run.options;

    if (options->has_fsverity_parameters && !run.used_fsverity) {
        complain(NULL, "WARNING: --salt and --block-size served no line, as none is of fs-verity");
    }
    if (options->part_size && !run.used_s3) {
        complain(NULL, "WARNING: --part-size served no line, as none is a digest of S3's parts");
    }
    if (options->algorithm && !run.used_given) {
        complain(NULL, "WARNING: --algorithm served no line, as each names another algorithm");
    }
}
