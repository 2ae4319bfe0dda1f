/* fs-verity's two context parameters. */
#include <string.h>

#include "context.h"
#include "params.h"

#define PARAM_SALT "salt"
#define PARAM_BLOCK_SIZE "tree-block-size"

static int fail_on(const struct context *context, int reason, const char *key)
{
    return host_fail(&context->provider->host, reason, "%s: %s",
                     hash_algorithm(&context->hash)->name, key);
}

static bool is_ours(const OSSL_PARAM *parameter)
{
    return strcmp(parameter->key, PARAM_SALT) == 0 || strcmp(parameter->key, PARAM_BLOCK_SIZE) == 0;
}

/* Returns false if its type is wrong. */
static bool read_one(const OSSL_PARAM *parameter, struct tree_parameters *tree)
{
    if (strcmp(parameter->key, PARAM_BLOCK_SIZE) == 0) {
        return params_read_number(parameter, &tree->block_size);
    }
    tree->salt = parameter->data;
    tree->salt_size = parameter->data_size;
    return parameter->data_type == OSSL_PARAM_OCTET_STRING;
}

bool tree_params_read(const struct context *context, const OSSL_PARAM params[],
                      struct tree_parameters *tree)
{
    for (const OSSL_PARAM *parameter = params; parameter->key; parameter++) {
        if (!is_ours(parameter)) {
            continue;
        }
        const int reason =
            read_one(parameter, tree) ? (int)check_tree_parameters(tree) : REASON_BAD_PARAMETER;
        if (reason != HASH_OK) {
            return fail_on(context, reason, parameter->key);
        }
    }
    return true;
}

int tree_params_set(void *opaque, const OSSL_PARAM params[])
{
    struct context *context = opaque;

    if (!context) {
        return 0;
    }
    /* As in OpenSSL's own digests, other keys are ignored at any time. */
    while (params && params->key && !is_ours(params)) {
        params++;
    }
    if (!params || !params->key) {
        return 1;
    }

    struct tree_parameters tree = hash_parameters(&context->hash);
    if (!tree_params_read(context, params, &tree)) {
        return 0;
    }
    const enum hash_status status = hash_set_parameters(&context->hash, &tree);
    return status == HASH_OK ? 1 : fail_on(context, (int)status, params->key);
}

int tree_params_get(void *opaque, OSSL_PARAM requests[])
{
    const struct context *context = opaque;

    if (!context) {
        return 0;
    }

    const struct tree_parameters tree = hash_parameters(&context->hash);
    const struct answer answers[] = {
        {PARAM_SALT, .bytes = tree.salt, .number = (uint32_t)tree.salt_size},
        {PARAM_BLOCK_SIZE, .number = (uint32_t)tree.block_size},
        {0},
    };
    const char *unanswered = params_answer(requests, answers);
    return unanswered ? fail_on(context, REASON_BAD_PARAMETER, unanswered) : 1;
}

const OSSL_PARAM *tree_params_list(void *context, void *provider)
{
    static const OSSL_PARAM list[] = {
        {PARAM_SALT, OSSL_PARAM_OCTET_STRING, NULL, 0, 0},
        {PARAM_BLOCK_SIZE, OSSL_PARAM_UNSIGNED_INTEGER, NULL, sizeof(size_t), 0},
        {0},
    };
    (void)context, (void)provider;
    return list;
}
