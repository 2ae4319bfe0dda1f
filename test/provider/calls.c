/* The provider's functions, called as any host might: out of order, and with bad arguments. */
#include "host.h"
#include "reference/reference.h"
#include "support/core.h"
#include "support/fake_core.h"

#define FINISHED "digest already finalised or not initialised"

enum { LENGTH = 1500 };

typedef void digest_test(const struct algorithm *algorithm, const struct digest_calls *call,
                         void *hash);

/* Each test gets a context that has absorbed LENGTH bytes. */
static void for_each_digest(digest_test *test)
{
    core.key = "sha2";
    core.value = "all";
    assert_true(core_load());
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        const struct digest_calls call = core_digest(algorithms[id].name);
        void *hash = call.newctx(core.provider);

        assert_true(call.init(hash, NULL) && call.update(hash, pattern(), LENGTH));
        test(&algorithms[id], &call, hash);
        call.freectx(hash);
        assert_int_equal(core.nonzero_bytes_freed, 0);
    }
}

static void assert_finishes(const struct algorithm *algorithm, const struct digest_calls *call,
                            void *hash)
{
    uint8_t expected[MAX_DIGEST_SIZE];
    uint8_t out[MAX_DIGEST_SIZE];
    size_t size = 0;

    assert_true(call->final(hash, out, &size, algorithm->size));
    assert_int_equal(size, reference_digest(algorithm->name, pattern(), LENGTH, expected));
    assert_memory_equal(out, expected, size);
}

static void check_bad_arguments(const struct algorithm *algorithm, const struct digest_calls *call,
                                void *hash)
{
    uint8_t out[MAX_DIGEST_SIZE];

    assert_true(call->update(hash, NULL, 0));
    assert_false(call->update(hash, NULL, 1));
    assert_error("null pointer", algorithm->name);
    assert_false(call->final(hash, NULL, NULL, sizeof out));
    assert_error("null pointer", algorithm->name);
    assert_false(call->final(hash, out, NULL, algorithm->size - 1));
    assert_error("output buffer too small", algorithm->name);
    if (SIZE_MAX > MAX_MESSAGE_LENGTH) {
        assert_false(call->update(hash, pattern(), (size_t)MAX_MESSAGE_LENGTH));
        assert_error("message longer than 2^61 - 1 bytes", algorithm->name);
    }
    assert_finishes(algorithm, call, hash);

    assert_false(call->init(NULL, NULL) || call->update(NULL, out, 1) || call->dupctx(NULL) ||
                 call->final(NULL, out, NULL, sizeof out) || call->serialize(NULL, NULL, NULL) ||
                 call->deserialize(NULL, out, sizeof out));
    call->freectx(NULL);
}

TEST(bad_arguments_fail_and_change_nothing)
{
    for_each_digest(check_bad_arguments);
}

static void assert_finished(const struct digest_calls *call, void *hash)
{
    uint8_t out[MAX_DIGEST_SIZE];

    assert_false(call->update(hash, pattern(), 1));
    assert_error(FINISHED, "");
    assert_false(call->final(hash, out, NULL, sizeof out));
    assert_error(FINISHED, "");
}

static void check_order(const struct algorithm *algorithm, const struct digest_calls *call,
                        void *hash)
{
    assert_finishes(algorithm, call, hash);

    void *others[] = {call->dupctx(hash), call->newctx(core.provider)};
    assert_finished(call, hash);
    for (int i = 0; i < COUNT_OF(others); i++) {
        assert_finished(call, others[i]);
        call->freectx(others[i]);
    }
    assert_true(call->init(hash, NULL) && call->update(hash, pattern(), LENGTH));
    assert_finishes(algorithm, call, hash);
}

TEST(only_init_follows_final_or_newctx)
{
    for_each_digest(check_order);
}

static void check_copies(const struct algorithm *algorithm, const struct digest_calls *call,
                         void *hash)
{
    void *copy = call->dupctx(hash);

    assert_finishes(algorithm, call, copy);
    call->copyctx(copy, hash);
    assert_finishes(algorithm, call, copy);
    call->copyctx(NULL, hash);
    call->copyctx(copy, hash);
    call->copyctx(copy, NULL);
    assert_finished(call, copy);
    call->freectx(copy);
}

