/* Saved states: alike on every back end and machine, and refused when they are not right. */
#include "core/saved_state.h"
#include "reference/reference.h"
#include "support/kernels.h"

enum { ROOM = 2048, MORE = 1000 };

struct saved {
    size_t length;
    size_t size;
    uint8_t bytes[ROOM];
};

static void save(struct saved *saved, const struct engine *engine, const struct digest *digest,
                 size_t length)
{
    struct hash hash;

    /* The first update leaves stale bytes in the buffer. */
    memset(&hash, 0xa5, sizeof hash);
    hash_init(&hash, engine, digest);
    hash_update(&hash, pattern(), length / 3);
    hash_update(&hash, pattern() + length / 3, length - length / 3);
    saved->length = length;
    saved->size = saved_state_size(digest);
    assert_int_equal(hash_save(&hash, saved->bytes, saved->size - 1), HASH_OUTPUT_TOO_SMALL);
    assert_int_equal(hash_save(&hash, saved->bytes, saved->size), HASH_OK);
}

static void check_stored(const struct subject *subject, const void *argument)
{
    const struct saved *stored = argument;
    struct saved fresh;
    struct hash hash;
    uint8_t expected[MAX_DIGEST_SIZE];
    uint8_t out[MAX_DIGEST_SIZE];

    save(&fresh, &subject->engine, subject->digest, stored->length);
    assert_int_equal(fresh.size, stored->size);
    assert_memory_equal(fresh.bytes, stored->bytes, stored->size);

    hash_init(&hash, &subject->engine, subject->digest);
    assert_int_equal(hash_restore(&hash, stored->bytes, stored->size), HASH_OK);
    hash_update(&hash, pattern() + stored->length, MORE);
    assert_int_equal(hash_final(&hash, out, sizeof out), HASH_OK);
    reference_digest(subject->digest->name, pattern(), stored->length + MORE, expected);
    assert_digest(subject, stored->length + MORE, out, expected);
    assert_int_equal(hash_save(&hash, fresh.bytes, ROOM), HASH_ALREADY_FINAL);
}

TEST(stored_states_are_written_and_continued_on_every_back_end)
{
    struct vectors line;
    int count = 0;

    for (vectors_open(&line, "saved-states-v1.txt"); vectors_next(&line); count++) {
        struct saved stored = {.length = decimal(line.field[1])};
        stored.size = from_hex(stored.bytes, ROOM, line.field[2]);
        for_each_backend(digest_named(line.field[0]), check_stored, &stored);
    }
    assert_int_equal(count, DIGEST_COUNT);
}

/* A refusal must also leave the hash as it was. */
static enum hash_status refusal(const struct digest *digest, const uint8_t *bytes, size_t size)
{
    struct hash hash = {0};
    struct hash before;

    hash_init(&hash, default_engine(), digest);
    memcpy(&before, &hash, sizeof hash);
    const enum hash_status status = hash_restore(&hash, bytes, size);
    assert_int_not_equal(status, HASH_OK);
    assert_memory_equal(&hash, &before, sizeof hash);
    return status;
}

TEST(a_state_of_the_wrong_size_or_digest_is_refused)
{
    for (int id = 0; id < DIGEST_COUNT; id++) {
        struct saved saved = {0};

        save(&saved, default_engine(), &digests[id], 77);
        assert_int_equal(refusal(&digests[id], NULL, saved.size), HASH_NULL_POINTER);
        for (size_t size = 0; size <= saved.size + 1; size += 1 + (size + 1 == saved.size)) {
            assert_int_equal(refusal(&digests[id], saved.bytes, size), HASH_STATE_WRONG_SIZE);
        }
        for (int other = 0; other < DIGEST_COUNT; other++) {
            if (other != id) {
                assert_int_equal(refusal(&digests[other], saved.bytes, saved.size),
                                 HASH_STATE_OF_OTHER_DIGEST);
            }
        }
    }
}

/* OpenSSL's format has no checksum: only damage to its header and counts can show. */
TEST(a_damaged_state_is_refused)
{
    for (const struct digest *digest = digests; digest < digests + DIGEST_COUNT; digest++) {
        struct saved saved;

        save(&saved, default_engine(), digest, 77);
        for (size_t i = 0; i < (digest_is_drop_in(digest) ? 16 : saved.size); i++) {
            const uint8_t flipped = (uint8_t)(1 << random_below(8));
            saved.bytes[i] ^= flipped;
            refusal(digest, saved.bytes, saved.size);
            saved.bytes[i] ^= flipped;
        }
    }
}

TEST(a_later_version_is_refused_as_such)
{
    struct saved saved;

    save(&saved, default_engine(), &digests[DIGEST_AVON], 77);
    saved.bytes[7] = 2;
    assert_int_equal(refusal(&digests[DIGEST_AVON], saved.bytes, saved.size),
                     HASH_STATE_UNKNOWN_VERSION);
}

TEST(an_impossible_length_is_refused)
{
    enum { SHA512_COUNT_AT = 16 + 64 };
    const struct digest *sha512 = &digests[DIGEST_SHA2_512];
    const struct digest *avon = &digests[DIGEST_AVON];
    struct saved saved;
    struct hash hash;

    save(&saved, default_engine(), sha512, 77);
    saved.bytes[SHA512_COUNT_AT + 8] = 1;
    assert_int_equal(refusal(sha512, saved.bytes, saved.size), HASH_MESSAGE_TOO_LONG);
    saved.bytes[SHA512_COUNT_AT] |= 1;
    assert_int_equal(refusal(sha512, saved.bytes, saved.size), HASH_STATE_DAMAGED);

    hash_init(&hash, default_engine(), avon);
    hash.length = HASH_MAX_LENGTH + 1;
    assert_int_equal(hash_save(&hash, saved.bytes, ROOM), HASH_OK);
    assert_int_equal(refusal(avon, saved.bytes, saved_state_size(avon)), HASH_STATE_DAMAGED);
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
