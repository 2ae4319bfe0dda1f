#include "host.h"

#include "embed.h"

#define UPCALL(NUMBER, type, member)                                                               \
    case OSSL_FUNC_##NUMBER:                                                                       \
        host->member = OSSL_FUNC_##type(upcall);                                                   \
        break

void host_connect(struct host *host, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *upcalls)
{
    *host = (struct host){.handle = handle};
    for (const OSSL_DISPATCH *upcall = upcalls; upcall->function_id != 0; upcall++) {
        switch (upcall->function_id) {
            UPCALL(CORE_GET_PARAMS, core_get_params, get_params);
            UPCALL(CORE_NEW_ERROR, core_new_error, new_error);
            UPCALL(CORE_SET_ERROR_DEBUG, core_set_error_debug, set_error_debug);
            UPCALL(CORE_VSET_ERROR, core_vset_error, vset_error);
            UPCALL(CRYPTO_MALLOC, CRYPTO_malloc, allocate);
            UPCALL(CRYPTO_FREE, CRYPTO_free, release);
            UPCALL(CORE_SET_ERROR_MARK, core_set_error_mark, set_error_mark);
            UPCALL(CORE_POP_ERROR_TO_MARK, core_pop_error_to_mark, pop_error_to_mark);
            UPCALL(PROVIDER_REGISTER_CHILD_CB, provider_register_child_cb, register_callbacks);
            UPCALL(PROVIDER_DEREGISTER_CHILD_CB, provider_deregister_child_cb,
                   deregister_callbacks);
            UPCALL(PROVIDER_NAME, provider_name, provider_name);
            UPCALL(PROVIDER_GET0_PROVIDER_CTX, provider_get0_provider_ctx, provider_context);
            UPCALL(PROVIDER_GET0_DISPATCH, provider_get0_dispatch, provider_functions);
            UPCALL(PROVIDER_UP_REF, provider_up_ref, provider_up_ref);
            UPCALL(PROVIDER_FREE, provider_free, provider_free);
        default:
            break;
        }
    }
    if (!host->allocate || !host->release) {
        host->allocate = embed_malloc;
        host->release = embed_free;
    }
}

bool host_shows_providers(const struct host *host)
{
    return host->set_error_mark && host->pop_error_to_mark && host->register_callbacks &&
           host->deregister_callbacks && host->provider_name && host->provider_context &&
           host->provider_functions && host->provider_up_ref && host->provider_free;
}

/* The core cannot list a section's keys and matches their case, so this asks for each spelling. */
const char *host_setting(const struct host *host, const char *key)
{
    enum { LOWER_CASE, CAPITALS, FIRST_WORD, EACH_WORD, SPELLINGS, KEY_ROOM = 16 };
    char spellings[SPELLINGS][KEY_ROOM] = {{0}};
    const char *values[SPELLINGS] = {0};
    OSSL_PARAM requests[SPELLINGS + 1] = {{0}};

    for (int n = 0; n < SPELLINGS; n++) {
        for (int i = 0; key[i] && i < KEY_ROOM - 1; i++) {
            const bool is_capital = n == CAPITALS || (n != LOWER_CASE && i == 0) ||
                                    (n == EACH_WORD && key[i - 1] == '_');

            spellings[n][i] = (char)(is_capital ? text_upper_case(key[i]) : key[i]);
        }
        requests[n] = (OSSL_PARAM){spellings[n], OSSL_PARAM_UTF8_PTR, (void *)&values[n], 0, 0};
    }
    if (!host->get_params || !host->get_params(host->handle, requests)) {
        return NULL;
    }
    for (int n = 0; n < SPELLINGS; n++) {
        if (values[n]) {
            return values[n];
        }
    }
    return NULL;
}