TEST(copies_are_independent_and_freed_contexts_are_wiped)
{
    for_each_digest(check_copies);
}

static void check_saving(const struct algorithm *algorithm, const struct digest_calls *call,
                         void *hash)
{
    uint8_t saved[4096];
    size_t size = 0;

    assert_false(call->serialize(hash, NULL, NULL));
    assert_error("null pointer", algorithm->name);
    assert_true(call->serialize(hash, NULL, &size));
    assert_false(call->serialize(hash, saved, &(size_t){size - 1}));
    assert_error("output buffer too small", algorithm->name);
    assert_true(call->serialize(hash, saved, NULL));

    assert_true(call->init(hash, NULL));
    assert_false(call->deserialize(hash, saved, size - 1));
    assert_error("saved state has the wrong size", algorithm->name);
    assert_true(call->deserialize(hash, saved, size));
    assert_finishes(algorithm, call, hash);
}

TEST(states_are_saved_and_restored)
{
    for_each_digest(check_saving);
}

static void check_allocations(const struct algorithm *algorithm, const struct digest_calls *call,
                              void *hash)
{
    core.allocations_until_failure = 0;
    assert_null(call->newctx(core.provider));
    assert_error("memory allocation failed", "bytes");
    core.allocations_until_failure = 0;
    assert_null(call->dupctx(hash));
    assert_error("memory allocation failed", "bytes");
    assert_finishes(algorithm, call, hash);
}

TEST(each_allocation_may_fail)
{
    int allocations = 0;

    for (core.allocations_until_failure = 0; !core_load();
         core.allocations_until_failure = ++allocations) {
        assert_int_not_equal(core.reason, 0);
        assert_int_equal(core.live_allocations, 0);
        core.reason = 0;
    }
    assert_int_equal(allocations, core.live_allocations);
    assert_true(allocations > 0);
    assert_int_equal(core_unload(NULL), 0);

    core.allocations_until_failure = -1;
    for_each_digest(check_allocations);
}

TEST(a_bad_setting_stops_every_way_to_a_digest)
{
    uint8_t saved[4096];
    size_t size = sizeof saved;

    assert_true(core_load());
    struct digest_calls call = core_digest("AVON");
    void *hash = call.newctx(core.provider);
    assert_true(call.init(hash, NULL) && call.serialize(hash, saved, &size));
    call.freectx(hash);
    core_unload(NULL);

    core.key = "Cpu_disable";
    core.value = "avx3";
    assert_true(core_load());
    hash = call.newctx(core.provider);
    assert_false(call.init(hash, NULL));
    assert_error("bad aeshash setting", "cpu_disable has the bad value \"avx3\"");
    assert_false(call.deserialize(hash, saved, size));
    assert_error("bad aeshash setting", "avx3");
    assert_finished(&call, hash);
    call.freectx(hash);
}

static int reported_status(void)
{
    int status = -1;
    OSSL_PARAM requests[] = {{"status", OSSL_PARAM_INTEGER, &status, sizeof status, 0}, {0}};

    assert_true(PROVIDER_CALL(GET_PARAMS, get_params)(core.provider, requests));
    return status;
}

TEST(a_bad_setting_shows_in_the_status_and_the_self_test)
{
    assert_true(core_load());
    assert_int_equal(reported_status(), 1);
    core_unload(NULL);

    setenv("AESHASH_CPU_DISABLE", "bogus", 1);
    assert_true(core_load());
    assert_int_equal(reported_status(), 0);
    assert_false(PROVIDER_CALL(SELF_TEST, self_test)(core.provider));
    assert_error("bad aeshash setting", "bogus");
}

TEST(a_key_is_found_in_its_usual_spellings_with_one_upcall)
{
    static const char *const spellings[] = {"cpu_disable", "CPU_DISABLE", "Cpu_disable",
                                            "Cpu_Disable", "Sha2",        "ACCELERATE",
                                            "Legacy_Names"};

    core.value = "bogus";
    for (int i = 0; i < COUNT_OF(spellings); i++) {
        core.key = spellings[i];
        core.setting_upcalls = 0;
        assert_true(core_load());
        assert_int_equal(reported_status(), 0);
        assert_in_range(core.setting_upcalls, 1, 4);
        core_unload(NULL);
    }
}

