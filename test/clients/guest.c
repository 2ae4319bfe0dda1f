/*
 * A program's first calls, where they are the hardest on a guest: on a small stack, in one of
 * OpenSSL's ASYNC jobs, and with an allocation that fails. Each case runs in a child, and this
 * process never starts OpenSSL.
 */
#include <openssl/async.h>
#include <openssl/pem.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/allocator.h"

enum { NOT_REACHED = 2, PAINT = 0xa5 };

/* Returns the child's exit status. A crash fails the test. */
static int in_child(int job(long), long argument)
{
    char path[4096];
    int status = -1;

    snprintf(path, sizeof path, "%s/aeshash-accelerate.cnf", getenv("AESHASH_TEST_BUILD"));
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); /* cmocka would catch it, and run the other tests here */
        setenv("OPENSSL_CONF", path, 1);
        _exit(job(argument));
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void *use_everything(void *unused)
{
    uint8_t out[EVP_MAX_MD_SIZE];
    bool works = EVP_Q_digest(NULL, "SHA256", NULL, "", 0, out, NULL);

    (void)unused;
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        works &= whole_call(NULL, operation, "SHA256", out);
        works &= whole_call(NULL, operation, "SHA512", out);
    }
    return works && OSSL_PROVIDER_available(NULL, "aeshash") ? (void *)pattern() : NULL;
}

static void *load_module(void *path)
{
    return OSSL_PROVIDER_load(OSSL_LIB_CTX_new(), path);
}

/* Some systems refuse a small stack, so this uses a large one, and sees how much was written. */
static int kib_of_stack(void *job(void *), void *argument)
{
    enum { SIZE = 1 << 20 };
    uint8_t *stack = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    size_t untouched = 0;

    memset(stack, PAINT, SIZE);
    if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, SIZE) ||
        pthread_create(&thread, &attributes, job, argument) || pthread_join(thread, &result) ||
        !result) {
        return 0;
    }
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    return (int)((SIZE - untouched + 1023) / 1024);
}

static int measure_first_calls(long unused)
{
    (void)unused;
    return kib_of_stack(use_everything, NULL);
}

static int measure_load(long is_legacy)
{
    char path[4096];

    /* Some builds have legacy built in, so the path of its module is given. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    snprintf(path, sizeof path, is_legacy ? "%s/legacy.so" : "%s/aeshash.so",
             is_legacy ? OPENSSL_info(OPENSSL_INFO_MODULES_DIR) : getenv("AESHASH_TEST_BUILD"));
    return kib_of_stack(load_module, path);
}

static void skip_if_instrumented(void)
{
    const char *instrumented = getenv("AESHASH_TEST_INSTRUMENTED");

    if (instrumented && *instrumented) {
        print_message("An instrumented build has other frames.\n");
        skip();
    }
}

TEST(a_thread_of_16_kib_can_load_the_configuration_and_make_every_first_call)
{
    skip_if_instrumented();
    assert_in_range(in_child(measure_first_calls, 0), 1, 16);
}

TEST(the_load_takes_no_more_stack_than_that_of_legacy)
{
    skip_if_instrumented();

    const int of_legacy = in_child(measure_load, true);
    if (of_legacy == 0) {
        print_message("This OpenSSL has no module for its legacy provider.\n");
        skip();
    }
    assert_in_range(in_child(measure_load, false), 1, of_legacy);
}

static int read_encrypted_key(void *opaque)
{
    volatile uint8_t buffer[8 << 10] = {1};
    BIO *file = *(BIO **)opaque;

    return PEM_read_bio_PrivateKey(file, NULL, NULL, "password") && use_everything(NULL) &&
           buffer[0];
}

/* A job's stack comes from the heap, so an overflow would spoil the blocks around it. */
static int run_async_job(long unused)
{
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256");
    BIO *file = BIO_new(BIO_s_mem());
    ASYNC_JOB *job = NULL;
    int result = 0;

    (void)unused;
    if (!ASYNC_is_capable()) {
        return NOT_REACHED;
    }
    if (!PEM_write_bio_PKCS8PrivateKey(file, key, EVP_aes_256_cbc(), NULL, 0, NULL, "password") ||
        ASYNC_start_job(&job, ASYNC_WAIT_CTX_new(), &result, read_encrypted_key, (void *)&file,
                        sizeof(BIO *)) != ASYNC_FINISH) {
        return EXIT_FAILURE;
    }
    OPENSSL_cleanup();
    return !result;
}

TEST(an_async_job_can_read_an_encrypted_key_beside_a_buffer)
{
    skip_if_instrumented();

    const int status = in_child(run_async_job, 0);
    if (status == NOT_REACHED) {
        print_message("This OpenSSL has no ASYNC jobs.\n");
        skip();
    }
    assert_int_equal(status, EXIT_SUCCESS);
}

static int fail_in_first_calls(long point)
{
    failing_own_allocation = point;
    use_everything(NULL);
    return own_allocations > point ? EXIT_SUCCESS : NOT_REACHED;
}

TEST(any_allocation_of_the_load_and_the_first_calls_may_fail)
{
    long point = 0;

    while (in_child(fail_in_first_calls, point) != NOT_REACHED) {
        point++;
    }
    assert_true(point > 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_of_16_kib_can_load_the_configuration_and_make_every_first_call),
        cmocka_unit_test(the_load_takes_no_more_stack_than_that_of_legacy),
        cmocka_unit_test(an_async_job_can_read_an_encrypted_key_beside_a_buffer),
        cmocka_unit_test(any_allocation_of_the_load_and_the_first_calls_may_fail),
    };

    return use_test_allocator() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
