/* The meaning of the settings' text. */
#include "settings.h"
#include "support/core.h"
#include "support/testing.h"

static struct settings parsed(const char *variable, const char *key, const char *sha2)
{
    struct settings settings;

    settings_parse(&settings, &(struct raw_settings){variable, key, sha2, NULL, NULL});
    return settings;
}

static void assert_disables(const char *list, cpu_features expected)
{
    const struct settings both[] = {parsed(list, NULL, NULL), parsed(NULL, list, NULL)};

    for (int i = 0; i < COUNT_OF(both); i++) {
        assert_string_equal(both[i].problem, "");
        assert_int_equal(both[i].disabled, expected);
    }
}

TEST(each_name_disables_its_feature)
{
    assert_disables("all", CPU_ALL_INSTRUCTIONS);
    assert_disables("aes", CPU_AES);
    assert_disables("aesni", CPU_AES);
    assert_disables("pclmul", CPU_CLMUL);
    assert_disables("pmull", CPU_CLMUL);
    assert_disables("shani", CPU_SHA256);
    assert_disables("sha2", CPU_SHA256);
    assert_disables("ssse3", CPU_SSSE3);
    assert_disables("avx", CPU_AVX);
    assert_disables("avx2", CPU_AVX2);
    assert_disables("avx512", CPU_AVX512);
    assert_disables("vaes", CPU_VAES);
    assert_disables("gfni", CPU_GFNI);
    assert_disables("neon", CPU_NEON);
    assert_disables("sha512", CPU_SHA512);
}

TEST(lists_may_be_untidy)
{
    assert_disables(NULL, 0);
    assert_disables("", 0);
    assert_disables(" , ,", 0);
    assert_disables("AVX512 vAes", CPU_AVX512 | CPU_VAES);
    assert_disables(" ,avx512 ,,\tVAES, avx512,\r\n", CPU_AVX512 | CPU_VAES);
}

TEST(both_lists_count)
{
    assert_int_equal(parsed("aes", "avx2", NULL).disabled, CPU_AES | CPU_AVX2);
}

TEST(sha2_is_a_boolean_or_all)
{
    static const char *const yes[] = {"yes", "TRUE", "On", "1", " Yes\t"};
    static const char *const no[] = {"NO", "false", "oFF", "0", NULL};

    for (int i = 0; i < COUNT_OF(yes); i++) {
        assert_int_equal(parsed(NULL, NULL, yes[i]).sha2, SHA2_YES);
        assert_int_equal(parsed(NULL, NULL, no[i]).sha2, no[i] ? SHA2_NO : SHA2_UNSET);
        assert_string_equal(parsed(NULL, NULL, no[i]).problem, "");
    }
    assert_int_equal(parsed(NULL, NULL, " ALL").sha2, SHA2_ALL);
}

TEST(a_problem_names_the_setting_the_value_and_the_valid_ones)
{
    assert_string_equal(parsed(NULL, NULL, "yess").problem,
                        "sha2 has the bad value \"yess\" "
                        "(valid values: yes, true, on, 1, all, no, false, off, 0)");
    assert_string_equal(parsed(NULL, "aes, av ,avx", NULL).problem,
                        "cpu_disable has the bad value \"av\" (valid values: all, aes, aesni, "
                        "pclmul, pmull, shani, sha2, ssse3, avx, avx2, avx512, vaes, gfni, neon, "
                        "sha512)");
    assert_non_null(strstr(parsed("\033[x", NULL, NULL).problem,
                           "AESHASH_CPU_DISABLE has the bad value \"?[x\""));
    assert_non_null(strstr(parsed(NULL, NULL, "").problem, "sha2 has the bad value \"\""));
}

TEST(any_problem_withholds_sha2)
{
    assert_false(parsed("avx3", NULL, "yes").sha2);
    assert_false(parsed(NULL, "avx3", "yes").sha2);
    assert_false(parsed(NULL, NULL, "yes no").sha2);
}

TEST(legacy_names_is_a_boolean_that_any_problem_withholds)
{
    struct settings settings;

    assert_false(parsed(NULL, NULL, "yes").legacy_names);
    settings_parse(&settings, &(struct raw_settings){.legacy_names = " ON"});
    assert_true(settings.legacy_names);
    settings_parse(&settings, &(struct raw_settings){.sha2 = "x", .legacy_names = "yes"});
    assert_false(settings.legacy_names);
    settings_parse(&settings, &(struct raw_settings){.sha2 = "yes", .legacy_names = "all"});
    assert_false(settings.sha2);
    assert_non_null(strstr(settings.problem, "legacy_names has the bad value \"all\""));
}

TEST(accelerate_is_a_boolean_or_pbkdf2_that_any_problem_withholds)
{
    struct settings settings;

    settings_parse(&settings, &(struct raw_settings){.accelerate = "True "});
    assert_int_equal(settings.accelerate, ACCELERATE_ALL);
    settings_parse(&settings, &(struct raw_settings){.accelerate = "PBKDF2"});
    assert_int_equal(settings.accelerate, ACCELERATE_PBKDF2);
    settings_parse(&settings, &(struct raw_settings){.accelerate = "1", .cpu_disable = "x"});
    assert_int_equal(settings.accelerate, ACCELERATE_NOTHING);
    settings_parse(&settings, &(struct raw_settings){.accelerate = "all"});
    assert_non_null(strstr(settings.problem, "accelerate has the bad value \"all\""));
}

TEST(five_long_bad_values_are_all_reported)
{
    char value[5000] = {0};
    struct settings settings;

    memset(value, 'x', sizeof value - 1);
    settings_parse(&settings, &(struct raw_settings){value, value, value, value, value});
    assert_non_null(strstr(settings.problem, "AESHASH_CPU_DISABLE has"));
    assert_non_null(strstr(settings.problem, "; cpu_disable has"));
    assert_non_null(strstr(settings.problem,
                           "x...\" (valid values: yes, true, on, 1, all, no, false, off, 0)"));
    assert_non_null(strstr(settings.problem, "; legacy_names has"));
    assert_non_null(strstr(strstr(settings.problem, "; accelerate has"),
                           "(valid values: yes, true, on, 1, pbkdf2, no, false, off, 0)"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_name_disables_its_feature),
        cmocka_unit_test(lists_may_be_untidy),
        cmocka_unit_test(both_lists_count),
        cmocka_unit_test(sha2_is_a_boolean_or_all),
        cmocka_unit_test(a_problem_names_the_setting_the_value_and_the_valid_ones),
        cmocka_unit_test(any_problem_withholds_sha2),
        cmocka_unit_test(legacy_names_is_a_boolean_that_any_problem_withholds),
        cmocka_unit_test(accelerate_is_a_boolean_or_pbkdf2_that_any_problem_withholds),
        cmocka_unit_test(five_long_bad_values_are_all_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
