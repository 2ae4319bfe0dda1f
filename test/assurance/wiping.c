/*
 * Nothing that stands for a key is left on the stack or in a wiped context. Such secrets are the
 * key, its two padded forms, the two states after those, and a derived key. Kernels hold them as
 * words in either byte order, so the search is for each word.
 */
#include "assurance/stack.h"
#include "clients/taking_over.h"
#include "support/kernels.h"

enum { KEY_SIZE = 32, WORD = 4, COUNT = 40, ROW = 40 };

static uint8_t key[KEY_SIZE], secrets[6][KEY_SIZE];
static uint8_t out[COUNT * MAX_DIGEST_SIZE];
static aeshash_context *context;
static size_t update_size;

static void note_secrets(const struct plan *plan)
{
    const struct algorithm *algorithm = plan->algorithm;

    for (size_t i = 0; i < KEY_SIZE; i++) {
        secrets[0][i] = key[i];
        secrets[1][i] = key[i] ^ 0x36;
        secrets[2][i] = key[i] ^ 0x5c;
    }
    context = new_hash(plan);
    assert_int_equal(aeshash_set_key(context, key, KEY_SIZE), AESHASH_OK);
    memcpy(secrets[3], algorithm->mode == &chain_mode ? MODE_MEMORY(context) : key, KEY_SIZE);
    memcpy(secrets[4], context->outer_key, KEY_SIZE);
    memcpy(secrets[5], key, KEY_SIZE);
}

static void assert_no_secret(const struct subject *subject, const char *where, const uint8_t *bytes,
                             size_t size)
{
    for (const uint8_t *at = bytes; at + WORD <= bytes + size; at += WORD) {
        const uint32_t found = load_le32(at);

        /* Nearly all of the memory is zeros or paint. */
        for (size_t i = 0; found != at[0] * UINT32_C(0x01010101) && i < sizeof secrets; i += WORD) {
            const uint8_t *word = secrets[i / KEY_SIZE] + i % KEY_SIZE;

            if (found == load_le32(word) || found == load_be32(word)) {
                fail_msg("%s on %s leaves secret %zu %s", subject->algorithm->name,
                         subject->kernel->backend, i / KEY_SIZE, where);
            }
        }
    }
}

static bool update(const void *unused)
{
    (void)unused;
    return !aeshash_update(context, pattern(), update_size);
}

/*
 * A schedule gives a key away too, and no search knows every word of that. So the wipe must have
 * been the deepest writer: the bottom of the stack is zeros, apart from the frame of memset(). An
 * update of less than a block may hash nothing, and then needs no wipe.
 */
static void check_job(const struct subject *subject, const char *where, bool job(const void *))
{
    enum { MEMSET_FRAME = 96, ZEROS = 128 };
    static const uint8_t zeros[ZEROS];
    const struct used_stack used = run_on_small_stack(job, &subject->plan);

    assert_no_secret(subject, where, used.bytes, STACK_SIZE);
    if ((job != update || update_size >= MAX_BLOCK_SIZE) &&
        memcmp(used.bottom + MEMSET_FRAME, zeros, ZEROS) != 0) {
        fail_msg("%s on %s goes below its wipe %s, to %zu bytes", subject->algorithm->name,
                 subject->kernel->backend, where, used.depth);
    }
}

static bool set_key(const void *unused)
{
    (void)unused;
    return !aeshash_set_key(context, key, KEY_SIZE);
}

static bool hash_batch(const void *unused)
{
    (void)unused;
    return !aeshash_rows_after(context, pattern(), ROW, COUNT, out) &&
           !aeshash_rows_after(context, pattern(), 9 * ROW, COUNT / 2, out);
}

static bool restart(const void *unused)
{
    (void)unused;
    return !aeshash_restart(context) && !aeshash_update(context, pattern(), MAX_BLOCK_SIZE);
}

static bool hash_whole_message(const void *plan)
{
    return !aeshash_hmac(as_public(plan), key, KEY_SIZE, pattern(), update_size, out);
}

static bool finish(const void *unused)
{
    (void)unused;
    return !aeshash_peek(context, out) && !aeshash_final(context, out);
}

static bool hash_in_pieces(const void *plan)
{
    static aeshash_context *contexts[COUNT];
    static const void *data[COUNT];
    static size_t sizes[COUNT];

    for (size_t i = 0; i < COUNT; i++) {
        contexts[i] = new_hash(plan);
        aeshash_copy(contexts[i], context);
        data[i] = pattern();
        sizes[i] = 7 * i;
    }

    const bool passed = !aeshash_update_many(contexts, data, sizes, COUNT) &&
                        !aeshash_final_many(contexts, COUNT, out);
    for (size_t i = 0; i < COUNT; i++) {
        free(contexts[i]);
    }
    return passed;
}

static void check_hmac(const struct subject *subject, const void *unused)
{
    (void)unused;
    note_secrets(&subject->plan);
    check_job(subject, "when it sets a key", set_key);
    check_job(subject, "after a batch", hash_batch);
    check_job(subject, "after a batch of pieces", hash_in_pieces);

    /* A long update overwrites what its first blocks left, so short ones come right after a key. */
    for (update_size = 64; update_size <= 2048; update_size *= 2) {
        assert_int_equal(aeshash_reset(context), AESHASH_OK);
        if (subject->algorithm->mode->parts) {
            assert_int_equal(aeshash_parts_set(context, AESHASH_PARTS_MIN_SIZE + 1), AESHASH_OK);
        }
        assert_true(set_key(NULL));
        check_job(subject, "after an update", update);
    }
    update_size = PATTERN_SIZE;
    check_job(subject, "after a long update", update);
    check_job(subject, "after a restart", restart);
    for (update_size = 1; update_size < 9000; update_size *= 90) {
        check_job(subject, "after a whole HMAC", hash_whole_message);
    }
    check_job(subject, "after a final", finish);
    context_wipe(context);
    assert_no_secret(subject, "in a context", (const uint8_t *)context, subject->plan.context_size);
    free(context);
}

