#include "sum/tree/tree.h"

#include <fnmatch.h>

struct pattern {
    char *text;
    size_t literal; /* the bytes before its first wildcard, which spare most calls of fnmatch() */
    bool matches_dots; /* as ".*" does, whose user means hidden files, and not all of "." or ".." */
    bool folders_only;
};

static void add_pattern(struct exclusions *exclusions, const char *pattern)
{
    size_t length = strlen(pattern);

    while (length > 1 && pattern[length - 1] == '/') {
        length--;
    }

    char *text = or_die(strndup(pattern, length));
    const bool dots = fnmatch(text, ".", 0) == 0 || fnmatch(text, "..", 0) == 0;
    PUSH(*exclusions, (struct pattern){text, strcspn(text, "*?[\\"), dots, pattern[length] == '/'});
}

static void add_patterns_from(struct exclusions *exclusions, struct run *run, const char *file)
{
    struct records lines = open_records(run, file, '\n');
    size_t length;

    for (char *line; (line = records_next(&lines, &length));) {
        while (length > 0 && line[length - 1] && strchr(WHITE_SPACE, line[length - 1])) {
            line[--length] = '\0';
        }
        if (strlen(line) < length || strchr(line, '\r')) {
            die(file, "a line has a zero byte or a lone carriage return; save it as UTF-8, with "
                      "one pattern in each line");
        }
        line += strncmp(line, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? strlen(UTF8_MARK) : 0;
        if (*line) {
            add_pattern(exclusions, line);
        }
    }
    if (records_close(&lines) != 0) {
        die(file, "%s", error_text(lines.error));
    }
}

void exclusions_read(struct exclusions *exclusions, struct run *run)
{
    for (size_t i = 0; i < run->options->patterns.count; i++) {
        add_pattern(exclusions, run->options->patterns.items[i]);
    }
    for (size_t i = 0; i < run->options->pattern_files.count; i++) {
        add_patterns_from(exclusions, run, run->options->pattern_files.items[i]);
    }
}

static bool starts_with_dots(const char *path)
{
    const size_t dots = strspn(path, ".");

    return (dots == 1 || dots == 2) && (path[dots] == '/' || path[dots] == '\0');
}

/* The path's first `operand` bytes are the operand, whose last component starts at `lowest`. */
static bool matches(const struct pattern *pattern, const char *path, size_t lowest, size_t operand)
{
    for (const char *rest = path; *rest; rest += strspn(rest, "/")) {
        const size_t start = (size_t)(rest - path);

        if ((start >= lowest || start + pattern->literal >= operand) &&
            strncmp(pattern->text, rest, pattern->literal) == 0 &&
            !(pattern->matches_dots && starts_with_dots(rest))) {
            if (fnmatch(pattern->text, rest, FNM_LEADING_DIR) == 0) {
                return true;
            }
            if (*pattern->text == '*') {
                return false; /* The star has already tried every later start. */
            }
        }
        rest += strcspn(rest, "/");
    }
    return false;
}

bool is_excluded(struct exclusions *exclusions, const char *path, struct origin origin,
                 bool is_folder)
{
    struct string *whole = &exclusions->whole, *folder = &exclusions->folder;

    if (exclusions->count == 0) {
        return false;
    }
    assign(whole, origin.dotted ? "./" : "");

    const size_t operand = origin.length > 0 ? whole->length + origin.length : 0;
    size_t lowest = operand;
    append(whole, path);
    while (lowest > 0 && whole->bytes[lowest - 1] != '/') {
        lowest--;
    }

    const size_t name_at = folder_length(whole->bytes);
    assign_bytes(folder, whole->bytes, is_folder ? whole->length : name_at - (name_at > 0));
    for (size_t i = 0; i < exclusions->count; i++) {
        const struct pattern *each = &exclusions->items[i];

        if (matches(each, each->folders_only ? folder->bytes : whole->bytes, lowest, operand)) {
            return true;
        }
    }
    return false;
}
