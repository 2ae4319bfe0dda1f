/*
 * One loaded instance. What it learns after its load is published through atomics and never
 * changed, so threads share it without locks.
 */
#ifndef AESHASH_PROVIDER_PROVIDER_H
#define AESHASH_PROVIDER_PROVIDER_H

#include "compiler.h"
#include "embed.h"
#include "host.h"
#include "settings.h"
#include "takeover/others.h"
#include "takeover/table.h"

#define PROVIDER_NAME "aeshash"

/* An entry of a table of functions. Declare the function by its OSSL_FUNC_*_fn type first. */
#define DISPATCH(NUMBER, function)                                                                 \
    {                                                                                              \
        OSSL_FUNC_##NUMBER, (any_function *)(function)                                             \
    }

/* Applies a macro to the index of each algorithm, for callbacks that are told none. */
#define TEN_INDICES(f, tens)                                                                       \
    f(tens##0) f(tens##1) f(tens##2) f(tens##3) f(tens##4) f(tens##5) f(tens##6) f(tens##7)        \
        f(tens##8) f(tens##9)
#define EACH_INDEX(f)                                                                              \
    TEN_INDICES(f, )                                                                               \
    TEN_INDICES(f, 1) TEN_INDICES(f, 2) f(30) f(31) f(32) f(33) f(34) f(35) f(36) f(37)
_Static_assert(EMBED_ALGORITHM_COUNT == 38, "EACH_INDEX must reach every algorithm");

enum { MAX_FUNCTIONS = 16 };

/* One of the core's algorithms, as a digest. */
struct offering {
    struct provider *provider;
    _Atomic(const aeshash_algorithm *) algorithm;       /* NULL until it has passed its check */
    _Atomic(const aeshash_algorithm *) keyed_algorithm; /* the same, once it is known to gain */
    struct embed_facts facts;
    int index;
    enum row row; /* only for a drop-in */
    char names[64], description[56];
    OSSL_DISPATCH functions[MAX_FUNCTIONS];
};

static inline bool is_drop_in(const struct offering *offering)
{
    return offering->facts.aliases != NULL;
}

/* Whether the default provider's PBKDF2 enforces lower bounds unless it is told not to. */
enum bounds { BOUNDS_UNKNOWN, BOUNDS_OFF, BOUNDS_ON };

struct provider {
    struct host host;
    embed_set *set;
    struct takeover_choices choices;
    struct others others;
    _Atomic(enum bounds) pbkdf2_bounds;
    _Atomic(struct kept *) kept;
    const char *legacy_names; /* how registering them went; NULL without the key */
    struct settings settings;
    struct offering offerings[EMBED_ALGORITHM_COUNT];
};

/* As embed_find(), which makes and checks the algorithm at its first use. It raises no error. */
static inline int offering_find(struct offering *offering, const aeshash_algorithm **algorithm)
{
    *algorithm = atomic_load_explicit(&offering->algorithm, memory_order_acquire);
    if (*algorithm) {
        return AESHASH_OK;
    }

    const int error = embed_find(offering->provider->set, offering->index, algorithm);
    if (!error) {
        atomic_store(&offering->algorithm, *algorithm);
    }
    return error;
}

/* Whether the settings and the policy have any use for the algorithm. */
static inline bool offering_is_wanted(const struct offering *offering)
{
    const struct takeover_choices *choices = &offering->provider->choices;

    return !is_drop_in(offering) ||
           has_row(choices->wanted | choices->keyed_digests, offering->row);
}

/*
 * kept.c: a copy that lasts until the teardown, as the lists and strings that OpenSSL is given
 * must. Equal bytes share a copy. Raises an error and returns NULL on failure.
 */
const void *provider_keep(struct provider *provider, const void *bytes, size_t size);
void provider_free_kept(struct provider *provider);

/* report.c: the provider's own parameters. */
OSSL_FUNC_provider_gettable_params_fn provider_gettable_params;
OSSL_FUNC_provider_get_params_fn provider_get_params;

/* digest/offerings.c: fills in provider->offerings. */
void provider_make_offerings(struct provider *provider);

/*
 * digest/legacy_names.c: lets EVP_get_digestbyname find the provider's own algorithms for the rest
 * of the process, unless an earlier instance has. Returns a constant text that says how it went.
 */
const char *provider_register_legacy_names(const struct provider *provider);

#endif
