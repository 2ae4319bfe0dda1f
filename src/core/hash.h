/* Streaming: a message of any length, at any split, in constant memory. */
#ifndef AESHASH_CORE_HASH_H
#define AESHASH_CORE_HASH_H

#include "bytes.h"
#include "mode/mode.h"

/*
 * Makes a hash in plan->hash_size bytes from an allocator. It counts as finished until an init.
 * The plan outlives it.
 */
static inline void hash_create(struct hash *hash, const struct plan *plan)
{
    *hash = (struct hash){.plan = plan, .finished = true};
}

/* Zeroes all that the hash has written. Only hash_create() may follow. */
static inline void hash_wipe(struct hash *hash)
{
    wipe(hash, sizeof *hash + hash->used);
}

/* `to` was created for the same digest. */
void hash_copy(struct hash *to, const struct hash *from);

/* Starts a message, with the default parameters. */
void hash_init(struct hash *hash);

/* Likewise for saved_state.c, once the mode has restored `used` bytes of its memory. */
void hash_begin_at(struct hash *hash, uint64_t length, size_t used);

/* Gives up the message: the hash counts as finished. */
void hash_abandon(struct hash *hash);

enum hash_status hash_update(struct hash *hash, const uint8_t *input, size_t size);

/* Writes digest->size bytes. */
enum hash_status hash_final(struct hash *hash, uint8_t *out, size_t room);

static inline const struct algorithm *hash_algorithm(const struct hash *hash)
{
    return hash->plan->algorithm;
}

/* The rest is for Merkle trees, which alone have parameters and leaves. */
bool algorithm_is_merkle(const struct algorithm *algorithm);

/* The salt points into the hash. */
struct tree_parameters hash_parameters(const struct hash *hash);

/* After an init, and before the first byte. */
enum hash_status hash_set_parameters(struct hash *hash, const struct tree_parameters *parameters);

/*
 * Writes the digests of `count` whole blocks of the message, one after another. This reads only
 * the parameters, so any threads may call it while one of them appends.
 */
void hash_leaves(const struct hash *hash, const uint8_t *blocks, size_t count, uint8_t *leaves);

/* As an update with the blocks that these are the digests of. The hash is at a block's end. */
enum hash_status hash_append_leaves(struct hash *hash, const uint8_t *leaves, size_t count);

#endif
