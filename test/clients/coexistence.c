/* aeshash beside OpenSSL's own providers, and beside itself. */
#include <openssl/encoder.h>

#include "clients/hashing.h"

#define TREE_NAME "SHA256-16LANES"

static OSSL_PROVIDER *load(OSSL_LIB_CTX *library, const char *name)
{
    /* legacy may be a module too, which is read from OpenSSL's own folder. */
    const char *folder = strcmp(name, "legacy") == 0 ? NULL : getenv("AESHASH_TEST_BUILD");

    assert_true(OSSL_PROVIDER_set_default_search_path(library, folder));
    OSSL_PROVIDER *provider = OSSL_PROVIDER_load(library, name);
    assert_non_null(provider);
    return provider;
}

static void assert_served_by(OSSL_LIB_CTX *library, const char *name, const char *provider)
{
    EVP_MD *md = EVP_MD_fetch(library, name, NULL);

    assert_string_equal(provider_name_of(md), provider);
    EVP_MD_free(md);
}

static void assert_aeshash_works(OSSL_LIB_CTX *library)
{
    finish_hash(start_hash(library, "aeshash", TREE_NAME, 0), TREE_NAME, 0);
}

static void check_order(const char *const names[4])
{
    OSSL_LIB_CTX *library = new_library();
    OSSL_PROVIDER *providers[4];

    for (int i = 0; i < COUNT_OF(providers); i++) {
        providers[i] = load(library, names[i]);
    }
    assert_aeshash_works(library);
    assert_served_by(library, "SHA256", "default");
    assert_served_by(library, "SHA512", "default");
    assert_served_by(library, "MD4", "legacy");
    OSSL_ENCODER *encoder = OSSL_ENCODER_fetch(library, "RSA", "provider=base");
    assert_non_null(encoder);
    OSSL_ENCODER_free(encoder);

    for (int i = 0; i < COUNT_OF(providers); i++) {
        assert_true(OSSL_PROVIDER_unload(providers[i]));
    }
    OSSL_LIB_CTX_free(library);
}

static bool host_has_legacy(void)
{
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
    OSSL_PROVIDER *legacy = OSSL_PROVIDER_load(library, "legacy");
    const bool found = legacy && OSSL_PROVIDER_unload(legacy);

    OSSL_LIB_CTX_free(library);
    return found;
}

TEST(four_providers_load_in_any_order)
{
    enum { COUNT = 4, ORDERS = 4 * 3 * 2 };

    if (!host_has_legacy()) {
        puts("Skipped: this OpenSSL has no legacy provider.");
        skip();
    }
    for (int order = 0; order < ORDERS; order++) {
        const char *names[COUNT] = {"aeshash", "default", "legacy", "base"};

        /* A shuffle whose choices are the digits of `order`, in base 4, 3 and 2. */
        for (int left = COUNT, digits = order; left > 1; digits /= left--) {
            const char *chosen = names[digits % left];
            names[digits % left] = names[left - 1];
            names[left - 1] = chosen;
        }
        check_order(names);
    }
}

static void assert_is_name_of(const char *name, void *md)
{
    assert_true(EVP_MD_is_a(md, name));
}

static void assert_still_the_hosts(EVP_MD *stock, void *library)
{
    EVP_MD *md = EVP_MD_fetch(library, EVP_MD_get0_name(stock), "?provider=aeshash");

    assert_string_equal(provider_name_of(md), "default");
    assert_true(EVP_MD_names_do_all(md, assert_is_name_of, stock));
    EVP_MD_free(md);
}

/* The hardest case: aeshash is loaded first, and the query prefers it. */
TEST(without_the_sha2_key_it_takes_nothing_from_the_host)
{
    OSSL_LIB_CTX *stock = new_library();
    OSSL_LIB_CTX *library = new_library();

    ERR_clear_error();
    OSSL_PROVIDER *providers[] = {load(library, "aeshash"), load(library, "default")};
    assert_int_equal(ERR_peek_error(), 0);

    assert_served_by(stock, "SHA256", "default");
    EVP_MD_do_all_provided(stock, assert_still_the_hosts, library);
    for (int operation = 1; operation <= OSSL_OP__HIGHEST; operation++) {
        int no_store = 0;
        const bool offered = OSSL_PROVIDER_query_operation(providers[0], operation, &no_store);
        assert_int_equal(offered, operation == OSSL_OP_DIGEST);
    }
    OSSL_PROVIDER_unload(providers[0]);
    OSSL_PROVIDER_unload(providers[1]);
    OSSL_LIB_CTX_free(library);
    OSSL_LIB_CTX_free(stock);
}

TEST(try_load_keeps_the_default_provider)
{
    OSSL_LIB_CTX *library = new_library();
    OSSL_PROVIDER *provider = OSSL_PROVIDER_try_load(library, "aeshash", 1);

    assert_aeshash_works(library);
    assert_served_by(library, "SHA256", "default");
    OSSL_PROVIDER_unload(provider);
    OSSL_LIB_CTX_free(library);
}

TEST(each_library_context_has_its_own_settings_and_lifetime)
{
    OSSL_LIB_CTX *with_sha2 = configured_library("sha2 = yes");
    OSSL_LIB_CTX *portable = configured_library("cpu_disable = all");
    OSSL_LIB_CTX *misconfigured = configured_library("sha2 = perhaps");
    EVP_MD_CTX *first = start_hash(with_sha2, "aeshash", "SHA2-256", 100);
    EVP_MD_CTX *second = start_hash(portable, "aeshash", TREE_NAME, 200);

    assert_null(EVP_MD_fetch(portable, "SHA2-256", "provider=aeshash"));
    assert_non_null(strstr(provider_string(portable, "backends"), TREE_NAME "=portable"));
    assert_non_null(strstr(provider_string(misconfigured, "buildinfo"), "perhaps"));
    OSSL_LIB_CTX_free(misconfigured);
    finish_hash(first, "SHA2-256", 100);
    OSSL_LIB_CTX_free(with_sha2);
    finish_hash(second, TREE_NAME, 200);
    OSSL_LIB_CTX_free(portable);
}

TEST(it_is_unloaded_and_loaded_again_even_during_a_hash)
{
    OSSL_LIB_CTX *library = new_library();
    OSSL_PROVIDER *host = load(library, "default");

    for (int round = 0; round < 3; round++) {
        OSSL_PROVIDER *provider = load(library, "aeshash");
        EVP_MD_CTX *context = start_hash(library, "aeshash", TREE_NAME, 300);

        assert_true(OSSL_PROVIDER_unload(provider));
        assert_null(EVP_MD_fetch(library, TREE_NAME, NULL));
        assert_served_by(library, "SHA256", "default");
        finish_hash(context, TREE_NAME, 300);
    }
    OSSL_PROVIDER_unload(host);
    OSSL_LIB_CTX_free(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_providers_load_in_any_order),
        cmocka_unit_test(without_the_sha2_key_it_takes_nothing_from_the_host),
        cmocka_unit_test(try_load_keeps_the_default_provider),
        cmocka_unit_test(each_library_context_has_its_own_settings_and_lifetime),
        cmocka_unit_test(it_is_unloaded_and_loaded_again_even_during_a_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
