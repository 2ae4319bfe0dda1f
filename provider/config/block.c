/* Marks the block in a file's text, and finds it again. Files keep these marks for years. */
#include <stdlib.h>

#include "config.h"

#define FIRST_MARK "# Added by aeshash-config"
#define LAST_MARK "# End of aeshash-config"

char *with_block(const char *text, const char *lines)
{
    if (!*lines) {
        return formatted("%s", text);
    }
    /* The two line ends are for a last line that lacks its end, or asks to be continued. */
    return formatted("%s\n\n" FIRST_MARK ", from here to the end of its lines. Do not edit them.\n"
                     "# They override the lines above, so run aeshash-config -o again after you\n"
                     "# change those. aeshash-config --remove takes them away.\n"
                     "%s" LAST_MARK "'s lines.\n",
                     text, lines);
}

const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');

    return end ? end + 1 : line + strlen(line);
}

int line_number(const char *text, const char *place)
{
    int number = 1;

    for (; text < place; text++) {
        number += *text == '\n';
    }
    return number;
}

static bool is_mark(const char *line, const char *mark)
{
    return starts_with(line + strspn(line, " \t"), mark);
}

/* The first line from `line` on that has either mark, or the end of the text. */
static const char *find_mark(const char *line)
{
    while (*line && !is_mark(line, FIRST_MARK) && !is_mark(line, LAST_MARK)) {
        line = next_line(line);
    }
    return line;
}

/*
 * How much of the text before a block is the host's. with_block()'s two line ends are not, in
 * whichever style the file has been saved since. They stay if what follows the block needs them.
 */
static int length_before(const char *text, const char *first_mark, bool more_follows)
{
    const char *ends = next_line(first_mark)[-2] == '\r' ? "\r\n\r\n" : "\n\n";
    const int whole = (int)(first_mark - text);
    const int own = whole - (int)strlen(ends);

    if (own < 0 || !starts_with(text + own, ends)) {
        return whole;
    }
    const int last = own - (own > 0 && text[own - 1] == '\n' ? (int)strlen(ends) / 2 : 0);
    const bool is_open = own > 0 && (last == own || (last > 0 && text[last - 1] == '\\'));
    return more_follows && is_open ? whole : own;
}

char *replace_blocks(const char *path, const char *text, const char *replacement)
{
    char *result = formatted("%s", "");
    const char *rest = text;

    for (const char *first = NULL; *(first = find_mark(rest));) {
        const char *last = find_mark(next_line(first));

        if (!is_mark(first, FIRST_MARK) || !is_mark(last, LAST_MARK)) {
            die("%s: line %d: aeshash-config's lines have lost the comment \"%s\"; restore it, or "
                "delete those lines",
                path, line_number(text, first),
                is_mark(first, FIRST_MARK) ? LAST_MARK : FIRST_MARK);
        }
        const char *after = next_line(last);
        char *longer = formatted("%s%.*s%s", result, length_before(rest, first, *after != '\0'),
                                 rest, replacement);
        free(result);
        result = longer;
        rest = after;
    }
    char *whole = formatted("%s%s", result, rest);
    free(result);
    return whole;
}
