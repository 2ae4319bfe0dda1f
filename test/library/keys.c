/* HMAC, HKDF and PBKDF2 through the public calls, against the reference model. */
#include "library/user.h"

/* The key and the message differ, since they start at different places in the pattern. */
#define KEY (pattern() + 7)

static aeshash_context *keyed(const aeshash_algorithm *algorithm, size_t key_size)
{
    aeshash_context *context = begun(algorithm, 0);

    assert_ok(aeshash_set_key(context, key_size > 0 ? KEY : NULL, key_size));
    return context;
}

static void assert_hmac(const aeshash_algorithm *algorithm, size_t key_size, size_t length,
                        const uint8_t *actual)
{
    uint8_t expected[AESHASH_MAX_SIZE];

    assert_memory_equal(
        actual, expected,
        reference_hmac(aeshash_name(algorithm), KEY, key_size, pattern(), length, expected));
}

static void for_each_algorithm(void (*check)(const aeshash_algorithm *))
{
    const char *name = NULL;
    aeshash_standing standing;

    for (size_t i = 0; aeshash_list(i, &name, &standing) == AESHASH_OK; i++) {
        check(found(name));
    }
}

static void check_every_call(const aeshash_algorithm *algorithm)
{
    enum { HEAD = 5, COUNT = 3 };
    const size_t block = aeshash_block_size(algorithm);
    const size_t size = aeshash_size(algorithm);
    const size_t key_sizes[] = {0, 1, block, block + 1};
    const void *const data[COUNT] = {pattern() + HEAD, pattern() + HEAD, pattern() + HEAD};
    const size_t sizes[COUNT] = {0, 200, 60};
    uint8_t out[COUNT * AESHASH_MAX_SIZE];

    for (int k = 0; k < COUNT_OF(key_sizes); k++) {
        aeshash_context *contexts[COUNT] = {keyed(algorithm, key_sizes[k]), begun(algorithm, 9),
                                            keyed(algorithm, 3)};

        assert_ok(aeshash_update(contexts[0], pattern(), HEAD));
        assert_int_equal(aeshash_length(contexts[0]), block + HEAD);
        assert_ok(aeshash_peek(contexts[0], out));
        assert_hmac(algorithm, key_sizes[k], HEAD, out);
        assert_ok(aeshash_rows_after(contexts[0], data[0], 70, 1, out));
        assert_hmac(algorithm, key_sizes[k], HEAD + 70, out);
        assert_ok(aeshash_packed_after(contexts[0], pattern(), 99, (uint64_t[]){HEAD, 99}, 1, out));
        assert_hmac(algorithm, key_sizes[k], 99, out);
        assert_ok(aeshash_many_after(contexts[0], data, sizes, COUNT, out));
        for (size_t i = 0; i < COUNT; i++) {
            assert_hmac(algorithm, key_sizes[k], HEAD + sizes[i], out + i * size);
            assert_ok(aeshash_copy(contexts[i], contexts[0]));
        }
        assert_ok(aeshash_update_many(contexts, data, sizes, COUNT));
        assert_ok(aeshash_final_many(contexts, COUNT, out));
        for (size_t i = 0; i < COUNT; i++) {
            assert_hmac(algorithm, key_sizes[k], HEAD + sizes[i], out + i * size);
            aeshash_free(contexts[i]);
        }
    }
}

TEST(every_call_honours_a_key_of_any_size)
{
    for_each_algorithm(check_every_call);
}

static void check_replacing(const aeshash_algorithm *algorithm)
{
    aeshash_context *plain = begun(algorithm, 9);
    aeshash_context *contexts[] = {keyed(algorithm, 4), keyed(algorithm, 4), keyed(algorithm, 4)};
    uint8_t saved[4096], out[AESHASH_MAX_SIZE];

    assert_int_equal(aeshash_save(contexts[0], saved, sizeof saved), AESHASH_ERROR_KEYED);
    assert_ok(aeshash_set_key(contexts[0], KEY, 200));
    assert_ok(aeshash_final(contexts[0], out));
    assert_hmac(algorithm, 200, 0, out);

    assert_ok(aeshash_copy(contexts[1], plain));
    assert_ends_at(algorithm, contexts[1], 9);
    assert_ok(aeshash_save(plain, saved, sizeof saved));
    assert_ok(aeshash_reset(contexts[0]));
    for (int i = 0; i < COUNT_OF(contexts); i += 2) {
        assert_int_equal(aeshash_restore(contexts[i], saved, aeshash_saved_size(algorithm)),
                         AESHASH_ERROR_KEYED);
        aeshash_free(contexts[i]);
    }
    aeshash_free(plain);
}

