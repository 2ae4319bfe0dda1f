/*
 * The module's one export, and the provider's own functions. Every program that uses OpenSSL pays
 * for the load, so that runs no kernel. An algorithm is made and checked at its first use.
 */
#include "provider.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

#define PROPERTIES "provider=" PROVIDER_NAME

static OSSL_FUNC_provider_teardown_fn teardown;
static OSSL_FUNC_provider_query_operation_fn query_operation;
static OSSL_FUNC_provider_self_test_fn self_test;

static void teardown(void *context)
{
    struct provider *provider = context;
    const struct host host = provider->host;

    others_release(provider);
    provider_free_kept(provider);
    embed_free_set(provider->set);
    host_release(&host, provider);
}

/* Returns NULL if there is nothing to list, or if memory has run out. */
static NOINLINE const OSSL_ALGORITHM *list_algorithms(struct provider *provider, int operation,
                                                      row_set offers)
{
    OSSL_ALGORITHM list[EMBED_ALGORITHM_COUNT + 1];
    size_t count = 0;

    for (int i = 0; operation == OSSL_OP_DIGEST && i < EMBED_ALGORITHM_COUNT; i++) {
        const struct offering *offering = &provider->offerings[i];

        if (!is_drop_in(offering) || has_row(offers, offering->row)) {
            list[count++] = (OSSL_ALGORITHM){offering->names, PROPERTIES, offering->functions,
                                             offering->description};
        }
    }
    for (enum row row = DROP_IN_COUNT; row < ROW_COUNT; row++) {
        if (has_row(offers, row)) {
            list[count++] =
                (OSSL_ALGORITHM){takeovers[row].names, PROPERTIES, takeovers[row].functions, NULL};
        }
    }
    list[count] = (OSSL_ALGORITHM){0};
    return count > 0 ? provider_keep(provider, list, (count + 1) * sizeof *list) : NULL;
}

static const OSSL_ALGORITHM *query_operation(void *provider, int operation, int *no_store)
{
    row_set offers;
    const bool is_known = takeover_find_offers(provider, operation, &offers);
    const OSSL_ALGORITHM *list = list_algorithms(provider, operation, offers);

    /* OpenSSL asks only once, unless it is told not to store an answer that is incomplete. */
    *no_store = !is_known || (!list && (offers || operation == OSSL_OP_DIGEST));
    return list;
}

/* Passes only if the settings are good, and every algorithm that is wanted gives its answers. */
static int self_test(void *context)
{
    struct provider *provider = context;

    if (*provider->settings.problem) {
        return host_fail(&provider->host, REASON_BAD_SETTING, "%s", provider->settings.problem);
    }
    for (int i = 0; i < EMBED_ALGORITHM_COUNT; i++) {
        struct offering *offering = &provider->offerings[i];
        const aeshash_algorithm *algorithm = NULL;

        if (offering_is_wanted(offering)) {
            int error = offering_find(offering, &algorithm);

            error = error ? error : embed_check_again(provider->set, algorithm);
            if (error) {
                return host_fail(&provider->host, reason_of(error), "%s", offering->facts.name);
            }
        }
    }
    return 1;
}

static void read_settings(struct provider *provider)
{
    const struct raw_settings raw = {
        .cpu_disable_variable = embed_cpu_disable_variable(),
        .cpu_disable = host_setting(&provider->host, CPU_DISABLE_KEY),
        .sha2 = host_setting(&provider->host, SHA2_KEY),
        .legacy_names = host_setting(&provider->host, LEGACY_NAMES_KEY),
        .accelerate = host_setting(&provider->host, ACCELERATE_KEY),
    };

    settings_parse(&provider->settings, &raw);
}

EXPORTED int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                                const OSSL_DISPATCH **out, void **provctx)
{
    static const OSSL_DISPATCH functions[] = {
        DISPATCH(PROVIDER_TEARDOWN, teardown),
        DISPATCH(PROVIDER_GETTABLE_PARAMS, provider_gettable_params),
        DISPATCH(PROVIDER_GET_PARAMS, provider_get_params),
        DISPATCH(PROVIDER_QUERY_OPERATION, query_operation),
        DISPATCH(PROVIDER_SELF_TEST, self_test),
        {0, NULL},
    };
    struct host host;

    host_connect(&host, handle, in);
    struct provider *provider = host_allocate(&host, sizeof *provider);
    if (!provider) {
        return 0;
    }
    memset(provider, 0, sizeof *provider);
    provider->host = host;
    read_settings(provider);
    provider->set = embed_new_set(
        &(struct embed_options){provider->settings.disabled, false, host.allocate, host.release});
    if (!provider->set) {
        teardown(provider);
        return host_fail(&host, REASON_OUT_OF_MEMORY, "the set of algorithms");
    }
    provider_make_offerings(provider);
    takeover_choose(provider);
    if (provider->settings.legacy_names) {
        provider->legacy_names = provider_register_legacy_names(provider);
    }
    *out = functions;
    *provctx = provider;
    return 1;
}
