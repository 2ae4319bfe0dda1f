/* Everything fits on a thread's stack of 64 KiB, together with OpenSSL's own frames. */
#include <pthread.h>
#include <sys/mman.h>

#include "assurance/answers.h"
#include "support/kernels.h"

/* Some systems refuse so small a stack, so it is the top of a larger one that faults. */
enum { STACK_SIZE = 64 << 10, GUARD_SIZE = 1 << 20, PAINT = 0xa5 };

/* `job` returns NULL if it fails. The result is the depth of stack that it used. */
static size_t run_on_small_stack(void *job(void *), void *argument)
{
    uint8_t *memory =
        mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    size_t untouched = 0;

    assert_true(memory != MAP_FAILED);
    uint8_t *stack = memory + GUARD_SIZE;
    assert_int_equal(mprotect(stack, STACK_SIZE, PROT_READ | PROT_WRITE), 0);
    memset(stack, PAINT, STACK_SIZE);

    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, memory, GUARD_SIZE + STACK_SIZE), 0);
    assert_int_equal(pthread_create(&thread, &attributes, job, argument), 0);
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_non_null(result);

    while (stack[untouched] == PAINT) {
        untouched++;
    }
    pthread_attr_destroy(&attributes);
    munmap(memory, GUARD_SIZE + STACK_SIZE);
    return STACK_SIZE - untouched;
}

static void *load_and_hash(void *library)
{
    return with_module(library, all_digests_are_right) ? library : NULL;
}

TEST(the_module_loads_and_hashes_on_a_small_stack)
{
    OSSL_LIB_CTX *library = new_library();

    print_message("%zu bytes of stack\n", run_on_small_stack(load_and_hash, library));
    OSSL_LIB_CTX_free(library);
}

static void *hash_known_message(void *argument)
{
    const struct subject *subject = argument;

    return plan_check_kernels(&subject->plan) ? argument : NULL;
}

static void *hash_batches(void *argument)
{
    enum { COUNT = 3 * MAX_LANES, ROW = 200 };
    static uint8_t out[COUNT * MAX_DIGEST_SIZE];
    static const void *data[COUNT];
    static size_t sizes[COUNT];
    const aeshash_algorithm *algorithm = as_public(&((const struct subject *)argument)->plan);

    for (size_t i = 0; i < COUNT; i++) {
        data[i] = pattern();
        sizes[i] = 7 * i;
    }
    const bool failed = aeshash_many(algorithm, data, sizes, COUNT, out) ||
                        aeshash_rows(algorithm, pattern(), ROW, COUNT, out);
    return failed ? NULL : argument;
}

static size_t deepest;

static void check_kernel(const struct subject *subject, const void *in_batches)
{
    const size_t depth =
        run_on_small_stack(in_batches ? hash_batches : hash_known_message, (void *)subject);

    deepest = depth > deepest ? depth : deepest;
}

TEST(every_kernel_runs_on_a_small_stack)
{
    for_each_kernel(check_kernel);
    for_each_of_shape(&algorithms[ALGORITHM_SHA2_256], SHAPE_MANY, check_kernel, "yes");
    for_each_of_shape(&algorithms[ALGORITHM_SHA2_512], SHAPE_MANY, check_kernel, "yes");
    print_message("%zu bytes of stack\n", deepest);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_module_loads_and_hashes_on_a_small_stack),
        cmocka_unit_test(every_kernel_runs_on_a_small_stack),
    };
    const char *instrumented = getenv("AESHASH_TEST_INSTRUMENTED");

    if (instrumented && *instrumented) {
        puts("skipped: an instrumented build has other frames");
        return EXIT_SKIPPED;
    }
    return cmocka_run_group_tests(tests, prepare_answers, NULL);
}
