/* The SHA-2 functions of FIPS 180-4. Each of these gives 0 for a name that is none of them. */
#ifndef REFERENCE_SHA2_H
#define REFERENCE_SHA2_H

#include <stddef.h>
#include <stdint.h>

/* Returns the digest's size. */
size_t ref_sha2(const char *name, const uint8_t *message, size_t length, uint8_t *out);

/* One block, on a state of big-endian words. Returns the state's size. */
size_t ref_sha2_compress(const char *name, uint8_t *state, const uint8_t *block);

/* 0 too for the other digests, whose block size for HMAC follows from their size. */
size_t ref_sha2_block_size(const char *name);

#endif
