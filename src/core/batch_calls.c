/*
 * The calls that take whole messages. Each checks every argument before it writes anything. Plain
 * SHA-2 then goes to the lanes if that pays, and the rest one by one.
 */
#include <stdlib.h>

#include "core/context.h"
#include "core/hmac.h"
#include "core/plan.h"
#include "core/registry.h"
#include "core/stack.h"
#include "mode/batch.h"
#include "mode/many.h"

static int check_output(const struct plan *plan, size_t count, const void *out)
{
    if (count > PTRDIFF_MAX / MAX_DIGEST_SIZE && count > PTRDIFF_MAX / plan->algorithm->size) {
        return AESHASH_ERROR_TOO_LONG;
    }
    return out || count == 0 ? AESHASH_OK : AESHASH_ERROR_NULL;
}

/*
 * Hashes in the lanes after a prefix that has a key or a poll. A slice's inner digests are still in
 * the cache for HMAC's outer hash. Its count fills the lanes of every kernel.
 */
static NOINLINE int hash_in_slices(const aeshash_context *context, const struct messages *messages,
                                   uint8_t *out)
{
    enum { SLICE = 3072 };
    const struct plan *plan = context->plan;
    const size_t size = plan->algorithm->size;
    const struct prefix prefix =
        chain_as_prefix(plan->algorithm, MODE_MEMORY(context), context->length);
    struct poller poller = {.poll = context->poll};

    for (size_t done = 0, count = 0; done < messages->count; done += count, out += count * size) {
        /* The last slice takes all the rest, since the policy gives a short one slower kernels. */
        count = messages->count - done < 2 * SLICE ? messages->count - done : SLICE;

        const struct messages slice = messages_slice(messages, done, count);
        batch_hash(plan, &prefix, &slice, out, poller.poll.function ? &poller : NULL);
        if (!poller_count(&poller, slice.count * MAX_PADDED_ENDING)) {
            wipe(out, slice.count * size); /* No inner digest may be left there. */
            return AESHASH_ERROR_STOPPED;
        }
        if (context->keyed) {
            const struct prefix outer = hmac_prefix(plan, context->outer_key);
            const struct messages inner = messages_in_rows(out, size, slice.count);
            batch_hash(plan, &outer, &inner, out, NULL);
        }
    }
    return AESHASH_OK;
}

/* Hashes one message at a time in a context, as a tree, a key or a poll needs. */
static NOINLINE int hash_in_context(const struct plan *plan, const aeshash_context *prefix,
                                    const struct messages *messages, uint8_t *out)
{
    /* A tree pads a short message to about this many bytes. */
    enum { PADDING = 4096 };
    struct poller poller = {.poll = prefix ? prefix->poll : (struct poll){0}};
    union small_context small;
    aeshash_context *context =
        plan->context_size <= sizeof small ? &small.context : malloc(plan->context_size);
    int error = AESHASH_OK;

    if (!context) {
        return AESHASH_ERROR_MEMORY;
    }
    context_place(context, plan);
    for (size_t i = 0; !error && i < messages->count; i++, out += plan->algorithm->size) {
        const size_t size = message_size(messages, i);

        error = prefix ? aeshash_copy(context, prefix) : aeshash_reset(context);
        error = error ? error
                      : context_absorb_polling(context, message_bytes(messages, i), size, &poller);
        if (!error) {
            context_finish(context, out);
        }
        if (!poller_count(&poller, least(size, POLL_STEP) + PADDING)) {
            error = AESHASH_ERROR_STOPPED;
        }
    }
    context_wipe(context);
    if (context != &small.context) {
        free(context);
    }
    return error;
}

/* `context` holds the prefix, or is NULL. Requires: it is not finished, and there is a message. */
INLINE int hash_messages(const struct plan *plan, const aeshash_context *context,
                         const struct messages *messages, uint8_t *out)
{
    const struct algorithm *algorithm = plan->algorithm;
    const uint64_t length = context ? context->length : 0;
    const bool in_lanes = messages->count > 1 && batch_pays(plan, messages);

    if (messages->longest > MAX_MESSAGE_LENGTH - length) {
        return AESHASH_ERROR_TOO_LONG;
    }
    if (context && (context->keyed || context->poll.function)) {
        const int error = in_lanes ? hash_in_slices(context, messages, out)
                                   : hash_in_context(plan, context, messages, out);
        if (context->keyed) {
            wipe_stack_of_batch(plan, in_lanes);
        }
        return error;
    }
    if (algorithm->mode != &chain_mode) {
        return hash_in_context(plan, context, messages, out);
    }

    const struct prefix prefix = context ? chain_as_prefix(algorithm, MODE_MEMORY(context), length)
                                         : (struct prefix){.state = algorithm->iv};
    if (in_lanes) {
        batch_hash(plan, &prefix, messages, out, NULL);
        return AESHASH_OK;
    }
    for (size_t i = 0; i < messages->count; i++, out += algorithm->size) {
        chain_hash_after(plan, &prefix, message_bytes(messages, i), message_size(messages, i), out);
    }
    return AESHASH_OK;
}

