/* Answers OSSL_PARAM requests, in place of libcrypto's accessors. */
#ifndef AESHASH_PROVIDER_PARAMS_H
#define AESHASH_PROVIDER_PARAMS_H

#include <openssl/core.h>
#include <stdint.h>

/* A string if `string` is not NULL, which then outlives the provider's users; else a number. */
struct answer {
    const char *key;
    const char *string;
    uint8_t number;
};

/*
 * Fills in each request that has an answer, in a list that ends in a NULL key. Returns NULL, or
 * the key of a request whose type or size cannot hold its answer.
 */
const char *params_answer(OSSL_PARAM requests[], const struct answer answers[]);

#endif
