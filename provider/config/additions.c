/*
 * A later line replaces an earlier one with the same section and key. So these lines go into the
 * sections that the host's file names, and a new section is named only where it names none.
 */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509v3.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "aeshash.h"
#include "config.h"

#define PREFERENCE "?provider=aeshash"

/* The key's value once the additions are made, or NULL. */
static const char *current(const struct additions *additions, const char *section, const char *key)
{
    for (int i = additions->count - 1; i >= 0; i--) {
        const struct addition *line = &additions->lines[i];
        if (strcmp(line->section, section) == 0 && strcmp(line->key, key) == 0) {
            return line->value;
        }
    }
    return value_in(additions->host, section, key);
}

static void set(struct additions *additions, const char *section, const char *key,
                const char *value)
{
    const char *before = current(additions, section, key);

    if (!before || strcmp(before, value) != 0) {
        OPENSSL_assert(additions->count < MAX_ADDITIONS);
        additions->lines[additions->count++] =
            (struct addition){section, key, allocated(OPENSSL_strdup(value))};
    }
}

/* Returns the section `named` by the host; or, if that is NULL, has the key name a `fresh` one. */
static const char *named_or_fresh(struct additions *additions, const char *named,
                                  const char *section, const char *key, const char *fresh)
{
    if (!named) {
        set(additions, section, key, fresh);
    }
    return named ? named : fresh;
}

static const char *init_section(struct additions *additions, const char *key)
{
    const char *named = value_in(additions->host, "default", key);

    return named_or_fresh(additions, named, "default", key, "aeshash_init");
}

static const char *section_of_module(struct additions *additions, const char *init,
                                     const char *module, const char *fresh)
{
    const char *named = module_section(additions->host, init, module);

    return named_or_fresh(additions, named, init, module, fresh);
}

static void add_providers(struct additions *additions, const char *list,
                          const struct wishes *wishes)
{
    const char *default_section = NULL;
    const char *own_section = NULL;
    bool default_is_implicit = true;
    struct listed_provider provider;

    for (int i = 0; listed_provider(additions->host, list, i, &provider); i++) {
        if (strcmp(provider.name, "aeshash") == 0) {
            own_section = provider.section;
            continue;
        }
        default_is_implicit &= !provider.activated;
        /* An empty section may serve other providers too, which must stay inactive. */
        if (strcmp(provider.name, "default") == 0 &&
            line_of(additions->host, provider.section, 0)) {
            default_section = provider.section;
        }
    }
    /* Activating any provider drops the implicit default one. */
    if (default_is_implicit && !default_section) {
        default_section = "aeshash_default_sect";
        set(additions, list, "default", default_section);
    }
    if (!own_section) {
        own_section = "aeshash_sect";
        set(additions, list, "aeshash", own_section);
    }
    if (default_is_implicit) {
        set(additions, default_section, "activate", "1");
    }
    set(additions, own_section, "module", module_path);
    set(additions, own_section, "activate", "1");
    if (wishes->sha2) {
        set(additions, own_section, SHA2_KEY, wishes->sha2);
    }
    if (wishes->legacy_names) {
        set(additions, own_section, LEGACY_NAMES_KEY, "yes");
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

/* This older key means "fips=yes", which a later default_properties would undo. */
static bool has_fips_mode(const struct additions *additions, const char *section)
{
    const CONF_VALUE line = {.value = (char *)current(additions, section, "fips_mode")};
    int on = 0;

    return line.value && X509V3_get_value_bool(&line, &on) && on;
}

/* Says so if the query must stay as it is. */
static bool query_may_change(const struct additions *additions, const char *section,
                             const char *query)
{
    if (has_fips_mode(additions, section)) {
        note("left fips_mode in [%s] as it is; it shuts aeshash out", section);
    } else if (names_provider(query)) {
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

static void add_preference(struct additions *additions, const char *init,
                           const struct wishes *wishes)
{
    if (!wishes->sha2 && !module_section(additions->host, init, "alg_section")) {
        return;
    }
    const char *section =
        section_of_module(additions, init, "alg_section", "aeshash_algorithm_sect");
    const char *query = current(additions, section, "default_properties");

    query = query ? query : "";
    if (query_may_change(additions, section, query) && wishes->sha2) {
        const size_t size = strlen(query) + sizeof "," PREFERENCE;
        char *longer = allocated(OPENSSL_malloc(size));

        snprintf(longer, size, "%s%s" PREFERENCE, query, *query ? "," : "");
        set(additions, section, "default_properties", longer);
        OPENSSL_free(longer);
    }
}

static void add_to(struct additions *additions, const char *init, const struct wishes *wishes)
{
    const char *list = section_of_module(additions, init, "providers", "aeshash_provider_sect");

    add_providers(additions, list, wishes);
    add_preference(additions, init, wishes);
}

void plan_additions(struct additions *additions, const CONF *host, const struct wishes *wishes)
{
    *additions = (struct additions){.host = host};

    /* Node reads its own key alone. It must not start to obey the policy under the other. */
    const char *init = init_section(additions, "openssl_conf");
    const char *node_init = init_section(additions, "nodejs_conf");

    add_to(additions, init, wishes);
    if (strcmp(node_init, init) != 0) {
        add_to(additions, node_init, wishes);
    }
}

void free_additions(struct additions *additions)
{
    while (additions->count > 0) {
        OPENSSL_free(additions->lines[--additions->count].value);
    }
}
