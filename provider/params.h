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

/* Answers a list that asks only for this key as a size_t, as EVP's do. Otherwise returns false. */
bool params_answer_size(OSSL_PARAM requests[], const char *key, size_t size);

/* Most keys differ in their first letter, which spares a short call several calls of strcmp(). */
static inline bool params_has_key(const OSSL_PARAM *parameter, const char *key)
{
    return *parameter->key == *key && strcmp(parameter->key, key) == 0;
}

/* The first parameter with the key, or NULL. The list may be NULL. */
const OSSL_PARAM *params_find(const OSSL_PARAM params[], const char *key);

/* OpenSSL reads a string to its zero. Returns NULL for any other type, or if its size disagrees. */
const char *params_read_string(const OSSL_PARAM *parameter, size_t *length);

/* Returns false for any type but an integer. A negative or too large one reads as UINT64_MAX. */
bool params_read_number(const OSSL_PARAM *parameter, uint64_t *number);

#endif