static int hash_many(const struct plan *plan, const aeshash_context *prefix,
                     const void *const data[], const size_t sizes[], size_t count, void *out)
{
    struct messages messages;
    int error = check_output(plan, count, out);

    error = error ? error : messages_measure_scattered(&messages, data, sizes, count);
    return error || count == 0 ? error : hash_messages(plan, prefix, &messages, out);
}

static int hash_rows(const struct plan *plan, const aeshash_context *prefix, const void *data,
                     size_t size, size_t count, void *out)
{
    const size_t digest_size = plan->algorithm->size;
    const int error = check_output(plan, count, out);
    size_t total = 0;

    if (error || count == 0) {
        return error;
    }
    if (__builtin_mul_overflow(size, count, &total) || total > PTRDIFF_MAX) {
        return AESHASH_ERROR_TOO_LONG;
    }
    if (!data && total > 0) {
        return AESHASH_ERROR_NULL;
    }
    if (overlap(data, total, out, count * digest_size) && (out != data || size < digest_size)) {
        return AESHASH_ERROR_OVERLAP;
    }

    const struct messages rows = messages_in_rows(data ? data : "", size, count);
    return hash_messages(plan, prefix, &rows, out);
}

static int hash_packed(const struct plan *plan, const aeshash_context *prefix, const void *data,
                       size_t size, const uint64_t offsets[], size_t count, void *out)
{
    struct messages messages;
    int error = check_output(plan, count, out);

    if (error || count == 0) {
        return error;
    }
    if (!offsets || (!data && size > 0)) {
        return AESHASH_ERROR_NULL;
    }
    if (size > PTRDIFF_MAX) {
        return AESHASH_ERROR_TOO_LONG;
    }

    const size_t out_size = count * plan->algorithm->size;
    if (overlap(data, size, out, out_size) ||
        overlap(offsets, (count + 1) * sizeof offsets[0], out, out_size)) {
        return AESHASH_ERROR_OVERLAP;
    }
    error = messages_measure_packed(&messages, data ? data : "", size, offsets, count);
    return error ? error : hash_messages(plan, prefix, &messages, out);
}

size_t aeshash_lanes(const aeshash_algorithm *algorithm)
{
    if (!algorithm) {
        return 0;
    }
    return algorithm_is_plain_sha2(algorithm->plan.algorithm)
               ? many_width(&algorithm->plan, SIZE_MAX, MAX_LANES)
               : 1;
}

int aeshash_one(const aeshash_algorithm *algorithm, const void *data, size_t size, void *out)
{
    const struct messages one = messages_in_rows(data ? data : "", size, 1);

    if (!algorithm || !out || (!data && size > 0)) {
        return AESHASH_ERROR_NULL;
    }
    return size > PTRDIFF_MAX ? AESHASH_ERROR_TOO_LONG
                              : hash_messages(&algorithm->plan, NULL, &one, out);
}

int aeshash_many(const aeshash_algorithm *algorithm, const void *const data[], const size_t sizes[],
                 size_t count, void *out)
{
    /* The checks of a batch would add a tenth to one short message. */
    if (count == 1 && data && sizes) {
        return aeshash_one(algorithm, data[0], sizes[0], out);
    }
    return algorithm ? hash_many(&algorithm->plan, NULL, data, sizes, count, out)
                     : AESHASH_ERROR_NULL;
}

int aeshash_rows(const aeshash_algorithm *algorithm, const void *data, size_t size, size_t count,
                 void *out)
{
    return algorithm ? hash_rows(&algorithm->plan, NULL, data, size, count, out)
                     : AESHASH_ERROR_NULL;
}

int aeshash_packed(const aeshash_algorithm *algorithm, const void *data, size_t size,
                   const uint64_t offsets[], size_t count, void *out)
{
    return algorithm ? hash_packed(&algorithm->plan, NULL, data, size, offsets, count, out)
                     : AESHASH_ERROR_NULL;
}

int aeshash_many_after(const aeshash_context *prefix, const void *const data[],
                       const size_t sizes[], size_t count, void *out)
{
    const int error = context_check_update(prefix, NULL, 0);

    return error ? error : hash_many(prefix->plan, prefix, data, sizes, count, out);
}

int aeshash_rows_after(const aeshash_context *prefix, const void *data, size_t size, size_t count,
                       void *out)
{
    const int error = context_check_update(prefix, NULL, 0);

    return error ? error : hash_rows(prefix->plan, prefix, data, size, count, out);
}

int aeshash_packed_after(const aeshash_context *prefix, const void *data, size_t size,
                         const uint64_t offsets[], size_t count, void *out)
{
    const int error = context_check_update(prefix, NULL, 0);

    return error ? error : hash_packed(prefix->plan, prefix, data, size, offsets, count, out);
}
