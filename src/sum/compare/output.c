#include "sum/compare/compare.h"

#include <errno.h>

enum { MOST_NAMED = 5 }; /* of the lines that would be lost */

bool output_open(struct output *output, struct scope *scope, const char *name)
{
    struct target *target = &output->target;

    *output = (struct output){.scope = scope, .old_parser = scope->run->options->parser};
    if (name) {
        target_open(target, name, !scope->run->options->dry_run);
        output->text = target_scratch(target);
    }
    if (!name || target->descriptor < 0) {
        return false;
    }
    scope->target = target->path;

    /* The source is read whole, and its reader says what is wrong with it. */
    const bool is_source = scope->source && strcmp(scope->source, target->path) == 0;
    if (!is_source && !recognise_list(target->descriptor, &output->old_parser)) {
        die(name, "not replaced, because it is not a checksum list; remove it first if it can go");
    }
    return is_source;
}

void output_line(struct output *output, const char *bytes, size_t size, bool is_entry)
{
    output->entries += is_entry;
    if (output->text) {
        target_require(&output->target, fwrite(bytes, 1, size, output->text) == size ? 0 : errno);
    } else {
        print_bytes(bytes, size);
    }
}

void output_entry(struct output *output, struct line_style style, const struct checksum *checksum,
                  const char *name)
{
    style.terminal = !output->text && console_is_terminal();
    format_entry(&output->line, style, checksum, name);
    output_line(output, output->line.bytes, output->line.length, true);
}

static bool is_comment(const char *line)
{
    line += strncmp(line, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? strlen(UTF8_MARK) : 0;
    return line[strspn(line, BLANKS)] == '#';
}

void output_copy(struct output *output, int descriptor, bool only_comments)
{
    struct records lines =
        records_from_start(descriptor, separator_of(output->scope->run->options->parser));
    size_t length;

    for (char *line; (line = records_next(&lines, &length));) {
        if (!only_comments || is_comment(line)) {
            line[length] = lines.separator;
            output_line(output, line, length + 1, false);
        }
    }
    target_require(&output->target, records_close(&lines));
}

/* ---- No digest is lost unasked ---- */

/* Whether every old line stands in the new text as it was, and in order. That needs no table. */
static bool only_adds_lines(const struct output *output)
{
    const char separator = separator_of(output->old_parser);
    struct records old = records_from_start(output->target.descriptor, separator);
    struct records new = records_from_start(fileno(output->text), separator);
    size_t old_length, new_length;
    const char *wanted = records_next(&old, &old_length);

    for (const char *line; wanted && (line = records_next(&new, &new_length));) {
        if (new_length == old_length && memcmp(line, wanted, old_length) == 0) {
            wanted = records_next(&old, &old_length);
        }
    }
    records_close(&new);
    return records_close(&old) == 0 && !wanted;
}

/* Returns the list, closed, for its style. */
static struct list read_new_text(const struct output *output, struct table *table)
{
    struct list list = list_from_start(fileno(output->text), output->scope->run->options->parser);
    struct string room = {0};

    for (struct line line; list_next(&list, &line);) {
        if (line.kind == LINE_ENTRY) {
            table_add(table, plain_name(&room, line.name), &line.checksum, true);
        }
    }
    free(room.bytes);
    target_require(&output->target, list_close(&list));
    target_require(&output->target, fseek(output->text, 0, SEEK_END) == 0 ? 0 : errno);
    return list;
}

static bool is_forced(const struct options *options)
{
    return options->force && options->action != ACTION_UPDATE;
}

/* Names the first old lines that would change or go unasked, and returns the number of all. */
static uintmax_t report_lost_lines(struct output *output)
{
    struct scope *scope = output->scope;
    const struct options *options = scope->run->options;
    struct table table = {0};
    struct string room = {0}, shown = {0};
    const struct list new = read_new_text(output, &table);
    struct list old = list_from_start(output->target.descriptor, output->old_parser);
    uintmax_t lost = 0;

    for (struct line line; list_next(&old, &line);) {
        const char *name = line.name ? plain_name(&room, line.name) : NULL;
        struct row *row = name ? table_find(&table, name) : NULL;

        /* hashdeep's lines have other digests too, which no new line holds. */
        if (line.kind == LINE_IGNORED ||
            (line.form != FORM_HASHDEEP && row_with(&table, row, &line.checksum))) {
            continue;
        }
        if (!is_forced(options) && !(name && is_accepted(scope, name))) {
            if (lost++ < MOST_NAMED) {
                report_error(scope->run, output->target.name, "%ju: %s%s would %s", old.number,
                             name ? "the line of " : "this line",
                             name ? quoted(&shown, line.name) : "", row ? "change" : "go");
            }
        } else if (name && !row && judge_unseen(scope, name) == VERDICT_HIDDEN) {
            complain(line.name, KEEPS_HIDDEN_LINE);
            output_entry(output, style_in_list(&new, options->style, line.checksum.method),
                         &line.checksum, line.name);
        }
    }
    target_require(&output->target, list_close(&old));
    table_free(&table);
    free(room.bytes);
    free(shown.bytes);
    return lost;
}

bool output_commit(struct output *output, bool is_complete)
{
    const struct scope *scope = output->scope;
    const struct options *options = scope->run->options;
    const char *name = output->target.name;

    if (!is_complete || output->entries == 0) {
        report_error(scope->run, name, "not written, because %s",
                     is_complete ? "it would list no file; is the disk mounted?"
                                 : "of the errors above");
        return false;
    }
    target_require(&output->target, fflush(output->text) == 0 ? 0 : errno);

    /* Under --force, the old list matters only for the files that a walk could not see. */
    const bool old_matters =
        scope->target && (!is_forced(options) || scope->has_links || scope->mounts.rows.count > 0);
    const uintmax_t lost = old_matters && !only_adds_lines(output) ? report_lost_lines(output) : 0;
    if (lost > 0) {
        report_error(scope->run, name,
                     "not written: %ju line%s would change or go; use --update with --accept%s",
                     lost, plural(lost),
                     options->action == ACTION_UPDATE ? " on it" : ", or --force");
        return false;
    }
    if (!options->dry_run) {
        console_flush(); /* What the run says of the list must not be lost once that is in place. */
        target_replace(&output->target, output->text);
    }
    return true;
}
