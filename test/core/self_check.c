/* The self-check's answers are the reference model's, and every kernel gives them. */
#include "core/self_check.h"
#include "reference/reference.h"
#include "support/kernels.h"

static int count_if_wrong(const char *name, const char *what, uint64_t kept, uint64_t right)
{
    if (kept != right) {
        print_error("%s's %s should be 0x%016llx\n", name, what, (unsigned long long)right);
    }
    return kept != right;
}

static uint64_t model_streams(const struct algorithm *chain, size_t streams, size_t blocks)
{
    static const uint8_t empty_padding[MAX_BLOCK_SIZE] = {0x80};
    uint64_t fingerprint = FINGERPRINT_START;

    for (size_t i = 0; i < streams; i++) {
        uint8_t state[MAX_CHAIN_STATE_SIZE];

        memcpy(state, pattern() + i, sizeof state);
        for (size_t block = 0; block < blocks; block++) {
            reference_compress(chain->name, state,
                               pattern() + 2 * i + block * stripe_size_of(chain));
        }
        fingerprint = self_check_fingerprint(fingerprint, state,
                                             reference_compress(chain->name, state, empty_padding));
    }
    return fingerprint;
}

TEST(the_known_answers_are_the_reference_models)
{
    int wrong = 0;

    for (const struct algorithm *algorithm = algorithms; algorithm < algorithms + ALGORITHM_COUNT;
         algorithm++) {
        uint8_t out[MAX_DIGEST_SIZE];

        reference_digest(algorithm->name, pattern(), algorithm->mode->check_length, out);
        wrong += count_if_wrong(algorithm->name, "known answer", algorithm->known_answer,
                                self_check_fingerprint(FINGERPRINT_START, out, algorithm->size));
        if (algorithm->mode == &chain_mode && !algorithm_is_drop_in(algorithm)) {
            const struct primitive *primitive = algorithm->primitive;
            wrong += count_if_wrong(algorithm->name, "answer for one", primitive->answer_for_one,
                                    model_streams(algorithm, 1, CHECK_BLOCKS_OF_ONE));
            wrong +=
                count_if_wrong(algorithm->name, "answer for sixteen", primitive->answer_for_sixteen,
                               model_streams(algorithm, 16, CHECK_BLOCKS_OF_SIXTEEN));
        }
    }
    assert_int_equal(wrong, 0);
}

static void check_passes(const struct subject *subject, const void *argument)
{
    aeshash_context *scratch = new_hash(&subject->plan);

    (void)argument;
    assert_true(self_check_kernel(subject->kernel, subject->algorithm->lanes));
    assert_true(self_check_algorithm(&subject->plan, scratch));
    free(scratch);
}

TEST(every_kernel_passes_the_self_check)
{
    for_each_kernel(check_passes);
}

TEST(a_digest_with_a_wrong_row_fails_it)
{
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        struct algorithm algorithm = algorithms[id];
        struct plan plan = *default_plan(&algorithms[id]);
        aeshash_context *scratch = new_hash(&plan);

        algorithm.iv = pattern();
        plan.algorithm = &algorithm;
        assert_false(self_check_algorithm(&plan, scratch));
        free(scratch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_known_answers_are_the_reference_models),
        cmocka_unit_test(every_kernel_passes_the_self_check),
        cmocka_unit_test(a_digest_with_a_wrong_row_fails_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
