/* A host that knows copyctx copies a hash into another without allocating. */
#include "clients/hashing.h"
#include "support/core.h"

static unsigned allocations;

static void *counting_malloc(size_t size, const char *file, int line)
{
    (void)file;
    (void)line;
    allocations++;
    return malloc(size);
}

TEST(a_copy_reuses_the_context)
{
    OSSL_LIB_CTX *library = configured_library("sha2 = all");

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        const char *name = algorithms[id].name;
        EVP_MD_CTX *from = start_hash(library, "aeshash", name, 1234);
        EVP_MD_CTX *to = start_hash(library, "aeshash", name, 5);

        assert_int_not_equal(allocations, 0);
        allocations = 0;
        assert_true(EVP_MD_CTX_copy_ex(to, from));
        assert_int_equal(allocations, 0);
        finish_hash(from, name, 1234);
        finish_hash(to, name, 1234);
    }
    OSSL_LIB_CTX_free(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_copy_reuses_the_context)};

    if (OPENSSL_version_major() == 3 && OPENSSL_version_minor() < 5) {
        puts("Skipped: copyctx needs OpenSSL 3.5. `scripts/test hosts` runs this.");
        return EXIT_SKIPPED;
    }
    CRYPTO_set_mem_functions(counting_malloc, NULL, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
