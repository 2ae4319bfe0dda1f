/* The values that docs/digests.md defines by derive(). */
#ifndef REFERENCE_DERIVED_H
#define REFERENCE_DERIVED_H

#include "value.h"

/* c1 ... c5 */
struct value ref_constant(unsigned number);

/* P1(x) ... P8(x), for x of 16 or 32 bytes. */
struct value ref_permute(unsigned number, struct value x);

void ref_derive_iv(const char *name, uint8_t *state, size_t state_size);

#endif
