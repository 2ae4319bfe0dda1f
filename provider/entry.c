/* The module's one export, and the provider's own functions. */
#include <openssl/core_names.h>

#include "core/self_check.h"
#include "params.h"
#include "provider.h"

#define PARAM_BACKENDS "backends"
#define PARAM_FALLBACKS "fallbacks"

static void teardown(void *context)
{
    struct provider *provider = context;
    const struct host host = provider->host;

    host_release(&host, provider->report.build_info);
    host_release(&host, provider);
}

static const OSSL_PARAM *gettable_params(void *context)
{
    static const OSSL_PARAM gettable[] = {
        {OSSL_PROV_PARAM_NAME, OSSL_PARAM_UTF8_PTR, NULL, 0, 0},
        {OSSL_PROV_PARAM_VERSION, OSSL_PARAM_UTF8_PTR, NULL, 0, 0},
        {OSSL_PROV_PARAM_BUILDINFO, OSSL_PARAM_UTF8_PTR, NULL, 0, 0},
        {OSSL_PROV_PARAM_STATUS, OSSL_PARAM_INTEGER, NULL, sizeof(int), 0},
        {PARAM_BACKENDS, OSSL_PARAM_UTF8_PTR, NULL, 0, 0},
        {PARAM_FALLBACKS, OSSL_PARAM_UTF8_PTR, NULL, 0, 0},
        {0},
    };
    (void)context;
    return gettable;
}

static int get_params(void *context, OSSL_PARAM requests[])
{
    const struct provider *provider = context;
    const struct answer answers[] = {
        {OSSL_PROV_PARAM_NAME, .string = "aeshash"},
        {OSSL_PROV_PARAM_VERSION, .string = AESHASH_VERSION},
        {OSSL_PROV_PARAM_BUILDINFO, .string = provider->report.build_info},
        {OSSL_PROV_PARAM_STATUS, .number = !*provider->settings.problem},
        {PARAM_BACKENDS, .string = provider->report.backends},
        {PARAM_FALLBACKS, .string = provider->report.fallbacks},
        {0},
    };
    const char *unanswered = params_answer(requests, answers);

    return unanswered ? host_fail(&provider->host, REASON_BAD_PARAMETER, "%s", unanswered) : 1;
}

static const OSSL_ALGORITHM *query_operation(void *context, int operation, int *no_store)
{
    const struct provider *provider = context;

    *no_store = 0;
    return operation == OSSL_OP_DIGEST ? provider->algorithms : NULL;
}

/* Passes only if the settings are good, and every digest still gives its known answer. */
static int self_test(void *context)
{
    const struct provider *provider = context;

    if (*provider->settings.problem) {
        return host_fail(&provider->host, REASON_BAD_SETTING, "%s", provider->settings.problem);
    }
    for (int id = 0; id < DIGEST_COUNT; id++) {
        if (!provider->engine.chosen[id] || !self_check(&provider->engine, &digests[id])) {
            return host_fail(&provider->host, REASON_SELF_TEST_FAILED, "%s", digests[id].name);
        }
    }
    return 1;
}

static void configure(struct provider *provider)
{
    const struct raw_settings raw = {
        .cpu_disable_variable = host_environment(CPU_DISABLE_VARIABLE),
        .cpu_disable = host_setting(&provider->host, CPU_DISABLE_KEY),
        .sha2 = host_setting(&provider->host, SHA2_KEY),
    };

    settings_parse(&provider->settings, &raw);
    provider->features = cpu_without(cpu_detect(), provider->settings.disabled);
    engine_select(&provider->engine, backends, provider->features, self_check);
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **provctx)
{
    static const OSSL_DISPATCH functions[] = {
        {OSSL_FUNC_PROVIDER_TEARDOWN, (void (*)(void))teardown},
        {OSSL_FUNC_PROVIDER_GETTABLE_PARAMS, (void (*)(void))gettable_params},
        {OSSL_FUNC_PROVIDER_GET_PARAMS, (void (*)(void))get_params},
        {OSSL_FUNC_PROVIDER_QUERY_OPERATION, (void (*)(void))query_operation},
        {OSSL_FUNC_PROVIDER_SELF_TEST, (void (*)(void))self_test},
        {0, NULL},
    };
    struct host host;

    host_connect(&host, handle, in);
    struct provider *provider = host_allocate(&host, sizeof *provider);
    if (!provider) {
        return 0;
    }
    *provider = (struct provider){.host = host};
    configure(provider);
    if (!provider_write_report(provider)) {
        host_release(&host, provider);
        return 0;
    }
    provider_list_digests(provider);
    *out = functions;
    *provctx = provider;
    return 1;
}
