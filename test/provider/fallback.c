/* The self-check at an algorithm's first use, with lists of kernels of this file's own in place of
 * the build's. */
#include "support/core.h"
#include "support/fake_core.h"

extern const struct kernel backend_aes_chains_portable[], backend_aes_clmul_portable[],
    backend_aes_trees_portable[], backend_sha256_lanes_portable[], backend_sha512_lanes_portable[],
    backend_sha256_many_portable[], backend_sha256_sms_portable[], backend_sha512_sms_portable[],
    backend_sha256_pbkdf2_lanes_portable[], backend_sha512_pbkdf2_lanes_portable[];

/* The policy puts these names in this order, ahead of "portable", for every design. */
#define FIRST "aesni-avx"
#define SECOND "aesni"

static struct kernel added[8];
static struct kernel chains[PRIMITIVE_COUNT];

const struct kernel *const built_kernels[] = {
    added,
    chains,
    backend_aes_clmul_portable,
    backend_aes_trees_portable,
    backend_sha256_lanes_portable,
    backend_sha512_lanes_portable,
    backend_sha256_sms_portable,
    backend_sha512_sms_portable,
    backend_sha256_pbkdf2_lanes_portable,
    backend_sha512_pbkdf2_lanes_portable,
    NULL,
};

static int reset(void **state)
{
    memset(added, 0, sizeof added);
    for (int i = 0; backend_aes_chains_portable[i].backend; i++) {
        chains[i] = backend_aes_chains_portable[i];
    }
    return core_reset(state);
}

static struct kernel *chain_of(enum primitive_id primitive)
{
    struct kernel *kernel = chains;

    while (kernel->primitive != primitive) {
        kernel++;
    }
    return kernel;
}

static void faulty(uint8_t *state, const uint8_t *blocks, size_t count)
{
    state[0] ^= blocks[count];
}

static void faulty_lanes(uint8_t *state, const uint8_t *stripes, size_t count, size_t lanes)
{
    state[lanes] ^= stripes[count];
}

static void faulty_many(uint8_t *const to[], const uint8_t *const from[],
                        const uint8_t *const blocks[], size_t count, size_t ahead,
                        const void *padding)
{
    (void)padding;
    to[0][ahead] = to[1][ahead] = from[0][0] ^ blocks[0][count];
}

static int self_test(void)
{
    return PROVIDER_CALL(SELF_TEST, self_test)(core.provider);
}

TEST(a_faulty_kernel_gives_way_to_the_next)
{
    added[0] = (struct kernel){FIRST, 0, PRIMITIVE_MJH, SHAPE_STREAM, 1, .stream = faulty};
    added[1] = (struct kernel){SECOND, 0, PRIMITIVE_MJH, SHAPE_STREAM, 1, .stream = faulty};
    added[2] = *chain_of(PRIMITIVE_AVON);
    added[2].backend = FIRST;
    added[3] = (struct kernel){SECOND, 0, PRIMITIVE_AVON, SHAPE_STREAM, 1, .stream = faulty};
    added[4] = (struct kernel){SECOND, 0, PRIMITIVE_AVON, SHAPE_LANES, 4, .lanes = faulty_lanes};
    added[5] = (struct kernel){"shani",
                               0,
                               PRIMITIVE_SHA256,
                               SHAPE_MANY,
                               2,
                               .many = faulty_many,
                               .pad = backend_sha256_many_portable->pad};
    core.key = "sha2";
    core.value = "yes";

    assert_true(core_load());
    assert_string_equal(core_parameter("fallbacks"),
                        "MJH=" FIRST ",MJH=" SECOND
                        ",SHA256-SMS=shani,SHA2-256=shani,AVON-16LANES=" SECOND
                        ",FSVERITY-SHA256=shani,S3-SHA256=shani,DROPBOX-SHA256=shani");
    assert_non_null(strstr(core_parameter("backends"), ",MJH=portable,"));
    assert_non_null(strstr(core_parameter("backends"), ",AVON=" FIRST ","));
    assert_non_null(strstr(core_parameter("backends"), ",FSVERITY-SHA256=portable,"));
    assert_true(self_test());
}

static void assert_refused(const char *name)
{
    assert_null(core_digest(name).newctx(core.provider));
    assert_error("self-test failed", name);
}

static int kernel_calls;

static void counting(uint8_t *state, const uint8_t *blocks, size_t count)
{
    kernel_calls++;
    faulty(state, blocks, count);
}

TEST(no_kernel_runs_before_its_algorithm_is_used_and_the_check_is_made_once)
{
    chain_of(PRIMITIVE_MJH)->stream = counting;
    core.key = "accelerate";
    core.value = "yes";
    assert_true(core_load());

    const struct digest_calls avon = core_digest("AVON");
    avon.freectx(avon.newctx(core.provider));
    assert_int_equal(kernel_calls, 0);
    assert_refused("MJH");

    const int in_one_check = kernel_calls;
    assert_true(in_one_check > 0);
    assert_refused("MJH");
    assert_int_equal(kernel_calls, in_one_check);
}

TEST(a_digest_without_a_good_kernel_is_refused_with_those_built_on_it)
{
    chain_of(PRIMITIVE_HIROSE_DBL)->stream = faulty;

    assert_true(core_load());
    assert_string_equal(core_parameter("fallbacks"),
                        "HIROSE-DBL=portable,KNUDSEN-PRENEEL=portable,HIROSE-DBL-16LANES=portable");
    assert_refused("HIROSE-DBL");
    assert_refused("HIROSE-DBL-16LANES");
    assert_refused("KNUDSEN-PRENEEL");
    assert_null(strstr(core_parameter("backends"), "HIROSE"));
    assert_non_null(strstr(core_parameter("backends"), ",MJH="));
    assert_false(self_test());
    assert_error("self-test failed", "HIROSE-DBL");
}

TEST(the_self_test_runs_the_kernels_again)
{
    assert_true(core_load());
    assert_string_equal(core_parameter("fallbacks"), "");
    chain_of(PRIMITIVE_LP231)->stream = faulty;
    assert_false(self_test());
    assert_error("self-test failed", "LP231");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_faulty_kernel_gives_way_to_the_next, reset, core_unload),
        cmocka_unit_test_setup_teardown(
            a_digest_without_a_good_kernel_is_refused_with_those_built_on_it, reset, core_unload),
        cmocka_unit_test_setup_teardown(
            no_kernel_runs_before_its_algorithm_is_used_and_the_check_is_made_once, reset,
            core_unload),
        cmocka_unit_test_setup_teardown(the_self_test_runs_the_kernels_again, reset, core_unload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
