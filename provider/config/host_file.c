#include <errno.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"

static CONF *parse(const char *path)
{
    struct stat file;
    long line = 0;

    if (stat(path, &file) != 0 || access(path, R_OK) != 0) {
        die("%s: %s", path, strerror(errno));
    }
    if (S_ISDIR(file.st_mode)) {
        die("%s: %s", path, strerror(EISDIR)); /* OpenSSL would read it as an empty file */
    }
    CONF *conf = allocated(NCONF_new(NULL));
    if (NCONF_load(conf, path, &line) <= 0) {
        /* A missing .include leaves an error too, but does not stop the parser. */
        const char *reason = ERR_reason_error_string(ERR_peek_last_error());
        NCONF_free(conf);
        die("%s: line %ld: %s", path, line, reason ? reason : "malformed");
    }
    if (ERR_peek_error() != 0) {
        note("%s: OpenSSL skips an .include: %s", path, take_openssl_error());
    }
    return conf;
}

static struct line *append(struct host_file *file, const char *section, const char *key,
                           const char *value)
{
    struct line *line = allocated(OPENSSL_zalloc(sizeof *line));

    line->section = allocated(OPENSSL_strdup(section));
    line->key = allocated(OPENSSL_strdup(key));
    line->value = allocated(OPENSSL_strdup(value));
    *(file->last ? &file->last->next : &file->first) = line;
    file->last = line;
    return line;
}

struct host_file load_host_file(const char *path)
{
    struct host_file file = {.conf = parse(path)};
    STACK_OF(OPENSSL_CSTRING) *sections = allocated(NCONF_get_section_names(file.conf));

    for (int i = 0; i < sk_OPENSSL_CSTRING_num(sections); i++) {
        const char *section = sk_OPENSSL_CSTRING_value(sections, i);
        const STACK_OF(CONF_VALUE) *lines = NCONF_get_section(file.conf, section);

        for (int j = 0; j < sk_CONF_VALUE_num(lines); j++) {
            const CONF_VALUE *line = sk_CONF_VALUE_value(lines, j);
            append(&file, section, line->name, line->value);
        }
    }
    sk_OPENSSL_CSTRING_free(sections);
    return file;
}

void free_host_file(struct host_file *file)
{
    while (file->first) {
        struct line *line = file->first;

        file->first = line->next;
        OPENSSL_free(line->section);
        OPENSSL_free(line->key);
        OPENSSL_free(line->value);
        OPENSSL_free(line);
    }
    NCONF_free(file->conf);
}

static const struct line *skip_to(const struct line *line, const char *section)
{
    while (line && (line->replaced || !equal(line->section, section))) {
        line = line->next;
    }
    return line;
}

const struct line *first_in(const struct host_file *file, const char *section)
{
    return section ? skip_to(file->first, section) : NULL;
}

const struct line *next_in_section(const struct line *line)
{
    return skip_to(line->next, line->section);
}

const struct line *find_line(const struct host_file *file, const char *section, const char *key)
{
    const struct line *line = first_in(file, section);

    while (line && !equal(line->key, key)) {
        line = next_in_section(line);
    }
    return line;
}

const char *value_in(const struct host_file *file, const char *section, const char *key)
{
    const struct line *line = find_line(file, section, key);

    return line ? line->value : NULL;
}

const struct line *add_line(struct host_file *file, const char *section, const char *key,
                            const char *value)
{
    for (struct line *line = file->first; line; line = line->next) {
        line->replaced |= equal(line->section, section) && equal(line->key, key);
    }
    struct line *line = append(file, section, key, value);
    line->added = true;
    return line;
}

const struct line *insert_line(struct host_file *file, const struct line *place, const char *key,
                               const char *value)
{
    const struct line *inserted = add_line(file, place->section, key, value);

    for (const struct line *line = skip_to(place, place->section); line != inserted;
         line = next_in_section(line)) {
        add_line(file, line->section, line->key, line->value);
    }
    return inserted;
}
