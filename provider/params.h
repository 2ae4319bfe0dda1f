/* Reads and answers OSSL_PARAMs, in place of libcrypto's accessors. */
#ifndef AESHASH_PROVIDER_PARAMS_H
#define AESHASH_PROVIDER_PARAMS_H

#include <openssl/core.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A string if `string` is not NULL, bytes if `bytes` is not, and otherwise a number. */
struct answer {
    const char *key;
    const char *string; /* outlives the provider's users */
    const uint8_t *bytes;
    uint64_t number; /* or how many bytes */
};

/*
 * Fills in each request that has an answer, in a list that ends in a NULL key. Returns NULL, or
 * the key of a request whose type or size cannot hold its answer.
 */
const char *params_answer(OSSL_PARAM requests[], const struct answer answers[]);

/* Keys are so short that calls of strcmp() would be a twentieth of a short HMAC's time. */
static inline bool params_has_key(const OSSL_PARAM *parameter, const char *key)
{
    const char *own = parameter->key;

    while (*own == *key && *key) {
        own++, key++;
    }
    return *own == *key;
}

static inline bool params_asks_only(const OSSL_PARAM requests[], const char *key, unsigned type)
{
    return requests && requests->key && !requests[1].key && requests->data_type == type &&
           params_has_key(requests, key);
}

/* Answers a list that asks only for this key as a size_t, as EVP's do. Otherwise returns false. */
static inline bool params_answer_size(OSSL_PARAM requests[], const char *key, size_t size)
{
    if (!params_asks_only(requests, key, OSSL_PARAM_UNSIGNED_INTEGER) || !requests->data ||
        requests->data_size != sizeof size) {
        return false;
    }
    memcpy(requests->data, &size, sizeof size);
    requests->return_size = sizeof size;
    return true;
}

/* The first parameter with the key, or NULL. The list may be NULL. */
static inline const OSSL_PARAM *params_find(const OSSL_PARAM params[], const char *key)
{
    for (; params && params->key; params++) {
        if (params_has_key(params, key)) {
            return params;
        }
    }
    return NULL;
}

/* OpenSSL reads a string to its zero. Returns NULL for any other type, or if its size disagrees. */
static inline const char *params_read_string(const OSSL_PARAM *parameter, size_t *length)
{
    if (parameter->data_type != OSSL_PARAM_UTF8_STRING || !parameter->data) {
        return NULL;
    }
    *length = strlen(parameter->data);
    return *length <= parameter->data_size ? parameter->data : NULL;
}

/* Returns false for any type but an integer. A negative or too large one reads as UINT64_MAX. */
bool params_read_number(const OSSL_PARAM *parameter, uint64_t *number);

#endif
