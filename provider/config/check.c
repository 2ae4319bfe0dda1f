/* Finds the mistakes on which OpenSSL is silent. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "aeshash.h"
#include "config.h"

static bool is_among(const char *key, const char *const names[])
{
    while (*names && strcmp(key, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

static bool is_known_key(const char *key)
{
    static const char *const of_openssl[] = {"activate", "identity", "module", "soft_load", NULL};
    static const char *const legacy_names[] = {LEGACY_NAMES_SPELLINGS, NULL};

    return is_among(without_prefix(key), of_openssl) || is_among(key, legacy_names) ||
           strcasecmp(key, SHA2_KEY) == 0 || strcasecmp(key, CPU_DISABLE_KEY) == 0;
}

static bool keys_are_known(const CONF *conf, const char *section)
{
    const CONF_VALUE *line = NULL;
    bool known = true;

    for (int i = 0; (line = line_of(conf, section, i)); i++) {
        if (!is_known_key(line->name)) {
            note("unknown key %s in [%s] (aeshash's keys: %s, %s, %s)", line->name, section,
                 SHA2_KEY, CPU_DISABLE_KEY, LEGACY_NAMES_KEY);
            known = false;
        }
    }
    return known;
}

/* OpenSSL drops the error from loading a configured module, but not from a second try. */
static void explain_absence(const char *name, const char *module)
{
    OSSL_LIB_CTX *library = allocated(OSSL_LIB_CTX_new());
    OSSL_PROVIDER *provider =
        OSSL_PROVIDER_load(library, module && strchr(module, '/') ? module : name);

    note("the provider %s does not load from %s: %s", name, module ? module : "its usual place",
         take_openssl_error());
    if (provider) {
        OSSL_PROVIDER_unload(provider);
    }
    OSSL_LIB_CTX_free(library);
}

static bool listed_providers_are_good(const CONF *conf)
{
    const char *list = module_section(conf, value_in(conf, "default", "openssl_conf"), "providers");
    struct listed_provider provider;
    bool good = true;

    for (int i = 0; listed_provider(conf, list, i, &provider); i++) {
        if (provider.activated && !OSSL_PROVIDER_available(NULL, provider.name)) {
            explain_absence(provider.name, value_in(conf, provider.section, "module"));
            good = false;
        }
        if (strcmp(provider.name, "aeshash") == 0) {
            good &= keys_are_known(conf, provider.section);
        }
    }
    return good;
}

/* The provider that a program gets the digest from, or NULL. */
static const OSSL_PROVIDER *provider_of(const char *digest)
{
    EVP_MD *md = EVP_MD_fetch(NULL, digest, NULL);
    const OSSL_PROVIDER *provider = md ? EVP_MD_get0_provider(md) : NULL;

    EVP_MD_free(md);
    ERR_clear_error();
    return provider;
}

static void print_legacy_names(const OSSL_PROVIDER *aeshash)
{
    char *info = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, &info, 0),
                            OSSL_PARAM_END};

    if (OSSL_PROVIDER_get_params(aeshash, request) && info && strstr(info, LEGACY_NAMES_REPORT)) {
        puts(strstr(info, LEGACY_NAMES_REPORT));
    }
}

static bool aeshash_works(void)
{
    const OSSL_PROVIDER *aeshash = provider_of("SHA256-SMS");

    if (!OSSL_PROVIDER_available(NULL, "aeshash")) {
        note("this configuration does not give programs aeshash");
    } else if (!aeshash) {
        note("the configuration's default_properties or fips_mode shuts aeshash out");
    } else if (!OSSL_PROVIDER_self_test(aeshash)) {
        note("%s", take_openssl_error());
    } else {
        print_legacy_names(aeshash);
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

static void print_activity(const char *provider)
{
    printf("%s: %s\n", provider, OSSL_PROVIDER_available(NULL, provider) ? "active" : "not active");
}

bool check_configuration(const CONF *conf)
{
    bool good = CONF_modules_load(conf, NULL, 0) > 0;

    if (!good) {
        note("%s", take_openssl_error());
    }
    /* First, as in a program: asking whether a provider is active can change the answer. */
    const OSSL_PROVIDER *sha256 = provider_of("SHA256");

    print_activity("aeshash");
    print_activity("default");
    printf("SHA-256: computed by %s\n", sha256 ? OSSL_PROVIDER_get0_name(sha256) : "no provider");

    good &= listed_providers_are_good(conf);
    good &= aeshash_works();
    good &= host_works();
    return good;
}
