/*
 * OpenSSL tells a provider of the others only through callbacks that are meant for a child library
 * context. Registering them reports each active provider at once. They must not stay registered,
 * since the teardown that would remove them can come after OpenSSL's cleanup. So each survey
 * registers them, and removes them again.
 *
 * OpenSSL removes a provider's oldest registration, which may be another thread's. The callbacks
 * therefore write only to the provider, and never to a survey's stack.
 */
#include "takeover/others.h"

#include <errno.h>
#include <openssl/core_names.h>

#include "provider.h"

/* OpenSSL holds its locks here, so this makes no upcall. A handle lasts as long as its library. */
static int note_active(const OSSL_CORE_HANDLE *handle, void *opaque)
{
    struct others *others = opaque;

    for (struct sighting *slot = others->seen; slot < others->seen + MAX_PROVIDERS; slot++) {
        const OSSL_CORE_HANDLE *held = NULL;

        if (atomic_compare_exchange_strong(&slot->handle, &held, handle) || held == handle) {
            const unsigned long now = atomic_load(&others->surveys);
            unsigned long before = atomic_load(&slot->survey);

            while (before < now && !atomic_compare_exchange_weak(&slot->survey, &before, now)) {
            }
            return 1;
        }
    }
    atomic_store(&others->are_too_many, true);
    return 1;
}

static int ignore_removal(const OSSL_CORE_HANDLE *handle, void *opaque)
{
    (void)handle, (void)opaque;
    return 1;
}

static int ignore_properties(const char *properties, void *opaque)
{
    (void)properties, (void)opaque;
    return 1;
}

/* Another provider, and those of its functions that it has. */
struct other {
    void *context;
    OSSL_FUNC_provider_query_operation_fn *query;
    OSSL_FUNC_provider_unquery_operation_fn *unquery;
    OSSL_FUNC_provider_get_params_fn *get_params;
};

static struct other other_of(const struct host *host, const OSSL_CORE_HANDLE *handle)
{
    struct other other = {.context = host->provider_context(handle)};

    for (const OSSL_DISPATCH *entry = host->provider_functions(handle); entry && entry->function_id;
         entry++) {
        if (entry->function_id == OSSL_FUNC_PROVIDER_QUERY_OPERATION) {
            other.query = OSSL_FUNC_provider_query_operation(entry);
        } else if (entry->function_id == OSSL_FUNC_PROVIDER_UNQUERY_OPERATION) {
            other.unquery = OSSL_FUNC_provider_unquery_operation(entry);
        } else if (entry->function_id == OSSL_FUNC_PROVIDER_GET_PARAMS) {
            other.get_params = OSSL_FUNC_provider_get_params(entry);
        }
    }
    return other;
}

/* A file may load aeshash twice, under two names. Each would then leave all to the other. */
static bool is_aeshash(const struct other *other)
{
    const char *name = NULL;
    OSSL_PARAM request[] = {{OSSL_PROV_PARAM_NAME, OSSL_PARAM_UTF8_PTR, (void *)&name, 0, 0}, {0}};

    return other->get_params && other->get_params(other->context, request) && name &&
           strcmp(name, PROVIDER_NAME) == 0;
}

/* Both lists are split by colons. */
static bool share_a_name(const char *names, const char *other_names)
{
    for (size_t length; *names; names += length + (names[length] == ':')) {
        length = strcspn(names, ":");
        if (text_is_listed(names, length, other_names)) {
            return true;
        }
    }
    return false;
}

static void copy_functions(struct original *original, const OSSL_DISPATCH *functions)
{
    for (; functions->function_id != 0; functions++) {
        if (functions->function_id < COUNT_OF(original->functions)) {
            original->functions[functions->function_id] = functions->function;
        }
    }
}

/* The rows of an operation that a provider offers. Any `originals` get their functions. */
static row_set rows_of(const struct provider *provider, const struct other *other, int operation,
                       struct original originals[])
{
    int no_store = 0;
    const OSSL_ALGORITHM *list =
        other->query ? other->query(other->context, operation, &no_store) : NULL;
    row_set rows = 0;

