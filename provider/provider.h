/* One loaded instance. It is constant after the load, so threads share it without locks. */
#ifndef AESHASH_PROVIDER_PROVIDER_H
#define AESHASH_PROVIDER_PROVIDER_H

#include "aeshash.h"
#include "host.h"

/* The strings that the provider reports. They share one allocation, which the first begins. */
struct report {
    char *build_info;
    const char *backends;
    const char *fallbacks;
    const char *names[ALGORITHM_COUNT];
    const char *descriptions[ALGORITHM_COUNT];
};

enum { MAX_FUNCTIONS = 16 };

struct provider {
    struct host host;
    struct settings settings;
    bool offered[ALGORITHM_COUNT]; /* the settings ask for it, and it has passed its checks */
    struct plan plans[ALGORITHM_COUNT];
    const char *legacy_names; /* how registering them went; NULL without the key */
    struct report report;
    OSSL_DISPATCH functions[ALGORITHM_COUNT][MAX_FUNCTIONS];
    OSSL_ALGORITHM algorithms[ALGORITHM_COUNT + 1];
};

/*
 * legacy_names.c: lets EVP_get_digestbyname find the provider's own digests for the rest of the
 * process, unless an earlier instance has. Returns a constant text that says how it went.
 */
const char *provider_register_legacy_names(const struct provider *provider);

/* report.c: fills in provider->report, or raises an error. */
bool provider_write_report(struct provider *provider, const struct selection *selection);

/* digests.c: fills in provider->algorithms, once there is a report. */
void provider_list_digests(struct provider *provider);

#endif
