/* The parameters of a digest's context: fs-verity's salt and block size, or the size of a part. */
#include <string.h>

#include "digest/context.h"
#include "params.h"

#define PARAM_SALT "salt"
#define PARAM_BLOCK_SIZE "tree-block-size"
#define PARAM_PART_SIZE "part-size"

const OSSL_PARAM *context_list_fsverity_params(void *context, void *provider)
{
    static const OSSL_PARAM list[] = {
        {PARAM_SALT, OSSL_PARAM_OCTET_STRING, NULL, 0, 0},
        {PARAM_BLOCK_SIZE, OSSL_PARAM_UNSIGNED_INTEGER, NULL, sizeof(size_t), 0},
        {0},
    };
    (void)context, (void)provider;
    return list;
}

const OSSL_PARAM *context_list_part_params(void *context, void *provider)
{
    static const OSSL_PARAM list[] = {
        {PARAM_PART_SIZE, OSSL_PARAM_UNSIGNED_INTEGER, NULL, sizeof(uint64_t), 0},
        {0},
    };
    (void)context, (void)provider;
    return list;
}

/* The values of either list. */
struct values {
    uint64_t size; /* of a block of fs-verity's tree, or of a part */
    const void *salt;
    size_t salt_size;
};

static bool is_fsverity(const struct context *context)
{
    return context->offering->facts.is_fsverity;
}

static int fail_on(const struct context *context, int reason, const char *key)
{
    return host_fail(host_of(context), reason, "%s: %s", context->offering->facts.name, key);
}

static struct values values_of(const struct context *context)
{
    struct values values = {0};

    if (is_fsverity(context)) {
        size_t block_size;

        aeshash_fsverity_get(core_of(context), &block_size, &values.salt, &values.salt_size);
        values.size = block_size;
    } else {
        aeshash_parts_get(core_of(context), &values.size);
    }
    return values;
}

static int check_values(const struct context *context, const struct values *values)
{
    return is_fsverity(context)
               ? embed_check_fsverity(values->size, values->salt, values->salt_size)
               : embed_check_part_size(algorithm_in(context), values->size);
}

static int set_values(struct context *context, const struct values *values, const char *key)
{
    const int error = is_fsverity(context)
                          ? aeshash_fsverity_set(core_of(context), (size_t)values->size,
                                                 values->salt, values->salt_size)
                          : aeshash_parts_set(core_of(context), values->size);

    return error ? fail_on(context, reason_of(error), key) : 1;
}

/* The first parameter from `params` on that the algorithm takes, or NULL. */
static const OSSL_PARAM *next_known(const struct context *context, const OSSL_PARAM *params)
{
    const OSSL_PARAM *list = is_fsverity(context) ? context_list_fsverity_params(NULL, NULL)
                                                  : context_list_part_params(NULL, NULL);

    for (; params && params->key; params++) {
        for (const OSSL_PARAM *known = list; known->key; known++) {
            if (strcmp(params->key, known->key) == 0) {
                return params;
            }
        }
    }
    return NULL;
}

/* Returns false if the parameter's type is wrong. */
static bool read_one(const OSSL_PARAM *parameter, struct values *values)
{
    if (strcmp(parameter->key, PARAM_SALT) != 0) {
        return params_read_number(parameter, &values->size);
    }
    values->salt = parameter->data;
    values->salt_size = parameter->data_size;
    return parameter->data_type == OSSL_PARAM_OCTET_STRING;
}

/* Judges the parameters, and changes only `values`. */
static bool read_all(const struct context *context, const OSSL_PARAM params[],
                     struct values *values)
{
    for (const OSSL_PARAM *parameter = next_known(context, params); parameter;
         parameter = next_known(context, parameter + 1)) {
        if (!read_one(parameter, values)) {
            return fail_on(context, REASON_BAD_PARAMETER, parameter->key);
        }
        const int error = check_values(context, values);
        if (error) {
            return fail_on(context, reason_of(error), parameter->key);
        }
    }
    return true;
}

int context_init_with_params(struct context *context, const OSSL_PARAM params[])
{
    /* A list may give the salt alone. One that has no part size is never applied. */
    struct values values = {.size = AESHASH_FSVERITY_DEFAULT_BLOCK};
    const OSSL_PARAM *first = next_known(context, params);

    if (!read_all(context, first, &values)) {
        return 0;
    }
    aeshash_reset(core_of(context));
    return !first || set_values(context, &values, first->key);
}

int context_set_params(void *opaque, const OSSL_PARAM params[])
{
    struct context *context = opaque;

    if (!context) {
        return 0;
    }
    /* As in OpenSSL's own digests, other keys are ignored at any time. */
    const OSSL_PARAM *first = next_known(context, params);
    if (!first) {
        return 1;
    }

    struct values values = values_of(context);
    return read_all(context, first, &values) && set_values(context, &values, first->key);
}

int context_get_params(void *opaque, OSSL_PARAM requests[])
{
    const struct context *context = opaque;

    if (!context) {
        return 0;
    }

    const struct values values = values_of(context);
    const struct answer of_fsverity[] = {
        {PARAM_SALT, .bytes = values.salt, .number = values.salt_size},
        {PARAM_BLOCK_SIZE, .number = values.size},
        {0},
    };
    const struct answer of_parts[] = {{PARAM_PART_SIZE, .number = values.size}, {0}};
    const char *unanswered = params_answer(requests, is_fsverity(context) ? of_fsverity : of_parts);

    return unanswered ? fail_on(context, REASON_BAD_PARAMETER, unanswered) : 1;
}
