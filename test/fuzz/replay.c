/* Runs a fuzz target on the inputs kept in vectors/, with any compiler and no libFuzzer. */
#include "fuzz/target.h"

TEST(the_kept_inputs_pass)
{
    struct vectors line;
    uint8_t data[sizeof line.line / 2];
    int count = 0;

    for (vectors_open(&line, KEPT_INPUTS); vectors_next(&line); count++) {
        LLVMFuzzerTestOneInput(data, from_hex(data, sizeof data, line.field[0]));
    }
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_kept_inputs_pass)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
