/* One message of any length, at any split, in constant memory. */
#include "core/context.h"

#include <stdlib.h>

#include "core/plan.h"

/* Wipes what an earlier message left beyond these many bytes, so that later calls need not. */
static void shrink_to(aeshash_context *context, size_t used)
{
    if (context->used > used) {
        wipe((uint8_t *)MODE_MEMORY(context) + used, context->used - used);
    }
    context->used = (uint32_t)used;
}

void context_begin_at(aeshash_context *context, uint64_t length, size_t used)
{
    shrink_to(context, used);
    context->length = length;
    context->started = true;
    context->finished = false;
}

int aeshash_new(const aeshash_algorithm *algorithm, aeshash_context **context)
{
    if (!algorithm || !context) {
        return AESHASH_ERROR_NULL;
    }

    aeshash_context *made = malloc(algorithm->plan.context_size);
    if (!made) {
        return AESHASH_ERROR_MEMORY;
    }
    context_place(made, &algorithm->plan);
    *context = made;
    return aeshash_reset(made);
}

void aeshash_free(aeshash_context *context)
{
    if (context) {
        context_wipe(context);
        free(context);
    }
}

int aeshash_reset(aeshash_context *context)
{
    if (!context) {
        return AESHASH_ERROR_NULL;
    }
    context_begin_at(context, 0, algorithm_of(context)->mode->start(context));
    return AESHASH_OK;
}

int aeshash_copy(aeshash_context *to, const aeshash_context *from)
{
    if (!to || !from) {
        return AESHASH_ERROR_NULL;
    }
    if (algorithm_of(to) != algorithm_of(from)) {
        return AESHASH_ERROR_OTHER_ALGORITHM;
    }
    shrink_to(to, from->used);
    memmove(to, from, sizeof *from + from->used);
    return AESHASH_OK;
}

int aeshash_update(aeshash_context *context, const void *data, size_t size)
{
    const int error = context_check_update(context, data, size);

    if (!error && size > 0) {
        algorithm_of(context)->mode->absorb(context, data, size);
        context->length += size;
    }
    return error;
}

int aeshash_final(aeshash_context *context, void *out)
{
    const int error = context_check_update(context, NULL, 0);

    if (error || !out) {
        return error ? error : AESHASH_ERROR_NULL;
    }
    context->finished = true;
    algorithm_of(context)->mode->finish(context, out);
    return AESHASH_OK;
}
