/* --update: adds the files that a list lacks, and changes only the lines that --accept names. */
#include "sum/actions.h"

/* A line that was misread may be a file's, which would then be added with whatever it now holds. */
static const char *why_unfit(const struct comparison *comparison)
{
    const struct list *list = &comparison->source.list;
    const struct table *table = &comparison->table;
    bool has_fsverity = aeshash_is_fsverity(comparison->method.algorithm);

    for (size_t i = 0; i < table->algorithms.count; i++) {
        has_fsverity |= aeshash_is_fsverity(table->algorithms.items[i]);
    }
    if (comparison->options->has_fsverity_parameters && !has_fsverity) {
        return "--salt and --block-size are for fs-verity, and no line would be";
    }
    if (list->improper > 0 || list->has_remark) {
        return "not every line was understood";
    }
    if (list->parser.columns > 0) {
        return "hashdeep's other columns cannot be filled; convert the list with --audit LIST "
               "--output NEW";
    }
    if (list->parser.zero && list->records.unterminated) {
        return "it does not end in a zero byte, so --zero does not suit it";
    }

    /* A list whose lines end in carriage returns passes for one long name. */
    const struct row *last = row_at(table, (uint32_t)table->rows.count);
    return list->records.unterminated && last && strchr(name_of(last), '\r') ? lone_return : NULL;
}

/*
 * Only a whole comparison shows that a file is gone, or where it went. A file that was not read may
 * show that a folder has moved, and a name in a folder that was not read may be gone. A new file
 * with the last component of a name that is or may be gone must then wait.
 */
static void choose_edits(struct comparison *comparison)
{
    struct totals *totals = &comparison->run->totals;
    struct table gone = {0};

    EACH_ROW (row, &comparison->table) { /* The listed rows come first. */
        const bool may_be_gone =
            row->is_gone || (row->is_listed && row->verdict == VERDICT_UNREADABLE);

        if (may_be_gone && !comparison->is_whole) {
            table_add_name(&gone, last_component(name_of(row)));
        } else if (row->verdict == VERDICT_NEW && !row->partner) {
            const bool waits =
                comparison->lacks_digests || table_find(&gone, last_component(name_of(row)));

            row->edit = waits ? EDIT_NONE : EDIT_ADD;
            totals->deferred += waits;
        } else if (row->verdict == VERDICT_CHANGED && !comparison->is_interrupted) {
            row->edit = EDIT_REWRITE;
        } else if (row->is_listed && (row->partner || row->verdict == VERDICT_MISSING) &&
                   is_accepted(comparison->scope, name_of(row))) {
            row->edit = row->partner ? EDIT_RENAME : EDIT_DROP;
        }
        totals->unreadable += row->verdict == VERDICT_UNREADABLE;
        totals->left_out += row->verdict == VERDICT_LEFT_OUT && !row->partner;
    }
    table_free(&gone);
}

/*
 * Gives the length of the path that accepts a move and no damage: the folder that the file has
 * left, if no listed file is still in it, or else the highest such folder below, or the file.
 */
static size_t length_to_accept(struct comparison *comparison, const char *from, const char *to)
{
    size_t length;

    folders_of_move(from, to, &length, &(size_t){0});
    EACH_ROW (row, &comparison->table) {
        while (row->is_first && row->is_listed && !row->is_gone && from[length] &&
               strncmp(name_of(row), from, length) == 0 &&
               !is_gone(comparison->scope, name_of(row))) {
            length += strcspn(from + length, "/");
            length += from[length] == '/';
        }
    }
    return length;
}

static void advise_accepting(struct comparison *comparison, const struct row *moved)
{
    const char *from = name_of(moved), *to = name_of(row_at(&comparison->table, moved->partner));
    const size_t length = length_to_accept(comparison, from, to);
    const uintmax_t count = comparison->run->totals.moved;
    struct string path = {0}, room = {0};
    bool drops = false;

    EACH_ROW (row, &comparison->table) {
        drops |= row->verdict == VERDICT_MISSING && !row->partner && row->edit == EDIT_NONE &&
                 from[length] && strncmp(name_of(row), from, length) == 0;
    }
    assign_bytes(&path, from, length > 1 && from[length] ? length - 1 : length);
    complain(to, "%s%ju moved file%s, which got no line; rename the old with --accept %s%s",
             count > 1 ? "one of " : "", count, plural(count),
             quoted(&room, length > 0 ? path.bytes : "."),
             drops ? ", which also drops the lines of missing files" : "");
    free(path.bytes);
    free(room.bytes);
}

