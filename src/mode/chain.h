/* One chain: Merkle-Damgard or sponge padding, and the step from the last state to the digest. */
#ifndef AESHASH_MODE_CHAIN_H
#define AESHASH_MODE_CHAIN_H

#include "select/engine.h"

enum { PADDING_MARK = 0x80 };

static inline size_t whole_stripes(const struct digest *digest, size_t size)
{
    return size >> __builtin_ctz((unsigned)digest->stripe_size);
}

/* How many bytes at the end of the padding are kept for the message's length. */
size_t chain_length_field_size(const struct digest *chain);

/*
 * Pads and writes the digest. `state` has absorbed the whole blocks of a message of `length`
 * bytes, and `buffer`, one block long, starts with the rest. Both are overwritten.
 */
void chain_finish(const struct engine *engine, const struct digest *chain, uint8_t *state,
                  uint8_t *buffer, uint64_t length, uint8_t *out);

/*
 * Turns the padded state of a chain, or of all lanes of a tree, into digests, interleaved as
 * the state is. Returns where they are: in `state` or in `scratch`, which has room for them.
 */
const uint8_t *chain_output(const struct engine *engine, const struct digest *digest,
                            uint8_t *state, uint8_t *scratch);

#endif
