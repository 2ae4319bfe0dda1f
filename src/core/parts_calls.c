/* The calls that only the algorithms of parts take: the size of a part, and parts hashed apart. */
#include "core/context.h"
#include "core/plan.h"
#include "core/registry.h"
#include "core/stack.h"

static const struct parts_mode *parts_of(const aeshash_context *context)
{
    return algorithm_of(context)->mode->parts;
}

static int check_has_parts(const aeshash_context *context)
{
    if (!context) {
        return AESHASH_ERROR_NULL;
    }
    return parts_of(context) ? AESHASH_OK : AESHASH_ERROR_NO_PARTS;
}

const aeshash_algorithm *aeshash_parts_inner(const aeshash_algorithm *algorithm)
{
    return algorithm ? algorithm->inner : NULL;
}

int aeshash_parts_set(aeshash_context *context, uint64_t part_size)
{
    int error = check_has_parts(context);

    error = error ? error : context_check_empty(context);
    error = error ? error : check_part_size(parts_of(context), part_size);
    if (!error) {
        parts_of(context)->set_size(context, part_size);
    }
    return error;
}

int aeshash_parts_get(const aeshash_context *context, uint64_t *part_size)
{
    const int error = part_size ? check_has_parts(context) : AESHASH_ERROR_NULL;

    if (!error) {
        *part_size = parts_of(context)->size(context);
    }
    return error;
}

int aeshash_parts_append(aeshash_context *context, const aeshash_context *part)
{
    int error = check_has_parts(context);

    error = error ? error : context_check_update(part, NULL, 0);
    error = error ? error : context_check_update(context, part, part->length);
    if (error) {
        return error;
    }
    if (algorithm_of(part) != algorithm_of_each_part(algorithm_of(context))) {
        return AESHASH_ERROR_OTHER_ALGORITHM;
    }
    if (part->keyed) {
        return AESHASH_ERROR_KEYED;
    }

    const uint64_t part_size = parts_of(context)->size(context);
    if (part->length > part_size) {
        return AESHASH_ERROR_PART_SIZE;
    }
    if (context->length % part_size != 0) {
        return AESHASH_ERROR_MID_BLOCK;
    }
    parts_of(context)->append(context, part);
    context->length += part->length;
    if (context->keyed) {
        wipe_stack_of_message(context->plan, 0);
    }
    return AESHASH_OK;
}
