/* What the tests of the public calls share. */
#ifndef AESHASH_TEST_LIBRARY_USER_H
#define AESHASH_TEST_LIBRARY_USER_H

#include "aeshash.h"
#include "reference/reference.h"
#include "support/testing.h"

#define assert_ok(call) assert_int_equal(call, AESHASH_OK)

static inline const aeshash_algorithm *found(const char *name)
{
    const aeshash_algorithm *algorithm = NULL;

    assert_ok(aeshash_find(name, &algorithm));
    return algorithm;
}

/* A context that has taken this much of the pattern. */
static inline aeshash_context *begun(const aeshash_algorithm *algorithm, size_t length)
{
    aeshash_context *context = NULL;

    assert_ok(aeshash_new(algorithm, &context));
    assert_ok(aeshash_update(context, pattern(), length));
    return context;
}

/* Fails unless digest number `index` is the model's for this much of the pattern. */
static inline void assert_of_pattern(const aeshash_algorithm *algorithm, const uint8_t *digests,
                                     size_t index, size_t length)
{
    uint8_t expected[AESHASH_MAX_SIZE];
    const size_t size = reference_digest(aeshash_name(algorithm), pattern(), length, expected);

    assert_int_equal(aeshash_size(algorithm), size);
    assert_memory_equal(digests + index * size, expected, size);
}

/* Likewise for a context, which it frees. */
static inline void assert_ends_at(const aeshash_algorithm *algorithm, aeshash_context *context,
                                  size_t length)
{
    uint8_t digest[AESHASH_MAX_SIZE];

    assert_ok(aeshash_final(context, digest));
    assert_of_pattern(algorithm, digest, 0, length);
    aeshash_free(context);
}

#endif
