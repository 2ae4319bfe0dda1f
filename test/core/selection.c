/* Which back end each CPU gets. No kernel runs here, except in the self-check's own tests. */
#include "core/self_check.h"
#include "reference/reference.h"
#include "support/kernels.h"

enum {
    NEHALEM = CPU_INTEL | CPU_SSSE3 | CPU_SSE41,
    WESTMERE = NEHALEM | CPU_AES | CPU_CLMUL,
    SANDY_BRIDGE = WESTMERE | CPU_AVX,
    HASWELL = SANDY_BRIDGE | CPU_AVX2 | CPU_BMI2,
    SKYLAKE_X = HASWELL | CPU_AVX512,
    ALDER_LAKE = HASWELL | CPU_VAES | CPU_GFNI | CPU_SHA256,
    ICE_LAKE = ALDER_LAKE | CPU_AVX512 | CPU_VBMI,
    ZEN3 = (ALDER_LAKE & ~(CPU_INTEL | CPU_GFNI)) | CPU_AMD,
    ZEN5 = (ICE_LAKE & ~CPU_INTEL) | CPU_AMD,
    ZEN4 = ZEN5 | CPU_ZEN4,
    RASPBERRY_PI_4 = CPU_NEON,
    NEOVERSE_N1 = CPU_NEON | CPU_AES | CPU_CLMUL | CPU_SHA256,
    NEOVERSE_V1 = NEOVERSE_N1 | CPU_SHA512,
};

TEST(each_cpu_gets_its_back_ends)
{
    static const enum digest_id columns[] = {
        DIGEST_MJH,           DIGEST_QPB_DBL,        DIGEST_AVON_16LANES,
        DIGEST_SHA256_4LANES, DIGEST_SHA256_16LANES, DIGEST_SHA512_8LANES,
        DIGEST_SHA256_SMS,    DIGEST_SHA2_256,       DIGEST_SHA2_512,
    };
    static const struct {
        cpu_features cpu;
        const char *names;
    } rows[] = {
        /* clang-format off */
        {0, "portable portable portable portable portable portable portable portable portable"},
#if defined(__x86_64__)
        {NEHALEM, "portable portable portable ssse3 ssse3 ssse3 sms-ssse3 sms-ssse3 sms-ssse3"},
        {WESTMERE, "aesni aesni aesni ssse3 ssse3 ssse3 sms-ssse3 sms-ssse3 sms-ssse3"},
        {WESTMERE & ~CPU_CLMUL, "aesni portable aesni ssse3 ssse3 ssse3 sms-ssse3 sms-ssse3 sms-ssse3"},
        {SANDY_BRIDGE, "aesni-avx aesni-avx aesni-avx avx avx avx sms-avx sms-avx sms-avx"},
        {HASWELL, "aesni-avx aesni-avx aesni-avx avx avx2 avx2 sms-avx2 sms-avx2 sms-avx2"},
        {SKYLAKE_X, "aesni-avx aesni-avx512 aesni-avx avx512-128 avx512 avx512 sms-avx512 sms-avx512 sms-avx512"},
        {ALDER_LAKE, "aesni-avx aesni-avx vaes-avx2 shani-avx2 shani-avx2 avx2 sms-avx2 shani sms-avx2"},
        {ICE_LAKE, "aesni-avx512 aesni-avx512 vaes-avx512 shani-avx512-128 avx512 avx512 sms-avx512 shani sms-avx512"},
        {ZEN3, "aesni-avx aesni-avx vaes-avx2 shani shani avx2 sms-avx2 shani sms-avx2"},
        {ZEN4, "aesni-vbmi aesni-avx512 vaes-vbmi shani-avx512-256 shani-avx512-256 avx512 sms-avx512 shani sms-avx512"},
        {ZEN5, "aesni-vbmi aesni-avx512 vaes-vbmi shani avx512-short-chain avx512-short-chain sms-avx512-short-chain shani sms-avx512-short-chain"},
#elif defined(__aarch64__)
        {RASPBERRY_PI_4, "portable portable portable neon neon portable sms-neon sms-neon sms-neon"},
        {NEOVERSE_N1, "arm-aes arm-aes arm-aes arm-sha2 arm-sha2 portable sms-neon arm-sha2 sms-neon"},
        {NEOVERSE_N1 & ~CPU_CLMUL, "arm-aes portable arm-aes arm-sha2 arm-sha2 portable sms-neon arm-sha2 sms-neon"},
        {NEOVERSE_V1, "arm-aes arm-aes arm-aes arm-sha2 arm-sha2 arm-sha512 sms-neon arm-sha2 arm-sha512"},
#endif
        /* clang-format on */
    };

    for (int row = 0; row < COUNT_OF(rows); row++) {
        struct engine engine;
        char names[256];
        int length = 0;

        engine_select(&engine, backends, rows[row].cpu, NULL);
        for (int i = 0; i < COUNT_OF(columns); i++) {
            length += snprintf(names + length, sizeof names - (size_t)length, "%s%s", i ? " " : "",
                               engine.chosen[columns[i]]->name);
        }
        assert_string_equal(names, rows[row].names);
    }
}

