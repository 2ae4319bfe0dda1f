/*
 * The interface as it was released, which never changes: a program may rely on every line here.
 * The compiler compares these declarations with the header's, and cli/test_library.py compares them
 * with what the libraries export. A new call goes here once it is in exports.map.
 */
#include "aeshash.h"
#include "support/testing.h"

/* NOLINTBEGIN(readability-redundant-declaration, readability-named-parameter) */
typedef const aeshash_algorithm *algorithm;
typedef const void *const messages[];

/* AESHASH_1 */
int aeshash_find(const char *, algorithm *);
size_t aeshash_size(algorithm);
int aeshash_one(algorithm, const void *, size_t, void *);
int aeshash_many(algorithm, messages, const size_t[], size_t, void *);
int aeshash_rows(algorithm, const void *, size_t, size_t, void *);
const char *aeshash_error_text(int);
int aeshash_new(algorithm, aeshash_context **);
void aeshash_free(aeshash_context *);
int aeshash_update(aeshash_context *, const void *, size_t);
int aeshash_final(aeshash_context *, void *);
int aeshash_reset(aeshash_context *);
int aeshash_copy(aeshash_context *, const aeshash_context *);
int aeshash_many_after(const aeshash_context *, messages, const size_t[], size_t, void *);
int aeshash_rows_after(const aeshash_context *, const void *, size_t, size_t, void *);
int aeshash_update_many(aeshash_context *const[], messages, const size_t[], size_t);
int aeshash_final_many(aeshash_context *const[], size_t, void *);
size_t aeshash_saved_size(algorithm);
int aeshash_save(const aeshash_context *, void *, size_t);
int aeshash_restore(aeshash_context *, const void *, size_t);
int aeshash_is_fsverity(algorithm);
int aeshash_fsverity_set(aeshash_context *, size_t, const void *, size_t);
int aeshash_fsverity_get(const aeshash_context *, size_t *, const void **, size_t *);
int aeshash_fsverity_leaves(const aeshash_context *, const void *, size_t, void *);
int aeshash_fsverity_append(aeshash_context *, const void *, size_t);
const char *aeshash_standing_name(aeshash_standing);
int aeshash_list(size_t, const char **, aeshash_standing *);
const char *aeshash_name(algorithm);
aeshash_standing aeshash_standing_of(algorithm);
size_t aeshash_block_size(algorithm);
const char *aeshash_backend(algorithm);
const char *aeshash_failed_backend(algorithm, size_t);
const char *aeshash_version(void);

/* AESHASH_1.2 */
int aeshash_packed(algorithm, const void *, size_t, const uint64_t[], size_t, void *);
size_t aeshash_lanes(algorithm);
int aeshash_set_key(aeshash_context *, const void *, size_t);
int aeshash_peek(const aeshash_context *, void *);
uint64_t aeshash_length(const aeshash_context *);
int aeshash_set_poll(aeshash_context *, int (*)(void *), void *);
int aeshash_packed_after(const aeshash_context *, const void *, size_t, const uint64_t[], size_t,
                         void *);
int aeshash_is_sha2(algorithm);
int aeshash_pbkdf2(algorithm, const void *, size_t, const void *, size_t, uint64_t, void *, size_t);
algorithm aeshash_parts_inner(algorithm);
int aeshash_parts_set(aeshash_context *, uint64_t);
int aeshash_parts_get(const aeshash_context *, uint64_t *);
int aeshash_parts_append(aeshash_context *, const aeshash_context *);

/* AESHASH_1.3 */
int aeshash_restart(aeshash_context *);
int aeshash_hmac(algorithm, const void *, size_t, const void *, size_t, void *);
int aeshash_equal(const void *, size_t, const void *, size_t);
int aeshash_hkdf(algorithm, const void *, size_t, const void *, size_t, const void *, size_t,
                 void *, size_t);
int aeshash_hkdf_expand(algorithm, const void *, size_t, const void *, size_t, void *, size_t);
/* NOLINTEND(readability-redundant-declaration, readability-named-parameter) */

TEST(each_error_keeps_its_number_and_has_a_text_of_its_own)
{
    static const int from_zero_down[] = {
        AESHASH_OK,
        AESHASH_ERROR_NULL,
        AESHASH_ERROR_UNKNOWN_ALGORITHM,
        AESHASH_ERROR_SELF_CHECK,
        AESHASH_ERROR_ENVIRONMENT,
        AESHASH_ERROR_MEMORY,
        AESHASH_ERROR_TOO_LONG,
        AESHASH_ERROR_OVERLAP,
        AESHASH_ERROR_FINISHED,
        AESHASH_ERROR_OTHER_ALGORITHM,
        AESHASH_ERROR_NO_ROOM,
        AESHASH_ERROR_STATE_SIZE,
        AESHASH_ERROR_STATE_DAMAGED,
        AESHASH_ERROR_STATE_VERSION,
        AESHASH_ERROR_NOT_FSVERITY,
        AESHASH_ERROR_BLOCK_SIZE,
        AESHASH_ERROR_SALT,
        AESHASH_ERROR_TOO_LATE,
        AESHASH_ERROR_MID_BLOCK,
        AESHASH_ERROR_KEYED,
        AESHASH_ERROR_OFFSETS,
        AESHASH_ERROR_STOPPED,
        AESHASH_ERROR_NO_PARTS,
        AESHASH_ERROR_PART_SIZE,
        AESHASH_ERROR_NOT_SHA2,
        AESHASH_ERROR_ITERATIONS,
        AESHASH_ERROR_NO_KEY,
    };

    for (int i = 0; i < COUNT_OF(from_zero_down); i++) {
        assert_int_equal(from_zero_down[i], -i);
        for (int other = 1; other > -i; other--) {
            assert_string_not_equal(aeshash_error_text(-i), aeshash_error_text(other));
        }
    }
    assert_string_equal(aeshash_error_text(-COUNT_OF(from_zero_down)), aeshash_error_text(1));
    assert_string_equal(aeshash_error_text(INT32_MIN), aeshash_error_text(1));
}

TEST(so_do_the_standings_and_the_limits)
{
    static const aeshash_standing standings[] = {AESHASH_STANDARD, AESHASH_RECOMMENDED,
                                                 AESHASH_IDEAL_CIPHER, AESHASH_RESEARCH,
                                                 AESHASH_BROKEN};
    static const char *const names[] = {"standard", "recommended", "ideal-cipher", "research",
                                        "broken"};

    for (int i = 0; i < COUNT_OF(standings); i++) {
        assert_int_equal(standings[i], i);
        assert_string_equal(aeshash_standing_name(standings[i]), names[i]);
    }
    assert_null(aeshash_standing_name((aeshash_standing)COUNT_OF(standings)));
    assert_int_equal(AESHASH_MAX_SIZE, 64);
    assert_int_equal(AESHASH_FSVERITY_MIN_BLOCK, 1024);
    assert_int_equal(AESHASH_FSVERITY_DEFAULT_BLOCK, 4096);
    assert_int_equal(AESHASH_FSVERITY_MAX_BLOCK, 65536);
    assert_int_equal(AESHASH_FSVERITY_MAX_SALT, 32);
    assert_int_equal(AESHASH_MAX_LANES, 32);
    assert_int_equal(AESHASH_PARTS_MIN_SIZE, 1024);
    assert_int_equal(AESHASH_PARTS_DEFAULT_SIZE, 8388608);
    assert_int_equal(AESHASH_PARTS_MAX_SIZE, 5368709120);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_error_keeps_its_number_and_has_a_text_of_its_own),
        cmocka_unit_test(so_do_the_standings_and_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