TEST(a_key_is_neither_saved_nor_lost_by_a_restore)
{
    for_each_algorithm(check_replacing);
}

static void assert_needs_key(aeshash_context *context)
{
    const void *const data[] = {"a"};
    uint8_t out[4096];
    const int errors[] = {
        aeshash_update(context, "a", 1),
        aeshash_final(context, out),
        aeshash_peek(context, out),
        aeshash_restart(context),
        aeshash_save(context, out, sizeof out),
        aeshash_many_after(context, data, (size_t[]){1}, 1, out),
        aeshash_rows_after(context, "a", 1, 1, out),
        aeshash_packed_after(context, "a", 1, (uint64_t[]){0, 1}, 1, out),
        aeshash_update_many(&context, data, (size_t[]){1}, 1),
        aeshash_final_many(&context, 1, out),
    };

    for (int i = 0; i < COUNT_OF(errors); i++) {
        assert_int_equal(errors[i], AESHASH_ERROR_NO_KEY);
    }
}

static void check_reset(const aeshash_algorithm *algorithm)
{
    aeshash_context *context = keyed(algorithm, 4);
    aeshash_context *copy = begun(algorithm, 0);
    uint8_t out[AESHASH_MAX_SIZE];

    for (int resets = 0; resets < 2; resets++) {
        assert_ok(aeshash_reset(context));
        assert_needs_key(context);
    }
    assert_ok(aeshash_copy(copy, context));
    assert_needs_key(copy);

    /* Parameters still come before the key. */
    if (aeshash_is_fsverity(algorithm)) {
        assert_ok(aeshash_fsverity_set(context, AESHASH_FSVERITY_DEFAULT_BLOCK, NULL, 0));
    }
    assert_ok(aeshash_set_key(context, KEY, 9));
    assert_ok(aeshash_update(context, pattern(), 70));
    assert_ok(aeshash_final(context, out));
    assert_hmac(algorithm, 9, 70, out);
    aeshash_free(copy);
    aeshash_free(context);
}

TEST(a_keyed_context_that_is_reset_refuses_to_hash)
{
    for_each_algorithm(check_reset);
}

static void check_restart(const aeshash_algorithm *algorithm)
{
    aeshash_context *context = keyed(algorithm, 200);
    aeshash_context *plain = begun(algorithm, 300);
    uint8_t out[AESHASH_MAX_SIZE];

    assert_ok(aeshash_update(context, KEY, 1100));
    for (size_t length = 0; length < 200; length += 67) {
        assert_ok(aeshash_restart(context));
        assert_ok(aeshash_update(context, pattern(), length));
        assert_ok(aeshash_final(context, out));
        assert_hmac(algorithm, 200, length, out);
    }
    aeshash_free(context);
    assert_ok(aeshash_restart(plain));
    assert_ends_at(algorithm, plain, 0);
}

TEST(a_restart_keeps_the_key)
{
    for_each_algorithm(check_restart);
    assert_int_equal(aeshash_restart(NULL), AESHASH_ERROR_NULL);
}

static void check_whole(const aeshash_algorithm *algorithm)
{
    const size_t block = aeshash_block_size(algorithm);
    const size_t sizes[] = {0, 1, block, block + 1, 700};
    uint8_t both[700];

    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const size_t length = sizes[(i + 2) % COUNT_OF(sizes)];

        memcpy(both, pattern(), sizeof both);
        assert_ok(aeshash_hmac(algorithm, sizes[i] ? KEY : NULL, sizes[i], length ? both : NULL,
                               length, both));
        assert_hmac(algorithm, sizes[i], length, both);
    }
    assert_int_equal(aeshash_hmac(algorithm, NULL, 1, "", 0, both), AESHASH_ERROR_NULL);
    assert_int_equal(aeshash_hmac(algorithm, "", 0, NULL, 1, both), AESHASH_ERROR_NULL);
    assert_int_equal(aeshash_hmac(algorithm, "", 0, "", 0, NULL), AESHASH_ERROR_NULL);
}

TEST(one_call_gives_a_whole_hmac)
{
    for_each_algorithm(check_whole);
}

