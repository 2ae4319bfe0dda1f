/* A context in memory that the caller brings. aeshash.h has the calls on it. */
#ifndef AESHASH_CORE_CONTEXT_H
#define AESHASH_CORE_CONTEXT_H

#include "bytes.h"
#include "mode/mode.h"

/* Makes a finished context in plan->context_size bytes. The plan must outlive it. */
static inline void context_place(aeshash_context *context, const struct plan *plan)
{
    *context = (aeshash_context){.plan = plan, .finished = true};
}

/* Zeroes all that the context has written. Only context_place() may follow. */
static inline void context_wipe(aeshash_context *context)
{
    wipe(context, sizeof *context + context->used);
}

/* Goes on from `length` bytes of a message, once the mode has set `used` bytes of its memory. */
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
        return AESHASH_ERROR_FINISHED;
    }
    if (!data && size > 0) {
        return AESHASH_ERROR_NULL;
    }
    return size > MAX_MESSAGE_LENGTH - context->length ? AESHASH_ERROR_TOO_LONG : AESHASH_OK;
}

#endif
