/*
 * Finds the edits, made since the block was written, that the block hides or that would be lost
 * with it. `whole` is a file, and `host` is the same file without the block.
 */
#include <stdlib.h>

#include "config.h"
#include "settings.h"

/* The block may activate the default provider through a section of its own. */
static bool activates(const struct host_file *file, const char *init, const struct provider *wanted)
{
    for (struct provider provider = {0}; next_provider(file, init, &provider);) {
        if (provider.activated && equal(provider.name, wanted->name) &&
            (equal(provider.name, "default") ||
             equal(provider.entry->value, wanted->entry->value))) {
            return true;
        }
    }
    return false;
}

bool block_hides_nothing(const struct host_file *whole, const struct host_file *host)
{
#define REMEDY "; run aeshash-config -o again, with your options"
    bool good = true;

    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        const char *meant = init_section(host, i);
        const char *used = value_in(whole, DEFAULT_SECTION, init_keys[i]);

        for (struct provider provider = {0}; next_provider(host, meant, &provider);) {
            if (provider.activated && !equal(provider.name, "aeshash") &&
                !activates(whole, used, &provider)) {
                note("aeshash-config's lines hide the provider %s of [%s]" REMEDY, provider.name,
                     provider.entry->section);
                good = false;
            }
        }
        for (const struct line *line = first_in(host, meant); line; line = next_in_section(line)) {
            const char *value = value_in(whole, used, line->key);

            if (!runs_module(line, PROVIDERS_MODULE) && (!value || !equal(value, line->value))) {
                note("aeshash-config's lines hide %s = %s in [%s]" REMEDY, line->key, line->value,
                     line->section);
                good = false;
            }
        }
    }
    return good;
#undef REMEDY
}

static bool is_list_or_init(const struct host_file *file, const char *section)
{
    for (const struct line *line = file->first; line; line = line->next) {
        if (equal(line->value, section) && names_a_list(file, line)) {
            return true;
        }
    }
    return is_init(file, section);
}

static bool is_aeshash_section(const struct host_file *file, const char *section)
{
    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        const char *own = aeshash_section(file, i);

        if (own && equal(own, section)) {
            return true;
        }
    }
    return false;
}

/* Whether add_aeshash() can have written the line. It states lines of lists and inits again. */
static bool may_be_generated(const struct host_file *whole, const struct line *line)
{
    if (starts_with(line->section, COPY_PREFIX) || is_list_or_init(whole, line->section)) {
        return true;
    }
    if (is_aeshash_section(whole, line->section)) {
        return equal(line->key, "module") || equal(line->key, "activate") ||
               equal(line->key, ACCELERATE_KEY) || equal(line->key, LEGACY_NAMES_KEY) ||
               (equal(line->key, SHA2_KEY) && !equal(line->value, "no"));
    }
    return starts_with(line->section, SECTION_PREFIX) ||
           (equal(line->section, DEFAULT_SECTION) && starts_with(line->value, SECTION_PREFIX));
}

bool block_has_no_edits(const struct host_file *whole, const struct host_file *host,
                        bool settings_count)
{
    bool good = true;

    for (const struct line *line = whole->first; line; line = line->next) {
        if (!find_line(host, line->section, line->key) && !may_be_generated(whole, line) &&
            (settings_count || !is_aeshash_section(whole, line->section))) {
            note("%s = %s in [%s] would be lost with aeshash-config's lines; move it below them, "
                 "under that section's name, or delete it",
                 line->key, line->value, line->section);
            good = false;
        }
    }
    return good;
}

/* OpenSSL's parser tells, since the lines may come from an .include. */
bool block_ends_its_section(const struct host_file *whole)
{
#define PROBE SECTION_PREFIX "end_of_block"
    char *text = replace_blocks(whole->path, whole->text, "\n\n[" PROBE "]\n");
    struct host_file probed;
    bool good = true;

    if (parse_host_file(&probed, whole->path, text)) {
        for (const struct line *line = first_in(&probed, PROBE); line;
             line = next_in_section(line)) {
            note("%s = %s follows aeshash-config's lines with no [section] line of its own, so "
                 "without them it is in another section",
                 line->key, line->value);
            good = false;
        }
        free_host_file(&probed);
    }
    free(text);
    return good;
#undef PROBE
}
