/* A hash of the test pattern through EVP, in two steps, so that a test can act between them. */
#ifndef AESHASH_TEST_HASHING_H
#define AESHASH_TEST_HASHING_H

#include "reference/reference.h"
#include "support/openssl.h"

/* Absorbs the pattern's first `length` bytes. Fails the test unless `provider` serves the name. */
static inline EVP_MD_CTX *start_hash(OSSL_LIB_CTX *library, const char *provider, const char *name,
                                     size_t length)
{
    char query[32];

    snprintf(query, sizeof query, "provider=%s", provider);
    EVP_MD *md = EVP_MD_fetch(library, name, query);
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    assert_string_equal(provider_name_of(md), provider);
    assert_true(EVP_DigestInit_ex2(context, md, NULL));
    assert_true(EVP_DigestUpdate(context, pattern(), length));
    EVP_MD_free(md);
    return context;
}

/* Goes on from `length` for more than a stripe, compares with the model, and frees the context. */
static inline void finish_hash(EVP_MD_CTX *context, const char *name, size_t length)
{
    enum { MORE = 1100 };
    uint8_t expected[EVP_MAX_MD_SIZE];
    uint8_t out[EVP_MAX_MD_SIZE];
    const size_t size = reference_digest(name, pattern(), length + MORE, expected);

    assert_int_equal(EVP_MD_CTX_get_size(context), size);
    assert_true(EVP_DigestUpdate(context, pattern() + length, MORE));
    assert_true(EVP_DigestFinal_ex(context, out, NULL));
    assert_memory_equal(out, expected, size);
    EVP_MD_CTX_free(context);
}

#endif
