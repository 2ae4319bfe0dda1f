/* fs-verity's two context parameters, through EVP and the real module. */
#include <openssl/params.h>

#include "reference/reference.h"
#include "support/openssl.h"

#define BLOCK "tree-block-size"
#define SALT "salt"
#define BLOCK_OF(type, value) OSSL_PARAM_construct_##type(BLOCK, &(type){value})
#define LIST(...) ((OSSL_PARAM[]){__VA_ARGS__, OSSL_PARAM_END})

enum { LENGTH = 9000, WHOLE_PERIODS = PATTERN_SIZE / 251 * 251 };

static OSSL_LIB_CTX *library;
static EVP_MD *md;
static EVP_MD_CTX *context;

static OSSL_PARAM salt_of(size_t size)
{
    return OSSL_PARAM_construct_octet_string(SALT, (void *)pattern(), size);
}

static void assert_parameters(EVP_MD_CTX *of, size_t block_size, size_t salt_size)
{
    uint8_t salt[32];
    size_t block = 0;
    OSSL_PARAM requests[] = {OSSL_PARAM_octet_string(SALT, salt, sizeof salt),
                             OSSL_PARAM_size_t(BLOCK, &block), OSSL_PARAM_END};

    assert_true(EVP_MD_CTX_get_params(of, requests));
    assert_int_equal(block, block_size);
    assert_int_equal(requests[0].return_size, salt_size);
    assert_true(memcmp(salt, pattern(), salt_size) == 0);
}

/* Hashes the rest of the message, of which the context has had `done` bytes. */
static void assert_goes_on(EVP_MD_CTX *of, size_t done, size_t block_size, size_t salt_size)
{
    uint8_t expected[EVP_MAX_MD_SIZE];
    uint8_t out[EVP_MAX_MD_SIZE];
    const size_t size = reference_fsverity(EVP_MD_get0_name(md), block_size, pattern(), salt_size,
                                           pattern(), LENGTH, expected);

    assert_parameters(of, block_size, salt_size);
    assert_true(EVP_DigestUpdate(of, pattern() + done, LENGTH - done));
    assert_true(EVP_DigestFinal_ex(of, out, NULL));
    assert_memory_equal(out, expected, size);
}

static void init_with(size_t block_size, size_t salt_size)
{
    assert_true(
        EVP_DigestInit_ex2(context, md, LIST(BLOCK_OF(size_t, block_size), salt_of(salt_size))));
}

TEST(the_tools_vectors_match)
{
    struct vectors line;
    uint8_t out[EVP_MAX_MD_SIZE];
    int count = 0;

    for (vectors_open(&line, "fsverity.txt"); vectors_next(&line);) {
        if (EVP_MD_is_a(md, line.field[0])) {
            unsigned size = 0;
            init_with(decimal(line.field[1]), decimal(line.field[2]));
            for (size_t left = decimal(line.field[3]), piece; left > 0; left -= piece) {
                piece = left < WHOLE_PERIODS ? left : WHOLE_PERIODS;
                assert_true(EVP_DigestUpdate(context, pattern(), piece));
            }
            assert_true(EVP_DigestFinal_ex(context, out, &size));
            assert_hex_equal(out, size, line.field[4]);
            count++;
        }
    }
    assert_true(count > 30);
}

TEST(both_are_listed_and_no_other_digest_has_them)
{
    const OSSL_PARAM *lists[] = {EVP_MD_settable_ctx_params(md), EVP_MD_gettable_ctx_params(md)};
    EVP_MD *other = fetch_ours(library, "SHA256-16LANES");

    for (int i = 0; i < COUNT_OF(lists); i++) {
        assert_int_equal(OSSL_PARAM_locate_const(lists[i], SALT)->data_type,
                         OSSL_PARAM_OCTET_STRING);
        assert_int_equal(OSSL_PARAM_locate_const(lists[i], BLOCK)->data_type,
                         OSSL_PARAM_UNSIGNED_INTEGER);
        assert_null(lists[i][2].key);
    }
    assert_null(EVP_MD_settable_ctx_params(other));
    EVP_MD_free(other);
}

TEST(each_is_set_alone_before_the_first_byte)
{
    init_with(2048, 32);
    assert_true(EVP_DigestUpdate(context, "", 0));
    assert_true(EVP_MD_CTX_set_params(context, LIST(salt_of(5))));
    assert_parameters(context, 2048, 5);
    assert_true(EVP_MD_CTX_set_params(context, LIST(BLOCK_OF(int, 1024))));
    assert_goes_on(context, 0, 1024, 5);

    init_with(2048, 32);
    assert_true(EVP_MD_CTX_set_params(context, LIST(OSSL_PARAM_octet_string(SALT, NULL, 0))));
    assert_goes_on(context, 0, 2048, 0);
}

TEST(each_init_starts_from_the_defaults)
{
    init_with(1024, 9);
    assert_true(EVP_DigestInit_ex2(context, NULL, NULL));
    assert_goes_on(context, 0, 4096, 0);

    init_with(1024, 9);
    assert_true(EVP_DigestUpdate(context, pattern(), 3000));
    assert_true(EVP_DigestInit_ex2(context, md, LIST(salt_of(2))));
    assert_goes_on(context, 0, 4096, 2);
    assert_true(EVP_DigestInit_ex2(context, md, LIST(BLOCK_OF(size_t, 8192))));
    assert_goes_on(context, 0, 8192, 0);
}

