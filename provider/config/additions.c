/*
 * The lines go into the sections that the host's file names, so that the rest of those still holds.
 * A new section is named only where the file names none, or one that something else uses.
 */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <strings.h>

#include "config.h"
#include "settings.h"

#define PREFERENCE "?provider=aeshash"

static void set(struct host_file *file, const char *section, const char *key, const char *value)
{
    const char *before = value_in(file, section, key);

    if (!before || !equal(before, value)) {
        add_line(file, section, key, value);
    }
}

/* OpenSSL reads a value that is also a section's name as that section. aeshash ignores spaces. */
static void set_setting(struct host_file *file, const char *section, const char *key,
                        const char *value)
{
    char *padded = formatted("%s%s", value, NCONF_get_section(file->conf, value) ? " " : "");

    set(file, section, key, padded);
    free(padded);
}

/* The section to change for a key, which is added if it is missing. */
static const char *section_of_key(struct host_file *file, const char *section, const char *key,
                                  enum purpose purpose)
{
    const struct line *line = find_line(file, section, key);

    return line ? unshared_section(file, line, purpose)
                : name_new_section(file, section, key, purpose, NULL)->value;
}

/* Gives each provider that shares aeshash's module a section without it. */
static void restore_displaced(struct host_file *file, const char *init)
{
    struct provider provider = {0};

    while (next_provider(file, init, &provider)) {
        if (is_displaced(file, &provider)) {
            const char *list = unshared_section(file, provider.list, FOR_LIST);

            copy_section(file, find_line(file, list, provider.entry->key), "module");
            provider = (struct provider){0}; /* The lines have moved, so start again. */
        }
    }
}

static const char *key_of_last_list(const struct host_file *file, const char *init)
{
    const char *key = PROVIDERS_MODULE;

    for (const struct line *line = first_in(file, init); line; line = next_in_section(line)) {
        key = runs_module(line, PROVIDERS_MODULE) ? line->key : key;
    }
    return key;
}

static void add_providers(struct host_file *file, const char *init, const struct wishes *wishes)
{
    const char *list_key = key_of_last_list(file, init);
    const char *own_key = "aeshash";
    bool default_is_implicit = true;

    for (struct provider provider = {0}; next_provider(file, init, &provider);) {
        if (equal(provider.name, "aeshash")) {
            list_key = provider.list->key;
            own_key = provider.entry->key;
        } else if (provider.activated) {
            default_is_implicit = false;
        }
    }
    const char *list = section_of_key(file, init, list_key, FOR_LIST);

    /* Activating any provider drops the implicit default one. */
    if (default_is_implicit) {
        const struct line *entry =
            name_new_section(file, list, "default", FOR_DEFAULT_PROVIDER, NULL);
        set(file, entry->value, "activate", "1");
    }
    const char *own_section = section_of_key(file, list, own_key, FOR_AESHASH);

    set(file, own_section, "module", module_path);
    set(file, own_section, "activate", "1");
    if (wishes->sha2) {
        set_setting(file, own_section, SHA2_KEY, wishes->sha2);
    }
    if (wishes->legacy_names) {
        set_setting(file, own_section, LEGACY_NAMES_KEY, "yes");
    }
}

/* A query is a list of clauses such as "?name=value" and "-name", in any letter case. */
static bool names_provider(const char *query)
{
    static const char name[] = "provider";

    for (const char *clause = query; clause; clause = strchr(clause, ',')) {
        clause += strspn(clause, ", \t?-");
        if (strncasecmp(clause, name, strlen(name)) == 0 &&
            strchr("=!, \t", clause[strlen(name)])) {
            return true;
        }
    }
    return false;
}

/*
 * For a query that does not name `provider`. That is the only property of aeshash's digests, and
 * of the default provider's too, so OpenSSL can judge the query on those.
 */
