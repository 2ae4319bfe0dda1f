/* What a mode gives the core: plain C that buffers, pads, finishes, saves and restores. */
#ifndef AESHASH_MODE_MODE_H
#define AESHASH_MODE_MODE_H

#include "mode/algorithm.h"

/* The longest message whose length in bits fits in 64. */
#define HASH_MAX_LENGTH ((UINT64_C(1) << 61) - 1)

/*
 * A call that fails changes nothing. Programs see these numbers as OpenSSL's reasons, so they
 * never change. The provider has 9 to 12.
 */
enum hash_status {
    HASH_OK = 0,
    HASH_NULL_POINTER = 1,
    HASH_OUTPUT_TOO_SMALL = 2,
    HASH_ALREADY_FINAL = 3,
    HASH_MESSAGE_TOO_LONG = 4,
    HASH_STATE_WRONG_SIZE = 5,
    HASH_STATE_DAMAGED = 6,
    HASH_STATE_OF_OTHER_DIGEST = 7,
    HASH_STATE_UNKNOWN_VERSION = 8,
    HASH_BAD_BLOCK_SIZE = 13,
    HASH_BAD_SALT = 14,
    HASH_PARAMETER_TOO_LATE = 15,
};

/* A header, which the mode's memory follows. That holds no pointer, so bytes copy it. */
struct hash {
    const struct plan *plan;
    uint64_t length;
    uint32_t used; /* how much of the mode's memory may have been written */
    bool finished;
};

#define HASH_MEMORY(hash) ((void *)((hash) + 1))

enum {
    MAX_SALT_SIZE = 32,
    MIN_TREE_BLOCK = 1024,
    DEFAULT_TREE_BLOCK = 4096,
    MAX_TREE_BLOCK = 65536
};

struct tree_parameters {
    uint64_t block_size;
    const uint8_t *salt;
    size_t salt_size;
};

static inline enum hash_status check_tree_parameters(const struct tree_parameters *parameters)
{
    const uint64_t size = parameters->block_size;

    if (size < MIN_TREE_BLOCK || size > MAX_TREE_BLOCK || (size & (size - 1)) != 0) {
        return HASH_BAD_BLOCK_SIZE;
    }
    if (parameters->salt_size > MAX_SALT_SIZE || (parameters->salt_size > 0 && !parameters->salt)) {
        return HASH_BAD_SALT;
    }
    return HASH_OK;
}

/* What a mode adds whose leaves can be hashed apart. core/hash.h has the contracts. */
struct merkle_mode {
    struct tree_parameters (*parameters)(const struct hash *hash);
    void (*set_parameters)(struct hash *hash, const struct tree_parameters *parameters);
    void (*hash_leaves)(const struct hash *hash, const uint8_t *blocks, size_t count,
                        uint8_t *leaves);
    void (*append_leaves)(struct hash *hash, const uint8_t *leaves, size_t count);
};

/* The core checks every argument, and keeps `length` and `finished`. */
struct mode {
    enum shape shape;    /* of the kernel that takes long messages. All modes run one stream too */
    size_t check_length; /* of a short message that reaches all its parts */
    size_t (*memory_size)(const struct algorithm *algorithm);

    /* Returns how much of the memory is in use now. Whatever uses more raises hash->used. */
    size_t (*start)(struct hash *hash);

    /* hash->length does not count these bytes yet. There is at least one. */
    void (*absorb)(struct hash *hash, const uint8_t *input, size_t size);
    void (*finish)(struct hash *hash, uint8_t *out);

    /* The body of a saved state, which depends on the message alone. `out` comes zeroed. */
    uint8_t saved_version;
    size_t (*saved_size)(const struct algorithm *algorithm);
    void (*save)(const struct hash *hash, uint8_t *out);

    /* As start(), from a body. Returns 0, having changed nothing, if that is impossible. */
    size_t (*restore)(struct hash *hash, uint64_t length, const uint8_t *in);

    const struct merkle_mode *merkle; /* or NULL */
};

extern const struct mode chain_mode, lanes_mode, fsverity_mode;

#endif
