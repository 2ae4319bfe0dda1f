/* What each digest is, apart from the kernel that computes it. The rows are in digests.def. */
#ifndef AESHASH_DIGEST_H
#define AESHASH_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum digest_id {
#define CHAIN(id, ...) DIGEST_##id,
#define TREE CHAIN
#include "core/digests.def"
    DIGEST_COUNT
};

/* Each row's numbers as constants: LANES_MJH and so on. State and block sizes are one lane's. */
enum {
#define CHAIN(id, name, standing, mode, state_size, block_size, size, answer)                      \
    STATE_SIZE_##id = (state_size), BLOCK_SIZE_##id = (block_size), SIZE_##id = (size),            \
    LANES_##id = 1,
#define TREE(id, name, standing, inner, lanes, unit_size, answer)                                  \
    STATE_SIZE_##id = STATE_SIZE_##inner, BLOCK_SIZE_##id = BLOCK_SIZE_##inner,                    \
    SIZE_##id = SIZE_##inner, LANES_##id = (lanes),
#include "core/digests.def"
};

/* Bounds over the registry, which digest.c checks. */
enum {
    MAX_DIGEST_SIZE = 64,
    MAX_CHAIN_STATE_SIZE = 96,
    MAX_BLOCK_SIZE = 128,
    MAX_STATE_SIZE = 768,
    MAX_STRIPE_SIZE = 1024,
    MAX_JOINED_SIZE = 512, /* the digests of a tree's lanes */
};

/* docs/security.md says what each means. */
enum standing {
    STANDING_STANDARD,
    STANDING_RECOMMENDED,
    STANDING_IDEAL_CIPHER,
    STANDING_RESEARCH,
    STANDING_BROKEN,
};

/* How a chain is padded, and how its last state becomes the digest. */
enum mode {
    MODE_PLAIN_MD,        /* 8-byte length; the state is the digest */
    MODE_SHA2_MD,         /* the length fills an eighth of a block; the state is the digest */
    MODE_WIDE_PIPE_MD,    /* 8-byte length; two Hirose steps halve the state */
    MODE_FOLDED_SPONGE,   /* no length; a block of zeros, then the XOR of the state's parts */
    MODE_SQUEEZED_SPONGE, /* no length; the state's last 16 bytes, twice, a permutation apart */
};

struct digest {
    const char *name;
    enum digest_id id;
    enum standing standing;
    size_t size;
    size_t lanes;       /* 1 for a chain */
    size_t state_size;  /* of all lanes together */
    size_t stripe_size; /* one block for each lane; a power of two */
    uint64_t known_answer;

    /* Chains only. */
    enum mode mode;
    const uint8_t *iv;

    /* Trees only. */
    const struct digest *inner;
    size_t unit_size;
};

extern const struct digest digests[DIGEST_COUNT];

const char *standing_name(enum standing standing);

/* Whether OpenSSL has this digest too, under the same name. */
bool digest_is_drop_in(const struct digest *digest);

/* The block size that HMAC uses, whatever the real block or stripe. */
size_t digest_hmac_block_size(const struct digest *digest);

/* The other digest whose kernel this one needs to finish, or NULL. */
const struct digest *digest_finisher(const struct digest *digest);

#endif
