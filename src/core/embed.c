#include "embed.h"

#include "core/context.h"
#include "core/plan.h"
#include "core/registry.h"

_Static_assert((int)EMBED_ALGORITHM_COUNT == ALGORITHM_COUNT &&
                   (int)EMBED_MAX_NAME_SIZE == MAX_NAME_SIZE &&
                   EMBED_SHA2_CONTEXT_SIZE >=
                       sizeof(aeshash_context) + STATE_SIZE_SHA512 + BLOCK_SIZE_SHA512,
               "embed.h's numbers must follow the core's");

struct embed_facts embed_facts_of(int index)
{
    const struct algorithm *algorithm = &algorithms[index];

    return (struct embed_facts){.name = algorithm->name,
                                .aliases = algorithm->aliases,
                                .size = algorithm->size,
                                .block_size = algorithm->hmac_block_size,
                                .context_size = plan_context_size(algorithm),
                                .standing = algorithm->standing,
                                .is_fsverity = algorithm_is_merkle(algorithm),
                                .has_parts = algorithm->mode->parts != NULL};
}

int embed_check_fsverity(uint64_t block_size, const void *salt, size_t salt_size)
{
    return check_tree_parameters(&(struct tree_parameters){block_size, salt, salt_size});
}

int embed_check_part_size(const aeshash_algorithm *algorithm, uint64_t part_size)
{
    return check_part_size(algorithm->plan.algorithm->mode->parts, part_size);
}

void embed_place(aeshash_context *context, const aeshash_algorithm *algorithm)
{
    context_place(context, &algorithm->plan);
}

void embed_abandon(aeshash_context *context)
{
    context->finished = true;
}

void embed_wipe(aeshash_context *context)
{
    context_wipe(context);
}

bool embed_is_placed(const aeshash_context *context)
{
    return context->plan != NULL;
}

int embed_final(aeshash_context *context, void *out, size_t room)
{
    if (room < algorithm_of(context)->size && out && !context->finished) {
        return AESHASH_ERROR_NO_ROOM;
    }
    return aeshash_final(context, out);
}
