/* A *wrapper* is a file that includes the host's file, and then has the block. */
#include <stdlib.h>
#include <strings.h>

#include "config.h"

#define INCLUDE ".include"
#define HEADING "# aeshash-config wrote this file. Run it again if the included file changes.\n"

/* A file may load alone but not when included, and programs would then lose all of it silently. */
char *wrapper_of(const char *path)
{
    char *absolute = real_path(path);
    char *value = escaped_value(absolute);
    char *text = formatted(HEADING INCLUDE " %s\n", value);
    struct host_file wrapper;

    if (!parse_host_file(&wrapper, path, text)) {
        die("%s: OpenSSL cannot include this file; remove its byte order mark", path);
    }
    free_host_file(&wrapper);
    free(value);
    free(absolute);
    return text;
}

bool is_bare_wrapper(const char *text)
{
    return starts_with(text, HEADING INCLUDE) && !*next_line(next_line(text));
}

/* The path in an .include line, for the caller to free; or NULL. It is read as any value is. */
static char *included_by(const char *line)
{
    line += strspn(line, " \t");
    if (!starts_with(line, INCLUDE)) {
        return NULL;
    }
    line += strlen(INCLUDE);
    line += strspn(line, " \t=");

    char *text = formatted("path = %.*s", (int)(next_line(line) - line), line);
    char *path = NULL;
    struct host_file file;
    if (parse_host_file(&file, "", text)) {
        path = formatted("%s", value_in(&file, DEFAULT_SECTION, "path"));
        free_host_file(&file);
    }
    free(text);
    return path;
}

static const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

/* `path` need not exist yet. Of a folder, OpenSSL includes the files with these two endings. */
static bool reaches(const char *included, const char *path)
{
    const char *name = last_component(path);
    const char *ending = strrchr(name, '.');
    char *folder = folder_of(path);
    char *included_folder = folder_of(included);
    const bool found =
        is_same_file(included, path) ||
        (is_same_file(included_folder, folder) && equal(last_component(included), name)) ||
        (is_same_file(included, folder) && ending &&
         (strcasecmp(ending, ".cnf") == 0 || strcasecmp(ending, ".conf") == 0));

    free(included_folder);
    free(folder);
    return found;
}

bool includes(const char *text, const char *path)
{
    bool found = false;

    for (const char *line = text; *line && !found; line = next_line(line)) {
        char *included = included_by(line);

        found = included && reaches(included, path);
        free(included);
    }
    return found;
}
