#include "sum/compare/compare.h"

#include <errno.h>
#include <unistd.h>

static void add_line(struct comparison *comparison, const struct line *line)
{
    struct table *table = &comparison->table;
    const char *name = plain_name(&comparison->room, line->name);
    const size_t before = table->rows.count;
    const struct row *row = table_add(table, name, &line->checksum, true);

    use_paths(comparison->scope, &comparison->scope->only, name);
    if (table->rows.count > before && !row->is_first && !row->has_parts &&
        table_find(table, name)->algorithm == row->algorithm &&
        comparison->options->verbosity > SHOW_NOTHING) {
        complain(line->name, "the list gives it two different digests");
    }
}

static void read_list(struct comparison *comparison)
{
    struct source *source = &comparison->source;
    const struct output *output = &comparison->output;
    const struct list *list = &source->list;

    source_open(source, comparison->run, comparison->options->subject,
                comparison->in_place ? output->target.descriptor : -1);
    for (struct line line; source_next(source, &line);) {
        if (comparison->copy &&
            fwrite(list->raw.bytes, list->raw.length, 1, comparison->copy) != 1) {
            target_require(&output->target, errno);
        }
        if (line.kind == LINE_ENTRY) {
            add_line(comparison, &line);
        }
    }
    target_require(&output->target, comparison->copy && fflush(comparison->copy) != 0 ? errno : 0);
    comparison->run->totals.improper = list->improper;
    if (list_close(&source->list) != 0 || (list->entries == 0 && list->improper > 0)) {
        die(source->name, "%s", list->records.error ? error_text(list->records.error) : no_entries);
    }
}

struct method method_of_new_lines(const struct options *options, const struct checksum *first)
{
    struct method method = first->method;

    if (!method.algorithm || (options->algorithm && options->algorithm != method.algorithm)) {
        method =
            (struct method){options->algorithm ? options->algorithm : find_algorithm("SHA256"), 0};
    } else if (has_default_part_size(first)) {
        method.part_size = 0;
    }
    if (is_s3(method.algorithm) && options->part_size) {
        method.part_size = options->part_size;
    }
    return method;
}

static void add_folder(void *user, const char *folder)
{
    struct comparison *comparison = user;

    if (folder && (!*folder || leaves_base(&comparison->run->base, folder))) {
        die(folder, "%s", error_text(*folder ? ERROR_OUTSIDE : ENOENT));
    }
    scope_add_folder(comparison->scope, folder ? folder : "");
}

struct row_note {
    struct note note;
    struct row *first, *row;
};

static bool matches_every_line(const struct table *table, const struct row *row)
{
    while (row && (row->is_matched || !row->is_listed)) {
        row = row_at(table, row->next);
    }
    return !row;
}

static void take_result(const struct note *note, const struct result *result)
{
    struct comparison *comparison = note->user;
    struct table *table = &comparison->table;
    const struct row_note *job = (const void *)note;
    struct row *first = job->first, *row = job->row;

    if (first->verdict != VERDICT_UNVERIFIED && first->verdict != VERDICT_CHANGED) {
        return; /* The result for another of the name's lines has settled it. */
    }
    if (result->error) {
        const enum verdict left_out = first->is_listed ? VERDICT_HIDDEN : VERDICT_IGNORED;

        first->verdict = report_file_error(comparison->run, result) ? VERDICT_UNREADABLE : left_out;
        return;
    }

    const struct checksum listed = checksum_in(table, row);
    if (!row->is_listed) {
        set_checksum(row, result->checksum);
        row->is_empty = result->size == 0;
        row->verdict = VERDICT_NEW;
        comparison->has_new_files = true;
    } else if (result_matches(&listed, result)) {
        set_checksum(row, result->checksum); /* That has the part size, if it was guessed. */
        row->is_matched = true;
        first->verdict = matches_every_line(table, first) ? VERDICT_SAME : first->verdict;
    } else {
        first->verdict = VERDICT_CHANGED;
        if (result->checksum && comparison->output.text) {
            table_add(table, name_of(row), result->checksum, false);
        }
    }
}

/* `sha256sum * > SUMS` lists SUMS as far as it had been written, which no later read can match. */
static bool is_digest_of_first_lines(struct comparison *comparison, const struct row *row)
{
    const struct checksum listed = checksum_in(&comparison->table, row);
    struct checksum actual = listed;
    aeshash_context *context;
    size_t length;
    bool found = false;

    if (aeshash_new(listed.method.algorithm, &context) != AESHASH_OK) {
        return false;
    }

    struct records lines = open_records(comparison->run, comparison->scope->source,
                                        comparison->source.list.records.separator);
    for (const char *line; !found && (line = records_next(&lines, &length));) {
        found = aeshash_peek(context, actual.digest) == AESHASH_OK &&
                checksum_matches(&listed, &actual);
        aeshash_update(context, line, length);
        aeshash_update(context, &lines.separator, 1);
    }
    records_close(&lines);
    aeshash_free(context);
    return found;
}