static void check_hkdf(const aeshash_algorithm *algorithm)
{
    static uint8_t expected[AESHASH_HKDF_MAX_DIGESTS * AESHASH_MAX_SIZE], out[sizeof expected + 1];
    const size_t longest = AESHASH_HKDF_MAX_DIGESTS * aeshash_size(algorithm);
    uint8_t extracted[AESHASH_MAX_SIZE];

    if (!aeshash_is_sha2(algorithm)) {
        assert_int_equal(aeshash_hkdf(algorithm, "a", 1, "", 0, "", 0, out, 1),
                         AESHASH_ERROR_NOT_SHA2);
        return;
    }
    for (size_t trial = 0; trial < 60; trial++) {
        const size_t size = trial == 0 ? longest : random_below(200);
        const size_t secret = random_below(300), salt = random_below(200), info = trial * 3;

        out[size] = 0xa5;
        reference_hkdf(aeshash_name(algorithm), KEY, salt, pattern(), secret, KEY + 1, info,
                       expected, size);
        assert_ok(aeshash_hkdf(algorithm, pattern(), secret, KEY, salt, KEY + 1, info, out, size));
        assert_memory_equal(out, expected, size);
        assert_ok(aeshash_hmac(algorithm, KEY, salt, pattern(), secret, extracted));
        memset(out, 0, size);
        assert_ok(aeshash_hkdf_expand(algorithm, extracted, aeshash_size(algorithm),
                                      info ? KEY + 1 : NULL, info, out, size));
        assert_memory_equal(out, expected, size);
        assert_int_equal(out[size], 0xa5);
    }
    assert_int_equal(aeshash_hkdf(algorithm, "a", 1, NULL, 0, NULL, 0, out, longest + 1),
                     AESHASH_ERROR_TOO_LONG);
    assert_int_equal(aeshash_hkdf_expand(algorithm, "a", 1, out + 99, 1, out, 100),
                     AESHASH_ERROR_OVERLAP);
    assert_int_equal(aeshash_hkdf(algorithm, "a", 1, NULL, 1, "", 0, out, 1), AESHASH_ERROR_NULL);
}

TEST(hkdf_takes_any_sizes_with_sha2_alone)
{
    for_each_algorithm(check_hkdf);
}

TEST(tags_are_equal_only_in_every_bit_and_in_size)
{
    uint8_t tag[AESHASH_MAX_SIZE];

    memcpy(tag, pattern(), sizeof tag);
    assert_int_equal(aeshash_equal(tag, sizeof tag, pattern(), sizeof tag), 1);
    assert_int_equal(aeshash_equal(tag, sizeof tag, pattern(), sizeof tag - 1), 0);
    assert_int_equal(aeshash_equal(tag, 0, pattern(), 0), 0);
    assert_int_equal(aeshash_equal(NULL, 1, tag, 1), 0);
    for (size_t bit = 0; bit < 8 * sizeof tag; bit++) {
        tag[bit / 8] ^= 1 << bit % 8;
        assert_int_equal(aeshash_equal(tag, sizeof tag, pattern(), sizeof tag), 0);
        tag[bit / 8] ^= 1 << bit % 8;
    }
}

/* HMAC by its definition, over a context's own parameters. */
static void hmac_by_hand(const aeshash_context *empty, const aeshash_algorithm *algorithm,
                         size_t length, uint8_t *out)
{
    aeshash_context *context = begun(algorithm, 0);
    uint8_t block[2 * AESHASH_MAX_SIZE] = {0};

    assert_ok(aeshash_rows_after(empty, KEY, 2000, 1, block));
    for (int is_outer = 0; is_outer < 2; is_outer++) {
        assert_ok(aeshash_copy(context, empty));
        for (size_t i = 0; i < aeshash_block_size(algorithm); i++) {
            assert_ok(aeshash_update(context, &(uint8_t){block[i] ^ (is_outer ? 0x5c : 0x36)}, 1));
        }
        assert_ok(aeshash_update(context, is_outer ? out : pattern(),
                                 is_outer ? aeshash_size(algorithm) : length));
        assert_ok(aeshash_final(context, out));
    }
    aeshash_free(context);
}

TEST(a_key_keeps_the_parameters)
{
    const aeshash_algorithm *algorithms[] = {found("fsverity-sha512"), found("s3-sha256")};
    aeshash_context *contexts[] = {begun(algorithms[0], 0), begun(algorithms[1], 0)};

    assert_ok(aeshash_fsverity_set(contexts[0], 1024, "salt", 4));
    assert_ok(aeshash_parts_set(contexts[1], 1025));
    for (int i = 0; i < COUNT_OF(contexts); i++) {
        uint8_t expected[AESHASH_MAX_SIZE], out[2][AESHASH_MAX_SIZE];

        hmac_by_hand(contexts[i], algorithms[i], PATTERN_SIZE, expected);
        assert_ok(aeshash_set_key(contexts[i], KEY, 2000));
        assert_ok(aeshash_final(contexts[i], out[0]));
        assert_ok(aeshash_restart(contexts[i]));
        assert_ok(aeshash_update(contexts[i], pattern(), PATTERN_SIZE));
        assert_ok(aeshash_peek(contexts[i], out[0]));
        assert_ok(aeshash_final(contexts[i], out[1]));
        assert_memory_equal(out[0], expected, aeshash_size(algorithms[i]));
        assert_memory_equal(out[1], expected, aeshash_size(algorithms[i]));
        aeshash_free(contexts[i]);
    }
}

