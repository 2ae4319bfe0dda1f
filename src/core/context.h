/* A context in memory that the caller brings. aeshash.h has the calls on it. */
#ifndef AESHASH_CORE_CONTEXT_H
#define AESHASH_CORE_CONTEXT_H

#include "bytes.h"
#include "mode/mode.h"

/* Makes a finished context in plan->context_size bytes. The plan must outlive it. */
static inline void context_place(aeshash_context *context, const struct plan *plan)
{
    memset(&context->plan, 0, sizeof *context - offsetof(aeshash_context, plan));
    context->plan = plan;
    context->finished = true;
}

/* Where the bytes in use begin. Those of the key are in use only if the context has one. */
static inline size_t context_first_byte(const aeshash_context *context)
{
    return context->keyed ? 0 : offsetof(aeshash_context, plan);
}

/* Zeroes all that the context has written. Only context_place() may follow. */
static inline void context_wipe(aeshash_context *context)
{
    const size_t first = context_first_byte(context);

    wipe((uint8_t *)context + first, sizeof *context + context->used - first);
}

/*
 * Goes on from `length` bytes of a message, with no key and no poll, once the mode has set `used`
 * bytes of its memory.
 */
void context_begin_at(aeshash_context *context, uint64_t length, size_t used);

static inline const struct algorithm *algorithm_of(const aeshash_context *context)
{
    return context->plan->algorithm;
}

/* Returns the error, if any, of appending `size` bytes that are at `data` or stand for it. */
static inline int context_check_update(const aeshash_context *context, const void *data,
                                       uint64_t size)
{
    if (!context) {
        return AESHASH_ERROR_NULL;
    }
    if (context->finished) {
        return context->needs_key ? AESHASH_ERROR_NO_KEY : AESHASH_ERROR_FINISHED;
    }
    if (!data && size > 0) {
        return AESHASH_ERROR_NULL;
    }
    return size > MAX_MESSAGE_LENGTH - context->length ? AESHASH_ERROR_TOO_LONG : AESHASH_OK;
}

/* Returns the error, if any, of setting a parameter. */
static inline int context_check_empty(const aeshash_context *context)
{
    if (context->finished && !context->needs_key) {
        return AESHASH_ERROR_FINISHED;
    }
    return context->length > 0 ? AESHASH_ERROR_TOO_LATE : AESHASH_OK;
}

/* Appends to the message. Requires: context_check_update() allows it. */
static inline void context_absorb(aeshash_context *context, const uint8_t *input, size_t size)
{
    if (size > 0) {
        algorithm_of(context)->mode->absorb(context, input, size);
        context->length += size;
    }
}

/* As context_absorb(), but returns AESHASH_ERROR_STOPPED if the poll stops it short. */
int context_absorb_polling(aeshash_context *context, const uint8_t *input, size_t size,
                           struct poller *poller);

/* Writes the digest, or the HMAC. Requires: the context is not finished. */
void context_finish(aeshash_context *context, uint8_t *out);

#endif
