/*
 * A stand-in for OpenSSL's core, with the provider linked in. It makes the calls that only some
 * versions of OpenSSL pass on, and sees every error and allocation.
 */
#ifndef AESHASH_TEST_FAKE_CORE_H
#define AESHASH_TEST_FAKE_CORE_H

#include <openssl/core.h>
#include <openssl/core_dispatch.h>

#include "support/testing.h"

extern struct fake_core {
    const char *key, *value;       /* one line of the provider's section */
    int allocations_until_failure; /* negative for never */
    int live_allocations;
    int setting_upcalls;
    /* In the last allocation to be freed, but for a context's provider and its untouched end. */
    size_t nonzero_bytes_freed;

    int reason; /* of the last error, and its texts */
    char reason_text[64];
    char error[1024];

    void *provider;
    const OSSL_DISPATCH *functions;
} core;

/* Both serve as cmocka fixtures. Unloading fails the test if anything leaked. */
int core_reset(void **state);
int core_unload(void **state);

#define WITH_CORE(test) cmocka_unit_test_setup_teardown(test, core_reset, core_unload)

bool core_load(void);

typedef void any_function(void);
any_function *find_function(const OSSL_DISPATCH *functions, int number);

/* NULL if the provider does not offer it. */
const OSSL_ALGORITHM *core_algorithm(const char *name);

const char *core_parameter(const char *key);

/* Checks the last error's reason string and part of its text, and clears it. */
void assert_error(const char *reason, const char *text);

/* A digest's functions. The last three are newer than the oldest headers. */
struct digest_calls {
    OSSL_FUNC_digest_newctx_fn *newctx;
    OSSL_FUNC_digest_freectx_fn *freectx;
    OSSL_FUNC_digest_dupctx_fn *dupctx;
    OSSL_FUNC_digest_init_fn *init;
    OSSL_FUNC_digest_update_fn *update;
    OSSL_FUNC_digest_final_fn *final;
    OSSL_FUNC_digest_get_params_fn *get_params;
    void (*copyctx)(void *to, void *from);
    int (*serialize)(void *context, unsigned char *out, size_t *size);
    int (*deserialize)(void *context, const unsigned char *in, size_t size);
};

struct digest_calls core_digest(const char *name);

#define PROVIDER_CALL(NAME, name)                                                                  \
    ((OSSL_FUNC_provider_##name##_fn *)find_function(core.functions, OSSL_FUNC_PROVIDER_##NAME))

#endif
