/* The driver of the trees' kernels, with a kernel that only notes where it is sent. */
#include "kernel/groups.h"
#include "support/testing.h"

enum { UNIT = 4, ROW = 64, ROWS = 16, STRIPE = ROWS * ROW, MOST_STRIPES = 20 };

static uint8_t input[MOST_STRIPES * STRIPE];
static size_t group_size;
static size_t input_size;
static int reads[sizeof input];
static bool prefetched_early[sizeof input];

static void note(uint8_t *state, const uint8_t *in, size_t count, size_t ahead, size_t row_size)
{
    (void)state;
    assert_int_equal(row_size, ROW);
    assert_true(count > 0);
    for (size_t at = (size_t)(in - input); count > 0; count--, at += STRIPE) {
        assert_true(at + ahead + ROWS * group_size <= input_size);
        for (size_t i = 0; i < ROWS * group_size; i++) {
            prefetched_early[at + ahead + i] |= reads[at + ahead + i] == 0;
            reads[at + i / group_size * ROW + i % group_size]++;
        }
    }
}

TEST(every_byte_is_read_once_and_no_prefetch_leaves_the_input)
{
    uint8_t row[ROW];

    for (group_size = ROW / 4; group_size <= ROW; group_size *= 2) {
        for (input_size = STRIPE; input_size <= sizeof input; input_size += STRIPE) {
            memset(reads, 0, sizeof reads);
            memset(prefetched_early, 0, sizeof prefetched_early);
            compress_in_groups(note, group_size / UNIT, UNIT, ROWS * UNIT, row, input,
                               input_size / STRIPE, ROW / UNIT);
            for (size_t i = 0; i < sizeof input; i++) {
                assert_int_equal(reads[i], i < input_size);
                assert_true(prefetched_early[i] || i < PREFETCH_DISTANCE || i >= input_size);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_is_read_once_and_no_prefetch_leaves_the_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
