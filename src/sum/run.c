#include "sum/run.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "sum/progress.h"

static struct {
    const struct options *options;
    struct files *engine;
    int base;
    bool failed;

    /* Empty messages with the parameters of --salt and --block-size, by the size of the digest. */
    aeshash_context *fsverity[AESHASH_MAX_SIZE + 1];
} run;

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
    case ERROR_ABSOLUTE:
        return "the name is absolute, and leads outside --directory";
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
    return true;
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
    if (options->directory && (run.base = open(options->directory, O_RDONLY | O_DIRECTORY)) < 0) {
        die(options->directory, "%s", strerror(errno));
    }
    if (options->progress) {
        progress_start();
    }
    run.engine = or_die(files_new(&settings));
}

int run_base(void)
{
    return run.base;
}

/* With the options checked, and a pulse that never gives up, a call can only lack memory. */
static void require(int error)
{
    if (error) {
        die(NULL, "out of memory");
    }
}

static const aeshash_context *prefix_for(const aeshash_algorithm *algorithm)
{
    const struct options *options = run.options;

    if (!aeshash_is_fsverity(algorithm)) {
        return NULL;
    }

    aeshash_context **prefix = &run.fsverity[aeshash_size(algorithm)];
    if (!*prefix) {
        require(aeshash_new(algorithm, prefix));
        require(
            aeshash_fsverity_set(*prefix, options->block_size, options->salt, options->salt_size));
    }
    return *prefix;
}

static void spare_typing(int descriptor)
{
    if (isatty(descriptor)) {
        console_end_status();
    }
}

void run_add_named(struct files_job job)
{
    job.prefix = prefix_for(job.algorithm);
    if (names_standard_input(job.name)) {
        spare_typing(STDIN_FILENO);
        require(files_add_open(run.engine, &job, STDIN_FILENO));
    } else {
        require(files_add_path(run.engine, &job, run.base));
    }
}

void run_add_found(struct files_job job, const struct files_entry *entry)
{
    job.prefix = prefix_for(job.algorithm);
    require(files_add_found(run.engine, &job, entry));
}

void run_add_note(struct files_job job, int error)
{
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

    run_add_note((struct files_job){.name = name, .note = &note, .note_size = sizeof note}, error);
}

void run_before_opening(const char *path)
{
    struct stat status;

    if (run.engine && stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        require(files_drain(run.engine));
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
    require(files_drain(run.engine));
    files_free(run.engine);
    run.engine = NULL;
    return !run.failed;
}
