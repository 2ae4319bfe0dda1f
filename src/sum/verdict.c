#include "sum/verdict.h"

#include <errno.h>

#include "sum/console.h"
#include "sum/line.h"

static const struct options *options;
static bool any_list_failed;

/* Of the list whose turn it is. */
static struct tally {
    uintmax_t entries, matched, mismatched, unreadable, junk;
    bool remarked;
} tally;

void verdicts_start(const struct options *given)
{
    options = given;
}

static void announce(const struct job *job, const char *verdict, enum verbosity least)
{
    if (options->verbosity >= least) {
        print_verdict(job->name, verdict);
    }
}

/* These are part of a name, as for sha256sum, but an editor is more likely to have left them. */
static const char *why_missing(const char *name)
{
    const size_t length = strlen(name);

    if (strchr(name, '\r')) {
        return " (a carriage return alone does not end a line)";
    }
    return length > 0 && strchr(" \t", name[length - 1]) ? " (the name ends in a blank)" : "";
}

void report_entry(const struct job *job)
{
    tally.entries++;
    if (job->error == ENOENT && options->ignore_missing) {
        return;
    }
    if (job->error) {
        tally.unreadable++;
        complain(job->name, "%s%s", error_text(job->error),
                 job->error == ENOENT || job->error == ENAMETOOLONG ? why_missing(job->name) : "");
        announce(job, "FAILED open or read", SHOW_FAILURES);
    } else if (memcmp(job->digest, job->expected, job->algorithm->plan.algorithm->size) != 0) {
        tally.mismatched++;
        announce(job, "FAILED", SHOW_FAILURES);
    } else {
        tally.matched++;
        announce(job, "OK", SHOW_FILES);
    }
}

/* A list's first remark is enough to name the cause. */
void report_remark(const struct job *job)
{
    if (job->remark && !tally.remarked && options->verbosity > SHOW_NOTHING) {
        complain(job->name, "%ju: %s", job->line_number, job->remark);
        tally.remarked = true;
    }
}

void report_junk(const struct job *job)
{
    tally.junk++;
    if (options->verbosity == SHOW_JUNK) {
        complain(job->name, "%ju: improperly formatted %s checksum line", job->line_number,
                 tag_of(options->digest));
    }
    report_remark(job);
}

static void warn_of(uintmax_t count, const char *one, const char *several, const char *trouble)
{
    if (count > 0) {
        complain(NULL, "WARNING: %ju %s %s", count, count == 1 ? one : several, trouble);
    }
}

/* Scripts look for these words, so they are sha256sum's. */
static void summarise(const char *list)
{
    if (tally.entries == 0) {
        complain(list, "no properly formatted checksum lines found");
    } else if (options->verbosity > SHOW_NOTHING) {
        warn_of(tally.junk, "line is", "lines are", "improperly formatted");
        warn_of(tally.unreadable, "listed file", "listed files", "could not be read");
        warn_of(tally.mismatched, "computed checksum", "computed checksums", "did NOT match");
        if (options->ignore_missing && tally.matched == 0) {
            complain(list, "no file was verified");
        }
    }
}

void report_end_of_list(const struct job *job)
{
    if (job->error) {
        complain(job->name, "%s", error_text(job->error));
    } else {
        summarise(job->name);
    }
    if (job->error || tally.matched == 0 || tally.mismatched > 0 || tally.unreadable > 0 ||
        (options->strict && tally.junk > 0)) {
        any_list_failed = true;
    }
    tally = (struct tally){0};
}

bool all_lists_passed(void)
{
    return !any_list_failed;
}
