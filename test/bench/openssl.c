#include "bench/openssl.h"

#include <string.h>

#include "bench/race.h"
#include "bench/shared_library.h"

#define ACCELERATE BUILD_FOLDER "/aeshash-accelerate.cnf"

#define LINKED(name) name,
#define LOADED(name) FROM(path, name),

struct openssl openssl_at(const char *path)
{
    if (strcmp(path, "-") == 0) {
        return (struct openssl){OPENSSL_CALLS(LINKED)};
    }
    return (struct openssl){OPENSSL_CALLS(LOADED)};
}

OSSL_LIB_CTX *new_library(const struct openssl *openssl, bool has_switch)
{
    OSSL_LIB_CTX *library = openssl->OSSL_LIB_CTX_new();

    require(library, "making a library context");
    if (has_switch) {
        require(openssl->OSSL_LIB_CTX_load_config(library, ACCELERATE) &&
                    openssl->OSSL_PROVIDER_available(library, "aeshash"),
                ACCELERATE);
    }
    return library;
}

const char *mac_provider(const struct openssl *openssl, OSSL_LIB_CTX *library, const char *name)
{
    const EVP_MAC *mac = openssl->EVP_MAC_fetch(library, name, NULL);

    require(mac, name);
    return openssl->OSSL_PROVIDER_get0_name(openssl->EVP_MAC_get0_provider(mac));
}

const char *kdf_provider(const struct openssl *openssl, OSSL_LIB_CTX *library, const char *name)
{
    const EVP_KDF *kdf = openssl->EVP_KDF_fetch(library, name, NULL);

    require(kdf, name);
    return openssl->OSSL_PROVIDER_get0_name(openssl->EVP_KDF_get0_provider(kdf));
}
