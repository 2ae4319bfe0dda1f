/* Finds the mistakes on which OpenSSL is silent. */
#include <ctype.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config.h"
#include "settings.h"

static bool is_openssls_key(const char *key)
{
    key = without_prefix(key);
    return equal(key, "activate") || equal(key, "identity") || equal(key, "module") ||
           equal(key, "soft_load");
}

/* The key of aeshash's that `key` is in any letter case, or NULL. */
static const char *own_key_like(const char *key)
{
    static const char *const keys[] = {ACCELERATE_KEY, SHA2_KEY, CPU_DISABLE_KEY, LEGACY_NAMES_KEY};

    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (strcasecmp(key, keys[i]) == 0) {
            return keys[i];
        }
    }
    return NULL;
}

/* The provider asks OpenSSL for a key in lower case, in capitals and capitalised. */
static bool is_spelt_as_asked_for(const char *key, const char *lower_case)
{
    bool is_capitals = true;
    bool is_each_word = true;

    for (const char *at = key; *at; at++) {
        const bool is_capital = isupper((unsigned char)*at);

        is_capitals &= !islower((unsigned char)*at);
        is_each_word &= is_capital == (at == key || at[-1] == '_');
    }
    return is_capitals || is_each_word || equal(key + 1, lower_case + 1);
}

static bool setting_is_good(const struct host_file *file, const struct line *line)
{
    const char *key = own_key_like(line->key);
    const struct line *first = find_setting(file, line->key);

    if (!key) {
        note("unknown key %s in [%s] (aeshash's keys: %s, %s, %s, %s)", line->key, line->section,
             ACCELERATE_KEY, SHA2_KEY, CPU_DISABLE_KEY, LEGACY_NAMES_KEY);
    } else if (!is_spelt_as_asked_for(line->key, key)) {
        note("aeshash ignores %s in [%s], because of its letter case; write %s", line->key,
             line->section, key);
    } else if (NCONF_get_section(file->conf, line->value)) {
        note("%s in [%s] is lost, because OpenSSL takes its value for the section [%s]", line->key,
             line->section, line->value);
    } else if (first && strcasecmp(first->value, line->value) != 0) {
        note("%s and %s in [%s] disagree, and aeshash reads only one; delete the other", first->key,
             line->key, line->section);
    } else {
        return true;
    }
    return false;
}

static bool settings_are_good(const struct host_file *file, const char *section)
{
    bool good = true;

    for (const struct line *line = first_in(file, section); line; line = next_in_section(line)) {
        good &= is_openssls_key(line->key) || setting_is_good(file, line);
    }
    return good;
}

/*
 * OpenSSL drops the error from loading a configured module, but not from a second try. If it has
 * `stopped` at an error, it may never have tried. Only aeshash is then judged, because another
 * provider may need its section to load.
 */
static void explain_absence(const struct provider *absent, bool stopped)
{
    const char *module = absent->module;
    OSSL_LIB_CTX *library = allocated(OSSL_LIB_CTX_new());
    OSSL_PROVIDER *provider =
        OSSL_PROVIDER_load(library, module && strchr(module, '/') ? module : absent->name);
    const char *reason = take_openssl_error();

    if (!stopped || (!provider && equal(absent->name, "aeshash"))) {
        note("the provider %s does not load from %s: %s", absent->name,
             module ? module : "its usual place", reason);
    }
    if (provider) {
        OSSL_PROVIDER_unload(provider);
    }
    OSSL_LIB_CTX_free(library);
}

static bool providers_are_good(const struct host_file *file, bool stopped)
{
    const char *init = init_section(file, 0);
    bool good = true;

    for (struct provider provider = {0}; next_provider(file, init, &provider);) {
        if (provider.activated && !OSSL_PROVIDER_available(NULL, provider.name)) {
            explain_absence(&provider, stopped);
            good = false;
        }
        if (equal(provider.name, "aeshash")) {
            good &= settings_are_good(file, provider.entry->value);
        }
    }
    return good;
}

static bool aeshash_works(void)
{
    const OSSL_PROVIDER *aeshash = find_aeshash();

    if (!OSSL_PROVIDER_available(NULL, "aeshash")) {
        note("this configuration does not give programs aeshash");
    } else if (!aeshash) {
        note("%s", EVP_default_properties_is_fips_enabled(NULL)
                       ? "FIPS mode shuts aeshash out; remove aeshash from this configuration"
                       : "default_properties shuts aeshash out");
    } else if (kernel_is_in_fips_mode()) {
        note("this host is in FIPS mode, and aeshash is not FIPS-validated; remove aeshash from "
             "this configuration");
    } else if (!OSSL_PROVIDER_self_test(aeshash)) {
        note("%s", take_openssl_error());
    } else {
        return true;
    }
    return false;
}

static bool host_works(void)
{
    EVP_RAND *random = EVP_RAND_fetch(NULL, "CTR-DRBG", NULL);
    const bool works = random != NULL;

    EVP_RAND_free(random);
    if (!works) {
        note("programs get no random numbers, so TLS fails: activate the default provider, and "
             "keep default_properties from shutting it out");
    }
    return works;
}

/* Applies the file to this process. Returns false, and says why, if OpenSSL stops at an error. */
static bool apply(const struct host_file *file)
{
    if (CONF_modules_load(file->conf, NULL, 0) > 0) {
        return true;
    }
    note("%s", take_openssl_error());
    note("OpenSSL stops at that error, and skips the providers and settings that follow");
    return false;
}

bool programs_can_run(const struct host_file *file)
{
    return named_sections_exist(file) && apply(file) && host_works();
}

/*
 * The block may make the section that a misspelt line of the host's names, and so hide that too.
 * Lines that use the block's variables cannot be judged without it.
 */
static bool block_fits_host(const struct host_file *file)
{
    char *text = replace_blocks(file->path, file->text, "");
    struct host_file host;
    bool good = true;

    if (parse_host_file(&host, file->path, text)) {
        good = named_sections_exist(&host) && block_hides_nothing(file, &host);
        free_host_file(&host);
    }
    free(text);
    return good;
}

bool check_configuration(const struct host_file *file)
{
    /* Root often runs the check, and must not load such a module either. */
    if (!named_sections_exist(file) ||
        (root_owns(file->path) && !only_root_can_replace_modules(file))) {
        return false;
    }
    warn_of_unreadable_modules(file);

    bool good = block_fits_host(file);
    const bool wants_fips = fips_mode_is_asked_for(file);
    const bool stopped = !apply(file);

    print_status();
    good &= queries_are_good(file);
    good &= providers_are_good(file, stopped);
    /* The remaining checks guess at causes, and would blame lines that OpenSSL has not reached. */
    if (!stopped) {
        good &= !wants_fips || fips_mode_is_on(file);
        good &= aeshash_works();
        good &= host_works();
    }
    return good && !stopped;
}
