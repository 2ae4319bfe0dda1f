/* fs-verity's file digest, a whole level at a time. */
#include <stdlib.h>
#include <string.h>

#include "bytes.h"
#include "reference.h"

enum { LARGEST_BLOCK = 65536 };

struct parameters {
    const char *hash;
    size_t prefix_size;
    uint8_t prefix[MAX_BLOCK_SIZE];
    size_t block_size;
};

static struct buffer next_level(const struct parameters *tree, const uint8_t *level, size_t length)
{
    struct buffer digests = {0};
    for (size_t at = 0; at < length; at += tree->block_size) {
        static uint8_t input[MAX_BLOCK_SIZE + LARGEST_BLOCK];
        uint8_t digest[MAX_DIGEST_SIZE];

        memset(input, 0, tree->prefix_size + tree->block_size);
        memcpy(input, tree->prefix, tree->prefix_size);
        memcpy(input + tree->prefix_size, level + at, smaller(tree->block_size, length - at));
        ref_append(
            &digests, digest,
            reference_digest(tree->hash, input, tree->prefix_size + tree->block_size, digest));
    }
    return digests;
}

size_t reference_fsverity(const char *name, size_t block_size, const uint8_t *salt,
                          size_t salt_length, const uint8_t *message, size_t length, uint8_t *out)
{
    const bool is_sha256 = strcmp(name, "FSVERITY-SHA256") == 0;
    const size_t size = is_sha256 ? 32 : 64;
    struct parameters tree = {
        is_sha256 ? "SHA2-256" : "SHA2-512", salt_length > 0 ? 2 * size : 0, {0}, block_size};
    uint8_t descriptor[256] = {1, is_sha256 ? 1 : 2, 0, (uint8_t)salt_length};

    xor_into(tree.prefix, salt, salt_length);
    struct buffer level = next_level(&tree, message, length);
    while (level.length > size) {
        const struct buffer above = next_level(&tree, level.bytes, level.length);
        free(level.bytes);
        level = above;
    }

    while ((size_t)1 << descriptor[2] < block_size) {
        descriptor[2]++;
    }
    for (size_t i = 0; i < 8; i++) {
        descriptor[8 + i] = (uint8_t)((uint64_t)length >> 8 * i);
    }
    xor_into(descriptor + 16, level.bytes, level.length);
    xor_into(descriptor + 80, salt, salt_length);
    free(level.bytes);
    return reference_digest(tree.hash, descriptor, sizeof descriptor, out);
}
