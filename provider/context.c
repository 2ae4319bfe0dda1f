#include "context.h"

/* OpenSSL's result for a status, with an error if it is a failure. */
static int result(const struct context *context, enum hash_status status)
{
    return status == HASH_OK ? 1
                             : host_fail(&context->provider->host, (int)status, "%s",
                                         hash_algorithm(&context->hash)->name);
}

/* OpenSSL hides an error from the load, but shows one from a digest's init. */
static int settings_are_good(const struct provider *provider)
{
    const char *problem = provider->settings.problem;

    return *problem ? host_fail(&provider->host, REASON_BAD_SETTING, "%s", problem) : 1;
}

void *context_new(const struct provider *provider, enum algorithm_id id)
{
    const struct plan *plan = &provider->plans[id];
    struct context *context =
        host_allocate(&provider->host, offsetof(struct context, hash) + plan->hash_size);

    if (context) {
        context->provider = provider;
        hash_create(&context->hash, plan);
    }
    return context;
}

void context_free(void *opaque)
{
    struct context *context = opaque;

    if (context) {
        const struct host *host = &context->provider->host;
        hash_wipe(&context->hash);
        host_release(host, context);
    }
}

void *context_duplicate(void *opaque)
{
    const struct context *context = opaque;
    struct context *copy =
        context ? context_new(context->provider, algorithm_id(hash_algorithm(&context->hash)))
                : NULL;

    if (copy) {
        hash_copy(&copy->hash, &context->hash);
    }
    return copy;
}

void context_copy(void *to, void *from)
{
    struct context *target = to;
    const struct context *source = from;

    if (target && source) {
        target->provider = source->provider;
        hash_copy(&target->hash, &source->hash);
    } else if (target) {
        hash_abandon(&target->hash);
    }
}

int context_init(void *opaque, const OSSL_PARAM params[])
{
    struct context *context = opaque;

    if (!context || !settings_are_good(context->provider)) {
        return 0;
    }
    if (!params || !algorithm_is_merkle(hash_algorithm(&context->hash))) {
        hash_init(&context->hash);
        return 1;
    }

    struct tree_parameters tree = {.block_size = DEFAULT_TREE_BLOCK};
    if (!tree_params_read(context, params, &tree)) {
        return 0;
    }
    hash_init(&context->hash);
    return result(context, hash_set_parameters(&context->hash, &tree));
}

int context_update(void *opaque, const unsigned char *input, size_t size)
{
    struct context *context = opaque;

    return context && result(context, hash_update(&context->hash, input, size));
}

int context_final(void *opaque, unsigned char *out, size_t *written, size_t room)
{
    struct context *context = opaque;

    if (!context || !result(context, hash_final(&context->hash, out, room))) {
        return 0;
    }
    if (written) {
        *written = hash_algorithm(&context->hash)->size;
    }
    return 1;
}

int context_serialize(void *opaque, unsigned char *out, size_t *size)
{
    const struct context *context = opaque;

    if (!context) {
        return 0;
    }
    if (!out && !size) {
        return result(context, HASH_NULL_POINTER);
    }
    if (out && !result(context, hash_save(&context->hash, out, size ? *size : SIZE_MAX))) {
        return 0;
    }
    if (size) {
        *size = saved_state_size(hash_algorithm(&context->hash));
    }
    return 1;
}

int context_deserialize(void *opaque, const unsigned char *in, size_t size)
{
    struct context *context = opaque;

    return context && settings_are_good(context->provider) &&
           result(context, hash_restore(&context->hash, in, size));
}
