#include "sum/check.h"

#include "sum/line.h"
#include "sum/operands.h"
#include "sum/pool.h"
#include "sum/records.h"
#include "sum/submit.h"
#include "sum/verdict.h"

static struct {
    const struct options *options;
    struct line_parser parser; /* one for all lists, as in sha256sum */
} run;

static void submit_entry(const struct entry *entry)
{
    struct job *job = job_new(entry->name, report_entry);

    memcpy(job->expected, entry->expected, entry->digest->size);
    job->algorithm = algorithm_for(entry->digest);
    job->error = job->algorithm ? 0 : ERROR_SELF_CHECK;
    submit_file(job, file_type(job->name), run.options->sequential);
}

static void submit_note(const char *list, uintmax_t number, const char *remark, job_report *report)
{
    struct job *job = job_new(list, report);

    job->line_number = number;
    job->remark = remark;
    pool_submit(job);
}

static bool is_taken_input(const char *name, const char *list)
{
    const char *names_file = run.options->names_file;

    return names_standard_input(name) &&
           (names_standard_input(list) || (names_file && names_standard_input(names_file)));
}

static void check_list(const char *list)
{
    const char *shown = names_standard_input(list) ? "standard input" : list;
    struct records lines;
    uintmax_t number = 0;
    size_t length;

    records_open(&lines, list, '\n');
    for (char *line; (line = records_next(&lines, &length));) {
        struct entry entry;
        const enum line_kind kind = parse_line(&run.parser, line, length, &entry);

        number++;
        if (kind == LINE_ENTRY && !is_taken_input(entry.name, list)) {
            if (entry.remark) {
                submit_note(shown, number, entry.remark, report_remark);
            }
            submit_entry(&entry);
        } else if (kind != LINE_IGNORED) {
            submit_note(shown, number, entry.remark, report_junk);
        }
    }
    submit_error(shown, records_close(&lines), report_end_of_list);
}

bool check_lists(const struct options *options)
{
    run.options = options;
    run.parser = (struct line_parser){.untagged_digest = options->digest};
    verdicts_start(options);
    for_each_operand(options, check_list, report_end_of_list);
    pool_drain();
    return all_lists_passed();
}
