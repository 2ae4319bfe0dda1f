/* Saved states: alike on every back end and machine, and refused when they are not right. */
#include "aeshash.h"
#include "reference/reference.h"
#include "support/kernels.h"

enum { ROOM = SAVED_ROOM, MORE = 1000 };

struct saved {
    size_t length;
    size_t size;
    uint8_t bytes[ROOM];
};

static void save(struct saved *saved, const struct plan *plan, size_t length)
{
    struct hash *hash = new_hash(plan);

    /* The first update leaves stale bytes in the buffer. */
    hash_update(hash, pattern(), length / 3);
    hash_update(hash, pattern() + length / 3, length - length / 3);
    saved->length = length;
    saved->size = saved_state_size(plan->algorithm);
    assert_int_equal(hash_save(hash, saved->bytes, saved->size - 1), HASH_OUTPUT_TOO_SMALL);
    assert_int_equal(hash_save(hash, saved->bytes, saved->size), HASH_OK);
    free(hash);
}

static void check_stored(const struct subject *subject, const void *argument)
{
    const struct saved *stored = argument;
    struct hash *hash = new_hash(&subject->plan);
    struct saved fresh;
    uint8_t expected[MAX_DIGEST_SIZE];
    uint8_t out[MAX_DIGEST_SIZE];

    save(&fresh, &subject->plan, stored->length);
    assert_int_equal(fresh.size, stored->size);
    assert_memory_equal(fresh.bytes, stored->bytes, stored->size);

    assert_int_equal(hash_restore(hash, stored->bytes, stored->size), HASH_OK);
    hash_update(hash, pattern() + stored->length, MORE);
    assert_int_equal(hash_final(hash, out, sizeof out), HASH_OK);
    reference_digest(subject->algorithm->name, pattern(), stored->length + MORE, expected);
    assert_digest(subject, stored->length + MORE, out, expected);
    assert_int_equal(hash_save(hash, fresh.bytes, ROOM), HASH_ALREADY_FINAL);
    free(hash);
}

TEST(stored_states_are_written_and_continued_on_every_back_end)
{
    struct vectors line;
    int count = 0;

    for (vectors_open(&line, "saved-states.txt"); vectors_next(&line); count++) {
        struct saved stored = {.length = decimal(line.field[1])};
        stored.size = from_hex(stored.bytes, ROOM, line.field[2]);
        for_each_backend(algorithm_named(line.field[0]), check_stored, &stored);
    }
    assert_int_equal(count, ALGORITHM_COUNT);
}

/* A refusal must also leave the hash as it was. */
static enum hash_status refusal(const struct algorithm *algorithm, const uint8_t *bytes,
                                size_t size)
{
    struct hash *hash = new_hash(default_plan(algorithm));
    struct hash *before = new_hash(default_plan(algorithm));

    hash_update(hash, pattern(), 5);
    hash_copy(before, hash);
    const enum hash_status status = hash_restore(hash, bytes, size);
    assert_int_not_equal(status, HASH_OK);
    assert_true(memcmp(hash, before, sizeof *hash + before->used) == 0);
    free(before);
    free(hash);
    return status;
}

TEST(a_state_of_the_wrong_size_or_digest_is_refused)
{
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        struct saved saved = {0};

        save(&saved, default_plan(&algorithms[id]), 77);
        assert_int_equal(refusal(&algorithms[id], NULL, saved.size), HASH_NULL_POINTER);
        for (size_t size = 0; size <= saved.size + 1; size += 1 + (size + 1 == saved.size)) {
            assert_int_equal(refusal(&algorithms[id], saved.bytes, size), HASH_STATE_WRONG_SIZE);
        }
        for (int other = 0; other < ALGORITHM_COUNT; other++) {
            if (other != id) {
                assert_int_equal(refusal(&algorithms[other], saved.bytes, saved.size),
                                 HASH_STATE_OF_OTHER_DIGEST);
            }
        }
    }
}

/* OpenSSL's format has no checksum: only damage to its header and counts can show. */
TEST(a_damaged_state_is_refused)
{
    for (const struct algorithm *algorithm = algorithms; algorithm < algorithms + ALGORITHM_COUNT;
         algorithm++) {
        struct saved saved;

        save(&saved, default_plan(algorithm), 77);
        for (size_t i = 0; i < (algorithm_is_drop_in(algorithm) ? 16 : saved.size); i++) {
            const uint8_t flipped = (uint8_t)(1 << random_below(8));
            saved.bytes[i] ^= flipped;
            refusal(algorithm, saved.bytes, saved.size);
            saved.bytes[i] ^= flipped;
        }
    }
}

TEST(a_later_version_is_refused_as_such)
{
    struct saved saved;

    save(&saved, default_plan(&algorithms[ALGORITHM_AVON]), 77);
    for (saved.bytes[7] = 2; saved.bytes[7] <= 3; saved.bytes[7]++) {
        assert_int_equal(refusal(&algorithms[ALGORITHM_AVON], saved.bytes, saved.size),
                         HASH_STATE_UNKNOWN_VERSION);
    }
}

TEST(an_impossible_length_is_refused)
{
    enum { SHA512_COUNT_AT = 16 + 64 };
    const struct algorithm *sha512 = &algorithms[ALGORITHM_SHA2_512];
    const struct algorithm *avon = &algorithms[ALGORITHM_AVON];
    struct saved saved;

    save(&saved, default_plan(sha512), 77);
    saved.bytes[SHA512_COUNT_AT + 8] = 1;
    assert_int_equal(refusal(sha512, saved.bytes, saved.size), HASH_MESSAGE_TOO_LONG);
    saved.bytes[SHA512_COUNT_AT] |= 1;
    assert_int_equal(refusal(sha512, saved.bytes, saved.size), HASH_STATE_DAMAGED);

    struct hash *hash = new_hash(default_plan(avon));
    hash->length = HASH_MAX_LENGTH + 1;
    assert_int_equal(hash_save(hash, saved.bytes, ROOM), HASH_OK);
    assert_int_equal(refusal(avon, saved.bytes, saved_state_size(avon)), HASH_STATE_DAMAGED);
    free(hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_states_are_written_and_continued_on_every_back_end),
        cmocka_unit_test(a_state_of_the_wrong_size_or_digest_is_refused),
        cmocka_unit_test(a_damaged_state_is_refused),
        cmocka_unit_test(a_later_version_is_refused_as_such),
        cmocka_unit_test(an_impossible_length_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
