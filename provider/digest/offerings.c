/*
 * What OpenSSL is told of each algorithm, which it calls a digest: its names, parameters and
 * functions.
 */
#include <openssl/core_names.h>
#include <string.h>

#include "digest/context.h"
#include "params.h"

static OSSL_FUNC_digest_gettable_params_fn gettable_digest_params;

static const OSSL_PARAM *gettable_digest_params(void *provider)
{
    static const OSSL_PARAM gettable[] = {
        {OSSL_DIGEST_PARAM_BLOCK_SIZE, OSSL_PARAM_UNSIGNED_INTEGER, NULL, sizeof(size_t), 0},
        {OSSL_DIGEST_PARAM_SIZE, OSSL_PARAM_UNSIGNED_INTEGER, NULL, sizeof(size_t), 0},
        {OSSL_DIGEST_PARAM_XOF, OSSL_PARAM_INTEGER, NULL, sizeof(int), 0},
        {OSSL_DIGEST_PARAM_ALGID_ABSENT, OSSL_PARAM_INTEGER, NULL, sizeof(int), 0},
        {0},
    };
    (void)provider;
    return gettable;
}

static int get_digest_params(int index, OSSL_PARAM requests[])
{
    const struct embed_facts facts = embed_facts_of(index);
    const struct answer answers[] = {
        {OSSL_DIGEST_PARAM_BLOCK_SIZE, .number = facts.block_size},
        {OSSL_DIGEST_PARAM_SIZE, .number = facts.size},
        {OSSL_DIGEST_PARAM_XOF, .number = 0},
        /* As OpenSSL's own SHA-2 says; otherwise CMS would encode the algorithm differently. */
        {OSSL_DIGEST_PARAM_ALGID_ABSENT, .number = facts.aliases != NULL},
        {0},
    };
    return params_answer(requests, answers) == NULL;
}

/* Two functions are not told which algorithm they are for, so each algorithm has its own. */
#define DEFINE_OWN_FUNCTIONS(index)                                                                \
    static OSSL_FUNC_digest_newctx_fn new_##index;                                                 \
    static OSSL_FUNC_digest_get_params_fn get_params_##index;                                      \
    static void *new_##index(void *provider)                                                       \
    {                                                                                              \
        return context_new(&((struct provider *)provider)->offerings[index]);                      \
    }                                                                                              \
    static int get_params_##index(OSSL_PARAM requests[])                                           \
    {                                                                                              \
        return get_digest_params(index, requests);                                                 \
    }
EACH_INDEX(DEFINE_OWN_FUNCTIONS)

#define OWN_FUNCTIONS(index)                                                                       \
    {DISPATCH(DIGEST_NEWCTX, new_##index), DISPATCH(DIGEST_GET_PARAMS, get_params_##index)},
static const OSSL_DISPATCH own_functions[EMBED_ALGORITHM_COUNT][2] = {EACH_INDEX(OWN_FUNCTIONS)};

static const OSSL_DISPATCH shared_functions[] = {
    DISPATCH(DIGEST_FREECTX, context_free),
    DISPATCH(DIGEST_DUPCTX, context_duplicate),
    DISPATCH(DIGEST_COPYCTX, context_copy),
    DISPATCH(DIGEST_INIT, context_init),
    DISPATCH(DIGEST_UPDATE, context_update),
    DISPATCH(DIGEST_FINAL, context_final),
    DISPATCH(DIGEST_SERIALIZE, context_serialize),
    DISPATCH(DIGEST_DESERIALIZE, context_deserialize),
    DISPATCH(DIGEST_GETTABLE_PARAMS, gettable_digest_params),
};

#define PARAM_FUNCTIONS(list)                                                                      \
    DISPATCH(DIGEST_SET_CTX_PARAMS, context_set_params),                                           \
        DISPATCH(DIGEST_GET_CTX_PARAMS, context_get_params),                                       \
        DISPATCH(DIGEST_SETTABLE_CTX_PARAMS, list), DISPATCH(DIGEST_GETTABLE_CTX_PARAMS, list)
static const OSSL_DISPATCH fsverity_functions[] = {PARAM_FUNCTIONS(context_list_fsverity_params)};
static const OSSL_DISPATCH part_functions[] = {PARAM_FUNCTIONS(context_list_part_params)};

_Static_assert(sizeof own_functions[0] + sizeof shared_functions + sizeof fsverity_functions <
                   MAX_FUNCTIONS * sizeof(OSSL_DISPATCH),
               "a digest's functions and their end must fit in provider.h's table");

static OSSL_DISPATCH *append_functions(OSSL_DISPATCH *end, const OSSL_DISPATCH *functions,
                                       size_t size)
{
    memcpy(end, functions, size);
    return end + size / sizeof *functions;
}

static void list_functions(struct offering *offering)
{
    OSSL_DISPATCH *end = append_functions(offering->functions, own_functions[offering->index],
                                          sizeof own_functions[0]);

    end = append_functions(end, shared_functions, sizeof shared_functions);
    if (offering->facts.is_fsverity) {
        end = append_functions(end, fsverity_functions, sizeof fsverity_functions);
    } else if (offering->facts.has_parts) {
        end = append_functions(end, part_functions, sizeof part_functions);
    }
    *end = (OSSL_DISPATCH){0};
}

void provider_make_offerings(struct provider *provider)
{
    for (int index = 0; index < EMBED_ALGORITHM_COUNT; index++) {
        struct offering *offering = &provider->offerings[index];
        const struct embed_facts facts = embed_facts_of(index);
        struct text names = {offering->names, sizeof offering->names, 0};
        struct text description = {offering->description, sizeof offering->description, 0};

        offering->provider = provider;
        offering->facts = facts;
        offering->index = index;
        text_add(&names, facts.name, facts.aliases ? ":" : "", facts.aliases ? facts.aliases : "");
        text_add(&description, facts.name, " (standing: ", aeshash_standing_name(facts.standing),
                 ")");
        list_functions(offering);
    }
}
