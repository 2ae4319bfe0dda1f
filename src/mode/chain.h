/*
 * One chain of a plan's primitive, which every mode builds on. A `chain` is a state and then a
 * buffer of one block: the state has taken the whole blocks of `length` bytes, and the buffer
 * starts with the rest.
 */
#ifndef AESHASH_MODE_CHAIN_H
#define AESHASH_MODE_CHAIN_H

#include "mode/stripes.h"

enum { PADDING_MARK = 0x80, MAX_CHAIN_SIZE = MAX_CHAIN_STATE_SIZE + MAX_BLOCK_SIZE };

/* An advance_fn. */
void chain_advance(const struct plan *plan, uint8_t *state, const uint8_t *blocks, size_t size);

void chain_absorb(const struct plan *plan, uint8_t *chain, uint64_t length, const uint8_t *input,
                  size_t size);

/* Pads, and writes only the digest's bytes. The chain is spoilt; for SHA-2 it may be `out`. */
void chain_finish(const struct plan *plan, uint8_t *chain, uint64_t length, uint8_t *out);

/*
 * Turns the padded states of `lanes` interleaved chains into digests, interleaved likewise.
 * Returns where they are: in `state` or in `scratch`, which has room for them.
 */
const uint8_t *chain_output(const struct plan *plan, advance_fn *advance, size_t lanes,
                            uint8_t *state, uint8_t *scratch);

#endif
