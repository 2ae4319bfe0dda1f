/*
 * The calls that take many contexts, each with a message in pieces. Each call checks all of them
 * before it changes one. Plain SHA-2 then goes to the lanes if that pays, and the rest one by one.
 */
#include "core/context.h"
#include "core/stack.h"
#include "mode/batch.h"

/*
 * Whether each context can take its piece. With NULL for the pieces, whether each can be finished.
 */
static int check_contexts(aeshash_context *const contexts[], size_t count,
                          const struct messages *pieces)
{
    int error = contexts ? AESHASH_OK : AESHASH_ERROR_NULL;
    size_t listed = 0;

    while (!error && listed < count) {
        aeshash_context *context = contexts[listed];

        error = context_check_update(context, "", pieces ? message_size(pieces, listed) : 0);
        if (error) {
            break;
        }
        if (algorithm_of(context) != algorithm_of(contexts[0])) {
            error = AESHASH_ERROR_OTHER_ALGORITHM;
        } else if (context->listed) {
            error = AESHASH_ERROR_OVERLAP;
        } else {
            context->listed = true;
            listed++;
        }
    }
    while (listed > 0) {
        contexts[--listed]->listed = false;
    }
    return error;
}

static void wipe_stack_if_keyed(aeshash_context *const contexts[], size_t count, bool in_lanes)
{
    for (size_t i = 0; i < count; i++) {
        if (contexts[i]->keyed) {
            wipe_stack_of_batch(contexts[i]->plan, in_lanes);
            return;
        }
    }
}

int aeshash_update_many(aeshash_context *const contexts[], const void *const data[],
                        const size_t sizes[], size_t count)
{
    struct messages pieces;

    if (count == 0) {
        return AESHASH_OK;
    }

    int error = messages_measure_scattered(&pieces, data, sizes, count);
    error = error ? error : check_contexts(contexts, count, &pieces);
    if (error) {
        return error;
    }

    const bool in_lanes = batch_pays(contexts[0]->plan, &pieces);
    if (in_lanes) {
        batch_absorb(contexts, &pieces);
        for (size_t i = 0; i < count; i++) {
            contexts[i]->length += sizes[i];
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            context_absorb(contexts[i], data[i], sizes[i]);
        }
    }
    wipe_stack_if_keyed(contexts, count, in_lanes);
    return AESHASH_OK;
}

int aeshash_final_many(aeshash_context *const contexts[], size_t count, void *out)
{
    if (count == 0) {
        return AESHASH_OK;
    }

    const int error = out ? check_contexts(contexts, count, NULL) : AESHASH_ERROR_NULL;
    if (error) {
        return error;
    }

    const struct messages empty = messages_in_rows((const uint8_t *)"", 0, count);
    const bool in_lanes = batch_pays(contexts[0]->plan, &empty);
    if (in_lanes) {
        batch_finish(contexts, count, out);
        for (size_t i = 0; i < count; i++) {
            contexts[i]->finished = true;
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            context_finish(contexts[i], (uint8_t *)out + i * algorithm_of(contexts[0])->size);
        }
    }
    wipe_stack_if_keyed(contexts, count, in_lanes);
    return AESHASH_OK;
}
