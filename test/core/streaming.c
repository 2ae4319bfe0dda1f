/* Random messages, splits, alignments and copies, against the reference model. */
#include "kernel/constants.h"
#include "reference/reference.h"
#include "support/kernels.h"

enum { LONGEST = 20 * MAX_STRIPE_SIZE, ALIGNMENTS = 64, RANDOM_MESSAGES = 12 };

struct message {
    const uint8_t *bytes;
    size_t length;
    uint8_t digest[MAX_DIGEST_SIZE];
};

static void check_message(const struct digest *digest, size_t length, subject_test *check)
{
    static uint8_t memory[ALIGNMENTS + LONGEST];
    uint8_t *bytes = memory + random_below(ALIGNMENTS);
    struct message message = {bytes, length, {0}};

    random_fill(bytes, length);
    assert_int_equal(reference_digest(digest->name, bytes, length, message.digest), digest->size);
    for_each_backend(digest, check, &message);
}

static void check_whole(const struct subject *subject, const void *argument)
{
    const struct message *message = argument;
    uint8_t out[MAX_DIGEST_SIZE];

    hash_whole(subject, message->bytes, message->length, out);
    assert_digest(subject, message->length, out, message->digest);
}

/* After each update, goes on in a copy and spoils the original. */
static void check_in_pieces(const struct subject *subject, const void *argument)
{
    const struct message *message = argument;
    const size_t stripe = subject->digest->stripe_size;
    const size_t size = hash_size(subject->digest);
    struct hash hashes[2];
    uint8_t out[MAX_DIGEST_SIZE];
    int current = 0;

    memset(hashes, 0xa5, sizeof hashes);
    hash_init(&hashes[0], &subject->engine, subject->digest);
    for (size_t done = 0; done < message->length; current = !current) {
        const size_t bounds[] = {3, stripe, 3 * stripe, message->length + 1};
        const size_t wanted = random_below(bounds[random_below(COUNT_OF(bounds))]);
        const size_t piece = wanted < message->length - done ? wanted : message->length - done;

        assert_int_equal(hash_update(&hashes[current], message->bytes + done, piece), HASH_OK);
        memcpy(&hashes[!current], &hashes[current], size);
        memset(&hashes[current], 0xa5, sizeof hashes[0]);
        done += piece;
    }
    assert_int_equal(hash_final(&hashes[current], out, sizeof out), HASH_OK);
    assert_digest(subject, message->length, out, message->digest);
    for (size_t i = size; i < sizeof hashes[0]; i++) {
        assert_int_equal(((const uint8_t *)&hashes[current])[i], 0xa5);
    }
}

/* A tree's lanes finish on different blocks, depending on the length. */
TEST(every_length_up_to_three_stripes)
{
    for (int id = 0; id < DIGEST_COUNT; id++) {
        for (size_t length = 0; length <= 3 * digests[id].stripe_size; length++) {
            check_message(&digests[id], length, check_whole);
        }
    }
}

/* Groups of schedules or keys, their tails, and each pre-expanded padding block. */
TEST(every_count_of_stripes)
{
    for (int id = 0; id < DIGEST_COUNT; id++) {
        const size_t most = digests[id].inner ? 19 : EXPANDED_PADDING_LIMIT / 64 + 3;
        for (size_t count = 4; count <= most; count++) {
            check_message(&digests[id], count * digests[id].stripe_size, check_whole);
        }
    }
}

TEST(random_splits_and_copies)
{
    for (int id = 0; id < DIGEST_COUNT; id++) {
        for (int i = 0; i < RANDOM_MESSAGES; i++) {
            check_message(&digests[id], random_below(20 * digests[id].stripe_size),
                          check_in_pieces);
        }
    }
}

static void check_limit(const struct subject *subject, const void *argument)
{
    const size_t size = hash_size(subject->digest);
    const size_t stripe = subject->digest->stripe_size;
    struct hash hash = {0};
    struct hash before;
    uint8_t out[MAX_DIGEST_SIZE];

    (void)argument;
    hash_init(&hash, &subject->engine, subject->digest);
    hash.length = HASH_MAX_LENGTH + 1 - 2 * stripe;
    memcpy(&before, &hash, size);
    assert_int_equal(hash_update(&hash, pattern(), 2 * stripe), HASH_MESSAGE_TOO_LONG);
    assert_int_equal(hash_update(&hash, pattern(), SIZE_MAX), HASH_MESSAGE_TOO_LONG);
    assert_memory_equal(&hash, &before, size);

    assert_int_equal(hash_update(&hash, pattern(), 2 * stripe - 1), HASH_OK);
    assert_int_equal(hash_update(&hash, pattern(), 1), HASH_MESSAGE_TOO_LONG);
    assert_int_equal(hash_final(&hash, out, sizeof out), HASH_OK);
}

TEST(the_length_limit_is_exact_and_changes_nothing)
{
    assert_true(HASH_MAX_LENGTH == UINT64_C(2305843009213693951));
    for_each_kernel(check_limit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_up_to_three_stripes),
        cmocka_unit_test(every_count_of_stripes),
        cmocka_unit_test(random_splits_and_copies),
        cmocka_unit_test(the_length_limit_is_exact_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
