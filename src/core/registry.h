/* Every digest. The rows are in algorithms.def. */
#ifndef AESHASH_CORE_REGISTRY_H
#define AESHASH_CORE_REGISTRY_H

#include "mode/algorithm.h"

enum algorithm_id {
#define ALGORITHM(id, ...) ALGORITHM_##id,
#include "core/algorithms.def"
    ALGORITHM_COUNT
};

extern const struct algorithm algorithms[ALGORITHM_COUNT];

/* By any of its names, in any letter case. NULL if there is none. */
const struct algorithm *algorithm_find(const char *name);

const char *standing_name(enum standing standing);

static inline enum algorithm_id algorithm_id(const struct algorithm *algorithm)
{
    return (enum algorithm_id)(algorithm - algorithms);
}

/* Whether OpenSSL has this digest too, under the same names. */
static inline bool algorithm_is_drop_in(const struct algorithm *algorithm)
{
    return algorithm->offer != OFFER_OWN;
}

#endif
