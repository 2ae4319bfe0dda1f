/* If all of SHA-256's kernels are wrong, what aeshash has taken over goes back to OpenSSL. */
#include "clients/taking_over.h"
#include "support/core.h"

static void wrong_stream(uint8_t *state, const uint8_t *blocks, size_t count)
{
    state[0] ^= blocks[count];
}

static void wrong_pbkdf2(uint8_t *sums, const struct pbkdf2_key *key, size_t digest_size,
                         uint64_t count)
{
    sums[digest_size] ^= key->mask[count];
}

/* These replace the build's lists. The policy expects a gain from this name on any CPU. */
static const struct kernel wrong[] = {
    {"shani", 0, PRIMITIVE_SHA256, SHAPE_STREAM, 1, .stream = wrong_stream},
    {"shani", 0, PRIMITIVE_SHA256, SHAPE_PBKDF2, 1, .pbkdf2 = wrong_pbkdf2},
    {0},
};
const struct kernel *const built_kernels[] = {wrong, NULL};

TEST(the_keyed_operations_are_passed_on)
{
    OSSL_LIB_CTX *libraries[] = {library_with_built_in(OSSL_provider_init, ACCELERATE),
                                 new_library()};

    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        uint8_t results[2][RESULT_SIZE];

        assert_string_equal(provider_of(libraries[0], operation), "aeshash");
        assert_true(whole_call(libraries[0], operation, "SHA256", results[0]));
        assert_true(whole_call(libraries[1], operation, "SHA256", results[1]));
        assert_memory_equal(results[0], results[1], RESULT_SIZE);
        assert_string_equal(provider_string(libraries[0], operation_reports[operation]), "");
    }
    assert_int_equal(ERR_peek_error(), 0);
    OSSL_LIB_CTX_free(libraries[0]);
    OSSL_LIB_CTX_free(libraries[1]);
}

TEST(so_is_a_drop_in)
{
    OSSL_LIB_CTX *library = library_with_built_in(OSSL_provider_init, "sha2 = yes");
    EVP_MD *md = fetch_ours(library, "SHA256");
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_MD_CTX *copy = EVP_MD_CTX_new();
    uint8_t out[32];

    assert_true(EVP_DigestInit_ex2(context, md, NULL) && EVP_DigestUpdate(context, "a", 1));
    assert_true(EVP_MD_CTX_copy_ex(copy, context) && EVP_MD_CTX_copy_ex(copy, context));
    EVP_MD_CTX_free(context);
    assert_true(EVP_DigestUpdate(copy, "bc", 2) && EVP_DigestFinal_ex(copy, out, NULL));
    assert_hex_equal(out, sizeof out,
                     "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_non_null(strstr(provider_string(library, "fallbacks"), "SHA2-256=shani"));
    EVP_MD_CTX_free(copy);
    EVP_MD_free(md);
    OSSL_LIB_CTX_free(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_keyed_operations_are_passed_on),
        cmocka_unit_test(so_is_a_drop_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
