/* The calls that only fs-verity takes: its parameters, and its leaves. */
#include "core/context.h"
#include "core/plan.h"
#include "core/registry.h"
#include "core/stack.h"

static const struct merkle_mode *merkle_of(const aeshash_context *context)
{
    return algorithm_of(context)->mode->merkle;
}

static int check_is_fsverity(const aeshash_context *context)
{
    if (!context) {
        return AESHASH_ERROR_NULL;
    }
    return merkle_of(context) ? AESHASH_OK : AESHASH_ERROR_NOT_FSVERITY;
}

int aeshash_is_fsverity(const aeshash_algorithm *algorithm)
{
    return algorithm && algorithm_is_merkle(algorithm->plan.algorithm);
}

int aeshash_fsverity_set(aeshash_context *context, size_t block_size, const void *salt,
                         size_t salt_size)
{
    const struct tree_parameters parameters = {block_size, salt, salt_size};
    int error = check_is_fsverity(context);

    error = error ? error : context_check_empty(context);
    error = error ? error : check_tree_parameters(&parameters);
    if (!error) {
        merkle_of(context)->set_parameters(context, &parameters);
    }
    return error;
}

int aeshash_fsverity_get(const aeshash_context *context, size_t *block_size, const void **salt,
                         size_t *salt_size)
{
    const int error =
        block_size && salt && salt_size ? check_is_fsverity(context) : AESHASH_ERROR_NULL;

    if (!error) {
        const struct tree_parameters parameters = merkle_of(context)->parameters(context);

        *block_size = (size_t)parameters.block_size;
        *salt = parameters.salt;
        *salt_size = parameters.salt_size;
    }
    return error;
}

static size_t block_size_of(const aeshash_context *context)
{
    return (size_t)merkle_of(context)->parameters(context).block_size;
}

int aeshash_fsverity_leaves(const aeshash_context *context, const void *blocks, size_t count,
                            void *leaves)
{
    const int error = check_is_fsverity(context);

    if (error || count == 0) {
        return error;
    }
    if (!blocks || !leaves) {
        return AESHASH_ERROR_NULL;
    }
    if (count > PTRDIFF_MAX / block_size_of(context)) {
        return AESHASH_ERROR_TOO_LONG;
    }
    merkle_of(context)->hash_leaves(context, blocks, count, leaves);
    return AESHASH_OK;
}

int aeshash_fsverity_append(aeshash_context *context, const void *leaves, size_t count)
{
    uint64_t size;
    int error = check_is_fsverity(context);

    if (error) {
        return error;
    }
    if (count > PTRDIFF_MAX / algorithm_of(context)->size ||
        __builtin_mul_overflow(count, block_size_of(context), &size)) {
        return AESHASH_ERROR_TOO_LONG;
    }
    error = context_check_update(context, leaves, size);
    if (error || count == 0) {
        return error;
    }
    if (context->length % block_size_of(context) != 0) {
        return AESHASH_ERROR_MID_BLOCK;
    }
    merkle_of(context)->append_leaves(context, leaves, count);
    context->length += size;
    if (context->keyed) {
        wipe_stack_of_message(context->plan, 0);
    }
    return AESHASH_OK;
}
