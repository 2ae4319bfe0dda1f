/* OpenSSL's calls on a KDF, which the three that aeshash takes over share. */
#ifndef AESHASH_PROVIDER_KDF_KDF_H
#define AESHASH_PROVIDER_KDF_KDF_H

#include <openssl/core_names.h>
#include <openssl/kdf.h>

#include "takeover/keyed.h"

struct kdf {
    struct form form; /* This comes first, so that a context's form leads to its KDF. */

    /*
     * Whether every version of OpenSSL would take a list that was read. NULL if the form decides.
     */
    bool (*admits)(const struct keyed *context, const struct list *list);

    /*
     * Derives a key of at least one byte, with a digest that is set. Returns false, having written
     * nothing, if the default provider must judge the call.
     */
    bool (*derive)(const struct keyed *context, uint8_t *key, size_t size);

    /* Whether the key must have the size of the digest. NULL if it never must. */
    bool (*only_extracts)(const struct keyed *context);

    /* Answers a list that asks for something besides the size, or returns false. May be NULL. */
    bool (*answer)(const struct keyed *context, OSSL_PARAM requests[]);
};

OSSL_FUNC_kdf_dupctx_fn kdf_duplicate;
OSSL_FUNC_kdf_freectx_fn kdf_free;
OSSL_FUNC_kdf_reset_fn kdf_reset;
OSSL_FUNC_kdf_derive_fn kdf_derive;
OSSL_FUNC_kdf_set_ctx_params_fn kdf_set_params;
OSSL_FUNC_kdf_get_ctx_params_fn kdf_get_params;

/* Defines id_functions for a `struct kdf`. Three functions are not told which KDF they are for. */
#define DEFINE_KDF_FUNCTIONS(id, kdf)                                                              \
    static OSSL_FUNC_kdf_newctx_fn new_context;                                                    \
    static OSSL_FUNC_kdf_settable_ctx_params_fn settable_params;                                   \
    static OSSL_FUNC_kdf_gettable_ctx_params_fn gettable_params;                                   \
    static void *new_context(void *provider)                                                       \
    {                                                                                              \
        return keyed_new(provider, &(kdf).form, 0);                                                \
    }                                                                                              \
    static const OSSL_PARAM *settable_params(void *context, void *provider)                        \
    {                                                                                              \
        (void)context;                                                                             \
        return keyed_list_params(provider, ROW_##id, OSSL_FUNC_KDF_SETTABLE_CTX_PARAMS);           \
    }                                                                                              \
    static const OSSL_PARAM *gettable_params(void *context, void *provider)                        \
    {                                                                                              \
        (void)context;                                                                             \
        return keyed_list_params(provider, ROW_##id, OSSL_FUNC_KDF_GETTABLE_CTX_PARAMS);           \
    }                                                                                              \
    const OSSL_DISPATCH id##_functions[] = {                                                       \
        DISPATCH(KDF_NEWCTX, new_context),                                                         \
        DISPATCH(KDF_DUPCTX, kdf_duplicate),                                                       \
        DISPATCH(KDF_FREECTX, kdf_free),                                                           \
        DISPATCH(KDF_RESET, kdf_reset),                                                            \
        DISPATCH(KDF_DERIVE, kdf_derive),                                                          \
        DISPATCH(KDF_SET_CTX_PARAMS, kdf_set_params),                                              \
        DISPATCH(KDF_GET_CTX_PARAMS, kdf_get_params),                                              \
        DISPATCH(KDF_SETTABLE_CTX_PARAMS, settable_params),                                        \
        DISPATCH(KDF_GETTABLE_CTX_PARAMS, gettable_params),                                        \
        {0, NULL},                                                                                 \
    }

/* hkdf.c: the names of HKDF's modes, which TLS13-KDF has too. */
extern const struct choice hkdf_modes[];

#endif
