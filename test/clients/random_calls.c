/* No sequence of calls tells aeshash's HMAC or KDFs from the default provider's. */
#include "clients/same_calls.h"

enum { SEQUENCES = 1200, CALLS = 10 };

static OSSL_LIB_CTX *libraries[2];

static size_t pick(size_t bound)
{
    return random_below(bound);
}

TEST(no_call_tells_them_apart)
{
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        int results = 0;
        int refusals = 0;

        for (int sequence = 0; sequence < SEQUENCES; sequence++) {
            const struct history history = compare_calls(libraries, operation, CALLS);

            results += history.results;
            refusals += history.refusals;
        }
        print_message("%s: %d results and %d refusals\n", operation_names[operation], results,
                      refusals);
        assert_true(results > SEQUENCES / 2 && refusals > SEQUENCES / 20);
    }
}

/* The bounds are turned on last, so that the host judges each value only as it derives. */
TEST(pbkdf2s_lower_bounds_refuse_the_same_keys)
{
    static const struct {
        size_t password, salt, key;
        unsigned iterations;
    } cases[] = {{20, 16, 14, 1000},
                 {20, 16, 13, 1000},
                 {20, 15, 32, 1000},
                 {7, 16, 32, 1000},
                 {20, 16, 32, 999}};
    const OSSL_PARAM bounds[] = {OSSL_PARAM_int("pkcs5", &(int){0}), OSSL_PARAM_END};

    for (int i = 0; i < COUNT_OF(cases); i++) {
        const OSSL_PARAM params[] = {
            OSSL_PARAM_utf8_string("digest", "SHA256", 6),
            OSSL_PARAM_octet_string("pass", (void *)pattern(), cases[i].password),
            OSSL_PARAM_octet_string("salt", (void *)pattern(), cases[i].salt),
            OSSL_PARAM_uint("iter", (void *)&cases[i].iterations),
            OSSL_PARAM_END,
        };
        struct outcome outcomes[2];

        for (int side = 0; side < 2; side++) {
            struct either context = new_either(libraries[side], OF_PBKDF2, NULL);

            assert_true(set_either(context, params));
            make_call(&context, &(struct call){DERIVE, bounds, NULL, cases[i].key},
                      &outcomes[side]);
            free_either(context);
        }
        assert_memory_equal(&outcomes[0], &outcomes[1], sizeof outcomes[0]);
    }
}

static void assert_is_name_of(const char *name, void *kdf)
{
    assert_true(EVP_KDF_is_a(kdf, name));
}

TEST(the_names_and_the_lists_of_parameters_are_the_same)
{
    EVP_MAC *macs[] = {EVP_MAC_fetch(libraries[0], "HMAC", "provider=aeshash"),
                       EVP_MAC_fetch(libraries[1], "HMAC", NULL)};

    assert_ptr_equal(EVP_MAC_settable_ctx_params(macs[0]), EVP_MAC_settable_ctx_params(macs[1]));
    assert_ptr_equal(EVP_MAC_gettable_ctx_params(macs[0]), EVP_MAC_gettable_ctx_params(macs[1]));
    assert_ptr_equal(EVP_MAC_gettable_params(macs[0]), EVP_MAC_gettable_params(macs[1]));
    EVP_MAC_free(macs[0]);
    EVP_MAC_free(macs[1]);
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        if (operation == OF_HMAC) {
            continue;
        }
        EVP_KDF *ours = EVP_KDF_fetch(libraries[0], operation_names[operation], "provider=aeshash");
        EVP_KDF *hosts = EVP_KDF_fetch(libraries[1], operation_names[operation], NULL);

        assert_true(EVP_KDF_names_do_all(hosts, assert_is_name_of, ours));
        assert_true(EVP_KDF_names_do_all(ours, assert_is_name_of, hosts));
        assert_ptr_equal(EVP_KDF_settable_ctx_params(ours), EVP_KDF_settable_ctx_params(hosts));
        assert_ptr_equal(EVP_KDF_gettable_ctx_params(ours), EVP_KDF_gettable_ctx_params(hosts));
        assert_ptr_equal(EVP_KDF_gettable_params(ours), EVP_KDF_gettable_params(hosts));
        EVP_KDF_free(ours);
        EVP_KDF_free(hosts);
    }
}

