/* Who computes an HMAC or a key: by the digest, the settings, and the other providers. */
#include <openssl/core_dispatch.h>

#include "clients/allocator.h"

static bool is_listed(const char *name, const char *list)
{
    char item[64];
    char items[256];

    snprintf(item, sizeof item, ",%s,", name);
    snprintf(items, sizeof items, ",%s,", list);
    return strstr(items, item) != NULL;
}

static void assert_computed_as_listed(const char *name, void *opaque)
{
    OSSL_LIB_CTX *library = opaque;
    EVP_MD *md = EVP_MD_fetch(library, name, "provider=default");

    /* OpenSSL's older table adds names such as "RSA-SHA256", which no provider has. */
    for (enum operation operation = 0; operation < OPERATION_COUNT && !strstr(name, "RSA");
         operation++) {
        const char *list = provider_string(library, operation_reports[operation]);

        assert_int_equal(aeshash_computes(library, operation, name, NULL),
                         is_listed(EVP_MD_get0_name(md), list));
    }
    EVP_MD_free(md);
}

TEST(aeshash_computes_with_each_name_of_the_digests_that_it_lists)
{
    static const char *const digests[] = {"SHA224",     "SHA256",     "SHA384", "SHA512",
                                          "SHA512-224", "SHA512-256", "SHA1",   "SHA3-256"};
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    OSSL_LIB_CTX *stock = new_library();

    for (int i = 0; i < COUNT_OF(digests); i++) {
        EVP_MD *md = EVP_MD_fetch(stock, digests[i], NULL);

        assert_true(EVP_MD_names_do_all(md, assert_computed_as_listed, library));
        EVP_MD_free(md);
    }
    OSSL_LIB_CTX_free(stock);
    OSSL_LIB_CTX_free(library);
}

TEST(an_ordinary_call_takes_one_allocation_and_properties_pass_it_on)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    const char *digest = first_listed(library);

    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        assert_false(aeshash_computes(library, operation, digest, "provider=default"));

        const long before = live_allocations;
        const struct either context = new_either(library, operation, NULL);
        assert_true(set_inputs(context, operation, digest, NULL));
        assert_int_equal(live_allocations - before, 2); /* The other is EVP's own. */
        free_either(context);
    }
    assert_int_equal(ERR_peek_error(), 0);
    OSSL_LIB_CTX_free(library);
}

TEST(evp_pkeys_hkdf_stays_with_aeshash)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    EVP_MD *md = EVP_MD_fetch(library, first_listed(library), NULL);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, "HKDF", NULL);
    uint8_t key[RESULT_SIZE];

    assert_true(EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_CTX_set_hkdf_md(context, md) > 0 &&
                EVP_PKEY_CTX_set1_hkdf_key(context, pattern(), 32) > 0 &&
                EVP_PKEY_CTX_add1_hkdf_info(context, pattern(), 9) > 0);

    const long before = allocations;
    assert_int_equal(EVP_PKEY_derive(context, key, &(size_t){sizeof key}), 1);
    assert_int_equal(allocations, before);
    EVP_PKEY_CTX_free(context);
    EVP_MD_free(md);
    OSSL_LIB_CTX_free(library);
}

TEST(a_refusal_hands_a_kdf_to_the_host_until_it_is_reset)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    const struct either context = new_either(library, OF_PBKDF2, NULL);
    const char *digest = first_listed(library);
    uint8_t key[RESULT_SIZE];

    assert_true(aeshash_computes(library, OF_PBKDF2, digest, NULL));
    assert_false(set_inputs(context, OF_PBKDF2, "absent", NULL));
    ERR_clear_error();
    for (int is_reset = 0; is_reset < 2; is_reset++) {
        const long before = allocations;

        assert_true(set_inputs(context, OF_PBKDF2, digest, NULL) && compute(context, key));
        assert_int_equal(allocations == before, is_reset);
        EVP_KDF_CTX_reset(context.kdf);
    }
    free_either(context);
    OSSL_LIB_CTX_free(library);
}

/* `expected` has a letter for each operation: the first of its provider's name, or a space. */
static void assert_providers(OSSL_LIB_CTX *library, const char *expected)
{
    char found[OPERATION_COUNT + 1] = "";

    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        const char *name = provider_of(library, operation);

        found[operation] = (char)(*name ? *name : ' ');
        assert_int_equal(*provider_string(library, operation_reports[operation]) != '\0',
                         *name == 'a');
    }
    assert_string_equal(found, expected);
    ERR_clear_error();
    OSSL_LIB_CTX_free(library);
}

TEST(a_name_is_offered_only_where_it_is_asked_for_and_can_gain)
{
    assert_providers(configured_library(ACCELERATE), "aaaa");
    assert_providers(configured_library("accelerate = pbkdf2"), "addd");
    assert_providers(configured_library("accelerate = no\nsha2 = all"), "dddd");
    assert_providers(configured_library(ACCELERATE "\ncpu_disable = all"), "dddd");
    assert_providers(configured_library(ACCELERATE "\nsha2 = perhaps"), "dddd");
    assert_providers(configured_library(ACCELERATE "\n[openssl_init]\nproviders = alone\n"
                                                   "[alone]\naeshash = aeshash_sect"),
                     "    ");
}

/* ---- A stand-in for a hardware provider, which offers one name ---- */

static int offered_operation;
static OSSL_ALGORITHM offered[2];
static OSSL_LIB_CTX *fetches_from; /* for a set-up at its first query */
static int set_ups;

