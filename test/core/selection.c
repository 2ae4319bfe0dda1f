/* Which back end each CPU gets. No kernel runs here. */
#include "select/policy.h"
#include "support/kernels.h"

enum {
    NEHALEM = CPU_SSSE3 | CPU_SSE41,
    WESTMERE = NEHALEM | CPU_AES | CPU_CLMUL,
    SANDY_BRIDGE = WESTMERE | CPU_AVX,
    HASWELL = SANDY_BRIDGE | CPU_AVX2 | CPU_BMI2,
    SKYLAKE_SP = HASWELL | CPU_AVX512,
    ZEN1 = HASWELL | CPU_SHA256,
    ZEN3 = ZEN1 | CPU_VAES,
    ALDER_LAKE = ZEN3 | CPU_GFNI,
    ICE_LAKE = ALDER_LAKE | CPU_AVX512 | CPU_VBMI,
    RASPBERRY_PI_4 = CPU_NEON,
    NEOVERSE_N1 = CPU_NEON | CPU_AES | CPU_CLMUL | CPU_SHA256,
    NEOVERSE_V1 = NEOVERSE_N1 | CPU_SHA512,
};

static struct plan plan_for(struct cpu cpu, enum algorithm_id id)
{
    struct selection selection = {.cpu = cpu, .kernels = built_kernels};
    struct plan plan;

    assert_true(plan_make(&plan, &algorithms[id], &selection));
    return plan;
}

/* Each digest's rungs are split by slashes, from the largest calls down. */
static void assert_choice(struct cpu cpu, const enum algorithm_id ids[], const char *expected)
{
    char names[512] = "";
    struct text text = {names, sizeof names, 0};

    for (; *ids != ALGORITHM_COUNT; ids++) {
        const struct plan plan = plan_for(cpu, *ids);
        const struct rung *rungs = plan.ladders[algorithms[*ids].mode->shape].rungs;

        text_add(&text, text.length > 0 ? " " : "", rungs->kernel ? rungs->kernel->backend : "-");
        while ((++rungs)->kernel) {
            text_add(&text, "/", rungs->kernel->backend);
        }
    }
    if (strcmp(names, expected) != 0) {
        fail_msg("features %#x, design %d: \"%s\", not \"%s\"", cpu.features, cpu.design, names,
                 expected);
    }
}

struct expectation {
    struct cpu cpu;
    const char *aes, *one_stream, *lanes, *many;
};

#define INTEL DESIGN_INTEL_WITHOUT_AVX512

/* clang-format off */
static const struct expectation expectations[] = {
#include "core/choices.inc"
};
/* clang-format on */

TEST(each_cpu_gets_its_back_ends)
{
    static const enum algorithm_id aes[] = {ALGORITHM_MJH, ALGORITHM_QPB_DBL,
                                            ALGORITHM_AVON_16LANES, ALGORITHM_COUNT};
    static const enum algorithm_id one_stream[] = {ALGORITHM_SHA256_SMS, ALGORITHM_SHA2_256,
                                                   ALGORITHM_SHA2_512, ALGORITHM_COUNT};
    static const enum algorithm_id lanes[] = {ALGORITHM_SHA256_4LANES,  ALGORITHM_SHA256_8LANES,
                                              ALGORITHM_SHA256_16LANES, ALGORITHM_SHA512_4LANES,
                                              ALGORITHM_SHA512_8LANES,  ALGORITHM_COUNT};
    static const enum algorithm_id many[] = {ALGORITHM_FSVERITY_SHA256, ALGORITHM_FSVERITY_SHA512,
                                             ALGORITHM_COUNT};

    for (int i = 0; i < COUNT_OF(expectations); i++) {
        assert_choice(expectations[i].cpu, aes, expectations[i].aes);
        assert_choice(expectations[i].cpu, one_stream, expectations[i].one_stream);
        assert_choice(expectations[i].cpu, lanes, expectations[i].lanes);
        assert_choice(expectations[i].cpu, many, expectations[i].many);
    }
}

