/* What programs get, once a configuration has been applied to this process. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/provider.h>
#include <stdio.h>

#include "config.h"
#include "settings.h"

/* Each lookup returns the provider that a fetch with this query finds, or NULL. */
static const OSSL_PROVIDER *look_up_DIGEST(const char *name, const char *query)
{
    EVP_MD *md = EVP_MD_fetch(NULL, name, query);
    const OSSL_PROVIDER *provider = md ? EVP_MD_get0_provider(md) : NULL;

    EVP_MD_free(md);
    ERR_clear_error();
    return provider;
}

static const OSSL_PROVIDER *look_up_MAC(const char *name, const char *query)
{
    EVP_MAC *mac = EVP_MAC_fetch(NULL, name, query);
    const OSSL_PROVIDER *provider = mac ? EVP_MAC_get0_provider(mac) : NULL;

    EVP_MAC_free(mac);
    ERR_clear_error();
    return provider;
}

static const OSSL_PROVIDER *look_up_KDF(const char *name, const char *query)
{
    EVP_KDF *kdf = EVP_KDF_fetch(NULL, name, query);
    const OSSL_PROVIDER *provider = kdf ? EVP_KDF_get0_provider(kdf) : NULL;

    EVP_KDF_free(kdf);
    ERR_clear_error();
    return provider;
}

const OSSL_PROVIDER *find_aeshash(void)
{
    return look_up_DIGEST("SHA256-SMS", NULL);
}

/* Returns an empty string if `aeshash` is NULL. */
static const char *string_parameter(const OSSL_PROVIDER *aeshash, const char *key)
{
    char *value = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(key, &value, 0), OSSL_PARAM_END};

    return aeshash && OSSL_PROVIDER_get_params(aeshash, request) && value ? value : "";
}

static void print_activity(const char *provider)
{
    printf("%s: %s\n", provider, OSSL_PROVIDER_available(NULL, provider) ? "active" : "not active");
}

struct service {
    const char *name;
    const OSSL_PROVIDER *(*look_up)(const char *name, const char *query);
    const char *digests; /* aeshash's parameter that lists them, or NULL for a digest */
    const OSSL_PROVIDER *provider;
};

static void print_service(const struct service *service, const OSSL_PROVIDER *aeshash)
{
    const OSSL_PROVIDER *provider = service->provider;

    printf("%s: computed by %s", service->name,
           provider ? OSSL_PROVIDER_get0_name(provider) : "no provider");
    if (aeshash && provider == aeshash && service->digests) {
        printf(" with %s, and by default with other digests",
               string_parameter(aeshash, service->digests));
    }
    putchar('\n');
    if (aeshash && provider != aeshash && service->look_up(service->name, "provider=aeshash")) {
        note("warning: aeshash offers %s, but programs do not get it; list aeshash before that "
             "provider, and let no default_properties prefer another",
             service->name);
    }
}

void print_status(void)
{
    struct service services[] = {
#define DROP_IN(id, label, name) {label, look_up_DIGEST, NULL, NULL},
#define KEYED(id, label, operation, names, least, report)                                          \
    {label, look_up_##operation, report, NULL},
#include "takeover/takeovers.def"
    };
    const size_t count = sizeof services / sizeof *services;

    /*
     * The fetches come first, because asking whether a provider is active can change their order.
     */
    for (size_t i = 0; i < count; i++) {
        services[i].provider = services[i].look_up(services[i].name, NULL);
    }
    const OSSL_PROVIDER *aeshash = find_aeshash();
    const char *forced = string_parameter(aeshash, PARAM_FORCED_DIGESTS);
    const char *legacy_names =
        strstr(string_parameter(aeshash, OSSL_PROV_PARAM_BUILDINFO), LEGACY_NAMES_REPORT);

    print_activity("aeshash");
    print_activity("default");
    for (size_t i = 0; i < count; i++) {
        print_service(&services[i], aeshash);
    }
    if (legacy_names) {
        puts(legacy_names);
    }
    if (*forced) {
        note("warning: " SHA2_KEY
             " forces drop-ins that do not gain on this CPU (%s); with " ACCELERATE_KEY
             " = yes in its place, aeshash offers only those that do",
             forced);
    }
}