TEST(a_copy_has_them_and_the_callers_salt_is_not_kept)
{
    EVP_MD_CTX *copy = EVP_MD_CTX_new();
    uint8_t salt[20];

    pattern_fill(salt, sizeof salt);
    assert_true(EVP_DigestInit_ex2(
        context, md, LIST(OSSL_PARAM_octet_string(SALT, salt, 20), BLOCK_OF(size_t, 1024))));
    memset(salt, 0, sizeof salt);
    assert_true(EVP_DigestUpdate(context, pattern(), 1500));
    assert_true(EVP_MD_CTX_copy_ex(copy, context));
    assert_goes_on(context, 1500, 1024, 20);
    assert_goes_on(copy, 1500, 1024, 20);
    EVP_MD_CTX_free(copy);
}

/* The error gives the reason, the digest and the parameter. */
static void assert_refused(int result, const char *reason, const char *key)
{
    const char *data = "";
    char expected[64];

    assert_int_equal(result, 0);
    const unsigned long error = ERR_peek_error_data(&data, NULL);
    snprintf(expected, sizeof expected, "%s: %s", EVP_MD_get0_name(md), key);
    assert_string_equal(data, expected);
    assert_non_null(strstr(ERR_reason_error_string(error), reason));
    ERR_clear_error();
}

/* Good values before it in the list must not be taken either. */
static void check_bad(OSSL_PARAM bad, const char *reason)
{
    const OSSL_PARAM *list = LIST(salt_of(1), BLOCK_OF(size_t, 8192), bad);

    assert_refused(EVP_DigestInit_ex2(context, md, list), reason, bad.key);
    init_with(2048, 7);
    assert_refused(EVP_MD_CTX_set_params(context, list), reason, bad.key);
    assert_goes_on(context, 0, 2048, 7);
}

TEST(a_bad_value_is_named_and_changes_nothing)
{
    static const uint64_t sizes[] = {
        0, 1, 512, 1023, 1025, 3072, 65535, 131072, (UINT64_C(1) << 32) + 4096, UINT64_C(1) << 63,
    };

    for (int i = 0; i < COUNT_OF(sizes); i++) {
        check_bad(OSSL_PARAM_construct_uint64(BLOCK, &(uint64_t){sizes[i]}), "a power of two");
    }
    check_bad(BLOCK_OF(int, -4096), "a power of two");
    check_bad(salt_of(33), "0 to 32 bytes");
    check_bad(salt_of(256), "0 to 32 bytes");
    check_bad(OSSL_PARAM_construct_octet_string(SALT, NULL, 4), "0 to 32 bytes");
}

TEST(a_bad_type_is_named_and_changes_nothing)
{
    check_bad(OSSL_PARAM_construct_utf8_string(BLOCK, (char[]){"4096"}, 0), "wrong type");
    check_bad(BLOCK_OF(double, 4096), "wrong type");
    check_bad(OSSL_PARAM_construct_size_t(BLOCK, NULL), "wrong type");
    check_bad(OSSL_PARAM_construct_utf8_string(SALT, (char[]){"00ff"}, 0), "wrong type");
    check_bad(OSSL_PARAM_construct_int(SALT, &(int){1}), "wrong type");
}

TEST(after_the_first_byte_it_is_too_late)
{
    const OSSL_PARAM unknown = OSSL_PARAM_construct_int("unknown", &(int){1});

    init_with(2048, 7);
    assert_true(EVP_DigestUpdate(context, pattern(), 1));
    assert_refused(EVP_MD_CTX_set_params(context, LIST(unknown, salt_of(3))), "first byte", SALT);
    assert_refused(EVP_MD_CTX_set_params(context, LIST(BLOCK_OF(int, 1024))), "first byte", BLOCK);
    assert_true(EVP_MD_CTX_set_params(context, LIST(unknown)));
    assert_goes_on(context, 1, 2048, 7);
    assert_refused(EVP_MD_CTX_set_params(context, LIST(salt_of(3))), "finalised", SALT);
}

TEST(a_request_may_ask_for_the_size_and_must_have_room)
{
    OSSL_PARAM size_only[] = {OSSL_PARAM_octet_string(SALT, NULL, 0), OSSL_PARAM_END};
    uint8_t small[2];

    init_with(65536, 3);
    assert_true(EVP_MD_CTX_get_params(context, size_only));
    assert_int_equal(size_only[0].return_size, 3);
    assert_refused(EVP_MD_CTX_get_params(context, LIST(OSSL_PARAM_octet_string(SALT, small, 2))),
                   "or size", SALT);
    assert_refused(EVP_MD_CTX_get_params(context, LIST(OSSL_PARAM_BN(BLOCK, small, 2))), "or size",
                   BLOCK);
}

int main(void)
{
    static const char *const names[] = {"FSVERITY-SHA256", "FSVERITY-SHA512"};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tools_vectors_match),
        cmocka_unit_test(both_are_listed_and_no_other_digest_has_them),
        cmocka_unit_test(each_is_set_alone_before_the_first_byte),
        cmocka_unit_test(each_init_starts_from_the_defaults),
        cmocka_unit_test(a_copy_has_them_and_the_callers_salt_is_not_kept),
        cmocka_unit_test(a_bad_value_is_named_and_changes_nothing),
        cmocka_unit_test(a_bad_type_is_named_and_changes_nothing),
        cmocka_unit_test(after_the_first_byte_it_is_too_late),
        cmocka_unit_test(a_request_may_ask_for_the_size_and_must_have_room),
    };
    int failed = 0;

    library = configured_library("");
    for (int i = 0; i < COUNT_OF(names); i++) {
        md = fetch_ours(library, names[i]);
        context = EVP_MD_CTX_new();
        failed += cmocka_run_group_tests_name(names[i], tests, NULL, NULL);
        EVP_MD_CTX_free(context);
        EVP_MD_free(md);
    }
    OSSL_LIB_CTX_free(library);
    return failed;
}
