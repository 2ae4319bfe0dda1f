/*
 * One chain of a plan's primitive, which every mode builds on. A `chain` is a state and then a
 * buffer of one block: the state has taken the whole blocks of `length` bytes, and the buffer
 * starts with the rest.
 */
#ifndef AESHASH_MODE_CHAIN_H
#define AESHASH_MODE_CHAIN_H

#include "mode/stripes.h"

enum { MAX_CHAIN_SIZE = MAX_CHAIN_STATE_SIZE + MAX_BLOCK_SIZE };

/* Copies by 16 bytes, as kernels store, because one wider load would stall on those stores. */
INLINE void copy_as_stored(uint8_t *to, const uint8_t *from, size_t size)
{
    size_t at = 0;

    for (; at + 16 <= size; at += 16) {
        memcpy(to + at, from + at, 16);
        force_to_memory(to); /* Otherwise the compiler makes one call of the loop. */
    }
    if (at < size) {
        memcpy(to + at, from + at, size - at);
    }
}

/* An advance_fn. */
void chain_advance(const struct plan *plan, uint8_t *state, const uint8_t *blocks, size_t size);

void chain_absorb(const struct plan *plan, uint8_t *chain, uint64_t length, const uint8_t *input,
                  size_t size);

/* Advances the state over the padding. The buffer is spoilt. */
void chain_pad(const struct plan *plan, uint8_t *chain, uint64_t length);

/* Pads, and writes only the digest's bytes. The chain is spoilt; for SHA-2 it may be `out`. */
void chain_finish(const struct plan *plan, uint8_t *chain, uint64_t length, uint8_t *out);

/*
 * Writes the digest of a message of whole blocks, at least one. It is padded in place, so there
 * must be room for one more. `chain` is scratch memory.
 */
void chain_hash_blocks(const struct plan *plan, uint8_t *chain, uint8_t *blocks, size_t size,
                       uint8_t *out);

/* The start of a message: as a chain, but in two places. */
struct prefix {
    const uint8_t *state;
    const uint8_t *buffer; /* The buffer is read only if `length` leaves some bytes there. */
    uint64_t length;
};

static inline struct prefix chain_as_prefix(const struct algorithm *algorithm, const uint8_t *chain,
                                            uint64_t length)
{
    return (struct prefix){chain, chain + algorithm->primitive->state_size, length};
}

/* Writes the digest of a prefix and then `size` more bytes, which `out` may overlap. */
void chain_hash_after(const struct plan *plan, const struct prefix *prefix, const uint8_t *input,
                      size_t size, uint8_t *out);

/*
 * Turns the padded states of `lanes` interleaved chains into digests, interleaved likewise.
 * Returns where they are: in `state` or in `scratch`, which has room for them.
 */
const uint8_t *chain_output(const struct plan *plan, advance_fn *advance, size_t lanes,
                            uint8_t *state, uint8_t *scratch);

#endif
