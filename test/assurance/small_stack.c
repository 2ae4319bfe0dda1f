/* No call takes more stack than aeshash.h says, and no kernel more than it says itself. */
#include "assurance/stack.h"
#include "support/kernels.h"

enum { COUNT = 3 * MAX_LANES, ROW = 200 };

static uint8_t out[SAVED_ROOM];
static size_t deepest;

static bool run_kernel_alone(const void *opaque)
{
    static uint8_t state[MAX_STATE_SIZE];
    static const struct pbkdf2_key key;
    static uint8_t *to[MAX_STREAMS];
    static const uint8_t *from[MAX_STREAMS];
    const struct kernel *kernel = opaque;
    const void *padding = expanded_padding(&primitives[kernel->primitive], 0);

    for (int i = 0; i < MAX_STREAMS; i++) {
        from[i] = to[i] = out;
    }
    if (kernel->shape == SHAPE_STREAM) {
        kernel->stream(state, out + 1, CHECK_BLOCKS_OF_ONE);
    } else if (kernel->shape == SHAPE_MANY) {
        kernel->many(to, from, from, 3, 0, padding);
    } else if (kernel->shape == SHAPE_PBKDF2) {
        kernel->pbkdf2(state, &key, CHECK_CUT_DIGEST, 2);
    }
    for (size_t lanes = larger(kernel->width, MIN_LANES);
         kernel->shape == SHAPE_LANES &&
         lanes * primitives[kernel->primitive].block_size <= MAX_STRIPE_SIZE && lanes <= MAX_LANES;
         lanes *= 2) {
        kernel->lanes(state, out, 3, lanes);
    }
    if (kernel->expanded) {
        kernel->expanded(state, padding);
    }
    return true;
}

/* A wipe goes as deep as a kernel says, so for SHA-2, whose HMAC matters, that is no wild guess. */
TEST(each_kernel_knows_how_deep_it_goes)
{
    enum { OWN_FRAME = 128, SLACK = 2048 + TARGET_SPILLS };
    const cpu_features features = cpu_detect().features;
    const struct kernel *kernel = NULL;
    int wrong = 0;

    for (int n = 0; (kernel = built_kernel(n)); n++) {
        if ((kernel->needs & ~features) == 0 && !backend_is_skipped(kernel->backend)) {
            const size_t depth = run_on_small_stack(run_kernel_alone, kernel).depth;
            const bool is_of_hmac =
                kernel->shape != SHAPE_LANES &&
                (kernel->primitive == PRIMITIVE_SHA256 || kernel->primitive == PRIMITIVE_SHA512);

            if (depth > kernel->stack + OWN_FRAME ||
                (is_of_hmac && kernel->stack > depth + SLACK)) {
                print_message("%s, for primitive %d in shape %d, says %zu bytes and takes %zu\n",
                              kernel->backend, kernel->primitive, kernel->shape, kernel->stack,
                              depth);
                wrong++;
            }
        }
    }
    assert_int_equal(wrong, 0);
}

/* The first aeshash_find() of an algorithm runs its self-check. */
static bool find_all(const void *unused)
{
    const aeshash_algorithm *algorithm = NULL;
    int error = AESHASH_OK;

    (void)unused;
    for (int id = 0; !error && id < ALGORITHM_COUNT; id++) {
        error = aeshash_find(algorithms[id].name, &algorithm);
    }
    return !error;
}

static bool derive_key(const void *plan)
{
    return !aeshash_pbkdf2(as_public(plan), pattern(), 2000, pattern(), 2000, 2, out, ROW);
}

static bool hash_one_message(const void *plan)
{
    const aeshash_algorithm *algorithm = as_public(plan);
    aeshash_context *context = new_hash(plan);
    const bool passed =
        plan_check_kernels(plan, check_room()) &&
        !aeshash_one(algorithm, pattern(), PATTERN_SIZE, out) &&
        !aeshash_update(context, pattern(), PATTERN_SIZE - 1) &&
        !aeshash_save(context, out, sizeof out) && !aeshash_reset(context) &&
        !aeshash_set_key(context, pattern(), PATTERN_SIZE) &&
        !aeshash_update(context, pattern(), PATTERN_SIZE - 1) && !aeshash_peek(context, out) &&
        !aeshash_final(context, out) && !aeshash_restart(context) &&
        !aeshash_hmac(algorithm, pattern(), 2000, pattern(), 2000, out) &&
        (!aeshash_is_sha2(algorithm) ||
         (derive_key(plan) &&
          !aeshash_hkdf(algorithm, pattern(), 2000, pattern(), 2000, pattern(), 2000, out, ROW)));

    free(context);
    return passed;
}

static bool hash_batches(const void *plan)
{
    static const void *data[COUNT];
    static size_t sizes[COUNT];
    static aeshash_context *contexts[COUNT];
    bool passed = true;

    for (size_t i = 0; i < COUNT; i++) {
        data[i] = pattern();
        sizes[i] = i > 0 ? 47 * i : PATTERN_SIZE;
        contexts[i] = new_hash(plan);
        aeshash_parts_set(contexts[i], AESHASH_PARTS_MIN_SIZE);
        passed &= !aeshash_set_key(contexts[i], pattern(), i);
    }
    passed = passed && !aeshash_many_after(contexts[0], data, sizes, COUNT, out) &&
             !aeshash_rows_after(contexts[0], pattern(), ROW, COUNT, out) &&
             !aeshash_update_many(contexts, data, sizes, COUNT) &&
             !aeshash_final_many(contexts, COUNT, out);
    for (size_t i = 0; i < COUNT; i++) {
        free(contexts[i]);
    }
    return passed;
}

static void measure(bool job(const void *), const void *argument)
{
    const size_t depth = run_on_small_stack(job, argument).depth;

    deepest = depth > deepest ? depth : deepest;
}

static void measure_single_calls(const struct subject *subject, const void *unused)
{
    (void)unused;
    measure(subject->kernel->shape == SHAPE_PBKDF2 ? derive_key : hash_one_message, &subject->plan);
}

static void measure_batches(const struct subject *subject, const void *unused)
{
    (void)unused;
    measure(hash_batches, &subject->plan);
}

static void assert_within(size_t limit)
{
    print_message("%zu bytes of stack\n", deepest);
    assert_in_range(deepest, 1, limit);
    deepest = 0;
}

TEST(a_call_keeps_to_the_headers_limit_on_every_kernel)
{
    measure(find_all, NULL);
    for_each_kernel(measure_single_calls);
    for_each_pbkdf2_kernel(measure_single_calls);
    assert_within(AESHASH_STACK);
}

TEST(so_does_a_batch)
{
    static const enum algorithm_id ids[] = {ALGORITHM_SHA2_256, ALGORITHM_SHA2_512,
                                            ALGORITHM_S3_SHA256, ALGORITHM_S3_SHA512};

    for (int i = 0; i < COUNT_OF(ids); i++) {
        for_each_of_shape(&algorithms[ids[i]], SHAPE_MANY, measure_batches, NULL);
    }
    for_each_kernel(measure_batches);
    assert_within(AESHASH_BATCH_STACK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_knows_how_deep_it_goes),
        cmocka_unit_test(a_call_keeps_to_the_headers_limit_on_every_kernel),
        cmocka_unit_test(so_does_a_batch),
    };
    return has_other_frames() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