/* Reports what the edits leave undone: hidden files, damage, and moves that are not accepted. */
static void report_remaining(struct comparison *comparison)
{
    const struct table *table = &comparison->table;
    struct run *run = comparison->run;
    const struct row *example = NULL;

    EACH_ROW (row, table) {
        const struct row *to = row->is_listed ? row_at(table, row->partner) : NULL;

        if (row->verdict == VERDICT_HIDDEN && !to && is_accepted(comparison->scope, name_of(row))) {
            complain(name_of(row), KEEPS_HIDDEN_LINE);
        } else if (to && !to->is_matched) {
            run->totals.changed++;
            report_verdict(run, SHOW_FAILURES, name_of(to),
                           row->doubt == DOUBT_PART_SIZE ? "UNVERIFIED" : "CHANGED", name_of(row));
        } else if (to && row->edit != EDIT_RENAME &&
                   (run->options->json || run->options->dry_run)) {
            report_verdict(run, SHOW_FAILURES, name_of(to), "MOVED", name_of(row));
        }

        /* Only the intact files show where a damaged one came from, so that is accepted first. */
        if (to && row->edit != EDIT_RENAME) {
            run->totals.moved++;
            if (!example || (!to->is_matched && row_at(table, example->partner)->is_matched)) {
                example = row;
            }
        }
    }
    if (example && comparison->is_whole) {
        advise_accepting(comparison, example);
    }
}

static void summarise(const struct run *run)
{
    const struct totals *of = &run->totals;
    char more[128] = "";

    if (run->options->accept.count > 0) {
        snprintf(more, sizeof more, ", rewrote %ju line%s, dropped %ju, renamed %ju", of->rewritten,
                 plural(of->rewritten), of->dropped, of->renamed);
    }
    if (!run->options->json && shows(run, SHOW_FILES)) {
        complain(NULL, "%sadded %ju file%s%s", run->options->dry_run ? "dry run: " : "", of->added,
                 plural(of->added), more);
    }
    if (of->deferred > 0) {
        complain(NULL, "%ju new file%s may have moved, and must wait for a whole update",
                 of->deferred, plural(of->deferred));
    }
}

void update_list(struct scope *scope)
{
    struct run *run = scope->run;
    const struct options *options = run->options;
    struct comparison comparison;

    if (!options->output && names_standard_input(options->subject)) {
        die(NULL, "--update needs --output to take its list from standard input");
    }
    comparison_start(&comparison, scope, options->output ? options->output : options->subject);
    if (why_unfit(&comparison)) {
        die(comparison.source.name, "not updated: %s", why_unfit(&comparison));
    }

    /* Unless a move may be accepted, the wrong tree is refused before its files are read. */
    const bool has_match = options->force || finds_match(&comparison);
    require_match(&comparison, has_match || options->accept.count > 0);
    run_catch_signals();
    compare(&comparison);
    choose_edits(&comparison);
    report_remaining(&comparison);
    if (!options->force) {
        require_match(&comparison, has_match);
        require_half(&comparison);
    }
    mention_left_out(run);
    run_warn_of_unused_options(run);

    /* A part of the work is worth keeping, but not in place of another list. */
    const bool is_finished = !run->failed && !comparison.is_interrupted;
    if (write_edited_list(&comparison, is_finished || comparison.in_place || !scope->target)) {
        summarise(run);
        if (!is_finished) {
            report_error(run, comparison.source.name, "%s; what is done is kept; %srun it again",
                         comparison.is_interrupted ? "interrupted" : "incomplete",
                         run->failed ? "mend the cause, and " : "");
        }
    }
    run_exit(run);
}
