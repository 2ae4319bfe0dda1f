/*
 * Gives the same calls, bad ones included, to a context of aeshash's and to one of the default
 * provider's, and fails if a caller could tell them apart. The includer defines pick().
 */
#ifndef AESHASH_TEST_SAME_CALLS_H
#define AESHASH_TEST_SAME_CALLS_H

#include <openssl/params.h>

#include "clients/taking_over.h"

/* A number below the bound. Zero leads to the most ordinary choice. */
static size_t pick(size_t bound);

enum { MOST_PARAMS = 14, MOST_BYTES = 600, MOST_ERRORS = 16 };

#define PICK(array) ((array)[pick(COUNT_OF(array))])

static bool one_in(size_t chances)
{
    return pick(chances) == chances - 1;
}

/* ---- Parameters ---- */

struct list {
    enum operation operation;
    bool is_first;
    OSSL_PARAM params[MOST_PARAMS + 1];
    union {
        int16_t i16;
        int32_t i32;
        uint64_t u64;
        double real;
        const void *pointer;
    } values[MOST_PARAMS];
    int count;
};

static void add(struct list *list, const char *key, unsigned type, const void *data, size_t size)
{
    list->params[list->count++] =
        (OSSL_PARAM){key, type, (void *)data, size, OSSL_PARAM_UNMODIFIED};
}

static void add_number(struct list *list, const char *key, int number)
{
    __typeof__(&list->values[0]) value = &list->values[list->count];

    if (one_in(40)) {
        value->real = number;
        add(list, key, OSSL_PARAM_REAL, value, sizeof value->real);
    } else if (one_in(60)) {
        add(list, key, OSSL_PARAM_UTF8_STRING, "7", 1);
    } else if (one_in(8)) {
        value->i16 = (int16_t)number;
        add(list, key, OSSL_PARAM_INTEGER, value, sizeof value->i16);
    } else if (number < 0 || one_in(2)) {
        value->i32 = number;
        add(list, key, OSSL_PARAM_INTEGER, value, sizeof value->i32);
    } else {
        value->u64 = (uint64_t)number;
        add(list, key, OSSL_PARAM_UNSIGNED_INTEGER, value, sizeof value->u64);
    }
}

/*
 * The sizes lie around the lower bounds, the digests, the blocks, and the most that aeshash keeps.
 */
static size_t pick_size(void)
{
    static const size_t usual[] = {32, 0, 1, 7, 8, 15, 16, 17, 28, 48, 51, 52, 64, 65, 107, 108};
    static const size_t large[] = {127, 128, 129, 255, 256, 257, 320, 321, MOST_BYTES};

    return one_in(8) ? PICK(large) : PICK(usual);
}

/* Only PBKDF2 survives a NULL that stands for bytes. */
static void add_sized_bytes(struct list *list, const char *key, size_t size)
{
    const uint8_t *bytes = pattern() + pick(251);

    if (one_in(40) && list->operation == OF_PBKDF2) {
        add(list, key, OSSL_PARAM_OCTET_STRING, NULL, one_in(2) ? 0 : size);
    } else if (one_in(60)) {
        add(list, key, OSSL_PARAM_UTF8_STRING, "text", 4);
    } else if (one_in(60)) {
        list->values[list->count].pointer = bytes;
        add(list, key, OSSL_PARAM_OCTET_PTR, &list->values[list->count], size);
    } else {
        add(list, key, OSSL_PARAM_OCTET_STRING, bytes, size);
    }
}

static void add_string(struct list *list, const char *key, const char *string)
{
    const size_t length = strlen(string);
    const size_t odd_sizes[] = {0, length + 1, length < 6 ? length : 6};

    add(list, key, one_in(60) ? OSSL_PARAM_OCTET_STRING : OSSL_PARAM_UTF8_STRING, string,
        one_in(20) ? PICK(odd_sizes) : length);
}

static void add_digest(struct list *list)
{
    static const char *const sha2[] = {
        "SHA256",     "SHA2-256",    "sha-256",      "2.16.840.1.101.3.4.2.1",
        "SHA512",     "sha2-512",    "SHA224",       "SHA-384",
        "SHA512-224", "SHA-512/256", "SHA2-512/224", "2.16.840.1.101.3.4.2.6",
    };
    static const char *const others[] = {
        "SHA1", "MD5", "SHA3-256",        "SHA256-SMS", "AVON",       "SHA256 ",
        "SHA2", "",    "SHA256:SHA2-256", "absent",     "RSA-SHA256", "SHAKE256",
    };

    add_string(list, "digest", one_in(8) ? PICK(others) : PICK(sha2));
}

static void add_mode(struct list *list)
{
    static const char *const words[] = {"EXPAND_ONLY", "extract_only", "EXTRACT_AND_EXPAND", "NO"};
    static const int modes[] = {2, 1, 2, 1, 2, 1, 0, 0, 3, -1};

    if (one_in(5)) {
        add_string(list, "mode", PICK(words));
    } else {
        add_number(list, "mode", PICK(modes));
    }
}

