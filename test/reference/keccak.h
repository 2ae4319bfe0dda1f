/* SHAKE256 (FIPS 202), from which every constant, fixed key and IV comes. */
#ifndef REFERENCE_KECCAK_H
#define REFERENCE_KECCAK_H

#include <stddef.h>
#include <stdint.h>

/* One permutation covers every use here: the text is under 136 bytes, and out at most 136. */
void ref_shake256(const char *text, uint8_t *out, size_t out_length);

#endif
