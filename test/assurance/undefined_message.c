/*
 * Runs under valgrind, which reports any branch or address that depends on undefined memory. The
 * message, and any key, is marked as such. With an argument, that leaky kernel is checked in place
 * of the real ones.
 */
#include <valgrind/memcheck.h>

#include "assurance/leaky.h"
#include "clients/taking_over.h"
#include "support/core.h"
#include "support/kernels.h"

enum { MOST_STRIPES = 19, LONGEST = 700 << 10 };

/* Were the digest defined, valgrind would have lost track of the message on the way. */
static void assert_undefined(const uint8_t *out, size_t size)
{
    static const uint8_t all_defined[MAX_DIGEST_SIZE];
    uint8_t undefined_bits[MAX_DIGEST_SIZE] = {0};

    assert_int_equal(VALGRIND_GET_VBITS(out, undefined_bits, size), 1);
    assert_memory_not_equal(undefined_bits, all_defined, size);
}

static void assert_no_leak_since(const struct subject *subject, unsigned errors_before)
{
    if (VALGRIND_COUNT_ERRORS > errors_before) {
        fail_msg("%s on %s leaks its message", subject->algorithm->name, subject->kernel->backend);
    }
}

static void hash_secret(const struct subject *subject, size_t first_part, size_t length)
{
    static uint8_t secret[LONGEST];
    uint8_t saved[SAVED_ROOM];
    uint8_t out[MAX_DIGEST_SIZE];

    VALGRIND_MAKE_MEM_UNDEFINED(secret, length);
    aeshash_context *hash = new_hash(&subject->plan);
    assert_int_equal(aeshash_update(hash, secret, first_part), AESHASH_OK);
    if (first_part > 0) {
        assert_int_equal(aeshash_save(hash, saved, sizeof saved), AESHASH_OK);
    }
    assert_int_equal(aeshash_update(hash, secret + first_part, length - first_part), AESHASH_OK);
    assert_int_equal(aeshash_final(hash, out), AESHASH_OK);
    assert_undefined(out, subject->algorithm->size);
    free(hash);
}

/* The message is public here, so that only the key can make the digest undefined. */
static void hash_under_secret(const struct subject *subject, size_t key_size)
{
    static uint8_t key[MAX_BLOCK_SIZE + 1];
    aeshash_context *hash = new_hash(&subject->plan);
    uint8_t out[MAX_DIGEST_SIZE];

    VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
    assert_int_equal(aeshash_set_key(hash, key, key_size), AESHASH_OK);
    assert_int_equal(aeshash_update(hash, pattern(), 70), AESHASH_OK);
    assert_int_equal(aeshash_final(hash, out), AESHASH_OK);
    assert_undefined(out, subject->algorithm->size);
    assert_int_equal(aeshash_restart(hash), AESHASH_OK);
    assert_int_equal(aeshash_final(hash, out), AESHASH_OK);
    assert_undefined(out, subject->algorithm->size);
    free(hash);

    const aeshash_algorithm *algorithm = as_public(&subject->plan);
    assert_int_equal(aeshash_hmac(algorithm, key, key_size, pattern(), 70, out), AESHASH_OK);
    const int is_equal =
        aeshash_equal(out, subject->algorithm->size, key, subject->algorithm->size);
    assert_undefined((const uint8_t *)&is_equal, sizeof is_equal);
    if (aeshash_is_sha2(algorithm)) {
        assert_int_equal(
            aeshash_hkdf(algorithm, key, key_size, key, key_size, key, 9, out, sizeof out),
            AESHASH_OK);
        assert_undefined(out, sizeof out);
    }
}

/* The provider's own code sees the secret too, as it keeps, copies and uses it. */
static void check_provider(void)
{
    static uint8_t secret[32];
    const OSSL_PARAM params[] = {OSSL_PARAM_int("mode", &(int){1}),
                                 OSSL_PARAM_utf8_string("digest", "SHA256", 6),
                                 OSSL_PARAM_octet_string("key", secret, sizeof secret),
                                 OSSL_PARAM_octet_string("salt", secret, sizeof secret),
                                 OSSL_PARAM_octet_string("prefix", secret, 6),
                                 OSSL_PARAM_octet_string("label", secret, 7),
                                 OSSL_PARAM_END};
    OSSL_LIB_CTX *library = library_with_built_in(OSSL_provider_init, ACCELERATE);
    const struct either kdf = new_either(library, OF_TLS13_KDF, NULL);
    const unsigned errors_before = VALGRIND_COUNT_ERRORS;
    uint8_t out[sizeof secret];

    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    assert_int_equal(EVP_KDF_derive(kdf.kdf, out, sizeof out, params), 1);
    assert_undefined(out, sizeof out);
    assert_non_null(EVP_Q_mac(library, "HMAC", NULL, "SHA256", NULL, secret, sizeof secret, secret,
                              sizeof secret, out, sizeof out, NULL));
    assert_undefined(out, sizeof out);
    assert_int_equal(VALGRIND_COUNT_ERRORS, errors_before);
    print_message("HMAC and TLS13-KDF were %s's.\n", provider_of(library, OF_HMAC));
    free_either(kdf);
    OSSL_LIB_CTX_free(library);
}

