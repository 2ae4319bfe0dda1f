/*
 * Any line whose value is a section's name may be using that section. Only the lines that lead
 * from one of the init keys to a section, all for one purpose, allow it to be changed.
 */
#include <stdlib.h>

#include "config.h"

static bool names(const struct line *line, const char *section)
{
    return !line->replaced && equal(line->value, section);
}

/* Whether the entry is that provider's, in a list that only the init sections use. */
static bool lists(const struct host_file *file, const struct line *entry, const char *provider)
{
    bool used = false;

    for (const struct line *line = file->first; line; line = line->next) {
        if (names(line, entry->section)) {
            if (!names_a_list(file, line)) {
                return false;
            }
            used = true;
        }
    }
    return used && equal(provider_of_entry(file, entry).name, provider);
}

static bool has_purpose(const struct host_file *file, const struct line *line, enum purpose purpose)
{
    switch (purpose) {
    case FOR_INIT: /* A program's own key that names the same section asks to follow it. */
        return equal(line->section, DEFAULT_SECTION);
    case FOR_LIST:
        return names_a_list(file, line);
    case FOR_DEFAULT_PROVIDER:
        return lists(file, line, "default");
    case FOR_AESHASH:
        return lists(file, line, "aeshash");
    }
    return false;
}

static bool is_shared(const struct host_file *file, const char *section, enum purpose purpose)
{
    for (const struct line *line = file->first; line; line = line->next) {
        if (names(line, section) && !has_purpose(file, line, purpose)) {
            return true;
        }
    }
    return equal(section, DEFAULT_SECTION);
}

static bool is_mentioned(const struct host_file *file, const char *section)
{
    for (const struct line *line = file->first; line; line = line->next) {
        if (equal(line->section, section) || equal(line->value, section)) {
            return true;
        }
    }
    return false;
}

/* The caller frees the name. */
static char *unused_name(const struct host_file *file, const char *prefix, const char *stem)
{
    char *name = formatted("%s%s", prefix, stem);

    for (int number = 2; is_mentioned(file, name); number++) {
        free(name);
        name = formatted("%s%s_%d", prefix, stem, number);
    }
    return name;
}

const struct line *name_new_section(struct host_file *file, const char *section, const char *key,
                                    enum purpose purpose)
{
    static const char *const usual_names[] = {
        [FOR_INIT] = SECTION_PREFIX "init",
        [FOR_LIST] = SECTION_PREFIX "provider_sect",
        [FOR_DEFAULT_PROVIDER] = SECTION_PREFIX "default_sect",
        [FOR_AESHASH] = SECTION_PREFIX "sect",
    };
    const char *usual = usual_names[purpose];
    char *other = is_shared(file, usual, purpose) ? unused_name(file, "", usual) : NULL;
    const struct line *line = add_line(file, section, key, other ? other : usual);

    free(other);
    return line;
}

/* Has `line` name a copy of its section, and returns the name of the copy. */
static const char *copy_section(struct host_file *file, const struct line *line)
{
    char *name = unused_name(file, COPY_PREFIX, line->value);

    for (const struct line *original = first_in(file, line->value); original;
         original = next_in_section(original)) {
        add_line(file, name, original->key, original->value);
    }
    /* Modules and providers must keep their order. That of the default section means nothing. */
    line = equal(line->section, DEFAULT_SECTION) ? add_line(file, line->section, line->key, name)
                                                 : insert_line(file, line, line->key, name);
    free(name);
    return line->value;
}

const char *unshared_section(struct host_file *file, const struct line *line, enum purpose purpose)
{
    return is_shared(file, line->value, purpose) ? copy_section(file, line) : line->value;
}
