/* Threads that load legacy_names at once. It needs a process in which no name is registered yet. */
#include <openssl/crypto.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "support/openssl.h"

enum { THREADS = 8 };

static pthread_barrier_t registration_has_begun;
static _Thread_local bool is_to_be_held_up;

/* Stops one thread as it adds its first object, and lets the others load meanwhile. */
static void *slow_malloc(size_t size, const char *file, int line)
{
    (void)line;
    if (is_to_be_held_up && file && strstr(file, "obj_dat.c")) {
        is_to_be_held_up = false;
        pthread_barrier_wait(&registration_has_begun);
        usleep(500000);
    }
    return malloc(size);
}

static atomic_int threads_with_names;

static void load_and_look_up(void)
{
    OSSL_LIB_CTX *library = configured_library("legacy_names = yes");

    threads_with_names += EVP_get_digestbyname("FSVERITY-SHA512") &&
                          strstr(provider_string(library, "buildinfo"), "names: registered");
    OSSL_LIB_CTX_free(library);
}

static void *come_later(void *unused)
{
    pthread_barrier_wait(&registration_has_begun);
    load_and_look_up();
    return unused;
}

TEST(no_load_returns_before_the_names_are_there)
{
    pthread_t others[THREADS - 1];

    assert_null(EVP_get_digestbyname("FSVERITY-SHA512"));
    assert_int_equal(pthread_barrier_init(&registration_has_begun, NULL, THREADS), 0);
    for (int i = 0; i < COUNT_OF(others); i++) {
        assert_int_equal(pthread_create(&others[i], NULL, come_later, NULL), 0);
    }
    is_to_be_held_up = true;
    load_and_look_up();
    assert_false(is_to_be_held_up);
    for (int i = 0; i < COUNT_OF(others); i++) {
        assert_int_equal(pthread_join(others[i], NULL), 0);
    }
    assert_int_equal(threads_with_names, THREADS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_load_returns_before_the_names_are_there),
    };

    if (OPENSSL_version_major() >= 4) {
        puts("Skipped: OpenSSL 4 has no calls to register a digest with.");
        return EXIT_SKIPPED;
    }
    return CRYPTO_set_mem_functions(slow_malloc, NULL, NULL)
               ? cmocka_run_group_tests(tests, NULL, NULL)
               : EXIT_FAILURE;
}
