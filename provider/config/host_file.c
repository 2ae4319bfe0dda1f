#include <openssl/crypto.h>
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"

/* Returns NULL, and sets `line`, if the text is malformed. Leaves OpenSSL's errors queued. */
static CONF *parse(const char *text, long *line)
{
    BIO *in = allocated(BIO_new_mem_buf(text, -1));
    CONF *conf = allocated(NCONF_new(NULL));
    const bool parsed = NCONF_load_bio(conf, in, line) > 0;

    BIO_free(in);
    if (!parsed) {
        NCONF_free(conf);
        return NULL;
    }
    return conf;
}

/* A missing .include leaves an error too, but does not stop the parser. */
static CONF *parse_or_die(const char *path, const char *text)
{
    long line = 0;
    CONF *conf = parse(text, &line);

    if (!conf) {
        const char *reason = ERR_reason_error_string(ERR_peek_last_error());

        die("%s: line %ld: %s", path, line, reason ? reason : "malformed");
    }
    return conf;
}

void require_line_feeds(const char *path, const char *text)
{
    for (const char *at = text; (at = strchr(at, '\r'));) {
        at += strspn(at, "\r");
        if (*at && *at != '\n') {
            die("%s: line %d ends in a carriage return alone (CR), which OpenSSL does not take for "
                "a line's end; save the file with LF or CRLF",
                path, line_number(text, at));
        }
    }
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

static struct host_file list_lines(const char *path, const char *text, CONF *conf)
{
    struct host_file file = {.path = path, .text = formatted("%s", text), .conf = conf};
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
    ERR_clear_error();
    return file;
}

bool parse_host_file(struct host_file *file, const char *path, const char *text)
{
    long line = 0;
    CONF *conf = parse(text, &line);

    ERR_clear_error();
    if (conf) {
        *file = list_lines(path, text, conf);
    }
    return conf != NULL;
}

struct host_file parsed_host_file(const char *path, const char *text)
{
    return list_lines(path, text, parse_or_die(path, text));
}

struct host_file load_host_file(const char *path, const char *text)
{
    require_line_feeds(path, text);

    CONF *conf = parse_or_die(path, text);
    if (ERR_peek_error() != 0) {
        note("%s: OpenSSL skips an .include: %s", path, take_openssl_error());
    }
    return list_lines(path, text, conf);
}

struct host_file read_host_file(const char *path)
{
    char *text = read_file(path);
    const struct host_file file = load_host_file(path, text);

    free(text);
    return file;
}

struct host_file without_block(const struct host_file *file)
{
    char *text = replace_blocks(file->path, file->text, "");
    char *name = formatted("%s without aeshash-config's lines", file->path);
    const struct host_file host = list_lines(file->path, text, parse_or_die(name, text));

    free(name);
    free(text);
    return host;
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
    free(file->text);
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
