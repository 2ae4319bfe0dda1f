/* Every digest. The rows are in digests.def. */
#ifndef AESHASH_CORE_REGISTRY_H
#define AESHASH_CORE_REGISTRY_H

#include "mode/digest.h"

enum digest_id {
#define DIGEST(id, ...) DIGEST_##id,
#include "core/digests.def"
    DIGEST_COUNT
};

extern const struct digest digests[DIGEST_COUNT];

/* By any of its names, in any letter case. NULL if there is none. */
const struct digest *digest_find(const char *name);

const char *standing_name(enum standing standing);

static inline enum digest_id digest_id(const struct digest *digest)
{
    return (enum digest_id)(digest - digests);
}

/* Whether OpenSSL has this digest too, under the same names. */
static inline bool digest_is_drop_in(const struct digest *digest)
{
    return digest->offer != OFFER_OWN;
}

#endif
