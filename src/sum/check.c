/* --check and --expect: compares files with the digests that are given for them. */
#include <errno.h>

#include "sum/actions.h"

struct checking {
    struct scope *scope;
    struct run *run;
    struct string room;
    struct totals before; /* the list whose results are coming */
    enum doubt doubt;     /* the last that was explained */
};

struct entry_note {
    struct note note;
    struct checksum checksum;
};

struct end_note {
    struct note note;
    struct list list; /* closed, but for its counts */
    uintmax_t unselected;
};

static void report_unread(struct run *run, const char *name, int error)
{
    const char *cause = error == ENOENT || error == ENAMETOOLONG ? why_missing(name) : NULL;

    if (error == ENOENT && run->options->ignore_missing) {
        if (is_foreign_spelling(cause) && shows(run, SHOW_FAILURES)) {
            complain(name, "passed over as missing (%s)", cause);
        }
        run->totals.left_out++;
        return;
    }
    if (cause && run->options->action == ACTION_CHECK) {
        complain(name, "%s (%s)", error_text(error), cause);
    } else {
        complain(name, "%s", error_text(error));
    }
    run->totals.unreadable++;
    report_failure(run, name, "FAILED open or read", NULL);
}

static void take_result(const struct note *note, const struct result *result)
{
    const struct checksum *expected = &((const struct entry_note *)(const void *)note)->checksum;
    struct checking *checking = note->user;
    struct run *run = checking->run;

    if (result->error) {
        report_unread(run, result->name, result->error);
    } else if (result_matches(expected, result)) {
        run->totals.ok++;
        report_verdict(run, SHOW_FILES, result->name, "OK", NULL);
    } else {
        run->totals.failed++;
        report_failure(run, result->name, "FAILED", NULL);
        if (shows(run, SHOW_FAILURES) && expected->doubt && expected->doubt != checking->doubt) {
            complain(result->name, "%s", why_mismatched(expected->doubt));
            checking->doubt = expected->doubt;
        }
    }
}

/* Scripts look for the words of the warnings, so those are sha256sum's. */
static void warn_of(uintmax_t count, const char *one, const char *several, const char *trouble)
{
    if (count > 0) {
        complain(NULL, "WARNING: %ju %s %s", count, count == 1 ? one : several, trouble);
    }
}

static void take_end(const struct note *note, const struct result *result)
{
    const struct end_note *end = (const void *)note;
    struct checking *checking = note->user;
    struct run *run = checking->run;
    const struct totals before = checking->before;
    const uintmax_t matched = run->totals.ok - before.ok;
    const uintmax_t left_out = (run->totals.left_out += end->unselected) - before.left_out;

    run->totals.improper += end->list.improper;
    checking->before = run->totals;
    if (result->error || end->list.entries == 0) {
        report_error(run, result->name, "%s",
                     result->error ? error_text(result->error) : no_entries);
        return;
    }
    if (shows(run, SHOW_FAILURES)) {
        warn_of(end->list.improper, "line is", "lines are", "improperly formatted");
        warn_of(run->totals.unreadable - before.unreadable, "listed file", "listed files",
                "could not be read");
        warn_of(run->totals.failed - before.failed, "computed checksum", "computed checksums",
                "did NOT match");
    }
    if (left_out > 0 && shows(run, SHOW_FILES) && !run->options->json) {
        complain(result->name, "%ju verified, %ju left out", matched, left_out);
    }
    if ((run->options->ignore_missing || left_out > 0) && matched == 0) {
        report_finding(run, result->name, "no file was verified");
    }
    report_unread_lines(run, result->name, &end->list, run->options->strictness);
}

static void add_entry(struct checking *checking, const char *name, const struct checksum *checksum)
{
    struct run *run = checking->run;
    const struct entry_note job = {{take_result, checking, sizeof job}, *checksum};

    /* Such a line would verify the original of a copy, and not the copy. */
    if (leaves_base(&run->base, name)) {
        run_add_note(run, name, ERROR_OUTSIDE, &job.note);
    } else {
        verify_file(run, name, NULL, checksum, false, &job.note);
    }
}

static void check_list(void *user, const char *operand)
{
    struct checking *checking = user;
    struct scope *scope = checking->scope;
    const char *names_file = scope->run->options->names_file, *name = operand ? operand : "-";
    const bool input_is_taken =
        names_standard_input(name) || (names_file && names_standard_input(names_file));
    struct end_note end = {.note = {take_end, checking, sizeof end}};
    struct source source;

    source_open(&source, scope->run, name, -1);
    for (struct line line; source_next(&source, &line);) {
        const char *plain = line.name ? plain_name(&checking->room, line.name) : NULL;

        if (plain && input_is_taken && names_standard_input(line.name)) {
            source_reject(&source);
        } else if (plain && is_in_scope(scope, plain, (struct origin){0}, false)) {
            use_paths(scope, &scope->only, plain);
            add_entry(checking, line.name, &line.checksum);
        } else {
            end.unselected += plain != NULL;
        }
    }
    end.list = source.list;
    run_add_note(scope->run, source.name, list_close(&source.list), &end.note);
}

void check_lists(struct scope *scope)
{
    struct run *run = scope->run;
    struct checking checking = {.scope = scope, .run = run};
    const uintmax_t lists = for_each_operand(run, check_list, &checking);

    run_end(run);
    if (lists == 0) {
        report_error(run, run->options->names_file, "it names no list, so no file was verified");
    }
    report_unused_paths(scope);
    run_warn_of_unused_options(run);
    run_exit(run);
}

void check_expected(struct scope *scope)
{
    struct run *run = scope->run;
    const struct options *options = run->options;
    const char *name = options->operands[0] ? options->operands[0] : "-";
    struct checking checking = {.scope = scope, .run = run};
    const struct end_note end = {.note = {take_end, &checking, sizeof end}, .list.entries = 1};
    struct checksum checksum;
    const char *problem = decode_lone(options->subject, options->algorithm, &checksum);

    if (problem) {
        die(options->subject, "%s", problem);
    }
    if (options->parser.only_given && checksum.method.algorithm != options->algorithm) {
        die(options->subject, "under this name, only %s is checked", tag_of(options->algorithm));
    }
    if (options->part_size && !is_s3(checksum.method.algorithm)) {
        die(options->subject, "--part-size needs a value that ends in -N, or -a s3-sha256");
    }
    run->progress.total_is_final = true;
    add_entry(&checking, name, &checksum);
    run_add_note(run, name, 0, &end.note);
    run_end(run);
    run_exit(run);
}
