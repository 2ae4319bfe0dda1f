/* The life of HMAC and the KDFs in a host: memory, threads, library contexts and unloading. */
#include <openssl/conf.h>
#include <pthread.h>

#include "clients/allocator.h"

/* aeshash computes with the first on most CPUs, and passes the second on. */
static const char *const digests[] = {"SHA256", "SHA1"};
static uint8_t expected[OPERATION_COUNT][COUNT_OF(digests)][RESULT_SIZE];

static int ask_openssl(void **state)
{
    OSSL_LIB_CTX *stock = new_library();
    bool works = true;

    (void)state;
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        for (int i = 0; i < COUNT_OF(digests); i++) {
            works &= whole_call(stock, operation, digests[i], expected[operation][i]);
        }
    }
    OSSL_LIB_CTX_free(stock);
    return !works;
}

/* Returns false if the call fails. A wrong result ends the program, so any thread may call this. */
static bool computes_rightly(struct either context, enum operation operation, int digest)
{
    uint8_t result[RESULT_SIZE];

    if (!compute(context, result)) {
        return false;
    }
    if (memcmp(result, expected[operation][digest], sizeof result) != 0) {
        abort();
    }
    return true;
}

/* Reaches a copy, and a handing over of values that aeshash has taken. */
static bool long_life_works(OSSL_LIB_CTX *library, enum operation operation, int digest)
{
    const OSSL_PARAM unknown[] = {OSSL_PARAM_int("unknown", &(int){0}), OSSL_PARAM_END};
    const struct either context = new_either(library, operation, "provider=aeshash");
    bool works = set_inputs(context, operation, digests[digest], NULL);

    for (int is_passed_on = 0; works && is_passed_on < 2; is_passed_on++) {
        const struct either copy = copy_either(context);

        works = computes_rightly(context, operation, digest) &&
                (!exists(copy) || computes_rightly(copy, operation, digest)) &&
                set_either(context, unknown) > 0;
        free_either(copy);
    }
    free_either(context);
    return works;
}

static bool all_work(OSSL_LIB_CTX *library)
{
    bool works = true;

    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        works = works && long_life_works(library, operation, 0) &&
                long_life_works(library, operation, 1);
    }
    return works;
}

TEST(a_failed_allocation_gives_no_wrong_result_and_leaves_nothing_behind)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);

    assert_true(all_work(library));
    secrets_freed = 0;
    for (int i = 0; i < OPERATION_COUNT * COUNT_OF(digests); i++) {
        int failures = 0;

        for (long point = 0, reached = 1; point < reached; point++) {
            const long first = allocations;

            failing_allocation = first + point;
            failures += !long_life_works(library, (enum operation)(i / 2), i % 2);
            reached = allocations - first;
            failing_allocation = -1;
            ERR_clear_error();
        }
        assert_true(failures > 0);
    }
    assert_int_equal(secrets_freed, 0);
    assert_true(all_work(library));
    OSSL_LIB_CTX_free(library);
}

/* The first calls ask for the other providers, make lists and check algorithms. */
TEST(nor_does_one_of_aeshashs_in_a_first_call)
{
    long point = 0;

    for (bool is_reached = true; is_reached; point++) {
        OSSL_LIB_CTX *library = configured_library(ACCELERATE);

        failing_own_allocation = own_allocations + point;
        all_work(library);
        is_reached = own_allocations > failing_own_allocation;
        failing_own_allocation = -1;
        ERR_clear_error();
        assert_true(all_work(library));
        OSSL_LIB_CTX_free(library);
    }
    assert_true(point > 10);
}

static void load_compute_and_unload(void)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);

    assert_true(all_work(library));
    OSSL_LIB_CTX_free(library);
    CONF_modules_finish(); /* frees OpenSSL's record of each configuration that it has loaded */
}

TEST(each_library_context_stands_alone_and_nothing_leaks)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    const struct either context = new_either(library, OF_HMAC, "provider=aeshash");

    assert_true(set_inputs(context, OF_HMAC, digests[0], NULL));
    load_compute_and_unload(); /* OpenSSL keeps some tables from their first use until exit */
    const long before = live_allocations;
    load_compute_and_unload();
    assert_int_equal(live_allocations, before);
    assert_true(computes_rightly(context, OF_HMAC, 0));
    free_either(context);
    OSSL_LIB_CTX_free(library);
}

static void check_unloading(const char *first, const char *second, enum operation operation,
                            int digest)
{
    OSSL_LIB_CTX *library =
        configured_library(ACCELERATE "\n[provider_sect]\naeshash = idle\ndefault = empty\n"
                                      "[empty]\n[idle]\n" ACCELERATE);
    OSSL_PROVIDER *providers[] = {OSSL_PROVIDER_load(library, first),
                                  OSSL_PROVIDER_load(library, second)};
    const struct either context = new_either(library, operation, "provider=aeshash");

    assert_true(set_inputs(context, operation, digests[digest], NULL));
    for (int i = 0; i < COUNT_OF(providers); i++) {
        assert_true(OSSL_PROVIDER_unload(providers[i]));

        /* OpenSSL's own HKDF fetches HMAC as it derives, and so needs its provider. */
        assert_true(computes_rightly(context, operation, digest) || operation == OF_HKDF);
    }
    ERR_clear_error();
    OSSL_LIB_CTX_free(library);
    free_either(context);
}

TEST(a_context_outlives_either_provider_and_then_its_library)
{
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        for (int digest = 0; digest < COUNT_OF(digests); digest++) {
            check_unloading("aeshash", "default", operation, digest);
            check_unloading("default", "aeshash", operation, digest);
        }
    }
}

static pthread_barrier_t start;

static void *work_often(void *library)
{
    bool works = true;

    pthread_barrier_wait(&start);
    for (int i = 0; works && i < 5; i++) {
        works = all_work(library);
    }
    return works ? library : NULL;
}

TEST(threads_make_the_first_query_and_the_first_call_together)
{
    pthread_t threads[8];

    assert_int_equal(pthread_barrier_init(&start, NULL, COUNT_OF(threads)), 0);
    for (int round = 0; round < 10; round++) {
        OSSL_LIB_CTX *libraries[] = {configured_library(ACCELERATE),
                                     configured_library(ACCELERATE)};

        for (int i = 0; i < COUNT_OF(threads); i++) {
            assert_int_equal(pthread_create(&threads[i], NULL, work_often, libraries[i % 2]), 0);
        }
        for (int i = 0; i < COUNT_OF(threads); i++) {
            void *result = NULL;

            assert_int_equal(pthread_join(threads[i], &result), 0);
            assert_non_null(result);
        }
        OSSL_LIB_CTX_free(libraries[0]);
        OSSL_LIB_CTX_free(libraries[1]);
    }
    pthread_barrier_destroy(&start);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_gives_no_wrong_result_and_leaves_nothing_behind),
        cmocka_unit_test(nor_does_one_of_aeshashs_in_a_first_call),
        cmocka_unit_test(each_library_context_stands_alone_and_nothing_leaks),
        cmocka_unit_test(a_context_outlives_either_provider_and_then_its_library),
        cmocka_unit_test(threads_make_the_first_query_and_the_first_call_together),
    };

    if (!use_test_allocator()) {
        return EXIT_FAILURE;
    }
    return gains_here() ? cmocka_run_group_tests(tests, ask_openssl, NULL) : EXIT_SKIPPED;
}
