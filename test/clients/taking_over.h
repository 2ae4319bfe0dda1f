/* What the tests of the MAC and the KDFs that aeshash takes over share. */
#ifndef AESHASH_TEST_TAKING_OVER_H
#define AESHASH_TEST_TAKING_OVER_H

#include <openssl/kdf.h>

#include "support/openssl.h"

#define ACCELERATE "accelerate = yes"

enum operation { OF_PBKDF2, OF_HMAC, OF_HKDF, OF_TLS13_KDF, OPERATION_COUNT };

static const char *const operation_names[] = {"PBKDF2", "HMAC", "HKDF", "TLS13-KDF"};
static const char *const operation_reports[] = {"pbkdf2-digests", "hmac-digests", "hkdf-digests",
                                                "tls13-kdf-digests"};

/* A context of any of them. Both members are NULL if it could not be made. */
struct either {
    EVP_MAC_CTX *mac;
    EVP_KDF_CTX *kdf;
};

static inline bool exists(struct either context)
{
    return context.mac || context.kdf;
}

static inline struct either new_either(OSSL_LIB_CTX *library, enum operation operation,
                                       const char *query)
{
    struct either context = {0};

    if (operation == OF_HMAC) {
        EVP_MAC *mac = EVP_MAC_fetch(library, "HMAC", query);

        context.mac = mac ? EVP_MAC_CTX_new(mac) : NULL;
        EVP_MAC_free(mac);
    } else {
        EVP_KDF *kdf = EVP_KDF_fetch(library, operation_names[operation], query);

        context.kdf = EVP_KDF_CTX_new(kdf);
        EVP_KDF_free(kdf);
    }
    return context;
}

static inline struct either copy_either(struct either context)
{
    return context.mac ? (struct either){.mac = EVP_MAC_CTX_dup(context.mac)}
                       : (struct either){.kdf = EVP_KDF_CTX_dup(context.kdf)};
}

static inline void free_either(struct either context)
{
    EVP_MAC_CTX_free(context.mac);
    EVP_KDF_CTX_free(context.kdf);
}

static inline int set_either(struct either context, const OSSL_PARAM params[])
{
    return context.mac ? EVP_MAC_CTX_set_params(context.mac, params)
                       : EVP_KDF_CTX_set_params(context.kdf, params);
}

/* The name of the provider that a fetch with no query finds, or "" if there is none. */
static inline const char *provider_of(OSSL_LIB_CTX *library, enum operation operation)
{
    const struct either context = new_either(library, operation, NULL);
    const OSSL_PROVIDER *provider = NULL;

    if (context.mac) {
        provider = EVP_MAC_get0_provider(EVP_MAC_CTX_get0_mac(context.mac));
    } else if (context.kdf) {
        EVP_KDF *kdf = EVP_KDF_fetch(library, operation_names[operation], NULL);

        provider = EVP_KDF_get0_provider(kdf);
        EVP_KDF_free(kdf);
    }
    free_either(context);
    return provider ? OSSL_PROVIDER_get0_name(provider) : "";
}

/* The secret of every ordinary call, which a search of memory can find. */
#define SECRET "an uncommon secret, of 32 bytes."

enum { RESULT_SIZE = 16 };

/* Gives a context all that an ordinary call needs. `properties` may be NULL. */
static inline bool set_inputs(struct either context, enum operation operation, const char *digest,
                              const char *properties)
{
    unsigned two = 2; /* iterations, or the mode that only expands */
    OSSL_PARAM params[8] = {
        OSSL_PARAM_utf8_string("digest", (char *)digest, strlen(digest)),
        OSSL_PARAM_octet_string(operation == OF_PBKDF2 ? "pass" : "key", SECRET, strlen(SECRET)),
    };
    OSSL_PARAM *next = params + 2;

    if (operation == OF_PBKDF2 || operation == OF_HKDF) {
        *next++ = OSSL_PARAM_construct_octet_string("salt", "salt", 4);
    }
    if (operation == OF_PBKDF2 || operation == OF_TLS13_KDF) {
        *next++ = OSSL_PARAM_construct_uint(operation == OF_PBKDF2 ? "iter" : "mode", &two);
    }
    if (operation == OF_TLS13_KDF) {
        *next++ = OSSL_PARAM_construct_octet_string("prefix", "tls13 ", 6);
        *next++ = OSSL_PARAM_construct_octet_string("label", "key", 3);
    }
    if (properties) {
        *next = OSSL_PARAM_construct_utf8_string("properties", (char *)properties, 0);
    }
    return exists(context) && set_either(context, params) > 0;
}

/* Writes the start of a key, or of the HMAC of a short message. It asserts nothing. */
static inline bool compute(struct either context, uint8_t result[RESULT_SIZE])
{
    uint8_t tag[EVP_MAX_MD_SIZE] = {0};

    if (context.kdf) {
        return EVP_KDF_derive(context.kdf, result, RESULT_SIZE, NULL) > 0;
    }

    const bool works = EVP_MAC_init(context.mac, NULL, 0, NULL) &&
                       EVP_MAC_update(context.mac, (const uint8_t *)"abc", 3) &&
                       EVP_MAC_final(context.mac, tag, NULL, sizeof tag);
    memcpy(result, tag, RESULT_SIZE);
    return works;
}

/* A whole call, from the fetch to the free. */
static inline bool whole_call(OSSL_LIB_CTX *library, enum operation operation, const char *digest,
                              uint8_t result[RESULT_SIZE])
{
    const struct either context = new_either(library, operation, NULL);
    const bool works = set_inputs(context, operation, digest, NULL) && compute(context, result);

    free_either(context);
    return works;
}

/* Whether aeshash takes anything over on this CPU. If not, says that the tests skip. */
static inline bool gains_here(void)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    const bool gains = *provider_string(library, "pbkdf2-digests");

    OSSL_LIB_CTX_free(library);
    if (!gains) {
        puts("Skipped: aeshash leaves HMAC and the KDFs to OpenSSL on this CPU.");
    }
    return gains;
}

#endif
