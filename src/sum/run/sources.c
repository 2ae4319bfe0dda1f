#include "sum/run/run.h"

#include <errno.h>
#include <unistd.h>

struct records open_records(struct run *run, const char *name, char separator)
{
    int descriptor = STDIN_FILENO;
    struct stat status;

    if (!names_standard_input(name)) {
        if (stat(name, &status) == 0 && !S_ISREG(status.st_mode)) {
            run_drain(run); /* The open may block. */
            console_flush();
        }

        const bool is_closed = was_closed(descriptor_behind(name));
        errno = ENOENT;
        descriptor = is_closed ? -1 : open_stored_list(name);
    }

    struct records records = records_of(descriptor, separator);
    records.owns_descriptor = descriptor > STDIN_FILENO;
    records.before_read = run_before_read;
    records.user = run;
    return records;
}

uintmax_t for_each_operand(struct run *run, void (*visit)(void *user, const char *name), void *user)
{
    const char *file = run->options->names_file;
    char *const *operands = run->options->operands;
    uintmax_t count = 0;
    size_t length;

    if (!file) {
        do {
            visit(user, operands[count++]);
        } while (operands[0] && operands[count]);
        return count;
    }

    struct records names = open_records(run, file, '\0');
    for (const char *name; (name = records_next(&names, &length)); count++) {
        if (names_standard_input(name) && names_standard_input(file)) {
            report_error(run, name, "standard input already holds the names");
        } else {
            visit(user, name);
        }
    }
    if (records_close(&names) != 0) {
        run_fail_in_order(run, file, names.error);
    }
    return count;
}

/* ---- Lists ---- */

const char no_entries[] = "no properly formatted checksum lines found";

static bool remember_remark(struct source *source, const char *remark)
{
    for (int i = 0; remark && i < MOST_REMARKS && source->remarks[i] != remark; i++) {
        if (!source->remarks[i]) {
            source->remarks[i] = remark;
            return true;
        }
    }
    return false;
}

/* Where junk fails the run, the user is told where it starts. */
static void mention(struct source *source, enum line_kind kind, const char *remark)
{
    const struct options *options = source->run->options;
    const struct list *list = &source->list;
    const bool is_named =
        (options->verbosity == SHOW_JUNK && (kind == LINE_JUNK || kind == LINE_FOREIGN)) ||
        (kind == LINE_JUNK && list->junk == 1 && !remark && options->strictness != FAIL_NO_LINE);
    const bool remarks = remember_remark(source, remark);

    if ((is_named || remarks) && options->verbosity > SHOW_NOTHING) {
        run_drain(source->run);
        for (uintmax_t number = list->number; is_named && number <= list->lines; number++) {
            complain(source->name, "%ju: improperly formatted %s checksum line", number,
                     options->algorithm ? tag_of(options->algorithm) : "SHA256");
        }
        if (remarks) {
            complain(source->name, "%ju: %s", list->number, remark);
        }
    }
}

void source_open(struct source *source, struct run *run, const char *name, int descriptor)
{
    const struct line_parser parser = run->options->parser;

    *source = (struct source){
        .run = run,
        .name = names_standard_input(name) ? "standard input" : name,
        .list.records = descriptor < 0 ? open_records(run, name, separator_of(parser))
                                       : records_from_start(descriptor, separator_of(parser)),
        .list.parser = parser,
    };
}

bool source_next(struct source *source, struct line *line)
{
    const bool has_line = list_next(&source->list, line);

    if (has_line && (line->kind != LINE_ENTRY || line->remark)) {
        mention(source, line->kind, line->remark);
    }
    return has_line;
}

void source_reject(struct source *source)
{
    source->list.entries--;
    source->list.junk++;
    source->list.improper++;
    mention(source, LINE_JUNK, NULL);
}

void report_unread_lines(struct run *run, const char *name, const struct list *list,
                         enum strictness strictness)
{
    if (list->hides_more) {
        report_finding(run, name, "text follows a zero byte, and was not checked");
    } else if (strictness == FAIL_JUNK && list->junk > 0) {
        report_finding(run, name,
                       "a line cannot be read; mend it, or pass over it with --no-strict");
    } else if (strictness == FAIL_IMPROPER && list->improper > 0) {
        report_finding(run, name, "an improperly formatted line was not checked");
    } else if (strictness != FAIL_NO_LINE && list->is_zeroed) {
        report_finding(run, name, "zero bytes follow a line, so the lines after it may be lost");
    }
}