static void add_named(struct list *list, const char *key)
{
    static const char *const queries[] = {
        "", "provider=default", "provider=aeshash", "-fips", "?provider=absent", "fips=yes", "=,"};
    static const int odd_iterations[] = {0, -1, 999, 1000, 1001};

    if (strcmp(key, "digest") == 0) {
        add_digest(list);
    } else if (strcmp(key, "mode") == 0) {
        add_mode(list);
    } else if (strcmp(key, "iter") == 0) {
        add_number(list, key, one_in(24) ? PICK(odd_iterations) : 1 + (int)pick(4));
    } else if (strcmp(key, "pkcs5") == 0) {
        add_number(list, key, 1 - (int)pick(3));
    } else if (strcmp(key, "tls-data-size") == 0) {
        add_number(list, key, one_in(3) ? 0 : MOST_BYTES);
    } else if (strcmp(key, "properties") == 0) {
        add_string(list, key, PICK(queries));
    } else if (strcmp(key, "engine") == 0) {
        add_string(list, key, "absent");
    } else if (strcmp(key, "salt") == 0 && list->operation == OF_TLS13_KDF) {
        /* OpenSSL reads a digest's worth of this, whatever its size. */
        add_sized_bytes(list, key, 64 + pick(2));
    } else {
        /* OpenSSL 3.0 crashes if an empty info replaces another. */
        const size_t least = !list->is_first && strcmp(key, "info") == 0;
        const size_t size = pick_size();

        add_sized_bytes(list, key, size > 0 ? size : least);
    }
}

/* A `whole` list is likely to have all that a result needs. */
static const OSSL_PARAM *pick_params(struct list *list, enum operation operation, bool whole)
{
    static const struct {
        size_t needed;
        const char *keys[10];
    } forms[] = {
        [OF_PBKDF2] = {4, {"pass", "salt", "iter", "digest", "pkcs5", "pkcs5", "key", "PASS"}},
        [OF_HMAC] = {2, {"digest", "key", "key", "key", "digest", "tls-data-size", "salt", "KEY"}},
        [OF_HKDF] = {5, {"digest", "key", "salt", "info", "mode", "info", "label", "Key"}},
        [OF_TLS13_KDF] = {6, {"mode", "digest", "key", "prefix", "label", "data", "salt", "salt"}},
    };
    const size_t needed = forms[operation].needed;
    const size_t first = pick(needed);

    *list = (struct list){.operation = operation, .is_first = whole};
    for (size_t i = 0; i < needed; i++) {
        if (whole ? !one_in(16) : one_in(5)) {
            add_named(list, forms[operation].keys[(first + i) % needed]);
        }
    }
    while (list->count < MOST_PARAMS && one_in(5)) {
        const size_t which = one_in(2) ? pick(10) : needed + pick(2);

        add_named(list, which < 8    ? forms[operation].keys[which]
                        : which == 8 ? "properties"
                                     : "engine");
    }
    return list->count == 0 && !one_in(4) ? NULL : list->params;
}

/* ---- Calls ---- */

enum kind { SET, COPY, GET, DERIVE, RESET, INIT, UPDATE, FINAL };

struct call {
    enum kind kind;
    const OSSL_PARAM *params;
    const uint8_t *bytes;
    size_t size;
};

/* All that a caller can see. */
struct outcome {
    long result;
    size_t size, answered;
    unsigned long errors[MOST_ERRORS];
    uint8_t out[MOST_BYTES];
};

static int get(struct either context, size_t choice, struct outcome *outcome)
{
    static const char *const keys[] = {"size", "size", "block-size", "iter", "fips-indicator"};
    OSSL_PARAM requests[] = {OSSL_PARAM_size_t(keys[choice % COUNT_OF(keys)], &outcome->size),
                             OSSL_PARAM_END};

    if (choice % 3 == 1) {
        *requests =
            OSSL_PARAM_construct_octet_string("info", choice % 2 ? outcome->out : NULL, choice);
    }

    const int result = context.mac ? EVP_MAC_CTX_get_params(context.mac, requests)
                                   : EVP_KDF_CTX_get_params(context.kdf, requests);
    outcome->answered = requests->return_size;
    return result;
}

/* The copy takes the place of the original, and so must not depend on it. */
static bool copy(struct either *context)
{
    const struct either second = copy_either(*context);

    if (exists(second)) {
        free_either(*context);
        *context = second;
    }
    return exists(second);
}

/* Whether OpenSSL complains of a malformed query depends on what its cache of fetches holds. */
static unsigned long next_error(void)
{
    unsigned long error = ERR_get_error();

    while (ERR_GET_LIB(error) == ERR_LIB_PROP) {
        error = ERR_get_error();
    }
    return error;
}

