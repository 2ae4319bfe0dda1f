/* An algorithm's context: OpenSSL's calls on it, passed to the core. */
#ifndef AESHASH_PROVIDER_DIGEST_CONTEXT_H
#define AESHASH_PROVIDER_DIGEST_CONTEXT_H

#include "provider.h"

/* The oldest headers that we build with lack these functions, and older hosts ignore them. */
#ifndef OSSL_FUNC_DIGEST_COPYCTX
#define OSSL_FUNC_DIGEST_COPYCTX 15
typedef void OSSL_FUNC_digest_copyctx_fn(void *to, void *from);
#endif
#ifndef OSSL_FUNC_DIGEST_SERIALIZE
#define OSSL_FUNC_DIGEST_SERIALIZE 16
#define OSSL_FUNC_DIGEST_DESERIALIZE 17
typedef int OSSL_FUNC_digest_serialize_fn(void *context, unsigned char *out, size_t *size);
typedef int OSSL_FUNC_digest_deserialize_fn(void *context, const unsigned char *in, size_t size);
#endif

struct context {
    struct offering *offering;

    /* NULL, except in a drop-in that has failed its check. The core then has no context here. */
    void *passed_to;
    _Alignas(8) unsigned char memory[];
};

/* The core's context, which lies in that memory. */
static inline aeshash_context *core_of(const struct context *context)
{
    return (aeshash_context *)context->memory;
}

static inline const struct host *host_of(const struct context *context)
{
    return &context->offering->provider->host;
}

static inline const aeshash_algorithm *algorithm_in(const struct context *context)
{
    return atomic_load_explicit(&context->offering->algorithm, memory_order_relaxed);
}

void *context_new(struct offering *offering);
OSSL_FUNC_digest_freectx_fn context_free;
OSSL_FUNC_digest_dupctx_fn context_duplicate;
OSSL_FUNC_digest_init_fn context_init;
OSSL_FUNC_digest_update_fn context_update;
OSSL_FUNC_digest_final_fn context_final;

/* Either may be NULL, where the host has not initialised it. Both are of one algorithm. */
OSSL_FUNC_digest_copyctx_fn context_copy;

/* With a NULL `out`, gives the size alone. With a NULL `size`, the caller vouches for the room. */
OSSL_FUNC_digest_serialize_fn context_serialize;
OSSL_FUNC_digest_deserialize_fn context_deserialize;

/*
 * context_params.c: for fs-verity and the algorithms of parts alone. A failed init leaves the
 * context as it was.
 */
int context_init_with_params(struct context *context, const OSSL_PARAM params[]);
OSSL_FUNC_digest_set_ctx_params_fn context_set_params;
OSSL_FUNC_digest_get_ctx_params_fn context_get_params;
OSSL_FUNC_digest_settable_ctx_params_fn context_list_fsverity_params, context_list_part_params;

#endif
