/* What a mode gives the core: plain C that buffers, pads, finishes, saves and restores. */
#ifndef AESHASH_MODE_MODE_H
#define AESHASH_MODE_MODE_H

#include "mode/algorithm.h"
#include "mode/poller.h"

/* The longest message whose length in bits fits in 64. */
#define MAX_MESSAGE_LENGTH ((UINT64_C(1) << 61) - 1)

/* A header, which the mode's memory follows. That memory holds no pointer, so bytes copy it. */
struct aeshash_context {
    /* See core/hmac.h. These come first, so that copies and wipes can skip them unless `keyed`. */
    uint8_t outer_key[MAX_BLOCK_SIZE];
    uint8_t inner_key[MAX_CHAIN_STATE_SIZE];

    const struct plan *plan;
    uint64_t length;
    struct poll poll;
    uint32_t used; /* This much of the mode's memory may have been written. */
    bool started;  /* The context has had a message. Unlike `used`, this then stays as it is. */
    bool finished;
    bool keyed;
    bool needs_key; /* A reset has wiped its key. It counts as finished until it has another. */
    bool listed;    /* Set only while a call looks for a context that it was given twice. */
};

/* Room on the stack for any context but fs-verity's, and for that without its buffers. */
union small_context {
    aeshash_context context;
    uint8_t bytes[3584];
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

/* The further calls of a mode of parts, and the sizes of part that it allows. */
struct parts_mode {
    uint64_t (*size)(const aeshash_context *context);
    void (*set_size)(aeshash_context *context, uint64_t part_size);
    void (*append)(aeshash_context *context, const aeshash_context *part);
    uint64_t default_size, least_size, most_size;
    bool empty_is_a_part; /* Otherwise the empty message has no part. */
};

static inline int check_part_size(const struct parts_mode *parts, uint64_t size)
{
    return size < parts->least_size || size > parts->most_size ? AESHASH_ERROR_PART_SIZE
                                                               : AESHASH_OK;
}

/* The core checks every argument, and keeps `length` and `finished`. */
struct mode {
    /* The kernel for long messages has this shape. All modes run one stream too. */
    enum shape shape;
    size_t stack;        /* The most bytes in its own frames, above a kernel's. */
    size_t check_length; /* A message of this length reaches every part of the mode. */
    size_t (*memory_size)(const struct algorithm *algorithm);

    /* Returns how much of the memory is in use now. Whatever uses more raises context->used. */
    size_t (*start)(aeshash_context *context);

    /* Empties the message, and keeps the parameters. NULL for a mode that has none. */
    void (*restart)(aeshash_context *context);

    /* context->length does not count these bytes yet. Requires: there is at least one. */
    void (*absorb)(aeshash_context *context, const uint8_t *input, size_t size);
    void (*finish)(aeshash_context *context, uint8_t *out);

    /*
     * As absorb(), until the poller stops it. Returns how many bytes it took. NULL for a mode that
     * loses no speed if the core cuts its input into steps.
     */
    size_t (*absorb_polling)(aeshash_context *context, const uint8_t *input, size_t size,
                             struct poller *poller);

    /*
     * Gives the message of `from` to a small context that has its header, and returns how much of
     * the memory is in use. NULL for a mode whose whole memory fits there.
     */
    size_t (*copy_to_small)(aeshash_context *to, const aeshash_context *from);

    /* The body of a saved state, which depends on the message alone. `out` comes zeroed. */
    uint8_t saved_version;
    size_t (*saved_size)(const struct algorithm *algorithm);
    void (*save)(const aeshash_context *context, uint8_t *out);

    /* As start(), from a body. Returns 0, having changed nothing, if that is impossible. */
    size_t (*restore)(aeshash_context *context, uint64_t length, const uint8_t *in);

    const struct merkle_mode *merkle; /* or NULL */
    const struct parts_mode *parts;   /* or NULL */
};

extern const struct mode chain_mode, lanes_mode, fsverity_mode, s3_mode, dropbox_mode;

/* Whether the algorithm is SHA-2 as the standard has it, under any name. */
static inline bool algorithm_is_plain_sha2(const struct algorithm *algorithm)
{
    const enum primitive_id primitive = algorithm->primitive->id;

    return algorithm->mode == &chain_mode &&
           (primitive == PRIMITIVE_SHA256 || primitive == PRIMITIVE_SHA512);
}

#endif
