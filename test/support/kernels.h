/* Runs a test on each kernel that this CPU can run, whether or not it would be chosen. */
#ifndef AESHASH_TEST_KERNELS_H
#define AESHASH_TEST_KERNELS_H

#include "mode/chain.h"
#include "mode/lanes.h"
#include "support/core.h"
#include "support/force.h"
#include "support/testing.h"

enum { SAVED_ROOM = 4096 };

/* A digest, with one kernel in place of all those of its shape. */
struct subject {
    const struct algorithm *algorithm;
    const struct kernel *kernel;
    struct plan plan;
};

typedef void subject_test(const struct subject *subject, const void *argument);

/* Each fails unless the test made the subject's own kernel run. */
void for_each_of_shape(const struct algorithm *algorithm, enum shape shape, subject_test *test,
                       const void *argument);
void for_each_backend(const struct algorithm *algorithm, subject_test *test, const void *argument);
void for_each_kernel(subject_test *test);
void for_each_pbkdf2_kernel(subject_test *test); /* with each of the six algorithms */

/* AESHASH_TEST_SKIP names back ends that an emulator is known to get wrong, split by commas. */
bool backend_is_skipped(const char *name);

/* One room for every self-check of a test that has one thread. */
struct check_room *check_room(void);

/* What the library would choose on this CPU. */
const struct plan *default_plan(const struct algorithm *algorithm);

const struct algorithm *algorithm_named(const char *name);

/* After its init, in exactly as much memory as it asks for, to be given to free(). */
aeshash_context *new_hash(const struct plan *plan);

/* Likewise, for fs-verity. */
aeshash_context *new_tree_hash(const struct plan *plan, const struct tree_parameters *parameters);

/* Fails unless the bytes that two contexts have in use are equal. */
void assert_same_context(const aeshash_context *a, const aeshash_context *b);

void hash_whole(const struct subject *subject, const uint8_t *message, size_t length, uint8_t *out);

/* Calls the subject's kernel itself. Streams at separate addresses all get these two. */
void run_kernel(const struct subject *subject, uint8_t *state, const uint8_t *stripes,
                size_t count);

/* Fails, naming the subject and the length, unless the digests are equal. */
void assert_digest(const struct subject *subject, size_t length, const uint8_t *actual,
                   const uint8_t *expected);

#endif
