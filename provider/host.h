/* What the provider asks of the OpenSSL core. It links no libcrypto, so it uses upcalls. */
#ifndef AESHASH_PROVIDER_HOST_H
#define AESHASH_PROVIDER_HOST_H

#include <openssl/core.h>
#include <openssl/core_dispatch.h>
#include <stdbool.h>

/* The reasons of OpenSSL's errors. Programs rely on the numbers, so they never change. */
enum {
    REASON_NULL_POINTER = 1,
    REASON_OUTPUT_TOO_SMALL = 2,
    REASON_ALREADY_FINAL = 3,
    REASON_MESSAGE_TOO_LONG = 4,
    REASON_STATE_WRONG_SIZE = 5,
    REASON_STATE_DAMAGED = 6,
    REASON_STATE_OF_OTHER_DIGEST = 7,
    REASON_STATE_UNKNOWN_VERSION = 8,
    REASON_BAD_SETTING = 9,
    REASON_OUT_OF_MEMORY = 10,
    REASON_BAD_PARAMETER = 11,
    REASON_SELF_TEST_FAILED = 12,
    REASON_BAD_BLOCK_SIZE = 13,
    REASON_BAD_SALT = 14,
    REASON_PARAMETER_TOO_LATE = 15,
    REASON_BAD_PART_SIZE = 16,
};

/* errors.c: the reason for one of the core's errors. */
int reason_of(int error);

/* errors.c: NULL if no reason has the number. */
const char *reason_text(int reason);

/* Any upcall may be missing, but the allocator then is the C library's. */
struct host {
    const OSSL_CORE_HANDLE *handle;
    OSSL_FUNC_core_get_params_fn *get_params;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
    OSSL_FUNC_core_vset_error_fn *vset_error;
    OSSL_FUNC_CRYPTO_malloc_fn *allocate;
    OSSL_FUNC_CRYPTO_free_fn *release;

    OSSL_FUNC_core_set_error_mark_fn *set_error_mark;
    OSSL_FUNC_core_pop_error_to_mark_fn *pop_error_to_mark;
    OSSL_FUNC_provider_register_child_cb_fn *register_callbacks;
    OSSL_FUNC_provider_deregister_child_cb_fn *deregister_callbacks;
    OSSL_FUNC_provider_name_fn *provider_name;
    OSSL_FUNC_provider_get0_provider_ctx_fn *provider_context;
    OSSL_FUNC_provider_get0_dispatch_fn *provider_functions;
    OSSL_FUNC_provider_up_ref_fn *provider_up_ref;
    OSSL_FUNC_provider_free_fn *provider_free;
};

/* Whether the host has all of the second group, which leads to the other providers. */
bool host_shows_providers(const struct host *host);

void host_connect(struct host *host, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *upcalls);

/* errors.c: puts an error on OpenSSL's queue, and returns OpenSSL's 0 for failure. */
#define host_fail(host, reason, ...)                                                               \
    host_fail_in(host, __FILE__, __LINE__, __func__, reason, __VA_ARGS__)
__attribute__((format(printf, 6, 7))) int host_fail_in(const struct host *host, const char *file,
                                                       int line, const char *function, int reason,
                                                       const char *format, ...);

/* Uses the host's allocator. Raises an error and returns NULL on failure. */
static inline void *host_allocate(const struct host *host, size_t size)
{
    void *memory = host->allocate(size, __FILE__, __LINE__);

    if (!memory) {
        host_fail(host, REASON_OUT_OF_MEMORY, "%u bytes", (unsigned)size);
    }
    return memory;
}

static inline void host_release(const struct host *host, void *memory)
{
    host->release(memory, __FILE__, __LINE__);
}

/*
 * The value of a key in the provider's section, or NULL. The key may be in lower case, in capitals
 * or capitalised in its first word or in each. Requires: `key` is short and in lower case.
 */
const char *host_setting(const struct host *host, const char *key);

#endif
