/* HMAC, and the two key derivations built on it. */
#include <stdlib.h>
#include <string.h>

#include "bytes.h"
#include "reference.h"
#include "sha2.h"

/* Returns H((key ^ pad) || message), where the key fills a block. */
static size_t hash_after_key(const char *name, const uint8_t *key, size_t block_size, uint8_t pad,
                             const uint8_t *message, size_t length, uint8_t *out)
{
    uint8_t first_block[MAX_BLOCK_SIZE];
    memset(first_block, pad, block_size);
    xor_into(first_block, key, block_size);

    struct buffer input = {0};
    ref_append(&input, first_block, block_size);
    ref_append(&input, message, length);
    size_t size = reference_digest(name, input.bytes, input.length, out);
    free(input.bytes);
    return size;
}

size_t reference_hmac(const char *name, const uint8_t *key, size_t key_length,
                      const uint8_t *message, size_t length, uint8_t *out)
{
    uint8_t hashed_key[MAX_DIGEST_SIZE];
    size_t size = reference_digest(name, key, key_length, hashed_key);
    if (size == 0) {
        return 0;
    }

    /* SHA-2 aside, OpenSSL is told twice the digest's size, whatever the real block. */
    size_t block_size = ref_sha2_block_size(name) != 0 ? ref_sha2_block_size(name) : 2 * size;
    uint8_t padded_key[MAX_BLOCK_SIZE] = {0};
    if (key_length > block_size) {
        memcpy(padded_key, hashed_key, size);
    } else {
        xor_into(padded_key, key, key_length);
    }

    uint8_t inner[MAX_DIGEST_SIZE];
    hash_after_key(name, padded_key, block_size, 0x36, message, length, inner);
    return hash_after_key(name, padded_key, block_size, 0x5c, inner, size, out);
}

void reference_hkdf(const char *name, const uint8_t *salt, size_t salt_length, const uint8_t *key,
                    size_t key_length, const uint8_t *info, size_t info_length, uint8_t *out,
                    size_t out_length)
{
    /* An absent salt stands for zeros, which is what HMAC pads an empty key with. */
    uint8_t extracted[MAX_DIGEST_SIZE];
    size_t size = reference_hmac(name, salt, salt_length, key, key_length, extracted);
    ref_require(size != 0, "a known digest for HKDF");
    ref_require(out_length <= 255 * size, "at most 255 blocks of HKDF");

    uint8_t block[MAX_DIGEST_SIZE] = {0};
    uint8_t counter = 1;
    for (size_t offset = 0; offset < out_length; offset += size, counter++) {
        struct buffer input = {0};
        if (offset > 0) {
            ref_append(&input, block, size);
        }
        ref_append(&input, info, info_length);
        ref_append(&input, &counter, 1);
        reference_hmac(name, extracted, size, input.bytes, input.length, block);
        free(input.bytes);
        memcpy(out + offset, block, smaller(size, out_length - offset));
    }
}

/* RFC 8018's F. Returns the block's size. */
static size_t pbkdf2_block(const char *name, const uint8_t *password, size_t password_length,
                           const uint8_t *salt, size_t salt_length, unsigned iterations,
                           uint32_t number, uint8_t *out)
{
    uint8_t encoded_number[4];
    ref_store_big_endian(encoded_number, sizeof encoded_number, number);
    struct buffer input = {0};
    ref_append(&input, salt, salt_length);
    ref_append(&input, encoded_number, sizeof encoded_number);

    uint8_t link[MAX_DIGEST_SIZE];
    size_t size = reference_hmac(name, password, password_length, input.bytes, input.length, link);
    free(input.bytes);
    ref_require(size != 0, "a known digest for PBKDF2");

    memcpy(out, link, size);
    for (unsigned i = 1; i < iterations; i++) {
        /* In place: HMAC has read all of its message before it writes. */
        reference_hmac(name, password, password_length, link, size, link);
        xor_into(out, link, size);
    }
    return size;
}

void reference_pbkdf2(const char *name, const uint8_t *password, size_t password_length,
                      const uint8_t *salt, size_t salt_length, unsigned iterations, uint8_t *out,
                      size_t out_length)
{
    ref_require(iterations > 0, "at least one iteration of PBKDF2");
    size_t offset = 0;
    for (uint32_t number = 1; offset < out_length; number++) {
        uint8_t block[MAX_DIGEST_SIZE];
        size_t size = pbkdf2_block(name, password, password_length, salt, salt_length, iterations,
                                   number, block);
        memcpy(out + offset, block, smaller(size, out_length - offset));
        offset += size;
    }
}
