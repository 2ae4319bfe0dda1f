/* The self-check at load, with a list of back ends of this file's own in place of the build's. */
#include "kernel/kernel.h"
#include "support/fake_core.h"

extern const struct backend backend_aes_chains_portable, backend_aes_clmul_portable,
    backend_aes_trees_portable, backend_sha256_lanes_portable, backend_sha512_lanes_portable,
    backend_sha256_sms_portable, backend_sha512_sms_portable;

static struct backend first;
static struct backend second;
static struct backend chains;

const struct backend *const backends[] = {
    &first,
    &second,
    &chains,
    &backend_aes_clmul_portable,
    &backend_aes_trees_portable,
    &backend_sha256_lanes_portable,
    &backend_sha512_lanes_portable,
    &backend_sha256_sms_portable,
    &backend_sha512_sms_portable,
    NULL,
};

static int reset(void **state)
{
    first = (struct backend){.name = "first"};
    second = (struct backend){.name = "second"};
    chains = backend_aes_chains_portable;
    return core_reset(state);
}

static void faulty(uint8_t *state, const uint8_t *stripes, size_t count)
{
    state[0] ^= stripes[count];
}

static int self_test(void)
{
    return PROVIDER_CALL(SELF_TEST, self_test)(core.provider);
}

TEST(a_faulty_kernel_gives_way_to_the_next)
{
    first.kernels[DIGEST_MJH].compress = faulty;
    second.kernels[DIGEST_MJH].compress = faulty;
    first.kernels[DIGEST_AVON] = chains.kernels[DIGEST_AVON];
    second.kernels[DIGEST_AVON].compress = faulty;
    second.kernels[DIGEST_AVON_16LANES].compress = faulty;

    assert_true(core_load());
    assert_string_equal(core_parameter("fallbacks"), "MJH=first,MJH=second,AVON-16LANES=second");
    assert_non_null(strstr(core_parameter("backends"), ",MJH=portable,"));
    assert_non_null(strstr(core_parameter("backends"), ",AVON=first,"));
    assert_true(self_test());
}

TEST(a_digest_without_a_good_kernel_is_withheld_with_those_built_on_it)
{
    chains.kernels[DIGEST_HIROSE_DBL].compress = faulty;

    assert_true(core_load());
    assert_string_equal(core_parameter("fallbacks"), "HIROSE-DBL=portable");
    assert_null(core_algorithm("HIROSE-DBL"));
    assert_null(core_algorithm("HIROSE-DBL-16LANES"));
    assert_null(core_algorithm("KNUDSEN-PRENEEL"));
    assert_null(strstr(core_parameter("backends"), "HIROSE"));
    assert_non_null(core_algorithm("MJH"));
    assert_false(self_test());
    assert_error("self-test failed", "HIROSE-DBL");
}

TEST(the_self_test_runs_the_kernels_again)
{
    assert_true(core_load());
    assert_string_equal(core_parameter("fallbacks"), "");
    chains.kernels[DIGEST_LP231].compress = faulty;
    assert_false(self_test());
    assert_error("self-test failed", "LP231");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_faulty_kernel_gives_way_to_the_next, reset, core_unload),
        cmocka_unit_test_setup_teardown(
            a_digest_without_a_good_kernel_is_withheld_with_those_built_on_it, reset, core_unload),
        cmocka_unit_test_setup_teardown(the_self_test_runs_the_kernels_again, reset, core_unload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
