/* --update: copies a list as it stands, and adds the files that it lacks. */
#include "sum/actions.h"
#include "sum/catalog.h"
#include "sum/names.h"
#include "sum/output.h"

static struct list list;
static struct catalog catalog;
static const aeshash_algorithm *algorithm;
static struct line_style style;
static uintmax_t added;

static void report_file(const struct files_report *report)
{
    if (!report->error) {
        output_entry(style, report);
        added++;
    } else if (!is_left_out(report)) {
        run_fail(report->name, report->error);
    }
}

static void add_if_new(const char *name, const struct files_entry *entry)
{
    static const struct note note = {report_file};
    const struct files_job job = {
        .name = name, .algorithm = algorithm, .note = &note, .note_size = sizeof note};
    const char *plain = plain_name(name);

    if (entry->kind == FILES_FILE && !catalog_find(&catalog, plain)) {
        catalog_add(&catalog, plain, algorithm); /* The folders may overlap. */
        run_add_found(job, entry);
    }
}

static void add_folder(const char *folder)
{
    for_each_beneath(list.options, folder, add_if_new);
}

/* A line that was misread may be a file's, which would then be added with whatever it now holds. */
static const char *why_unfit(void)
{
    if (list.junk > 0 || list.has_remark) {
        return "not every line was understood";
    }
    if (list.parser.zero && list.records.unterminated) {
        return "it does not end in a zero byte, so --zero does not suit it";
    }

    /* A list whose lines end in carriage returns passes for one long name. */
    const char *last = catalog.count > 0 ? name_of(catalog.items[catalog.count - 1]) : "";
    return list.records.unterminated && strchr(last, '\r') ? why_missing(last) : NULL;
}

bool update_list(const struct options *options)
{
    if (!options->output && names_standard_input(options->subject)) {
        die(NULL, "--update needs --output to take its list from standard input");
    }
    output_open(options->output ? options->output : options->subject);
    list_open(&list, options, options->subject);
    list.copy = output_bytes;
    catalog_read(&catalog, &list);

    const char *problem = why_unfit();
    if (problem) {
        run_finish();
        die(list.name, "not updated: %s", problem);
    }
    algorithm = list_algorithm(&list);
    style = list_style(&list, algorithm);
    if (style.form == FORM_MARKED && list.parser.untagged_form == FORM_BARE) {
        style.form = FORM_BARE;
    }
    warn_of_algorithm(algorithm);
    for_each_operand(options, add_folder);

    const bool complete = run_finish();
    const bool in_place = !options->output;
    mention_left_out();
    if (in_place && output_is_stale()) {
        die(list.name, "not updated: another program wrote it meanwhile");
    }
    if (!(in_place && complete && added == 0) && !output_close(complete)) {
        return false;
    }
    complain(NULL, "added %ju file%s", added, plural(added));
    return true;
}
