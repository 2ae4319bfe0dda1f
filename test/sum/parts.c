/* The part sizes of files that are too large for a test to hash. */
#include "support/testing.h"

#include "sum/parts.h"

static const uint64_t mib = 1 << 20;

static void expect_only_guess(uint64_t file_size, uint64_t part_size)
{
    const struct checksum value = {.parts = count_parts(file_size, part_size)};
    uint64_t sizes[MOST_GUESSES];

    assert_int_equal(guess_part_sizes(&value, 0, file_size, sizes), 1);
    assert_true(sizes[0] == part_size);
}

TEST(the_number_of_parts_picks_the_uploader)
{
    expect_only_guess(1000 * mib, 8 * mib);
    expect_only_guess(1000 * mib, 17179870);
    expect_only_guess(50000 * mib, 5 * mib);
    expect_only_guess(60001 * mib, 7 * mib);   /* rclone */
    expect_only_guess(200000 * mib, 32 * mib); /* boto3 */
}

TEST(a_list_inherits_a_chosen_size_but_not_a_doubled_one)
{
    assert_true(has_usual_part_size(&(struct checksum){{NULL, 16 * mib}, 5001, {0}}));
    assert_false(has_usual_part_size(&(struct checksum){{NULL, 16 * mib}, 5000, {0}}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_number_of_parts_picks_the_uploader),
        cmocka_unit_test(a_list_inherits_a_chosen_size_but_not_a_doubled_one),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