static void check_pbkdf2(const struct subject *subject, const void *argument)
{
    static uint8_t secret[MAX_BLOCK_SIZE + 1], out[3 * MAX_DIGEST_SIZE];
    const aeshash_algorithm *algorithm = as_public(&subject->plan);
    const unsigned errors_before = VALGRIND_COUNT_ERRORS;

    (void)argument;
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    for (size_t size = 9; size <= sizeof secret; size += 120) {
        assert_int_equal(aeshash_pbkdf2(algorithm, secret, size, secret, size, 3, out, sizeof out),
                         AESHASH_OK);
        assert_undefined(out, subject->algorithm->size);
    }
    assert_no_leak_since(subject, errors_before);
}

static void check_parts(const struct subject *subject, const void *argument)
{
    static uint8_t secret[20 * AESHASH_PARTS_MIN_SIZE], out[MAX_DIGEST_SIZE];
    const unsigned errors_before = VALGRIND_COUNT_ERRORS;
    aeshash_context *hash = new_hash(&subject->plan);

    (void)argument;
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    assert_int_equal(aeshash_parts_set(hash, AESHASH_PARTS_MIN_SIZE + 1), AESHASH_OK);
    assert_int_equal(aeshash_update(hash, secret, sizeof secret), AESHASH_OK);
    assert_int_equal(aeshash_final(hash, out), AESHASH_OK);
    assert_undefined(out, subject->algorithm->size);
    assert_no_leak_since(subject, errors_before);
    free(hash);
}

/* The lengths reach each loop of the kernel, and each shape of the padding. */
static void check_kernel(const struct subject *subject, const void *argument)
{
    const size_t stripe = stripe_size_of(subject->algorithm);
    const unsigned errors_before = VALGRIND_COUNT_ERRORS;

    (void)argument;
    for (size_t count = 1; count <= MOST_STRIPES; count++) {
        hash_secret(subject, 0, count * stripe);
    }
    for (size_t rest = 1; rest < stripe; rest += 1 + stripe / 64) {
        hash_secret(subject, rest, stripe + rest);
    }
    hash_under_secret(subject, 9);
    hash_under_secret(subject, MAX_BLOCK_SIZE + 1);
    if (algorithm_is_merkle(subject->algorithm)) {
        hash_secret(subject, 5000, LONGEST);
    }
    assert_no_leak_since(subject, errors_before);
}

/* Each message has its own length. They come whole, after a prefix, as rows and in pieces. */
static void check_batches(const struct subject *subject, const void *is_keyed)
{
    enum { COUNT = MAX_LANES + 3, STEP = 41 };
    static uint8_t secret[COUNT * COUNT * STEP], out[COUNT * MAX_DIGEST_SIZE];
    const unsigned errors_before = VALGRIND_COUNT_ERRORS;
    const size_t size = subject->algorithm->size;
    aeshash_context *contexts[COUNT];
    const void *data[COUNT];
    size_t sizes[COUNT];

    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    for (size_t i = 0; i < COUNT; i++) {
        contexts[i] = new_hash(&subject->plan);
        if (is_keyed) {
            assert_int_equal(aeshash_set_key(contexts[i], secret, i + 1), AESHASH_OK);
        }
        data[i] = secret + i;
        sizes[i] = (i + 1) * STEP;
    }
    for (int prefixed = 0; prefixed < 2; prefixed++) {
        assert_int_equal(aeshash_many_after(contexts[0], data, sizes, COUNT, out), AESHASH_OK);
        assert_undefined(out, size);
        for (size_t row = 32; row <= 256; row += 16) {
            assert_int_equal(aeshash_rows_after(contexts[0], secret, row, COUNT, out), AESHASH_OK);
            assert_undefined(out, size);
        }
        assert_int_equal(aeshash_update_many(contexts, data, sizes, COUNT), AESHASH_OK);
    }
    assert_int_equal(aeshash_final_many(contexts, COUNT, out), AESHASH_OK);
    for (size_t i = 0; i < COUNT; i++) {
        assert_undefined(out + i * size, size);
        free(contexts[i]);
    }
    assert_no_leak_since(subject, errors_before);
}

static const char *leak;

TEST(no_branch_or_address_depends_on_the_message)
{
    assert_true(RUNNING_ON_VALGRIND);
    if (!leak) {
        for_each_kernel(check_kernel);
        for_each_of_shape(&algorithms[ALGORITHM_SHA2_256], SHAPE_MANY, check_batches, NULL);
        for_each_of_shape(&algorithms[ALGORITHM_SHA2_384], SHAPE_MANY, check_batches, NULL);
        for_each_of_shape(&algorithms[ALGORITHM_SHA2_256], SHAPE_MANY, check_batches, "keyed");
        for_each_of_shape(&algorithms[ALGORITHM_S3_SHA256], SHAPE_MANY, check_parts, NULL);
        for_each_pbkdf2_kernel(check_pbkdf2);
        check_provider();
        return;
    }
    for (const struct kernel *kernel = leaky_kernels; kernel->backend; kernel++) {
        if (strcmp(kernel->backend, leak) == 0) {
            const bool is_many = kernel->shape == SHAPE_MANY;
            const struct algorithm *algorithm =
                &algorithms[is_many ? ALGORITHM_SHA2_256 : ALGORITHM_AVON];
            struct subject subject = {algorithm, kernel, *default_plan(algorithm)};
            force_kernel(&subject.plan, kernel);
            (is_many ? check_batches : check_kernel)(&subject, NULL);
        }
    }
}

int main(int argc, char *argv[])
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_branch_or_address_depends_on_the_message),
    };

    leak = argc > 1 ? argv[1] : NULL;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
