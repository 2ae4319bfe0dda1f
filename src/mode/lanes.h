/* Gueron's j-lanes mode. The lanes start, absorb and finish together, in one kernel. */
#ifndef AESHASH_MODE_TREE_H
#define AESHASH_MODE_TREE_H

#include "select/engine.h"

/* Gives every lane the inner digest's IV. */
void tree_start(const struct digest *tree, uint8_t *state);

/* As chain_finish(), with a buffer of one stripe. */
void tree_finish(const struct engine *engine, const struct digest *tree, uint8_t *state,
                 uint8_t *buffer, uint64_t length, uint8_t *out);

#endif
