/* A digest is a mode over a primitive. A plan adds the kernels that compute it on one CPU. */
#ifndef AESHASH_MODE_ALGORITHM_H
#define AESHASH_MODE_ALGORITHM_H

#include "select/ladder.h"

enum { MAX_DIGEST_SIZE = 64, MAX_NAME_SIZE = 32 };

/* docs/security.md says what each means. */
enum standing {
    STANDING_STANDARD,
    STANDING_RECOMMENDED,
    STANDING_IDEAL_CIPHER,
    STANDING_RESEARCH,
    STANDING_BROKEN,
};

/* The values of the setting `sha2`. Each offers all that the one before it does. */
enum offer { OFFER_OWN, OFFER_SHA2, OFFER_ALL_SHA2 };

struct algorithm {
    const char *name;
    const char *aliases; /* split by colons; NULL if there are none */
    enum standing standing;
    enum offer offer; /* the first that has it */
    const struct mode *mode;
    const struct primitive *primitive;
    const uint8_t *iv;
    size_t lanes;
    size_t size;
    size_t hmac_block_size; /* whatever the real block or stripe */
    cpu_features forgoes;   /* instructions that would defeat its purpose */
    uint64_t known_answer;  /* see core/self_check.h */
};

/* Constant once made, so threads share it. */
struct plan {
    const struct algorithm *algorithm;
    size_t hash_size; /* the bytes that a `struct hash` of it takes in all */
    struct ladder ladders[SHAPE_COUNT];
    struct ladder finisher; /* if the primitive's last step runs another primitive */
};

#endif