/* The library takes a few thousand rows at a time through both of HMAC's hashes. */
TEST(many_keyed_rows_may_be_hashed_in_place)
{
    enum { COUNT = 7001, ROW = 40, SIZE = 32 };
    static uint8_t rows[COUNT * ROW];
    aeshash_context *context = keyed(found("sha256"), 16);

    pattern_fill(rows, sizeof rows);
    assert_ok(aeshash_rows_after(context, rows, ROW, COUNT, rows));
    for (size_t i = 0; i < COUNT; i++) {
        uint8_t expected[AESHASH_MAX_SIZE];

        reference_hmac("SHA2-256", KEY, 16, pattern() + i * ROW % 251, ROW, expected);
        assert_memory_equal(rows + i * SIZE, expected, SIZE);
    }
    aeshash_free(context);
}

static void check_pbkdf2(const aeshash_algorithm *algorithm)
{
    enum { MOST = 11 * AESHASH_MAX_SIZE, PAINT = 0xa5 };
    uint8_t expected[MOST], out[MOST + 1];

    if (!aeshash_is_sha2(algorithm)) {
        assert_int_equal(aeshash_pbkdf2(algorithm, "", 0, "", 0, 1, out, 1),
                         AESHASH_ERROR_NOT_SHA2);
        return;
    }
    assert_memory_equal(aeshash_name(algorithm), "SHA2-", 5);
    for (size_t size = 0; size <= 11 * aeshash_size(algorithm); size += 1 + random_below(30)) {
        const size_t password_size = random_below(300);
        const size_t salt_size = random_below(300);
        const unsigned iterations = 1 + (unsigned)random_below(4);

        memset(out, PAINT, sizeof out);
        assert_ok(aeshash_pbkdf2(algorithm, KEY, password_size, pattern(), salt_size, iterations,
                                 out, size));
        reference_pbkdf2(aeshash_name(algorithm), KEY, password_size, pattern(), salt_size,
                         iterations, expected, size);
        assert_memory_equal(out, expected, size);
        assert_int_equal(out[size], PAINT);
    }
    memcpy(out, KEY, MOST);
    assert_ok(aeshash_pbkdf2(algorithm, out, 50, out + 50, 300, 2, out, MOST));
    reference_pbkdf2(aeshash_name(algorithm), KEY, 50, KEY + 50, 300, 2, expected, MOST);
    assert_memory_equal(out, expected, MOST);
}

TEST(pbkdf2_takes_any_sizes_with_sha2_alone)
{
    for_each_algorithm(check_pbkdf2);
}

TEST(pbkdf2_gives_a_key_of_rfc_7914)
{
    uint8_t key[64];

    assert_ok(aeshash_pbkdf2(found("sha256"), "Password", 8, "NaCl", 4, 80000, key, sizeof key));
    assert_hex_equal(key, sizeof key,
                     "4ddcd8f60b98be21830cee5ef22701f9641a4418d04c0414aeff08876b34ab56"
                     "a1d425a1225833549adb841b51c9b3176a272bdebba1d078478f62b397f33c8d");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_honours_a_key_of_any_size),
        cmocka_unit_test(a_key_is_neither_saved_nor_lost_by_a_restore),
        cmocka_unit_test(a_keyed_context_that_is_reset_refuses_to_hash),
        cmocka_unit_test(a_restart_keeps_the_key),
        cmocka_unit_test(one_call_gives_a_whole_hmac),
        cmocka_unit_test(hkdf_takes_any_sizes_with_sha2_alone),
        cmocka_unit_test(tags_are_equal_only_in_every_bit_and_in_size),
        cmocka_unit_test(a_key_keeps_the_parameters),
        cmocka_unit_test(many_keyed_rows_may_be_hashed_in_place),
        cmocka_unit_test(pbkdf2_takes_any_sizes_with_sha2_alone),
        cmocka_unit_test(pbkdf2_gives_a_key_of_rfc_7914),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
