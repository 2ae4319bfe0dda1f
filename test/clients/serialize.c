/* Saved states through OpenSSL 4's own calls, and exchanged with its own SHA-2. */
#include "clients/hashing.h"
#include "support/core.h"

/* Weak, so that this file builds with every OpenSSL. */
__attribute__((weak)) int EVP_MD_CTX_serialize(EVP_MD_CTX *ctx, unsigned char *out, size_t *outlen);
__attribute__((weak)) int EVP_MD_CTX_deserialize(EVP_MD_CTX *ctx, const unsigned char *in,
                                                 size_t inlen);

struct saved {
    size_t size;
    uint8_t bytes[4096];
};

static struct saved save(OSSL_LIB_CTX *library, const char *provider, const char *name,
                         size_t length)
{
    EVP_MD_CTX *context = start_hash(library, provider, name, length);
    struct saved saved = {0};

    assert_true(EVP_MD_CTX_serialize(context, NULL, &saved.size));
    assert_in_range(saved.size, 1, sizeof saved.bytes);
    assert_true(EVP_MD_CTX_serialize(context, saved.bytes, &saved.size));
    EVP_MD_CTX_free(context);
    return saved;
}

static void resume(OSSL_LIB_CTX *library, const char *provider, const char *name, size_t length,
                   const struct saved *saved)
{
    EVP_MD_CTX *context = start_hash(library, provider, name, 0);

    assert_true(EVP_MD_CTX_deserialize(context, saved->bytes, saved->size));
    finish_hash(context, name, length);
}

TEST(the_stored_states_are_written_here_and_continued_on_portable_code)
{
    OSSL_LIB_CTX *library = configured_library("sha2 = all");
    OSSL_LIB_CTX *portable = configured_library("sha2 = all\ncpu_disable = all");
    struct vectors line;
    int count = 0;

    for (vectors_open(&line, "saved-states.txt"); vectors_next(&line);) {
        const size_t length = decimal(line.field[1]);
        const struct saved saved = save(library, "aeshash", line.field[0], length);
        struct saved stored;

        stored.size = from_hex(stored.bytes, sizeof stored.bytes, line.field[2]);
        resume(portable, "aeshash", line.field[0], length, &stored);
        /*
         * SHA-2 is also stored in the library's format, which the provider reads but never writes.
         */
        count += saved.size == stored.size && memcmp(saved.bytes, stored.bytes, saved.size) == 0;
    }
    assert_int_equal(count, ALGORITHM_COUNT);
    OSSL_LIB_CTX_free(portable);
    OSSL_LIB_CTX_free(library);
}

TEST(sha2_states_pass_both_ways)
{
    static const char *const names[] = {"SHA2-224", "SHA2-256",     "SHA2-384",
                                        "SHA2-512", "SHA2-512/224", "SHA2-512/256"};
    OSSL_LIB_CTX *library = configured_library("sha2 = all");

    for (int i = 0; i < COUNT_OF(names); i++) {
        for (size_t length = 0; length <= 260; length++) {
            const struct saved ours = save(library, "aeshash", names[i], length);
            const struct saved theirs = save(library, "default", names[i], length);

            assert_int_equal(ours.size, theirs.size);
            assert_memory_equal(ours.bytes, theirs.bytes, ours.size);
            resume(library, "default", names[i], length, &ours);
            resume(library, "aeshash", names[i], length, &theirs);
        }
    }
    OSSL_LIB_CTX_free(library);
}

TEST(a_state_carries_its_part_size)
{
    OSSL_LIB_CTX *library = configured_library("");
    EVP_MD_CTX *contexts[] = {start_hash(library, "aeshash", "S3-SHA256", 0),
                              start_hash(library, "aeshash", "S3-SHA256", 0)};
    uint64_t part_size = 1500;
    OSSL_PARAM params[] = {OSSL_PARAM_uint64("part-size", &part_size), OSSL_PARAM_END};
    struct saved saved = {.size = sizeof saved.bytes};
    uint8_t digests[2][32];

    assert_true(EVP_MD_CTX_set_params(contexts[0], params));
    assert_true(EVP_DigestUpdate(contexts[0], pattern(), 4000));
    assert_true(EVP_MD_CTX_serialize(contexts[0], saved.bytes, &saved.size));
    assert_true(EVP_MD_CTX_deserialize(contexts[1], saved.bytes, saved.size));
    part_size = 0;
    assert_true(EVP_MD_CTX_get_params(contexts[1], params));
    assert_int_equal(part_size, 1500);
    for (int i = 0; i < COUNT_OF(contexts); i++) {
        assert_true(EVP_DigestUpdate(contexts[i], pattern(), 4000));
        assert_true(EVP_DigestFinal_ex(contexts[i], digests[i], NULL));
        EVP_MD_CTX_free(contexts[i]);
    }
    assert_memory_equal(digests[0], digests[1], sizeof digests[0]);
    OSSL_LIB_CTX_free(library);
}

/* The hash that was under way must be able to go on. */
static void assert_refused(OSSL_LIB_CTX *library, const char *name, const struct saved *saved,
                           const char *error)
{
    EVP_MD_CTX *context = start_hash(library, "aeshash", name, 10);

    assert_false(EVP_MD_CTX_deserialize(context, saved->bytes, saved->size));
    assert_openssl_error(error);
    finish_hash(context, name, 10);
}

TEST(a_refusal_reaches_the_error_queue)
{
    OSSL_LIB_CTX *library = configured_library("sha2 = all");

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        const char *name = algorithms[id].name;
        struct saved saved = save(library, "aeshash", name, 77);

        assert_refused(library, algorithms[(id + 1) % ALGORITHM_COUNT].name, &saved,
                       "saved state is from another digest");
        saved.size--;
        assert_refused(library, name, &saved, "saved state has the wrong size");
        saved.size++;
        /* OpenSSL's format has no checksum, but its count of buffered bytes can be wrong. */
        saved.bytes[algorithm_is_named_sha2(&algorithms[id]) ? 12 : saved.size / 2] ^= 1;
        assert_refused(library, name, &saved, "saved state is damaged");
    }
    OSSL_LIB_CTX_free(library);
}

TEST(the_hosts_truncated_sha2_states_are_refused)
{
    static const char *const pairs[][2] = {
        {"SHA2-224", "SHA2-256"}, {"SHA2-384", "SHA2-512"}, {"SHA2-512/256", "SHA2-512"}};
    OSSL_LIB_CTX *library = configured_library("sha2 = all");

    for (int i = 0; i < COUNT_OF(pairs); i++) {
        const struct saved saved = save(library, "default", pairs[i][0], 77);
        assert_refused(library, pairs[i][1], &saved, "saved state is from another digest");
    }
    OSSL_LIB_CTX_free(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_states_are_written_here_and_continued_on_portable_code),
        cmocka_unit_test(sha2_states_pass_both_ways),
        cmocka_unit_test(a_state_carries_its_part_size),
        cmocka_unit_test(a_refusal_reaches_the_error_queue),
        cmocka_unit_test(the_hosts_truncated_sha2_states_are_refused),
    };

    if (OPENSSL_version_major() < 4) {
        puts("Skipped: saved states need OpenSSL 4. `scripts/test hosts` runs this.");
        return EXIT_SKIPPED;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
