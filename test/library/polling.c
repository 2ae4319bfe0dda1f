/* A poll function is asked often, can stop any long call, and changes no digest. */
#include "library/user.h"

enum { LENGTH = 6 << 20, OUT_ROOM = 4 << 20 };

static const char *const names[] = {"sha256", "sha512", "sha256-8lanes", "fsverity-sha256",
                                    "s3-sha256"};
static uint8_t *message, *expected, *out;

struct polls {
    int count, stop_at;
};

static int poll_until(void *user)
{
    struct polls *polls = user;

    return ++polls->count == polls->stop_at;
}

static aeshash_context *polled(const aeshash_algorithm *algorithm, struct polls *polls)
{
    aeshash_context *context = begun(algorithm, 0);

    if (aeshash_parts_inner(algorithm)) {
        assert_ok(aeshash_parts_set(context, 100000));
    }
    assert_ok(aeshash_set_poll(context, polls ? poll_until : NULL, polls));
    return context;
}

TEST(a_stopped_update_can_go_on)
{
    for (int i = 0; i < COUNT_OF(names); i++) {
        const aeshash_algorithm *algorithm = found(names[i]);
        struct polls polls = {.stop_at = 2};
        aeshash_context *plain = polled(algorithm, NULL);
        aeshash_context *context = polled(algorithm, &polls);

        assert_int_equal(aeshash_update(context, message, LENGTH), AESHASH_ERROR_STOPPED);
        assert_int_equal(polls.count, 2);

        const size_t taken = (size_t)aeshash_length(context);
        assert_true(taken < LENGTH);
        assert_ok(aeshash_update(context, message + taken, LENGTH - taken));
        assert_ok(aeshash_final(context, out));
        assert_ok(aeshash_rows_after(plain, message, LENGTH, 1, expected));
        assert_memory_equal(out, expected, aeshash_size(algorithm));

        polls.count = 0;
        assert_ok(aeshash_restart(context));
        assert_int_equal(aeshash_update(context, message, LENGTH), AESHASH_ERROR_STOPPED);
        aeshash_free(context);
        aeshash_free(plain);
    }
}

static int always_stop(void *user)
{
    (void)user;
    return 1;
}

TEST(long_parts_advance_under_a_poll_that_always_stops)
{
    const aeshash_algorithm *algorithm = found("s3-sha256");
    aeshash_context *context = begun(algorithm, 0);

    assert_ok(aeshash_parts_set(context, (1 << 20) + 1));
    assert_ok(aeshash_rows_after(context, message, LENGTH, 1, expected));
    assert_ok(aeshash_set_poll(context, always_stop, NULL));
    for (size_t taken = 0; taken < LENGTH; taken = (size_t)aeshash_length(context)) {
        aeshash_update(context, message + taken, LENGTH - taken);
        assert_true(aeshash_length(context) > taken);
    }
    assert_ok(aeshash_final(context, out));
    assert_memory_equal(out, expected, aeshash_size(algorithm));
    aeshash_free(context);
}

static void check_rows(const aeshash_algorithm *algorithm, size_t size, size_t count)
{
    struct polls polls = {0};
    aeshash_context *plain = polled(algorithm, NULL);
    aeshash_context *context = polled(algorithm, &polls);

    assert_ok(aeshash_rows_after(plain, message, size, count, expected));
    assert_ok(aeshash_rows_after(context, message, size, count, out));
    assert_true(memcmp(out, expected, count * aeshash_size(algorithm)) == 0);
    assert_true(polls.count > 0);

    polls = (struct polls){.stop_at = 1};
    assert_int_equal(aeshash_rows_after(context, message, size, count, out), AESHASH_ERROR_STOPPED);
    assert_int_equal(polls.count, 1);
    aeshash_free(context);
    aeshash_free(plain);
}

TEST(a_batch_of_any_shape_can_be_stopped)
{
    for (int i = 0; i < COUNT_OF(names); i++) {
        check_rows(found(names[i]), 0, 4000);
        check_rows(found(names[i]), 1024, 1000);
        check_rows(found(names[i]), 100001, 20);
        check_rows(found(names[i]), 1 << 20, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_update_can_go_on),
        cmocka_unit_test(long_parts_advance_under_a_poll_that_always_stops),
        cmocka_unit_test(a_batch_of_any_shape_can_be_stopped),
    };

    message = guarded_memory(LENGTH);
    expected = guarded_memory(OUT_ROOM);
    out = guarded_memory(OUT_ROOM);
    pattern_fill(message, LENGTH);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
