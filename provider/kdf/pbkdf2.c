/* The KDF PBKDF2. */
#include <limits.h>
#include <openssl/params.h>

#include "kdf/kdf.h"

enum { PASSWORD, SALT, ITERATIONS, PKCS5, ROOM = LONGEST_KEY };

/* A context that takes a single iteration has no lower bounds in force. */
static enum bounds ask_for_bounds(const struct keyed *context)
{
    const struct host *host = &context->provider->host;
    const struct original *original = context->original;
    const OSSL_PARAM one[] = {OSSL_PARAM_uint(OSSL_KDF_PARAM_ITER, &(unsigned){1}), OSSL_PARAM_END};
    enum bounds bounds = BOUNDS_UNKNOWN;

    host->set_error_mark(host->handle);
    void *trial = ORIGINAL(original, KDF_NEWCTX, kdf_newctx)(original->provider);
    if (trial) {
        const int taken = ORIGINAL(original, KDF_SET_CTX_PARAMS, kdf_set_ctx_params)(trial, one);

        bounds = taken > 0 ? BOUNDS_OFF : BOUNDS_ON;
        ORIGINAL(original, KDF_FREECTX, kdf_freectx)(trial);
    }
    host->pop_error_to_mark(host->handle);
    return bounds;
}

/*
 * SP 800-132's lower bounds vary with OpenSSL's version and build, so it judges every call that
 * they apply to. `pkcs5` = 1 lifts them. Whether they apply without it is asked only once.
 */
static bool admits(const struct keyed *context, const struct list *list)
{
    _Atomic(enum bounds) *bounds = &context->provider->pbkdf2_bounds;

    if (has_value(&list->values, PKCS5) || has_value(&context->values, PKCS5)) {
        return true;
    }
    if (atomic_load(bounds) == BOUNDS_UNKNOWN) {
        atomic_store(bounds, ask_for_bounds(context));
    }
    return atomic_load(bounds) == BOUNDS_OFF;
}

static bool derive(const struct keyed *context, uint8_t *key, size_t size)
{
    const struct values *values = &context->values;

    return has_value(values, PASSWORD) && has_value(values, SALT) &&
           has_value(values, ITERATIONS) && size <= INT_MAX &&
           aeshash_pbkdf2(values->algorithm, keyed_bytes(context, PASSWORD),
                          keyed_size(context, PASSWORD), keyed_bytes(context, SALT),
                          keyed_size(context, SALT), values->numbers[ITERATIONS], key,
                          size) == AESHASH_OK;
}

static const struct kdf pbkdf2 = {
    {ROW_pbkdf2,
     {[PASSWORD] = {OSSL_KDF_PARAM_PASSWORD, .most = ROOM},
      [SALT] = {OSSL_KDF_PARAM_SALT, .most = ROOM},
      [ITERATIONS] = {OSSL_KDF_PARAM_ITER, .least = 1, .most = INT_MAX},
      [PKCS5] = {OSSL_KDF_PARAM_PKCS5, .least = 1, .most = 1}},
     .byte_fields = 2,
     .room = ROOM},
    .admits = admits,
    .derive = derive,
};

DEFINE_KDF_FUNCTIONS(pbkdf2, pbkdf2);
