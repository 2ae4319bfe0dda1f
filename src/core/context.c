/* One message of any length, at any split, in constant memory. */
#include "core/context.h"

#include <stdlib.h>

#include "core/hmac.h"
#include "core/plan.h"
#include "core/stack.h"

/* Wipes the key, and the mode's memory past `used` bytes, so that later calls need not. */
static void shrink_to(aeshash_context *context, size_t used)
{
    if (context->keyed) {
        wipe(context, offsetof(aeshash_context, plan));
        context->keyed = false;
    }
    if (context->used > used) {
        wipe((uint8_t *)MODE_MEMORY(context) + used, context->used - used);
    }
    context->used = (uint32_t)used;
}

void context_begin_at(aeshash_context *context, uint64_t length, size_t used)
{
    shrink_to(context, used);
    context->length = length;
    context->poll = (struct poll){0};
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

    const bool needs_key = context->keyed || context->needs_key;
    context_begin_at(context, 0, algorithm_of(context)->mode->start(context));
    context->needs_key = context->finished = needs_key;
    return AESHASH_OK;
}

int aeshash_restart(aeshash_context *context)
{
    if (!context) {
        return AESHASH_ERROR_NULL;
    }
    if (context->needs_key) {
        return AESHASH_ERROR_NO_KEY;
    }
    hmac_restart(context);
    if (context->keyed && algorithm_of(context)->mode != &chain_mode) {
        wipe_stack_of_key(context->plan, 0);
    }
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
    if (to != from) {
        const size_t first = context_first_byte(from);

        shrink_to(to, from->used);
        memcpy((uint8_t *)to + first, (const uint8_t *)from + first,
               sizeof *from + from->used - first);
    }
    return AESHASH_OK;
}

int aeshash_set_poll(aeshash_context *context, int (*poll)(void *user), void *user)
{
    if (!context) {
        return AESHASH_ERROR_NULL;
    }
    context->poll = (struct poll){poll, user};
    return AESHASH_OK;
}

uint64_t aeshash_length(const aeshash_context *context)
{
    return context ? context->length : 0;
}

int context_absorb_polling(aeshash_context *context, const uint8_t *input, size_t size,
                           struct poller *poller)
{
    const struct mode *mode = algorithm_of(context)->mode;
    size_t done = 0;

    if (mode->absorb_polling) {
        done = mode->absorb_polling(context, input, size, poller);
        context->length += done;
    } else {
        for (size_t step = 0; done < size && poller_count(poller, step); done += step) {
            step = poller->poll.function ? least(size - done, POLL_STEP) : size;
            context_absorb(context, input + done, step);
        }
    }
    return done < size ? AESHASH_ERROR_STOPPED : AESHASH_OK;
}

static NOINLINE int update_keyed_or_polled(aeshash_context *context, const uint8_t *data,
                                           size_t size)
{
    const size_t block_size = algorithm_of(context)->primitive->block_size;
    /* A part may end anywhere in a block. */
    const bool hashes = algorithm_of(context)->mode->parts ||
                        size >= block_size - (context->length & (block_size - 1));
    int error = AESHASH_OK;

    if (context->poll.function) {
        error =
            context_absorb_polling(context, data, size, &(struct poller){.poll = context->poll});
    } else {
        context_absorb(context, data, size);
    }
    if (context->keyed && hashes) {
        wipe_stack_of_message(context->plan, size);
    }
    return error;
}

int aeshash_update(aeshash_context *context, const void *data, size_t size)
{
    const int error = context_check_update(context, data, size);

    if (error) {
        return error;
    }
    if (context->keyed || context->poll.function) {
        return update_keyed_or_polled(context, data, size);
    }
    context_absorb(context, data, size);
    return AESHASH_OK;
}

void context_finish(aeshash_context *context, uint8_t *out)
{
    context->finished = true;
    (context->keyed ? hmac_finish : algorithm_of(context)->mode->finish)(context, out);
}

int aeshash_final(aeshash_context *context, void *out)
{
    const int error = context_check_update(context, NULL, 0);

    if (error || !out) {
        return error ? error : AESHASH_ERROR_NULL;
    }
    context_finish(context, out);
    if (context->keyed) {
        wipe_stack_of_message(context->plan, 0);
    }
    return AESHASH_OK;
}

int aeshash_peek(const aeshash_context *context, void *out)
{
    int error = context_check_update(context, NULL, 0);
    union small_context small;

    if (error) {
        return error;
    }

    const struct mode *mode = algorithm_of(context)->mode;
    context_place(&small.context, context->plan);
    if (mode->copy_to_small) {
        small.context = *context;
        small.context.used = (uint32_t)mode->copy_to_small(&small.context, context);
    } else {
        aeshash_copy(&small.context, context);
    }
    error = aeshash_final(&small.context, out);
    context_wipe(&small.context);
    return error;
}
