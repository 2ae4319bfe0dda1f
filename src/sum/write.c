#include "sum/write.h"

#include <sys/stat.h>

#include "sum/console.h"
#include "sum/line.h"
#include "sum/operands.h"
#include "sum/pool.h"
#include "sum/submit.h"
#include "sum/walk.h"

static struct {
    const struct options *options;
    const struct method *algorithm;
    bool failed;
} run;

static void report(const struct job *job)
{
    if (job->error) {
        complain(job->name, "%s", error_text(job->error));
        run.failed = true;
    } else {
        print_digest(job, &run.options->style);
    }
}

static void submit(const char *name, mode_t type, bool found_in_folder)
{
    struct job *job = job_new(name, report);

    job->algorithm = run.algorithm;
    job->found_in_folder = found_in_folder;
    submit_file(job, type, run.options->sequential);
}

static void visit_found(const char *path, int error)
{
    if (error) {
        submit_error(path, error, report);
    } else {
        submit(path, S_IFREG, true);
    }
}

static void visit_operand(const char *name)
{
    const mode_t type = file_type(name);

    if (run.options->recursive && S_ISDIR(type)) {
        walk(name, visit_found);
    } else {
        submit(name, type, false);
    }
}

bool write_list(const struct options *options)
{
    const struct algorithm *digest = options->digest;

    run.options = options;
    run.algorithm = algorithm_for(digest);
    if (!run.algorithm) {
        die(tag_of(digest), "%s", error_text(ERROR_SELF_CHECK));
    }
    if (digest->standing == AESHASH_RESEARCH || digest->standing == AESHASH_BROKEN) {
        complain(NULL, "WARNING: %s has the standing '%s'; do not rely on it against tampering",
                 tag_of(digest), aeshash_standing_name(digest->standing));
    }
    for_each_operand(options, visit_operand, report);
    pool_drain();
    return !run.failed;
}
