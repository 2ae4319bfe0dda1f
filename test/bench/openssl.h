/* The calls of libcrypto and libssl that race the switch, from any version of OpenSSL. */
#ifndef AESHASH_BENCH_OPENSSL_H
#define AESHASH_BENCH_OPENSSL_H

#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/provider.h>
#include <openssl/ssl.h>
#include <stdbool.h>

#define OPENSSL_CALLS(X)                                                                           \
    X(BIO_new_bio_pair)                                                                            \
    X(EVP_KDF_CTX_free)                                                                            \
    X(EVP_KDF_CTX_new)                                                                             \
    X(EVP_KDF_derive)                                                                              \
    X(EVP_KDF_fetch)                                                                               \
    X(EVP_KDF_free)                                                                                \
    X(EVP_KDF_get0_provider)                                                                       \
    X(EVP_MAC_fetch)                                                                               \
    X(EVP_MAC_get0_provider)                                                                       \
    X(EVP_MD_fetch)                                                                                \
    X(EVP_PKEY_Q_keygen)                                                                           \
    X(EVP_Q_digest)                                                                                \
    X(EVP_Q_mac)                                                                                   \
    X(OSSL_LIB_CTX_free)                                                                           \
    X(OSSL_LIB_CTX_load_config)                                                                    \
    X(OSSL_LIB_CTX_new)                                                                            \
    X(OSSL_LIB_CTX_set0_default)                                                                   \
    X(OSSL_PROVIDER_available)                                                                     \
    X(OSSL_PROVIDER_get0_name)                                                                     \
    X(PKCS5_PBKDF2_HMAC)                                                                           \
    X(SSL_CTX_ctrl)                                                                                \
    X(SSL_CTX_new_ex)                                                                              \
    X(SSL_CTX_set_cipher_list)                                                                     \
    X(SSL_CTX_set_ciphersuites)                                                                    \
    X(SSL_CTX_use_PrivateKey)                                                                      \
    X(SSL_CTX_use_certificate)                                                                     \
    X(SSL_accept)                                                                                  \
    X(SSL_connect)                                                                                 \
    X(SSL_free)                                                                                    \
    X(SSL_get1_session)                                                                            \
    X(SSL_new)                                                                                     \
    X(SSL_read)                                                                                    \
    X(SSL_session_reused)                                                                          \
    X(SSL_set_bio)                                                                                 \
    X(SSL_set_session)                                                                             \
    X(SSL_set_shutdown)                                                                            \
    X(TLS_method)                                                                                  \
    X(X509_getm_notAfter)                                                                          \
    X(X509_getm_notBefore)                                                                         \
    X(X509_gmtime_adj)                                                                             \
    X(X509_new_ex)                                                                                 \
    X(X509_set_pubkey)                                                                             \
    X(X509_sign)

struct openssl {
#define POINTER(name) __typeof__(name) *name;
    OPENSSL_CALLS(POINTER)
#undef POINTER
};

/* The calls of the libssl at this path and of its libcrypto, or of the linked ones for "-". */
struct openssl openssl_at(const char *path);

/* A new library context, with `accelerate = yes` or with no configuration. */
OSSL_LIB_CTX *new_library(const struct openssl *openssl, bool has_switch);

/* The name of the provider that a fetch finds. */
const char *mac_provider(const struct openssl *openssl, OSSL_LIB_CTX *library, const char *name);
const char *kdf_provider(const struct openssl *openssl, OSSL_LIB_CTX *library, const char *name);

#endif
