/* The digest operation: OpenSSL's calls, passed to hash.h. A context is a `struct hash`. */
#include <openssl/core_names.h>

#include "bytes.h"
#include "core/saved_state.h"
#include "params.h"
#include "provider.h"

/* Newer than the oldest headers that we build with. Older hosts ignore them. */
#ifndef OSSL_FUNC_DIGEST_COPYCTX
#define OSSL_FUNC_DIGEST_COPYCTX 15
#endif
#ifndef OSSL_FUNC_DIGEST_SERIALIZE
#define OSSL_FUNC_DIGEST_SERIALIZE 16
#define OSSL_FUNC_DIGEST_DESERIALIZE 17
#endif

static const struct provider *provider_of(const struct hash *hash)
{
    return (const struct provider *)hash->engine;
}

/* OpenSSL's result for a status, with an error if it is a failure. */
static int result(const struct hash *hash, enum hash_status status)
{
    return status == HASH_OK
               ? 1
               : host_fail(&provider_of(hash)->host, (int)status, "%s", hash->digest->name);
}

/* OpenSSL hides an error from the load, but shows one from a digest's init. */
static int settings_are_good(const struct hash *hash)
{
    const struct provider *provider = provider_of(hash);
    const char *problem = provider->settings.problem;

    return *problem ? host_fail(&provider->host, REASON_BAD_SETTING, "%s", problem) : 1;
}

static void *new_context(const struct provider *provider, const struct digest *digest)
{
    struct hash *hash = host_allocate(&provider->host, hash_size(digest));

    if (hash) {
        hash->digest = digest;
        hash->engine = &provider->engine;
        hash->length = 0;
        hash->finished = true; /* until an init succeeds */
    }
    return hash;
}

static void free_context(void *context)
{
    struct hash *hash = context;

    if (hash) {
        const struct host *host = &provider_of(hash)->host;
        wipe(hash, hash_size(hash->digest));
        host_release(host, hash);
    }
}

static void *duplicate_context(void *context)
{
    const struct hash *hash = context;
    void *copy = hash ? host_allocate(&provider_of(hash)->host, hash_size(hash->digest)) : NULL;

    return copy ? memcpy(copy, hash, hash_size(hash->digest)) : NULL;
}

/* Both are of one digest. Either may be NULL, where the host has not initialised it. */
static void copy_context(void *to_context, void *from_context)
{
    struct hash *to = to_context;
    const struct hash *from = from_context;

    if (to && from) {
        memmove(to, from, hash_size(from->digest));
    } else if (to) {
        to->finished = true;
    }
}

static int init(void *context, const OSSL_PARAM params[])
{
    struct hash *hash = context;

    (void)params;
    if (!hash || !settings_are_good(hash)) {
        return 0;
    }
    hash_init(hash, hash->engine, hash->digest);
    return 1;
}

static int update(void *context, const unsigned char *input, size_t size)
{
    return context && result(context, hash_update(context, input, size));
}

static int final(void *context, unsigned char *out, size_t *written, size_t room)
{
    struct hash *hash = context;

    if (!hash || !result(hash, hash_final(hash, out, room))) {
        return 0;
    }
    if (written) {
        *written = hash->digest->size;
    }
    return 1;
}

/* With a NULL `out`, gives the size alone. With a NULL `size`, the caller vouches for the room. */
static int serialize(void *context, unsigned char *out, size_t *size)
{
    const struct hash *hash = context;

    if (!hash) {
        return 0;
    }
    if (!out && !size) {
        return result(hash, HASH_NULL_POINTER);
    }
    if (out && !result(hash, hash_save(hash, out, size ? *size : SIZE_MAX))) {
        return 0;
    }
    if (size) {
        *size = saved_state_size(hash->digest);
    }
    return 1;
}

static int deserialize(void *context, const unsigned char *in, size_t size)
{
    return context && settings_are_good(context) &&
           result(context, hash_restore(context, in, size));
}

