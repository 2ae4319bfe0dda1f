/* --audit: reports how every file differs from the list, and may write the list of the tree. */
#include "sum/actions.h"

struct difference {
    const struct row *row;
    const char *verdict;
    enum doubt doubt;
};

/* What a listed name's unmatched lines had to assume. A line that is certain outweighs the rest. */
static enum doubt doubt_of(const struct table *table, const struct row *row)
{
    enum doubt doubt = DOUBT_NONE;

    for (; row && row->is_listed; row = row_at(table, row->next)) {
        if (!row->is_matched && (doubt = row->doubt) == DOUBT_NONE) {
            break;
        }
    }
    return doubt;
}

/* The result has no verdict if the name is no difference. A move counts as its new name. */
static struct difference count_name(const struct table *table, const struct row *row,
                                    struct totals *totals)
{
    const enum verdict verdict = row->verdict;
    const bool differs = verdict == VERDICT_CHANGED || (row->partner && !row->is_matched);
    struct difference difference = {.row = row};

    if (differs) {
        difference.doubt = doubt_of(table, row->partner ? row_at(table, row->partner) : row);
    }
    if (difference.doubt == DOUBT_PART_SIZE || verdict <= VERDICT_UNVERIFIED) {
        difference.verdict = "UNVERIFIED";
        totals->unverified++;
    } else if (differs) {
        difference.verdict = "CHANGED";
        totals->changed++;
    } else if (verdict == VERDICT_NEW) {
        difference.verdict = row->partner ? "MOVED" : "NEW";
        totals->moved += row->partner != 0;
        totals->unlisted += row->partner == 0;
    } else if (verdict == VERDICT_MISSING || verdict == VERDICT_HIDDEN) {
        difference.verdict = "MISSING";
        totals->missing++;
    } else if (verdict == VERDICT_UNREADABLE) {
        difference.verdict = "FAILED open or read";
        totals->unreadable++;
    }
    totals->unchanged += verdict == VERDICT_SAME;
    totals->left_out += verdict == VERDICT_LEFT_OUT;
    return difference;
}

static int by_name(const void *first, const void *second)
{
    return strcmp(name_of(((const struct difference *)first)->row),
                  name_of(((const struct difference *)second)->row));
}

static void report_differences(struct run *run, const struct table *table, const char *list)
{
    ARRAY(struct difference) all = {0};
    const char *last_cause = NULL;

    EACH_ROW (row, table) {
        if (row->is_first && !(row->partner && row->is_listed)) {
            PUSH(all, count_name(table, row, &run->totals));
            all.count -= !all.items[all.count - 1].verdict;
        }
    }
    if (all.count > 0) {
        qsort(all.items, all.count, sizeof *all.items, by_name);
    } else if (run->totals.unchanged == 0) {
        report_finding(run, list, "no file was verified");
    }
    for (size_t i = 0; i < all.count; i++) {
        const struct difference each = all.items[i];
        const struct row *from = row_at(table, each.row->partner), *listed = from ? from : each.row;

        /* A listed name can have been misread only if some file then seems new. */
        const bool may_be_misread = listed->is_gone && run->totals.unlisted + run->totals.moved > 0;
        const char *cause = may_be_misread && !each.doubt ? why_missing(name_of(listed))
                                                          : why_mismatched(each.doubt);
        report_failure(run, name_of(each.row), each.verdict, from ? name_of(from) : NULL);
        if (cause && cause != last_cause && shows(run, SHOW_FAILURES)) {
            complain(name_of(listed), "%s", last_cause = cause);
        }
    }
    free(all.items);
}

static void summarise(const struct run *run)
{
    const struct totals *of = &run->totals;

    if (!run->options->json && shows(run, run->failed ? SHOW_FAILURES : SHOW_FILES)) {
        complain(NULL,
                 "%ju unchanged, %ju changed, %ju missing, %ju new, %ju moved, %ju unreadable, "
                 "%ju left out%s%.0ju%s",
                 of->unchanged, of->changed, of->missing, of->unlisted, of->moved, of->unreadable,
                 of->left_out, of->unverified ? ", " : "", of->unverified,
                 of->unverified ? " unverified" : "");
    }
    mention_left_out(run);
    run_warn_of_unused_options(run);
}

/* The edits make the list of the tree as it is. The writer refuses any that would lose a digest. */
static void choose_edits(struct comparison *comparison)
{
    const bool restyles = !comparison->in_place || comparison->options->style.form != FORM_NONE ||
                          comparison->source.list.first.form == FORM_HASHDEEP;

    EACH_ROW (row, &comparison->table) {
        row->edit = row->verdict == VERDICT_NEW                       ? EDIT_ADD
                    : row->verdict == VERDICT_MISSING || row->partner ? EDIT_DROP
                    : row->verdict == VERDICT_CHANGED                 ? EDIT_REWRITE
                    : row->verdict == VERDICT_SAME && restyles        ? EDIT_RESTYLE
                                                                      : EDIT_NONE;
    }
}

void audit_tree(struct scope *scope)
{
    struct run *run = scope->run;
    struct comparison comparison;

    comparison_start(&comparison, scope, run->options->output);
    compare(&comparison);
    report_unread_lines(run, comparison.source.name, &comparison.source.list, FAIL_IMPROPER);

    const bool is_complete = !run->failed;
    report_differences(run, &comparison.table, comparison.source.name);
    summarise(run);
    if (run->options->output) {
        choose_edits(&comparison);
        write_edited_list(&comparison, is_complete);
    }
    run_exit(run);
}
