#include "sum/format/format.h"

/* The first is far more than any digest needs in groups. */
enum { LONGEST_CONTINUATION = 1024, ENOUGH_ENTRIES = 1000 };

struct list list_from_start(int descriptor, struct line_parser parser)
{
    return (struct list){.records = records_from_start(descriptor, separator_of(parser)),
                         .parser = parser};
}

/* Only the line after a digest from gpg shows that the digest has ended. */
static void read_grouped(struct list *list, struct line *line)
{
    const size_t limit = list->raw.length + LONGEST_CONTINUATION;
    size_t length;

    for (const char *more;
         list->raw.length < limit && (more = records_next(&list->records, &length));) {
        if (strlen(more) < length || !continues_grouped(more)) {
            records_put_back(&list->records, length);
            break;
        }
        append(&list->raw, "\n");
        append(&list->raw, more);
        list->lines++;
    }
    assign(&list->joined, list->raw.bytes);
    parse_grouped(&list->parser, list->joined.bytes, line);
}

bool list_next(struct list *list, struct line *line)
{
    size_t length;
    char *bytes = records_next(&list->records, &length);

    if (!bytes) {
        return false;
    }
    list->number = ++list->lines;
    assign_bytes(&list->raw, bytes, length);
    parse_line(&list->parser, bytes, length, line);
    if (line->kind == LINE_JUNK && !list->parser.zero && strlen(list->raw.bytes) == length &&
        starts_grouped(list->raw.bytes)) {
        const struct line alone = *line;

        read_grouped(list, line);
        *line = line->kind == LINE_JUNK && !line->remark ? alone : *line;
    }
    append_bytes(&list->raw, &list->records.separator, 1);

    line->name = line->kind == LINE_ENTRY ? line->name : NULL;
    list->hides_more |= line->hides_more;
    list->is_zeroed |= line->is_zeroed;
    list->has_remark |= line->remark != NULL;
    if (line->kind == LINE_ENTRY && list->entries++ == 0) {
        list->first = *line;
    }

    /* Each line of a failed group is counted, as sha256sum would count it. */
    const uintmax_t count = list->lines - list->number + 1;
    list->junk += line->kind == LINE_JUNK ? count : 0;
    list->improper += line->kind == LINE_JUNK || line->kind == LINE_FOREIGN ? count : 0;
    return true;
}

int list_close(struct list *list)
{
    free(list->raw.bytes);
    free(list->joined.bytes);
    return records_close(&list->records);
}

/* A list starts with an entry, after any comments, and has more entries than junk. */
static bool reads_as_list(int descriptor, struct line_parser parser)
{
    struct list list = list_from_start(descriptor, parser);
    bool has_text = false;

    for (struct line line; list_next(&list, &line);) {
        has_text |= strspn(list.raw.bytes, WHITE_SPACE) < list.raw.length;
        if (list.entries == ENOUGH_ENTRIES || (list.entries == 0 && list.junk > 0)) {
            break;
        }
    }

    /* Any data that starts with a digest would otherwise pass for one long line. */
    const bool is_whole = list.parser.zero ? !list.records.unterminated : !list.hides_more;
    return list_close(&list) == 0 && (!has_text || (list.entries > list.junk && is_whole));
}

bool recognise_list(int descriptor, struct line_parser *parser)
{
    for (int variant = 0; variant < 4; variant++) {
        const struct line_parser tried = {
            .given = variant & 1 ? NULL : parser->given,
            .zero = variant & 2 ? !parser->zero : parser->zero,
        };

        if (reads_as_list(descriptor, tried)) {
            *parser = tried;
            return true;
        }
    }
    return false;
}
