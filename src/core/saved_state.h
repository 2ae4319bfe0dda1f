/* A hash in mid-stream as bytes, alike on every machine. docs/saved-state.md gives the formats. */
#ifndef AESHASH_CORE_SAVED_STATE_H
#define AESHASH_CORE_SAVED_STATE_H

#include "core/hash.h"

size_t saved_state_size(const struct algorithm *algorithm);

/* Writes saved_state_size() bytes. */
enum hash_status hash_save(const struct hash *hash, uint8_t *out, size_t room);

/* Continues from a saved state of the digest that `hash` was initialised for. */
enum hash_status hash_restore(struct hash *hash, const uint8_t *in, size_t size);

#endif