TEST(any_features_give_every_digest_a_back_end_that_runs)
{
    for (int trial = 0; trial < 2000; trial++) {
        const size_t some = random_below(2 * CPU_ZEN4);
        const cpu_features features = (cpu_features)(some | random_below(2 * CPU_ZEN4));
        struct engine engine;

        engine_select(&engine, backends, features, NULL);
        for (int id = 0; id < DIGEST_COUNT; id++) {
            assert_non_null(engine.chosen[id]);
            assert_int_equal(engine.chosen[id]->needs & ~features, 0);
        }
        /* These two names exist to measure the paper's method. */
        assert_int_equal(engine.chosen[DIGEST_SHA256_SMS]->needs & (CPU_SHA256 | CPU_SHA512), 0);
        assert_int_equal(engine.chosen[DIGEST_SHA512_SMS]->needs & (CPU_SHA256 | CPU_SHA512), 0);
    }
}

TEST(disabling_a_feature_disables_its_dependants)
{
    const cpu_features wide = CPU_AVX512 | CPU_VBMI | CPU_VAES;

    assert_int_equal(cpu_without(ICE_LAKE, CPU_AVX), ICE_LAKE & ~(CPU_AVX | CPU_AVX2 | wide));
    assert_int_equal(cpu_without(ICE_LAKE, CPU_AVX2), ICE_LAKE & ~(CPU_AVX2 | wide));
    assert_int_equal(cpu_without(ICE_LAKE, CPU_AVX512), ALDER_LAKE);
    assert_int_equal(cpu_without(ICE_LAKE, CPU_AES), ICE_LAKE & ~(CPU_AES | CPU_VAES));
    assert_int_equal(cpu_without(ICE_LAKE, CPU_SSSE3), CPU_INTEL);
    assert_int_equal(cpu_without(NEOVERSE_V1, CPU_NEON), 0);
}

TEST(the_other_architectures_features_are_ignored)
{
    assert_int_equal(cpu_without(ICE_LAKE, CPU_NEON | CPU_SHA512), ICE_LAKE);
    assert_int_equal(cpu_without(NEOVERSE_V1, CPU_SSSE3 | CPU_AVX | CPU_VAES), NEOVERSE_V1);
}

TEST(the_known_answers_are_the_reference_models)
{
    for (const struct digest *digest = digests; digest < digests + DIGEST_COUNT; digest++) {
        uint8_t out[MAX_DIGEST_SIZE];

        reference_digest(digest->name, pattern(), self_check_length(digest), out);
        const uint64_t answer = self_check_fingerprint(out, digest->size);
        if (answer != digest->known_answer) {
            fail_msg("%s's known answer should be 0x%016llx", digest->name,
                     (unsigned long long)answer);
        }
    }
}

static void check_self_check(const struct subject *subject, const void *argument)
{
    (void)argument;
    assert_true(self_check(&subject->engine, subject->digest));
}

TEST(every_kernel_passes_the_self_check)
{
    for_each_kernel(check_self_check);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cpu_gets_its_back_ends),
        cmocka_unit_test(any_features_give_every_digest_a_back_end_that_runs),
        cmocka_unit_test(disabling_a_feature_disables_its_dependants),
        cmocka_unit_test(the_other_architectures_features_are_ignored),
        cmocka_unit_test(the_known_answers_are_the_reference_models),
        cmocka_unit_test(every_kernel_passes_the_self_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
