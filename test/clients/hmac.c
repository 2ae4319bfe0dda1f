/* What differs when a call on HMAC is passed on in the middle of a message. */
#include "clients/taking_over.h"

enum { HEADER = 13, RECORD = 100, PADDED = 160 };

static OSSL_LIB_CTX *libraries[2]; /* with the switch, and without */
static char digest[32];

static EVP_MAC_CTX *keyed(int side)
{
    const struct either context = new_either(libraries[side], OF_HMAC, NULL);

    assert_true(set_inputs(context, OF_HMAC, digest, NULL));
    return context.mac;
}

static int set_record_size(EVP_MAC_CTX *context)
{
    const OSSL_PARAM params[] = {OSSL_PARAM_size_t("tls-data-size", &(size_t){PADDED}),
                                 OSSL_PARAM_END};

    return EVP_MAC_CTX_set_params(context, params);
}

/* Compares the tag with OpenSSL's own, for this much of the pattern. */
static void assert_ends_at(EVP_MAC_CTX *context, size_t length)
{
    EVP_MAC_CTX *hosts = keyed(1);
    uint8_t tags[2][EVP_MAX_MD_SIZE] = {{0}};

    assert_true(EVP_MAC_update(hosts, pattern(), length));
    assert_true(EVP_MAC_final(hosts, tags[0], NULL, sizeof tags[0]));
    assert_true(EVP_MAC_final(context, tags[1], NULL, sizeof tags[1]));
    assert_memory_equal(tags[0], tags[1], sizeof tags[0]);
    EVP_MAC_CTX_free(hosts);
}

/* Only OpenSSL's defence against Lucky 13 insists on a record's header first. */
TEST(tls_data_size_before_the_first_byte_selects_openssls_defence)
{
    EVP_MAC_CTX *original = keyed(0);
    EVP_MAC_CTX *context = EVP_MAC_CTX_dup(original);

    assert_true(set_record_size(context));
    assert_false(EVP_MAC_update(context, pattern(), HEADER + 1));
    assert_true(EVP_MAC_update(context, pattern(), HEADER));
    assert_true(EVP_MAC_update(context, pattern() + HEADER, RECORD));
    assert_ends_at(context, HEADER + RECORD);
    EVP_MAC_CTX_free(context);
    EVP_MAC_CTX_free(original);
}

TEST(after_the_first_byte_it_fails_and_changes_nothing)
{
    EVP_MAC_CTX *context = keyed(0);

    assert_true(EVP_MAC_update(context, pattern(), 1));
    assert_false(set_record_size(context));
    assert_openssl_error("tls-data-size");
    assert_true(EVP_MAC_update(context, pattern() + 1, 9));
    assert_ends_at(context, 10);
    EVP_MAC_CTX_free(context);
}

TEST(another_digest_in_mid_message_waits_for_the_next_key)
{
    const OSSL_PARAM sha1[] = {OSSL_PARAM_utf8_string("digest", "SHA1", 4), OSSL_PARAM_END};
    EVP_MAC_CTX *context = keyed(0);

    assert_true(EVP_MAC_update(context, pattern(), 70) && EVP_MAC_CTX_set_params(context, sha1));
    EVP_MAC_CTX *copy = EVP_MAC_CTX_dup(context);
    assert_true(EVP_MAC_update(copy, pattern() + 70, 70));
    assert_ends_at(copy, 140);
    assert_true(EVP_MAC_init(context, pattern(), 9, NULL));
    assert_int_equal(EVP_MAC_CTX_get_mac_size(context), 20);
    EVP_MAC_CTX_free(copy);
    EVP_MAC_CTX_free(context);
}

TEST(only_an_init_follows_a_final)
{
    EVP_MAC_CTX *context = keyed(0);
    uint8_t tag[EVP_MAX_MD_SIZE];

    assert_ends_at(context, 0);
    for (int is_passed_on = 0; is_passed_on < 2; is_passed_on++) {
        assert_false(EVP_MAC_update(context, pattern(), 1));
        assert_false(EVP_MAC_final(context, tag, NULL, sizeof tag));
        assert_openssl_error("already finalised");
        assert_true(set_record_size(context));
    }
    assert_true(EVP_MAC_init(context, NULL, 0, NULL));
    assert_false(EVP_MAC_update(context, pattern(), HEADER + 1));
    EVP_MAC_CTX_free(context);
}

/* Without AVX-512, SHA-512's long messages go to OpenSSL. */
TEST(a_long_message_is_right_whoever_hashes_it)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE "\ncpu_disable = avx512");
    uint8_t tags[2][EVP_MAX_MD_SIZE];

    for (int side = 0; side < 2; side++) {
        assert_non_null(EVP_Q_mac(side ? libraries[1] : library, "HMAC", NULL, "SHA512", NULL,
                                  "key", 3, pattern(), PATTERN_SIZE, tags[side], sizeof tags[side],
                                  NULL));
    }
    assert_memory_equal(tags[0], tags[1], sizeof tags[0]);

    /* aeshash keeps it after all if OpenSSL's digest is gone. */
    const struct either context = new_either(library, OF_HMAC, NULL);
    assert_true(set_inputs(context, OF_HMAC, "SHA512", NULL) &&
                EVP_MAC_init(context.mac, (const uint8_t *)"key", 3, NULL));
    assert_true(EVP_default_properties_enable_fips(library, 1));
    assert_true(EVP_MAC_update(context.mac, pattern(), PATTERN_SIZE) &&
                EVP_MAC_final(context.mac, tags[0], NULL, sizeof tags[0]));
    assert_memory_equal(tags[0], tags[1], sizeof tags[0]);
    assert_int_equal(ERR_peek_error(), 0);
    free_either(context);
    OSSL_LIB_CTX_free(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tls_data_size_before_the_first_byte_selects_openssls_defence),
        cmocka_unit_test(after_the_first_byte_it_fails_and_changes_nothing),
        cmocka_unit_test(another_digest_in_mid_message_waits_for_the_next_key),
        cmocka_unit_test(only_an_init_follows_a_final),
        cmocka_unit_test(a_long_message_is_right_whoever_hashes_it),
    };

    if (!gains_here()) {
        return EXIT_SKIPPED;
    }
    libraries[0] = configured_library(ACCELERATE);
    libraries[1] = new_library();
    sscanf(provider_string(libraries[0], "hmac-digests"), "%31[^,]", digest);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    OSSL_LIB_CTX_free(libraries[0]);
    OSSL_LIB_CTX_free(libraries[1]);
    return failures;
}