static long dispatch(struct either *context, const struct call *call, struct outcome *outcome)
{
    switch (call->kind) {
    case SET:
        return set_either(*context, call->params);
    case COPY:
        return copy(context);
    case GET:
        return get(*context, call->size, outcome);
    case DERIVE:
        return EVP_KDF_derive(context->kdf, outcome->out, call->size, call->params);
    case RESET:
        EVP_KDF_CTX_reset(context->kdf);
        return 1;
    case INIT:
        return EVP_MAC_init(context->mac, call->bytes, call->size, call->params);
    case UPDATE:
        return EVP_MAC_update(context->mac, pattern(), call->size);
    default:
        return EVP_MAC_final(context->mac, outcome->out, &outcome->size, call->size);
    }
}

static void make_call(struct either *context, const struct call *call, struct outcome *outcome)
{
    memset(outcome, 0, sizeof *outcome);
    ERR_raise(ERR_LIB_USER, 1); /* an earlier error must survive */
    outcome->result = dispatch(context, call, outcome);
    for (int i = 0; i < MOST_ERRORS; i++) {
        outcome->errors[i] = next_error();
    }
    if (call->kind == FINAL && outcome->result <= 0) {
        outcome->size = 0; /* OpenSSL 3.0 writes an unset variable there. */
    }
}

/* What has happened to a pair of contexts. */
struct history {
    bool is_fresh;
    bool is_begun;  /* HMAC's message has had a byte or a final. */
    bool is_spoilt; /* OpenSSL's context may now be half changed. */
    int results, refusals;
};

static bool has_key(const OSSL_PARAM *params, const char *key)
{
    return params && OSSL_PARAM_locate_const(params, key);
}

static struct call pick_call(struct list *list, enum operation operation,
                             const struct history *history)
{
    static const enum kind of_kdf[] = {DERIVE, DERIVE, DERIVE, DERIVE, SET, SET, RESET, COPY, GET};
    static const enum kind of_mac[] = {UPDATE, UPDATE, FINAL, FINAL, INIT, INIT, SET, COPY, GET};
    static const size_t sizes[] = {32, 32, 32, 64, 64, 48, 28, 0, 1, 13, 14, 20, 33, 65, 129};
    struct call call = {operation == OF_HMAC ? PICK(of_mac) : PICK(of_kdf),
                        pick_params(list, operation, history->is_fresh), NULL,
                        one_in(30) ? pick(MOST_BYTES) : PICK(sizes)};

    if (operation != OF_HMAC) {
        /* After a refusal, OpenSSL's HKDF may hold a size without its bytes, and crash on that. */
        call.kind = history->is_spoilt && operation != OF_PBKDF2 ? RESET : call.kind;
        return call;
    }
    /* The manual names these differences, and clients/hmac.c tests them. */
    if ((history->is_spoilt && (call.kind == UPDATE || call.kind == FINAL)) ||
        (history->is_begun && call.kind == SET && has_key(call.params, "tls-data-size")) ||
        (history->is_fresh && one_in(2))) {
        call.kind = INIT;
    }
    call.bytes = one_in(2) ? pattern() + pick(251) : NULL;
    call.size = call.kind == FINAL ? (one_in(10) ? call.size : EVP_MAX_MD_SIZE)
                : one_in(8)        ? 13 /* a TLS record's header */
                                   : pick_size();
    return call;
}

static void note_call(struct history *history, const struct call *call, bool succeeded)
{
    const bool has_params = call->kind == SET || call->kind == DERIVE || call->kind == INIT;
    const bool has_result = call->kind == DERIVE || call->kind == FINAL;

    history->is_fresh = call->kind == RESET || (history->is_fresh && !has_params);
    if (call->kind == RESET || (call->kind == INIT && succeeded)) {
        history->is_begun = history->is_spoilt = false;
    }
    history->is_begun |= call->kind == UPDATE || call->kind == FINAL;
    history->is_spoilt |= (has_params && !succeeded) || (call->kind == FINAL && succeeded);
    history->results += has_result && succeeded;
    history->refusals += has_result && !succeeded;
}

/* `libraries` are one with the switch and one without. */
static struct history compare_calls(OSSL_LIB_CTX *const libraries[2], enum operation operation,
                                    int count)
{
    struct either ours = new_either(libraries[0], operation, "provider=aeshash");
    struct either hosts = new_either(libraries[1], operation, "provider=default");
    struct history history = {.is_fresh = true};

    assert_true(exists(ours) && exists(hosts));
    for (int i = 0; i < count; i++) {
        struct list list;
        struct outcome got, expected;
        const struct call call = pick_call(&list, operation, &history);

        make_call(&hosts, &call, &expected);
        make_call(&ours, &call, &got);
        /* From 3.1 on, OpenSSL cannot copy a KDF that holds an empty value. aeshash need not share
         * that. */
        if (call.kind == COPY && OpenSSL_version_num() >= 0x30100000 && !expected.errors[1]) {
            expected.result |= got.result;
        }
        if (memcmp(&got, &expected, sizeof got) != 0) {
            fail_msg("%s, call %d of kind %d: got %ld with error %lx, not %ld with %lx",
                     operation_names[operation], i, call.kind, got.result, got.errors[1],
                     expected.result, expected.errors[1]);
        }
        note_call(&history, &call, got.result > 0);
    }
    free_either(ours);
    free_either(hosts);
    return history;
}

#endif
