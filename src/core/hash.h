/* Streaming: a message of any length, at any split, in constant memory. */
#ifndef AESHASH_HASH_H
#define AESHASH_HASH_H

#include "select/engine.h"

/* The longest message whose length in bits fits in 64. */
#define HASH_MAX_LENGTH ((UINT64_C(1) << 61) - 1)

/* A call that fails changes nothing. */
enum hash_status {
    HASH_OK,
    HASH_NULL_POINTER,
    HASH_OUTPUT_TOO_SMALL,
    HASH_ALREADY_FINAL,
    HASH_MESSAGE_TOO_LONG,
    HASH_STATE_WRONG_SIZE,
    HASH_STATE_DAMAGED,
    HASH_STATE_OF_OTHER_DIGEST,
    HASH_STATE_UNKNOWN_VERSION,
    HASH_STATUS_COUNT
};

/* Only the first hash_size() bytes are used: allocate, copy and wipe that many. */
struct hash {
    const struct digest *digest;
    const struct engine *engine;
    uint64_t length;
    bool finished;
    /* The state, then a buffer of one stripe. */
    _Alignas(8) uint8_t bytes[MAX_STATE_SIZE + MAX_STRIPE_SIZE];
};

static inline size_t hash_size(const struct digest *digest)
{
    return offsetof(struct hash, bytes) + digest->state_size + digest->stripe_size;
}

/* How many bytes of a message of this length wait in the buffer. */
static inline size_t hash_buffered(const struct digest *digest, uint64_t length)
{
    return (size_t)length & (digest->stripe_size - 1);
}

/* `engine` has a back end for `digest`, and outlives the hash. */
void hash_init(struct hash *hash, const struct engine *engine, const struct digest *digest);

enum hash_status hash_update(struct hash *hash, const uint8_t *input, size_t size);

/* Writes digest->size bytes. */
enum hash_status hash_final(struct hash *hash, uint8_t *out, size_t room);

#endif
