/*
 * HMAC (RFC 2104) over any algorithm. A keyed context has taken the inner key block as the start of
 * its message. A chain keeps the states after the two key blocks, in `inner_key` and `outer_key`. A
 * tree keeps the outer block itself, from which the inner one follows.
 *
 * These functions leave secrets on the stack, so their callers must wipe it as core/stack.h says.
 */
#ifndef AESHASH_CORE_HMAC_H
#define AESHASH_CORE_HMAC_H

#include "mode/chain.h"

/* The start of a message that is one key block, and has left the chain in this state. */
static inline struct prefix hmac_prefix(const struct plan *plan, const uint8_t *state)
{
    return (struct prefix){.state = state, .length = plan->algorithm->hmac_block_size};
}

/* Whether a message may have this many bytes, a key block, and what PBKDF2 or HKDF adds to them. */
static inline bool fits_after_key_block(uint64_t size)
{
    return size <= MAX_MESSAGE_LENGTH - 2 * MAX_BLOCK_SIZE;
}

/* Writes the states of a chain after the two key blocks. */
void hmac_key_states(const struct plan *plan, const uint8_t *key, size_t size, uint8_t *inner,
                     uint8_t *outer);

/*
 * Writes the HMAC of a chain that has taken `length` bytes, the key block among them. It is spoilt.
 */
void hmac_end_chain(const struct plan *plan, uint8_t *chain, uint64_t length, const uint8_t *outer,
                    uint8_t *out);

/* Writes a chain's HMAC of a whole message. `out` may overlap the key and the message. */
void hmac_whole(const struct plan *plan, const uint8_t *key, size_t key_size, const uint8_t *input,
                size_t size, uint8_t *out);

/* Begins a new message under the context's parameters, and under its key if it has one. */
void hmac_restart(aeshash_context *context);

/* As the mode's finish, for a keyed context. */
void hmac_finish(aeshash_context *context, uint8_t *out);

#endif