TEST(hmac_leaves_no_key)
{
    for_each_backend(&algorithms[ALGORITHM_SHA2_256], check_hmac, NULL);
    for_each_backend(&algorithms[ALGORITHM_SHA2_512], check_hmac, NULL);
    for_each_of_shape(&algorithms[ALGORITHM_SHA2_256], SHAPE_MANY, check_hmac, NULL);
    for_each_of_shape(&algorithms[ALGORITHM_SHA2_512], SHAPE_MANY, check_hmac, NULL);
    for_each_of_shape(&algorithms[ALGORITHM_S3_SHA256], SHAPE_MANY, check_hmac, NULL);
    for_each_backend(&algorithms[ALGORITHM_S3_SHA512], check_hmac, NULL);
#ifndef AESHASH_COMPACT /* The planted faults' build wipes only deep enough for SHA-2. */
    for_each_kernel(check_hmac);
#endif
}

static bool derive_key(const void *plan)
{
    return !aeshash_pbkdf2(as_public(plan), key, KEY_SIZE, pattern(), 16, 3, secrets[5], KEY_SIZE);
}

static void check_pbkdf2(const struct subject *subject, const void *unused)
{
    (void)unused;
    note_secrets(&subject->plan);
    free(context);
    check_job(subject, "after PBKDF2", derive_key);
}

TEST(nor_does_pbkdf2)
{
    for_each_pbkdf2_kernel(check_pbkdf2);
}

static bool expand_key(const void *plan)
{
    return !aeshash_hkdf_expand(as_public(plan), key, KEY_SIZE, pattern(), 600, secrets[5],
                                KEY_SIZE);
}

static bool extract_and_expand(const void *plan)
{
    return !aeshash_hkdf(as_public(plan), key, KEY_SIZE, NULL, 0, NULL, 0, secrets[5], KEY_SIZE);
}

static void check_hkdf(const struct subject *subject, const void *unused)
{
    (void)unused;
    note_secrets(&subject->plan);
    free(context);
    check_job(subject, "after HKDF's expansion", expand_key);
    check_job(subject, "after HKDF", extract_and_expand);
}

TEST(nor_does_hkdf)
{
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        if (algorithm_is_named_sha2(&algorithms[id])) {
            for_each_of_shape(&algorithms[id], SHAPE_STREAM, check_hkdf, NULL);
        }
    }
}

static OSSL_LIB_CTX *library;

static bool call_through_evp(const void *operation)
{
    return whole_call(library, *(const enum operation *)operation, "SHA256", out);
}

/* TLS 1.3 makes the salt of its next secret from the secret before. */
static bool extract_through_evp(const void *unused)
{
    const OSSL_PARAM params[] = {OSSL_PARAM_int("mode", &(int){1}),
                                 OSSL_PARAM_utf8_string("digest", "SHA256", 6),
                                 OSSL_PARAM_octet_string("salt", key, KEY_SIZE),
                                 OSSL_PARAM_octet_string("prefix", "tls13 ", 6),
                                 OSSL_PARAM_octet_string("label", "derived", 7),
                                 OSSL_PARAM_END};
    const struct either kdf = new_either(library, OF_TLS13_KDF, NULL);
    const bool works = EVP_KDF_derive(kdf.kdf, secrets[4], KEY_SIZE, params) > 0;

    (void)unused;
    free_either(kdf);
    return works;
}

TEST(nor_does_the_provider)
{
    const struct plan *plan = default_plan(&algorithms[ALGORITHM_SHA2_256]);
    const struct subject subject = {plan->algorithm, plan->ladders[SHAPE_STREAM].rungs[0].kernel,
                                    *plan};
    uint8_t info[13 + 1 + KEY_SIZE + 3] = "\0\x20\x0dtls13 derived\x20";

    if (!plan->wins[CONTEST_KEYED]) {
        print_message("aeshash leaves HMAC with SHA-256 to OpenSSL on this CPU.\n");
        skip();
    }
    library = library_with_built_in(OSSL_provider_init, ACCELERATE);
    memcpy(key, SECRET, KEY_SIZE);
    note_secrets(plan);
    free(context);
    assert_int_equal(aeshash_one(as_public(plan), NULL, 0, info + sizeof info - KEY_SIZE),
                     AESHASH_OK);
    assert_int_equal(aeshash_hkdf_expand(as_public(plan), key, KEY_SIZE, info, sizeof info,
                                         secrets[5], KEY_SIZE),
                     AESHASH_OK);
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        assert_no_secret(&subject, operation_names[operation],
                         run_on_small_stack(call_through_evp, &operation).bytes, STACK_SIZE);
    }
    assert_no_secret(&subject, "after TLS 1.3's extraction",
                     run_on_small_stack(extract_through_evp, NULL).bytes, STACK_SIZE);
    OSSL_LIB_CTX_free(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hmac_leaves_no_key),
        cmocka_unit_test(nor_does_pbkdf2),
        cmocka_unit_test(nor_does_hkdf),
        cmocka_unit_test(nor_does_the_provider),
    };

    random_fill(key, sizeof key);
    return has_other_frames() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
