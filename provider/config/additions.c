/*
 * The lines go into the sections that the host's file names, so that the rest of those still holds.
 * A new section is named only where the file names none, or one that something else uses.
 */
#include <stdlib.h>
#include <strings.h>

#include "config.h"
#include "settings.h"

const char *const option_keys[OPTION_COUNT] = {
    [OPTION_ACCELERATE] = ACCELERATE_KEY,
    [OPTION_SHA2] = SHA2_KEY,
    [OPTION_LEGACY_NAMES] = LEGACY_NAMES_KEY,
};

static void set(struct host_file *file, const char *section, const char *key, const char *value)
{
    const char *before = value_in(file, section, key);

    if (!before || !equal(before, value)) {
        add_line(file, section, key, value);
    }
}

/*
 * OpenSSL reads a value that is also a section's name as that section. aeshash ignores spaces. The
 * host's own spellings of the key get the value too, so that it holds whichever aeshash reads.
 */
static void set_setting(struct host_file *file, const char *section, const char *key,
                        const char *value)
{
    char *padded = formatted("%s%s", value, NCONF_get_section(file->conf, value) ? " " : "");

    set(file, section, key, padded);
    for (const struct line *line = first_in(file, section); line; line = next_in_section(line)) {
        if (strcasecmp(line->key, key) == 0) {
            set(file, section, line->key, padded);
        }
    }
    free(padded);
}

/* The section to change for a key, which is added if it is missing. */
static const char *section_of_key(struct host_file *file, const char *section, const char *key,
                                  enum purpose purpose)
{
    const struct line *line = find_line(file, section, key);

    return line ? unshared_section(file, line, purpose)
                : name_new_section(file, section, key, purpose)->value;
}

static const char *key_of_last_list(const struct host_file *file, const char *init)
{
    const char *key = PROVIDERS_MODULE;

    for (const struct line *line = first_in(file, init); line; line = next_in_section(line)) {
        key = runs_module(line, PROVIDERS_MODULE) ? line->key : key;
    }
    return key;
}

/* Returns aeshash's line in a list of providers, which is added if the host has none. */
static const struct line *list_aeshash(struct host_file *file, const char *init)
{
    const char *list_key = key_of_last_list(file, init);
    const char *own_key = "aeshash";

    for (struct provider provider = {0}; next_provider(file, init, &provider);) {
        if (equal(provider.name, "aeshash")) {
            list_key = provider.list->key;
            own_key = provider.entry->key;
        }
    }
    const char *list = section_of_key(file, init, list_key, FOR_LIST);

    section_of_key(file, list, own_key, FOR_AESHASH);
    return find_line(file, list, own_key);
}

static void write_settings(struct host_file *file, const char *section, const struct wishes *wishes)
{
    set(file, section, "module", module_path);
    set(file, section, "activate", "1");
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (wishes->values[i]) {
            set_setting(file, section, option_keys[i], wishes->values[i]);
        }
    }
}

/* Activating any provider drops the implicit default one, on which such a host relies. */
static bool activates_no_provider(const struct host_file *file, const char *init)
{
    for (struct provider provider = {0}; next_provider(file, init, &provider);) {
        if (provider.activated && !equal(provider.name, "aeshash")) {
            return false;
        }
    }
    return true;
}

static void activate_default(struct host_file *file, const char *list)
{
    const char *section = name_new_section(file, list, "default", FOR_DEFAULT_PROVIDER)->value;

    set(file, section, "activate", "1");
}

/*
 * Of two providers that offer a name, OpenSSL takes the one that was activated first. The host's
 * providers keep their order among themselves.
 */
static void precede_default(struct host_file *file, const char *init, const struct line *own_entry)
{
    for (struct provider provider = {0}; next_provider(file, init, &provider);) {
        if (provider.activated && equal(provider.name, "aeshash")) {
            return;
        }
        if (provider.activated && equal(provider.name, "default")) {
            const char *list = unshared_section(file, provider.list, FOR_LIST);

            insert_line(file, find_line(file, list, provider.entry->key), own_entry->key,
                        own_entry->value);
            return;
        }
    }
}

void add_aeshash(struct host_file *file, const struct wishes *wishes)
{
    if (!named_sections_exist(file)) {
        exit(EXIT_FAILURE);
    }
    refuse_fips_host(file);
    queries_are_good(file); /* Added lines cannot take a query away, so the user must. */

    /* Node reads its own key alone. It must not start to obey the policy under the other. */
    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        section_of_key(file, DEFAULT_SECTION, init_keys[i], FOR_INIT);
    }
    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        const char *init = init_section(file, i);

        if (init) {
            const bool needs_default = activates_no_provider(file, init);
            const struct line *entry = list_aeshash(file, init);

            write_settings(file, entry->value, wishes);
            if (needs_default) {
                activate_default(file, entry->section);
            }
            precede_default(file, init, entry);
        }
    }
}

void warn_of_other_settings(const struct host_file *file, const struct wishes *wishes)
{
    for (int i = 0; i < OPTION_COUNT; i++) {
        const struct line *line = find_setting(file, option_keys[i]);

        if (line && !wishes->values[i]) {
            note("warning: %s = %s stays in force, because %s or a file that it includes says so",
                 line->key, line->value, file->path);
        }
    }
}
