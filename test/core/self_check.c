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

/* One step of a chain: the block is the start of `state`, and then HMAC's padding. */
static void model_hash(const struct algorithm *chain, uint8_t *state, size_t keyed_at,
                       size_t digest_size)
{
    const size_t block_size = stripe_size_of(chain);
    uint8_t block[MAX_BLOCK_SIZE] = {0};

    memcpy(block, state, digest_size);
    block[digest_size] = 0x80;
    store_be64(block + block_size - 8, 8 * (block_size + digest_size));
    memcpy(state, pattern() + keyed_at, chain->size);
    reference_compress(chain->name, state, block);
}

static void model_iterations(const struct algorithm *chain, uint8_t *sum, size_t digest_size,
                             int count)
{
    uint8_t state[MAX_DIGEST_SIZE];

    memcpy(state, sum, chain->size);
    for (; count > 0; count--) {
        model_hash(chain, state, 1, digest_size);
        model_hash(chain, state, 2, digest_size);
        for (size_t i = 0; i < chain->size; i++) {
            sum[i] ^= state[i];
        }
    }
}

static uint64_t model_pbkdf2(const struct algorithm *chain)
{
    const size_t size = MAX_PBKDF2_CHAINS * chain->size;
    uint8_t sums[MAX_PBKDF2_CHAINS * MAX_DIGEST_SIZE];

    memcpy(sums, pattern(), size);
    for (uint8_t *sum = sums; sum < sums + size; sum += chain->size) {
        model_iterations(chain, sum, CHECK_CUT_DIGEST, 2);
        model_iterations(chain, sum, chain->size, 1);
    }
    return self_check_fingerprint(FINGERPRINT_START, sums, size);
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
        if (algorithm_is_named_sha2(algorithm)) {
            uint8_t key[CHECK_DERIVED];

            reference_hkdf(algorithm->name, pattern(), CHECK_SALT, pattern(), CHECK_SECRET,
                           pattern(), CHECK_INFO, key, sizeof key);
            wrong += count_if_wrong(algorithm->name, "answer for HKDF",
                                    self_check_hkdf_answer(algorithm),
                                    self_check_fingerprint(FINGERPRINT_START, key, sizeof key));
        }
        if (algorithm->mode == &chain_mode && !algorithm_is_named_sha2(algorithm)) {
            const struct primitive *primitive = algorithm->primitive;
            wrong += count_if_wrong(algorithm->name, "answer for one", primitive->answer_for_one,
                                    model_streams(algorithm, 1, CHECK_BLOCKS_OF_ONE));
            wrong +=
                count_if_wrong(algorithm->name, "answer for sixteen", primitive->answer_for_sixteen,
                               model_streams(algorithm, 16, CHECK_BLOCKS_OF_SIXTEEN));
            if (algorithm_is_plain_sha2(algorithm)) {
                wrong +=
                    count_if_wrong(algorithm->name, "answer for PBKDF2",
                                   self_check_pbkdf2_answer(primitive), model_pbkdf2(algorithm));
            }
        }
    }
    assert_int_equal(wrong, 0);
}

static void check_passes(const struct subject *subject, const void *argument)
{
    aeshash_context *scratch = new_hash(&subject->plan);

    (void)argument;
    assert_true(plan_check_kernels(&subject->plan, check_room()));
    assert_true(self_check_algorithm(&subject->plan, scratch));
    free(scratch);
}

TEST(every_kernel_passes_the_self_check)
{
    for_each_kernel(check_passes);
    for_each_pbkdf2_kernel(check_passes);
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
