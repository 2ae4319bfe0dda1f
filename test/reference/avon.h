/* The AVON sponge. Its state is X0 || X1 || X2, 48 bytes, and its block 16. */
#ifndef REFERENCE_AVON_H
#define REFERENCE_AVON_H

#include "value.h"

void ref_avon_absorb(uint8_t *state, const uint8_t *block);
struct value ref_avon_squeeze(uint8_t *state);

#endif