    for (enum row row = 0; list && row < ROW_COUNT; row++) {
        const OSSL_ALGORITHM *found = list;

        if (takeovers[row].operation != operation) {
            continue;
        }
        while (found->algorithm_names &&
               !share_a_name(found->algorithm_names, takeover_names(provider, row))) {
            found++;
        }
        rows |= (row_set)(found->algorithm_names != NULL) << row;
        if (found->algorithm_names && originals) {
            originals[row].provider = other->context;
            copy_functions(&originals[row], found->implementation);
        }
    }
    if (other->query && other->unquery) {
        other->unquery(other->context, operation, list);
    }
    return rows;
}

static void release_originals(const struct host *host, struct originals *originals)
{
    host->provider_free(originals->handle, 0);
    host_release(host, originals);
}

/* Returns NULL if memory has run out. The first thread to finish publishes its result. */
static const struct originals *hold_default(struct provider *provider,
                                            const OSSL_CORE_HANDLE *handle)
{
    const struct host *host = &provider->host;
    struct originals *published = atomic_load(&provider->others.originals);
    struct originals *made = published ? NULL : host->allocate(sizeof *made, __FILE__, __LINE__);

    if (!made) {
        return published;
    }
    if (!host->provider_up_ref(handle, 0)) {
        host_release(host, made);
        return NULL;
    }

    const struct other other = other_of(host, handle);
    memset(made, 0, sizeof *made);
    made->handle = handle;
    made->rows = rows_of(provider, &other, OSSL_OP_DIGEST, made->of) |
                 rows_of(provider, &other, OSSL_OP_MAC, made->of) |
                 rows_of(provider, &other, OSSL_OP_KDF, made->of);
    if (atomic_compare_exchange_strong(&provider->others.originals, &published, made)) {
        return made;
    }
    release_originals(host, made);
    return published;
}

static bool examine(struct provider *provider, const OSSL_CORE_HANDLE *handle, int operation,
                    struct survey *survey)
{
    if (strcmp(provider->host.provider_name(handle), "default") == 0) {
        const struct originals *originals = hold_default(provider, handle);

        survey->of_default = originals ? originals->rows : 0;
        return originals != NULL;
    }

    const struct other other = other_of(&provider->host, handle);
    if (!is_aeshash(&other)) {
        survey->of_others |= rows_of(provider, &other, operation, NULL);
        if (operation != OSSL_OP_DIGEST) {
            survey->of_others |= rows_of(provider, &other, OSSL_OP_DIGEST, NULL);
        }
    }
    return true;
}

static bool examine_all(struct provider *provider, int operation, struct survey *survey)
{
    const struct host *host = &provider->host;
    struct others *others = &provider->others;
    const unsigned long number = atomic_fetch_add(&others->surveys, 1) + 1;

    if (!host->register_callbacks(host->handle, note_active, ignore_removal, ignore_properties,
                                  others)) {
        return false;
    }
    host->deregister_callbacks(host->handle);

    for (struct sighting *slot = others->seen; slot < others->seen + MAX_PROVIDERS; slot++) {
        const bool is_active = atomic_load(&slot->survey) >= number;

        if (is_active && !examine(provider, atomic_load(&slot->handle), operation, survey)) {
            return false;
        }
    }
    /* A provider that was not examined may offer anything. */
    if (atomic_load(&others->are_too_many)) {
        survey->of_others = ~(row_set)0;
    }
    atomic_store(&others->rows, survey->of_others);
    return true;
}

/*
 * Another provider may fetch while it answers a query, which leads to aeshash's query again. The
 * address of errno tells the thread: a variable of the module's own would be allocated at each
 * thread's first use, and the C library aborts if that fails.
 */
bool others_survey(struct provider *provider, int operation, struct survey *survey)
{
    _Atomic(const void *) *surveyors = provider->others.surveyors;
    const void *thread = &errno;

    *survey = (struct survey){0};
    if (!host_shows_providers(&provider->host)) {
        return true;
    }
    for (int i = 0; i < MAX_SURVEYORS; i++) {
        if (atomic_load(&surveyors[i]) == thread) {
            return false;
        }
    }
    for (int i = 0; i < MAX_SURVEYORS; i++) {
        const void *nobody = NULL;

        if (atomic_compare_exchange_strong(&surveyors[i], &nobody, thread)) {
            const bool is_complete = examine_all(provider, operation, survey);

            atomic_store(&surveyors[i], NULL);
            return is_complete;
        }
    }
    return false;
}

void others_release(struct provider *provider)
{
    struct originals *originals = atomic_load(&provider->others.originals);

    if (originals) {
        release_originals(&provider->host, originals);
    }
}
