/* Runs a test on each kernel that this CPU can run, whether or not it would be chosen. */
#ifndef AESHASH_TEST_KERNELS_H
#define AESHASH_TEST_KERNELS_H

#include "core/hash.h"
#include "support/testing.h"

struct subject {
    const struct digest *digest;
    const struct backend *backend;
    struct engine engine;
};

typedef void subject_test(const struct subject *subject, const void *argument);

/* Each fails unless the test made the subject's own kernel run. */
void for_each_backend(const struct digest *digest, subject_test *test, const void *argument);
void for_each_kernel(subject_test *test);

/* AESHASH_TEST_SKIP names back ends that an emulator is known to get wrong, split by commas. */
bool backend_is_skipped(const char *name);

/* What the provider would choose on this CPU. */
const struct engine *default_engine(void);

const struct digest *digest_named(const char *name);

void hash_whole(const struct subject *subject, const uint8_t *message, size_t length, uint8_t *out);

/* Fails, naming the subject and the length, unless the digests are equal. */
void assert_digest(const struct subject *subject, size_t length, const uint8_t *actual,
                   const uint8_t *expected);

#endif
