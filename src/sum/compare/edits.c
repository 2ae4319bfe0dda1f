#include "sum/compare/compare.h"

/* A plain update names the lines that it adds only in its totals. */
static void announce(struct comparison *comparison, uintmax_t *total, const char *name,
                     const char *verdict, const char *from)
{
    const struct options *options = comparison->options;

    ++*total;
    if (options->action == ACTION_UPDATE &&
        (total != &comparison->run->totals.added || options->json || options->dry_run)) {
        report_verdict(comparison->run, SHOW_FILES, name, verdict, from);
    }
}

static void write_entry(struct comparison *comparison, const struct checksum *checksum,
                        const char *name)
{
    const struct line_style style =
        style_in_list(&comparison->source.list, comparison->options->style, checksum->method);

    output_entry(&comparison->output, style, checksum, name);
}

/* Adds the lines from row `*next` on whose names sort before the limit, or all if that is NULL. */
static void add_lines(struct comparison *comparison, size_t *next, const char *limit)
{
    for (const struct table *table = &comparison->table; *next < table->rows.count; ++*next) {
        const struct row *row = table->rows.items[*next];

        if (row->edit == EDIT_ADD && limit && strcmp(name_of(row), limit) > 0) {
            break;
        }
        if (row->edit == EDIT_ADD) {
            const struct checksum checksum = checksum_in(table, row);
            const char *name = spell_name(comparison->scope, name_of(row));

            write_entry(comparison, &checksum, name);
            announce(comparison, &comparison->run->totals.added, name, "ADDED", NULL);
        }
    }
}

/* The checksum that the file has in place of a line's, which may be that one. */
static struct checksum present_checksum(const struct table *table, struct row *row,
                                        const struct line *line)
{
    row = row_with(table, row, &line->checksum);
    for (const struct row *each = row; each; each = row_at(table, each->next)) {
        if (each == row ? row->is_matched : !each->is_listed && each->algorithm == row->algorithm) {
            return checksum_in(table, each);
        }
    }
    return line->checksum;
}

/* Returns false if the line is to stay as it is. */
static bool edit_line(struct comparison *comparison, const struct line *line, struct row *row)
{
    const struct table *table = &comparison->table;
    struct totals *totals = &comparison->run->totals;
    const struct checksum present = present_checksum(table, row, line);

    if (row->edit == EDIT_DROP) {
        announce(comparison, &totals->dropped, line->name, "DROPPED", NULL);
    } else if (row->edit == EDIT_RENAME) {
        const char *name = spell_name(comparison->scope, name_of(row_at(table, row->partner)));
        const struct line_style style = {line->form < FORM_TAGGED ? line->form : FORM_TAGGED,
                                         line->binary, comparison->options->style.zero, false};

        output_entry(&comparison->output, style, &line->checksum, name);
        announce(comparison, &totals->renamed, name, "RENAMED", line->name);
    } else if (row->edit == EDIT_REWRITE && !checksum_matches(&line->checksum, &present)) {
        write_entry(comparison, &present, line->name);
        announce(comparison, &totals->rewritten, line->name, "REWRITTEN", NULL);
    } else if (row->edit == EDIT_RESTYLE || line->form == FORM_HASHDEEP) {
        write_entry(comparison, &present, line->name);
    } else {
        return false;
    }
    return true;
}

/* The new lines have none of hashdeep's columns, so its header goes. */
static void edit_old_lines(struct comparison *comparison, int descriptor, size_t *next)
{
    struct list old = list_from_start(descriptor, comparison->options->parser);

    for (struct line line; list_next(&old, &line);) {
        const char *name = line.name ? plain_name(&comparison->room, line.name) : NULL;
        struct row *row = name ? table_find(&comparison->table, name) : NULL;

        if (row && comparison->options->action == ACTION_AUDIT) {
            add_lines(comparison, next, name_of(row));
        }
        if (row ? !edit_line(comparison, &line, row) : line.form != FORM_HASHDEEP) {
            output_line(&comparison->output, old.raw.bytes, old.raw.length, row != NULL);
        }
    }
    target_require(&comparison->output.target, list_close(&old));
}

bool write_edited_list(struct comparison *comparison, bool is_complete)
{
    struct output *output = &comparison->output;
    const int old = comparison->copy ? fileno(comparison->copy) : output->target.descriptor;
    bool adds = false, changes = false;
    size_t next = 0;

    EACH_ROW (row, &comparison->table) {
        adds |= row->edit == EDIT_ADD;
        changes |= row->edit > EDIT_ADD;
    }
    if (!is_complete || (comparison->in_place && !adds && !changes)) {
        return is_complete || output_commit(output, false);
    }
    if (changes || comparison->options->action == ACTION_AUDIT) {
        edit_old_lines(comparison, old, &next);
    } else {
        output_copy(output, old, false);
        output->entries = comparison->source.list.entries;
    }
    add_lines(comparison, &next, NULL);
    table_free(&comparison->table);
    return output_commit(output, true);
}
