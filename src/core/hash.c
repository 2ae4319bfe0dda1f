#include "core/hash.h"

#include <string.h>

#include "mode/chain.h"
#include "mode/lanes.h"

void hash_init(struct hash *hash, const struct engine *engine, const struct digest *digest)
{
    hash->digest = digest;
    hash->engine = engine;
    hash->length = 0;
    hash->finished = false;
    if (digest->inner) {
        tree_start(digest, hash->bytes);
    } else {
        memcpy(hash->bytes, digest->iv, digest->state_size);
    }
}

static void absorb(struct hash *hash, const uint8_t *input, size_t size)
{
    const struct digest *digest = hash->digest;
    compress_fn *compress = engine_kernel(hash->engine, digest)->compress;
    const size_t buffered = hash_buffered(digest, hash->length);
    uint8_t *state = hash->bytes;
    uint8_t *buffer = state + digest->state_size;

    hash->length += size;
    if (buffered > 0) {
        const size_t missing = digest->stripe_size - buffered;
        if (size < missing) {
            memcpy(buffer + buffered, input, size);
            return;
        }
        memcpy(buffer + buffered, input, missing);
        compress(state, buffer, 1);
        input += missing;
        size -= missing;
    }

    const size_t rest = hash_buffered(digest, size);
    if (size > rest) {
        compress(state, input, whole_stripes(digest, size));
    }
    if (rest > 0) {
        memcpy(buffer, input + size - rest, rest);
    }
}

enum hash_status hash_update(struct hash *hash, const uint8_t *input, size_t size)
{
    if (size == 0) {
        return HASH_OK;
    }
    if (hash->finished) {
        return HASH_ALREADY_FINAL;
    }
    if (!input) {
        return HASH_NULL_POINTER;
    }
    if (size > HASH_MAX_LENGTH - hash->length) {
        return HASH_MESSAGE_TOO_LONG;
    }
    absorb(hash, input, size);
    return HASH_OK;
}

enum hash_status hash_final(struct hash *hash, uint8_t *out, size_t room)
{
    const struct digest *digest = hash->digest;
    uint8_t *state = hash->bytes;
    uint8_t *buffer = state + digest->state_size;

    if (hash->finished) {
        return HASH_ALREADY_FINAL;
    }
    if (!out) {
        return HASH_NULL_POINTER;
    }
    if (room < digest->size) {
        return HASH_OUTPUT_TOO_SMALL;
    }
    hash->finished = true;
    if (digest->inner) {
        tree_finish(hash->engine, digest, state, buffer, hash->length, out);
    } else {
        chain_finish(hash->engine, digest, state, buffer, hash->length, out);
    }
    return HASH_OK;
}
