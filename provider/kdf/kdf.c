#include "kdf/kdf.h"

#include "params.h"

static const struct kdf *kdf_of(const struct keyed *context)
{
    return (const struct kdf *)context->form;
}

void *kdf_duplicate(void *context)
{
    return keyed_duplicate(context, 0);
}

void kdf_free(void *context)
{
    if (context) {
        keyed_free(context);
    }
}

void kdf_reset(void *context)
{
    keyed_reset(context);
}

/* Returns false, having changed nothing, if the list must be passed on. */
static NOINLINE bool take(struct keyed *context, const OSSL_PARAM params[])
{
    struct list list;

    if (context->passed_to || !params) {
        return !context->passed_to;
    }
    if (!keyed_read(context, params, &list) ||
        (kdf_of(context)->admits && !kdf_of(context)->admits(context, &list))) {
        return false;
    }
    keyed_store(context, &list);
    return true;
}

int kdf_set_params(void *opaque, const OSSL_PARAM params[])
{
    struct keyed *context = opaque;

    if (take(context, params)) {
        return 1;
    }
    return keyed_pass_on(context) ? ORIGINAL(context->original, KDF_SET_CTX_PARAMS,
                                             kdf_set_ctx_params)(context->passed_to, params)
                                  : 0;
}

int kdf_derive(void *opaque, unsigned char *key, size_t size, const OSSL_PARAM params[])
{
    struct keyed *context = opaque;

    if (take(context, params)) {
        if (key && size > 0 && context->values.algorithm &&
            kdf_of(context)->derive(context, key, size)) {
            return 1;
        }
        params = NULL; /* They are now among the values that are handed over. */
    }
    return keyed_pass_on(context) ? ORIGINAL(context->original, KDF_DERIVE,
                                             kdf_derive)(context->passed_to, key, size, params)
                                  : 0;
}

/* EVP_PKEY_derive() asks for the size every time. */
int kdf_get_params(void *opaque, OSSL_PARAM requests[])
{
    struct keyed *context = opaque;
    const struct kdf *kdf = kdf_of(context);
    const aeshash_algorithm *algorithm = context->values.algorithm;

    if (algorithm) {
        const bool is_fixed = kdf->only_extracts && kdf->only_extracts(context);

        if (params_answer_size(requests, OSSL_KDF_PARAM_SIZE,
                               is_fixed ? aeshash_size(algorithm) : SIZE_MAX)) {
            return 1;
        }
    }
    if (!context->passed_to && kdf->answer && kdf->answer(context, requests)) {
        return 1;
    }
    return keyed_pass_on(context) ? ORIGINAL(context->original, KDF_GET_CTX_PARAMS,
                                             kdf_get_ctx_params)(context->passed_to, requests)
                                  : 0;
}
