/* One loaded instance. It is constant after the load, so threads share it without locks. */
#ifndef AESHASH_PROVIDER_PROVIDER_H
#define AESHASH_PROVIDER_PROVIDER_H

#include "core/settings.h"
#include "host.h"
#include "select/engine.h"

/* The strings that the provider reports. They share one allocation, which the first begins. */
struct report {
    char *build_info;
    const char *backends;
    const char *fallbacks;
    const char *descriptions[DIGEST_COUNT];
};

struct provider {
    struct engine engine; /* first, so that a hash's engine leads back to its provider */
    struct host host;
    struct settings settings;
    cpu_features features;
    struct report report;
    OSSL_ALGORITHM algorithms[DIGEST_COUNT + 1];
};

static inline bool provider_offers(const struct provider *provider, const struct digest *digest)
{
    return provider->engine.chosen[digest->id] &&
           (provider->settings.offer_sha2 || !digest_is_drop_in(digest));
}

/* report.c: fills in provider->report, or raises an error. */
bool provider_write_report(struct provider *provider);

/* digests.c: fills in provider->algorithms, once there is a report. */
void provider_list_digests(struct provider *provider);

#endif
