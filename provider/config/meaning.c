#include <openssl/crypto.h>
#include <strings.h>

#include "config.h"

const char *const init_keys[INIT_KEY_COUNT] = {"openssl_conf", "nodejs_conf"};

const char *init_section(const struct host_file *file, int key)
{
    const char *first = value_in(file, DEFAULT_SECTION, init_keys[0]);
    const char *init = value_in(file, DEFAULT_SECTION, init_keys[key]);

    return key > 0 && init && first && equal(init, first) ? NULL : init;
}

/*
 * OpenSSL drops the key's last dot and what follows, and takes any prefix of a module's name, so
 * "provider.2" runs "providers". No other module starts with the same letter as one of our two.
 */
bool runs_module(const struct line *line, const char *module)
{
    const char *dot = strrchr(line->key, '.');
    const size_t length = dot ? (size_t)(dot - line->key) : strlen(line->key);

    return length > 0 && strncmp(module, line->key, length) == 0;
}

bool is_init(const struct host_file *file, const char *section)
{
    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        const char *init = init_section(file, i);
        if (init && equal(init, section)) {
            return true;
        }
    }
    return false;
}

bool names_a_list(const struct host_file *file, const struct line *line)
{
    return runs_module(line, PROVIDERS_MODULE) && is_init(file, line->section);
}

/* The first line that runs the module, from `line` on in its section; or NULL. */
static const struct line *find_module(const struct line *line, const char *module)
{
    while (line && !runs_module(line, module)) {
        line = next_in_section(line);
    }
    return line;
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
           (!equal(value, "0") && strcasecmp(value, "no") != 0 && strcasecmp(value, "false") != 0 &&
            strcasecmp(value, "off") != 0);
}

struct provider provider_of_entry(const struct host_file *file, const struct line *entry)
{
    struct provider provider = {.entry = entry, .name = without_prefix(entry->key)};

    for (const struct line *line = first_in(file, entry->value); line;
         line = next_in_section(line)) {
        const char *key = without_prefix(line->key);

        if (equal(key, "identity")) {
            provider.name = line->value;
        } else if (equal(key, "module")) {
            provider.module = line->value;
        } else if (equal(key, "activate")) {
            provider.activated = activates(line->value);
        }
    }
    return provider;
}

bool next_provider(const struct host_file *file, const char *init, struct provider *provider)
{
    const struct line *list = provider->list;
    const struct line *entry = list ? next_in_section(provider->entry) : NULL;

    while (!entry) {
        list = find_module(list ? next_in_section(list) : first_in(file, init), PROVIDERS_MODULE);
        if (!list) {
            return false;
        }
        entry = first_in(file, list->value);
    }
    *provider = provider_of_entry(file, entry);
    provider->list = list;
    return true;
}

bool is_built_in(const char *provider)
{
    return equal(provider, "default") || equal(provider, "base") || equal(provider, "null");
}

const char *aeshash_section(const struct host_file *file, int key)
{
    const char *init = init_section(file, key);
    const char *section = NULL;

    for (struct provider provider = {0}; next_provider(file, init, &provider);) {
        section = equal(provider.name, "aeshash") ? provider.entry->value : section;
    }
    return section;
}

const struct line *find_setting(const struct host_file *file, const char *key)
{
    const struct line *line = first_in(file, aeshash_section(file, 0));

    while (line && strcasecmp(line->key, key) != 0) {
        line = next_in_section(line);
    }
    return line;
}

static bool names_a_section(const struct host_file *file, const struct line *line)
{
    if (line && !NCONF_get_section(file->conf, line->value)) {
        note("%s = %s names a section that the file lacks; mend the spelling, or add [%s]",
             line->key, line->value, line->value);
        return false;
    }
    return true;
}

bool named_sections_exist(const struct host_file *file)
{
    bool good = true;

    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        const char *init = init_section(file, i);

        good &= !init || names_a_section(file, find_line(file, DEFAULT_SECTION, init_keys[i]));
        for (const struct line *line = first_in(file, init); line; line = next_in_section(line)) {
            good &= !runs_module(line, PROVIDERS_MODULE) || names_a_section(file, line);
        }
    }
    return good;
}
