#include <errno.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"

CONF *load_host_file(const char *path)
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

const CONF_VALUE *line_of(const CONF *conf, const char *section, int index)
{
    return section ? sk_CONF_VALUE_value(NCONF_get_section(conf, section), index) : NULL;
}

const char *value_in(const CONF *conf, const char *section, const char *key)
{
    const CONF_VALUE *line = NULL;

    for (int i = 0; (line = line_of(conf, section, i)); i++) {
        if (strcmp(line->name, key) == 0) {
            return line->value;
        }
    }
    return NULL;
}

/* OpenSSL ignores a suffix here, as in "providers.2", and applies the lines in order. */
const char *module_section(const CONF *conf, const char *init, const char *module)
{
    const CONF_VALUE *line = NULL;
    const char *section = NULL;

    for (int i = 0; (line = line_of(conf, init, i)); i++) {
        if (strncmp(line->name, module, strlen(module)) == 0 &&
            strcspn(line->name, ".") == strlen(module)) {
            section = line->value;
        }
    }
    return section;
}

const char *without_prefix(const char *key)
{
    const char *dot = strchr(key, '.');

    return dot ? dot + 1 : key;
}

/* Before 3.3, OpenSSL activates a provider whatever the value. */
static bool activates(const char *value)
{
    return OpenSSL_version_num() < 0x30300000 ||
           (strcmp(value, "0") != 0 && strcasecmp(value, "no") != 0 &&
            strcasecmp(value, "false") != 0 && strcasecmp(value, "off") != 0);
}

bool listed_provider(const CONF *conf, const char *list, int index, struct listed_provider *out)
{
    const CONF_VALUE *line = line_of(conf, list, index);

    if (!line) {
        return false;
    }
    *out = (struct listed_provider){without_prefix(line->name), line->value, false};
    for (int i = 0; (line = line_of(conf, out->section, i)); i++) {
        if (strcmp(without_prefix(line->name), "identity") == 0) {
            out->name = line->value;
        } else if (strcmp(without_prefix(line->name), "activate") == 0) {
            out->activated = activates(line->value);
        }
    }
    return true;
}