static const char *const pkey_digests[] = {"SHA256", "SHA384", "SHA512", "SHA224", "SHA1"};

/* Signs a message twice, as TLS 1.2 does with a record: once in a copy, and once in the context. */
static void sign_by_pkey(OSSL_LIB_CTX *library, const char *digest, size_t key_size, size_t size,
                         uint8_t tags[2][EVP_MAX_MD_SIZE])
{
    EVP_PKEY *key = EVP_PKEY_new_raw_private_key_ex(library, "HMAC", NULL, pattern() + 1, key_size);
    EVP_MD_CTX *contexts[] = {EVP_MD_CTX_new(), EVP_MD_CTX_new()};

    assert_true(EVP_DigestSignInit_ex(contexts[1], NULL, digest, library, NULL, key, NULL));
    assert_true(EVP_MD_CTX_copy_ex(contexts[0], contexts[1]));
    for (int i = 0; i < 2; i++) {
        assert_true(EVP_DigestSignUpdate(contexts[i], pattern(), size + (size_t)i));
        assert_true(EVP_DigestSignFinal(contexts[i], tags[i], &(size_t){EVP_MAX_MD_SIZE}));
        EVP_MD_CTX_free(contexts[i]);
    }
    EVP_PKEY_free(key);
}

/* `sizes` are those of the secret, the salt and two pieces of info. */
static size_t derive_by_pkey(OSSL_LIB_CTX *library, const char *digest, int mode,
                             const int sizes[4], uint8_t *key, size_t size)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, "HKDF", NULL);
    EVP_MD *md = EVP_MD_fetch(library, digest, NULL);

    assert_true(EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_CTX_set_hkdf_md(context, md) > 0 &&
                EVP_PKEY_CTX_set_hkdf_mode(context, mode) > 0 &&
                EVP_PKEY_CTX_set1_hkdf_key(context, pattern(), 1 + sizes[0]) > 0 &&
                EVP_PKEY_CTX_set1_hkdf_salt(context, pattern() + 1, sizes[1]) > 0);
    for (int i = 2; i < 4; i++) {
        assert_true(sizes[i] % 2 || EVP_PKEY_CTX_add1_hkdf_info(context, pattern(), sizes[i]) > 0);
    }
    assert_true(EVP_PKEY_derive(context, key, &size) > 0);
    EVP_MD_free(md);
    EVP_PKEY_CTX_free(context);
    return size;
}

TEST(evp_pkeys_hmac_and_hkdf_give_the_same_results)
{
    for (int trial = 0; trial < 300; trial++) {
        const char *digest = PICK(pkey_digests);
        const int sizes[] = {(int)pick_size(), (int)pick_size(), (int)pick(99), (int)pick(99)};
        const int mode = (int)pick(3);
        const size_t size = EVP_MAX_MD_SIZE + pick(99);
        struct {
            uint8_t tags[2][EVP_MAX_MD_SIZE], key[MOST_BYTES];
            size_t size;
        } results[2] = {0};

        for (int side = 0; side < 2; side++) {
            sign_by_pkey(libraries[side], digest, (size_t)sizes[0], 9 * (size_t)sizes[1],
                         results[side].tags);
            results[side].size =
                derive_by_pkey(libraries[side], digest, mode, sizes, results[side].key, size);
        }
        assert_memory_equal(&results[0], &results[1], sizeof results[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_call_tells_them_apart),
        cmocka_unit_test(pbkdf2s_lower_bounds_refuse_the_same_keys),
        cmocka_unit_test(the_names_and_the_lists_of_parameters_are_the_same),
        cmocka_unit_test(evp_pkeys_hmac_and_hkdf_give_the_same_results),
    };

    if (!gains_here()) {
        return EXIT_SKIPPED;
    }
    libraries[0] = configured_library(ACCELERATE);
    libraries[1] = configured_library("");
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    OSSL_LIB_CTX_free(libraries[0]);
    OSSL_LIB_CTX_free(libraries[1]);
    return failures;
}
