/* The real module in the real libcrypto. AESHASH_TEST_BUILD is the folder that holds it. */
#ifndef AESHASH_TEST_OPENSSL_H
#define AESHASH_TEST_OPENSSL_H

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include "support/testing.h"

/* A library context of its own that finds the module, with nothing loaded yet. */
OSSL_LIB_CTX *new_library(void);

/* One that has read a copy of conf/aeshash.cnf with these lines added to aeshash's section. */
OSSL_LIB_CTX *configured_library(const char *lines);

/* Likewise, but aeshash is the copy that is linked into the test, and not the module. */
OSSL_LIB_CTX *library_with_built_in(OSSL_provider_init_fn *init, const char *lines);

/* Fails the test unless aeshash serves the name. */
EVP_MD *fetch_ours(OSSL_LIB_CTX *library, const char *name);

const char *provider_name_of(const EVP_MD *md);

/* A string parameter of aeshash, which `library` has loaded. */
const char *provider_string(OSSL_LIB_CTX *library, const char *key);

/* Checks that an error on the queue contains `text`, and clears the queue. */
void assert_openssl_error(const char *text);

#endif