/* Returns whether the list's line for its own entry needs no reading. */
static bool settle_own_line(struct comparison *comparison, struct row *first)
{
    const struct options *options = comparison->options;

    if (options->action == ACTION_UPDATE) {
        first->verdict = VERDICT_MISSING; /* --accept drops a line that cannot be made true. */
    } else if (!first->next && is_digest_of_first_lines(comparison, first)) {
        first->verdict = VERDICT_LEFT_OUT;
    } else if (options->verbosity > SHOW_NOTHING) {
        complain(name_of(first), "the list stands where it lists another file; if that was an "
                                 "older list, drop the line with --update and --accept");
    }
    return first->verdict != VERDICT_UNVERIFIED;
}

static void read_listed(struct comparison *comparison, const char *name,
                        const struct files_entry *entry, struct row *first)
{
    struct run *run = comparison->run;
    struct row_note job = {{take_result, comparison, sizeof job}, first, first};

    first->verdict = VERDICT_UNVERIFIED;
    if ((run->options->action == ACTION_UPDATE &&
         !is_accepted(comparison->scope, name_of(first))) ||
        (is_entry_at(&run->base, name, comparison->scope->source) &&
         settle_own_line(comparison, first))) {
        return;
    }
    for (; job.row && job.row->is_listed; job.row = row_at(&comparison->table, job.row->next)) {
        const struct checksum listed = checksum_in(&comparison->table, job.row);

        verify_file(run, name, entry, &listed, comparison->output.text != NULL, &job.note);
    }
}

/* Folders may overlap, so a name can come again. */
static void take_file(void *user, const char *name, const struct files_entry *entry)
{
    struct comparison *comparison = user;
    const char *plain = plain_name(&comparison->room, name);
    struct row *first = table_find(&comparison->table, plain);

    if (first && first->verdict == VERDICT_UNSEEN) {
        read_listed(comparison, name, entry, first);
    } else if (!first && !excuse_file(comparison->scope, name)) {
        first = table_add(&comparison->table, plain,
                          &(struct checksum){.method = comparison->method}, false);
        first->verdict = VERDICT_UNVERIFIED;

        const struct row_note job = {{take_result, comparison, sizeof job}, first, first};
        run_add_file(comparison->run, name, entry, comparison->method, &job.note);
    }
}

void comparison_start(struct comparison *comparison, struct scope *scope, const char *output)
{
    static char buffer[128 * KIB];
    const struct options *options = scope->run->options;
    const char *list = options->subject;

    *comparison = (struct comparison){.options = options, .run = scope->run, .scope = scope};
    scope->source = names_standard_input(list) ? real_path_of(STDIN_FILENO) : real_path(list);
    comparison->in_place = output_open(&comparison->output, scope, output);
    if (output) { /* The text all comes at the end, so a large buffer delays no error. */
        setvbuf(comparison->output.text, buffer, _IOFBF, sizeof buffer);
    }
    if (output && !comparison->in_place) {
        comparison->copy = target_scratch(&comparison->output.target);
    }
    read_list(comparison);
    comparison->method = method_of_new_lines(options, &comparison->source.list.first.checksum);
    if (for_each_operand(scope->run, add_folder, comparison) == 0) {
        die(options->names_file, "it names no folder");
    }
}

/* An update is about the lines outside its folders only if it is asked to change them. */
static void report_unreached(struct comparison *comparison)
{
    struct scope *scope = comparison->scope;
    uintmax_t *count = &comparison->run->totals.outside;
    const char *example = NULL;

    EACH_ROW (row, &comparison->table) {
        if (row->is_first && (row->partner || row->verdict != VERDICT_LEFT_OUT)) {
            use_paths(scope, &scope->accepted, name_of(row));
        }
        if (row->verdict == VERDICT_OUTSIDE && !row->partner &&
            (comparison->options->action == ACTION_AUDIT || is_accepted(scope, name_of(row)))) {
            example = ++*count == 1 ? name_of(row) : example;
        }
    }
    if (example) {
        report_error(scope->run, example,
                     "%s%ju listed file%s outside the folders, and not read; %s",
                     *count > 1 ? "the first of " : "", *count, plural(*count),
                     *example == '/' ? "give the folders by absolute names too"
                                     : "to take a part of the list, use --only");
    }
    report_unused_paths(scope);
}

void compare(struct comparison *comparison)
{
    struct scope *scope = comparison->scope;
    struct run *run = comparison->run;
    bool has_unseen = false;

    for (size_t i = 0; i < scope->operands.count; i++) {
        find_files(scope, scope->operands.items[i], take_file, comparison);
    }
    run->progress.total_is_final = true;
    run_drain(run);
    EACH_ROW (row, &comparison->table) {
        if (row->is_first && row->verdict == VERDICT_UNSEEN) {
            row->verdict = judge_unseen(scope, name_of(row));
            row->is_gone = row->verdict == VERDICT_MISSING;
            has_unseen = true;
        }
    }
    if (comparison->has_new_files && has_unseen) {
        find_origins(comparison);
        pair_moves(&comparison->table);
    }
    run_end(run);
    comparison->is_interrupted = run_is_interrupted();
    comparison->is_whole = !run->failed && !comparison->is_interrupted;
    if (!comparison->is_interrupted) {
        report_unreached(comparison);
    }
}
