/* Errors, as a program reads them from OpenSSL's queue. */
#include "support/openssl.h"

TEST(an_error_has_its_number_and_text_even_after_the_provider_is_gone)
{
    OSSL_LIB_CTX *library = configured_library("cpu_disable = avx3");
    EVP_MD *md = fetch_ours(library, "AVON");
    uint8_t out[EVP_MAX_MD_SIZE];

    ERR_clear_error();
    assert_false(EVP_Digest("", 0, out, NULL, md, NULL));
    EVP_MD_free(md);
    OSSL_LIB_CTX_free(library);

    const unsigned long error = ERR_peek_last_error();
    assert_int_equal(ERR_peek_error(), error);
    assert_int_equal(ERR_GET_REASON(error), 9);
    assert_string_equal(ERR_lib_error_string(error), "aeshash");
    assert_string_equal(ERR_reason_error_string(error), "bad aeshash setting");
    assert_openssl_error("avx3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_has_its_number_and_text_even_after_the_provider_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
