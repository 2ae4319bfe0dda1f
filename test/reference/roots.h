/* SHA-2's constants, computed exactly from their definition instead of copied from a table. */
#ifndef REFERENCE_ROOTS_H
#define REFERENCE_ROOTS_H

#include <stddef.h>
#include <stdint.h>

/*
 * Writes the first 64 fractional bits of the square (degree 2) or cube (degree 3) roots of the
 * first `count` primes. The primes must be under 1024.
 */
void ref_prime_root_fractions(unsigned degree, uint64_t *out, size_t count);

#endif