TEST(reasons_keep_their_released_numbers)
{
    static const char *const released[] = {
        [1] = "null pointer",
        [2] = "output buffer too small",
        [3] = FINISHED,
        [4] = "message longer than 2^61 - 1 bytes",
        [5] = "saved state has the wrong size",
        [6] = "saved state is damaged",
        [7] = "saved state is from another digest",
        [8] = "saved state has an unknown version",
        [9] = "bad aeshash setting",
        [10] = "memory allocation failed",
        [11] = "parameter has the wrong type or size",
        [12] = "self-test failed",
    };
    for (int reason = 1; reason < COUNT_OF(released); reason++) {
        assert_string_equal(reason_text(reason), released[reason]);
    }
}

TEST(parameters_fit_the_requests_type_and_size)
{
    int8_t small = 0;
    uint64_t large = UINT64_MAX;
    char text[8] = "-------";
    OSSL_PARAM numbers[] = {{"size", OSSL_PARAM_INTEGER, &small, sizeof small, 0},
                            {"blocksize", OSSL_PARAM_UNSIGNED_INTEGER, &large, sizeof large, 0},
                            {"xof", OSSL_PARAM_INTEGER, NULL, 0, 0},
                            {"unknown", OSSL_PARAM_REAL, NULL, 0, 0},
                            {0}};
    OSSL_PARAM strings[] = {{"name", OSSL_PARAM_UTF8_STRING, text, sizeof text, 0},
                            {"name", OSSL_PARAM_UTF8_STRING, NULL, 0, 0},
                            {0}};

    assert_true(core_load());
    const struct digest_calls call = core_digest("SHA512-SMS");
    assert_true(call.get_params(numbers) && call.get_params(NULL));
    assert_true(small == 64 && large == 128 && numbers[2].return_size > 0);
    numbers[0].key = "blocksize";
    assert_false(call.get_params(numbers));
    numbers[3].key = "size";
    assert_false(call.get_params(numbers + 3));

    OSSL_FUNC_provider_get_params_fn *get = PROVIDER_CALL(GET_PARAMS, get_params);
    assert_true(get(core.provider, strings));
    assert_string_equal(text, "aeshash");
    assert_int_equal(strings[1].return_size, 7);
    strings[0].data_size = 6;
    assert_false(get(core.provider, strings));
    assert_error("parameter has the wrong type or size", "name");
    numbers[0].key = "version";
    assert_false(get(core.provider, numbers));
    assert_error("parameter has the wrong type or size", "version");
}

TEST(a_core_without_upcalls_is_enough)
{
    assert_true(OSSL_provider_init(NULL, &(OSSL_DISPATCH){0}, &core.functions, &core.provider));
    const struct digest_calls call = core_digest("AVON");
    void *hash = call.newctx(core.provider);

    assert_false(call.update(hash, pattern(), 1));
    assert_true(call.init(hash, NULL) && call.update(hash, pattern(), LENGTH));
    assert_finishes(&algorithms[ALGORITHM_AVON], &call, hash);
    call.freectx(hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_CORE(bad_arguments_fail_and_change_nothing),
        WITH_CORE(only_init_follows_final_or_newctx),
        WITH_CORE(copies_are_independent_and_freed_contexts_are_wiped),
        WITH_CORE(states_are_saved_and_restored),
        WITH_CORE(each_allocation_may_fail),
        WITH_CORE(a_bad_setting_stops_every_way_to_a_digest),
        WITH_CORE(a_bad_setting_shows_in_the_status_and_the_self_test),
        WITH_CORE(a_key_is_found_in_its_usual_spellings_with_one_upcall),
        cmocka_unit_test(reasons_keep_their_released_numbers),
        WITH_CORE(parameters_fit_the_requests_type_and_size),
        WITH_CORE(a_core_without_upcalls_is_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
