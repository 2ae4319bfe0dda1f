/* Every algorithm in every call, against the model. */
#include "library/user.h"

/* The pattern repeats after PERIOD bytes, so rows of that size all hold its start. */
enum { PERIOD = 251, COUNT = 5, PREFIX = 70 };

static const size_t sizes[COUNT] = {3, 0, 1100, 64, 200};
static uint8_t digests[COUNT * AESHASH_MAX_SIZE];

static void check_whole_messages(const aeshash_algorithm *algorithm)
{
    const void *const data[COUNT] = {pattern(), NULL, pattern(), pattern(), pattern()};
    uint8_t rows[COUNT * PERIOD];

    assert_ok(aeshash_one(algorithm, NULL, 0, digests));
    assert_of_pattern(algorithm, digests, 0, 0);
    pattern_fill(rows, sizeof rows);
    assert_ok(aeshash_one(algorithm, rows, 100, rows + 1));
    assert_of_pattern(algorithm, rows + 1, 0, 100);

    assert_ok(aeshash_many(algorithm, data, sizes, COUNT, digests));
    pattern_fill(rows, sizeof rows);
    assert_ok(aeshash_rows(algorithm, rows, PERIOD, COUNT, rows));
    for (size_t i = 0; i < COUNT; i++) {
        assert_of_pattern(algorithm, digests, i, sizes[i]);
        assert_of_pattern(algorithm, rows, i, PERIOD);
    }
    assert_ok(aeshash_rows(algorithm, NULL, 0, COUNT, digests));
    assert_of_pattern(algorithm, digests, COUNT - 1, 0);
}

static void check_prefixes_and_pieces(const aeshash_algorithm *algorithm)
{
    const uint8_t *rest = pattern() + PREFIX;
    const void *const data[COUNT] = {rest, NULL, rest, rest, rest};
    aeshash_context *prefix = begun(algorithm, PREFIX);
    aeshash_context *contexts[COUNT];
    uint8_t in_pieces[sizeof digests];

    assert_ok(aeshash_rows_after(prefix, rest, PERIOD, COUNT, digests));
    assert_of_pattern(algorithm, digests, COUNT - 1, PREFIX + PERIOD);
    assert_ok(aeshash_many_after(prefix, data, sizes, COUNT, digests));
    for (size_t i = 0; i < COUNT; i++) {
        assert_of_pattern(algorithm, digests, i, PREFIX + sizes[i]);
        contexts[i] = begun(algorithm, i);
        assert_ok(aeshash_copy(contexts[i], prefix));
    }
    assert_ends_at(algorithm, prefix, PREFIX);

    assert_ok(aeshash_update_many(contexts, data, sizes, COUNT));
    assert_ok(aeshash_final_many(contexts, COUNT, in_pieces));
    assert_memory_equal(in_pieces, digests, COUNT * aeshash_size(algorithm));
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(aeshash_update(contexts[i], rest, 1), AESHASH_ERROR_FINISHED);
        assert_ok(aeshash_reset(contexts[i]));
        assert_ends_at(algorithm, contexts[i], 0);
    }
}

static void check_saving(const aeshash_algorithm *algorithm)
{
    const size_t size = aeshash_saved_size(algorithm);
    aeshash_context *first = begun(algorithm, PREFIX);
    aeshash_context *second = begun(algorithm, 1);
    uint8_t *saved = malloc(size);

    assert_int_equal(aeshash_save(first, saved, size - 1), AESHASH_ERROR_NO_ROOM);
    assert_ok(aeshash_save(first, saved, size));
    aeshash_free(first);
    assert_ok(aeshash_restore(second, saved, size));
    assert_ok(aeshash_update(second, pattern() + PREFIX, 1));
    assert_ends_at(algorithm, second, PREFIX + 1);
    free(saved);
}

TEST(every_listed_algorithm_works_in_every_call)
{
    aeshash_standing standing;
    const char *name;
    size_t index = 0;

    for (; aeshash_list(index, &name, &standing) == AESHASH_OK; index++) {
        const aeshash_algorithm *algorithm = found(name);

        assert_string_equal(aeshash_name(algorithm), name);
        assert_int_equal(aeshash_standing_of(algorithm), standing);
        assert_int_equal(aeshash_is_fsverity(algorithm), strncmp(name, "FSVERITY", 8) == 0);
        assert_non_null(aeshash_backend(algorithm));
        check_whole_messages(algorithm);
        check_prefixes_and_pieces(algorithm);
        check_saving(algorithm);
    }
    assert_true(index >= 34);
}

TEST(an_algorithm_is_found_once_under_all_its_names)
{
    assert_ptr_equal(found("sha256"), found("SHA2-256"));
    assert_ptr_equal(found("Sha-512/256"), found("sha512-256"));
    assert_int_equal(aeshash_standing_of(found("sha256")), AESHASH_STANDARD);
    assert_int_equal(aeshash_standing_of(found("lp362")), AESHASH_BROKEN);
    assert_int_equal(aeshash_block_size(found("sha384")), 128);
}

TEST(a_batch_takes_the_parameters_of_its_prefix)
{
    enum { BLOCK = 1024, BLOCKS = 3, LENGTH = BLOCKS * BLOCK + 5 };
    const aeshash_algorithm *algorithm = found("fsverity-sha256");
    aeshash_context *context = begun(algorithm, 0);
    uint8_t leaves[BLOCKS * 32];
    uint8_t spread[32];
    uint8_t streamed[32];

    assert_ok(aeshash_fsverity_set(context, BLOCK, "salt", 4));
    assert_ok(aeshash_rows_after(context, pattern(), LENGTH, 1, digests));
    assert_ok(aeshash_fsverity_leaves(context, pattern(), BLOCKS, leaves));
    assert_ok(aeshash_fsverity_append(context, leaves, BLOCKS));
    assert_ok(aeshash_update(context, pattern() + BLOCKS * BLOCK, 5));
    assert_ok(aeshash_final(context, spread));

    assert_ok(aeshash_reset(context));
    assert_ok(aeshash_fsverity_set(context, BLOCK, "salt", 4));
    assert_ok(aeshash_update(context, pattern(), LENGTH));
    assert_ok(aeshash_final(context, streamed));
    assert_memory_equal(digests, streamed, 32);
    assert_memory_equal(spread, streamed, 32);

    assert_ok(aeshash_reset(context));
    assert_ends_at(algorithm, context, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_listed_algorithm_works_in_every_call),
        cmocka_unit_test(an_algorithm_is_found_once_under_all_its_names),
        cmocka_unit_test(a_batch_takes_the_parameters_of_its_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
