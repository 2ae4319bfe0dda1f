#include "sum/list.h"

#include "sum/run.h"

const char backslash_cause[] = "a backslash parts folders only on Windows; try slashes in the list";
const char fsverity_cause[] = "a line that starts with sha256: or sha512: is read as fs-verity; "
                              "for plain SHA-2, remove that prefix";

struct line_note {
    struct note note;
    uintmax_t number;
    const char *junk_tag; /* NULL unless the line is to be named as junk */
    const char *remark;
};

static void report_line(const struct files_report *report)
{
    const struct line_note *line = report->note;

    if (line->junk_tag) {
        complain(report->name, "%ju: improperly formatted %s checksum line", line->number,
                 line->junk_tag);
    }
    if (line->remark) {
        complain(report->name, "%ju: %s", line->number, line->remark);
    }
}

static void mention_line(struct list *list, bool is_junk, const char *remark)
{
    const struct options *options = list->options;
    struct line_note note = {{report_line}, list->lines, NULL, remark};

    /* Junk fails an audit or an update, so those say where it starts. */
    list->junk += is_junk;
    if (is_junk && (options->verbosity == SHOW_JUNK ||
                    (options->action != ACTION_CHECK && list->junk == 1 && !remark))) {
        note.junk_tag = options->algorithm ? tag_of(options->algorithm) : "SHA256";
    }
    if ((note.junk_tag || remark) && options->verbosity > SHOW_NOTHING) {
        run_add_note(
            (struct files_job){.name = list->name, .note = &note, .note_size = sizeof note}, 0);
    }
}

void list_open(struct list *list, const struct options *options, const char *name)
{
    *list = (struct list){
        .options = options,
        .name = names_standard_input(name) ? "standard input" : name,
        .parser = {.given = options->algorithm, .zero = options->style.zero},
    };
    records_open(&list->records, name, options->style.zero ? '\0' : '\n');
}

bool list_next(struct list *list, struct line *entry)
{
    size_t length;

    for (char *bytes; (bytes = records_next(&list->records, &length));) {
        if (list->copy) {
            list->copy(bytes, length);
            list->copy(&list->records.separator, 1);
        }
        parse_line(&list->parser, bytes, length, entry);
        list->lines++;
        list->has_remark |= entry->remark != NULL;
        list->hides_more |= entry->hides_more;
        mention_line(list, entry->kind == LINE_JUNK, entry->remark);
        if (entry->kind == LINE_ENTRY) {
            if (list->entries++ == 0) {
                list->first = *entry;
            }
            return true;
        }
    }
    return false;
}

void list_reject(struct list *list)
{
    list->entries--;
    mention_line(list, true, NULL);
}

int list_close(struct list *list)
{
    return records_close(&list->records);
}

const aeshash_algorithm *list_algorithm(const struct list *list)
{
    if (list->parser.given) {
        return list->parser.given;
    }
    return list->entries > 0 ? list->first.algorithm : default_algorithm();
}

struct line_style list_style(const struct list *list, const aeshash_algorithm *algorithm)
{
    const aeshash_algorithm *given = list->parser.given;
    struct line_style style = list->options->style;

    if (style.form == FORM_NONE) {
        const bool untagged = list->entries == 0 ? is_plain_sha2(algorithm)
                                                 : list->first.form == list->parser.untagged_form;

        style.form = untagged ? FORM_MARKED : FORM_TAGGED;
    }

    /* The comparison before the search serves nearly every line. */
    const bool is_recognised = given
                                   ? algorithm == given
                                   : algorithm == list->parser.last_untagged ||
                                         algorithm == sha2_with_digits(2 * aeshash_size(algorithm));
    style.form = is_recognised ? style.form : FORM_TAGGED;
    return style;
}

/* In UTF-8, these bytes start the accented Latin letters, and the accents that stand alone. */
static bool has_accent(const char *name)
{
    return strpbrk(name, "\xc3\xc4\xc5\xc6\xc7\xc8\xcc\xcd") || strstr(name, "\xe1\xba") ||
           strstr(name, "\xe1\xbb");
}

const char *why_missing(const char *name)
{
    const char *last = *name ? name + strlen(name) - 1 : name;

    if (strchr(name, '\r') && *last != '\n') {
        return "a carriage return alone does not end a line";
    }
    if (*last == '\n') {
        return "the name ends in a newline; --zero is only for a list that was written with it";
    }
    if (strchr(name, '\\')) {
        return backslash_cause;
    }
    if (*last == ' ' || *last == '\t') {
        return "the name ends in a blank";
    }
    if (has_accent(name)) {
        return "macOS stores accents decomposed, so a name that looks the same may differ in bytes";
    }
    return NULL;
}
