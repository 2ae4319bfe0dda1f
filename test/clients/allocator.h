/* An allocator for OpenSSL that counts, can fail, and looks for the secret in what is freed. */
#ifndef AESHASH_TEST_ALLOCATOR_H
#define AESHASH_TEST_ALLOCATOR_H

#include <stdatomic.h>

#include "clients/taking_over.h"

/* A block's size is kept in front of it. */
enum { PREFIX = 16 };

static atomic_long allocations, live_allocations, secrets_freed;
static atomic_long failing_allocation = -1;

/* These count only the allocations that aeshash's own source asks for. */
static atomic_long own_allocations;
static atomic_long failing_own_allocation = -1;

static void *allocate(size_t size, const char *file, int line)
{
    const bool is_own = file && (strstr(file, "provider/") || strstr(file, "src/core/"));
    const bool own_fails = is_own && own_allocations++ == failing_own_allocation;
    size_t *block =
        allocations++ == failing_allocation || own_fails ? NULL : calloc(1, PREFIX + size);

    (void)line;
    if (!block) {
        return NULL;
    }
    live_allocations++;
    *block = size;
    return (char *)block + PREFIX;
}

static size_t size_of(const void *memory)
{
    return memory ? *(const size_t *)((const char *)memory - PREFIX) : 0;
}

static void release(void *memory, const char *file, int line)
{
    (void)file, (void)line;
    if (memory) {
        secrets_freed += memmem(memory, size_of(memory), SECRET, strlen(SECRET)) != NULL;
        live_allocations--;
        free((char *)memory - PREFIX);
    }
}

static void *reallocate(void *old, size_t size, const char *file, int line)
{
    void *memory = size > 0 ? allocate(size, file, line) : NULL;

    if (memory && old) {
        memcpy(memory, old, size < size_of(old) ? size : size_of(old));
    }
    if (memory || size == 0) {
        release(old, file, line);
    }
    return memory;
}

/* Returns false if OpenSSL has allocated already. */
static bool use_test_allocator(void)
{
    return CRYPTO_set_mem_functions(allocate, reallocate, release);
}

/* OpenSSL's code allocates as it takes its inputs and computes, and aeshash's does not. */
static inline bool aeshash_computes(OSSL_LIB_CTX *library, enum operation operation,
                                    const char *digest, const char *properties)
{
    uint8_t result[RESULT_SIZE];
    long made = 0;

    /* The first call may check the algorithm. */
    for (int call = 0; call < 2; call++) {
        const struct either context = new_either(library, operation, NULL);
        const long before = allocations;

        assert_true(set_inputs(context, operation, digest, properties) && compute(context, result));
        made = allocations - before;
        free_either(context);
    }
    return made == 0;
}

/* A digest with which aeshash computes on this CPU. */
static inline const char *first_listed(OSSL_LIB_CTX *library)
{
    static char digest[32];

    assert_int_equal(sscanf(provider_string(library, "pbkdf2-digests"), "%31[^,]", digest), 1);
    return digest;
}

#endif
