/*
 * A plain model of every digest in docs/digests.md, for the tests to compare against. It shares
 * no code with src/ and derives its own constants, so one mistake is unlikely to be in both.
 *
 * It is not constant-time, and its lazy caches allow one thread only. An input may be NULL when
 * its length is 0. It aborts when memory runs out or a caller breaks a contract given here.
 */
#ifndef REFERENCE_H
#define REFERENCE_H

#include <stddef.h>
#include <stdint.h>

/*
 * Returns the digest's size, or 0 for an unknown name. out has room for 64 bytes. The drop-ins
 * go by their first names, such as SHA2-384.
 */
size_t reference_digest(const char *name, const uint8_t *message, size_t length, uint8_t *out);

/* FSVERITY-SHA256 or FSVERITY-SHA512, with any parameters. out and the result are as above. */
size_t reference_fsverity(const char *name, size_t block_size, const uint8_t *salt,
                          size_t salt_length, const uint8_t *message, size_t length, uint8_t *out);

/*
 * S3-SHA256, S3-SHA512 or DROPBOX-SHA256, with any size of part. out and the result are as above.
 */
size_t reference_parts(const char *name, uint64_t part_size, const uint8_t *message, size_t length,
                       uint8_t *out);

/* RFC 2104, with the block size reported to OpenSSL. name, out and the result are as above. */
size_t reference_hmac(const char *name, const uint8_t *key, size_t key_length,
                      const uint8_t *message, size_t length, uint8_t *out);

/*
 * One step as in compression.txt; returns the state's size, or 0 for an unknown name. Only the
 * 15 constructions, AVON, SHA256-SMS and SHA512-SMS have a step.
 */
size_t reference_compress(const char *name, uint8_t *state, const uint8_t *block);

/* key_size 16 or 32, block_size 16 or 32. out may be in. */
void reference_encrypt(const uint8_t *key, size_t key_size, const uint8_t *in, size_t block_size,
                       uint8_t *out);

/* The plain FIPS 197 schedule: writes `words` 4-byte words (up to 120). */
void reference_expand_key(const uint8_t *key, size_t key_size, uint8_t *out, size_t words);

/* RFC 5869, extract then expand. name must be known, and out_length at most 255 digests. */
void reference_hkdf(const char *name, const uint8_t *salt, size_t salt_length, const uint8_t *key,
                    size_t key_length, const uint8_t *info, size_t info_length, uint8_t *out,
                    size_t out_length);

/* RFC 8018 with HMAC. name must be known, and iterations at least 1. */
void reference_pbkdf2(const char *name, const uint8_t *password, size_t password_length,
                      const uint8_t *salt, size_t salt_length, unsigned iterations, uint8_t *out,
                      size_t out_length);

#endif
