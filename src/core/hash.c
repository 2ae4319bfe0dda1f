#include "core/hash.h"

static const struct mode *mode_of(const struct hash *hash)
{
    return hash->plan->algorithm->mode;
}

/* Wipes what an earlier message left beyond these many bytes, so that later calls need not. */
static void shrink_to(struct hash *hash, size_t used)
{
    if (hash->used > used) {
        wipe((uint8_t *)HASH_MEMORY(hash) + used, hash->used - used);
    }
    hash->used = (uint32_t)used;
}

void hash_copy(struct hash *to, const struct hash *from)
{
    shrink_to(to, from->used);
    memmove(to, from, sizeof *from + from->used);
}

void hash_begin_at(struct hash *hash, uint64_t length, size_t used)
{
    shrink_to(hash, used);
    hash->length = length;
    hash->finished = false;
}

void hash_init(struct hash *hash)
{
    hash_begin_at(hash, 0, mode_of(hash)->start(hash));
}

void hash_abandon(struct hash *hash)
{
    hash->finished = true;
}

static enum hash_status check_update(const struct hash *hash, const void *input, uint64_t size)
{
    if (hash->finished) {
        return HASH_ALREADY_FINAL;
    }
    if (!input) {
        return HASH_NULL_POINTER;
    }
    return size > HASH_MAX_LENGTH - hash->length ? HASH_MESSAGE_TOO_LONG : HASH_OK;
}

enum hash_status hash_update(struct hash *hash, const uint8_t *input, size_t size)
{
    if (size == 0) {
        return HASH_OK;
    }

    const enum hash_status status = check_update(hash, input, size);
    if (status == HASH_OK) {
        mode_of(hash)->absorb(hash, input, size);
        hash->length += size;
    }
    return status;
}

enum hash_status hash_final(struct hash *hash, uint8_t *out, size_t room)
{
    if (hash->finished) {
        return HASH_ALREADY_FINAL;
    }
    if (!out) {
        return HASH_NULL_POINTER;
    }
    if (room < hash_algorithm(hash)->size) {
        return HASH_OUTPUT_TOO_SMALL;
    }
    hash->finished = true;
    mode_of(hash)->finish(hash, out);
    return HASH_OK;
}

bool algorithm_is_merkle(const struct algorithm *algorithm)
{
    return algorithm->mode->merkle != NULL;
}

struct tree_parameters hash_parameters(const struct hash *hash)
{
    return mode_of(hash)->merkle->parameters(hash);
}

enum hash_status hash_set_parameters(struct hash *hash, const struct tree_parameters *parameters)
{
    if (hash->finished) {
        return HASH_ALREADY_FINAL;
    }
    if (hash->length > 0) {
        return HASH_PARAMETER_TOO_LATE;
    }

    const enum hash_status status = check_tree_parameters(parameters);
    if (status == HASH_OK) {
        mode_of(hash)->merkle->set_parameters(hash, parameters);
    }
    return status;
}

void hash_leaves(const struct hash *hash, const uint8_t *blocks, size_t count, uint8_t *leaves)
{
    mode_of(hash)->merkle->hash_leaves(hash, blocks, count, leaves);
}

enum hash_status hash_append_leaves(struct hash *hash, const uint8_t *leaves, size_t count)
{
    const uint64_t size = count * hash_parameters(hash).block_size;
    const enum hash_status status = check_update(hash, leaves, size);

    if (status == HASH_OK) {
        mode_of(hash)->merkle->append_leaves(hash, leaves, count);
        hash->length += size;
    }
    return status;
}
