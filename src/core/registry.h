/* Every algorithm. The rows are in algorithms.def. */
#ifndef AESHASH_CORE_REGISTRY_H
#define AESHASH_CORE_REGISTRY_H

#include "mode/mode.h"

enum algorithm_id {
#define ALGORITHM(id, ...) ALGORITHM_##id,
#include "core/algorithms.def"
    ALGORITHM_COUNT
};

extern const struct algorithm algorithms[ALGORITHM_COUNT];

/* Finds an algorithm by any of its names, in any letter case. Returns NULL if there is none. */
const struct algorithm *algorithm_find(const char *name);

static inline enum algorithm_id algorithm_id(const struct algorithm *algorithm)
{
    return (enum algorithm_id)(algorithm - algorithms);
}

static inline bool algorithm_is_merkle(const struct algorithm *algorithm)
{
    return algorithm->mode->merkle != NULL;
}

/* Whether it is plain SHA-2 under the standard's own names. */
static inline bool algorithm_is_named_sha2(const struct algorithm *algorithm)
{
    return algorithm->aliases != NULL;
}

/* The SHA-2 that hashes each part, or NULL for an algorithm that has no parts. */
static inline const struct algorithm *algorithm_of_each_part(const struct algorithm *algorithm)
{
    const bool is_sha256 = algorithm->primitive->id == PRIMITIVE_SHA256;

    return algorithm->mode->parts ? &algorithms[is_sha256 ? ALGORITHM_SHA2_256 : ALGORITHM_SHA2_512]
                                  : NULL;
}

#endif
