#include "core/self_check.h"

#include "core/hash.h"

/*
 * The lengths reach every loop of a kernel, yet are short enough for the portable code at load.
 * A SHA-2 chain gets a full group of schedules, a tail and a pre-expanded padding block. An AES
 * chain gets enough blocks for its keys to run ahead.
 */
enum { TREE_STRIPES = 3, SHA2_BYTES = 1280, AES_BLOCKS = 13 };
enum { LONGEST_MESSAGE = TREE_STRIPES * MAX_STRIPE_SIZE, PERIOD = 251 };

size_t self_check_length(const struct digest *digest)
{
    if (digest->inner) {
        return TREE_STRIPES * digest->stripe_size;
    }
    return digest->mode == MODE_SHA2_MD ? SHA2_BYTES : AES_BLOCKS * digest->stripe_size;
}

/* FNV-1a. A kernel's last call can spoil any part of the digest alone, so every byte counts. */
uint64_t self_check_fingerprint(const uint8_t *digest, size_t size)
{
    uint64_t fingerprint = UINT64_C(0xcbf29ce484222325);

    for (size_t i = 0; i < size; i++) {
        fingerprint = (fingerprint ^ digest[i]) * UINT64_C(0x100000001b3);
    }
    return fingerprint;
}

bool self_check(const struct engine *engine, const struct digest *digest)
{
    const size_t length = self_check_length(digest);
    uint8_t message[LONGEST_MESSAGE];
    uint8_t out[MAX_DIGEST_SIZE];
    struct hash hash;

    for (size_t i = 0; i < length; i++) {
        message[i] = i < PERIOD ? (uint8_t)i : message[i - PERIOD];
    }
    hash_init(&hash, engine, digest);
    return hash_update(&hash, message, length) == HASH_OK &&
           hash_final(&hash, out, sizeof out) == HASH_OK &&
           self_check_fingerprint(out, digest->size) == digest->known_answer;
}
