/* fs-verity's two context parameters. */
#include <string.h>

#include "context.h"
#include "params.h"

#define PARAM_SALT "salt"
#define PARAM_BLOCK_SIZE "tree-block-size"

struct tree {
    uint64_t block_size;
    const void *salt;
    size_t salt_size;
};

static int fail_on(const struct context *context, int reason, const char *key)
{
    return host_fail(host_of(context), reason, "%s: %s", aeshash_name(context->offering->algorithm),
                     key);
}

static struct tree tree_of(const struct context *context)
{
    struct tree tree;
    size_t block_size;

    aeshash_fsverity_get(core_of(context), &block_size, &tree.salt, &tree.salt_size);
    tree.block_size = block_size;
    return tree;
}

static int set_tree(struct context *context, const struct tree *tree, const char *key)
{
    const int error = aeshash_fsverity_set(core_of(context), (size_t)tree->block_size, tree->salt,
                                           tree->salt_size);

    return error ? fail_on(context, reason_of(error), key) : 1;
}

static bool is_ours(const OSSL_PARAM *parameter)
{
    return strcmp(parameter->key, PARAM_SALT) == 0 || strcmp(parameter->key, PARAM_BLOCK_SIZE) == 0;
}

/* Returns false if its type is wrong. */
static bool read_one(const OSSL_PARAM *parameter, struct tree *tree)
{
    if (strcmp(parameter->key, PARAM_BLOCK_SIZE) == 0) {
        return params_read_number(parameter, &tree->block_size);
    }
    tree->salt = parameter->data;
    tree->salt_size = parameter->data_size;
    return parameter->data_type == OSSL_PARAM_OCTET_STRING;
}

/* Judges the parameters, and changes only `tree`. */
static bool read_all(const struct context *context, const OSSL_PARAM params[], struct tree *tree)
{
    for (const OSSL_PARAM *parameter = params; parameter->key; parameter++) {
        if (!is_ours(parameter)) {
            continue;
        }
        if (!read_one(parameter, tree)) {
            return fail_on(context, REASON_BAD_PARAMETER, parameter->key);
        }
        const int error = embed_check_fsverity(tree->block_size, tree->salt, tree->salt_size);
        if (error) {
            return fail_on(context, reason_of(error), parameter->key);
        }
    }
    return true;
}

int tree_params_init(struct context *context, const OSSL_PARAM params[])
{
    struct tree tree = {.block_size = AESHASH_FSVERITY_DEFAULT_BLOCK};

    if (!read_all(context, params, &tree)) {
        return 0;
    }
    aeshash_reset(core_of(context));
    return set_tree(context, &tree, "parameters");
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

    struct tree tree = tree_of(context);
    return read_all(context, params, &tree) && set_tree(context, &tree, params->key);
}

int tree_params_get(void *opaque, OSSL_PARAM requests[])
{
    const struct context *context = opaque;

    if (!context) {
        return 0;
    }

    const struct tree tree = tree_of(context);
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
