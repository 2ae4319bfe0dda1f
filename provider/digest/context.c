#include "digest/context.h"

/* The default provider's function for a context that is passed on. */
#define PASSED_ON(context, NUMBER, type)                                                           \
    ORIGINAL(original_of((context)->offering), DIGEST_##NUMBER, digest_##type)

static const struct original *original_of(const struct offering *offering)
{
    return others_original(&offering->provider->others, offering->row);
}

/* OpenSSL's result for the core's, with an error on its queue for a failure. */
static int result(const struct offering *offering, int error)
{
    return error
               ? host_fail(&offering->provider->host, reason_of(error), "%s", offering->facts.name)
               : 1;
}

/* OpenSSL hides an error from the load, but shows one from a digest's init. */
static int settings_are_good(const struct context *context)
{
    const char *problem = context->offering->provider->settings.problem;

    return *problem ? host_fail(host_of(context), REASON_BAD_SETTING, "%s", problem) : 1;
}

/* Takes over `passed_to`, which is NULL if the default provider has failed to make it. */
static NOINLINE struct context *wrap(struct offering *offering, void *passed_to)
{
    struct context *context =
        passed_to ? host_allocate(&offering->provider->host, sizeof *context) : NULL;

    if (context) {
        context->offering = offering;
        context->passed_to = passed_to;
    } else if (passed_to) {
        ORIGINAL(original_of(offering), DIGEST_FREECTX, digest_freectx)(passed_to);
    }
    return context;
}

/*
 * A drop-in has taken its name before its check, so the program must get OpenSSL's if that fails.
 */
static NOINLINE struct context *new_after_error(struct offering *offering, int error)
{
    const struct original *original =
        is_drop_in(offering) && error == AESHASH_ERROR_SELF_CHECK ? original_of(offering) : NULL;

    if (!original) {
        result(offering, error);
        return NULL;
    }
    return wrap(offering, ORIGINAL(original, DIGEST_NEWCTX, digest_newctx)(original->provider));
}

void *context_new(struct offering *offering)
{
    const aeshash_algorithm *algorithm = NULL;
    const int error = offering_find(offering, &algorithm);

    if (error) {
        return new_after_error(offering, error);
    }

    struct context *context =
        host_allocate(&offering->provider->host, sizeof *context + offering->facts.context_size);
    if (context) {
        context->offering = offering;
        context->passed_to = NULL;
        embed_place(core_of(context), algorithm);
    }
    return context;
}

void context_free(void *opaque)
{
    struct context *context = opaque;

    if (!context) {
        return;
    }
    if (context->passed_to) {
        PASSED_ON(context, FREECTX, freectx)(context->passed_to);
    } else {
        embed_wipe(core_of(context));
    }
    host_release(host_of(context), context);
}

void *context_duplicate(void *opaque)
{
    const struct context *context = opaque;

    if (context && context->passed_to) {
        return wrap(context->offering, PASSED_ON(context, DUPCTX, dupctx)(context->passed_to));
    }

    struct context *copy = context ? context_new(context->offering) : NULL;
    if (copy) {
        aeshash_copy(core_of(copy), core_of(context));
    }
    return copy;
}

/* Only a host that has this function calls it, and the default provider's SHA-2 then has it too. */
void context_copy(void *to, void *from)
{
    struct context *target = to;
    const struct context *source = from;

    if (target && target->passed_to) {
        if (source) {
            PASSED_ON(target, COPYCTX, copyctx)(target->passed_to, source->passed_to);
        }
    } else if (target && source && aeshash_copy(core_of(target), core_of(source)) == AESHASH_OK) {
        target->offering = source->offering;
    } else if (target) {
        embed_abandon(core_of(target));
    }
}

int context_init(void *opaque, const OSSL_PARAM params[])
{
    struct context *context = opaque;

    if (!context || !settings_are_good(context)) {
        return 0;
    }
    if (context->passed_to) {
        return PASSED_ON(context, INIT, init)(context->passed_to, params);
    }
    if (params && (context->offering->facts.is_fsverity || context->offering->facts.has_parts)) {
        return context_init_with_params(context, params);
    }
    return result(context->offering, aeshash_reset(core_of(context)));
}

/* As in OpenSSL's own digests, an empty update succeeds at any time. */
int context_update(void *opaque, const unsigned char *input, size_t size)
{
    struct context *context = opaque;

    if (context && context->passed_to) {
        return PASSED_ON(context, UPDATE, update)(context->passed_to, input, size);
    }
    return context &&
           (size == 0 || result(context->offering, aeshash_update(core_of(context), input, size)));
}

int context_final(void *opaque, unsigned char *out, size_t *written, size_t room)
{
    struct context *context = opaque;

    if (context && context->passed_to) {
        return PASSED_ON(context, FINAL, final)(context->passed_to, out, written, room);
    }
    if (!context || !result(context->offering, embed_final(core_of(context), out, room))) {
        return 0;
    }
    if (written) {
        *written = context->offering->facts.size;
    }
    return 1;
}

int context_serialize(void *opaque, unsigned char *out, size_t *size)
{
    const struct context *context = opaque;

    if (!context) {
        return 0;
    }
    if (context->passed_to) {
        return PASSED_ON(context, SERIALIZE, serialize)(context->passed_to, out, size);
    }
    if (!out && !size) {
        return result(context->offering, AESHASH_ERROR_NULL);
    }
    if (out &&
        !result(context->offering, embed_save(core_of(context), out, size ? *size : SIZE_MAX))) {
        return 0;
    }
    if (size) {
        *size = embed_saved_size(algorithm_in(context));
    }
    return 1;
}

int context_deserialize(void *opaque, const unsigned char *in, size_t size)
{
    struct context *context = opaque;

    if (context && context->passed_to) {
        return PASSED_ON(context, DESERIALIZE, deserialize)(context->passed_to, in, size);
    }
    return context && settings_are_good(context) &&
           result(context->offering, aeshash_restore(core_of(context), in, size));
}