static const OSSL_PARAM *gettable_params(void *provider)
{
    static const OSSL_PARAM gettable[] = {
        {OSSL_DIGEST_PARAM_BLOCK_SIZE, OSSL_PARAM_UNSIGNED_INTEGER, NULL, sizeof(size_t), 0},
        {OSSL_DIGEST_PARAM_SIZE, OSSL_PARAM_UNSIGNED_INTEGER, NULL, sizeof(size_t), 0},
        {OSSL_DIGEST_PARAM_XOF, OSSL_PARAM_INTEGER, NULL, sizeof(int), 0},
        {OSSL_DIGEST_PARAM_ALGID_ABSENT, OSSL_PARAM_INTEGER, NULL, sizeof(int), 0},
        {0},
    };
    (void)provider;
    return gettable;
}

static int get_params(const struct digest *digest, OSSL_PARAM requests[])
{
    const struct answer answers[] = {
        {OSSL_DIGEST_PARAM_BLOCK_SIZE, .number = (uint8_t)digest_hmac_block_size(digest)},
        {OSSL_DIGEST_PARAM_SIZE, .number = (uint8_t)digest->size},
        {OSSL_DIGEST_PARAM_XOF, .number = 0},
        /* As OpenSSL's own SHA-2 says; otherwise CMS would encode the algorithm differently. */
        {OSSL_DIGEST_PARAM_ALGID_ABSENT, .number = digest_is_drop_in(digest)},
        {0},
    };
    return params_answer(requests, answers) == NULL;
}

#define FUNCTION(number, function)                                                                 \
    {                                                                                              \
        OSSL_FUNC_DIGEST_##number, (void (*)(void))(function)                                      \
    }

/* Two functions are not told which digest they are for, so each digest has its own. */
#define CHAIN(id, ...)                                                                             \
    static void *new_##id(void *provider)                                                          \
    {                                                                                              \
        return new_context(provider, &digests[DIGEST_##id]);                                       \
    }                                                                                              \
    static int get_params_##id(OSSL_PARAM requests[])                                              \
    {                                                                                              \
        return get_params(&digests[DIGEST_##id], requests);                                        \
    }                                                                                              \
    static const OSSL_DISPATCH functions_##id[] = {                                                \
        FUNCTION(NEWCTX, new_##id),                                                                \
        FUNCTION(FREECTX, free_context),                                                           \
        FUNCTION(DUPCTX, duplicate_context),                                                       \
        FUNCTION(COPYCTX, copy_context),                                                           \
        FUNCTION(INIT, init),                                                                      \
        FUNCTION(UPDATE, update),                                                                  \
        FUNCTION(FINAL, final),                                                                    \
        FUNCTION(SERIALIZE, serialize),                                                            \
        FUNCTION(DESERIALIZE, deserialize),                                                        \
        FUNCTION(GET_PARAMS, get_params_##id),                                                     \
        FUNCTION(GETTABLE_PARAMS, gettable_params),                                                \
        {0, NULL},                                                                                 \
    };
#define TREE CHAIN
#include "core/digests.def"

/* Names are global in OpenSSL, so only the drop-ins have aliases: exactly OpenSSL's own. */
static const char *names_of(const struct digest *digest)
{
    switch (digest->id) {
    case DIGEST_SHA2_256:
        return "SHA2-256:SHA-256:SHA256:2.16.840.1.101.3.4.2.1";
    case DIGEST_SHA2_512:
        return "SHA2-512:SHA-512:SHA512:2.16.840.1.101.3.4.2.3";
    default:
        return digest->name;
    }
}

void provider_list_digests(struct provider *provider)
{
    static const OSSL_DISPATCH *const functions[DIGEST_COUNT] = {
#define CHAIN(id, ...) functions_##id,
#define TREE CHAIN
#include "core/digests.def"
    };
    OSSL_ALGORITHM *next = provider->algorithms;

    for (int id = 0; id < DIGEST_COUNT; id++) {
        if (provider_offers(provider, &digests[id])) {
            *next++ = (OSSL_ALGORITHM){names_of(&digests[id]), "provider=aeshash", functions[id],
                                       provider->report.descriptions[id]};
        }
    }
    *next = (OSSL_ALGORITHM){0};
}
