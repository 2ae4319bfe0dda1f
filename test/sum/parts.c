/* The part sizes of files that are too large for a test to hash. */
#include "support/testing.h"

#include "sum/format/format.h"

static const uint64_t mib = 1 << 20;

static void expect_guess(uint64_t file_size, uint64_t part_size)
{
    const struct checksum value = {.parts = count_parts(file_size, part_size)};
    const guess_array guesses = guess_part_sizes(&value, &(size_array){0}, file_size);
    int found = 0;

    for (size_t i = 0; i < guesses.count; i++) {
        const struct guess guess = guesses.items[i];

        assert_true(count_parts(file_size, guess.size) + guess.ends_empty == value.parts);
        found += guess.size == part_size && !guess.ends_empty;
    }
    assert_int_equal(found, 1);
    free(guesses.items);
}

TEST(the_number_of_parts_picks_the_uploader)
{
    expect_guess(1000 * mib, 8 * mib);
    expect_guess(1000 * mib, 17179870);
    expect_guess(50000 * mib, 5 * mib);
    expect_guess(60001 * mib, 7 * mib);   /* rclone */
    expect_guess(200000 * mib, 32 * mib); /* boto3 */
    expect_guess(60000000000, 6000001);   /* the SDK for Go */
    expect_guess(60000000000, 6000000);   /* the SDK for JavaScript */
    expect_guess(90000000001, 9000001);   /* the CRT client */
}

TEST(a_list_inherits_a_chosen_size_but_not_a_doubled_one)
{
    assert_true(has_default_part_size(&(struct checksum){{NULL, 16 * mib}, 5001, {0}, DOUBT_NONE}));
    assert_false(
        has_default_part_size(&(struct checksum){{NULL, 16 * mib}, 5000, {0}, DOUBT_NONE}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_number_of_parts_picks_the_uploader),
        cmocka_unit_test(a_list_inherits_a_chosen_size_but_not_a_doubled_one),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