static const OSSL_ALGORITHM *query_stand_in(void *provider, int operation, int *no_store)
{
    (void)provider;
    if (fetches_from && operation == OSSL_OP_DIGEST) {
        assert_int_equal(set_ups++, 0);
        EVP_MAC_free(EVP_MAC_fetch(fetches_from, "HMAC", NULL));
        fetches_from = NULL;
    }
    *no_store = 0;
    return operation == offered_operation ? offered : NULL;
}

static int start_stand_in(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                          const OSSL_DISPATCH **out, void **context)
{
    static const OSSL_DISPATCH functions[] = {
        {OSSL_FUNC_PROVIDER_QUERY_OPERATION, (void (*)(void))query_stand_in}, {0, NULL}};

    (void)handle, (void)in;
    *out = functions;
    *context = offered;
    return 1;
}

/* It borrows the default provider's functions, which no test calls through it. */
static OSSL_PROVIDER *load_stand_in(OSSL_LIB_CTX *library, int operation, const char *names)
{
    OSSL_PROVIDER *host = OSSL_PROVIDER_load(library, "default");
    const OSSL_ALGORITHM *first = OSSL_PROVIDER_query_operation(host, operation, &(int){0});

    offered_operation = operation;
    offered[0] = (OSSL_ALGORITHM){names, "provider=hardware", first->implementation, NULL};
    OSSL_PROVIDER_unload(host);
    assert_true(OSSL_PROVIDER_add_builtin(library, "hardware", start_stand_in));
    return OSSL_PROVIDER_load(library, "hardware");
}

static bool aeshash_offers(OSSL_LIB_CTX *library, enum operation operation)
{
    const struct either context = new_either(library, operation, "provider=aeshash");

    free_either(context);
    ERR_clear_error();
    return exists(context);
}

TEST(a_name_that_another_provider_offers_is_withheld)
{
    static const char *const names[] = {"1.2.840.113549.1.5.12", "hmac", "HKDF", "TLS13-KDF"};

    for (enum operation taken = 0; taken < OPERATION_COUNT; taken++) {
        OSSL_LIB_CTX *library = configured_library(ACCELERATE);
        OSSL_PROVIDER *other =
            load_stand_in(library, taken == OF_HMAC ? OSSL_OP_MAC : OSSL_OP_KDF, names[taken]);

        for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
            assert_int_equal(aeshash_offers(library, operation), operation != taken);
        }
        assert_string_equal(provider_string(library, operation_reports[taken]), "");
        OSSL_PROVIDER_unload(other);
        OSSL_LIB_CTX_free(library);
    }
}

TEST(a_provider_that_is_no_longer_active_does_not_count)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    OSSL_PROVIDER *other = load_stand_in(library, OSSL_OP_MAC, "HMAC");

    assert_true(aeshash_offers(library, OF_HKDF));
    OSSL_PROVIDER_unload(other);
    assert_true(aeshash_offers(library, OF_HMAC));
    OSSL_LIB_CTX_free(library);
}

TEST(a_digest_that_another_provider_offers_is_passed_on_and_has_no_drop_in)
{
    for (int is_late = 0; is_late < 2; is_late++) {
        OSSL_LIB_CTX *library = configured_library(ACCELERATE "\nsha2 = all");
        OSSL_LIB_CTX *twin = configured_library(ACCELERATE);
        const char *digest = first_listed(twin);

        assert_true(!is_late || aeshash_computes(library, OF_HMAC, digest, NULL));
        OSSL_PROVIDER *other = load_stand_in(library, OSSL_OP_DIGEST, digest);
        assert_true(EVP_set_default_properties(library, "provider!=hardware"));
        for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
            assert_false(aeshash_computes(library, operation, digest, NULL));
            assert_false(is_listed(digest, provider_string(library, operation_reports[operation])));
        }
        assert_true(is_late || !EVP_MD_fetch(library, digest, "provider=aeshash"));
        EVP_MD_free(fetch_ours(library, "SHA2-512/224"));
        ERR_clear_error();
        OSSL_PROVIDER_unload(other);
        OSSL_LIB_CTX_free(twin);
        OSSL_LIB_CTX_free(library);
    }
}

TEST(another_provider_may_fetch_while_it_answers)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    OSSL_PROVIDER *other = load_stand_in(library, OSSL_OP_KDF, "OTHER");

    fetches_from = library;
    assert_true(aeshash_offers(library, OF_HKDF) && !fetches_from);
    assert_true(aeshash_offers(library, OF_HMAC));
    OSSL_PROVIDER_unload(other);
    OSSL_LIB_CTX_free(library);
}

TEST(aeshash_may_be_loaded_twice_under_two_names)
{
    assert_providers(configured_library(ACCELERATE "\n[provider_sect]\nagain = aeshash_sect"),
                     "aaaa");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aeshash_computes_with_each_name_of_the_digests_that_it_lists),
        cmocka_unit_test(an_ordinary_call_takes_one_allocation_and_properties_pass_it_on),
        cmocka_unit_test(evp_pkeys_hkdf_stays_with_aeshash),
        cmocka_unit_test(a_refusal_hands_a_kdf_to_the_host_until_it_is_reset),
        cmocka_unit_test(a_name_is_offered_only_where_it_is_asked_for_and_can_gain),
        cmocka_unit_test(a_name_that_another_provider_offers_is_withheld),
        cmocka_unit_test(a_provider_that_is_no_longer_active_does_not_count),
        cmocka_unit_test(a_digest_that_another_provider_offers_is_passed_on_and_has_no_drop_in),
        cmocka_unit_test(another_provider_may_fetch_while_it_answers),
        cmocka_unit_test(aeshash_may_be_loaded_twice_under_two_names),
    };

    if (!use_test_allocator()) {
        return EXIT_FAILURE;
    }
    return gains_here() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
