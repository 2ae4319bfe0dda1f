/* Writes the list of the files that are named, and with --recursive of those beneath folders. */
#include "sum/actions.h"
#include "sum/exclude.h"
#include "sum/names.h"
#include "sum/output.h"
#include "sum/progress.h"

static const struct options *options;
static const aeshash_algorithm *algorithm;
static struct line_style style;

static void report_file(const struct files_report *report)
{
    if (!report->error) {
        output_entry(style, report);
    } else if (!is_left_out(report)) {
        run_fail(report->name, report->error);
    }
}

static struct files_job job_for(const char *name)
{
    static const struct note note = {report_file};

    return (struct files_job){
        .name = name, .algorithm = algorithm, .note = &note, .note_size = sizeof note};
}

static void add_found(const char *name, const struct files_entry *entry)
{
    if (entry->kind == FILES_FILE) {
        run_add_found(job_for(name), entry);
    }
}

static bool names_folder(const char *name)
{
    struct stat status;

    return fstatat(run_base(), name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

static void add_operand(const char *name)
{
    if (!name && options->recursive && options->directory) {
        for_each_beneath(options, NULL, add_found);
    } else if (!name || names_standard_input(name)) {
        /* It is read before the call returns, which is too late to say that it was the last. */
        if (!options->names_file && (!name || !options->operands[1])) {
            progress_expect_no_more();
        }
        run_add_named(job_for("-"));
    } else if (options->recursive && names_folder(name)) {
        for_each_beneath(options, name, add_found);
    } else if (!is_excluded(name, false) && !(options->output && names_ignored_file(name))) {
        run_add_named(job_for(name));
    }
}

bool write_list(const struct options *given)
{
    options = given;
    algorithm = options->algorithm ? options->algorithm : default_algorithm();
    style = options->style;
    if (style.form == FORM_NONE) {
        style.form = is_plain_sha2(algorithm) ? FORM_MARKED : FORM_TAGGED;
    }
    warn_of_algorithm(algorithm);
    output_open(options->output);
    for_each_operand(options, add_operand);

    const bool complete = run_finish();
    mention_left_out();
    return output_close(complete);
}