#ifdef __x86_64__
TEST(each_aes_digest_has_its_own_choice)
{
    static const enum algorithm_id ids[] = {ALGORITHM_AVON, ALGORITHM_HIROSE_DBL,
                                            ALGORITHM_LANE_STAR, ALGORITHM_HIROSE_DBL_16LANES,
                                            ALGORITHM_COUNT};

    assert_choice((struct cpu){SKYLAKE_SP, DESIGN_SKYLAKE_SP}, ids,
                  "aesni-avx aesni-avx aesni-avx512 aesni-avx512");
    assert_choice((struct cpu){ICE_LAKE, DESIGN_ICE_LAKE}, ids,
                  "vaes-avx512 vaes-avx512 vaes-vbmi/vaes-avx512 vaes-avx512");
    assert_choice((struct cpu){HASWELL, INTEL}, ids, "aesni-avx aesni-avx aesni-avx aesni-avx");
    assert_choice((struct cpu){ALDER_LAKE, INTEL}, ids, "aesni-avx aesni-avx aesni vaes-avx2");
    assert_choice((struct cpu){ICE_LAKE, DESIGN_ZEN5}, ids,
                  "vaes-avx512-packed vaes-avx512-packed vaes-vbmi vaes-vbmi");
}
#endif

/*
 * For each SHA-2: "digest+" if the drop-in gains, "long+" if a long HMAC does not lose, PBKDF2's
 * back end, and "+" if work under a key gains.
 */
static void assert_gains(struct cpu cpu, cpu_features disabled, const char *expected)
{
    static const enum algorithm_id ids[] = {ALGORITHM_SHA2_224, ALGORITHM_SHA2_512};
    char names[200] = "";
    struct text text = {names, sizeof names, 0};
    const struct selection selection = plan_selection(cpu, disabled, NULL);
    struct plan plan;

    for (int i = 0; i < COUNT_OF(ids); i++) {
        assert_true(plan_make(&plan, &algorithms[ids[i]], &selection));
        text_add(&text, i > 0 ? " " : "", plan.wins[CONTEST_MESSAGE] ? "digest+" : "",
                 plan.wins[CONTEST_LONG_HMAC] ? "long+" : "",
                 ladder_pick(&plan.ladders[SHAPE_PBKDF2], 0, 1)->backend,
                 plan.wins[CONTEST_KEYED] ? "+" : "");
    }
    assert_string_equal(names, expected);
    assert_true(plan_make(&plan, &algorithms[ALGORITHM_SHA512_SMS], &selection));
    assert_false(plan.wins[CONTEST_MESSAGE]);
}

TEST(only_what_is_faster_than_openssl_is_marked_so)
{
    assert_gains((struct cpu){0, DESIGN_UNKNOWN}, 0, "portable portable");
#if defined(__x86_64__)
    const struct cpu ice_lake = {ICE_LAKE, DESIGN_ICE_LAKE};

    assert_gains((struct cpu){SKYLAKE_SP, DESIGN_SKYLAKE_SP}, 0,
                 "digest+long+paired-avx512+ digest+long+paired-avx512+");
    assert_gains(ice_lake, 0, "long+shani+ digest+long+paired-avx512+");
    assert_gains(ice_lake, CPU_SHA256, "paired-avx512 digest+long+paired-avx512+");
    assert_gains(ice_lake, CPU_AVX, "long+shani+ single-ssse3");
    assert_gains(ice_lake, CPU_ALL_INSTRUCTIONS, "portable portable");
    assert_gains((struct cpu){ICE_LAKE, DESIGN_ZEN5}, 0, "long+shani+ long+single-avx512+");
    assert_gains((struct cpu){ICE_LAKE, DESIGN_UNKNOWN}, 0, "long+shani+ single-avx512+");
    assert_gains((struct cpu){HASWELL, INTEL}, 0, "single-avx-bmi2+ single-avx-bmi2+");
    assert_gains((struct cpu){ALDER_LAKE | CPU_SHA512, INTEL}, 0, "long+shani+ single-avx-bmi2");
#elif defined(__aarch64__)
    assert_gains((struct cpu){NEOVERSE_N1, DESIGN_UNKNOWN}, 0, "long+arm-sha2+ portable");
    assert_gains((struct cpu){NEOVERSE_V1, DESIGN_UNKNOWN}, 0, "long+arm-sha2+ long+arm-sha512+");
#endif
}

TEST(any_cpu_gives_every_digest_kernels_that_run)
{
    for (int trial = 0; trial < 300; trial++) {
        const size_t some = random_below(CPU_ALL_INSTRUCTIONS + 1);
        const struct cpu cpu = {(cpu_features)(some | random_below(CPU_ALL_INSTRUCTIONS + 1)),
                                (enum cpu_design)random_below(DESIGN_COUNT)};

        for (int id = 0; id < ALGORITHM_COUNT; id++) {
            const struct plan plan = plan_for(cpu, (enum algorithm_id)id);
            for (int shape = 0; shape < SHAPE_COUNT; shape++) {
                for (const struct rung *rung = plan.ladders[shape].rungs; rung->kernel; rung++) {
                    assert_int_equal(rung->kernel->needs & ~cpu.features, 0);
                    assert_int_equal(rung->kernel->needs & algorithms[id].forgoes, 0);
                }
            }
        }
    }
}

