#include "takeover/keyed.h"

#include <openssl/core_names.h>

#include "bytes.h"
#include "params.h"

_Static_assert(OSSL_FUNC_MAC_NEWCTX == OSSL_FUNC_KDF_NEWCTX &&
                   OSSL_FUNC_MAC_DUPCTX == OSSL_FUNC_KDF_DUPCTX &&
                   OSSL_FUNC_MAC_FREECTX == OSSL_FUNC_KDF_FREECTX,
               "this file calls these functions of either operation by the MAC's numbers");

struct keyed *keyed_new(struct provider *provider, const struct form *form, size_t memory_size)
{
    const size_t size = sizeof(struct keyed) + (size_t)form->byte_fields * form->room + memory_size;
    struct keyed *context = host_allocate(&provider->host, size);

    if (context) {
        context->provider = provider;
        context->form = form;
        context->original = others_original(&provider->others, form->row);
        context->passed_to = NULL;
        context->values.present = 0;
        context->values.algorithm = NULL;
    }
    return context;
}

struct keyed *keyed_duplicate(const struct keyed *context, size_t memory_size)
{
    OSSL_FUNC_mac_dupctx_fn *duplicate = ORIGINAL(context->original, MAC_DUPCTX, mac_dupctx);

    /* OpenSSL 3.0 cannot copy its KDFs, and raises no error for that. */
    struct keyed *copy =
        duplicate ? keyed_new(context->provider, context->form, memory_size) : NULL;
    if (!copy) {
        return NULL;
    }
    if (context->passed_to && !(copy->passed_to = duplicate(context->passed_to))) {
        keyed_free(copy);
        return NULL;
    }
    copy->values = context->values;
    for (int field = 0; field < context->form->byte_fields; field++) {
        memcpy(keyed_bytes(copy, field), keyed_bytes(context, field), keyed_size(context, field));
    }
    return copy;
}

static void wipe_values(struct keyed *context)
{
    const unsigned of_bytes = (1U << context->form->byte_fields) - 1;

    for (unsigned left = context->values.present & of_bytes; left; left &= left - 1) {
        const int field = __builtin_ctz(left);

        wipe(keyed_bytes(context, field), context->values.numbers[field]);
    }
    context->values.present = 0;
    context->values.algorithm = NULL;
}

void keyed_reset(struct keyed *context)
{
    wipe_values(context);
    if (context->passed_to) {
        ORIGINAL(context->original, MAC_FREECTX, mac_freectx)(context->passed_to);
        context->passed_to = NULL;
    }
}

void keyed_free(struct keyed *context)
{
    keyed_reset(context);
    host_release(&context->provider->host, context);
}

/* ---- Reading a list ---- */

static bool set_number(const struct keyed *context, int field, uint64_t number, struct list *list)
{
    const struct field *rules = &context->form->fields[field];

    list->values.present |= 1U << field;
    list->values.numbers[field] = (uint32_t)number;
    return number >= rules->least && number <= rules->most;
}

bool keyed_read_bytes(const struct keyed *context, int field, const void *bytes, size_t size,
                      struct list *list)
{
    const bool can_replace = size > 0 && !context->form->fields[field].is_set_once;

    list->bytes[field] = bytes;
    return bytes && (can_replace || !has_value(&context->values, field)) &&
           set_number(context, field, size, list);
}

static bool read_number(const struct keyed *context, int field, const OSSL_PARAM *parameter,
                        struct list *list)
{
    uint64_t number = 0;
    size_t length = 0;
    const char *word = params_read_string(parameter, &length);

    if (!word) {
        return params_read_number(parameter, &number) && set_number(context, field, number, list);
    }
    for (const struct choice *choice = context->form->fields[field].words; choice && choice->name;
         choice++) {
        if (text_spells(word, length, choice->name)) {
            return set_number(context, field, choice->value, list);
        }
    }
    return false;
}

static bool read_digest(const struct keyed *context, const OSSL_PARAM *parameter, struct list *list)
{
    size_t length = 0;
    const char *name = params_read_string(parameter, &length);
    enum row digest = ROW_COUNT;

    list->values.algorithm =
        name ? takeover_find_digest(context->provider, name, length, &digest) : NULL;
    list->values.digest = digest;
    return list->values.algorithm != NULL;
}

