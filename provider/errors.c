/*
 * Errors, and the text of their reasons.
 *
 * The provider does not offer that text through OSSL_FUNC_PROVIDER_GET_REASON_STRINGS. OpenSSL
 * would unload it with the provider's last reference, under a lock that OPENSSL_cleanup frees, and
 * so crash a host that frees a digest after that. Nor may an error go without text: Python, for
 * one, crashes on that. So an error loads the text itself, and nothing ever unloads it.
 */
#include <openssl/err.h>
#include <stdarg.h>
#include <stdbool.h>

#include "aeshash.h"
#include "compiler.h"
#include "host.h"
#include "loader.h"

/* A constant table needs a fixed library number. OpenSSL counts its own up from 1, to about 60. */
#define CODE(reason) ERR_PACK(ERR_LIB_USER - 1, 0, reason)

static const ERR_STRING_DATA texts[] = {
    {CODE(0), "aeshash"},
    {CODE(REASON_NULL_POINTER), "null pointer"},
    {CODE(REASON_OUTPUT_TOO_SMALL), "output buffer too small"},
    {CODE(REASON_ALREADY_FINAL), "digest already finalised or not initialised"},
    {CODE(REASON_MESSAGE_TOO_LONG), "message longer than 2^61 - 1 bytes"},
    {CODE(REASON_STATE_WRONG_SIZE), "saved state has the wrong size"},
    {CODE(REASON_STATE_DAMAGED), "saved state is damaged"},
    {CODE(REASON_STATE_OF_OTHER_DIGEST), "saved state is from another digest"},
    {CODE(REASON_STATE_UNKNOWN_VERSION), "saved state has an unknown version"},
    {CODE(REASON_BAD_SETTING), "bad aeshash setting"},
    {CODE(REASON_OUT_OF_MEMORY), "memory allocation failed"},
    {CODE(REASON_BAD_PARAMETER), "parameter has the wrong type or size"},
    {CODE(REASON_SELF_TEST_FAILED), "self-test failed"},
    {CODE(REASON_BAD_BLOCK_SIZE), "tree-block-size must be a power of two from 1024 to 65536"},
    {CODE(REASON_BAD_SALT), "salt must have 0 to 32 bytes"},
    {CODE(REASON_PARAMETER_TOO_LATE), "parameter set after the first byte"},
    {CODE(REASON_BAD_PART_SIZE), "part-size must be 1024 bytes to 5 GiB, or for Dropbox 4 MiB"},
    {0, NULL},
};

/* The errors that are not listed come from calls that the provider never makes, or passes on. */
int reason_of(int error)
{
    static const int reasons[] = {
        [-AESHASH_ERROR_NULL] = REASON_NULL_POINTER,
        [-AESHASH_ERROR_SELF_CHECK] = REASON_SELF_TEST_FAILED,
        [-AESHASH_ERROR_MEMORY] = REASON_OUT_OF_MEMORY,
        [-AESHASH_ERROR_NO_ROOM] = REASON_OUTPUT_TOO_SMALL,
        [-AESHASH_ERROR_FINISHED] = REASON_ALREADY_FINAL,
        [-AESHASH_ERROR_TOO_LONG] = REASON_MESSAGE_TOO_LONG,
        [-AESHASH_ERROR_STATE_SIZE] = REASON_STATE_WRONG_SIZE,
        [-AESHASH_ERROR_STATE_DAMAGED] = REASON_STATE_DAMAGED,
        [-AESHASH_ERROR_OTHER_ALGORITHM] = REASON_STATE_OF_OTHER_DIGEST,
        [-AESHASH_ERROR_STATE_VERSION] = REASON_STATE_UNKNOWN_VERSION,
        [-AESHASH_ERROR_BLOCK_SIZE] = REASON_BAD_BLOCK_SIZE,
        [-AESHASH_ERROR_SALT] = REASON_BAD_SALT,
        [-AESHASH_ERROR_TOO_LATE] = REASON_PARAMETER_TOO_LATE,
        [-AESHASH_ERROR_PART_SIZE] = REASON_BAD_PART_SIZE,
    };

    return -error < COUNT_OF(reasons) && reasons[-error] ? reasons[-error] : REASON_BAD_PARAMETER;
}

const char *reason_text(int reason)
{
    const ERR_STRING_DATA *entry = texts;

    while (entry->string && entry->error != CODE(reason)) {
        entry++;
    }
    return entry->string;
}

/*
 * Requires: an error has just been raised. If that is not on the queue, OpenSSL has been cleaned up
 * and has no table.
 */
static bool load_texts(const struct host *host)
{
    struct {
        unsigned long (*ERR_peek_last_error)(void);
        int (*ERR_load_strings_const)(const ERR_STRING_DATA *texts);
    } api;
    const struct loader_request requests[] = {LOADER_REQUEST(&api, ERR_peek_last_error),
                                              LOADER_REQUEST(&api, ERR_load_strings_const)};

    return loader_find((loader_function *)host->new_error, requests, COUNT_OF(requests)) &&
           api.ERR_peek_last_error() != 0 && loader_pin_module() &&
           api.ERR_load_strings_const(texts);
}

static void start_error(const struct host *host, const char *file, int line, const char *function)
{
    host->new_error(host->handle);
    if (host->set_error_debug) {
        host->set_error_debug(host->handle, file, line, function);
    }
}

__attribute__((format(printf, 2, 3))) static void set_generic_error(const struct host *host,
                                                                    const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    host->vset_error(host->handle, ERR_PACK(ERR_LIB_PROV, 0, ERR_R_OPERATION_FAIL), format,
                     arguments);
    va_end(arguments);
}

int host_fail_in(const struct host *host, const char *file, int line, const char *function,
                 int reason, const char *format, ...)
{
    va_list arguments;

    if (!host->new_error || !host->vset_error) {
        return 0;
    }
    start_error(host, file, line, function);
    va_start(arguments, format);
    host->vset_error(host->handle, (uint32_t)CODE(reason), format, arguments);
    va_end(arguments);

    /* Where libcrypto's functions are hidden, the text follows in an error that OpenSSL knows. */
    if (!load_texts(host)) {
        start_error(host, file, line, function);
        set_generic_error(host, "%s", reason_text(reason));
    }
    return 0;
}
