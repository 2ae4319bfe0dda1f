/* SHA-256 and SHA-512 (FIPS 180-4). Both return the digest's size. */
#ifndef REFERENCE_SHA2_H
#define REFERENCE_SHA2_H

#include <stddef.h>
#include <stdint.h>

size_t ref_sha256(const uint8_t *message, size_t length, uint8_t *out);
size_t ref_sha512(const uint8_t *message, size_t length, uint8_t *out);

#endif
