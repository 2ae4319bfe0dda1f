#include "host.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const OSSL_ITEM reason_strings[] = {
    {HASH_NULL_POINTER, "null pointer"},
    {HASH_OUTPUT_TOO_SMALL, "output buffer too small"},
    {HASH_ALREADY_FINAL, "digest already finalised or not initialised"},
    {HASH_MESSAGE_TOO_LONG, "message longer than 2^61 - 1 bytes"},
    {HASH_STATE_WRONG_SIZE, "saved state has the wrong size"},
    {HASH_STATE_DAMAGED, "saved state is damaged"},
    {HASH_STATE_OF_OTHER_DIGEST, "saved state is from another digest"},
    {HASH_STATE_UNKNOWN_VERSION, "saved state has an unknown version"},
    {REASON_BAD_SETTING, "bad aeshash setting"},
    {REASON_OUT_OF_MEMORY, "memory allocation failed"},
    {REASON_BAD_PARAMETER, "parameter has the wrong type or size"},
    {REASON_SELF_TEST_FAILED, "self-test failed"},
    {0, NULL},
};

void host_connect(struct host *host, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *upcalls)
{
    *host = (struct host){.handle = handle};
    for (const OSSL_DISPATCH *upcall = upcalls; upcall->function_id != 0; upcall++) {
        switch (upcall->function_id) {
        case OSSL_FUNC_CORE_GET_PARAMS:
            host->get_params = OSSL_FUNC_core_get_params(upcall);
            break;
        case OSSL_FUNC_CORE_NEW_ERROR:
            host->new_error = OSSL_FUNC_core_new_error(upcall);
            break;
        case OSSL_FUNC_CORE_SET_ERROR_DEBUG:
            host->set_error_debug = OSSL_FUNC_core_set_error_debug(upcall);
            break;
        case OSSL_FUNC_CORE_VSET_ERROR:
            host->vset_error = OSSL_FUNC_core_vset_error(upcall);
            break;
        case OSSL_FUNC_CRYPTO_MALLOC:
            host->allocate = OSSL_FUNC_CRYPTO_malloc(upcall);
            break;
        case OSSL_FUNC_CRYPTO_FREE:
            host->release = OSSL_FUNC_CRYPTO_free(upcall);
            break;
        default:
            break;
        }
    }
}

int host_fail_in(const struct host *host, const char *file, int line, const char *function,
                 int reason, const char *format, ...)
{
    if (!host->new_error || !host->vset_error) {
        return 0;
    }
    host->new_error(host->handle);
    if (host->set_error_debug) {
        host->set_error_debug(host->handle, file, line, function);
    }

    va_list arguments;
    va_start(arguments, format);
    host->vset_error(host->handle, (uint32_t)reason, format, arguments);
    va_end(arguments);
    return 0;
}

static bool has_allocator(const struct host *host)
{
    return host->allocate && host->release;
}

void *host_allocate(const struct host *host, size_t size)
{
    void *memory = has_allocator(host) ? host->allocate(size, __FILE__, __LINE__) : malloc(size);

    if (!memory) {
        host_fail(host, REASON_OUT_OF_MEMORY, "%u bytes", (unsigned)size);
    }
    return memory;
}

void host_release(const struct host *host, void *memory)
{
    if (has_allocator(host)) {
        host->release(memory, __FILE__, __LINE__);
    } else {
        free(memory);
    }
}

/* Counts in binary, with a capital for a 1. Returns false when back at all lower case. */
static bool next_spelling(char *key)
{
    for (; *key; key++) {
        if (*key >= 'a' && *key <= 'z') {
            *key = (char)(*key - 'a' + 'A');
            return true;
        }
        if (*key >= 'A' && *key <= 'Z') {
            *key = (char)(*key - 'A' + 'a');
        }
    }
    return false;
}

/* The core cannot list a section's keys and matches their case, so this asks for each spelling. */
const char *host_setting(const struct host *host, const char *key)
{
    char spelling[16] = {0};
    const char *value = NULL;
    OSSL_PARAM request[] = {{spelling, OSSL_PARAM_UTF8_PTR, (void *)&value, 0, 0}, {0}};

    if (!host->get_params) {
        return NULL;
    }
    strncpy(spelling, key, sizeof spelling - 1);
    while (host->get_params(host->handle, request) && !value && next_spelling(spelling)) {
    }
    return value;
}

const char *host_environment(const char *name)
{
#ifdef __linux__
    return secure_getenv(name);
#else
    return getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
#endif
}
