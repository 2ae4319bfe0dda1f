/* OpenSSL's own HMAC, HKDF and PBKDF2 over each of our digests, against the reference model. */
#include <openssl/core_names.h>
#include <openssl/kdf.h>

#include "reference/reference.h"
#include "support/core.h"
#include "support/openssl.h"

/* Empty, short, and on both sides of each block size, past which HMAC hashes its key. */
static const size_t key_sizes[] = {0, 20, 64, 65, 128, 129};

/* Several digests long, and not a whole number of them. */
enum { DERIVED_SIZE = 150 };

/* Separate parts of the pattern, so that swapping two inputs shows. */
#define KEY (pattern() + 1)
#define SALT (pattern() + 2)
#define INFO (pattern() + 3)

#define BYTES(name, bytes, size) OSSL_PARAM_octet_string(name, (void *)(bytes), size)

static OSSL_LIB_CTX *library;

/* With no "?" in the query, the host cannot serve SHA2-256 and SHA2-512 itself. */
static void name_digest(OSSL_PARAM params[2], const char *name)
{
    params[0] = OSSL_PARAM_construct_utf8_string(OSSL_ALG_PARAM_DIGEST, (char *)name, 0);
    params[1] = OSSL_PARAM_construct_utf8_string(OSSL_ALG_PARAM_PROPERTIES, "provider=aeshash", 0);
}

static void for_each_digest_and_key(void (*check)(const char *name, size_t key_size))
{
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        for (int i = 0; i < COUNT_OF(key_sizes); i++) {
            check(algorithms[id].name, key_sizes[i]);
        }
    }
}

static void check_hmac(const char *name, size_t key_size)
{
    EVP_MAC *hmac = EVP_MAC_fetch(library, "HMAC", NULL);
    EVP_MAC_CTX *context = EVP_MAC_CTX_new(hmac);
    OSSL_PARAM params[3] = {0};

    name_digest(params, name);
    assert_true(EVP_MAC_init(context, KEY, key_size, params));
    for (size_t length = 0; length < 1200; length += 1100) {
        const size_t split = random_below(length + 1);
        uint8_t expected[EVP_MAX_MD_SIZE];
        uint8_t out[EVP_MAX_MD_SIZE];
        size_t size = 0;

        assert_true(EVP_MAC_update(context, pattern(), split));
        assert_true(EVP_MAC_update(context, pattern() + split, length - split));
        assert_true(EVP_MAC_final(context, out, &size, sizeof out));
        assert_int_equal(size, reference_hmac(name, KEY, key_size, pattern(), length, expected));
        assert_memory_equal(out, expected, size);

        /* The next message starts from the keyed state that OpenSSL has kept. */
        assert_true(EVP_MAC_init(context, NULL, 0, NULL));
    }
    EVP_MAC_CTX_free(context);
    EVP_MAC_free(hmac);
}

static void assert_derives(const char *function, const OSSL_PARAM params[], const uint8_t *expected)
{
    EVP_KDF *kdf = EVP_KDF_fetch(library, function, NULL);
    EVP_KDF_CTX *context = EVP_KDF_CTX_new(kdf);
    uint8_t out[DERIVED_SIZE];

    assert_int_equal(EVP_KDF_derive(context, out, sizeof out, params), 1);
    assert_memory_equal(out, expected, sizeof out);
    EVP_KDF_CTX_free(context);
    EVP_KDF_free(kdf);
}

/* HKDF's salt is what keys its first HMAC. */
static void check_hkdf(const char *name, size_t salt_size)
{
    uint8_t expected[DERIVED_SIZE];
    OSSL_PARAM params[] = {
        [2] = BYTES(OSSL_KDF_PARAM_SALT, SALT, salt_size),
        BYTES(OSSL_KDF_PARAM_KEY, KEY, 32),
        BYTES(OSSL_KDF_PARAM_INFO, INFO, 10),
        OSSL_PARAM_END,
    };

    name_digest(params, name);
    reference_hkdf(name, SALT, salt_size, KEY, 32, INFO, 10, expected, sizeof expected);
    assert_derives("HKDF", params, expected);
}

static void check_pbkdf2(const char *name, size_t password_size)
{
    unsigned iterations = 3;
    int without_lower_bounds = 1;
    uint8_t expected[DERIVED_SIZE];
    OSSL_PARAM params[] = {
        [2] = BYTES(OSSL_KDF_PARAM_PASSWORD, KEY, password_size),
        BYTES(OSSL_KDF_PARAM_SALT, SALT, 16),
        OSSL_PARAM_uint(OSSL_KDF_PARAM_ITER, &iterations),
        OSSL_PARAM_int(OSSL_KDF_PARAM_PKCS5, &without_lower_bounds),
        OSSL_PARAM_END,
    };

    name_digest(params, name);
    reference_pbkdf2(name, KEY, password_size, SALT, 16, iterations, expected, sizeof expected);
    assert_derives("PBKDF2", params, expected);
}

TEST(hmac_matches_the_model)
{
    for_each_digest_and_key(check_hmac);
}

TEST(hkdf_matches_the_model)
{
    for_each_digest_and_key(check_hkdf);
}

TEST(pbkdf2_matches_the_model)
{
    for_each_digest_and_key(check_pbkdf2);
}

static int load(void **state)
{
    (void)state;
    library = configured_library("sha2 = all");
    return 0;
}

static int unload(void **state)
{
    (void)state;
    OSSL_LIB_CTX_free(library);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hmac_matches_the_model),
        cmocka_unit_test(hkdf_matches_the_model),
        cmocka_unit_test(pbkdf2_matches_the_model),
    };
    return cmocka_run_group_tests(tests, load, unload);
}