static bool admits_aeshash(const char *query)
{
    OSSL_LIB_CTX *library = allocated(OSSL_LIB_CTX_new());
    EVP_MD *md =
        EVP_set_default_properties(library, query) ? EVP_MD_fetch(library, "SHA256", NULL) : NULL;
    const bool admits = md != NULL;

    EVP_MD_free(md);
    OSSL_LIB_CTX_free(library);
    ERR_clear_error();
    return admits;
}

/* This older key means "fips=yes". Returns a section that turns it on, or NULL. */
static const char *section_with_fips_mode(const struct host_file *file, const char *init)
{
    for (const struct line *line = first_in(file, init); line; line = next_in_section(line)) {
        const CONF_VALUE mode = {.value = (char *)value_in(file, line->value, "fips_mode")};
        int on = 0;

        if (runs_module(line, ALGORITHMS_MODULE) && mode.value &&
            X509V3_get_value_bool(&mode, &on) && on) {
            return line->value;
        }
    }
    return NULL;
}

/* Returns false, and tells the user why, if the query must stay as it is. */
static bool query_may_change(const char *section, const char *query)
{
    if (names_provider(query)) {
        if (!strstr(query, PREFERENCE)) {
            note("left default_properties = %s in [%s] as it is; it already names a provider, "
                 "so aeshash may not be chosen",
                 query, section);
        }
    } else if (!admits_aeshash(query)) {
        note("left default_properties = %s in [%s] as it is; it shuts aeshash out", query, section);
    } else {
        return true;
    }
    return false;
}

/*
 * For a host that has no query. This one runs before the host's own algorithm sections, so a query
 * that one of them gains later, such as fips=yes, replaces it. Requires: `init` lists providers.
 */
static void add_query(struct host_file *file, const char *init)
{
    const struct line *place = first_in(file, init);

    while (!runs_module(place, PROVIDERS_MODULE) && !runs_module(place, ALGORITHMS_MODULE)) {
        place = next_in_section(place);
    }
    const struct line *module =
        name_new_section(file, init, ALGORITHMS_MODULE ".aeshash", FOR_ALGORITHMS, place);
    set(file, module->value, QUERY_KEY, PREFERENCE);
}

static void extend_query(struct host_file *file, const struct line *module, const char *query)
{
    char *longer = formatted("%s%s" PREFERENCE, query, *query ? "," : "");

    set(file, unshared_section(file, module, FOR_ALGORITHMS), QUERY_KEY, longer);
    free(longer);
}

static void add_preference(struct host_file *file, const char *init, const struct wishes *wishes)
{
    const char *fips_section = section_with_fips_mode(file, init);
    const struct line *module = module_with_query(file, init);

    if (fips_section) {
        note("left fips_mode in [%s] as it is; it shuts aeshash out", fips_section);
    } else if (module) {
        const char *query = value_in(file, module->value, QUERY_KEY);

        if (query_may_change(module->value, query) && wishes->sha2) {
            extend_query(file, module, query);
        }
    } else if (wishes->sha2) {
        add_query(file, init);
    }
}

/* Only the algorithm sections move: an engine or a TLS policy may need the providers before it. */
static void keep_kernel_fips(struct host_file *file, const char *init)
{
    while (undoes_kernel_fips(file, init)) {
        const struct line *providers = find_module(first_in(file, init), PROVIDERS_MODULE);
        const struct line *late = find_module(providers, ALGORITHMS_MODULE);

        insert_line(file, providers, late->key, late->value);
    }
}

void add_aeshash(struct host_file *file, const struct wishes *wishes)
{
    const char *inits[INIT_KEY_COUNT];

    /* Node reads its own key alone. It must not start to obey the policy under the other. */
    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        inits[i] = section_of_key(file, DEFAULT_SECTION, init_keys[i], FOR_INIT);
        restore_displaced(file, inits[i]);
    }
    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        if (i == 0 || !equal(inits[i], inits[0])) {
            add_providers(file, inits[i], wishes);
            add_preference(file, inits[i], wishes);
            keep_kernel_fips(file, inits[i]);
        }
    }
}
