/* What a mode gives the core: plain C that buffers, pads, finishes, saves and restores. */
#ifndef AESHASH_MODE_MODE_H
#define AESHASH_MODE_MODE_H

#include "mode/algorithm.h"

/* The longest message whose length in bits fits in 64. */
#define MAX_MESSAGE_LENGTH ((UINT64_C(1) << 61) - 1)

/* A header, which the mode's memory follows. That memory holds no pointer, so bytes copy it. */
struct aeshash_context {
    const struct plan *plan;
    uint64_t length;
    uint32_t used; /* This much of the mode's memory may have been written. */
    bool started;  /* It has had a message. Unlike `used`, this then stays as it is. */
    bool finished;
    bool listed; /* Set only while a call looks for a context that it was given twice. */
};

#define MODE_MEMORY(context) ((void *)((context) + 1))

enum {
    MAX_SALT_SIZE = AESHASH_FSVERITY_MAX_SALT,
    MIN_TREE_BLOCK = AESHASH_FSVERITY_MIN_BLOCK,
    DEFAULT_TREE_BLOCK = AESHASH_FSVERITY_DEFAULT_BLOCK,
    MAX_TREE_BLOCK = AESHASH_FSVERITY_MAX_BLOCK
};

struct tree_parameters {
    uint64_t block_size;
    const uint8_t *salt;
    size_t salt_size;
};

static inline int check_tree_parameters(const struct tree_parameters *parameters)
{
    const uint64_t size = parameters->block_size;

    if (size < MIN_TREE_BLOCK || size > MAX_TREE_BLOCK || (size & (size - 1)) != 0) {
        return AESHASH_ERROR_BLOCK_SIZE;
    }
    if (parameters->salt_size > MAX_SALT_SIZE || (parameters->salt_size > 0 && !parameters->salt)) {
        return AESHASH_ERROR_SALT;
    }
    return AESHASH_OK;
}

/* The further calls of a mode whose leaves can be hashed apart. aeshash.h has the contracts. */
struct merkle_mode {
    struct tree_parameters (*parameters)(const aeshash_context *context);
    void (*set_parameters)(aeshash_context *context, const struct tree_parameters *parameters);
    void (*hash_leaves)(const aeshash_context *context, const uint8_t *blocks, size_t count,
                        uint8_t *leaves);
    void (*append_leaves)(aeshash_context *context, const uint8_t *leaves, size_t count);
};

/* The core checks every argument, and keeps `length` and `finished`. */
struct mode {
    /* The kernel for long messages has this shape. All modes run one stream too. */
    enum shape shape;
    size_t check_length; /* A message of this length reaches every part of the mode. */
    size_t (*memory_size)(const struct algorithm *algorithm);

    /* Returns how much of the memory is in use now. Whatever uses more raises context->used. */
    size_t (*start)(aeshash_context *context);

    /* context->length does not count these bytes yet. Requires: there is at least one. */
    void (*absorb)(aeshash_context *context, const uint8_t *input, size_t size);
    void (*finish)(aeshash_context *context, uint8_t *out);

    /* The body of a saved state, which depends on the message alone. `out` comes zeroed. */
    uint8_t saved_version;
    size_t (*saved_size)(const struct algorithm *algorithm);
    void (*save)(const aeshash_context *context, uint8_t *out);

    /* As start(), from a body. Returns 0, having changed nothing, if that is impossible. */
    size_t (*restore)(aeshash_context *context, uint64_t length, const uint8_t *in);

    const struct merkle_mode *merkle; /* or NULL */
};

extern const struct mode chain_mode, lanes_mode, fsverity_mode;

#endif
