/*
 * The MAC HMAC.
 *
 * Bytes that aeshash has hashed cannot be handed over. So if a call is passed on in the middle of a
 * message, the default provider's context takes it, but aeshash still finishes that message. The
 * default provider computes from the next init or key on.
 */
#include <openssl/core_names.h>

#include "params.h"
#include "takeover/keyed.h"

enum { KEY, KEY_ROOM = LONGEST_KEY };

static const struct form form = {
    ROW_hmac,
    {[KEY] = {OSSL_MAC_PARAM_KEY, .most = KEY_ROOM}},
    .byte_fields = 1,
    .room = KEY_ROOM,
};

/* Where OpenSSL's rounds are the faster, they repay the cost of its calls over this many bytes. */
enum { LONG_MESSAGE = 1024 };

/* aeshash's own message. */
struct message {
    enum { ABSENT, EMPTY, BEGUN, FINISHED } stage;
    const aeshash_algorithm *algorithm;
    const struct embed_facts *facts;
    _Alignas(8) unsigned char core[EMBED_SHA2_CONTEXT_SIZE]; /* keyed, unless the stage is ABSENT */
};

static struct message *message_of(const struct keyed *context)
{
    return keyed_memory(context);
}

static aeshash_context *core_of(struct message *message)
{
    return (aeshash_context *)message->core;
}

static void drop_message(struct message *message)
{
    if (message->stage != ABSENT) {
        embed_wipe(core_of(message));
        message->stage = ABSENT;
    }
}

static OSSL_FUNC_mac_newctx_fn new_context;
static OSSL_FUNC_mac_dupctx_fn duplicate;
static OSSL_FUNC_mac_freectx_fn free_context;
static OSSL_FUNC_mac_init_fn init;
static OSSL_FUNC_mac_update_fn update;
static OSSL_FUNC_mac_final_fn final;
static OSSL_FUNC_mac_set_ctx_params_fn set_params;
static OSSL_FUNC_mac_get_ctx_params_fn get_params;
static OSSL_FUNC_mac_settable_ctx_params_fn settable_params;
static OSSL_FUNC_mac_gettable_ctx_params_fn gettable_params;

static void *new_context(void *provider)
{
    struct keyed *context = keyed_new(provider, &form, sizeof(struct message));

    if (context) {
        message_of(context)->stage = ABSENT;
    }
    return context;
}

static void *duplicate(void *context)
{
    struct keyed *copy = keyed_duplicate(context, sizeof(struct message));
    struct message *from = message_of(context);

    if (!copy) {
        return NULL;
    }

    struct message *to = message_of(copy);
    to->stage = from->stage;
    if (from->stage != ABSENT) {
        to->algorithm = from->algorithm;
        to->facts = from->facts;
        embed_place(core_of(to), from->algorithm);
        aeshash_copy(core_of(to), core_of(from));
    }
    return copy;
}

static void free_context(void *context)
{
    if (context) {
        drop_message(message_of(context));
        keyed_free(context);
    }
}

/*
 * Takes a list that was read, unless it leaves a key with no digest or with another one than its
 * own. As in OpenSSL, a key begins a new message.
 */
static bool take(struct keyed *context, const struct list *list)
{
    struct message *message = message_of(context);
    const aeshash_algorithm *algorithm =
        list->values.algorithm ? list->values.algorithm : context->values.algorithm;
    const bool has_key = has_value(&list->values, KEY);

    if (has_key ? !algorithm : message->stage != ABSENT && algorithm != message->algorithm) {
        return false;
    }
    keyed_store(context, list);
    if (has_key) {
        drop_message(message);
        embed_place_keyed(core_of(message), algorithm, list->bytes[KEY], list->values.numbers[KEY]);
        message->algorithm = algorithm;
        message->facts = &context->provider->choices.drop_ins[context->values.digest]->facts;
        message->stage = EMPTY;
    }
    return true;
}

static bool pass_on(struct keyed *context)
{
    if (!keyed_pass_on(context)) {
        return false;
    }
    if (message_of(context)->stage == EMPTY) {
        drop_message(message_of(context));
    }
    return true;
}

static int set_params(void *opaque, const OSSL_PARAM params[])
{
    struct keyed *context = opaque;
    struct message *message = message_of(context);
    struct list list;

    if (!context->passed_to && keyed_read(context, params, &list) && take(context, &list)) {
        return 1;
    }

    /* That parameter selects OpenSSL's defence against Lucky 13, which aeshash's message lacks. */
    const bool restarts = message->stage != ABSENT && params_find(params, OSSL_MAC_PARAM_KEY);
    if (message->stage == BEGUN && !restarts && params_find(params, OSSL_MAC_PARAM_TLS_DATA_SIZE)) {
        return host_fail(&context->provider->host, REASON_PARAMETER_TOO_LATE, "HMAC: %s",
                         OSSL_MAC_PARAM_TLS_DATA_SIZE);
    }
    if (!pass_on(context) || !ORIGINAL(context->original, MAC_SET_CTX_PARAMS,
                                       mac_set_ctx_params)(context->passed_to, params)) {
        return 0;
    }
    if (restarts) {
        drop_message(message);
    }
    return 1;
}

