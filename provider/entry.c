/* The module's one export, and the provider's own functions. */
#include <openssl/core_names.h>
#include <string.h>

#include "params.h"
#include "provider.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED EXPORTED int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                                const OSSL_DISPATCH **out, void **provctx)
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
    memset(provider, 0, sizeof *provider);
    provider->host = host;
    if (!start(provider)) {
        host_release(&host, provider);
        return 0;
    }
    provider_list_digests(provider);
    *out = functions;
    *provctx = provider;
    return 1;
}