static bool uses_512_bits(const struct kernel *kernel)
{
    static const char *const wide[] = {"avx512", "avx512-32", "avx512-short-chain",
                                       "vaes-avx512-packed"};

    for (int i = 0; kernel && i < COUNT_OF(wide); i++) {
        if (strcmp(kernel->backend, wide[i]) == 0) {
            return true;
        }
    }
    return false;
}

TEST(on_skylake_sp_no_single_stream_and_no_short_call_uses_512_bits)
{
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        const struct plan plan =
            plan_for((struct cpu){SKYLAKE_SP, DESIGN_SKYLAKE_SP}, (enum algorithm_id)id);

        assert_false(uses_512_bits(ladder_pick(&plan.ladders[SHAPE_STREAM], SIZE_MAX, 1)));
        for (size_t size = 0; size < 64 << 10; size = 2 * size + 1) {
            for (int shape = 0; shape < SHAPE_COUNT; shape++) {
                assert_false(uses_512_bits(ladder_pick(&plan.ladders[shape], size, MAX_LANES)));
            }
        }
    }
}

/* Global compiler flags must not widen a gate. */
TEST(a_back_end_needs_only_what_its_name_says)
{
    static const struct {
        const char *part_of_name;
        cpu_features allows;
    } words[] = {
        {"ssse3", CPU_SSSE3},
        {"shani", CPU_SSSE3 | CPU_SHA256},
        {"aesni", WESTMERE},
        {"vaes", CPU_AES | CPU_VAES},
        {"avx", NEHALEM | CPU_AVX},
        {"avx2", CPU_AVX2},
        {"sms-avx2", CPU_BMI2},
        {"bmi2", CPU_BMI2},
        {"avx512", CPU_AVX2 | CPU_BMI2 | CPU_AVX512},
        {"vbmi", HASWELL | CPU_AVX512 | CPU_VBMI},
        {"neon", CPU_NEON},
        {"arm-aes", CPU_NEON | CPU_AES | CPU_CLMUL},
        {"arm-sha2", CPU_NEON | CPU_SHA256},
        {"arm-sha512", CPU_NEON | CPU_SHA512},
    };
    const struct kernel *kernel = NULL;

    for (int n = 0; (kernel = built_kernel(n)); n++) {
        cpu_features allowed = 0;
        for (int i = 0; i < COUNT_OF(words); i++) {
            allowed |= strstr(kernel->backend, words[i].part_of_name) ? words[i].allows : 0;
        }
        if (kernel->needs & ~allowed) {
            fail_msg("%s also needs %#x", kernel->backend, kernel->needs & ~allowed);
        }
    }
}

TEST(every_kernel_in_the_module_has_a_rule)
{
    const struct kernel *kernel = NULL;

    for (int n = 0; (kernel = built_kernel(n)); n++) {
        const struct rule *rule = policy[kernel->shape];
        while (rule->backend && !((rule->primitives >> kernel->primitive & 1) &&
                                  strcmp(rule->backend, kernel->backend) == 0)) {
            rule++;
        }
        if (!rule->backend) {
            fail_msg("no rule leads to %s for primitive %d, shape %d", kernel->backend,
                     kernel->primitive, kernel->shape);
        }
    }
}