static bool take_init(struct keyed *context, const unsigned char *key, size_t size,
                      const OSSL_PARAM params[])
{
    struct message *message = message_of(context);
    struct list list;

    if (!keyed_read(context, params, &list) ||
        (key && !keyed_read_bytes(context, KEY, key, size, &list)) ||
        (!has_value(&list.values, KEY) && message->stage == ABSENT) || !take(context, &list)) {
        return false;
    }
    if (message->stage != EMPTY) {
        aeshash_restart(core_of(message));
        message->stage = EMPTY;
    }
    return true;
}

static int init(void *opaque, const unsigned char *key, size_t size, const OSSL_PARAM params[])
{
    struct keyed *context = opaque;

    if (!context->passed_to && take_init(context, key, size, params)) {
        return 1;
    }
    if (!pass_on(context) ||
        !ORIGINAL(context->original, MAC_INIT, mac_init)(context->passed_to, key, size, params)) {
        return 0;
    }
    drop_message(message_of(context));
    return 1;
}

static int result(const struct keyed *context, int error)
{
    return error ? host_fail(&context->provider->host, reason_of(error), "HMAC") : 1;
}

/* This is only for speed, so aeshash keeps the message if OpenSSL cannot fetch its digest. */
static NOINLINE void offer_long_message(struct keyed *context)
{
    const struct host *host = &context->provider->host;

    if (!embed_gains_of(message_of(context)->algorithm).long_hmac) {
        host->set_error_mark(host->handle);
        pass_on(context);
        host->pop_error_to_mark(host->handle);
    }
}

static int update(void *opaque, const unsigned char *input, size_t size)
{
    struct keyed *context = opaque;
    struct message *message = message_of(context);

    if (message->stage == EMPTY && size >= LONG_MESSAGE) {
        offer_long_message(context);
    }
    if (message->stage == ABSENT) {
        return pass_on(context) &&
               ORIGINAL(context->original, MAC_UPDATE, mac_update)(context->passed_to, input, size);
    }
    if (size == 0) {
        return 1;
    }
    message->stage = message->stage == EMPTY ? BEGUN : message->stage;
    return result(context, aeshash_update(core_of(message), input, size));
}

static int final(void *opaque, unsigned char *out, size_t *written, size_t room)
{
    struct keyed *context = opaque;
    struct message *message = message_of(context);

    if (message->stage == ABSENT) {
        return pass_on(context) && ORIGINAL(context->original, MAC_FINAL,
                                            mac_final)(context->passed_to, out, written, room);
    }
    if (!result(context, embed_final(core_of(message), out, room))) {
        return 0;
    }
    message->stage = FINISHED;
    *written = message->facts->size;
    return 1;
}

/* EVP asks for the size at every final. */
static int get_params(void *opaque, OSSL_PARAM requests[])
{
    struct keyed *context = opaque;
    const struct message *message = message_of(context);

    if (!context->passed_to && message->stage != ABSENT &&
        (params_answer_size(requests, OSSL_MAC_PARAM_SIZE, message->facts->size) ||
         params_answer_size(requests, OSSL_MAC_PARAM_BLOCK_SIZE, message->facts->block_size))) {
        return 1;
    }
    return pass_on(context) && ORIGINAL(context->original, MAC_GET_CTX_PARAMS,
                                        mac_get_ctx_params)(context->passed_to, requests);
}

static const OSSL_PARAM *settable_params(void *context, void *provider)
{
    (void)context;
    return keyed_list_params(provider, ROW_hmac, OSSL_FUNC_MAC_SETTABLE_CTX_PARAMS);
}

static const OSSL_PARAM *gettable_params(void *context, void *provider)
{
    (void)context;
    return keyed_list_params(provider, ROW_hmac, OSSL_FUNC_MAC_GETTABLE_CTX_PARAMS);
}

const OSSL_DISPATCH hmac_functions[] = {
    DISPATCH(MAC_NEWCTX, new_context),
    DISPATCH(MAC_DUPCTX, duplicate),
    DISPATCH(MAC_FREECTX, free_context),
    DISPATCH(MAC_INIT, init),
    DISPATCH(MAC_UPDATE, update),
    DISPATCH(MAC_FINAL, final),
    DISPATCH(MAC_SET_CTX_PARAMS, set_params),
    DISPATCH(MAC_GET_CTX_PARAMS, get_params),
    DISPATCH(MAC_SETTABLE_CTX_PARAMS, settable_params),
    DISPATCH(MAC_GETTABLE_CTX_PARAMS, gettable_params),
    {0, NULL},
};