static bool read_field(const struct keyed *context, const OSSL_PARAM *parameter, struct list *list)
{
    const struct form *form = context->form;
    int field = 0;

    while (form->fields[field].key && !params_has_key(parameter, form->fields[field].key)) {
        field++;
    }
    if (!form->fields[field].key || has_value(&list->values, field)) {
        return false;
    }
    if (field >= form->byte_fields) {
        return read_number(context, field, parameter, list);
    }
    return parameter->data_type == OSSL_PARAM_OCTET_STRING &&
           keyed_read_bytes(context, field, parameter->data, parameter->data_size, list);
}

/* Most calls that are passed on have another digest, so that is read before the rest. */
bool keyed_read(const struct keyed *context, const OSSL_PARAM params[], struct list *list)
{
    const OSSL_PARAM *digest = params_find(params, OSSL_ALG_PARAM_DIGEST);

    list->values.present = 0;
    list->values.algorithm = NULL;
    if (digest && !read_digest(context, digest, list)) {
        return false;
    }
    for (; params && params->key; params++) {
        if (params != digest && !read_field(context, params, list)) {
            return false;
        }
    }
    return true;
}

void keyed_store(struct keyed *context, const struct list *list)
{
    for (unsigned left = list->values.present; left; left &= left - 1) {
        const int field = __builtin_ctz(left);

        if (field < context->form->byte_fields) {
            if (has_value(&context->values, field)) {
                wipe(keyed_bytes(context, field), keyed_size(context, field));
            }
            memcpy(keyed_bytes(context, field), list->bytes[field], list->values.numbers[field]);
        }
        context->values.numbers[field] = list->values.numbers[field];
    }
    context->values.present |= list->values.present;
    if (list->values.algorithm) {
        context->values.algorithm = list->values.algorithm;
        context->values.digest = list->values.digest;
    }
}

/* ---- Passing calls on ---- */

static OSSL_PARAM parameter_of(struct keyed *context, int field)
{
    const struct field *rules = &context->form->fields[field];
    uint32_t *number = &context->values.numbers[field];

    if (field < context->form->byte_fields) {
        return (OSSL_PARAM){rules->key, OSSL_PARAM_OCTET_STRING, keyed_bytes(context, field),
                            *number, 0};
    }
    return (OSSL_PARAM){rules->key, OSSL_PARAM_UNSIGNED_INTEGER, number, sizeof *number, 0};
}

static NOINLINE bool give_values(struct keyed *context, void *to)
{
    OSSL_FUNC_mac_set_ctx_params_fn *set_params =
        takeovers[context->form->row].operation == OSSL_OP_MAC
            ? ORIGINAL(context->original, MAC_SET_CTX_PARAMS, mac_set_ctx_params)
            : ORIGINAL(context->original, KDF_SET_CTX_PARAMS, kdf_set_ctx_params);
    OSSL_PARAM params[MAX_FIELDS + 1];
    int count = 0;

    for (unsigned left = context->values.present; left; left &= left - 1) {
        params[count++] = parameter_of(context, __builtin_ctz(left));
    }
    if (context->values.algorithm) {
        const char *name = takeovers[context->values.digest].names;

        params[count++] = (OSSL_PARAM){OSSL_ALG_PARAM_DIGEST, OSSL_PARAM_UTF8_STRING, (void *)name,
                                       strlen(name), 0};
    }
    params[count] = (OSSL_PARAM){0};
    return set_params(to, params) > 0;
}

bool keyed_hand_over(struct keyed *context)
{
    const struct original *original = context->original;
    void *made = ORIGINAL(original, MAC_NEWCTX, mac_newctx)(original->provider);

    if (made && has_values(&context->values)) {
        if (!give_values(context, made)) {
            ORIGINAL(original, MAC_FREECTX, mac_freectx)(made);
            return false;
        }
        wipe_values(context);
    }
    context->passed_to = made;
    return made != NULL;
}

const OSSL_PARAM *keyed_list_params(struct provider *provider, enum row row, int function)
{
    const struct original *original = others_original(&provider->others, row);

    return ((OSSL_FUNC_mac_settable_ctx_params_fn *)original->functions[function])(
        NULL, original->provider);
}
