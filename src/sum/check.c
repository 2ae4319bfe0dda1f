/* --check and --expect: compares files with the digests that are given for them. */
#include <errno.h>

#include "sum/actions.h"
#include "sum/list.h"
#include "sum/names.h"
#include "sum/progress.h"

static const struct options *options;
static char *real_directory;
static bool any_list_failed;

/* Of the list whose turn it is. */
static struct tally {
    uintmax_t matched, mismatched, unreadable;
    bool explained_fsverity;
} tally;

struct entry_note {
    struct note note;
    enum line_form form;
    uint8_t digest[AESHASH_MAX_SIZE];
};

struct end_note {
    struct note note;
    uintmax_t entries, junk;
    bool hides_more;
};

/* ---- Verdicts ---- */

static void announce(const char *name, const char *verdict, enum verbosity least)
{
    static struct text line;

    if (options->verbosity >= least) {
        format_verdict(&line, name, verdict, "");
        print_bytes(line.bytes, line.length);
    }
}

static void report_unread(const char *name, int error)
{
    const char *cause = error == ENOENT || error == ENAMETOOLONG ? why_missing(name) : NULL;

    if (error == ENOENT && options->ignore_missing) {
        if (cause == backslash_cause && options->verbosity > SHOW_NOTHING) {
            complain(name, "passed over as missing (%s)", cause);
        }
        return;
    }
    if (cause && options->action == ACTION_CHECK) {
        complain(name, "%s (%s)", error_text(error), cause);
    } else {
        complain(name, "%s", error_text(error));
    }
    tally.unreadable++;
    announce(name, "FAILED open or read", SHOW_FAILURES);
}

static void report_entry(const struct files_report *report)
{
    const struct entry_note *expected = report->note;
    const bool may_speak = options->verbosity > SHOW_NOTHING;

    if (may_speak && report->algorithm) {
        warn_of_algorithm(report->algorithm);
    }
    if (report->error) {
        report_unread(report->name, report->error);
    } else if (memcmp(report->digest, expected->digest, aeshash_size(report->algorithm)) == 0) {
        tally.matched++;
        announce(report->name, "OK", SHOW_FILES);
    } else {
        tally.mismatched++;
        announce(report->name, "FAILED", SHOW_FAILURES);
        if (may_speak && expected->form == FORM_FSVERITY && !tally.explained_fsverity) {
            complain(report->name, "%s", fsverity_cause);
            tally.explained_fsverity = true;
        }
    }
}

static void warn_of(uintmax_t count, const char *one, const char *several, const char *trouble)
{
    if (count > 0) {
        complain(NULL, "WARNING: %ju %s %s", count, count == 1 ? one : several, trouble);
    }
}

/* Scripts look for these words, so they are sha256sum's. */
static void summarise(const char *list, const struct end_note *end)
{
    if (end->entries == 0) {
        complain(list, "no properly formatted checksum lines found");
    } else if (options->verbosity > SHOW_NOTHING) {
        warn_of(end->junk, "line is", "lines are", "improperly formatted");
        warn_of(tally.unreadable, "listed file", "listed files", "could not be read");
        warn_of(tally.mismatched, "computed checksum", "computed checksums", "did NOT match");
        if (options->ignore_missing && tally.matched == 0) {
            complain(list, "no file was verified");
        }
    }
}

static void report_end(const struct files_report *report)
{
    const struct end_note *end = report->note;

    if (report->error) {
        complain(report->name, "%s", error_text(report->error));
    } else {
        summarise(report->name, end);
    }
    if (report->error || end->hides_more || tally.matched == 0 || tally.mismatched > 0 ||
        tally.unreadable > 0 || (options->strict && end->junk > 0)) {
        any_list_failed = true;
    }
    tally = (struct tally){0};
}

/* ---- Jobs ---- */

static bool is_beneath(const char *name, const char *folder)
{
    const size_t length = strlen(folder);

    return strncmp(name, folder, length) == 0 && (name[length] == '/' || folder[length - 1] == '/');
}

/* Such a line would verify the original of a copy, and not the copy. */
static bool escapes_directory(const char *name)
{
    return real_directory && *name == '/' && !is_beneath(name, options->directory) &&
           !is_beneath(name, real_directory);
}

static void add_entry(const struct line *entry)
{
    struct entry_note note = {.note = {report_entry}, .form = entry->form};
    const struct files_job job = {
        .name = entry->name,
        .algorithm = entry->algorithm,
        .note = &note,
        .note_size = sizeof note,
    };

    memcpy(note.digest, entry->digest, aeshash_size(entry->algorithm));
    if (escapes_directory(entry->name)) {
        run_add_note(job, ERROR_ABSOLUTE);
    } else {
        run_add_named(job);
    }
}

static void add_end(const char *list, struct end_note end, int error)
{
    end.note.report = report_end;
    run_add_note((struct files_job){.name = list, .note = &end, .note_size = sizeof end}, error);
}

static void check_list(const char *operand)
{
    const char *name = operand ? operand : "-";
    const bool input_is_taken = names_standard_input(name) ||
                                (options->names_file && names_standard_input(options->names_file));
    struct list list;

    list_open(&list, options, name);
    for (struct line entry; list_next(&list, &entry);) {
        if (input_is_taken && names_standard_input(entry.name)) {
            list_reject(&list);
        } else {
            add_entry(&entry);
        }
    }

    const struct end_note end = {
        .entries = list.entries, .junk = list.junk, .hides_more = list.hides_more};
    add_end(list.name, end, list_close(&list));
}

bool check_lists(const struct options *given)
{
    options = given;
    if (options->directory && !(real_directory = realpath(options->directory, NULL))) {
        die(options->directory, "%s", strerror(errno));
    }
    for_each_operand(options, check_list);
    return run_finish() && !any_list_failed;
}

bool check_expected(const struct options *given)
{
    struct line_parser parser = {.given = given->algorithm};
    struct line entry = {.name = given->operands[0] ? given->operands[0] : "-"};
    const char *problem = parse_lone_digest(&parser, given->subject, &entry);

    if (problem) {
        die(given->subject, "%s", problem);
    }
    options = given;
    progress_expect_no_more();
    add_entry(&entry);
    add_end(entry.name, (struct end_note){.entries = 1}, 0);
    return run_finish() && !any_list_failed;
}