TEST(designs_are_known_by_their_signatures)
{
    static const struct {
        const char *vendor;
        uint32_t signature;
        cpu_features features;
        enum cpu_design design;
    } cpus[] = {
        {"GenuineIntel", 0x306c3, HASWELL, DESIGN_INTEL_WITHOUT_AVX512},
        {"GenuineIntel", 0x90672, ALDER_LAKE, DESIGN_INTEL_WITHOUT_AVX512},
        {"GenuineIntel", 0x50654, SKYLAKE_SP, DESIGN_SKYLAKE_SP},
        {"GenuineIntel", 0x50657, SKYLAKE_SP, DESIGN_SKYLAKE_SP},
        {"GenuineIntel", 0x606a6, ICE_LAKE, DESIGN_ICE_LAKE},
        {"GenuineIntel", 0x806f8, ICE_LAKE, DESIGN_ICE_LAKE},
        {"AuthenticAMD", 0x600f12, SANDY_BRIDGE, DESIGN_UNKNOWN},
        {"AuthenticAMD", 0x800f12, ZEN1, DESIGN_ZEN1},
        {"AuthenticAMD", 0x830f10, ZEN1, DESIGN_ZEN2},
        {"AuthenticAMD", 0xa00f11, ZEN3, DESIGN_ZEN3},
        {"AuthenticAMD", 0xa50f00, ZEN3, DESIGN_ZEN3},
        {"AuthenticAMD", 0xa10f11, ICE_LAKE, DESIGN_ZEN4},
        {"AuthenticAMD", 0xa60f12, ICE_LAKE, DESIGN_ZEN4},
        {"AuthenticAMD", 0xb00f21, ICE_LAKE, DESIGN_ZEN5},
        {"AuthenticAMD", 0xc00f00, ICE_LAKE, DESIGN_UNKNOWN},
        {"CentaurHauls", 0x50654, SKYLAKE_SP, DESIGN_UNKNOWN},
    };

    for (int i = 0; i < COUNT_OF(cpus); i++) {
        assert_int_equal(cpu_x86_design(cpus[i].vendor, cpus[i].signature, cpus[i].features),
                         cpus[i].design);
    }
    assert_int_equal(cpu_design_by_width(DESIGN_ZEN5, 0x6), DESIGN_ZEN5_LAPTOP);
    assert_int_equal(cpu_design_by_width(DESIGN_ZEN5, 0xa), DESIGN_ZEN5);
    assert_int_equal(cpu_design_by_width(DESIGN_ZEN5, 0x2), DESIGN_ZEN5);
    assert_int_equal(cpu_design_by_width(DESIGN_ZEN6, 0), DESIGN_ZEN6);

    /* Family 0x1a, with a digit for every eight models. */
    for (uint32_t model = 0; model < 0x100; model++) {
        const uint32_t signature = 0xb00f00 | (model & 0xf0) << 12 | (model & 0xf) << 4;
        const bool is_zen6 = "55555555556655556666665566566655"[model / 8] == '6';

        assert_int_equal(cpu_x86_design("AuthenticAMD", signature, ICE_LAKE),
                         is_zen6 ? DESIGN_ZEN6 : DESIGN_ZEN5);
    }
}

TEST(disabling_a_feature_disables_its_dependants)
{
    const cpu_features wide = CPU_AVX512 | CPU_VBMI | CPU_VAES;

    assert_int_equal(cpu_without(ICE_LAKE, CPU_AVX), ICE_LAKE & ~(CPU_AVX | CPU_AVX2 | wide));
    assert_int_equal(cpu_without(ICE_LAKE, CPU_AVX2), ICE_LAKE & ~(CPU_AVX2 | wide));
    assert_int_equal(cpu_without(ICE_LAKE, CPU_AVX512), ALDER_LAKE);
    assert_int_equal(cpu_without(ICE_LAKE, CPU_AES), ICE_LAKE & ~(CPU_AES | CPU_VAES));
    assert_int_equal(cpu_without(ICE_LAKE, CPU_SSSE3), 0);
    assert_int_equal(cpu_without(NEOVERSE_V1, CPU_NEON), 0);
}

TEST(the_other_architectures_features_are_ignored)
{
    assert_int_equal(cpu_without(ICE_LAKE, CPU_NEON | CPU_SHA512), ICE_LAKE);
    assert_int_equal(cpu_without(NEOVERSE_V1, CPU_SSSE3 | CPU_AVX | CPU_VAES), NEOVERSE_V1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cpu_gets_its_back_ends),
#ifdef __x86_64__
        cmocka_unit_test(each_aes_digest_has_its_own_choice),
#endif
        cmocka_unit_test(only_what_is_faster_than_openssl_is_marked_so),
        cmocka_unit_test(any_cpu_gives_every_digest_kernels_that_run),
        cmocka_unit_test(on_skylake_sp_no_single_stream_and_no_short_call_uses_512_bits),
        cmocka_unit_test(a_back_end_needs_only_what_its_name_says),
        cmocka_unit_test(every_kernel_in_the_module_has_a_rule),
        cmocka_unit_test(designs_are_known_by_their_signatures),
        cmocka_unit_test(disabling_a_feature_disables_its_dependants),
        cmocka_unit_test(the_other_architectures_features_are_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
